"""The engine in Chromium, served on loopback to a new visitor each time."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from perceptron.lab.hosting import pins, runtime

from .timing import Measured, python

SITE = {
    "mkdocs.yml": "site_name: Lab\nplugins: [{perceptron: {lab: true}}]\n",
    "docs/index.md": "<!-- perceptron: editor -->\n",
    "docs/blank.html": "<!doctype html><title>Blank</title>",
    "experiments/points.yaml": """
data: {generate: {shape: blobs, rows: 20, noise: 1}}
train: {rate: 0.1}
page: [lab]
""",
    "experiments/network.yaml": """
data: {generate: {shape: circles, rows: 250}}
model: {hidden: [{units: 4, activation: tanh}, {units: 2, activation: tanh}], weights: random}
train: {loss: cross-entropy, rate: 0.03, batch: 10, shuffle: yes, epochs: 100}
page: [lab]
""",
    "experiments/words.yaml": f"""
inputs: {json.dumps({f"word{n}": {"contains": f"word{n}"} for n in range(20)})}
model: {{weights: random}}
page: [try]
""",
    "experiments/digits.yaml": """
data: {file: digits.csv, target: digit, image: [8, 8], publish: yes}
train: {loss: cross-entropy, rate: 0.005, batch: 20, epochs: 5}
page: [try]
""",
}
# Ours has to answer as well as start, because it imports nothing until it is asked.
OURS = """async () => {
  const { ask } = await import("./assets/perceptron/lab/engine.js");
  const made = await ask("lesson", { spec: "data: and\\ntrain: {}\\npage: [boundary]" });
  if (made.faults) throw new Error(made.html);
}"""
PEER = """() => new Promise((onmessage, onerror) =>
  Object.assign(new Worker("peer/worker.js", { type: "module" }), { onmessage, onerror }))"""
PEERS_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide();
python.unpackArchive(await wheel, "zip");
python.runPython("import numpy");
postMessage("");
"""
# The pointer moves again as soon as a picture arrives, so this is the most that it keeps up.
DRAG = """(plane) => new Promise((done) => {
  const { x, y } = plane.querySelector("circle").getBoundingClientRect();
  const [redraws, at] = [200, performance.now()];
  let count = 0;
  const move = () => {
    if (count++ === redraws) return done((performance.now() - at) / redraws);
    const [clientX, clientY] = [x + 30 * Math.cos(count), y + 30 * Math.sin(count)];
    plane.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY }));
  };
  new MutationObserver(() => count <= redraws && move()).observe(plane, { childList: true });
  move();
})"""
PLAY = """(lab) => new Promise((done) => {
  const epoch = () => Number(lab.querySelector("dd").textContent.replace(",", ""));
  const [first, at] = [epoch(), performance.now()];
  lab.querySelector("[name=play]").click();
  setTimeout(() => done((performance.now() - at) / (epoch() - first)), 5000);
})"""
# Each is the time from what the reader does until the last part that answers it has been laid out.
TRIED = """async (live, kind) => {
  const [box, pad] = [live.querySelector("textarea"), live.querySelector(".pc-pad")];
  const answered = (part, act) => new Promise((done) => {
    const [shown, at] = [live.querySelector(`[data-part=${part}]`), performance.now()];
    const finish = () => done(shown.offsetHeight && performance.now() - at);
    new MutationObserver(finish).observe(shown, { childList: true });
    act();
  });
  const point = (type, turn) => {
    const { x, y, width } = pad.getBoundingClientRect();
    const [clientX, clientY] = [x, y].map((at, n) => at + width * (2 + Math.sin(turn + n)) / 4);
    const mouse = { pointerId: 1, isPrimary: true, buttons: +(type !== "pointerup") };
    pad.dispatchEvent(new PointerEvent(type, { ...mouse, clientX, clientY }));
  };
  const times = [];
  for (let count = 0; count < 40; count++) {
    if (box) {
      box.value += count % 5 ? count % 10 : " word";
      const typed = new Event("input", { bubbles: true });
      times.push(await answered("working", () => box.dispatchEvent(typed)));
    } else if (kind === "move") {
      const type = count ? "pointermove" : "pointerdown";
      times.push(await answered("sums", () => point(type, count / 6)));
    } else {
      await answered("sums", () => point("pointerdown", count));
      times.push(await answered("working", () => point("pointerup", count)));
    }
  }
  return times.sort((a, b) => a - b)[20];
}"""
TIMED = "async () => { const at = performance.now(); await (%s)(); return performance.now() - at }"


def measure(scratch: Path) -> Iterator[Measured]:
    from playwright.sync_api import Page, sync_playwright

    for path, text in SITE.items():
        (scratch / path).parent.mkdir(exist_ok=True)
        (scratch / path).write_text(text, encoding="utf-8")
    shutil.copy(
        next(Path(__file__).parents[2].glob("experiments/*/digits.csv")), scratch / "experiments"
    )
    python(scratch, "-m", "mkdocs", "build")
    _as_published(scratch / "site/peer")
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with served(scratch / "site") as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=[offline]
        )

        def seconds(job: str) -> float:
            with browser.new_page() as page:
                page.goto(f"{url}blank.html")
                return page.evaluate(TIMED % job) / 1000

        ours, peer = map(min, zip(*((seconds(OURS), seconds(PEER)) for _ in range(4)), strict=True))

        def opened(lesson: str) -> Page:
            page = browser.new_page()
            page.goto(f"{url}experiments/{lesson}/")
            page.click("[name=start]")
            page.wait_for_selector("pc-live[data-state=said]", timeout=120_000)
            return page

        with opened("points") as page:
            page.locator("[data-part=plane] circle").first.hover(force=True)
            page.mouse.down()
            redraw = page.locator("[data-part=plane]").evaluate(DRAG) / 1000
        with opened("network") as page:
            epoch = page.locator("pc-live").evaluate(PLAY) / 1000

        def tried(lesson: str, kind: str) -> float:
            with browser.new_page() as page:
                page.goto(f"{url}experiments/{lesson}/")
                page.click("[name=clear]")
                page.wait_for_selector("pc-live[data-state=said]", timeout=120_000)
                return page.locator("pc-live").evaluate(TRIED, kind) / 1000

        key, move, lift = tried("words", "key"), tried("digits", "move"), tried("digits", "lift")
    work = "Starting the engine in a browser, and a first lesson"
    yield Measured(work, ours, peer, "Pyodide with numpy alone", goal=1 / 1.15)
    yield Measured("A redraw, dragging one of 20 points", redraw, 1 / 60, "60 a second", goal=1)
    work = "An epoch of 2-4-2-1 on 250 rows, in batches of 10, while the picture moves"
    yield Measured(work, epoch, 1 / 120, "120 a second", goal=1)
    yield Measured("A keystroke in a message, with 20 words", key, 1 / 60, "60 a second", goal=1)
    yield Measured("A move of the pen, drawing a digit", move, 1 / 60, "60 a second", goal=1)
    work = "The end of a stroke, with a softmax of 10 classes worked out"
    yield Measured(work, lift, 0.1, "A tenth of a second", goal=1)


def _as_published(folder: Path) -> None:
    """Pyodide and numpy, as their makers ship them."""
    folder.mkdir()
    [package] = (name for name in pins.NPM if name.startswith("pyodide@"))
    runtime.npm_files(package, pins.NPM[package], folder)
    runtime.wheels({name: each for name, each in pins.WHEELS.items() if "numpy" in name}, folder)
    next(folder.glob("numpy-*.whl")).rename(folder / "numpy.whl")
    (folder / "worker.js").write_text(PEERS_WORKER, encoding="utf-8")


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def served(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
