// The keyboard on the lab's figure. It does to one chosen grip what a pointer would.

const STRIDE = 8; // pixels, and five times as many with Shift

/** @type {Record<string, number[]>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** @type {Record<string, number>} */
const TURNS = { ",": -1, PageUp: -1, ".": 1, PageDown: 1 };
/** @type {Record<string, string>} */
const ACTS = { "+": "add", Insert: "add", Enter: "tap", " ": "tap", Delete: "remove", Backspace: "remove" };

/**
 * @param {HTMLElement} plane
 * @param {import("./lab.js").Figure} figure
 */
export function hearKeys(plane, figure) {
  /** @type {(event: KeyboardEvent) => Partial<import("./lab.js").Act>} */
  function meaning({ key, shiftKey }) {
    const names = figure.grips.map(([name]) => name).filter((name) => name !== "line");
    const [value, place] = [figure.chosen, names.indexOf(figure.chosen)];
    if (ACTS[key] === "add") {
      figure.chosen = String(names.filter((name) => /^\d/.test(name)).length);
      return { name: "add" };
    }
    if (key in ACTS) return place < 0 ? {} : { name: ACTS[key], value };
    if (key in TURNS || place < 0) {
      figure.chosen = names.at(place < 0 ? 0 : (place + TURNS[key]) % names.length) ?? "";
      return {};
    }
    const [x, y] = ARROWS[key].map((way) => way * STRIDE * (shiftKey ? 5 : 1));
    return { name: "move", value, x, y };
  }

  plane.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !(event.key in { ...ARROWS, ...TURNS, ...ACTS })) return;
    event.preventDefault();
    figure.act({ name: "show", resolve: () => meaning(event) });
  };
  plane.onblur = () => {
    const resolve = () => {
      figure.chosen = "";
      return {};
    };
    if (figure.chosen) figure.act({ name: "show", resolve });
  };
}
