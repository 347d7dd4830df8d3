// A reader's own case (blocks/practice/try_case.py): sends what is typed or drawn to Python, and shows what comes back.
import { ask, latest, tell } from "./engine.js";
import { ARROWS } from "./keys.js";

const STRIDE = 1 / 16; // of the pad, for an arrow key

/** @typedef {[down: number, across: number]} Point As shares of the pad. */

/** @param {HTMLElement & {missed?: Event[]}} live */
export default function tryCase(live) {
  const [model, wording] = [live.dataset.model, JSON.parse(live.dataset.wording ?? "")];
  const fields = [.../** @type {NodeListOf<HTMLInputElement>} */ (live.querySelectorAll("label > :last-child"))];
  const parts = /** @type {NodeListOf<HTMLElement>} */ (live.querySelectorAll("[data-part]"));
  const surface = /** @type {HTMLElement | null} */ (live.querySelector(".pc-pad"));
  const pad = surface && new Pad(surface, changed);
  /** @param {HTMLInputElement} field */
  const text = (field) => (field.type === "checkbox" ? String(+field.checked) : field.value);

  const work = latest(live, async () => {
    const [values, brief] = [pad?.strokes ?? fields.map(text), !!pad?.isStroking];
    const { shown = {}, fault, field } = await ask("try", { model, wording, name: live.id, values, brief });
    for (const [place, each] of fields.entries()) each.ariaInvalid = place === field ? "true" : null;
    for (const part of parts) {
      const html = shown[part.dataset.part ?? ""];
      part.classList.toggle("pc-stale", html === undefined);
      if (html !== undefined) part.innerHTML = html;
    }
    const said = live.querySelector("[data-part=answer]")?.textContent ?? "";
    // A screen reader repeats a status whenever it is written.
    if (fault || !(brief || live.querySelector("[role=status]")?.textContent === said)) tell(live, fault ?? "said", said);
  });

  function changed() {
    for (const part of parts) part.classList.add("pc-stale");
    work();
  }

  live.addEventListener("input", changed);
  live.querySelector("[name=clear]")?.addEventListener("click", () => {
    for (const field of fields) if (field.tagName !== "SELECT") Object.assign(field, { value: "", checked: false });
    pad?.clear();
    changed();
  });
  for (const event of live.missed ?? []) if (surface?.contains(/** @type {Node} */ (event.target))) pad?.handleEvent(event);
  if (fields.some(isChanged)) changed();
}

/** @param {any} field */
function isChanged(field) {
  if (field.tagName === "SELECT") return !field.selectedOptions[0].defaultSelected;
  return field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

class Pad {
  /** @type {Point[][]} */
  strokes = [];
  /** @type {Point} */
  pen = [0.5, 0.5];
  /** @type {number | "keys" | undefined} The pointer's id, or the keys, while the pen is down. */
  holder;

  /**
   * @param {HTMLElement} surface
   * @param {() => void} changed
   */
  constructor(surface, changed) {
    this.surface = surface;
    this.changed = changed;
    for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown"]) surface.addEventListener(type, this);
    this.paint();
  }

  get isStroking() {
    return typeof this.holder === "number";
  }

  clear() {
    [this.strokes, this.holder] = [[], undefined];
    this.paint();
  }

  /** @param {any} event */
  handleEvent(event) {
    if (!(event.type === "keydown" ? this.keyed(event) : this.pointed(event))) return;
    if (this.holder !== undefined) this.strokes.at(-1)?.push(this.pen);
    this.paint();
    if (this.strokes.length) this.changed();
  }

  /** @param {PointerEvent} event @returns whether it moved or lifted the pen */
  pointed({ type, pointerId, button, buttons, isPrimary, pageX, pageY }) {
    if (type === "pointerdown" && isPrimary && !button) {
      this.holder = pointerId;
      this.strokes.push([]);
      try {
        this.surface.setPointerCapture(pointerId);
      } catch {} // it was lifted before this module arrived
    }
    if (this.holder !== pointerId) return false;
    const { left, top, width, height } = this.surface.getBoundingClientRect();
    if (!buttons || type === "pointercancel") this.holder = undefined;
    else this.moveTo((pageY - scrollY - top) / height, (pageX - scrollX - left) / width);
    return true;
  }

  /** @param {KeyboardEvent} event @returns likewise */
  keyed(event) {
    const way = ARROWS[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(way || [" ", "Enter"].includes(event.key))) return false;
    event.preventDefault();
    if (way) this.moveTo(this.pen[0] + way[1] * STRIDE, this.pen[1] + way[0] * STRIDE);
    else if (this.holder === "keys") this.holder = undefined;
    else [this.holder, this.strokes] = ["keys", [...this.strokes, []]];
    return true;
  }

  /** @param {number[]} place */
  moveTo(...place) {
    this.pen = /** @type {Point} */ (place.map((share) => +Math.min(Math.max(share, 0), 1).toFixed(3)));
  }

  paint() {
    /** @param {Point[]} points */
    const path = (points) => `M${points.map(([down, across]) => `${across} ${down}`).join("L")}h0`;
    const [ink, pen] = this.surface.querySelectorAll("path");
    ink.setAttribute("d", this.strokes.map(path).join(""));
    pen.setAttribute("d", path([this.pen]));
    this.surface.classList.toggle("pc-inked", this.strokes.length > 0);
  }
}
