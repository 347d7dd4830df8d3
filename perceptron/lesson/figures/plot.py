"""Axes, keys and labels round some marks. Margins are fixed, so data maps straight to pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count, pairwise
from math import ceil, floor, log10
from typing import Any, Literal

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.lesson.explain import style
from perceptron.lesson.explain.numbers import ALL_DIGITS, as_count, rounded
from perceptron.lesson.figures.geometry import (
    Coordinates,
    Point,
    Points,
    along,
    overlaps,
    rectangle,
)
from perceptron.lesson.figures.lettering import fitted, text_width
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Markers, Stroke, rings

_MOST_KEYS, _KEY_WIDTH, _TICK_GAP = 21, 280, 12
_MOST_DIGITS = 9  # in a tick that is not written as a power of ten
_TICK: dict[str, Any] = {"size": style.MEDIUM, "colour": "muted"}
_SLACK = Fraction(1, 10**9)  # of the axis: a tick that floats put just past an end still counts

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

Band = tuple[float, float, str]
"""Where a colour starts and ends, as shares of a colour key. Bands that overlap look deeper."""


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = False  # it counts something, so its ticks are whole numbers
    log: bool = False  # low, high and the data are powers of ten

    @classmethod
    def around(cls, label: str, values: Any, pad: float = 0.06, **options: bool) -> "Axis":
        """An axis that holds the values, with a little room at each end."""
        low, high = float(np.min(values)), float(np.max(values))
        room = (high - low) * pad if high - low > 1e-12 * abs(high) else max(1, abs(high) / 10)
        return cls(label, low - room, high + room, **options)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """Where each is and what it says, with at most `most` steps along the axis."""
        places = round_numbers(self.low, self.high, most, whole=self.whole or self.log)
        values = [Fraction(10) ** round(place) for place in places] if self.log else places
        # If one of evenly spaced ticks needs a power of ten, all have one.
        huge = not self.log and max(map(abs, values)) >= 10**_MOST_DIGITS
        shown = [rounded(v, ALL_DIGITS, whole=1 if huge else _MOST_DIGITS) for v in values]
        texts = [(as_count(each) if self.whole else each).text for each in shown]
        return list(zip(map(float, places), texts, strict=True))


class Plot:
    def __init__(self, x: Axis, y: Axis | None, height: float = 250, square: bool = False) -> None:
        """Without `y` it is a strip from 0 to 1. With `square`, a unit is the same both ways."""
        self.x, self.y = x, y or Axis("", 0, 1)
        self.right, self.top = style.WIDTH - 16.0, 28.0 if y else 8.0
        self.bottom = self.top + height
        # Twice if square, since the wider axes may have wider ticks, which move the left margin.
        for _ in range(1 + square):
            y_ticks = self.y.ticks(6) if y else []
            self.left = 14 + max((text_width(text, style.MEDIUM) for _, text in y_ticks), default=0)
            if square:
                self._make_square()
        self._origin = np.array([self.x.low, self.y.low])
        self._extent = np.array([self.x.high, self.y.high]) - self._origin
        self._corner = np.array([self.left, self.bottom])
        self._size = np.array([self.right, self.top]) - self._corner
        self._frame = self._axes(y_ticks)
        # The boxes that a label keeps off.
        self._words = np.array([mark.box for mark in self._frame if isinstance(mark, Label)])
        self._points, self._lines = np.empty((0, 4)), np.empty((0, 4))

    @classmethod
    def around(cls, labels: Iterable[str], points: Any, pad: float = 0.06, **shape: Any) -> "Plot":
        """One that holds the points, and is a strip if they have one coordinate."""
        x, *y = (Axis.around(*each, pad) for each in zip(labels, points.T, strict=True))
        return cls(x, y[0] if y else None, **shape)

    def at(self, points: Coordinates) -> Points:
        data = np.asarray(points, dtype=float).reshape(-1, 2)
        shares = (data - self._origin) / self._extent
        return np.asarray(self._corner + np.minimum(np.maximum(shares, -1e3), 1e3) * self._size)

    def window(self, beyond: float = 0.02) -> Points:
        """The plot's rectangle in data units, enlarged so a region's outer edges are clipped."""
        low = self._origin - beyond * self._extent
        return rectangle(*low, *(low + (1 + 2 * beyond) * self._extent))

    def lines(self, paths: Iterable[Coordinates], **look: Any) -> Stroke:
        return Stroke([self.at(path) for path in paths], clipped=True, **look)

    def nth_line(self, number: int, paths: Iterable[Coordinates], **look: Any) -> Stroke:
        """One of several, which differ in colour and in dashes."""
        colour, dash = style.line_colour(number), style.line_dash(number)
        return self.lines(paths, colour=colour, dash=dash, **look)

    def rules(self, xs: Iterable[float] = (), ys: Iterable[float] = (), **look: Any) -> Stroke:
        """Lines from edge to edge: upright at the `xs`, and level at the `ys`."""
        upright = [[(x, self.y.low), (x, self.y.high)] for x in xs]
        return self.lines(upright + [[(self.x.low, y), (self.x.high, y)] for y in ys], **look)

    def areas(self, paths: Iterable[Coordinates], **look: Any) -> Fill:
        return Fill([self.at(path) for path in paths], clipped=True, **look)

    def chart(self, marks: Sequence[Mark], live: Sequence[Mark] = ()) -> Chart:
        area = (self.left, self.top, self.right, self.bottom)
        return with_legend(Chart(self.bottom + 59, [*self._frame, *marks], live, area))

    def avoid(self, pixels: Coordinates, reach: float = 6) -> None:
        self._points = np.concatenate([self._points, _squares(pixels, reach)])

    def avoid_lines(self, marks: Iterable[Mark]) -> None:
        paths = (path for m in marks if isinstance(m, Stroke) and m.clipped for path in m.paths)
        dots = [_squares(along(path, 8), 1) for path in paths if len(path)]
        self._lines = np.concatenate([self._lines, *dots])

    def annotate(self, pixel: Point, text: str, **look: Any) -> list[Mark]:
        """A label where it covers least, perhaps on a leader line. It never covers words."""
        point, text = np.asarray(pixel, dtype=float), fitted(text, _WIDEST, style.MEDIUM)
        low, high = (self.left - 1, self.top - 6), (style.WIDTH, self.bottom + 1)
        if not ((low <= point) & (point <= high)).all():
            return []
        anchors = point + _DIRECTIONS * (_GAP + _EXTRA[:, np.newaxis])
        half = np.array(Label(0, 0, text, size=style.MEDIUM, **look).box[2:])
        centres = anchors + half * np.column_stack([_SIDES[:, 0], _DIRECTIONS[:, 1]])
        # Above or below a point near the edge, it may slide until it fits.
        slid = centres[:, 0].clip(low[0] + half[0] + 0.5, high[0] - half[0] - 0.5)
        reach = 0.7 * half[0] * (_SIDES[:, 0] == 0)
        centres[:, 0] += (slid - centres[:, 0]).clip(-reach, reach)
        boxes = np.hstack([centres - half, centres + half])
        free = ((boxes[:, :2] >= low) & (boxes[:, 2:] <= high)).all(axis=1)
        free &= ~overlaps(boxes, self._words).any(axis=1)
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

    def _make_square(self) -> None:
        sizes = (self.right - self.left, self.bottom - self.top)
        axes = (self.x, self.y)
        unit = max((a.high - a.low) / size for a, size in zip(axes, sizes, strict=True))
        self.x, self.y = (
            replace(a, low=(a.low + a.high - unit * s) / 2, high=(a.low + a.high + unit * s) / 2)
            for a, s in zip(axes, sizes, strict=True)
        )

    def _x_labels(self) -> list[Label]:
        """As many as stand clear of each other. A tick whose label would be cut off is left out."""
        for most in (9, 6, 4, 2, 20):
            labels = [
                Label(self.at([(x, 0)])[0, 0], self.bottom + 14, text, **_TICK)
                for x, text in self.x.ticks(most)
            ]
            labels = [each for each in labels if each.box[0] >= 0 and each.box[2] <= style.WIDTH]
            if most == 20:  # very long numbers: only the first and the last
                del labels[1:-1]
            if labels[1:] and all(b.box[0] - a.box[2] >= _TICK_GAP for a, b in pairwise(labels)):
                return labels
        return labels[:1]

    def _axes(self, ticks: list[tuple[float, str]]) -> list[Mark]:
        across = self._x_labels()
        up = [Label(self.left - 7, self.at([(0, y)])[0, 1], t, "right", **_TICK) for y, t in ticks]
        grid = [[(label.x, self.top), (label.x, self.bottom)] for label in across]
        grid += [[(self.left, label.y), (self.right, label.y)] for label in up]
        corner = [(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)]
        middle = (self.left + self.right) / 2
        room = 2 * (style.WIDTH - middle) - 4
        return [
            Stroke(grid, width=1, colour="grid", layer=0),
            Stroke([corner if up else corner[1:]], width=1, colour="muted"),
            *across,
            *up,
            Label(middle, self.bottom + 35, fitted(self.x.label, room)),
            Label(4, 11, fitted(self.y.label, style.WIDTH - 8), "left"),
        ]


def _squares(centres: Coordinates, reach: float) -> Array:
    points = np.asarray(centres, dtype=float).reshape(-1, 2)
    return np.hstack([points - reach, points + reach])


def _distances(boxes: Array, points: Points) -> Array:
    """A row for each box, and a column for each point."""
    (left, top, right, bottom), (x, y) = boxes.T[..., np.newaxis], points.T
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(top, bottom)))


def with_legend(chart: Chart) -> Chart:
    """Centred rows of keys for the marks that have one, from the chart's foot down."""
    rows: list[list[tuple[Mark, str, float]]] = []
    firsts: dict[str, Mark] = {}
    # A class's marker stands for its region too, since it shows the shape as well as the colour.
    for mark in sorted([*chart.marks, *chart.live], key=lambda it: not isinstance(it, Markers)):
        if mark.key:
            firsts.setdefault(mark.key, mark)
    for key, mark in list(firsts.items())[:_MOST_KEYS]:
        text = fitted(key, style.WIDTH - 60, style.MEDIUM)
        width = text_width(text, style.MEDIUM) + 40
        if not rows or sum(entry[2] for entry in rows[-1]) + width > style.WIDTH:
            rows.append([])
        rows[-1].append((mark, text, width))
    drawn, y = list(chart.marks), chart.height
    for row in rows:
        x = (style.WIDTH - sum(entry[2] for entry in row)) / 2 + 5
        for mark, text, width in row:
            drawn += [*_swatch(mark, x + 12, y), Label(x + 28, y, text, "left", style.MEDIUM)]
            x += width
        y += 21
    return replace(chart, height=y - 9, marks=drawn)


def _swatch(mark: Mark, x: float, y: float) -> list[Mark]:
    if isinstance(mark, Markers):
        size = 13 if mark.shape == "*" else 9
        return [replace(mark, points=[(x + 4, y)], size=size, clipped=False)]
    if not isinstance(mark, Stroke):
        return [Fill([rectangle(x - 4, y - 6, x + 10, y + 6)], 0.35, colour=mark.colour)]
    if mark.width > 10:  # the outer disc of `rings`
        return rings([(x + 3, y)], 15, mark.colour)
    return [replace(mark, paths=[[(x - 12, y), (x + 11, y)]], clipped=False)]


def round_numbers(low: float, high: float, most: int, *, whole: bool = False) -> list[Fraction]:
    """Multiples of 1, 2 or 5 times a power of ten, with at most `most` steps from low to high.

    One tick gives no scale, so the step is finer where that is what it takes to have two.
    """
    start, end = Fraction(low), Fraction(high)
    length = end - start
    slack = length * _SLACK
    whole = whole and floor(end + slack) > ceil(start - slack)
    ticks = range(0)
    first = ceil(log10(length.numerator) - log10(length.denominator))
    for step in (Fraction(10) ** power / part for power in count(first, -1) for part in (1, 2, 5)):
        if len(ticks) > 1 and (step * most < length - slack or (whole and step < 1)):
            break
        ticks, chosen = range(ceil((start - slack) / step), floor((end + slack) / step) + 1), step
    return [tick * chosen for tick in ticks]


def with_colour_key(
    chart: Chart, bands: Iterable[Band], opacity: float, ticks: Sequence[str], title: str = ""
) -> Chart:
    """A bar of colour under the chart. The three `ticks` go at its ends and its middle."""
    left, top = (style.WIDTH - _KEY_WIDTH) / 2, chart.height + (24 if title else 7)

    def box(start: float, end: float) -> list[Points]:
        return [rectangle(left + start * _KEY_WIDTH, top, left + end * _KEY_WIDTH, top + 12)]

    marks: list[Mark] = [
        Label(style.WIDTH / 2, top - 11, title, size=style.MEDIUM),
        *(Fill(box(start, end), opacity, colour=colour) for start, end, colour in bands),
        Stroke(box(0, 1), 1, colour="grid"),
    ]
    marks += [Label(left + n * _KEY_WIDTH / 2, top + 24, t, **_TICK) for n, t in enumerate(ticks)]
    return replace(chart, height=top + 35, marks=[*chart.marks, *marks])
