"""The lab's main figure: every row as a point, the model behind them, and the student's line."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from perceptron.engine.arrays import Array, fractions
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import gives_probabilities
from perceptron.experiment.results import Results, Rows, has_data
from perceptron.lab.picture.lab_spec import extent, with_room
from perceptron.language import sentences, tr, tr_plural
from perceptron.lesson.explain.names import input_labels, output_label, region_names
from perceptron.lesson.explain.notation import Y
from perceptron.lesson.explain.numbers import show
from perceptron.lesson.explain.style import MEDIUM, WIDTH
from perceptron.lesson.figures.geometry import Grid, Points, line_across, rectangle
from perceptron.lesson.figures.lettering import fitted
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Mark, Markers, dots, rings
from perceptron.lesson.figures.plot import Plot, with_colour_key
from perceptron.lesson.figures.views.regions import boundaries, outlines_of, shades, tints
from perceptron.lesson.figures.views.scatter import Scatter, marker_size
from perceptron.read.spec.scalars import Number

Pair = tuple[Number, Number]
"""A point, or the two ends of a scale."""

_MOST_RESIDUALS = 60
_MOST_RINGED = 120  # points; among more, rings round the mistakes would hide the rest
_LEVELS = (np.arange(6) + 0.5) / 6  # shares of the way from the middle of the scale to an end
_SIDES = ((-1, "red"), (1, "blue"))
_OPACITY = 0.17  # of each level; they lie on top of each other


class HandLine(NamedTuple):
    """A line that a student lays through two points."""

    start: Pair
    end: Pair

    @property
    def weights(self) -> Array:
        return np.array([self.start[1] - self.end[1], self.end[0] - self.start[0]])

    @property
    def bias(self) -> Fraction:
        return Fraction(-self.weights @ self.start)

    def wrong(self, rows: Rows) -> Array:
        """Each class gets the side that suits it better. A row on the line is on neither."""
        assert rows.labels is not None
        margins = (fractions(rows.X) @ self.weights + self.bias) * (2 * rows.labels - 1)
        return np.asarray(min(margins <= 0, margins >= 0, key=np.count_nonzero))

    def against_model(self, rows: Rows) -> str:
        """Both are judged on the training rows."""
        if rows.score.correct is None:
            points = fractions(np.column_stack([rows.X, rows.targets]))
            errors = (points @ self.weights + self.bias) / self.weights[1]
            yours, its = errors @ errors / rows.count, rows.score.mse or 0
            said = tr(
                "Your line has a mean squared error of {yours}, and the model {its}.",
                yours=show(yours),
                its=show(its),
            )
        else:
            yours, its = int(self.wrong(rows).sum()), rows.count - rows.score.correct
            said = tr_plural(
                "Your line makes {count} mistake, and the model makes {its}.",
                "Your line makes {count} mistakes, and the model makes {its}.",
                yours,
                its=its,
            )
        return sentences(said, tr("You beat the machine.") if yours < its else None)


class HeatMap(NamedTuple):
    """A number as colour, from red to blue. A well predicted point has the colour behind it."""

    low: Fraction
    high: Fraction

    @property
    def ticks(self) -> list[Fraction]:
        """The targets that a new point can be given."""
        return [self.low + (self.high - self.low) * n / 4 for n in range(5)]

    def background(self, plot: Plot, network: Network) -> list[Mark]:
        grid = Grid(plot.window(), 40)
        shares = self._shares(network.in_floats().forward(grid.points)[-1].output[:, 0])
        return [
            plot.areas(outlines, opacity=_OPACITY, colour=colour)
            for sign, colour in _SIDES
            for outlines in grid.above(sign * shares, _LEVELS)
        ]

    def markers(
        self, pixels: Points, targets: Array, size: float, *, square: bool, key: str | None
    ) -> Iterator[Mark]:
        """Held-out rows are `square`, since a hollow marker would read as the scale's middle."""
        yield Markers(pixels, "s" if square else "o", size, True, colour="muted", layer=4, key=key)
        for sign, colour in _SIDES:
            depths = np.searchsorted(_LEVELS, sign * self._shares(targets))
            for depth in sorted(set(depths.tolist()) - {0}):
                places, opacity = pixels[depths == depth], round(1 - (1 - _OPACITY) ** depth, 2)
                if square:
                    reach = 0.45 * size - 0.8
                    boxes = [rectangle(*(at - reach), *(at + reach)) for at in places]
                    yield Fill(boxes, opacity, colour=colour, layer=4)
                else:
                    yield dots(places, size - 1.6, opacity=opacity, colour=colour, layer=4)

    def with_key(self, chart: Chart, name: str) -> Chart:
        bands = [((1 + s * at) / 2, (1 + s) / 2, colour) for s, colour in _SIDES for at in _LEVELS]
        ticks = [str(show(tick)) for tick in self.ticks[::2]]
        return with_colour_key(chart, bands, _OPACITY, ticks, fitted(name, WIDTH, MEDIUM))

    def _shares(self, values: Array) -> Array:
        """From −1 at the low end to 1 at the high."""
        above = values.astype(float) - float(self.low)
        return np.asarray(2 * above / float(self.high - self.low) - 1)


class LabPlane:
    def __init__(self, results: Results, heights: Pair | None = None) -> None:
        """Where the model predicts a number, `heights` span its axis, or else its colours."""
        assert has_data(results)
        data, self.results = results.data, results
        self.held_out = ~np.isin(np.arange(len(data.X)), results.rows.index)
        self.regions = decision_regions(results) if results.classes else None
        names, points = input_labels(results), data.X
        named, has_two_inputs = output_label(results), len(names) == 2
        self.target = named if named and named != "y" else str(Y)  # the lab's spec calls it y
        if not self.regions:
            assert data.values is not None
            low, high = data.values.min(), data.values.max()
            if not (heights and heights[0] <= low and high <= heights[1]):
                room = 0 if has_two_inputs and low < high else 0.25
                heights = with_room(float(low), float(high), room)
            if not has_two_inputs:
                names, points = [*names, self.target], np.column_stack([data.X, data.values])
        self.heights = None if self.regions else heights
        self.heat = HeatMap(*self.heights) if self.heights and has_two_inputs else None
        up = self.heights if self.heights and not has_two_inputs else extent(results, 1)
        self.extents = extent(results, 0), up
        self.plot = Plot.around(names, np.array(self.extents).T, 0.025, height=370)
        self.points, self.pixels = points, self.plot.at(points)
        self.size = marker_size(len(points), draggable=True)

    def chart(self, network: Network, line: HandLine | None, ring: list[Mark]) -> Chart:
        if self.regions:
            marks = self._classes(network, self.regions)
        else:
            marks = self._heat(network, self.heat) if self.heat else self._fit(network)
        chart = self.plot.chart([*ring, *(self._hand_line(line) if line else ()), *marks])
        return self.heat.with_key(chart, self.target) if self.heat else chart

    def model_line(self) -> list[Points]:
        """Where the model is one straight line, its stretch across the figure."""
        network, window = self.results.network.in_floats(), self.plot.window(-0.03)
        if self.heat or not (network.single and network.linear):
            return []
        if self.regions:
            at_origin = network.work(np.zeros(2))[-1].z[0] - network.threshold
            return line_across(window, network.top.weights[0], at_origin)
        low, high = network.forward(np.array([[0.0], [1.0]]))[-1].output[:, 0]
        return line_across(window, np.array([high - low, -1]), low)

    def across(self, line: HandLine) -> list[Points]:
        return line_across(self.plot.window(0), line.weights.astype(float), float(line.bias))

    def _classes(self, network: Network, regions: DecisionRegions) -> list[Mark]:
        data, plot = self.results.data, self.plot
        X, names = self.results.rows.all_X, region_names(self.results, regions)
        scatter = Scatter(X, data.labels, self.held_out, regions, names, draggable=True)
        outlines = outlines_of(network, regions, plot.window())
        is_shaded = gives_probabilities(network)
        # Among three classes one can win with less than a half, where no shade reaches.
        is_tinted = not is_shaded or regions.count > 2
        is_ringed = len(X) <= _MOST_RINGED
        return [
            *(tints(plot, outlines, scatter.names) if is_tinted else ()),
            *(shades(plot, network) if is_shaded else ()),
            plot.lines(boundaries(outlines)),
            *(scatter.mistakes(self.pixels, network, moving=True) if is_ringed else ()),
            *scatter.markers(self.pixels),
        ]

    def _heat(self, network: Network, heat: HeatMap) -> list[Mark]:
        values, size = self.results.data.values, max(11, self.size)
        assert values is not None
        marks = heat.background(self.plot, network)
        for is_held, name in ((False, tr("Training")), (True, tr("Test"))):
            rows, key = self.held_out == is_held, name if self.held_out.any() else None
            marks += heat.markers(self.pixels[rows], values[rows, 0], size, square=is_held, key=key)
        return marks

    def _fit(self, network: Network) -> list[Mark]:
        plot, network = self.plot, network.in_floats()
        points, size = self.points.astype(float), self.size

        def on_curve(x: Points) -> Points:
            return np.column_stack([x, network.forward(x[:, np.newaxis])[-1].output[:, 0]])

        marks: list[Mark] = [
            plot.lines([on_curve(np.linspace(plot.x.low, plot.x.high, 80))], key=tr("The model")),
            Markers(self.pixels[~self.held_out], size=size, colour="blue"),
        ]
        if len(points) <= _MOST_RESIDUALS:
            gaps = np.stack([points, on_curve(points[:, 0])], axis=1)
            marks.append(plot.lines(gaps, width=1, colour="red", layer=2))
        if self.held_out.any():
            held, key = self.pixels[self.held_out], tr("Hollow: test")
            marks.append(Markers(held, size=size, hollow=True, colour="blue", key=key))
        return marks

    def _hand_line(self, line: HandLine) -> list[Mark]:
        rows, key = self.results.rows, tr("Your line")
        handles = self.plot.at([line.start, line.end]).tolist()
        marks: list[Mark] = [
            self.plot.lines(self.across(line), width=3, colour="green", layer=6, key=key),
            *(Disc(x, y, 7, 3, colour="green", layer=6) for x, y in handles),
        ]
        if self.regions and len(self.points) <= _MOST_RINGED:
            wrong = self.pixels[rows.index[line.wrong(rows)]]
            marks += rings(wrong, 33, "green", key=tr("Your mistakes"))
        return marks
