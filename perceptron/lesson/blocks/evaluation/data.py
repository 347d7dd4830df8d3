"""The data: what it is, its examples as points, and how far each prediction is out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from markupsafe import Markup

from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import class_counts, residuals
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, WithData
from perceptron.faults import SpecError
from perceptron.language import cited, grouped, listed, sentences, tr, tr_plural
from perceptron.lesson.blocks.block import FigureBlock
from perceptron.lesson.blocks.evaluation.images import average_pictures, is_image
from perceptron.lesson.blocks.model.boundary import plot_of
from perceptron.lesson.blocks.output import Figure, Outputs, figure
from perceptron.lesson.explain import style
from perceptron.lesson.explain.cards import aside, class_badge
from perceptron.lesson.explain.markup import Column, Row, table, tag
from perceptron.lesson.explain.names import input_labels, is_named, output_label
from perceptron.lesson.explain.notation import Y
from perceptron.lesson.explain.numbers import show
from perceptron.lesson.explain.score_claims import FEW_ROWS, part_of, performance
from perceptron.lesson.explain.training_claims import left_out, origin
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.bars import Bars
from perceptron.lesson.figures.views.plane import Plane
from perceptron.lesson.figures.views.scatter import components, points_note
from perceptron.lesson.figures.views.series import Observations, Response

_MOST_BARS = 20
_MOST_AVERAGED = 4  # inputs
_MOST_PLOTS = 3


class Data(FigureBlock):
    """What the data is, who made it, which rows were left out and why, and the class balance."""

    needs = "data"

    def render(self, results: WithData) -> Outputs:
        data, total = results.data, results.statistics.count
        averages = results.private and if_published(lambda: results.statistics.inputs_by_class)
        private = tr("The data is private, so this page shows averages and made-up examples.")
        said = origin(data, total), _inputs(results), *_task(results)
        yield tag("p", sentences(*said, private if averages else None))
        if data.left_out:
            count = sum(reason.count for reason in data.left_out)
            lead = tr_plural(
                "{count} more row was left out:", "{count} more rows were left out:", count
            )
            yield tag("p", lead)
            yield tag("ul", [tag("li", left_out(reason)) for reason in data.left_out])
        if source := results.spec.data and results.spec.data.source:
            yield aside(tr("Source: {credit}", credit=source))
        is_small = len(results.features) <= _MOST_AVERAGED and len(results.classes) <= _MOST_BARS
        if is_image(results):
            yield from if_published(lambda: list(average_pictures(results))) or ()
        elif averages and is_small and results.classes:
            yield _averages(results)
        elif results.classes and total > FEW_ROWS:
            yield _balance(class_counts(results))


def _inputs(results: Results) -> str | None:
    labels = input_labels(results)
    if results.spec.data and (image := results.spec.data.image):
        size = {"height": image[0], "width": image[1]}
        return tr("Each input is one pixel of a picture, {height} high and {width} wide.", **size)
    if columns := list(dict.fromkeys(each.group for each in results.features if each.group)):
        return tr_plural(
            "There is {count} input. Each category of {columns} is a yes/no input of its own.",
            "There are {count} inputs. Each category of {columns} is a yes/no input of its own.",
            len(labels),
            columns=listed(map(cited, columns), 4),
        )
    if len(labels) <= _MOST_AVERAGED and not any(map(is_named, results.features)):
        return None
    names = listed(labels, 8) if len(labels) > 1 else cited(labels[0])
    return tr_plural(
        "The one input is {inputs}.", "The {count} inputs are {inputs}.", len(labels), inputs=names
    )


def _task(results: Results) -> Iterator[str]:
    if classes := listed(map(cited, results.classes)):
        yield tr("The task is to tell apart {classes}.", classes=classes)
    elif name := output_label(results):
        yield tr("The task is to predict {target}.", target=cited(name))
    if count := results.held_out_count:
        yield tr_plural(
            "One example is held out as a test.",
            "{count} examples are held out as a test set.",
            count,
        )


def _averages(results: Results) -> Markup:
    means = {each.group: each.mean for each in results.statistics.inputs_by_class}
    columns = [Column(tr("Class"), words=True), Column(tr("Examples"))]
    columns += [Column(tr("Average {input}", input=label)) for label in input_labels(results)]
    rows, blank = [], ["–"] * len(results.features)
    for index, (name, count) in enumerate(class_counts(results).items()):
        cells = [str(replace(show(mean), exact=False)) for mean in means.get(index, ())] or blank
        rows.append(Row([class_badge(name, index), grouped(count), *cells]))
    return table(tr("Each class, on average"), columns, rows)


def _balance(counts: dict[str, int]) -> Figure:
    shown = list(counts.items())[:_MOST_BARS]
    bars = Bars([name for name, _ in shown], counts.values())
    marks = []
    for row, (_, count) in enumerate(shown):
        marks += [bars.bars({row: count}, style.class_colour(row)), bars.value(row, grouped(count))]
    sizes = listed(f"{name} {grouped(count)}" for name, count in shown)
    alt = tr("Bars of examples per class: {counts}.", counts=sizes)
    return figure(bars.chart(marks), tr("Examples in each class."), alt)


class Points(FigureBlock):
    """The data alone, with no model: classes in the plane, or a number against each input."""

    needs = "data"

    @staticmethod
    def suits(results: WithData) -> bool:
        return results.network.outputs == 1 or _groups(results) is not None

    def check(self, results: WithData) -> None:
        if not self.suits(results):
            cause = "`points` draws classes or one number, and each example here has several."
            raise SpecError((), f"{cause} Use `table`.")

    def render(self, results: WithData) -> Outputs:
        if groups := _groups(results):
            is_flat = len(results.features) <= 2
            chart, how = (Plane(results).chart([]), "") if is_flat else components(results)
            said = sentences(how, points_note(results, by_class=True))
            alt = sentences(plot_of(results, groups), how)
            yield figure(chart, said or tr("Each example is a point."), alt)
            return
        target = output_label(results) or str(Y)
        for index, name in enumerate(input_labels(results)[:_MOST_PLOTS]):
            chart = Response(results, index, [], np.empty(0)).chart([])
            what = tr("Plot of {target} against {input}.", target=target, input=name)
            yield figure(chart, sentences(what, points_note(results)))


def _groups(results: WithData) -> DecisionRegions | None:
    """The classes, or the patterns of several yes/no targets."""
    return decision_regions(results) if results.classes or results.network.outputs > 1 else None


class Residuals(FigureBlock):
    """How far each prediction of a number is from the truth, beside least squares."""

    needs = "data"

    def check(self, results: Results) -> None:
        if results.classes:
            cause = "`residuals` is for a model that predicts numbers."
            raise SpecError((), f"{cause} Use `confusion`.")

    def render(self, results: WithData) -> Outputs:
        groups = results.private.residuals_by_prediction() if results.private else []
        data = Observations(results, partial(residuals, results), groups)
        predicted, missed = data.held.T
        if not any(rows and rows.score.mse for rows in (results.rows, results.test)):
            missed = np.ones(1)  # so that the axis does not magnify rounding noise
        up = Axis.around(tr("True value minus predicted"), [*missed, *-missed])
        plot = Plot(Axis.around(tr("Prediction"), predicted), up, height=200)
        marks = [plot.rules(ys=[0], width=1.5, layer=1), *data.marks(plot, "blue")]
        error = performance(results.rows.score, part_of(results, results.rows))
        if not results.solving_is_slow and (best := results.least_squares):
            rival = tr("The best weighted sum has an error of {mse}.", mse=show(best.mse))
            error = sentences(error, rival)
        what = tr("What each prediction misses by. A good fit leaves no pattern here.")
        alt = sentences(tr("Scatter of residuals against predictions."), error)
        yield figure(plot.chart(marks), sentences(what, error, points_note(results)), alt)
