"""The one look of every figure. These are the light colours; the stylesheet has the dark ones."""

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
TEXT = 14.0
SMALL = 12.5
TINT = 0.13

_CLASS_COLOURS = ("red", "blue", "amber", "green", "purple", "teal", "pink")
_CLASS_SHAPES = ("s", "o", "^", "D", "v", "P", "X", "*")
_LINE_COLOURS = ("blue", "amber", "green", "purple", "red", "teal", "pink")
_LINE_DASHES = ((), (7, 4), (2, 3), (9, 3, 2, 3), (12, 4), (4, 4))


def class_colour(index: int) -> str:
    return _CLASS_COLOURS[index % len(_CLASS_COLOURS)]


def class_shape(index: int) -> str:
    """Classes differ by shape as well as colour, for print and for colour-blind readers."""
    return _CLASS_SHAPES[index % len(_CLASS_SHAPES)]


def line_colour(index: int) -> str:
    return _LINE_COLOURS[index % len(_LINE_COLOURS)]


def line_dash(index: int) -> tuple[float, ...]:
    return _LINE_DASHES[index % len(_LINE_DASHES)]
