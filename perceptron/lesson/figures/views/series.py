"""Lines of something measured as training goes on."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.trace import Training
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.figures.marks import Chart, Mark, Markers, Stroke
from perceptron.lesson.figures.plot import Axis, Plot

_MOST_POINTS, _MOST_MARKERS = 300, 40
_MOST_MOVING_POINTS, _MOST_FAINT = 200, 24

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
    marks = list(
        _lines(plot, {name: np.column_stack([x, ys[1]]) for name, (x, ys) in bands.items()})
    )
    for number, (x, (low, _, high)) in enumerate(bands.values()):
        outline = np.column_stack([[*x, *x[::-1]], [*high, *low[::-1]]])
        look = {"opacity": 0.2, "colour": style.line_colour(number)}
        marks.append(
            plot.areas([outline], **look) if x[1:].size else plot.lines([outline], width=9, **look)
        )
    return plot.chart(marks)


class LearningCurves:
    """One run's loss or mistakes in each epoch, over the faint curves of the runs beside it."""

    def __init__(self, trainings: Sequence[Training]) -> None:
        counts = not trainings[0].learning_rule.descends
        self.curves = [
            np.array(each.mistakes if counts else each.loss, float) for each in trainings
        ]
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
