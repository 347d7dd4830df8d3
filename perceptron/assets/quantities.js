// A number in a worked line gives its name, and lights the same quantity wherever else it stands.
// Python has said which number is which (explain/names.py), so this only compares keys.
(() => {
  if (customElements.get("pc-name")) return;

  const all = (selector, within) => [...within.querySelectorAll(selector)];
  const NUMBER = ".pc-worked [data-name]";
  const APART = "pc-player, pc-live"; // their numbers change, so no line outside can speak of them
  const GAP = 6; // pixels
  const isSeen = (element) => element.getClientRects().length > 0 && getComputedStyle(element).visibility === "visible";
  /** @type {(target: EventTarget) => MathMLElement} */
  const numberAt = (target) => (target instanceof Element ? target.closest(NUMBER) : null);

  function sameAs(number) {
    const key = number.getAttribute("data-q");
    const home = number.closest(APART) ?? number.closest(".pc-worked");
    return all("[data-q]", document).flatMap((element) => {
      const isHome = home.contains(element);
      if (!isHome && element.closest(APART)) return [];
      // A key with no moment, or with a player's own, means nothing away from home.
      const reaches = (own) => own && key.startsWith(own) && (isHome || /@\w/.test(own));
      const has = (moment) => element.getAttribute("data-q").split(" ").some((own) => reaches(own + moment));
      if (!element.matches("th")) return has("") ? [element] : [];
      const rows = all("tr[data-at]", element.closest("table")).filter((row) => has(row.dataset.at));
      return rows.map((row) => row.cells[element.cellIndex]);
    });
  }

  // A line is two cells: its name, and its steps.
  function lineOf(number) {
    const steps = number.closest(".pc-lines > div");
    return [steps.previousElementSibling, steps];
  }

  function copyOf(line) {
    const copy = Object.assign(document.createElement("div"), { className: "pc-lines" });
    copy.append(...line.map((cell) => cell.cloneNode(true)));
    for (const part of all("*", copy)) {
      for (const name of ["data-q", "data-name", "data-pc-held", "tabindex"]) part.removeAttribute(name);
    }
    return copy;
  }

  let lit; // the number, the box that names it, and all that is lit with it

  function light(number) {
    if (number && number === lit?.number) return;
    for (const element of lit?.elements ?? []) element.classList.remove("pc-same");
    lit?.box.replaceChildren();
    lit = undefined;
    const box = number?.closest(".pc-worked").querySelector("pc-name");
    if (!box) return;
    const same = sameAs(number);
    const lines = same.filter((it) => it.hasAttribute("data-made")).map(lineOf);
    box.append(number.getAttribute("data-name"));
    // The line that made it may be in an earlier stage, or on another slide.
    if (lines.length && !lines.some(([name]) => isSeen(name))) box.append(copyOf(lines[0]));
    lit = { number, box, elements: [...same, ...lines.flat()] };
    for (const element of lit.elements) element.classList.add("pc-same");
    placeName();
  }

  // Under the number's line, so that it covers none of the lines that lead up to it.
  function placeName() {
    if (!lit) return;
    const { box, number } = lit;
    const { left, width, bottom: foot } = number.getBoundingClientRect();
    const { top, bottom } = lineOf(number)[1].getBoundingClientRect();
    const lowest = () => innerHeight - box.offsetHeight - GAP;
    const card = box.parentElement.getBoundingClientRect();
    Object.assign(box.style, { translate: "", maxWidth: `${card.width}px` });
    box.classList.remove("pc-brief");
    box.classList.toggle("pc-brief", lowest() < foot); // above, a whole line would hide the diagram
    const own = box.getBoundingClientRect();
    const x = Math.max(card.left, Math.min(left + (width - own.width) / 2, card.right - own.width));
    const y = lowest() < foot ? Math.max(0, top - own.height - GAP) : Math.min(bottom + GAP, lowest());
    box.style.translate = `${x - own.left}px ${y - own.top}px`;
  }

  // A card is one stop for Tab: the number that last had the focus.
  function moveStop(number) {
    for (const old of all("[data-name][tabindex]", number.closest(".pc-worked"))) old.setAttribute("tabindex", "-1");
    number.setAttribute("tabindex", "0");
  }

  function goal(number, key) {
    const numbers = all("[data-name]", number.closest(".pc-worked")).filter(isSeen);
    const [place, [name]] = [numbers.indexOf(number), lineOf(number)];
    const firstInLine = (one) => one && numbers.find((it) => lineOf(it)[0] === lineOf(one)[0]);
    const isElsewhere = (it) => lineOf(it)[0] !== name;
    const goals = {
      ArrowRight: numbers[place + 1],
      ArrowLeft: numbers[place - 1],
      ArrowDown: numbers.slice(place).find(isElsewhere),
      ArrowUp: firstInLine(numbers.slice(0, place).findLast(isElsewhere)),
      Home: numbers[0],
      End: numbers.at(-1),
    };
    return Object.hasOwn(goals, key) ? (goals[key] ?? number) : null;
  }

  function keyed(event) {
    const number = numberAt(event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const next = number && goal(number, event.key);
    if (next) {
      moveStop(next);
      next.focus();
    } else if (event.key === "Escape" && (lit || number)) {
      number?.blur();
      light(null);
    } else {
      light(number); // the key may be about to change the slide
      return;
    }
    event.preventDefault(); // and so the slides leave the key alone
  }

  // A label stands in for the number, so it is there only while the number has the focus.
  function focused({ type, target }) {
    const number = numberAt(target);
    if (!number) return;
    const isEntering = type === "focusin";
    light(isEntering ? number : null);
    const digits = number.querySelector("mfrac, msup") ? "" : `${number.textContent}: `;
    number.ariaLabel = isEntering ? digits + number.getAttribute("data-name") : null;
  }

  // It starts itself, whenever a page or a player's frame brings in a card.
  class Name extends HTMLElement {
    connectedCallback() {
      this.ariaHidden = "true";
      const first = this.parentElement.querySelector("[data-name]");
      if (first) moveStop(first);
      first?.setAttribute("aria-description", this.dataset.keys);
    }

    disconnectedCallback() {
      if (lit?.box === this) light(null);
    }
  }

  // A click keeps a number lit. On a slide it does not, since the arrows must still go on.
  function pressed(event) {
    const number = numberAt(event.target);
    if (number?.closest("[data-pc-stage]")) event.preventDefault();
    else if (number) moveStop(number);
  }

  const pointed = ({ target }) => light(numberAt(target) ?? numberAt(document.activeElement));
  // Not pointerover, which a still mouse also sends when the keys move the page under it.
  for (const type of ["pointermove", "click"]) addEventListener(type, pointed);
  for (const type of ["focusin", "focusout"]) addEventListener(type, focused);
  for (const type of ["scroll", "resize"]) addEventListener(type, placeName, { capture: true });
  addEventListener("mousedown", pressed);
  addEventListener("keydown", keyed, { capture: true });
  customElements.define("pc-name", Name);
})();
