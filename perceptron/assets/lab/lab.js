// The lab (blocks/practice/lab.py): sends what the student does to Python (lab/live/frames.py), and shows what comes back.
import { ask, latest, tell } from "./engine.js";
import { hearKeys } from "./keys.js";
import { inflated, packed } from "./link.js";
import { showParts } from "./parts.js";
import { firstDrag, hearPointer } from "./pointer.js";
import { save } from "./save.js";
import { Steps } from "./steps.js";

const SETTLE_MS = 200;
const CALM_MS = 500;
const NO_NEW_STEP = ["show", "run", "pause", "save"];

/**
 * @typedef {[name: string, x: number, y: number]} Grip Something that can be held, in the figure's pixels.
 * @typedef {object} Act What the student did. `Act` in lab/live/acts.py has the first four fields too.
 * @property {string} name
 * @property {string} [value]
 * @property {number} [x]
 * @property {number} [y]
 * @property {{state?: string, isRecorded?: boolean}} [from] The state that it applies to. The moves of one drag share it.
 * @property {boolean} [hurried] More will follow at once, so little is drawn.
 * @property {() => Partial<Act>} [resolve] What depends on the acts before it, asked once those are answered.
 * @typedef {{grips: Grip[], chosen: string, act: (act: Act) => void}} Figure
 */

/**
 * @param {HTMLElement & {key: string, pressed?: PointerEvent}} live
 * @param {PointerEvent} [waking] the event that woke it, if one did
 */
export default function lab(live, waking) {
  const [options, wording] = [JSON.parse(live.dataset.options ?? ""), JSON.parse(live.dataset.wording ?? "")];
  /** @type {(name: string) => HTMLElement} */
  const part = (name) => /** @type {HTMLElement} */ (live.querySelector(`[data-part=${name}]`));
  const plane = part("plane");
  const weights = /** @type {HTMLDetailsElement | null} */ (live.querySelector(".pc-stage > details"));
  /** @type {(name: string) => HTMLButtonElement | null} */
  const button = (name) => live.querySelector(`button[name=${name}]`);

  // A lab in the editor's lesson keeps nothing, and the address is the editor's.
  const isOwn = !live.parentElement?.closest("pc-live");
  const steps = new Steps(live.dataset.start ?? "", isOwn ? live.key : undefined);
  /** States that were kept, perhaps by another release. They are read as a link is, with every check. */
  const unchecked = new Set(steps.states.filter((each) => each !== steps.start));
  /** @type {Act[]} */
  let waiting = [];
  /** @type {string[]} What to say in place of the next summary. */
  let news = steps.hasEarlier ? ["earlier"] : [];
  /** @type {Map<string, string>} */
  const shown = new Map();
  let [epoch, count, tool, running, playing, timer, settling] = [0, 0, "0", false, false, 0, 0];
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
    for (let next = waiting.shift(); next; next = waiting.shift()) await perform({ ...next, ...next.resolve?.() });
  });

  /** @param {Act} done */
  async function perform({ name, value, x, y, from = {}, hurried }) {
    from.state ??= steps.now;
    const before = from.state;
    const isNew = !NO_NEW_STEP.includes(name) && !from.isRecorded;
    if (name === "restart") name = "show";
    else if (name === "show" && unchecked.delete(before)) name = "link";
    const rest = { epoch, tool, chosen: figure.chosen, count: hurried ? ++count : 0, sees_weights: !!weights?.open };
    const state = name === "link" ? before : JSON.parse(before);
    const made = await ask("lab", { options, wording, state, act: { name, value, x, y, ...rest } });
    if (made.refused) return refused(name, before);

    const after = JSON.stringify(made.state);
    if (after !== steps.now) {
      steps.record(after, isNew);
      from.isRecorded = true;
    }
    if (steps.states.length > 1) remember(!hurried);
    epoch = made.epoch;
    figure.grips = made.grips ?? figure.grips;
    playing = made.wait !== null;
    running = (playing || made.behind) && !(hurried && name === "move");
    show(made.parts);
    if (name === "row") reveal();
    if (made.file) save("lab.yaml", made.file);
    if (running) return goOn(made.wait);
    if (made.said) tell(live, news.at(-1) ?? "said", made.said);
    if (made.said && !waiting.length) news = []; // or the next answer would wipe it out unread
  }

  /** @param {number | null} wait before the next frame of Play; null where training only has to catch up */
  function goOn(wait) {
    if (waiting.length || !live.isConnected) return;
    const next = { name: wait === null ? "show" : "run", hurried: true };
    const isCalm = wait !== null && matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (wait || isCalm) timer = window.setTimeout(act, Math.max(wait ?? 0, isCalm ? CALM_MS : 0), next);
    else waiting.push(next);
  }

  /** @type {(name: string, state: string) => void} */
  function refused(name, state) {
    running = playing = false;
    if (name === "show") return void tell(live, "crashed");
    if (name === "link" && state === steps.now) steps.record(steps.start, false);
    if (name !== "move") news = [name === "link" ? "unread" : name.startsWith("weight") ? "number" : "refused"];
    if (!waiting.length) waiting.push({ name: "show" });
  }

  /** @param {Record<string, string>} parts */
  function show(parts) {
    const hadFocus = document.activeElement === button("start");
    showParts(live, parts, shown, !waiting.length);
    if (!live.classList.contains("pc-awake")) {
      live.classList.add("pc-awake");
      Object.assign(plane, { tabIndex: 0, role: "application", ariaLabel: plane.querySelector("svg")?.ariaLabel });
      hearPointer(plane, figure);
      hearKeys(plane, figure);
      if (hadFocus) (button("play") ?? plane).focus({ preventScroll: true });
    }
    const play = button("play");
    const label = play?.dataset[running ? "pause" : "play"] ?? "";
    if (play && play.textContent !== label) play.textContent = label;
    button("undo")?.setAttribute("aria-disabled", String(!steps.has(-1)));
    button("redo")?.setAttribute("aria-disabled", String(!steps.has(1)));
    if (parts.tools) choose(tool);
  }

  /** Brings a row's arithmetic into the window, with the buttons above it. */
  function reveal() {
    if (part("working").getBoundingClientRect().bottom > innerHeight) live.scrollIntoView();
  }

  /** @param {string} value */
  function choose(value) {
    const tools = [.../** @type {NodeListOf<HTMLButtonElement>} */ (live.querySelectorAll("[name=tool]"))];
    tool = tools.some((each) => each.value === value) ? value : "0";
    for (const each of tools) each.ariaPressed = String(each.value === tool);
  }

  /** @param {number} way */
  function retrace(way) {
    const resolve = () => {
      if (steps.has(way)) steps.at += way;
      return {};
    };
    act({ name: "show", resolve });
  }

  /** @param {boolean} atOnce Browsers ration changes to the address, so that always waits. */
  function remember(atOnce) {
    if (atOnce) steps.save();
    clearTimeout(settling);
    settling = window.setTimeout(async () => {
      const hash = `#${live.id}=${await packed(JSON.parse(steps.now))}`;
      if (live.isConnected && isOwn) {
        steps.hash = hash;
        history.replaceState(history.state, "", hash);
      }
      steps.save();
    }, SETTLE_MS);
  }

  /** @param {string} hash */
  async function follow(hash) {
    const [, text] = hash.split(`#${live.id}=`);
    if (!live.isConnected || text === undefined || hash === steps.hash) return false;
    live.scrollIntoView();
    news = [];
    act({ name: "link", from: { state: await inflated(text) } });
    return true;
  }

  /** @type {Record<string, (value: string) => void>} The others go to Python as they are. */
  const buttons = {
    start: () => act({ name: "show" }), // after a failure to load
    play() {
      const isCatchingUp = running && !playing;
      act({ name: "play", resolve: () => (playing || isCatchingUp ? { name: "pause" } : {}) });
    },
    tool: choose,
    undo: () => retrace(-1),
    redo: () => retrace(1),
    restart: () => act({ name: "restart", from: { state: steps.start } }),
    save() {
      if (running) act({ name: "pause" });
      act({ name: "save" });
    },
  };
  live.addEventListener("click", ({ target }) => {
    const { name, value = "" } = /** @type {Element} */ (target).closest("button") ?? {};
    if (name) name in buttons ? buttons[name](value) : act({ name, value });
  });

  /** @param {HTMLInputElement} control */
  function commit(control) {
    const { name, value, type } = control;
    if (type === "text" && value === control.defaultValue) return;
    if (type === "text") control.defaultValue = value;
    act({ name, value: value.trim() });
  }
  live.addEventListener("change", ({ target }) => commit(/** @type {HTMLInputElement} */ (target)));
  weights?.addEventListener("toggle", () => running || act({ name: "show" }));
  // A field cannot be typed in while training rewrites it.
  for (const type of ["pointerdown", "focusin"]) {
    weights?.lastElementChild?.addEventListener(type, () => running && act({ name: "pause" }));
  }
  live.addEventListener("keydown", (event) => {
    const [key, field] = [event.key?.toLowerCase(), /** @type {HTMLInputElement} */ (event.target)];
    if ((event.ctrlKey || event.metaKey) && ["z", "y"].includes(key)) retrace(key === "y" || event.shiftKey ? 1 : -1);
    else if (field.type === "text" && ["arrowup", "arrowdown"].includes(key)) {
      commit(field);
      act({ name: field.name, value: key === "arrowup" ? "+" : "-" });
    } else return;
    event.preventDefault();
  });
  // By the time that this is heard, the lab may have written over the address.
  addEventListener("hashchange", ({ newURL }) => follow(new URL(newURL).hash));
  addEventListener("pagehide", () => running && live.isConnected && steps.save());

  const drag = waking?.type === "pointerup" && live.pressed && firstDrag(plane, figure, live.pressed, waking);
  follow(location.hash).then((isFollowing) => {
    if (!isFollowing) act({ name: "show" });
    if (drag) act(drag);
  });
}
