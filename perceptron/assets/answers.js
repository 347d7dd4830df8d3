// Marks typed answers against those that Python worked out, keeps them in the browser, and hands them in.
(() => {
  if (customElements.get("pc-answer")) return;

  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  // Screen readers repeat a live region whenever it is written, even with the same words.
  function say(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  // The stylesheet hides a floating "Back to top" button while it could cover an answer.
  const onScreen = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) target.toggleAttribute("data-seen", isIntersecting);
  });

  // Reading what was typed

  const FIELDS = "input:not([type=radio]), select, textarea, pc-choices";
  const LONGEST = 500; // characters, as limits.TYPED
  const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
  const POWER = /(?:([\d.])\s*[x×*·⋅]\s*|(?<![\d.]))10\s*(?:\^|\*\*)\s*[({]?\s*([-+]?\d+)(?:\s*[)}])?/gi;
  const LABEL = /\p{L}+[\s_{[(]*(\d*)[\]})]?\s*[=≈←:]\s*/gu; // of an item in a list, as in w1 =

  const plain = (text) =>
    text
      .replace(/[⁺⁻⁰¹²³⁴-⁹]+/g, "^$&")
      .replace(/\d(?=[¼-¾⅐-⅞])/g, "$& ") // or 1½ would become 11/2
      .normalize("NFKC")
      .replace(/[−–—‐‑]/g, "-")
      .replace(POWER, (_, digit, power) => `${digit ?? 1}e${power}`)
      .replace(/\.\s*$/, "");

  function quotient(text) {
    const bare = (part) => part.replace(/^[\s(]*([-+]?)[\s(]*|[\s)]+$/g, "$1");
    const parts = text.replace(/\s*%\s*$/, "/100").replace(/[,。]/g, ".").split(/[/⁄÷]/).map(bare);
    return parts.length < 3 && parts.every((part) => DECIMAL.test(part)) ? parts[0] / (parts[1] ?? 1) : NaN;
  }

  // As it is, and without each mark that may stand between thousands: 1,200 can mean two things.
  function ungrouped(text, hasDecimalComma) {
    const marks = [",", " ", "['’]", ...(hasDecimalComma || /\..*[.,]/.test(text) ? ["\\."] : [])];
    const grouped = (mark) => new RegExp(`(?<![\\d.,])[1-9]\\d{0,2}(${mark}\\d{3})+(?!\\d|${mark}\\d)`, "g");
    return [text, ...marks.map((mark) => text.replace(grouped(mark), (digits) => digits.replace(/\D/g, "")))];
  }

  // A list's items, for each mark that may divide them. Numbered labels put them in order.
  function items(text) {
    const places = [...text.matchAll(LABEL)].filter(([, place]) => place).map(([, place]) => +place);
    const inside = text.replace(LABEL, "").replace(/^[\s([{]+|[\s)\]}]+$/g, "");
    const order = [...places.keys()].sort((a, b) => places[a] - places[b]);
    const ordered = (list) => (order.length === list.length ? order.map((i) => list[i]) : list);
    return [/[;、]/, /,/, /,\s+/, /,?\s+/].map((divider) => ordered(inside.split(divider)));
  }

  // Every way to read a box, each as a list of numbers. tests/lesson/questions/spellings.yaml has the cases.
  function readings(field) {
    if (field.value.length > LONGEST) return [];
    const text = plain(field.value);
    const last = text.replace(/^[^<>!]*[=≈~←]/, ""); // of a chain, such as z = 1 − 0.4 = 0.6
    const isList = "list" in field.dataset;
    const hasDecimalComma = "decimalComma" in field.closest(".pc-exercise").dataset;
    const texts = (isList ? [text, last] : [last]).flatMap((each) => ungrouped(each, hasDecimalComma));
    const lists = texts.flatMap((each) => (isList ? items(each) : [[each]]));
    return lists.map((list) => list.map(quotient)).filter((list) => !list.some(Number.isNaN));
  }

  // Marking

  const WORST_FIRST = ["unread", "wrong", "open", "right"];
  const NOISE = 1e-12; // of floating point, as a share of a number's size

  // An answer is a number, with any tolerance and roundings after it. Semicolons divide a list.
  function matches(field, answer) {
    const wanted = answer.split(";").map((item) => item.split(" ").map(Number));
    const near = (number, [value, within = 0, ...roundings]) =>
      Math.abs(number - value) <= within + NOISE * Math.abs(value) || roundings.includes(number);
    return readings(field).some((list) => list.length === wanted.length && list.every((n, i) => near(n, wanted[i])));
  }

  function meets(numbers, { coefficients, above, least }) {
    const terms = [...coefficients.map((coefficient, i) => coefficient * numbers[i]), -(above ?? least)];
    const excess = terms.reduce((total, term) => total + term);
    const noise = NOISE * Math.max(...terms.map(Math.abs));
    return Number.isFinite(excess) && (above === undefined ? excess >= -noise : excess > noise);
  }

  const HYPHEN = /(?<=\p{L}{2})-(?=\p{L}{2})/gu; // and not a minus, as in w-b
  const words = (text) => plain(text).replace(HYPHEN, " ").toLowerCase().trim().split(/\s+/).join(" ");

  function mark(field) {
    if (!field.value.trim()) return "open";
    if ("word" in field.dataset) return words(field.value) === words(field.dataset.answer) ? "right" : "wrong";
    if (!readings(field).length) return "unread";
    return !field.dataset.answer || matches(field, field.dataset.answer) ? "right" : "wrong";
  }

  // Keeping answers. They stay out of the address, which may be shared.

  let saved = {};
  try {
    localStorage.perceptron = "";
    delete localStorage.perceptron;
    saved = localStorage;
  } catch {
    // The browser forbids storage, so they last until the page is loaded again.
  }

  // Keys begin with the lesson's whole path, which keeps apart the sites that share an origin.
  const prefix = ({ pathname }) => `perceptron ${pathname.replace(/(\/index)?\.html$|\/$/, "")} `;
  const recalled = (key) => JSON.parse(saved[key] ?? "{}");
  function refresh(selector = "pc-answer, pc-progress, pc-clear") {
    for (const element of all(selector)) element.refresh?.();
  }

  // Writing Python

  // A box for code starts with a function's signature, which is no answer.
  const untouched = (field) => (field.matches(".pc-code") ? field.defaultValue : "");
  const written = (field) => (field.value === untouched(field) ? "" : field.value);

  const INDENT = "    ";

  // Two places in the box and the text to put between them, for a key that does more than type itself.
  function edit({ value, selectionStart: start, selectionEnd: end }, { key, shiftKey }) {
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    const opensBlock = /^[^#]*:\s*(#.*)?$/.test(before);
    if (key === "Enter") return [start, end, `\n${before.match(/^[ \t]*/)[0]}${opensBlock ? INDENT : ""}`];
    if (key === "Backspace" && start === end && /^( {4})+$/.test(before)) return [start - 4, end, ""];
    if (key !== "Tab") return;
    if (start === end && !shiftKey) return [start, end, INDENT.slice(before.length % 4)];
    const last = Math.max(end, lineStart + value.slice(lineStart).search(/[^ \t]|$/));
    const lines = value.slice(lineStart, last);
    return [lineStart, last, shiftKey ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT)];
  }

  function fitForPython(box) {
    let mayLeave = false;
    box.addEventListener("blur", () => (mayLeave = false));
    box.addEventListener("keydown", (event) => {
      if (event.key === "Shift") return;
      const [isLeaving, isCommand] = [mayLeave && event.key === "Tab", event.ctrlKey || event.metaKey];
      mayLeave = event.key === "Escape";
      if (isCommand && event.key === "Enter") box.closest("pc-live")?.querySelector("[name=run]").click();
      if (isLeaving || isCommand || event.altKey || event.isComposing) return;
      const [from, to, text] = edit(box, event) ?? [];
      if (text === undefined) return;
      event.preventDefault();
      if (text === box.value.slice(from, to)) return;
      const isBlock = event.key === "Tab" && box.selectionStart < box.selectionEnd;
      box.setSelectionRange(from, to);
      document.execCommand(text ? "insertText" : "delete", false, text); // the one way that Undo hears of
      if (isBlock) box.setSelectionRange(from, from + text.length);
    });
  }

  // The box grows with its text, so that the numbers beside it never scroll.
  function numberLines(box) {
    const numbers = box.value.split("\n").map((_, i) => i + 1);
    box.rows = Math.max(6, numbers.length + 1);
    box.parentElement.dataset.lines = numbers.join("\n");
  }

  // Radio buttons, with one value as a menu has.
  class Choices extends HTMLElement {
    get value() {
      return all(":checked", this)[0]?.value ?? "";
    }

    set value(chosen) {
      for (const button of all("input", this)) button.checked = button.value === chosen;
    }
  }

  class Answer extends HTMLElement {
    connectedCallback() {
      onScreen.observe(this);
      if (this.fields) return;
      this.fields = all(FIELDS, this);
      for (const field of this.fields) customElements.upgrade(field);
      for (const box of all(".pc-code", this)) fitForPython(box);
      // A slide hides the other questions, and the stylesheet counts only those that are shown.
      this.closest("li").style.counterSet = `pc-question ${all("pc-answer").indexOf(this) + 1}`;
      const { key, question, unmarked } = this.dataset;
      this.key = key ? `perceptron ${key}` : prefix(location) + (question ?? unmarked);
      if (unmarked) this.followRewording();
      // Right is said at once. Wrong waits until the student has finished typing.
      this.addEventListener("input", ({ target }) => this.save(this.check(target)));
      this.addEventListener("focusout", () => this.check());
      this.addEventListener("change", () => this.check());
      this.addEventListener("keydown", ({ key }) => key === "Enter" && this.check());
      this.refresh();
    }

    disconnectedCallback() {
      onScreen.unobserve(this);
    }

    // Its name is a checksum of its words, and a mended typo must not empty a box that is to be handed in.
    followRewording() {
      const answers = all("pc-answer");
      this.essence = `${answers.indexOf(this)} ${this.dataset.checksum.slice(-8)}`;
      const inUse = answers.map(({ dataset }) => prefix(location) + dataset.unmarked);
      const orphans = Object.keys(saved).filter((key) => key.startsWith(prefix(location)) && !inUse.includes(key));
      const earlier = !saved[this.key] && orphans.find((key) => recalled(key).essence === this.essence);
      if (!earlier) return;
      saved[this.key] = saved[earlier];
      delete saved[earlier];
    }

    save(state) {
      const values = this.fields.map(written);
      if (values.some(Boolean)) saved[this.key] = JSON.stringify({ values, right: state === "right", essence: this.essence });
      else delete saved[this.key];
      refresh("pc-clear");
    }

    refresh() {
      const { values = [] } = recalled(this.key);
      for (const [i, field] of this.fields.entries()) field.value = values[i] || untouched(field);
      this.check();
    }

    check(unfinished) {
      for (const box of all(".pc-code", this)) numberLines(box);
      const output = this.querySelector("output");
      if (!output) return "open";
      const [marks, hint] = this.dataset.conditions ? this.byConditions() : this.byAnswers();
      const isWaiting = (field) => field === unfinished || (unfinished && this.dataset.conditions);
      const states = marks.map((state, i) => (state !== "right" && isWaiting(this.fields[i]) ? "open" : state));
      for (const [i, field] of this.fields.entries()) {
        field.dataset.state = states[i];
        field.ariaInvalid = states[i] === "wrong" || states[i] === "unread";
      }
      const state = WORST_FIRST.find((each) => states.includes(each));
      const verdict = /** @type {HTMLElement} */ (this.closest(".pc-exercise")).dataset[state] ?? "";
      output.dataset.state = state;
      say(output, state === "wrong" && hint ? `${verdict} ${hint}` : verdict);
      return state;
    }

    // A hint is for a slip that accounts for every box that is filled in.
    byAnswers() {
      const marks = this.fields.map(mark);
      const fits = (wrong) =>
        this.fields.every((field, i) => marks[i] === "open" || matches(field, wrong[i] ?? field.dataset.answer));
      return [marks, JSON.parse(this.dataset.slips ?? "[]").find(([, wrong]) => fits(wrong))?.[0]];
    }

    // The boxes are right or wrong together.
    byConditions() {
      const marks = this.fields.map(mark);
      if (marks.some((state) => state !== "right")) return [marks.map((state) => state.replace("right", "open"))];
      const numbers = this.fields.map((field) => readings(field)[0][0]);
      const broken = JSON.parse(this.dataset.conditions).find((condition) => !meets(numbers, condition));
      return broken ? [marks.fill("wrong"), broken.hint] : [marks];
    }
  }

  // On a lesson's card: how many of its questions are right.
  class Progress extends HTMLElement {
    lesson = "";

    connectedCallback() {
      this.lesson ||= prefix(this.closest("li").querySelector("a"));
      this.refresh();
    }

    refresh() {
      const names = this.dataset.questions.split(" ");
      const right = names.filter((name) => recalled(this.lesson + name).right).length;
      const isDone = right === names.length;
      this.toggleAttribute("data-complete", isDone);
      this.style.setProperty("--pc-share", `${(100 * right) / names.length}%`);
      say(this, right ? this.dataset[isDone ? "done" : "some"].replace("#", String(right)) : "");
    }
  }

  const BLOCK = ".pc-exercise, .pc-typed";

  // Clears the questions that it stands among or, in a gallery, all of its lessons.
  class Clear extends HTMLElement {
    connectedCallback() {
      this.onclick = ({ target }) => {
        if (target === this || (this.dataset.confirm && !confirm(this.dataset.confirm))) return;
        for (const key of this.keys()) delete saved[key];
        refresh();
        all("input, select, textarea", this.closest(BLOCK) ?? this)[0]?.focus();
      };
      this.refresh();
    }

    keys() {
      const block = this.closest(BLOCK);
      const starts = block ? all("pc-answer", block).map(({ key }) => key) : all(".pc-gallery a").map(prefix);
      return Object.keys(saved).filter((key) => starts.some((start) => key.startsWith(start)));
    }

    refresh() {
      this.hidden = !this.keys().length;
    }
  }

  // Saves every answer on the page as a file, in the format that publish/marking/handed_in.py reads.
  class HandIn extends HTMLElement {
    connectedCallback() {
      for (const [i, each] of all("pc-hand-in").reverse().entries()) each.hidden = i > 0;
      this.querySelector("button").onclick = () => all("input", this).every((it) => it.reportValidity()) && this.save();
    }

    save() {
      const { sheet, done, empty } = this.dataset;
      const [name, id] = all("input", this).map(({ value }) => value.trim());
      const questions = all("pc-answer[data-checksum]").map(({ dataset, fields }) => ({
        checksum: dataset.checksum,
        values: fields.map(written),
      }));
      const givens = all("[data-givens]").map(({ dataset }) => dataset.givens);
      const text = JSON.stringify({ format: 1, name, id, sheet: Number(sheet) || sheet, givens, questions }, null, 1);
      const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
      const download = `${document.title.slice(0, 60)} - ${name}.json`;
      Object.assign(document.createElement("a"), { href, download }).click();
      const gaps = questions.flatMap(({ values }) => values).filter((value) => !value.trim()).length;
      say(this.querySelector("output"), gaps ? `${done} ${empty.replace("#", String(gaps))}` : done);
    }
  }

  // After Back, Safari empties the boxes soon after this event, before or after a first timer.
  addEventListener("pageshow", ({ persisted }) => {
    for (const wait of persisted ? [0, 300] : []) setTimeout(refresh, wait);
  });
  addEventListener("storage", ({ key }) => (key ?? "perceptron ").startsWith("perceptron ") && refresh());
  customElements.define("pc-choices", Choices);
  customElements.define("pc-hand-in", HandIn);
  customElements.define("pc-answer", Answer);
  customElements.define("pc-progress", Progress);
  customElements.define("pc-clear", Clear);
})();
