"""Points, paths, boxes and outlines, as arrays."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron.engine.arrays import Array

Points = NDArray[np.float64]  # n × 2
Point = Sequence[float] | Points
Coordinates = Points | Sequence[Sequence[Any] | Points]
Box = tuple[float, float, float, float]  # left, top, right, bottom


def rectangle(left: float, top: float, right: float, bottom: float) -> Points:
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])


def corners(path: Points) -> Points:
    """Without the points that repeat, or that lie along a straight stretch."""
    path = path[np.append(True, np.diff(path, axis=0).any(axis=1))]
    steps = np.diff(path, axis=0) / np.ptp(path, axis=0).clip(1e-300)
    is_straight = np.cos(np.diff(np.arctan2(*steps.T))) > np.cos(1e-4)
    return np.asarray(np.delete(path, 1 + np.flatnonzero(is_straight), axis=0))


def arrowhead(tail: Points, tip: Points, size: float) -> Points:
    along = (tip - tail) / (np.hypot(*(tip - tail)) or 1)
    base, across = tip - size * along, np.array([-along[1], along[0]]) * size / 2
    return np.array([tip, base + across, base - across])


def along(path: Coordinates, spacing: float) -> Points:
    """Evenly spaced points on a path."""
    points = np.nan_to_num(np.asarray(path, dtype=float)).clip(-1e4, 1e4)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    at = np.linspace(0, along[-1], min(300, int(along[-1] / spacing) + 2))
    return np.column_stack([np.interp(at, along, column) for column in points.T])


def overlaps(boxes: Array, others: Array) -> NDArray[np.bool_]:
    """A row for each box, and a column for each of the others."""
    (left, top, right, bottom), (a, b, c, d) = boxes.T[..., np.newaxis], others.T
    return np.asarray((a < right) & (left < c) & (b < bottom) & (top < d))


def signed_area(outline: Points) -> float:
    """Of a closed outline. A hole runs the other way round, and so has the other sign."""
    x, y = outline.T
    return float(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def line_across(polygon: Points, weights: Array, offset: float) -> list[Points]:
    """The stretch of a closed convex polygon where weights · point + offset is zero, if any."""
    _, ends = cut(polygon, weights, offset)
    return [np.array(ends)] if len(ends) == 2 else []


def cut(polygon: Points, weights: Array, offset: float) -> tuple[Points, list[tuple[float, float]]]:
    """The part of a closed convex polygon where weights · point + offset is not negative, and the
    places where its edges cross zero.
    """
    kept, crossings = [], []
    # As plain floats, which for a handful of corners are much quicker than arrays.
    points = zip(*polygon.T.tolist(), (polygon @ weights + offset).tolist(), strict=True)
    for (x, y, height), (end_x, end_y, end_height) in pairwise(points):
        if height >= 0:
            kept.append((x, y))
        if (height < 0) != (end_height < 0):
            drop = height - end_height
            crossings.append((x + (end_x - x) * height / drop, y + (end_y - y) * height / drop))
            kept.append(crossings[-1])
    return np.array(kept + kept[:1]).reshape(-1, 2), crossings


class Grid:
    def __init__(self, window: Points, size: int) -> None:
        self._x, self._y = np.meshgrid(*np.linspace(window.min(axis=0), window.max(axis=0), size).T)
        self.points = np.column_stack([self._x.ravel(), self._y.ravel()])

    def above(self, values: Array, levels: Iterable[float]) -> list[list[Points]]:
        """For each level, the closed outlines of where the values at `points` exceed it."""
        from contourpy import FillType, contour_generator

        heights = np.ma.masked_invalid(values.reshape(self._x.shape))
        generator = contour_generator(self._x, self._y, heights, fill_type=FillType.OuterOffset)
        areas = (zip(*generator.filled(level, np.inf), strict=True) for level in levels)
        return [
            [corners(ring) for points, ends in area for ring in np.split(points, ends[1:-1])]
            for area in areas
        ]
