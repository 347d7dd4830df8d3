"""How much room words take in a figure, and how they are cut or broken to fit."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from itertools import accumulate

from perceptron.lesson.explain import style

_LONGEST_LINE = 200  # characters; no more could fit across a figure
_BREAK = re.compile(r"[\s_/\u2e80-\u9fff\uff0c]|(?<=\w)-")  # a line may end after one of these


def text_width(text: str, size: float = style.TEXT) -> float:
    """A generous estimate: the reader's browser chooses the font."""
    return size * sum(_ems(text))


def widest(texts: Iterable[str], most: float) -> float:
    """The width of a column of names in small type, up to `most`."""
    widths = (text_width(text[:_LONGEST_LINE], style.SMALL) for text in texts)
    return min(most, max(widths, default=0))


def _ems(text: str) -> list[float]:
    """Each character's width, as a share of the font's size."""
    is_east_asian = not text.isascii() and any(map(_is_wide, text))
    return [_em(character, is_east_asian) for character in text]


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


@cache
def _em(character: str, in_east_asian: bool) -> float:
    if (kind := unicodedata.category(character)) in ("Mn", "Me", "Cf"):  # accents, and invisibles
        return 0
    if in_east_asian and kind[0] in "PS" and unicodedata.east_asian_width(character) == "A":
        return 1.0  # such fonts set “ ” and ≈ in a full square
    letter = unicodedata.normalize("NFD", character)[0]
    if _is_wide(character) or letter in "mwMW@%…—ÆŒæœЖМФШЩЫЮжфшщю":
        return 1.0
    if letter in " iljtfr-.,:;'|!()\N{NARROW NO-BREAK SPACE}" or "₀" <= letter <= "₉":
        return 0.39
    return 0.72 if letter.isupper() or letter in "−+=≈×<>≥≤мы" else 0.62


def _fitting(text: str, width: float, size: float) -> int:
    """How many of its characters fit."""
    return bisect_right(list(accumulate(_ems(text[:_LONGEST_LINE]))), width / size + 1e-9)


def fitted(text: str, width: float, size: float = style.TEXT) -> str:
    """The text, cut short if it would not fit."""
    if _fitting(text, width, size) == len(text):
        return text
    return f"{text[: _fitting(text, width - text_width('…', size), size)].rstrip()}…"


def wrapped(text: str, width: float, size: float = style.TEXT) -> list[str]:
    """The text on one line, or on two."""
    count = _fitting(text, width, size)
    if count == len(text):
        return [text]
    if breaks := [found.end() for found in _BREAK.finditer(text, 1, count + text[count].isspace())]:
        cut, hyphen = breaks[-1], ""
    else:  # within a word, leaving no letter alone
        cut = max(1, min(_fitting(text, width - text_width("-", size), size), len(text) - 3))
        hyphen = "-"
    return [text[:cut].rstrip() + hyphen, fitted(text[cut:].lstrip(), width, size)]
