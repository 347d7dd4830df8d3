// Shows frames that Python worked out, and keeps wide tables readable.
// It does no model arithmetic and holds no wording: what it says comes from data- attributes.
// Custom elements start themselves, so they survive a theme's instant navigation.
(() => {
  if (customElements.get("pc-player")) return;
  const siteRoot = new URL("../..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  /** @type {(event: Event, selector: string) => any} What an event happened in. */
  const around = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);
  // Screen readers repeat a live region whenever it is written, even with the same words.
  function say(element, text) {
    if (element.textContent !== text) element.textContent = text;
  }

  // Living with a theme

  // Themes turn the page or open search on a bare letter, which they hear at the document.
  document.documentElement.addEventListener("keydown", (event) => {
    const ours = around(event, ".pc-player, .pc-exercise, .pc-scroll, .pc-display, .pc-lines, pc-live");
    if (ours && event.key?.length === 1 && !event.ctrlKey && !event.metaKey) event.stopPropagation();
  });

  // The stylesheet hides a floating "Back to top" button while it could cover a control.
  const onScreen = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) target.toggleAttribute("data-seen", isIntersecting);
  });

  // Instant navigation rewrites "#part" as a whole address, which goes stale when a control moves,
  // and skips a jump to the part that it last saw. So the browser gets these links back.
  function releaseLinks() {
    const here = location.href.split("#")[0];
    for (const link of all("a[href*='#']")) {
      if (!link.hash || link.getAttribute("href") !== here + link.hash) continue;
      link.setAttribute("href", link.hash);
      link.addEventListener("click", (event) => link.hash === location.hash || event.stopPropagation());
    }
  }

  // Players

  const PLAY_MS = 900;
  const SETTLE_MS = 200;
  const isBox = (input) => input.type === "checkbox";
  const place = (input) => (isBox(input) ? +input.checked : +input.value);
  const firstPlace = (input) => (isBox(input) ? +input.defaultChecked : +input.defaultValue);
  const size = (input) => (isBox(input) ? 2 : +input.max + 1);

  // A script, because a page opened from a disk may fetch nothing else.
  function loadFrames(path) {
    const script = Object.assign(document.createElement("script"), { src: new URL(path, siteRoot), frames: null });
    return new Promise((resolve, reject) => {
      script.onload = () => resolve(script.frames);
      script.onerror = reject;
      document.head.append(script);
    }).finally(() => script.remove());
  }

  // Returns a function that shows the frame with a given number.
  function painter({ slots, pieces, frames }, panels, inputs) {
    const targets = slots.map(([kind, index, mark]) => {
      if (kind === "readout") return inputs[index];
      return mark ? panels[index].querySelector(`[id$="-${mark}"]`) : panels[index];
    });
    if (!targets.every(Boolean)) throw new RangeError();
    const shown = [];
    return (number) =>
      frames[number]?.forEach((parts, slot) => {
        const value = parts.map((part) => pieces[part]).join("");
        if (value === shown[slot]) return;
        shown[slot] = value;
        const [kind] = slots[slot];
        const target = targets[slot];
        if (kind === "html") target.innerHTML = value;
        else if (kind === "text") target.textContent = value;
        else if (kind !== "readout") target.setAttribute(kind, value);
        else if (!isBox(target)) target.ariaValueText = target.nextElementSibling.textContent = value;
      });
  }

  class Player extends HTMLElement {
    connectedCallback() {
      onScreen.observe(this);
      if (this.inputs) return;
      this.inputs = all(".pc-controls input", this);
      this.panels = all(".pc-panels", this)[0];
      this.status = all(".pc-status", this)[0];
      this.buttons = Object.fromEntries(all("button", this).map((button) => [button.name, button]));
      this.path = location.pathname;
      this.addEventListener("input", () => {
        this.pause();
        this.changed();
      });
      this.addEventListener("click", (event) => this.pressed(around(event, "button")?.name));
      this.addEventListener("focusin", () => this.load());
      new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && this.load(), {
        rootMargin: "400px",
      }).observe(this);
      queueMicrotask(releaseLinks); // once the theme has put the whole page in
      this.restore();
    }

    disconnectedCallback() {
      onScreen.unobserve(this);
      this.pause();
      clearTimeout(this.settling);
    }

    async load() {
      if (this.dataset.state) return;
      this.enter("loading");
      const { frames, heldFrames: held } = this.dataset;
      try {
        this.paint = painter(held ? JSON.parse(held) : await loadFrames(frames), this.panels.children, this.inputs);
        this.show();
        this.enter("ready");
      } catch {
        this.pause();
        this.enter("failed");
      }
    }

    enter(state) {
      this.dataset.state = state;
      this.panels.ariaBusy = String(state === "loading");
      say(this.status, this.status.dataset[state] ?? "");
    }

    show() {
      if (!this.paint) return this.load();
      this.holdHeight();
      const number = this.inputs.reduce((sum, input) => sum * size(input) + place(input), 0);
      this.paint(number);
      for (const animation of this.panels.children[0].getAnimations({ subtree: true })) animation.currentTime = 0;
      if (!this.buttons.play) return;
      this.buttons.back.ariaDisabled = number === 0;
      this.buttons.next.ariaDisabled = this.ended;
    }

    // The panels may grow but not shrink, or the page would shake under a dragged slider.
    holdHeight() {
      const { width, height } = this.panels.getBoundingClientRect();
      this.panels.style.setProperty("--pc-held", width === this.width ? `${height}px` : "0");
      this.width = width;
    }

    // Browsers ration changes to the address, so a drag writes only its first and last.
    changed() {
      this.show();
      if (!this.settling) this.save();
      clearTimeout(this.settling);
      this.settling = setTimeout(() => this.settle(), SETTLE_MS);
    }

    settle() {
      if (!this.settling) return;
      clearTimeout(this.settling);
      this.settling = 0;
      this.save();
      if (this.playing || !this.paint) return;
      say(this.status, all(".pc-worked > p:not(.pc-aside)", this).map((p) => p.textContent).join(" "));
    }

    // The address holds the controls' places, as in ?explore-1=0.1.5#explore-1.

    get places() {
      return this.inputs.map(place).join(".");
    }

    save() {
      if (this.closest("pc-live")) return; // whose own state is in the address
      const url = new URL(location.href);
      if (url.pathname !== this.path || url.searchParams.get(this.id) === this.places) return;
      url.searchParams.set(this.id, this.places);
      url.hash = this.id;
      history.replaceState(history.state, "", url);
    }

    restore() {
      if (location.pathname !== this.path) return;
      const saved = new URLSearchParams(location.search).get(this.id);
      const sound = /^\d+(\.\d+)*$/.test(saved) && saved.split(".").length === this.inputs.length;
      const places = sound ? saved.split(".").map(Number) : this.inputs.map(firstPlace);
      if (places.join(".") === this.places) return;
      this.pause();
      clearTimeout(this.settling);
      this.settling = 0;
      for (const [i, input] of this.inputs.entries()) input[isBox(input) ? "checked" : "value"] = places[i];
      this.show();
    }

    // A replay's buttons

    get ended() {
      return this.inputs[0].value === this.inputs[0].max;
    }

    pressed(name) {
      if (!name) return;
      if (name === "play" && !this.playing) return this.play();
      this.pause();
      this.step({ back: -1, play: 0, next: 1 }[name]);
    }

    play() {
      const last = +this.inputs[0].max;
      // Whoever asks for less motion gets time to read each frame.
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const pace = calm ? 3 * PLAY_MS : Math.max(PLAY_MS / 4, Math.min(PLAY_MS, 25000 / last));
      say(this.buttons.play, this.buttons.play.dataset.pause);
      this.playing = setInterval(() => this.paint && this.step(1), pace);
      this.step(this.ended ? -last : 1);
    }

    pause() {
      if (!this.playing) return;
      clearInterval(this.playing);
      this.playing = 0;
      say(this.buttons.play, this.buttons.play.dataset.play);
    }

    step(by) {
      this.inputs[0].value = +this.inputs[0].value + by;
      if (this.ended) this.pause();
      this.changed();
    }
  }

  // Tables

  // In a table too wide for its box, the key columns stay put and the rest scroll between them.
  // A column that is partly covered is blanked, or 29 would read as 2.
  class Columns extends HTMLElement {
    connectedCallback() {
      this.box = this.parentElement;
      this.rows = all("tr", this);
      this.heads = [...this.rows[0].cells];
      this.resizes = new ResizeObserver(() => this.pin());
      this.resizes.observe(this.box);
      this.resizes.observe(this.querySelector("table"));
      this.box.onscroll = () => this.blank();
    }

    disconnectedCallback() {
      this.resizes.disconnect();
    }

    column(head) {
      return this.rows.map((row) => row.cells[head.cellIndex]);
    }

    pin() {
      const width = (head) => head.getBoundingClientRect().width;
      const wide = this.box.scrollWidth > this.box.clientWidth + 1;
      const label = this.heads.filter((head) => head.dataset.key === "label");
      const results = this.heads.filter((head) => head.dataset.key === "result");
      const pinned = wide ? [...label, ...results] : [];
      // Each of the other columns must have room to be seen whole.
      const needed = () =>
        pinned.reduce((sum, head) => sum + width(head), 0) +
        Math.max(0, ...this.heads.filter((head) => !pinned.includes(head)).map(width));
      while (pinned.length && needed() > this.box.clientWidth) {
        pinned.splice(Math.min(label.length, pinned.length - 1), 1);
      }
      this.label = label.find((head) => pinned.includes(head));
      this.results = results.filter((head) => pinned.includes(head));

      let right = 0;
      for (const head of [...this.heads].reverse()) {
        const side = head === this.label ? "left" : this.results.includes(head) ? "right" : "";
        for (const cell of side || head.dataset.pinned ? this.column(head) : []) {
          cell.dataset.pinned = side;
          cell.style.right = side === "right" ? `${right}px` : "";
        }
        if (side === "right") right += width(head);
      }
      this.box.style.setProperty("--pc-left", `${this.label ? width(this.label) : 0}px`);
      this.box.style.setProperty("--pc-right", `${right}px`);
      this.box.toggleAttribute("data-wide", wide);
      this.blank();
    }

    blank() {
      const { scrollLeft, scrollWidth, clientWidth } = this.box;
      const box = this.box.getBoundingClientRect();
      const end = this.results[0]?.getBoundingClientRect().left ?? box.right;
      const labelEnd = this.label?.getBoundingClientRect().right ?? box.left;
      const isCut = (head) => {
        const { left, right, width } = head.getBoundingClientRect();
        const start = head.cellIndex > this.label?.cellIndex ? labelEnd : box.left;
        return !head.dataset.pinned && width <= box.width && (left < start - 2 || right > end + 2);
      };
      for (const head of this.heads.filter((head) => isCut(head) !== head.hasAttribute("data-cut"))) {
        for (const cell of this.column(head)) cell.toggleAttribute("data-cut");
      }
      this.box.style.setProperty("--pc-label-end", `${labelEnd - box.left}px`);
      this.box.toggleAttribute("data-before", scrollLeft > 1);
      this.box.toggleAttribute("data-after", scrollLeft + clientWidth < scrollWidth - 1);
    }
  }

  // Parts that the engine brings to life (lab/picture/live.py). Nothing of it is loaded until one wakes.

  class Live extends HTMLElement {
    connectedCallback() {
      onScreen.observe(this);
      for (const type of ["click", "dragenter", "focusin", "pointerdown", "pointerup"]) this.addEventListener(type, this);
      this.missed = []; // what a pointer or the keys did before it woke
      for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel", "keydown"]) {
        this.addEventListener(type, (/** @type {any} */ event) => this.awake || (type === "pointermove" && !event.buttons) || this.missed.push(event));
      }
      this.onpointerdown = (event) => (this.pressed = event); // where a drag that wakes it began
      addEventListener("hashchange", this);
      queueMicrotask(releaseLinks);
      setTimeout(() => this.handleEvent()); // once the theme has put the page and its address in
    }

    disconnectedCallback() {
      onScreen.unobserve(this);
      removeEventListener("hashchange", this);
    }

    /** Under which the browser keeps work that was done here. */
    get key() {
      return `perceptron-live ${location.pathname} ${this.id}`;
    }

    get hasWork() {
      try {
        return this.key in sessionStorage || this.key in localStorage;
      } catch {
        return false; // the browser forbids storage
      }
    }

    async handleEvent(event) {
      const named = (location.search + location.hash).split(/[?&#]/).some((part) => part.startsWith(`${this.id}=`));
      const asked = event && !event.button && around(event, `[data-wakes~="${event.type}"]`);
      if (this.awake || !(asked || ((named || this.hasWork) && event?.currentTarget !== this))) return;
      const needy = this.querySelector(".pc-needs-engine");
      if (needy && getComputedStyle(needy).display === "none") return; // this site has no engine
      try {
        // A browser remembers a failed import, so each new try needs an address of its own.
        const again = this.failures ? `?try=${this.failures}` : "";
        const module = await import(new URL(`assets/perceptron/lab/${this.dataset.module}.js${again}`, siteRoot).href);
        if (!this.awake) module.default(this, event);
        this.awake = true;
      } catch {
        this.failures = (this.failures ?? 0) + 1;
        return say(this.querySelector("[role=status]"), this.dataset.failed);
      }
      if (event?.type === "click") around(event, "button")?.click(); // now that it is heard
    }
  }

  // History: whenever the address changes under a page, the page follows it.

  function restore() {
    for (const player of all("pc-player")) player.restore();
  }
  addEventListener("popstate", restore);
  // After Back, Safari resets the inputs soon after this event, before or after a first timer.
  addEventListener("pageshow", ({ persisted }) => {
    for (const wait of persisted ? [0, 300] : []) setTimeout(restore, wait);
  });
  addEventListener(
    "click",
    (event) => {
      if (!around(event, "a")) return;
      for (const player of all("pc-player")) player.settle();
      setTimeout(restore); // instant navigation changes the address with no event
    },
    { capture: true },
  );

  customElements.define("pc-player", Player);
  customElements.define("pc-columns", Columns);
  customElements.define("pc-live", Live);
})();
