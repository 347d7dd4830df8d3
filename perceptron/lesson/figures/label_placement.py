"""Finds room for a point's label: beside the point, or further off with a leader line to it."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from perceptron.lesson.explain import style
from perceptron.lesson.figures.lettering import fitted
from perceptron.lesson.figures.marks import Box, Coordinates, Label, Mark, Point, Points, Stroke

Boxes = NDArray[np.float64]  # n × 4

_WIDEST, _GAP = 170, 13
_LEADERS = (0, 18, 36, 60)  # how much further from its point a label may go
# Best first: right, left, above, below, the corners, and then between those.
_ANGLES = np.radians([0, 180, -90, 90, -45, -135, 45, 135, -20, -160, 20, 160, -70, -110, 70, 110])
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_LEADERS), 1))
_EXTRA = np.repeat(_LEADERS, len(_ANGLES))
_SIDES = np.sign(_DIRECTIONS.round(9))
_ALIGN: dict[int, Literal["left", "center", "right"]] = {1: "left", 0: "center", -1: "right"}
# What a place costs, against 1 for each few pixels of line that it covers.
_COVERS_POINT, _PER_LEADER_PIXEL = 6, 0.12


class Placement:
    def __init__(self, room: Box, marks: Iterable[Mark]) -> None:
        """Labels stay inside `room`, and off any words among the `marks` that are there already."""
        self._room = room
        self._words = np.array([m.box for m in marks if isinstance(m, Label)]).reshape(-1, 4)
        self._points, self._lines = np.empty((0, 4)), np.empty((0, 4))

    def avoid(self, pixels: Coordinates, reach: float = 6) -> None:
        self._points = np.concatenate([self._points, _squares(pixels, reach)])

    def avoid_lines(self, marks: Iterable[Mark]) -> None:
        paths = (path for m in marks if isinstance(m, Stroke) and m.clipped for path in m.paths)
        dots = [_squares(along(path, 8), 1) for path in paths if len(path)]
        self._lines = np.concatenate([self._lines, *dots])

    def annotate(self, pixel: Point, text: str, **look: Any) -> list[Mark]:
        """A label wherever it covers least; or nothing, if every place would cover words."""
        point, text = np.asarray(pixel, dtype=float), fitted(text, _WIDEST, style.MEDIUM)
        if not self._holds(_squares([point], 0))[0]:
            return []
        anchors = point + _DIRECTIONS * (_GAP + _EXTRA[:, np.newaxis])
        centres, boxes = self._boxes(anchors, Label(0, 0, text, size=style.MEDIUM, **look))
        free = self._holds(boxes) & ~overlaps(boxes, self._words).any(axis=1)
        # Without a leader line, a label is read as the nearest point's.
        places = (self._points[:, :2] + self._points[:, 2:]) / 2
        is_nearer = _distances(boxes, places) < _distances(boxes, point[np.newaxis]) - 2
        free &= (_EXTRA > 0) | ~is_nearer.any(axis=1)
        others = self._points[np.hypot(*(places - point).T) > 1]
        lines, points = (overlaps(boxes, each).sum(axis=1) for each in (self._lines, others))
        costs = lines + _COVERS_POINT * points + _PER_LEADER_PIXEL * _EXTRA
        for best in sorted(np.flatnonzero(free), key=costs.__getitem__):
            marks: list[Mark] = []
            if _EXTRA[best]:
                leader = [point + _DIRECTIONS[best] * _GAP / 2, anchors[best] - _DIRECTIONS[best]]
                dots = _squares(along(leader, 2), 1)
                if overlaps(dots, self._words).any():
                    continue
                self._words = np.concatenate([self._words, dots])
                marks.append(Stroke([leader], 0.8, colour="muted", layer=4))
            self._words = np.concatenate([self._words, boxes[[best]]])
            # Aligned on the side of its point, it stays there whatever the font's real width.
            side = int(_SIDES[best, 0])
            x = anchors[best, 0] if side else centres[best, 0]
            return [*marks, Label(x, centres[best, 1], text, _ALIGN[side], style.MEDIUM, **look)]
        return []

    def _boxes(self, anchors: Points, label: Label) -> tuple[Points, Boxes]:
        """The centre and box of the label, set against each anchor on its far side."""
        half = np.array(label.box[2:])
        centres = anchors + half * np.column_stack([_SIDES[:, 0], _DIRECTIONS[:, 1]])
        # Above or below a point near the edge, it may slide until it fits.
        upright, (left, _, right, _) = _SIDES[:, 0] == 0, self._room
        slid = centres[upright, 0].clip(left + half[0] + 0.5, right - half[0] - 0.5)
        centres[upright, 0] += (slid - centres[upright, 0]).clip(-0.7 * half[0], 0.7 * half[0])
        return centres, np.hstack([centres - half, centres + half])

    def _holds(self, boxes: Boxes) -> NDArray[np.bool_]:
        inside = (boxes[:, :2] >= self._room[:2]) & (boxes[:, 2:] <= self._room[2:])
        return np.asarray(inside.all(axis=1))


def _squares(centres: Coordinates, reach: float) -> Boxes:
    points = np.asarray(centres, dtype=float).reshape(-1, 2)
    return np.hstack([points - reach, points + reach])


def along(path: Coordinates, spacing: float) -> Points:
    """Evenly spaced points on a path."""
    points = np.clip(np.asarray(path, dtype=float), -1e4, 1e4)
    along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
    at = np.linspace(0, along[-1], min(300, int(along[-1] / spacing) + 2))
    return np.column_stack([np.interp(at, along, column) for column in points.T])


def overlaps(boxes: Boxes, others: Boxes) -> NDArray[np.bool_]:
    """A row for each box, and a column for each of the others."""
    (left, top, right, bottom), (a, b, c, d) = boxes.T[..., np.newaxis], others.T
    return np.asarray((a < right) & (left < c) & (b < bottom) & (top < d))


def _distances(boxes: Boxes, points: Points) -> NDArray[np.float64]:
    """A row for each box, and a column for each point."""
    (left, top, right, bottom), (x, y) = boxes.T[..., np.newaxis], points.T
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(top, bottom)))
