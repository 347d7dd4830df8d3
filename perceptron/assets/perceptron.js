// Shows frames that Python worked out, and compares typed answers. It does no model arithmetic.
// Custom elements start themselves, so they survive a theme's instant navigation.
(() => {
  if (customElements.get("pc-player")) return;
  const siteRoot = new URL("../..", document.currentScript.src);
  const PLAY_MS = 900;

  const isBox = (input) => input.type === "checkbox";
  const place = (input) => (isBox(input) ? +input.checked : +input.value);
  const size = (input) => (isBox(input) ? 2 : +input.max + 1);

  class Player extends HTMLElement {
    connectedCallback() {
      if (this.inputs) return;
      this.inputs = [...this.querySelectorAll(".pc-controls input")];
      this.panels = [...this.querySelector(".pc-panels").children];
      this.querySelector(".pc-worked")?.parentElement.setAttribute("aria-live", "polite");
      this.addEventListener("input", () => this.changed());
      this.addEventListener("click", ({ target }) => this.pressed(target.closest("button")));
      this.addEventListener("focusin", () => this.load());
      new IntersectionObserver((seen) => seen.some((it) => it.isIntersecting) && this.load(), {
        rootMargin: "400px",
      }).observe(this);

      const shared = new URLSearchParams(location.search).get(this.id);
      shared?.split(".").forEach((value, index) => {
        const input = this.inputs[index];
        if (input) input[isBox(input) ? "checked" : "value"] = +value || 0;
      });
      if (shared) this.load();
    }

    disconnectedCallback() {
      clearInterval(this.playing);
      clearTimeout(this.sharing);
    }

    load() {
      this.loading ??= fetch(new URL(this.dataset.frames, siteRoot))
        .then((response) => response.json())
        .then((film) => {
          this.film = film;
          this.shown = [];
          this.targets = film.slots.map(([kind, index, mark]) => {
            if (kind === "readout") return this.inputs[index];
            return mark ? this.panels[index].querySelector(`[id$="-${mark}"]`) : this.panels[index];
          });
          this.show();
          this.dataset.state = "ready";
        })
        .catch(() => (this.dataset.state = "failed"));
    }

    show() {
      if (!this.film) return this.load();
      const number = this.inputs.reduce((sum, input) => sum * size(input) + place(input), 0);
      this.film.frames[number]?.forEach((pieces, slot) => {
        const value = pieces.map((piece) => this.film.pieces[piece]).join("");
        if (value === this.shown[slot]) return;
        this.shown[slot] = value;
        const [kind] = this.film.slots[slot];
        const target = this.targets[slot];
        if (kind === "html") target.innerHTML = value;
        else if (kind === "text") target.textContent = value;
        else if (kind !== "readout") target.setAttribute(kind, value);
        else if (!isBox(target)) target.ariaValueText = target.nextElementSibling.textContent = value;
      });
    }

    changed() {
      this.show();
      // Browsers ration changes to the address, so it waits for a pause.
      clearTimeout(this.sharing);
      this.sharing = setTimeout(() => {
        const url = new URL(location);
        url.searchParams.set(this.id, this.inputs.map(place).join("."));
        url.hash = this.id;
        history.replaceState(history.state, "", url);
      }, 200);
    }

    pressed(button) {
      if (!button) return;
      const wasPlaying = this.playing;
      this.pause();
      if (button.name !== "play") return this.step(button.name === "next" ? 1 : -1);
      if (wasPlaying) return;
      const [track] = this.inputs;
      this.step(track.value === track.max ? -track.max : 1);
      // Whoever asks for less motion gets time to read each frame.
      const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
      const pace = calm ? 3 * PLAY_MS : Math.max(PLAY_MS / 4, Math.min(PLAY_MS, 25000 / track.max));
      button.textContent = "Pause";
      this.playing = setInterval(() => (track.value === track.max ? this.pause() : this.step(1)), pace);
    }

    pause() {
      clearInterval(this.playing);
      this.playing = null;
      this.querySelector("[name=play]").textContent = "Play";
    }

    step(by) {
      this.inputs[0].value = +this.inputs[0].value + by;
      this.changed();
    }
  }

  // 0.6, .6, 0,6 and 3/5 are the same answer.
  function typedNumber(text) {
    const parts = text.replace(/\s/g, "").replace(/[−–]/g, "-").replaceAll(",", ".").split("/");
    const sound = parts.length < 3 && parts.every((part) => /^[-+]?(\d+\.?\d*|\.\d+)$/.test(part));
    return sound ? parts[0] / (parts[1] ?? 1) : NaN;
  }

  class Answer extends HTMLElement {
    connectedCallback() {
      // Right is said at once. Wrong waits until the student has finished typing.
      this.oninput = () => this.check(false);
      this.onchange = () => this.check(true);
      this.onkeydown = ({ key }) => key === "Enter" && this.check(true);
    }

    check(finished) {
      const states = [...this.querySelectorAll("[data-answer]")].map((field) => {
        const gap = Math.abs(typedNumber(field.value) - field.dataset.answer);
        let state = gap <= (+field.dataset.within || 0) + 1e-9 ? "right" : "wrong";
        if (Number.isNaN(gap)) state = "unread";
        if (!field.value.trim() || (state !== "right" && !finished)) state = "open";
        field.ariaInvalid = state === "wrong" || state === "unread";
        return (field.dataset.state = state);
      });
      const worst = ["unread", "wrong", "open", "right"].find((state) => states.includes(state));
      const output = this.querySelector("output");
      output.dataset.state = worst;
      output.value = {
        unread: "Type a number, such as 0.6 or 3/5.",
        wrong: "✗ Not yet. Try again.",
        open: "",
        right: "✓ Right!",
      }[worst];
    }
  }

  customElements.define("pc-player", Player);
  customElements.define("pc-answer", Answer);
})();
