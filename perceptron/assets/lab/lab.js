// The lab (blocks/practice/lab.py): sends what the student does to Python (lab/frames.py), and shows what comes back.
import { ask, latest, tell } from "./engine.js";
import { hearKeys } from "./keys.js";
import { inflated, packed } from "./link.js";
import { showParts } from "./parts.js";
import { hearPointer } from "./pointer.js";
import { save } from "./save.js";

const SETTLE_MS = 200;
const CALM_MS = 500;
const MOST_UNDONE = 200;
const NOT_UNDONE = ["show", "run", "pause"];

/**
 * @typedef {[name: string, x: number, y: number]} Grip Something that can be held, in the figure's pixels.
 * @typedef {object} Act What the student did. `Act` in lab/frames.py has the same fields.
 * @property {string} name
 * @property {string} [value]
 * @property {number} [x]
 * @property {number} [y]
 * @property {{state?: unknown}} [from] The state that it applies to. The moves of one drag share it.
 * @property {boolean} [hurried] More will follow at once, so little is drawn.
 * @typedef {{grips: Grip[], chosen: string, act: (act: Act) => void}} Figure
 */

/** @param {HTMLElement} live */
export default function lab(live) {
  const options = JSON.parse(live.dataset.options ?? "");
  const plane = /** @type {HTMLElement} */ (live.querySelector("[data-part=plane]"));
  const weights = /** @type {HTMLDetailsElement | null} */ (live.querySelector(".pc-stage > details"));
  /** @type {(name: string) => HTMLButtonElement | null} */
  const button = (name) => live.querySelector(`button[name=${name}]`);

  let state = JSON.parse(live.dataset.start ?? "");
  /** @type {unknown[]} */
  const past = [];
  /** @type {Act[]} */
  let waiting = [];
  /** @type {string[]} What to say in place of the next summary. */
  let news = [];
  /** @type {Map<string, string>} */
  const shown = new Map();
  let [epoch, count, tool, running, timer, settling, written] = [0, 0, "0", false, 0, 0, ""];
  /** @type {Figure} */
  const figure = { grips: [], chosen: "", act };

  /** @param {Act} next */
  function act(next) {
    clearTimeout(timer);
    // Whatever the student does takes the place of the next frame, and a drag of its own last move.
    waiting = waiting.filter((each) => !(each.hurried && (!each.from || each.from === next.from)));
    waiting.push(next);
    work();
  }

  const work = latest(live, async () => {
    while (waiting.length) await perform(waiting.splice(0, 1)[0]);
  });

  /** @param {Act} done */
  async function perform({ from, hurried, ...done }) {
    if (from) from.state ??= state;
    const before = from?.state ?? state;
    const rest = { epoch, tool, chosen: figure.chosen, count: hurried ? ++count : 0, sees_weights: !!weights?.open };
    const made = await ask("lab", { options, state: before, act: { ...done, ...rest } });
    if (made.refused) return refused(done.name);

    if (JSON.stringify(made.state) !== JSON.stringify(state)) {
      const undone = done.name === "link" ? state : before;
      if (!NOT_UNDONE.includes(done.name) && past.at(-1) !== undone) past.push(undone);
      past.splice(0, past.length - MOST_UNDONE);
      state = made.state;
      remember();
    }
    epoch = made.epoch;
    figure.grips = made.grips ?? figure.grips;
    running = (made.wait !== null || made.behind) && !(hurried && done.name === "move");
    show(made.parts);
    if (made.file) save("lab.yaml", made.file);
    if (running) return goOn(made.wait);
    if (made.said) tell(live, news.pop() ?? "said", made.said);
  }

  /** @param {number | null} wait before the next frame of Play; null where training only has to catch up */
  function goOn(wait) {
    if (waiting.length || !live.isConnected) return;
    const next = { name: wait === null ? "show" : "run", hurried: true };
    const isCalm = wait !== null && matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (wait || isCalm) timer = window.setTimeout(act, Math.max(wait ?? 0, isCalm ? CALM_MS : 0), next);
    else waiting.push(next);
  }

  /** @param {string} name */
  function refused(name) {
    running = false;
    if (name === "show") return void tell(live, "crashed");
    if (name !== "move") news = [name === "link" ? "unread" : "refused"];
    for (const part of ["settings", "weights"]) shown.delete(part); // it shows what was refused
    if (!waiting.length) waiting.push({ name: "show" });
  }

  /** @param {Record<string, string>} parts */
  function show(parts) {
    const hadFocus = document.activeElement === button("start");
    showParts(live, parts, shown);
    if (!live.classList.contains("pc-awake")) {
      live.classList.add("pc-awake");
      Object.assign(plane, { tabIndex: 0, role: "application", ariaLabel: plane.querySelector("svg")?.ariaLabel });
      hearPointer(plane, figure);
      hearKeys(plane, figure);
      if (hadFocus) (button("play") ?? plane).focus({ preventScroll: true });
    }
    const [play, undo] = [button("play"), button("undo")];
    const label = play?.dataset[running ? "pause" : "play"] ?? "";
    if (play && play.textContent !== label) play.textContent = label;
    if (undo) undo.ariaDisabled = String(!past.length);
    if (parts.tools) choose(tool);
  }

  /** @param {string} value */
  function choose(value) {
    const tools = [.../** @type {NodeListOf<HTMLButtonElement>} */ (live.querySelectorAll("[name=tool]"))];
    tool = tools.some((each) => each.value === value) ? value : "0";
    for (const each of tools) each.ariaPressed = String(each.value === tool);
  }

  function undo() {
    if (past.length) act({ name: "show", from: { state: past.pop() } });
  }

  // The address holds the state, unless it is the editor's, in whose lesson this lab is.

  const hasAddress = !live.parentElement?.closest("pc-live");

  function remember() {
    clearTimeout(settling);
    settling = window.setTimeout(async () => {
      written = `#${live.id}=${await packed(state)}`;
      if (live.isConnected && hasAddress) history.replaceState(history.state, "", written);
    }, SETTLE_MS);
  }

  async function follow() {
    const [, text] = location.hash.split(`#${live.id}=`);
    if (!live.isConnected || text === undefined || location.hash === written) return;
    live.scrollIntoView();
    act({ name: "link", from: { state: await inflated(text) } });
  }

  live.addEventListener("click", ({ target }) => {
    const pressed = /** @type {Element} */ (target).closest("button");
    if (!pressed) return;
    const { name, value } = pressed;
    if (name === "tool") choose(value);
    else if (name === "undo") undo();
    else act({ name: name === "start" ? "show" : name === "play" && running ? "pause" : name, value });
  });
  live.addEventListener("change", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    act({ name, value });
  });
  weights?.addEventListener("toggle", () => running || act({ name: "show" }));
  // A field cannot be typed in while training rewrites it.
  for (const type of ["pointerdown", "focusin"]) {
    weights?.lastElementChild?.addEventListener(type, () => running && act({ name: "pause" }));
  }
  live.addEventListener("keydown", (event) => {
    if (event.key !== "z" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    undo();
  });
  addEventListener("hashchange", follow);
  follow();
}
