"""Figures whose axes are two of the model's numbers, with the paths that training took."""

from collections.abc import Mapping

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.loss_landscape import objectives
from perceptron.experiment.analysis.weight_plane import WeightPlane
from perceptron.language import cited, tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import setting_label
from perceptron.lesson.explain.numbers import rounded
from perceptron.lesson.figures.marks import Chart, Label, Mark, Markers, Points, Stroke, arrow
from perceptron.lesson.figures.plot import Plot
from perceptron.lesson.figures.views.contours import Grid
from perceptron.lesson.figures.views.regions import cut, line_across, signed_area

_MOST_LINES = 16
_MOST_ARROWS = 40
_PATH_COLOURS = ("purple", "amber", "green", "red", "teal", "pink")
_GRID = 56
_QUANTILES = (0.015, 0.06, 0.14, 0.26, 0.41, 0.58, 0.76, 0.92)  # of the picture below each contour


def _plot_around(plane: WeightPlane, places: Array, pad: float) -> Plot:
    """With equal units where the places allow it, so that right angles look right."""
    sizes = np.ptp(places, axis=0)
    square = bool(sizes.max() <= 8 * sizes.min() or not sizes.min())
    labels = (setting_label(plane.results, each) for each in plane.axes)
    return Plot.around(labels, places, pad, height=300, square=square)


def _path_marks(plot: Plot, plane: WeightPlane, paths: Mapping[str, Array]) -> list[Mark]:
    marks: list[Mark] = []
    for index, (name, path) in enumerate(paths.items()):
        colour, pixels = _PATH_COLOURS[index % len(_PATH_COLOURS)], plot.at(path)
        dash, few = style.line_dash(index), len(path) <= _MOST_ARROWS
        width = 2 if few or index else 1.5
        marks.append(plot.lines([path], width=width, colour=colour, dash=dash, layer=4, key=name))
        for start, end in zip(pixels, pixels[1:] if few else (), strict=False):
            if np.hypot(*(end - start)) > 14:
                marks.append(arrow(start, end, colour=colour, layer=4, clipped=True)[1])
    if starts := [path[0] for path in paths.values()]:
        marks.append(Markers(plot.at(starts), hollow=True, key=tr("Start")))
    return [*marks, Markers(plot.at(plane.model), "*", 17, layer=6, key=tr("The model"))]


class HalfPlanes:
    """Each row's line, with its wrong side shaded, and the wedge that is left."""

    def __init__(self, plane: WeightPlane) -> None:
        self.plane, self.path = plane, plane.path(plane.results)
        self.plot = _plot_around(plane, np.vstack([(0, 0), plane.model, self.path]), 0.35)
        self.A, self.c = plane.half_planes()
        self.wedge, bounding = _intersection(self.plot.window(0), self.A, self.c)
        spread = np.linspace(0, len(self.c) - 1, _MOST_LINES).round().astype(int).tolist()
        self.rows = list(dict.fromkeys([*bounding, *spread]))[: max(_MOST_LINES, len(bounding))]

    def chart(self) -> Chart:
        plot, results = self.plot, self.plane.results
        assert results.rows and results.rows.labels is not None
        window, shade = plot.window(0), 0.09 if len(self.rows) <= 8 else 0.04
        marks: list[Mark] = []
        for row in self.rows:
            normal, offset, label = self.A[row], self.c[row], results.rows.labels[row]
            wrong_side, _ = cut(window, -normal, -offset)
            marks.append(plot.areas([wrong_side], opacity=shade, colour="muted"))
            lines = [plot.at(line) for line in line_across(window, normal, offset)]
            width, colour = 1.5 if len(self.rows) <= 10 else 0.9, style.class_colour(label)
            key = tr("An example of {name}", name=cited(results.classes[label]))
            marks.append(Stroke(lines, width, () if label else (6, 3), colour=colour, key=key))
        if len(self.wedge):
            key = tr("Every example is right")
            marks.append(plot.areas([self.wedge], opacity=0.3, colour="green", key=key))
        paths = {tr("Training"): self.path} if len(self.path) else {}
        return plot.chart([*marks, *_path_marks(plot, self.plane, paths)])


def _intersection(window: Points, A: Array, c: Array) -> tuple[Points, list[int]]:
    """The polygon where A p + c is positive throughout, and the rows whose lines cut it out."""
    polygon, rows = window, []
    sizes = abs(A) @ abs(window).max(axis=0) + abs(c)
    while len(polygon):
        # Cutting by the most violated row first leaves most rows with nothing to cut.
        lowest = (polygon @ A.T + c).min(axis=0) / sizes
        if lowest[row := int(lowest.argmin())] > -1e-12:
            break
        polygon, _ = cut(polygon, A[row], c[row])
        rows.append(row)
    has_area = abs(signed_area((polygon - window[0]) / (window[2] - window[0]))) > 5e-13
    return polygon if has_area else polygon[:0], rows


def loss_contours(plane: WeightPlane, paths: Mapping[str, Array], kept: Array) -> Chart:
    """The axes hold the places that are `kept`, and some room on the far side of the model."""
    beyond = plane.model - 0.45 * (kept - plane.model)
    plot = _plot_around(plane, np.vstack([kept, beyond]), 0.15)
    grid = Grid(plot.window(), _GRID)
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
    return plot.chart([*marks, *_path_marks(plot, plane, paths)])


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
