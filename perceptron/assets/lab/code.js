// Runs the code in a student's box, when they ask, and shows what Python makes of it.

import { ask, latest, start, tell } from "./engine.js";

const PATIENCE_MS = 12_000; // for a loop that Python cannot stop by itself

/** @param {HTMLElement} live */
export default function wake(live) {
  /** @type {(selector: string) => any} */
  const find = (selector) => live.querySelector(selector);
  const [box, shown] = [find(".pc-code"), find("[data-part=verdict]")];
  const lesson = { task: JSON.parse(live.dataset.task ?? ""), wording: JSON.parse(live.dataset.wording ?? "") };
  const prepare = () => ask("code", lesson);
  let [code, asked] = ["", 0];

  const run = latest(live, async () => {
    const [mine, ran] = [asked, code];
    tell(live, "working");
    await prepare(); // which takes none of the code's own time
    const { said, html, line, right } = await ask("code", { ...lesson, code: ran }, {}, PATIENCE_MS);
    if (mine !== asked) return;
    shown.innerHTML = html;
    shown.style.minHeight = "";
    live.dataset.verdict = said.startsWith("✓") ? "right" : "wrong";
    const status = tell(live, "said", said);
    if (box.value !== ran) return;
    find("pc-answer").save(right ? "right" : "wrong");
    if (line) pointAt(line);
    if (live.contains(document.activeElement)) status.scrollIntoView({ block: "nearest" });
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) find("[name=play]")?.click();
  });

  function pressed() {
    [code, asked] = [box.value, asked + 1];
    shown.style.minHeight = `${shown.offsetHeight}px`; // or the page would jump
    shown.replaceChildren();
    delete live.dataset.edited;
    run();
  }

  /** @param {number} line */
  function pointAt(line) {
    const end = box.value.split("\n", line).join("\n").length;
    box.setSelectionRange(end, end);
  }

  find("[name=run]").onclick = pressed;
  box.addEventListener("input", () => (live.dataset.edited = ""));
  // While the student types. A failure is told when they press Run.
  start()
    .then(prepare)
    .catch(() => {});
}
