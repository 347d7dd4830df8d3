"""The one look of every figure. These are the light colours; the stylesheet has the dark ones."""

from collections.abc import Callable
from typing import TypeVar

_T = TypeVar("_T")
COLOURS = {
    "ink": "#1f2733",
    "muted": "#5b6675",
    "grid": "#dfe3ea",
    "paper": "#ffffff",
    "red": "#c7362c",
    "blue": "#1f68d1",
    "amber": "#9c5c00",
    "green": "#127a4b",
    "purple": "#8347c9",
    "teal": "#087c8f",
    "pink": "#c23383",
}
WIDTH = 440  # narrow, so that the text can still be read at a phone's width
TEXT = 14.5
MEDIUM = 13.5  # ticks, legends and the labels of points
SMALL = 12.5  # in diagrams, where room is short
TINT = 0.13

_CROSS = ((-18.4, 0.6), (18.4, 0.6), (45, 0.27))  # one arm of four
SHAPES: dict[str, list[tuple[float, float]]] = {
    "s": [(45 + 90 * n, 0.636) for n in range(4)],
    "D": [(90 * n, 0.6) for n in range(4)],
    "^": [(0, 0.575), (135, 0.813), (225, 0.813)],
    "v": [(180, 0.575), (315, 0.813), (45, 0.813)],
    "P": [(bearing + 90 * n, reach) for n in range(4) for bearing, reach in _CROSS],
    "X": [(bearing + 90 * n + 45, reach) for n in range(4) for bearing, reach in _CROSS],
    "*": [(36 * n, 0.24 if n % 2 else 0.6) for n in range(10)],
}
"""The corners of a marker of size 1, by bearing from straight up and distance. "o" is round."""


def _in_turn(*choices: _T) -> Callable[[int], _T]:
    return lambda index: choices[index % len(choices)]


# Classes differ by shape as well as colour, for print and for colour-blind readers.
class_colour = _in_turn("red", "blue", "amber", "green", "purple", "teal", "pink")
class_shape = _in_turn("s", "o", "^", "D", "v", "P", "X", "*")
line_colour = _in_turn("blue", "amber", "green", "purple", "red", "teal", "pink")
line_dash = _in_turn((), (7, 4), (2, 3), (9, 3, 2, 3), (12, 4), (4, 4))
