"""How well the model does: beside its rivals, class by class, and at every threshold."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal

import numpy as np
from markupsafe import Markup
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.metrics import baseline, class_scores
from perceptron.experiment.privacy.statistics import RocCurve
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Rows, WithData
from perceptron.faults import SpecError
from perceptron.language import cited, grouped, sentences, tr
from perceptron.lesson.blocks.block import Block, FigureBlock, OneOf
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain import score_claims as claims
from perceptron.lesson.explain.cards import aside
from perceptron.lesson.explain.markup import Column, Row, classes, html, table, tag
from perceptron.lesson.explain.names import alternatives, parameters, parameters_heading, unbroken
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Y_HAT
from perceptron.lesson.explain.numbers import percent, show
from perceptron.lesson.explain.training_claims import outcome_word
from perceptron.lesson.figures.geometry import corners
from perceptron.lesson.figures.marks import Mark, rings
from perceptron.lesson.figures.plot import Plot

_MOST_CLASSES = 20
_FINEST = 500  # steps along an axis that can be told apart


class Scores(Block):
    """The experiment beside its `compare` alternatives, and beside the simplest rival."""

    def render(self, results: Results) -> Outputs:
        runs = alternatives(results, any_inputs=True)
        apart = dict.fromkeys(("publish", "source", "image"))  # which leave the rows as they are
        tables = [run.spec.data and dict(run.spec.data) | apart for _, run in runs]
        one_table = all(each == tables[0] for each in tables)
        is_split = any(run.held_out_count for _, run in runs)
        rows = [(name, _over_repeats(run) | _scores(run, is_split)) for name, run in runs]
        # The order of the columns: means over runs and folds, then scores, then the rest.
        heads = dict.fromkeys(head for _, run in runs for head in _over_repeats(run))
        heads |= dict.fromkeys(head for _, cells in rows for head in cells)
        size = tr("Training examples") if is_split else tr("Examples")
        alike = _alike([run for _, run in runs])
        for (_, cells), (_, run) in zip(rows, runs, strict=True):
            cells |= {size: grouped(run.rows.count)} if run.rows and not one_table else {}
            cells |= _training(run) | (if_published(partial(_weights, run)) or {})
            heads |= dict.fromkeys(head for head in cells if head not in alike)
        if one_table:  # a baseline's score holds only for the rows that it was taken on
            own = _scores(results, is_split)
            rows += [(name, dict(zip(own, it, strict=True))) for name, it in _baselines(results)]
        words = (tr("Outcome"), *(parameters_heading(run.network) for _, run in runs))
        columns = [Column(tr("Model"), words=True), *(Column(h, words=h in words) for h in heads)]
        body = [Row([name, *(cells.get(head, "") for head in heads)]) for name, cells in rows]
        yield table(tr("The models side by side"), columns, body, ends_in_results=False)
        differ = tr("The models differ in their data, and each is scored on its own.")
        first = tr("Unless a heading says otherwise, the numbers are those of the first run.")
        yield aside(None if one_table else differ, first if any(r.runs for _, r in runs) else None)


def _alike(runs: list[Results]) -> set[str]:
    """The headings of the columns on training that would only repeat themselves."""
    first, *others = map(_training, runs)
    alike = {head for head in first if others and all(o.get(head) == first[head] for o in others)}
    by_epoch = all(run.training.updates == run.training.epochs for run in runs if run.training)
    return alike | {tr("Updates")} if others and by_epoch else alike


def _over_repeats(run: Results) -> dict[str, str]:
    cells = {}
    if run.runs:
        path = claims.usual_path(run)
        head = tr("{quantity}, mean of all runs", quantity=claims.quantity(path))
        cells[head] = claims.mean_cell(path, run.runs().spreads[path])
    if run.folds:
        path, spread = next(iter(run.folds().spreads.items()))
        head = tr("{quantity}, mean of the folds", quantity=claims.quantity(path))
        cells[head] = claims.mean_cell(path, spread)
    return cells


def _scores(run: Results, is_split: bool) -> dict[str, str]:
    """By heading. Models that classify and models that fit numbers share no column."""
    first: claims.ScoredPart = "training" if is_split else "all"
    parts: list[tuple[Rows | None, claims.ScoredPart]] = [(run.rows, first), (run.test, "held out")]
    return {claims.score_heading(it.score, p): claims.score_cell(it.score) for it, p in parts if it}


def _training(run: Results) -> dict[str, str]:
    if not (training := run.training):
        return {}
    return {
        tr("Outcome"): outcome_word(training.outcome),
        tr("Epochs"): grouped(training.epochs),
        tr("Updates"): grouped(training.updates),
    }


def _weights(run: Results) -> dict[str, str]:
    by_hand = run.rows is None or run.rows.count <= claims.FEW_ROWS
    if by_hand and run.network.single and run.network.inputs <= 3:
        return {parameters_heading(run.network): unbroken(parameters(run.network))}
    return {}


def _baselines(results: Results) -> Iterator[tuple[str, list[str]]]:
    parts = [rows for rows in (results.rows, results.test) if rows]
    guesses = [guess for rows in parts if (guess := baseline(results, rows))]
    fits_numbers = parts and parts[0].score.accuracy is None
    if guesses and parts[0].score.total > claims.FEW_ROWS:
        name = tr("Always guess {name}", name=cited(results.classes[guesses[0][0]]))
        yield name, [str(percent(share)) for _, share in guesses]
    elif fits_numbers and not results.solving_is_slow and (best := results.least_squares):
        errors = (best.mse, best.test_mse)
        yield tr("Least squares"), [str(show(mse)) for mse in errors if mse is not None]


class Confusion(Block):
    """The confusion matrix, with each class's recall and precision."""

    needs = "data"
    shorthand = "rows"

    rows: OneOf[Literal["training", "test"]] | None = Field(
        None, description="Omitted: the held-out rows, if there are any."
    )

    def check(self, results: WithData) -> None:
        if not results.classes:
            raise SpecError((), "`confusion` needs classes, and this model predicts numbers.")
        # A private table with very few test rows publishes neither them nor a matrix.
        is_shown = if_published(lambda: results.rows.score.confusion) is not None
        if self.rows == "test" and results.test is None and is_shown:
            raise SpecError(("rows",), "No rows are held out. Set `test` under `train`.")

    def render(self, results: WithData) -> Outputs:
        rows = results.rows if self.rows == "training" else results.test or results.rows
        assert rows.score.confusion is not None
        matrix, names = rows.score.confusion, results.classes
        verdicts = [*names, tr("undecided")][: matrix.shape[1]]
        yield _matrix(matrix, verdicts)
        counts = {"shown": _MOST_CLASSES, "count": len(names)}
        omitted = tr("These are the first {shown} of {count} classes.", **counts)
        yield aside(
            omitted if len(names) > _MOST_CLASSES else None,
            claims.performance(rows.score, claims.part_of(results, rows)) if results.test else None,
            tr("Recall is the share of a class that the model finds."),
            tr("Precision is the share of its predictions of a class that are right."),
        )


def _matrix(matrix: Array, names: Sequence[str], *, narrow: bool = False) -> Markup:
    """A `narrow` one has no column for recall. The last of the `names` may be "undecided"."""
    names, scores = names[:_MOST_CLASSES], class_scores(matrix)
    recall, precision = (["–" if it is None else str(percent(it)) for it in own] for own in scores)
    columns = [Column(tr("True class"), words=True)]
    columns += [Column(tr("Predicted {name}", name=name)) for name in names]
    columns += [] if narrow else [Column(tr("Recall"), divided=True)]
    body = []
    for true, counts in enumerate(matrix[:_MOST_CLASSES, :_MOST_CLASSES]):
        cells = [tag("b", names[true])]
        for called, count in enumerate(counts):
            look = classes("pc-count", bool(count) and ("pc-green" if called == true else "pc-red"))
            cells.append(tag("span", grouped(count), class_=look))
        body.append(Row([*cells, recall[true]][: len(columns)]))
    foot = [tr("Precision"), *precision[: len(names)], "", ""][: len(columns)]
    return table(tr("Confusion matrix"), columns, [*body, Row(foot, "pc-begins")])


class Roc(FigureBlock):
    """The ROC curve and its area, with a slider that moves the threshold and the counts."""

    needs = "data"

    def check(self, results: Results) -> None:
        if len(results.classes) != 2:
            raise SpecError((), "`roc` needs exactly two classes. Use `confusion` or `residuals`.")
        rows = results.test or results.rows
        assert rows and rows.score.confusion is not None
        if not rows.score.confusion.sum(axis=1).all():
            which = "held-out rows" if results.test else "rows"
            raise SpecError((), f"`roc` needs both classes, and the {which} have only one.")

    def render(self, results: Results) -> Outputs:
        assert results.roc
        roc = results.roc()
        rates = tr("False positive rate"), tr("True positive rate")
        plot = Plot.around(rates, diagonal := np.array([(0, 0), (1, 1)]), 0.03, height=300)
        curve = corners(np.rint(roc.curve / roc.totals * _FINEST) / _FINEST)
        still: list[Mark] = [
            plot.areas([[*curve, (1, 0)]], opacity=0.13, colour="blue"),
            plot.lines([curve], colour="blue", width=2.5),
            plot.lines([diagonal], width=1.2, dash=(5, 4), colour="muted", key=tr("Guessing")),
        ]

        def frame(place: int) -> Frame:
            point = plot.at([roc.called[place] / roc.totals])
            return [rings(point, 17, "amber", key=tr("Threshold"))], [_counts(results, roc, place)]

        said = sentences(*_caption(results, roc))
        alt, chart = sentences(tr("Line chart."), said), partial(plot.chart, still)
        if len(roc.thresholds) > 1:
            slider = Control(tr("Threshold"), [str(show(each)) for each in roc.thresholds], roc.own)
            yield player("roc", [slider], [MovingFigure(chart, alt, said)], frame)
        else:
            (marks,), (counts,) = frame(roc.own)
            yield from (figure(chart(marks), said, alt), counts)


def _caption(results: Results, roc: RocCurve) -> Iterator[str]:
    of_test = tr("The ROC curve of the test examples.")
    yield of_test if results.test else tr("The ROC curve of all the examples.")
    yield tr("The ring marks the chosen threshold.")
    if results.private:
        yield tr("The data is private, so it joins only a few points of the full curve.")
    if roc.area is not None:
        area = show(float(roc.area), 3)
        yield tr("The area under the full curve is {area}, where guessing has one half.", area=area)


def _counts(results: Results, roc: RocCurve, place: int) -> Markup:
    network, called = results.network, roc.called[place]
    sums = [str(neuron.sum) for neuron in neurons(network, -1)]
    negative, positive = map(cited, results.classes)
    values = {"positive": positive, "negative": negative, "threshold": show(roc.thresholds[place])}
    values["score"] = Y_HAT if roc.of_output else " − ".join(reversed(sums))
    if network.outputs == 1 and network.tie_fires:
        rule = tr("Say {positive} when {score} is at least {threshold}.", **values)
    else:
        rule = tr("Say {positive} when {score} is above {threshold}.", **values)
    for name, count, total in zip(("false", "true"), called.tolist(), roc.totals, strict=True):
        values[name] = percent(Fraction(count, total))
    rates = tr("That takes in {true} of {positive} and, wrongly, {false} of {negative}.", **values)
    matrix = np.column_stack([roc.totals - called, called])
    return html([tag("p", sentences(rule, rates)), _matrix(matrix, results.classes, narrow=True)])
