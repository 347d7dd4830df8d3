"""Figures of a model that predicts a number."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.worked_cases import span
from perceptron.experiment.privacy.statistics import Summary
from perceptron.experiment.results import Results, Rows
from perceptron.language import tr
from perceptron.lesson.explain.names import input_labels, output_label
from perceptron.lesson.explain.notation import Y_HAT, Y
from perceptron.lesson.figures.marks import Chart, Mark, Markers, Points, Stroke, corners
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.scatter import ellipses, extent, input_ring, samples

_SAMPLES = 121


class Observations:
    """The rows as points, each with its two `coordinates`; or else the `groups` of private ones."""

    def __init__(
        self, results: Results, coordinates: Callable[..., Sequence[Array]], groups: list[Summary]
    ) -> None:
        parts, self.groups = [] if results.private else samples(results), groups
        self.parts = [np.column_stack(coordinates(*part)).astype(float) for part in parts]
        self.held = np.concatenate([*self.parts, extent(groups, 1).reshape(-1, 2)])

    def marks(self, plot: Plot, colour: str) -> Iterator[Mark]:
        for each in self.groups:
            yield from ellipses(each, plot.at, colour=colour)
            yield Markers(plot.at([each.mean]), colour=colour, key=tr("Average of a group"))
        names = (tr("Training"), tr("Test")) if self.parts[1:] else (tr("Data"),)
        for points, key, hollow in zip(self.parts, names, (False, True), strict=False):
            size = 8 if len(points) < 100 else 6
            yield Markers(plot.at(points), "o", size, hollow, colour=colour, key=key, layer=2)


class Response:
    """The output against one input, with the others held still."""

    def __init__(
        self, results: Results, index: int, extremes: Sequence[tuple[Network, Array]], held: Array
    ) -> None:
        """`extremes` are the models and inputs whose curves the axes must have room for."""
        self.results, self.index, self.held = results, index, held
        self.low, self.high = span(results, index)
        groups = results.private.targets_by_input(index) if results.private else []
        self.data = Observations(results, self._coordinates, groups)
        points = np.concatenate([self.data.held, *(self.curve(*each) for each in extremes)])
        x = Axis.around(input_labels(results)[index], [self.low, self.high], 0.03)
        name = output_label(results) or str(Y if results.data and not results.classes else Y_HAT)
        self.plot = Plot(x, Axis.around(name, points[:, 1]), height=230)
        self.origin = self.plot.rules([0], [0], width=1, colour="muted", opacity=0.6)

    def curve(self, network: Network, held: Array) -> Points:
        def at(values: Array) -> Points:
            X = np.tile(held.astype(float), (len(values), 1))
            X[:, self.index] = values
            outputs = network.in_floats().forward(X)[-1].output[:, 0]
            return np.column_stack([values, outputs])[np.isfinite(outputs)]  # as log(0) is not

        values, outputs = at(np.linspace(self.low, self.high, _SAMPLES)).T
        # Look closer wherever it climbs fast, so that a step stands upright in the right place.
        steep = np.flatnonzero(abs(np.diff(outputs)) > np.ptp(outputs) / 10)
        closer = [np.linspace(values[i], values[i + 1], 16) for i in steep]
        return corners(at(np.unique(np.concatenate([values, *closer]))))

    def line(self, network: Network, x: Array, number: int = 0, key: str | None = None) -> Stroke:
        return self.plot.nth_line(number, [self.curve(network, x)], width=2.5, key=key)

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        if x is None:
            return [self.line(network, self.held)]
        point = self.plot.at([(x[self.index], network.work(x)[-1].output[0])])
        return [self.line(network, x), *input_ring(point, 20)]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        return self.plot.chart([self.origin, *self.data.marks(self.plot, "muted")], marks)

    def _coordinates(self, rows: Rows, picked: Array) -> tuple[Array, Array]:
        wanted = rows.targets[picked, 0]
        if self.results.network.activation.picks_winner and rows.labels is not None:
            wanted = rows.labels[picked] + 1
        return rows.take(picked)[:, self.index], wanted
