"""Curves: of the output against an input, and of each loss against the margin."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.engine.rules import LOSSES
from perceptron.experiment.analysis.metrics import margins
from perceptron.experiment.analysis.sliders import Setting, setting
from perceptron.experiment.analysis.worked_cases import in_arithmetic, named
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import listed, sentences, tr, tr_in
from perceptron.lesson.blocks.block import FigureBlock, SomeOf, find_case
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain import names, style
from perceptron.lesson.explain.forward_pass import with_weights
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import Y, Z
from perceptron.lesson.explain.numbers import equals, joined, show
from perceptron.lesson.explain.typesetting import as_text
from perceptron.lesson.figures.marks import Mark, Markers, Stroke
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.scatter import MOST_LABELS, points_note, samples
from perceptron.lesson.figures.views.series import Response
from perceptron.read.spec.scalars import Flag, Line, Number, OneOrMore

_OF_A_MARGIN = {
    {"cross-entropy": "logistic"}.get(name, name): loss
    for name, loss in LOSSES.items()
    if {"sign", "sigmoid"} & {*loss.suits}
}
if TYPE_CHECKING:
    Loss = str
else:
    Loss = Literal["zero-one", "perceptron", *_OF_A_MARGIN]


class Curve(FigureBlock):
    """The output against one input, with the data and the `compare` lines."""

    input: Line | None = Field(None, description="The input along the bottom. Omitted: the first.")
    case: Line | None = Field(None, description="The case at which the other inputs are held.")
    vary: dict[str, Annotated[list[Number], OneOrMore, Field(min_length=1)]] = Field(
        {}, description="One line for each value of `bias`, `threshold` or `weights.NAME`."
    )
    slope: Flag = Field(False, description="Marks the slope and the intercept of a straight line.")

    def check(self, results: Results) -> None:
        self._index(results)
        find_case(results, self.case)
        limits.CONTROLS.check(len(self.vary), ("vary",))
        limits.CURVES.check(prod(map(len, self.vary.values())), ("vary",))
        for name in self.vary:
            setting(results, name, ("vary", name))
        is_straight = results.network.linear and results.network.top.activation == "identity"
        if self.slope and not is_straight:
            raise SpecError(("slope",), "`slope` needs a straight line: `activation: identity`.")

    def render(self, results: Results) -> Outputs:
        index, held = self._index(results), find_case(results, self.case).x
        lines = self._lines(results, held)
        view = Response(results, index, [(network, x) for _, network, x in lines], held)
        keyed = len(lines) > 1 or self.vary
        marks: list[Mark] = [
            view.line(network, x, number, name if keyed else None)
            for number, (name, network, x) in enumerate(lines)
        ]
        view.plot.avoid_lines([view.origin, *marks])
        marks += _slope(results, view) if self.slope else () if self.vary else _cases(results, view)
        labels, network = names.input_labels(results), results.network
        y, x = names.mentioned(view.plot.y.label), names.mentioned(labels[index])
        said = [tr("How {y} changes with {x}.", y=y, x=x)]
        if self.vary:
            said.append(tr("The lines are for {settings}.", settings=listed(n for n, *_ in lines)))
        if others := [equals(label, held[i]) for i, label in enumerate(labels) if i != index]:
            said.append(tr("The other inputs are held at {values}.", values=listed(others, 4)))
        first, last = map(show, view.curve(network, held)[[0, -1], 1].tolist())
        ends = tr("From left to right the model goes from {a} to {b}.", a=first, b=last)
        alt = sentences(tr("Line chart."), *said, ends)
        if network.single and not self.vary and len(held) <= 4:
            formula = as_text([Z, *with_weights(neurons(network, 0)[0])])
            said.append(tr("The model's sum is {formula}.", formula=formula))
        yield figure(view.chart(marks), sentences(*said, points_note(results)), alt)

    def _index(self, results: Results) -> int:
        inputs = (feature.name for feature in results.features)
        return named(inputs, self.input, "input", ("input",)) if self.input else 0

    def _lines(self, results: Results, held: Array) -> list[tuple[str, Network, Array]]:
        if not self.vary:
            lines = [(name, run.network, held) for name, run in names.alternatives(results)]
            is_fit = results.training and results.network.top.activation == "identity"
            best = if_published(lambda: results.least_squares) if is_fit and held.size < 2 else None
            if best and (fitted := if_published(lambda: best.network)):
                fitted = replace(fitted, feature_map=results.network.feature_map)
                lines.append((tr("Least squares"), fitted, held))
            return lines
        settings = [setting(results, name, ()) for name in self.vary]
        lines = []
        for values in product(*self.vary.values()):
            network, x = results.network, held
            for each, value in zip(settings, values, strict=True):
                network, x = each.set(network, x, value)
            symbols = (names.setting_symbol(results, each) for each in settings)
            lines.append((joined(list(map(equals, symbols, values))), network, x))
        return lines


def _cases(results: Results, view: Response) -> Iterator[Mark]:
    """Those that lie on the model's own curve, each with its name."""
    plot, others = view.plot, np.arange(len(view.held)) != view.index
    cases = [c for c in results.cases.values() if (c.x == view.held)[others].all()][:MOST_LABELS]
    pixels = plot.at([(case.x[view.index], case.passes[-1].output[0]) for case in cases])
    plot.avoid(pixels)
    plot.avoid(plot.at(view.data.held), 4)
    yield Markers(pixels, size=10, colour="blue")
    for pixel, case in zip(pixels, cases, strict=True):
        yield from plot.annotate(pixel, names.spoken(case.name), colour="blue")


def _slope(results: Results, view: Response) -> Iterator[Mark]:
    """The intercept, and a triangle of run and rise."""
    plot, network, along = view.plot, results.network, Setting("inputs", view.index)
    ticks = [float(f"{tick:.9g}") for tick, _ in plot.x.ticks(6)]
    xs = in_arithmetic(network, [0, *ticks[(len(ticks) - 1) // 2 :][:2]])
    inputs = np.array([along.set(network, view.held, x)[1] for x in xs])
    ys, slope = network.forward(inputs)[-1].output[:, 0], network.top.weights[0, view.index]
    yield (corner := plot.lines([[(xs[1], ys[1]), (xs[2], ys[1]), (xs[2], ys[2])]], colour="green"))
    plot.avoid_lines([corner])
    x, y = xs[1:].mean(), ys[1:].mean()
    start, run, rise, middle = plot.at([(0, ys[0]), (x, ys[1]), (xs[2], y), (x, y)])
    yield from plot.annotate(run, equals(tr_in("of a slope", "run"), xs[2] - xs[1]), colour="green")
    yield from plot.annotate(rise, equals(tr("rise"), ys[2] - ys[1]), colour="green")
    yield from plot.annotate(middle, equals(tr("slope"), slope), colour="green")
    if view.low <= 0 <= view.high:
        yield Markers([start], size=11, colour="purple")
        yield from plot.annotate(start, equals(tr("intercept"), ys[0]), colour="purple")


class Losses(FigureBlock):
    """The usual losses side by side, against a row's margin y · z."""

    shorthand = "show"
    without_rows: ClassVar = {"rows": False}

    show: SomeOf[Loss] = Field([], description="Which losses. Omitted: all.")
    rows: Flag = Field(False, description="Marks the margin of each training row.")

    def check(self, results: Results) -> None:
        is_binary = len(results.classes) == 2 and results.network.outputs == 1
        if self.rows and not (results.rows and is_binary):
            raise SpecError(("rows",), "A margin needs `data` with two classes, and one output.")

    def render(self, results: Results) -> Outputs:
        own = np.empty(0)
        if self.rows:
            rows, picked = samples(results)[0]
            assert rows.labels is not None
            own = margins(results.network, rows.take(picked), rows.labels[picked]).astype(float)
        across = Axis.around(tr("Margin {y} · {z}", y=Y, z=Z), [-2.5, 3, *own], 0.03)
        plot = Plot(across, Axis(tr("Loss"), -0.3, 3.6), height=240)
        # Close together where the curves bend, however far off a row may be.
        at = np.unique([across.low, 1e-9, *np.arange(-60, 61) / 10, across.high])
        at = at[(at >= across.low) & (at <= across.high)]
        # Of a row of the positive class, whose z is its margin.
        marks, plain = [], {"zero-one": at <= 0, "perceptron": np.maximum(-at, 0)}
        for index, (name, title) in enumerate(_titles().items()):
            if not self.show or name in self.show:
                loss = plain[name] if name in plain else _OF_A_MARGIN[name].loss(1, at, at, np)
                line = plot.nth_line(index, [np.column_stack([at, loss])], key=title)
                marks.append(replace(line, colour=style.line_colour(index - 1) if index else "ink"))
        alt = tr("Line chart of these losses: {names}.", names=listed(line.key for line in marks))
        right = tr("With {y} as −1 or 1, the example is right where its margin is above 0.", y=Y)
        said = [tr("What one example costs under each loss."), right]
        if len(own):
            ticks = [[(x, plot.bottom), (x, plot.bottom - 11)] for x, _ in plot.at(own.repeat(2))]
            marks.append(Stroke(ticks, 1.2, colour="teal"))
            said += [tr("Each tick along the foot is a training example."), points_note(results)]
            if results.network.threshold:
                said.append(tr("Here {z} is measured from the threshold.", z=Z))
        yield figure(plot.chart(marks), sentences(*said), sentences(alt, *said))


def _titles() -> dict[str, str]:
    short = {
        "zero-one": tr_in("loss", "0–1"),
        "perceptron": tr_in("loss", "Perceptron"),
        "hinge": tr_in("loss", "Hinge"),
        "logistic": tr_in("loss", "Logistic"),
    }
    return short | {name: loss.label for name, loss in _OF_A_MARGIN.items() if name not in short}
