"""Which class is taken for which: at the model's own threshold, and at every other."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Literal

import numpy as np
from markupsafe import Markup
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.metrics import class_scores
from perceptron.experiment.analysis.roc import RocCurve
from perceptron.experiment.results import Results, WithData
from perceptron.faults import SpecError
from perceptron.language import cited, grouped, sentences, tr, tr_plural
from perceptron.lesson.blocks.block import Block, FigureBlock, OneOf
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.blocks.player import Control, Frame, MovingFigure, player
from perceptron.lesson.explain.cards import aside
from perceptron.lesson.explain.markup import classes, html, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Y_HAT
from perceptron.lesson.explain.numbers import percent, show
from perceptron.lesson.explain.score_claims import part_of, performance
from perceptron.lesson.explain.tables import Column, Row, table
from perceptron.lesson.figures.marks import Mark, corners, rings
from perceptron.lesson.figures.plot import Plot

_MOST_CLASSES = 20
_FINEST = 500  # steps along an axis that can be told apart


class Confusion(Block):
    """The confusion matrix, with each class's recall and precision."""

    needs = "data"
    shorthand = "rows"

    rows: OneOf[Literal["training", "test"]] | None = Field(
        None, description="Omitted: the held-out rows, if there are any."
    )

    def check(self, results: Results) -> None:
        if not results.classes:
            raise SpecError((), "`confusion` needs classes, and this model predicts numbers.")
        if self.rows == "test" and results.test is None and not results.private:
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
            performance(rows.score, part_of(results, rows)) if results.test else None,
            _commonest_mistake(matrix, verdicts),
            tr(
                "Recall is the share of a class that the model finds. Precision is the share of "
                "its predictions of a class that are right."
            ),
        )


def _commonest_mistake(matrix: Array, verdicts: Sequence[str]) -> str | None:
    """Unless two kinds of mistake are equally common."""
    mistakes = np.triu(matrix, 1) + np.tril(matrix, -1)
    if not mistakes.any() or (mistakes == mistakes.max()).sum() > 1:
        return None
    truth, verdict = divmod(int(mistakes.argmax()), len(verdicts))
    return tr_plural(
        "Its one mistake is to predict {predicted} for {truth}.",
        "Its commonest mistake, made {count} times, is to predict {predicted} for {truth}.",
        int(mistakes.max()),
        predicted=cited(verdicts[verdict]),
        truth=cited(verdicts[truth]),
    )


def _matrix(matrix: Array, names: Sequence[str], *, narrow: bool = False) -> Markup:
    """A `narrow` one has no column for recall. The last of the `names` may be "undecided"."""
    (recall, precision), names = class_scores(matrix), names[:_MOST_CLASSES]
    columns = [Column(tr("True class"), words=True)]
    columns += [Column(tr("Predicted {name}", name=name)) for name in names]
    columns += [] if narrow else [Column(tr("Recall"), divided=True)]
    body = []
    for true, counts in enumerate(matrix[:_MOST_CLASSES, :_MOST_CLASSES]):
        cells = (_count(count, true == called) for called, count in enumerate(counts))
        body.append(Row([tag("b", names[true]), *cells, _share(recall[true])][: len(columns)]))
    foot = [tr("Precision"), *map(_share, precision[: len(names)]), "", ""][: len(columns)]
    return table(tr("Confusion matrix"), columns, [*body, Row(foot, "pc-begins")])


def _count(count: int, right: bool) -> str:
    look = classes("pc-count", bool(count) and ("pc-green" if right else "pc-red"))
    return tag("span", grouped(count), class_=look)


def _share(share: Fraction | None) -> str:
    return "–" if share is None else str(percent(share))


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
    values = {
        "score": Y_HAT if roc.of_output else " − ".join(reversed(sums)),
        "threshold": show(roc.thresholds[place]),
        "positive": cited(results.classes[1]),
        "negative": cited(results.classes[0]),
    }
    if network.outputs == 1 and network.tie_fires:
        rule = tr("Say {positive} when {score} is at least {threshold}.", **values)
    else:
        rule = tr("Say {positive} when {score} is above {threshold}.", **values)
    for name, count, total in zip(("false", "true"), called.tolist(), roc.totals, strict=True):
        values[name] = percent(Fraction(count, total))
    rates = tr(
        "That finds {true} of {positive}, and wrongly takes in {false} of {negative}.", **values
    )
    matrix = np.column_stack([roc.totals - called, called])
    return html([tag("p", sentences(rule, rates)), _matrix(matrix, results.classes, narrow=True)])
