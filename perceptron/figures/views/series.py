"""Lines of something measured as training goes on."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.explain import style
from perceptron.figures.marks import Chart, Mark, Markers
from perceptron.figures.plot import Axis, Plot
from perceptron.language import tr

_MOST_POINTS, _MOST_MARKERS = 300, 40

Series = tuple[Sequence[int], Sequence[Number]]


def series_chart(lines: Mapping[str, Series], x: str, y: str, *, counts: bool = False) -> Chart:
    """With `counts`, the values are whole numbers and the axis starts at zero."""
    points = [_thinned(np.array(line, dtype=float).T) for line in lines.values()]
    xs, ys = np.concatenate(points).T
    log = not counts and ys.min() > 0 and ys.max() > 1000 * ys.min()
    heights = np.log10(ys) if log else [0, 1 if counts else 0, *ys]
    across = Axis.around(x, xs, 0.03)
    plot = Plot(
        replace(across, whole=True),
        Axis.around(
            tr("{quantity} (log scale)", quantity=y) if log else y, heights, whole=counts, log=log
        ),
        height=190,
    )
    marks: list[Mark] = []
    for number, (name, line) in enumerate(zip(lines, points, strict=True)):
        if log:
            line[:, 1] = np.log10(line[:, 1])
        colour, key = style.line_colour(number), name if len(lines) > 1 else None
        marks.append(plot.lines([line], colour=colour, dash=style.line_dash(number), key=key))
        if len(xs) <= _MOST_MARKERS or len(line) == 1:
            marks.append(Markers(plot.at(line), size=7, colour=colour))
    return plot.chart(marks)


def _thinned(points: Array) -> Array:
    """Fewer points with the same outline: the lowest and the highest of each stretch."""
    if len(points) <= _MOST_POINTS:
        return points
    kept = {0, len(points) - 1}
    for stretch in np.array_split(np.arange(len(points)), _MOST_POINTS // 2):
        kept |= {stretch[points[stretch, 1].argmin()], stretch[points[stretch, 1].argmax()]}
    return points[sorted(kept)]
