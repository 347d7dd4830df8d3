"""`perceptron.run`: a spec's results in Python, which Jupyter displays as the lesson."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from markupsafe import Markup

from perceptron.experiment.paths.formulas import Tree, evaluate, grown, opened
from perceptron.experiment.paths.result_tree import printed_tree
from perceptron.experiment.privacy.public import for_page
from perceptron.faults import SpecError, suggestion
from perceptron.lesson.blocks.assessment.code import Code
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.training_claims import arithmetic
from perceptron.lesson.page.build import Page
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.downloads import results_json
from perceptron.lesson.page.page_items import Item, read_page, titled
from perceptron.lesson.page.standalone import stylesheet
from perceptron.publish.export.terminal_report import checked, summary


class Values(Mapping[str, Any]):
    """Results by key or by attribute: `values["z"]` or `values.z`."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree

    def __getitem__(self, name: str) -> Any:
        return _wrapped(self._tree[name])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._tree:
            raise AttributeError(f"There is no result {name!r}. {suggestion(name, self._tree)}")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tree)

    def __len__(self) -> int:
        return len(self._tree)

    def __repr__(self) -> str:
        return repr(grown(self._tree))


@dataclass(frozen=True)
class Display:
    html: str
    text: str = ""

    def __repr__(self) -> str:
        return self.text or "<a part of a lesson>"

    def _repr_html_(self) -> str:
        return self.html


class Run(Values):
    """Numbers are fractions in exact arithmetic. `run["cases.all.z"]` takes a path or a formula."""

    def __init__(self, experiment: CachedRun) -> None:
        super().__init__(experiment.tree)
        self._experiment = experiment

    def __getitem__(self, path: str) -> Any:
        try:
            return _wrapped(self._tree[path] if path in self._tree else evaluate(self._tree, path))
        except SpecError as error:
            raise KeyError(error.cause) from None

    def to_dict(self) -> dict[str, Any]:
        """What `perceptron run --json` prints: plain floats, lists and dictionaries."""
        return dict(json.loads(results_json(printed_tree(self._experiment.results))))

    def show(self, block: str, **options: Any) -> Display:
        """One block, as in `run.show("curve", vary={"bias": [0, 2]})`."""
        typed = json.loads(json.dumps(options, default=str), parse_int=str, parse_float=str)
        page = [{block: typed.get("markdown", typed) if block == "text" else typed}]
        items, _ = read_page(page, self._experiment.source, None)
        with self._experiment.wording.applied():
            return Display(self._html(items, f"{self._experiment.file.stem} {page}"))

    def check(self, function: Callable[..., Any], of: str | None = None) -> Display:
        """What a `code` block would say of a function named as it asks, such as `update`."""
        from perceptron.lab.live.verdict import verdict
        from perceptron.lesson.programs.program import Program

        block, results = Code(write=function.__name__, of=of), self._experiment.results
        with self._experiment.wording.applied(), self._experiment.source.locating():
            found = verdict(block.task(block.subject(results)), Program(block.write, function))
        return Display(_still(tag("p", tag("b", found["said"])) + found["html"]), found["said"])

    def __repr__(self) -> str:
        # A notebook keeps this, and may be published.
        return summary(self._experiment, for_page(self._experiment.results))

    def _repr_html_(self) -> str:
        experiment = self._experiment
        with experiment.wording.applied():
            note = tag("p", arithmetic(experiment.results), class_="pc-aside")
            title, items = titled(experiment.page()[0], experiment.spec.title)
            lesson = self._html(items, experiment.file.stem)
        return f"{tag('h2', title or experiment.title)}{lesson}{note}"

    def _html(self, items: list[Item], name: str) -> str:
        from perceptron.lesson.page.standalone import standalone

        page = Page(self._experiment, re.sub(r"\W", "", name) or "lesson")
        page.fill(items)
        files = {f"{page.address}/{name}": held for name, held in page.links.files().items()}
        return _still(standalone(page.body, files))


def _still(body: str) -> str:
    """No script of ours runs in a notebook, so its players stay as they start."""
    body = re.sub(r"(?<=<)(/?)pc-player\b", r"\1pc-still", body)
    return str(tag("div", stylesheet(whole_font=False), Markup(body), class_="pc-standalone"))


def run(path: str | PathLike[str]) -> Run:
    """Run a spec. Raises `Refusal`, with each fault's file and line, if it is not sound."""
    return Run(checked(Path(path)))


def _wrapped(node: Any) -> Any:
    node = opened(node)
    if isinstance(node, list):
        return [_wrapped(item) for item in node]
    return Values(node) if isinstance(node, dict) else node
