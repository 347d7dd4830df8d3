"""Contours of the objective over two of the model's numbers, with the paths of descent."""

from collections.abc import Mapping

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.loss_landscape import objectives
from perceptron.experiment.analysis.weight_plane import WeightPlane
from perceptron.explain import style
from perceptron.explain.numbers import rounded
from perceptron.figures.marks import Chart, Label, Mark, Points
from perceptron.figures.plot import Plot
from perceptron.figures.views.contours import Grid
from perceptron.figures.views.weight_plane import path_marks, plot_around

GRID = 56
_QUANTILES = (0.015, 0.06, 0.14, 0.26, 0.41, 0.58, 0.76, 0.92)  # of the picture below each contour


def loss_contours(plane: WeightPlane, paths: Mapping[str, Array], kept: Array) -> Chart:
    """The axes hold the places that are `kept`, and some room on the far side of the model."""
    beyond = plane.model - 0.45 * (kept - plane.model)
    plot = plot_around(plane, np.vstack([kept, beyond]), 0.15)
    grid = Grid(plot.window(), GRID)
    heights = objectives(plane, grid.points)
    levels = _levels(heights[np.isfinite(heights)])
    marks: list[Mark] = []
    taken = [plot.at(plane.model), *(_along(plot.at(path)) for path in paths.values())]
    for level, outlines in zip(levels, grid.above(heights, map(float, levels)), strict=True):
        marks.append(plot.areas(outlines, opacity=0.05, colour="blue"))
        marks.append(plot.lines(outlines, width=1, colour="blue", opacity=0.55, layer=2))
        if place := _clearest(plot, outlines, np.vstack(taken)):
            text = rounded(level, 15).text
            marks.append(Label(*place, text, size=style.SMALL))
            taken.append(np.array([place]))
    return plot.chart([*marks, *path_marks(plot, plane, paths)])


def _levels(heights: Array) -> list[float]:
    """With as few digits as tell them apart."""
    if not len(heights):
        return []
    exact = np.unique(np.quantile(heights, _QUANTILES))
    exact = exact[exact > heights.min()]
    gaps = np.diff(exact, prepend=heights.min())
    places = np.ceil(-np.log10(gaps / 2)).astype(int).tolist()
    return sorted({round(*each) for each in zip(exact.tolist(), places, strict=True)})


def _along(path: Points) -> Points:
    """Its corners, and more points between them if it has few."""
    shares = np.linspace(0, 1, 1 + 200 // len(path))[:, np.newaxis, np.newaxis]
    return np.vstack([path, *(path[:-1] + shares * np.diff(path, axis=0))])


def _clearest(plot: Plot, outlines: list[Points], taken: Points) -> tuple[float, float] | None:
    """The place on a contour that is furthest from other marks, if a label fits there."""
    pixels = np.vstack([np.empty((0, 2)), *(_along(plot.at(each)) for each in outlines)])
    low, high = (plot.left + 24, plot.top + 10), (plot.right - 24, plot.bottom - 10)
    pixels = pixels[((pixels > low) & (pixels < high)).all(axis=1)]
    # A label is about three times as wide as it is tall.
    room = (abs(pixels[:, np.newaxis] - taken) / (3, 1)).max(axis=2).min(axis=1)
    if not len(room) or room.max() < 13:
        return None
    x, y = pixels[room.argmax()]
    return x, y
