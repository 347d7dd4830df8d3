"""A spec's results for the terminal."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from typing import Any

import yaml

from perceptron.experiment.paths.result_tree import printed_tree
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Trained, is_trained
from perceptron.experiment.rounding_noise import on_paper
from perceptron.language import sentences, tr, tr_plural
from perceptron.lesson.blocks.training.steps import Steps
from perceptron.lesson.explain.cards import given
from perceptron.lesson.explain.forward_pass import (
    answer,
    conventions,
    forward_lines,
    verdict,
    with_weights,
)
from perceptron.lesson.explain.markup import plain
from perceptron.lesson.explain.names import alternatives, case_name
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import THETA
from perceptron.lesson.explain.numbers import equals
from perceptron.lesson.explain.score_claims import scores
from perceptron.lesson.explain.training_claims import (
    arithmetic,
    left_out,
    origin,
    outcome,
    scaling,
    separability,
)
from perceptron.lesson.explain.typesetting import as_text
from perceptron.lesson.page.build import Page
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.default_page import default_page
from perceptron.lesson.page.downloads import results_json
from perceptron.publish.site.config_file import site_wording

_MOST_NEURONS, _MOST_STEPS = 8, 32


def checked(file: Path) -> CachedRun:
    """A spec that meets its expectations, and whose page would build."""
    experiment = CachedRun(file, wording=site_wording(file))
    with experiment.wording.applied():
        items = experiment.page()[0] if experiment.spec.page else []
        Page(experiment, file.stem, draws=False).fill(items)
    return experiment


def as_json(file: Path) -> str:
    return results_json(printed_tree(checked(file).results))


def readable(file: Path) -> str:
    experiment = checked(file)
    notes = "\n".join(map(str, experiment.notes()))
    return f"{summary(experiment, on_paper(experiment.results))}\n\n{notes}".rstrip()


def default_page_yaml(file: Path) -> str:
    """The default page, ready to paste into the spec and edit."""
    experiment = CachedRun(file, wording=site_wording(file))
    with experiment.wording.applied():
        page = {"page": default_page(experiment.results)}
    return yaml.dump(page, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> Any:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def summary(experiment: CachedRun, results: Results) -> str:
    if experiment.spec.is_bare:
        return f"{experiment.title} has no model or data, and its page has no fault."
    with experiment.wording.applied():
        lines = [experiment.title, "=" * len(experiment.title)]
        if data := results.data:
            lost = (tr("Left out. {reason}.", reason=left_out(rows)) for rows in data.left_out)
            lines += ["", origin(data, results.statistics.count), *lost]
        lines += _run(results)
        for name, other in alternatives(results, any_inputs=True)[1:]:
            lines += ["", name, "-" * len(name), *_run(other)]
        lines += ["", arithmetic(results)]
        if count := len(experiment.spec.expect):
            lines.append(
                tr_plural(
                    "Checked and met: {count} expectation.",
                    "Checked and met: {count} expectations.",
                    count,
                )
            )
    return "\n".join(lines)


def _run(results: Results) -> Iterator[str]:
    if is_trained(results):
        yield from if_published(lambda: list(_steps(results))) or ()
        yield from ("", sentences(outcome(results), scaling(results)))
    yield from if_published(lambda: list(_model(results))) or ()
    if results.rows:
        yield from ("", sentences(scores(results), if_published(lambda: separability(results))))
    yield from if_published(lambda: list(_cases(results))) or ()


def _model(results: Results) -> Iterator[str]:
    network = results.network
    yield ""
    for depth in range(len(network.layers)):
        for neuron in neurons(network, depth)[:_MOST_NEURONS]:
            yield f"  {as_text([neuron.sum, *with_weights(neuron)])}"
    if network.learns_threshold:
        yield f"  {equals(THETA, network.threshold)}"


def _cases(results: Results) -> Iterator[str]:
    network = results.network
    for case in results.cases.values():
        yield from ("", f"{case_name(results, case)} ({given(results, case)})")
        yield from (f"  {line}" for line in forward_lines(network, case.passes, case.x))
        if note := conventions(network, case.passes, before_verdict=bool(results.classes)):
            yield f"  {note}"
        top = case.passes[-1]
        yield f"  {verdict(results, network, top, answer(results, network, top))}"


def _steps(results: Trained) -> Iterator[str]:
    """The page's table of steps, where the run is short enough to read."""
    if not (results.network.single and 0 < results.training.presented <= _MOST_STEPS):
        return
    html = "".join(map(str, Steps.model_construct(rule=False, worked=0).render(results)))
    rows = (re.findall(r"<t[dh]\b.*?</t[dh]>", row) for row in html.split("</tr>")[:-1])
    table = [[unescape(plain(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    yield ""
    yield from ("  " + "  ".join(map(str.rjust, row, widths)) for row in table)
