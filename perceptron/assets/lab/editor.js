// The editor (lab/live/preview.py): sends what is typed to Python, and shows the lesson that comes back.
import { attach, clear, drafts, filesOf, isKept, newDraft, remove, store } from "./drafts.js";
import { ask, latest, tell } from "./engine.js";
import { packed, unpacked } from "./link.js";
import { save } from "./save.js";
import { keep, recall, siteRoot } from "./storage.js";

const PAUSE_MS = 300;
const MOST_BYTES = 20_000_000;
const [SPEC, PROSE, ZIP, PICTURE] = [/\.ya?ml$/i, /\.(md|markdown)$/i, /\.zip$/i, /\.(png|jpe?g|gif|svg|webp|avif|pdf)$/i];

/** @typedef {import("./drafts.js").Draft} Draft */

/** @param {HTMLElement & {key: string}} live */
export default function edit(live) {
  /** @type {(selector: string) => any} */
  const part = (selector) => live.querySelector(selector);
  /** @type {HTMLTextAreaElement[]} */
  const [spec, prose] = [part("[name=spec]"), part("[name=prose]")];
  /** @type {HTMLSelectElement[]} A site may offer no lessons. */
  const [own, lessons] = [part("[name=drafts]"), part("[name=lessons]") ?? document.createElement("select")];
  /** @type {HTMLInputElement} */
  const picker = part("[type=file]");
  /** @type {HTMLElement} */
  const preview = part(".pc-preview");
  const { key } = live;
  const wording = JSON.parse(live.dataset.wording ?? "");
  const otherTabs = new BroadcastChannel(key);

  const first = () => newDraft({ spec: spec.defaultValue });
  let draft = first();
  /** @type {(() => Promise<void>)[]} What waits for the engine. */
  const tasks = [];
  /** @type {string[]} What to say in place of "done". */
  let news = [];
  let [isEdited, report, proseName, written, typing, addressing] = [false, "", "", "", 0, 0];
  const asked = () => JSON.stringify([draft.spec, draft.prose, draft.name, draft.files, report]);
  let shown = asked();

  const refresh = latest(live, async () => {
    while (tasks.length) await tasks.shift()?.();
    if (draft.from && !draft.files.lesson) await fetchLesson(draft);
    if (asked() !== shown) {
      const [now, above, { spec: text, prose: words, name }] = [asked(), report, draft];
      tell(live, "working");
      const made = await ask("lesson", { spec: text, prose: words, name, wording }, await filesOf(draft));
      [shown, proseName, preview.innerHTML] = [now, made.prose, above + made.html];
      spec.ariaInvalid = String(made.faults > 0);
      /** @type {HTMLElement} */ (prose.parentElement).hidden = !proseName && (made.faults === 0 || !prose.value);
    }
    const usual = !isKept(draft) ? "unkept" : spec.ariaInvalid === "true" ? "faulty" : "done";
    const [said = usual, value] = news.splice(0);
    tell(live, said, value);
  });

  // Drafts. One is kept from its first change, so opening another never loses it.

  /** @type {(next: Draft, address?: string) => void} */
  function open(next, address = location.pathname) {
    [draft, spec.value, prose.value, isEdited, report] = [next, next.spec, next.prose, false, ""];
    if (next.prose) /** @type {HTMLElement} */ (prose.parentElement).hidden = false;
    setAddress(address);
    list();
    refresh();
  }

  async function changed() {
    const [kept, { id }] = [Object.assign(draft, { spec: spec.value, prose: prose.value }), draft];
    const storing = store(kept);
    if (kept.id !== id) news = ["forked"];
    list();
    if (await storing) return setAddress(location.pathname);
    tell(live, "unkept");
    clearTimeout(addressing);
    addressing = window.setTimeout(async () => setAddress(await link()), PAUSE_MS); // so that a reload loses no text
  }

  /** Fills the menu, and notes which draft this tab and the next should come back to. */
  function list() {
    const all = drafts();
    const when = new Intl.DateTimeFormat(wording.language, { dateStyle: "short", timeStyle: "short" });
    own.length = 2;
    for (const { id, name, spec, saved } of all) {
      const title = spec.match(/^title: *["']?([^"\n]*[^"'\n])/m)?.[1] ?? name;
      own.add(new Option(`${title} (${when.format(saved || Date.now())})`, id));
    }
    const isListed = all.some(({ id }) => id === draft.id);
    [own.value, lessons.value] = isListed ? [draft.id, ""] : ["", lessonAt(draft.from)?.value ?? ""];
    keep("sessionStorage", key, isListed ? draft.id : null);
    if (isListed || !all.length) keep("localStorage", key, isListed ? draft.id : null);
  }

  async function forget() {
    await clear();
    preview.replaceChildren();
    [shown, news] = ["", ["cleared"]];
    open(first());
  }

  // The site's lessons, and links

  /** @param {string | null} address */
  const lessonAt = (address) => [...lessons.options].find(({ value }) => value && value === address);

  /** @type {(into: Draft) => Promise<Partial<Draft> | undefined>} Gives it its lesson's files, and returns the texts. */
  async function fetchLesson(into) {
    const { path, name } = lessonAt(into.from)?.dataset ?? {};
    if (!path) return;
    const response = await fetch(new URL(path, siteRoot)).catch(() => {});
    if (!response?.ok) {
      news = ["absent"];
      return;
    }
    const lesson = new Uint8Array(await response.arrayBuffer());
    const texts = await ask("open", { name }, { lesson });
    attach(Object.assign(into, { name: texts.name }), "lesson", lesson);
    return texts;
  }

  /** @param {string} from */
  function openLesson(from) {
    tasks.push(async () => {
      const next = newDraft({ from });
      const texts = await fetchLesson(next);
      if (texts) open(Object.assign(next, texts), `?${live.id}=${encodeURI(from)}`);
      else list();
    });
    refresh();
  }

  const link = async () =>
    `${location.pathname}#${live.id}=${await packed({ spec: draft.spec, prose: draft.prose, from: draft.from })}`;

  /** @param {string} address */
  function setAddress(address) {
    const url = new URL(address, location.origin + location.pathname);
    written = url.hash;
    if (live.isConnected && url.href !== location.href) history.replaceState(history.state, "", url);
  }

  async function follow() {
    const [, text] = location.hash.split(`#${live.id}=`);
    if (!live.isConnected || text === undefined || location.hash === written) return;
    const { spec, prose, from } = (await unpacked(text)) ?? {};
    if ([spec, prose, from].every((each) => typeof each === "string")) {
      const same = drafts().find((each) => each.spec === spec && each.prose === prose && each.from === from);
      open(same ?? newDraft({ spec, prose, from }), location.hash);
    } else news = ["unread"];
    refresh();
  }

  // Files. A spec, its prose or its zip opens as a draft, and any other file goes beside it.

  /** @param {File[]} chosen */
  async function add(chosen) {
    picker.value = "";
    if (chosen.some(({ size }) => size > MOST_BYTES)) return void tell(live, "large");
    const read = async (/** @type {File} */ file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) });
    const files = await Promise.all(chosen.map(read));
    const having = (/** @type {RegExp} */ ending) => files.filter(({ name }) => ending.test(name));
    const others = files.filter(({ name }) => ![SPEC, PROSE, ZIP].some((ending) => ending.test(name)));

    /** @type {(texts: Partial<Draft>, lesson?: Uint8Array) => void} */
    const begin = (texts, lesson) => {
      open(newDraft(texts));
      if (lesson) attach(draft, "lesson", lesson);
      for (const { name, bytes } of others) attach(draft, `./${name}`, bytes);
      changed();
    };
    const words = having(PROSE).map(decoded)[0];
    for (const file of having(SPEC)) {
      const text = decoded(file);
      if (text === undefined) continue;
      // It may be this draft's own download, so it gets the prose and the files that it names.
      const prose = words ?? (proseName && text.includes(proseName) ? draft.prose : "");
      const named = Object.entries(draft.files).filter(([name]) => name === "lesson" || (text + prose).includes(name.slice(2)));
      const name = draft.name.replace(/[^/]*$/, () => file.name);
      begin({ name, spec: text, prose, files: Object.fromEntries(named), copy: draft.copy });
    }
    if (words !== undefined && !having(SPEC).length) begin({ ...draft, prose: words });
    for (const { name, bytes } of having(ZIP)) {
      tasks.push(async () => {
        const texts = await ask("open", { name }, { lesson: bytes });
        if (texts.name) begin(texts, bytes);
        else news = ["unopened", name];
      });
    }
    const [lone] = files.length === 1 ? others : [];
    const isNamed = (/** @type {{name: string}} */ { name }) => (draft.spec + draft.prose).includes(name);
    if (lone && !isEdited && !isNamed(lone) && !PICTURE.test(lone.name)) {
      tasks.push(async () => {
        const made = await ask("table", { name: lone.name, wording }, { table: lone.bytes });
        const [copy = "", rows] = made.copy ?? [];
        if (copy) others[0] = { name: copy, bytes: new TextEncoder().encode(rows) };
        begin({ spec: made.spec, copy });
        report = made.html;
      });
    } else if (others.length && others.length === files.length) {
      for (const file of others) {
        attach(draft, `./${file.name}`, file.bytes);
        if (!isNamed(file)) news = ["added", file.name];
      }
      changed();
    }
    refresh();
  }

  /** @param {{name: string, bytes: Uint8Array}} file */
  function decoded({ name, bytes }) {
    try {
      return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    } catch {
      news = ["unopened", name];
    }
  }

  /** @type {Record<string, () => unknown>} */
  const buttons = {
    choose: () => Object.assign(picker, { accept: "" }).click(),
    open: () => Object.assign(picker, { accept: ".yaml,.yml,.md,.zip" }).click(),
    async share() {
      setAddress(await link());
      try {
        await navigator.clipboard.writeText(location.href);
        tell(live, "copied");
      } catch {
        tell(live, "linked");
      }
    },
    async save() {
      save(draft.name.replace(/.*\//, ""), spec.value);
      if (proseName || prose.value) save(proseName || "prose.md", prose.value);
      const table = draft.copy && spec.value.includes(draft.copy) && (await filesOf(draft))[`./${draft.copy}`];
      if (table) save(draft.copy, table.slice());
    },
    remove() {
      remove(draft);
      open(drafts()[0] ?? first());
    },
    clear() {
      otherTabs.postMessage("clear");
      forget();
    },
  };

  for (const [name, press] of Object.entries(buttons)) {
    const button = part(`button[name=${name}]`);
    button.onclick = () => (!button.dataset.confirm || confirm(button.dataset.confirm)) && press();
  }
  otherTabs.onmessage = () => live.isConnected && forget();
  spec.oninput = prose.oninput = () => {
    isEdited = true;
    changed();
    clearTimeout(typing);
    typing = window.setTimeout(refresh, PAUSE_MS);
  };
  spec.onfocus = () => ["failed", "broken"].includes(live.dataset.state ?? "") && refresh();
  picker.onchange = () => add([...(picker.files ?? [])]);
  lessons.onchange = () => lessons.value && openLesson(lessons.value);
  own.onchange = () => own.value && open(drafts().find(({ id }) => id === own.value) ?? first());
  live.ondragover = live.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop") add([...event.dataTransfer.files]);
  };
  // A footnote's link would take the place of a shared spec in the address.
  preview.onclick = (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.hash || link.target) return;
    event.preventDefault();
    event.stopPropagation();
    preview.querySelector(`#${CSS.escape(link.hash.slice(1))}`)?.scrollIntoView();
  };
  addEventListener("hashchange", follow);

  const wanted = lessonAt(new URLSearchParams(location.search).get(live.id) ?? lessons.value);
  const id = recall("sessionStorage", key) ?? recall("localStorage", key);
  const last = drafts().find((each) => each.id === id) ?? drafts()[0];
  if (spec.value !== spec.defaultValue) spec.dispatchEvent(new Event("input")); // typed before this was loaded
  else if (wanted) openLesson(wanted.value);
  else if (last) open(last, location.hash);
  written = "";
  follow().then(() => (picker.files?.length ? add([...picker.files]) : refresh()));
}
