"""The `code` and `try` blocks: running a student's code, and what they add to an author's wait."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from .lab import served
from .sites import WORKLOADS, build, save_to_served
from .timing import Measured, best_times, python

RULE = """
def update(w, b, x, y, rate):
    delta = y - (w @ x + b >= 0)
    return w + rate * delta * x, b + rate * delta

def train(w, b, X, y, rate, epochs):
    for _ in range(epochs):
        for x, target in zip(X, y):
            w, b = update(w, b, x, target, rate)
    return w, b
"""
BACKPROPAGATION = """
def gradient(w, b, x, y):
    h = np.tanh(w[0] @ x + b[0])
    top = 1 / (1 + np.exp(-(w[1] @ h + b[1]))) - y
    hidden = (w[1].T @ top) * (1 - h**2)
    return [np.outer(hidden, x), np.outer(top, h)], [hidden, top]
"""
GATE = "data: and\ntrain: {rate: 0.1}\n"
MOONS = "data: {generate: {shape: moons, rows: 200}}\n"
NETWORK = """\
model: {hidden: [{units: 4, activation: tanh}], activation: sigmoid}
train: {loss: cross-entropy, rate: 0.3, epochs: 20}
"""
TASKS = {
    "`update` on AND": (GATE, "update", RULE),
    "`update` on AND, with a slip": (GATE, "update", RULE.replace("y - ", "-y + ")),
    "`train` on 200 rows": (MOONS + "train: {rate: 0.1, epochs: 20}\n", "train", RULE),
    "`gradient` of 2-4-1 on 200 rows": (MOONS + NETWORK, "gradient", BACKPROPAGATION),
}
RUN = """(live, code) => new Promise((done) => {
  live.querySelector("textarea").value = code;
  const [at, status] = [performance.now(), live.querySelector("[role=status]")];
  const seen = () => /^[✓✗]/.test(status.textContent) && done(performance.now() - at);
  new MutationObserver(seen).observe(status, { childList: true });
  live.querySelector("[name=run]").click();
})"""
# All that the editor does once its pause after typing is over
REDRAW = """async (spec) => {
  const { ask } = await import("../../assets/perceptron/lab/engine.js");
  const preview = document.body.appendChild(document.createElement("div"));
  const at = performance.now();
  preview.innerHTML = (await ask("lesson", { spec })).html;
  preview.getBoundingClientRect();
  preview.remove();
  return performance.now() - at;
}"""


CHECK = """
import sys, time, numpy as np, perceptron
results = perceptron.run("experiments/lesson.yaml")
exec(sys.argv[1])
start = time.perf_counter()
results.check(gradient)
print(time.perf_counter() - start)
"""


def authoring(scratch: Path) -> Iterator[Measured]:
    """A network's lesson with both blocks, beside the same with two that are worked at build."""
    sites = []
    for blocks in ("code: gradient, try", "exercise, calculation"):
        site = scratch / str(len(sites))
        shutil.copytree(WORKLOADS / "perceptron", site, ignore=shutil.ignore_patterns("*.yaml"))
        page = f"page: [text: MARK0, {blocks}]"
        (site / "experiments/lesson.yaml").write_text(MOONS + NETWORK + page)
        sites.append(site)
    peer, spec = "with `exercise` and `calculation`", "experiments/lesson.yaml"
    builds = best_times(*(partial(build, site, cold=True) for site in sites), turns=5)
    yield Measured("Cold build", *builds, peer, 1 / 1.5)
    saves = [save_to_served(site, spec, "experiments/lesson/") for site in sites]
    yield Measured("Save to served page", *saves, peer, 1 / 1.5)

    def sheets(site: Path) -> None:
        shutil.rmtree(site / "sheets", ignore_errors=True)
        python(site, "-m", "perceptron", "worksheets", spec, "sheets", "--count=30")

    commands = best_times(*(partial(sheets, site) for site in sites), turns=2)
    yield Measured("30 sheets", *commands, peer, 1 / 1.5)
    checked = min(float(python(sites[0], "-c", CHECK, BACKPROPAGATION)) for _ in range(3))
    yield Measured("A first `results.check(gradient)`", checked, 1, "the budget", 1)


def running(scratch: Path) -> Iterator[Measured]:
    """Beside the editor's redraw of the same experiment, in one running engine."""
    from playwright.sync_api import sync_playwright

    (scratch / "experiments").mkdir()
    (scratch / "docs").mkdir()
    (scratch / "mkdocs.yml").write_text("site_name: Code\nplugins: [{perceptron: {lab: true}}]\n")
    for number, (spec, function, _) in enumerate(TASKS.values()):
        (scratch / f"experiments/t{number}.yaml").write_text(f"{spec}page: [code: {function}]")
    python(scratch, "-m", "mkdocs", "build")
    with served(scratch / "site") as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, (work, (spec, _, code)) in enumerate(TASKS.items()):
            page = browser.new_page()
            page.goto(f"{url}experiments/t{number}/")
            live, times = page.locator("pc-live"), []
            for turn in range(8):
                ours = live.evaluate(RUN, f"{code}# {turn}")
                edited = f"title: Turn {turn}\n{spec}page: [replay, outcome, exercise]"
                times.append((ours / 1000, page.evaluate(REDRAW, edited) / 1000))
            page.close()
            ours, peer = map(median, zip(*times[1:], strict=True))  # the first starts the engine
            yield Measured(f"Run: {work}", ours, peer, "the editor's redraw", goal=1)
