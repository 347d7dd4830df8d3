"""How a result spreads over many runs: its histogram, and the folds."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, floor

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke, rectangle
from perceptron.lesson.figures.plot import Axis, Plot, round_numbers, with_legend

_MOST_BINS = 24
_STRIP, _STRIP_LEFT, _STRIP_RIGHT = 25, 72, 355


def bin_edges(values: Array, unit: float) -> Array:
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


def histogram(values: Array, edges: Array, x: str, y: str, *, whole: bool, line: int = 0) -> Chart:
    counts = np.histogram(values, edges)[0]
    room = edges[1] - edges[0]
    across = Axis.around(x, [edges[0] - room, edges[-1] + room, values.mean()], 0.01, whole=whole)
    plot = Plot(across, Axis(y, 0, 1.12 * counts.max(), whole=True), height=150)
    gap = plot.x.high / 600 - plot.x.low / 600
    bars = [
        rectangle(left + gap, 0, right - gap, count)
        for (left, right), count in zip(pairwise(edges), counts, strict=True)
        if count
    ]
    mean = [[(values.mean(), 0), (values.mean(), plot.y.high)]]
    filled = plot.areas(bars, opacity=0.75, colour=style.line_colour(line))
    return plot.chart([filled, plot.lines(mean, dash=(5, 4), key=tr("Mean"))])


def fold_strips(sizes: Sequence[int], scores: Sequence[str], mean: str) -> Chart:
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
