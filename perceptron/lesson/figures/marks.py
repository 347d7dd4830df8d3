"""A figure as plain data: marks on a canvas, in pixels from the top left.

Nothing here draws. So a slider's frames can say how marks move without one figure being drawn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import cos, radians, sin
from typing import Any, Literal, Protocol

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.lesson.explain import style
from perceptron.lesson.figures.geometry import Box, Coordinates, Point, arrowhead
from perceptron.lesson.figures.lettering import text_width, wrapped


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    colour: str = "ink"
    layer: float = 3  # higher is nearer the reader
    clipped: bool = False  # to the plotting area
    key: str | None = None  # its entry in the legend
    quantity: str = ""  # the keys of the numbers that light it


@dataclass(frozen=True, eq=False)
class Stroke(Mark):
    paths: Sequence[Coordinates]
    width: float = 2
    dash: tuple[float, ...] = ()
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Fill(Mark):
    paths: Sequence[Coordinates]
    opacity: float = 1
    layer: float = field(default=1, kw_only=True)


@dataclass(frozen=True, eq=False)
class Disc(Mark):
    x: float
    y: float
    radius: float
    width: float = 2
    layer: float = field(default=4, kw_only=True)


@dataclass(frozen=True, eq=False)
class Markers(Mark):
    points: Coordinates
    shape: str = "o"
    size: float = 9
    hollow: bool = False
    layer: float = field(default=5, kw_only=True)

    @property
    def paints(self) -> tuple[str, str, float]:
        """The fill, the outline's colour and the outline's width."""
        colour, paper = style.COLOURS[self.colour], style.COLOURS["paper"]
        return (paper, colour, 1.6) if self.hollow else (colour, paper, 0.7)

    @property
    def outline(self) -> list[tuple[float, float]]:
        """The corners about its centre, for any shape but the round one."""
        turns = ((radians(angle), self.size * reach) for angle, reach in style.SHAPES[self.shape])
        return [(reach * sin(turn), -reach * cos(turn)) for turn, reach in turns]


@dataclass(frozen=True, eq=False)
class Label(Mark):
    x: float
    y: float  # of its middle
    text: str
    align: Literal["left", "center", "right"] = "center"
    size: float = style.TEXT
    bold: bool = False
    layer: float = field(default=7, kw_only=True)

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.size

    @property
    def box(self) -> Box:
        width = text_width(self.text, self.size) * (1.06 if self.bold else 1)
        left = self.x - width * {"left": 0, "center": 0.5, "right": 1}[self.align]
        return left, self.y - 0.6 * self.size, left + width, self.y + 0.6 * self.size

    def within(self, width: float) -> list["Label"]:
        """On up to two lines, centred where it stands."""
        lines = wrapped(self.text, width, self.size)
        top, pitch = self.y - (len(lines) - 1) * self.size * 0.58, self.size * 1.16
        return [replace(self, y=top + n * pitch, text=line) for n, line in enumerate(lines)]


@dataclass(frozen=True, eq=False)
class Chart:
    height: float
    marks: Sequence[Mark]
    live: Sequence[Mark] = ()  # the marks that a frame can change
    area: Box = (0, 0, 0, 0)  # inside the axes


class View(Protocol):
    """A figure that a player can move."""

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        """What depends on the weights and the input: always as many marks, of the same kinds."""

    def chart(self, marks: Sequence[Mark]) -> Chart:
        """The whole figure, with those marks in it."""


def at_moment(marks: Iterable[Mark], *moments: str) -> list[Mark]:
    """The same marks, to be lit only by numbers of these moments."""
    return [
        replace(mark, quantity=" ".join(q + at for q in mark.quantity.split() for at in moments))
        for mark in marks
    ]


def arrow(start: Point, end: Point, head: float = 0, **look: Any) -> list[Mark]:
    tail, tip = np.array(start, dtype=float), np.array(end, dtype=float)
    length = np.hypot(*(tip - tail))
    point = arrowhead(tail, tip, min(head or 6 + look.get("width", 2), length))
    shaft = Stroke([[tail, point[1:].mean(axis=0)]] if length else [], **look)
    return [shaft, Fill([point], colour=shaft.colour, layer=shaft.layer, clipped=shaft.clipped)]


def dots(points: Coordinates, size: float, **look: Any) -> Stroke:
    """Discs, each the round end of a tiny thick line, so that one path moves them all."""
    return Stroke([[(x, y), (x + 0.1, y)] for x, y in np.asarray(points).tolist()], size, **look)


def rings(points: Coordinates, size: float, colour: str = "ink", **look: Any) -> list[Mark]:
    """Each is a disc with a blank one on top, so larger rings lie lower and cover no others."""
    layer = 2 - size / 100
    return [
        dots(points, size, colour=colour, layer=layer, **look),
        dots(points, size - (3 if colour == "ink" else 7), colour="paper", layer=layer),
    ]
