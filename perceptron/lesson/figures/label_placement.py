"""Finds room for a point's label: beside the point, or further off with a leader line to it."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.lesson.explain import style
from perceptron.lesson.figures.geometry import Box, Coordinates, Point, Points, along, overlaps
from perceptron.lesson.figures.lettering import fitted
from perceptron.lesson.figures.marks import Label, Mark, Stroke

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
        half = np.array(Label(0, 0, text, size=style.MEDIUM, **look).box[2:])
        centres = anchors + half * np.column_stack([_SIDES[:, 0], _DIRECTIONS[:, 1]])
        # Above or below a point near the edge, it may slide until it fits.
        slid = centres[:, 0].clip(self._room[0] + half[0] + 0.5, self._room[2] - half[0] - 0.5)
        reach = 0.7 * half[0] * (_SIDES[:, 0] == 0)
        centres[:, 0] += (slid - centres[:, 0]).clip(-reach, reach)
        boxes = np.hstack([centres - half, centres + half])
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

    def _holds(self, boxes: Array) -> Array:
        inside = (boxes[:, :2] >= self._room[:2]) & (boxes[:, 2:] <= self._room[2:])
        return np.asarray(inside.all(axis=1))


def _squares(centres: Coordinates, reach: float) -> Array:
    points = np.asarray(centres, dtype=float).reshape(-1, 2)
    return np.hstack([points - reach, points + reach])


def _distances(boxes: Array, points: Points) -> Array:
    """A row for each box, and a column for each point."""
    (left, top, right, bottom), (x, y) = boxes.T[..., np.newaxis], points.T
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(top, bottom)))
