"""Curves: of something measured as training goes on, and of the output against an input."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.engine.trace import Training
from perceptron.experiment.analysis.worked_cases import span
from perceptron.experiment.privacy.statistics import Summary
from perceptron.experiment.results import Results, Rows
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import input_labels, output_label
from perceptron.lesson.explain.notation import Y_HAT, Y
from perceptron.lesson.figures.geometry import Points, corners
from perceptron.lesson.figures.marks import Chart, Mark, Markers, Stroke
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.scatter import ellipses, extent, input_ring, samples

_MOST_POINTS, _MOST_MARKERS = 300, 40
_MOST_MOVING_POINTS, _MOST_FAINT, _SAMPLES = 200, 24, 121

Series = tuple[Sequence[int], Sequence[Number]]


def measure_words(counts: bool) -> tuple[str, str]:
    """The axis label and the description of a curve that `counts` mistakes, or else of the loss."""
    if counts:
        return tr("Mistakes"), tr("Mistakes in each epoch.")
    return tr("Loss"), tr("The loss in each epoch.")


def series_chart(lines: Mapping[str, Series], x: str, y: str, *, counts: bool = False) -> Chart:
    points = {name: _thinned(np.array(line, dtype=float).T) for name, line in lines.items()}
    xs, ys = np.concatenate(list(points.values())).T
    plot = _plot(x, xs, y, ys, counts, log=0 < 1000 * ys.min() < ys.max())
    return plot.chart(list(_lines(plot, points, dotted=len(xs) <= _MOST_MARKERS)))


def band_chart(bands: Mapping[str, tuple[Array, Array]], y: str, *, counts: bool) -> Chart:
    """By name: the epochs, and the lower edge, the middle and the upper edge at each."""
    epochs, heights = (np.concatenate([each[i].ravel() for each in bands.values()]) for i in (0, 1))
    plot = _plot(tr("Epoch"), epochs, y, heights, counts)
    middles = {name: np.column_stack([x, ys[1]]) for name, (x, ys) in bands.items()}
    marks = list(_lines(plot, middles))
    for number, (x, (low, _, high)) in enumerate(bands.values()):
        outline = np.column_stack([[*x, *x[::-1]], [*high, *low[::-1]]])
        draw = plot.areas if len(x) > 1 else partial(plot.lines, width=9)
        marks.append(draw([outline], opacity=0.2, colour=style.line_colour(number)))
    return plot.chart(marks)


class LearningCurves:
    """One run's loss or mistakes in each epoch, over the faint curves of the runs beside it."""

    def __init__(self, trainings: Sequence[Training]) -> None:
        counts = not trainings[0].learning_rule.descends
        self.curves = [np.array(it.mistakes if counts else it.loss, float) for it in trainings]
        # A run that blows up leaves by the top, and does not flatten the rest.
        steady = [
            curve
            for curve, each in zip(self.curves, trainings, strict=True)
            if counts or (each.outcome != "diverged" and (curve[-1:] <= 2 * curve[:1]).all())
        ]
        values, epochs = np.concatenate(steady or self.curves), max(2, *map(len, self.curves))
        log = len(values) > 0 and 0 < 100 * values.min() < values.max()
        label, _ = measure_words(counts)
        self.plot = _plot(tr("Epoch"), np.array([1, epochs]), label, values, counts, log, 270)

    def marks(self, run: int) -> list[Mark]:
        line = self.plot.lines([self._points(run)], width=2.5, colour="blue", key=tr("This run"))
        end = np.repeat(line.paths[0][-1:], 2, axis=0)
        return [line, Stroke([end], 8, colour="blue", clipped=True)]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        curves, key = map(self._points, range(len(self.curves))), tr("The other runs")
        faint = self.plot.lines(curves, width=1, colour="muted", opacity=0.45, layer=2, key=key)
        return self.plot.chart([faint] if 1 < len(self.curves) <= _MOST_FAINT else [], marks)

    def _points(self, run: int) -> Array:
        values = self.curves[run]
        at = np.linspace(0, len(values) - 1, min(len(values), _MOST_MOVING_POINTS)).round()
        return _scaled(self.plot, np.column_stack([at + 1, values[at.astype(int)]]))


def _plot(
    x: str, xs: Array, y: str, ys: Array, counts: bool, log: bool = False, height: float = 190
) -> Plot:
    """Steps or epochs across. Upwards it starts at zero, unless `log`; `counts` are whole."""
    if log and not counts:
        up = Axis.around(tr("{quantity} (log scale)", quantity=y), np.log10(ys), log=True)
    else:
        up = Axis.around(y, [0, float(counts), *ys], whole=counts)
    return Plot(Axis.around(x, xs, 0.03, whole=True), up, height)


def _scaled(plot: Plot, points: Array) -> Array:
    x, y = points.T
    return np.column_stack([x, np.log10(y.clip(1e-300))]) if plot.y.log else points


def _lines(plot: Plot, lines: Mapping[str, Array], dotted: bool = False) -> Iterator[Mark]:
    for number, (name, points) in enumerate(lines.items()):
        line = plot.nth_line(number, [_scaled(plot, points)], key=name if len(lines) > 1 else None)
        yield line
        if dotted or len(points) == 1:
            yield Markers(line.paths[0], size=7, colour=line.colour)


def _thinned(points: Array) -> Array:
    """Fewer points with the same outline: the lowest and the highest of each stretch."""
    if len(points) <= _MOST_POINTS:
        return points
    kept = {0, len(points) - 1}
    for stretch in np.array_split(np.arange(len(points)), _MOST_POINTS // 2):
        kept |= {stretch[points[stretch, 1].argmin()], stretch[points[stretch, 1].argmax()]}
    return points[sorted(kept)]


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
        network, held = network.in_floats(), held.astype(float)

        def outputs(values: Array) -> Array:
            X = np.tile(held, (len(values), 1))
            X[:, self.index] = values
            return network.forward(X)[-1].output[:, 0]

        ys = outputs(xs := np.linspace(self.low, self.high, _SAMPLES))
        xs, ys = xs[np.isfinite(ys)], ys[np.isfinite(ys)]  # as log(0) is not
        # Look closer wherever it climbs fast, so that a step stands upright in the right place.
        steep = np.flatnonzero(abs(np.diff(ys)) > np.ptp(ys) / 10)
        if closer := [np.linspace(xs[i], xs[i + 1], 16)[1:-1] for i in steep]:
            ys = outputs(xs := np.sort(np.concatenate([xs, *closer])))
        return corners(np.column_stack([xs, ys])[np.isfinite(ys)])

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
