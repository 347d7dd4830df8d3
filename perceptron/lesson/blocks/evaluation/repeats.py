"""Training done again: from other seeds, or with other rows held out."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from math import ceil, floor
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.repeats import run_measures, scores_by_path
from perceptron.experiment.results import Results, Trained, is_trained
from perceptron.faults import SpecError, quoted, suggestion
from perceptron.language import cited, grouped, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, OneOf
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain import score_claims as claims
from perceptron.lesson.explain import style
from perceptron.lesson.explain.markup import Column, Row, table, tag
from perceptron.lesson.explain.names import alternatives
from perceptron.lesson.figures.geometry import rectangle
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke
from perceptron.lesson.figures.plot import Axis, Plot, round_numbers, with_legend
from perceptron.lesson.figures.views.series import band_chart, measure_words
from perceptron.read.spec.scalars import AnyCase, Line

_MOST_STRIPS, _MOST_BINS = 12, 24
_STRIP, _STRIP_LEFT, _STRIP_RIGHT = 25, 72, 355


class Runs(FigureBlock):
    """For `train.runs`: a histogram of one result, and the learning curve with a band round it."""

    needs = "train"
    shorthand = "show"

    show: Annotated[Line, AnyCase] | None = Field(
        None,
        description="A path under `runs`, such as `train.updates`, or `none`. Omitted: the "
        "held-out score; else the updates if most runs converge; else the score.",
    )
    curve: OneOf[Literal["mistakes", "loss", "none"]] | None = Field(
        None, description="Omitted: `loss` for the delta rule, `none` with `pick`, else `mistakes`."
    )

    def check(self, results: Trained) -> None:
        if not results.runs:
            raise SpecError((), "`runs` needs a number of `runs` under `train`, such as 100.")
        if self.show not in (None, "none") and self._path(results) not in _paths(results):
            cause = f"There is no result {quoted(self.show)} for each run."
            raise SpecError(("show",), f"{cause} {suggestion(self.show, _paths(results))}")
        if self.curve == "mistakes" and results.rows.score.correct is None:
            raise SpecError(("curve",), "A model that predicts numbers has `loss`, not `mistakes`.")

    def render(self, results: Trained) -> Outputs:
        every = alternatives(results, any_inputs=True)
        models = {name: run for name, run in every if is_trained(run) and run.runs}
        yield tag("p", claims.what_varies(results))
        if self.show != "none":
            path = self._path(results)
            measured = {name: run for name, run in models.items() if path in _paths(run)}
            yield from _histograms(measured, path)
        usual = "loss" if results.training.learning_rule.descends else "mistakes"
        # Under `pick: mistake` every step is a mistake, so a curve of them says nothing.
        if self.curve or not results.training.hyper.picks_mistakes:
            yield from _curves(models, self.curve or usual)

    def _path(self, results: Results) -> str:
        return self.show.removeprefix("runs.") if self.show else claims.usual_path(results)


def _paths(results: Trained) -> list[str]:
    return list(run_measures(results.training, scores_by_path(results)))


def _histograms(models: dict[str, Trained], path: str) -> Outputs:
    runs = {name: run.runs() for name, run in models.items() if run.runs}
    drawn, units = {}, {}  # every value is a multiple of its unit, unless that is 0
    for name, run in models.items():
        spread = runs[name].spreads[path]
        rows = run.test if run.test and path.startswith("test.") else run.rows
        if own := if_published(partial(getattr, spread, "values")):
            drawn[name], units[name] = np.array(own, float), float(isinstance(spread.min, int))
            if claims.is_share(path):
                drawn[name], units[name] = 100 * drawn[name], 100 * (1 / rows.count)
    # Scores are best compared on one axis. One model may well take ten times another's updates.
    is_shared = len(set(units.values())) == 1 and not path.startswith("train.")
    quantity, axis = claims.quantity(path), claims.axis_label(path)
    for number, (name, run) in enumerate(models.items()):
        spread = runs[name].spreads[path]
        title = tr("{quantity} in each run.", quantity=quantity)
        if len(models) > 1:
            title = tr("{quantity} in each run of {model}.", quantity=quantity, model=cited(name))
        said = [title, claims.summary(path, spread), claims.unfinished(run, runs[name])]
        if name not in drawn or spread.min == spread.max:
            yield tag("p", sentences(*said))
            continue
        values, unit = drawn[name], units[name]
        edges = _bin_edges(np.concatenate(list(drawn.values())) if is_shared else values, unit)
        if beyond := int((values > edges[-1]).sum()):
            said.append(tr("Runs that are too far right to be drawn: {count}.", count=beyond))
        chart = _histogram(values, edges, axis, tr("Runs"), whole=unit == 1, line=number)
        yield figure(chart, sentences(*said), sentences(tr("Histogram."), *said))


def _curves(models: dict[str, Trained], measure: str) -> Outputs:
    runs = {name: run.runs() for name, run in models.items() if run.runs}
    if bands := {name: own.band(measure) for name, own in runs.items() if measure in own.curves}:
        axis, what = measure_words(measure == "mistakes")
        key = tr("A line is the median of the runs, and its band holds the middle 80% of them.")
        # A descent that meets its `tolerance` has converged too, but may still have a loss.
        ended = (models[name].training for name, own in runs.items() if own.outcomes["converged"])
        at_zero = any(training.learning_rule.may_converge for training in ended)
        zero = tr("A run that has converged counts as 0.") if at_zero else None
        said = sentences(what, key, zero)
        chart = band_chart(bands, axis, counts=measure == "mistakes")
        yield figure(chart, said, sentences(tr("Line chart."), said))


class Folds(FigureBlock):
    """For `train.folds`: the score on each part while it was held out, and their mean."""

    needs = "train"

    def check(self, results: Results) -> None:
        if not results.folds:
            raise SpecError((), "`folds` needs a number of `folds` under `train`, such as 5.")

    def render(self, results: Results) -> Outputs:
        assert results.folds
        folds, measure = results.folds(), claims.usual_measure(results)
        spread = folds.spreads[measure]
        dealt = tr("The training examples are dealt into {count} folds.", count=len(folds.sizes))
        in_turn = tr("Each is held out in turn, while a new model learns from the others.")
        yield tag("p", how := sentences(dealt, in_turn))
        title = tr("{quantity} on each fold.", quantity=claims.quantity(measure))
        said = sentences(title, claims.summary(measure, spread), claims.diverged(folds.diverged))
        if not if_published(lambda: spread.values):
            yield tag("p", said)
        elif len(folds.sizes) <= _MOST_STRIPS:
            scores = [str(claims.amount(measure, value)) for value in spread.values]
            chart = _fold_strips(folds.sizes, scores, claims.mean_cell(measure, spread))
            yield figure(chart, said, sentences(how, said))
        else:
            values = np.array(spread.values, float) * (100 if claims.is_share(measure) else 1)
            edges, label = _bin_edges(values, 0), claims.axis_label(measure)
            chart = _histogram(values, edges, label, tr("Folds"), whole=False)
            yield figure(chart, said, sentences(tr("Histogram."), said))
        rows = []
        for name, run in alternatives(results, any_inputs=True):
            if run.folds and (own := run.folds().spreads.get(measure)):
                cells = [claims.mean_cell(measure, own), str(claims.amount(measure, own.sd))]
                rows.append(Row([name, grouped(len(run.folds().sizes)), *cells]))
        if len(rows) > 1:
            mean = tr("{quantity}, mean of the folds", quantity=claims.quantity(measure))
            heads = map(Column, (tr("Folds"), mean, tr("Standard deviation")))
            yield table(tr("The models side by side"), [Column(tr("Model"), True), *heads], rows)


def _bin_edges(values: Array, unit: float) -> Array:
    """Where values are multiples of a `unit`, each bin holds equally many of those.

    A few far out on the right are left beyond the last edge, or the rest would share one bin.
    """
    low, high = values.min(), values.max()
    if high - low > 2 * ((usual := np.percentile(values, 98, method="higher")) - low) > 0:
        high = usual
    if unit:
        first, last = round(low / unit), round(high / unit)
        width = ceil((last - first + 1) / _MOST_BINS)
        return (np.arange(first, last + width + 1, width) - 0.5) * unit
    length = max(high - low, abs(high) / 1e6) or 1
    start, following, *_ = round_numbers(low, low + length, _MOST_BINS)
    step = float(following - start)
    return np.arange(floor(low / step - 1e-9), floor(high / step + 1e-9) + 2) * step


def _histogram(values: Array, edges: Array, x: str, y: str, *, whole: bool, line: int = 0) -> Chart:
    counts = np.histogram(values, edges)[0]
    room = edges[1] - edges[0]
    across = Axis.around(x, [edges[0] - room, edges[-1] + room, values.mean()], 0.01, whole=whole)
    plot = Plot(across, Axis(y, 0, 1.12 * counts.max(), whole=True), height=150)
    gap = plot.x.high / 600 - plot.x.low / 600
    bins = zip(edges + gap, edges[1:] - gap, counts, strict=False)
    bars = [rectangle(left, 0, right, count) for left, right, count in bins if count]
    filled = plot.areas(bars, opacity=0.75, colour=style.line_colour(line))
    return plot.chart([filled, plot.rules([values.mean()], dash=(5, 4), key=tr("Mean"))])


def _fold_strips(sizes: Sequence[int], scores: Sequence[str], mean: str) -> Chart:
    """A strip for each training, which shows the part that it held out and the score on that."""
    edges = np.cumsum([0, *sizes]) / sum(sizes) * (_STRIP_RIGHT - _STRIP_LEFT) + _STRIP_LEFT
    parts: dict[bool, list[Array]] = {False: [], True: []}
    marks: list[Mark] = []
    for fold, score in enumerate(scores):
        y = _STRIP * (fold + 0.5)
        for part, (left, right) in enumerate(pairwise(edges)):
            parts[part == fold].append(rectangle(left + 1, y - 9, right - 1, y + 9))
        marks.append(Label(2, y, tr("Fold {number}", number=fold + 1), "left", style.MEDIUM))
        marks.append(Label(style.WIDTH - 2, y, score, "right"))
    bottom = _STRIP * len(scores) + 4
    marks += [
        Fill(parts[False], 0.25, colour="blue", key=tr("Training")),
        Fill(parts[True], 0.6, colour="amber", key=tr("Held out")),
        Stroke([[(0, bottom), (style.WIDTH, bottom)]], 1, colour="muted"),
        Label(2, bottom + 15, tr("Mean"), "left", bold=True),
        Label(style.WIDTH - 2, bottom + 15, mean, "right", bold=True),
    ]
    return with_legend(Chart(bottom + 40, marks))
