"""Axes and a legend round some marks. The margins are fixed, so data maps straight to pixels."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from perceptron.render import style
from perceptron.render.marks import (
    Chart,
    Coordinates,
    Fill,
    Label,
    Mark,
    Markers,
    Points,
    Stroke,
    fitted,
    rectangle,
    rings,
    text_width,
)
from perceptron.render.numbers import rounded

_MOST_KEYS = 21

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    whole: bool = False  # ticks on whole numbers only
    log: bool = False  # low, high and the data are powers of ten

    @classmethod
    def round(cls, label: str, values: Any, pad: float = 0.06, **options: bool) -> "Axis":
        """An axis that holds the values, with a little room at each end."""
        low, high = float(np.min(values)), float(np.max(values))
        room = (high - low) * pad if high - low > 1e-12 * abs(high) else max(1, abs(high) / 10)
        return cls(label, low - room, high + room, **options)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        from matplotlib.ticker import MaxNLocator

        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.whole or self.log)
        grain = (self.high - self.low) * 1e-9
        ticks = [
            0.0 if abs(tick) < grain else float(tick)
            for tick in locator.tick_values(self.low, self.high)
            if self.low - grain <= tick <= self.high + grain
        ]
        values = [Fraction(10) ** round(tick) if self.log else tick for tick in ticks]
        return [(t, rounded(v, 13, whole=9).text) for t, v in zip(ticks, values, strict=True)]


class Plot:
    def __init__(self, x: Axis, y: Axis | None, height: float = 250, square: bool = False) -> None:
        """Without `y` it is a strip from 0 to 1. With `square`, a unit is the same both ways."""
        self.x, self.y = x, y or Axis("", 0, 1)
        self._y_ticks = y.ticks(6) if y else []
        widest = max((text_width(text, style.SMALL) for _, text in self._y_ticks), default=0)
        self.left, self.right = widest + 14, style.WIDTH - 16.0
        self.top = 28.0 if y else 8.0
        self.bottom = self.top + height
        if square:
            self._make_square()
            self._y_ticks = self.y.ticks(6)
            self.left = 14 + max(text_width(text, style.SMALL) for _, text in self._y_ticks)
            self._make_square()
        self._taken: list[Box] = []
        self._words: list[Box] = []

    def at(self, points: Coordinates) -> Points:
        data = np.asarray(points, dtype=float).reshape(-1, 2)
        low = np.array([self.x.low, self.y.low])
        shares = np.clip((data - low) / (np.array([self.x.high, self.y.high]) - low), -1e3, 1e3)
        size = np.array([self.right - self.left, self.top - self.bottom])
        return np.asarray(np.array([self.left, self.bottom]) + shares * size, dtype=float)

    def lines(self, paths: Iterable[Coordinates], **look: Any) -> Stroke:
        return Stroke([self.at(path) for path in paths], clipped=True, **look)

    def areas(self, paths: Iterable[Coordinates], **look: Any) -> Fill:
        return Fill([self.at(path) for path in paths], clipped=True, **look)

    def avoid(self, pixels: Coordinates, reach: float = 6) -> None:
        """Keep labels off these places."""
        self._taken += [(x - reach, y - reach, x + reach, y + reach) for x, y in pixels]

    def avoid_line(self, stroke: Stroke) -> None:
        for path in stroke.paths:
            points = np.clip(np.asarray(path, dtype=float), -1e4, 1e4)
            along = np.append(0, np.cumsum(np.hypot(*np.diff(points, axis=0).T)))
            at = np.linspace(0, along[-1], min(300, int(along[-1] / 8) + 2))
            self.avoid(np.column_stack([np.interp(at, along, column) for column in points.T]), 1)

    def annotate(
        self, pixel: Sequence[float] | Points, text: str, gap: float = 13, **look: Any
    ) -> list[Mark]:
        """A label beside a point, wherever it covers least; or none, if it would cover words."""
        x, y = pixel
        text = fitted(text, 170, style.SMALL)
        places: list[tuple[float, float, Any]] = [
            *((x + side * gap, y + dy, "left" if side > 0 else "right")
              for dy in (0, -15, 15) for side in (1, -1)),
            *((x, y + side * (gap + more), "center") for more in (6, 20) for side in (-1, 1)),
            *((x + side * 5, y + dy, "left" if side > 0 else "right")
              for dy in (-32, 32, -44, 44) for side in (1, -1)),
        ]  # fmt: skip
        labels = [Label(px, py, text, align, style.SMALL, **look) for px, py, align in places]
        free = [label for label in labels if self._has_room(label)]
        if not free:
            return []
        best = min(free, key=self._cost)
        self._words.append(best.box)
        return [best]

    def chart(self, marks: Sequence[Mark], live: Sequence[Mark] = ()) -> Chart:
        keys, height = legend([*marks, *live], self.bottom + 58)
        area = (self.left, self.top, self.right, self.bottom)
        return Chart(height, [*self._frame(), *marks, *keys], live, area)

    def _has_room(self, label: Label) -> bool:
        left, top, right, bottom = label.box
        on_canvas = left >= self.left - 6 and right <= style.WIDTH
        clear_of_axes = top > self.top - 10 and bottom < self.bottom + 6
        return on_canvas and clear_of_axes and not _overlaps(label.box, self._words)

    def _cost(self, label: Label) -> int:
        left, top, right, bottom = label.box
        outside = left < self.left or right > self.right + 12
        outside |= top < self.top - 4 or bottom > self.bottom
        return 1000 * outside + _overlaps(label.box, self._taken)

    def _make_square(self) -> None:
        sizes = (self.right - self.left, self.bottom - self.top)
        axes = (self.x, self.y)
        unit = max((a.high - a.low) / size for a, size in zip(axes, sizes, strict=True))
        self.x, self.y = (
            replace(a, low=(a.low + a.high - unit * s) / 2, high=(a.low + a.high + unit * s) / 2)
            for a, s in zip(axes, sizes, strict=True)
        )

    def _frame(self) -> list[Mark]:
        x_ticks = self.x.ticks(9)
        if widest := max((text_width(text, style.SMALL) for _, text in x_ticks), default=0):
            x_ticks = self.x.ticks(max(2, min(9, int((self.right - self.left) / (widest + 14)))))
        across = [(self.at([(tick, self.y.low)])[0, 0], text) for tick, text in x_ticks]
        up = [(self.at([(self.x.low, tick)])[0, 1], text) for tick, text in self._y_ticks]
        grid = [[(x, self.top), (x, self.bottom)] for x, _ in across]
        grid += [[(self.left, y), (self.right, y)] for y, _ in up]
        corner = [(self.left, self.top), (self.left, self.bottom), (self.right, self.bottom)]
        small: dict[str, Any] = {"size": style.SMALL, "colour": "muted"}
        middle = (self.left + self.right) / 2
        frame: list[Mark] = [
            Stroke(grid, width=1, colour="grid", layer=0),
            Stroke([corner if up else corner[1:]], width=1, colour="muted"),
        ]
        for x, text in across:
            on_canvas = min(x, style.WIDTH - text_width(text, style.SMALL) / 2)
            frame.append(Label(on_canvas, self.bottom + 13, text, **small))
        frame += [Label(self.left - 7, y, text, "right", **small) for y, text in up]
        frame.append(Label(middle, self.bottom + 34, fitted(self.x.label, self.right - self.left)))
        if self.y.label:
            frame.append(Label(4, 11, fitted(self.y.label, style.WIDTH - 8), "left"))
        return frame


def _overlaps(box: Box, others: Iterable[Box]) -> int:
    left, top, right, bottom = box
    return sum(a < right and left < c and b < bottom and top < d for a, b, c, d in others)


def legend(marks: Sequence[Mark], top: float) -> tuple[list[Mark], float]:
    """Centred rows of keys for the marks that have one, and the height that they reach."""
    rows: list[list[tuple[Mark, str, float]]] = []
    keyed = sorted((mark for mark in marks if mark.key), key=lambda m: not isinstance(m, Markers))
    # A class's marker stands for its region too, since it shows the shape as well as the colour.
    firsts = {mark.key: mark for mark in keyed} | {mark.key: mark for mark in reversed(keyed)}
    for mark in list(firsts.values())[:_MOST_KEYS]:
        text = fitted(mark.key or "", style.WIDTH - 60, style.SMALL)
        width = text_width(text, style.SMALL) + 40
        if not rows or sum(entry[2] for entry in rows[-1]) + width > style.WIDTH:
            rows.append([])
        rows[-1].append((mark, text, width))
    drawn: list[Mark] = []
    for number, row in enumerate(rows):
        x, y = (style.WIDTH - sum(entry[2] for entry in row)) / 2 + 5, top + 21 * number
        for mark, text, width in row:
            drawn += [*_swatch(mark, x + 12, y), Label(x + 28, y, text, "left", style.SMALL)]
            x += width
    return drawn, top + 21 * len(rows) - 9


def _swatch(mark: Mark, x: float, y: float) -> list[Mark]:
    match mark:
        case Markers():
            return [
                replace(
                    mark, points=[(x + 4, y)], size=13 if mark.shape == "*" else 9, clipped=False
                )
            ]
        case Stroke(width=width) if width > 10:
            return rings([(x + 3, y)], 15, mark.colour)
        case Stroke():
            return [replace(mark, paths=[[(x - 12, y), (x + 11, y)]], clipped=False)]
        case _:
            return [Fill([rectangle(x - 4, y - 6, x + 10, y + 6)], 0.35, colour=mark.colour)]
