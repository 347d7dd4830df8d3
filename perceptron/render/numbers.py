"""Numbers as a page prints them, each knowing whether it was rounded."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache

import numpy as np

from perceptron.engine.activations import Array, Number
from perceptron.render.text import elided

DIGITS = 4
"""Significant digits in a rounded number, unless a worked line needs more to come out right."""
ALL_DIGITS = 17
_IN_FULL = (8, 6)  # a fraction, or a float, with no more digits than this is not rounded
_MOST_ITEMS = 12
_ABOUT = "≈\N{NARROW NO-BREAK SPACE}"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Shown:
    text: str
    value: Fraction  # what a reader takes the text to mean
    exact: bool

    def __str__(self) -> str:
        return self.text if self.exact else _ABOUT + self.text

    @property
    def relation(self) -> str:
        return "=" if self.exact else "≈"

    @property
    def operand(self) -> str:
        """The text as it stands after an operator: in brackets if it has a sign of its own."""
        bare = not self.text.startswith("−") and "×10" not in self.text
        return self.text if bare else f"({self.text})"


def meaning(number: Number) -> Fraction:
    """A float stands for its shortest decimal, which is what Python prints."""
    if isinstance(number, float):
        return Fraction(repr(float(number)))
    return number if isinstance(number, Fraction) else Fraction(int(number))


@lru_cache(maxsize=4096, typed=True)
def show(number: Number, digits: int = DIGITS) -> Shown:
    """In full where that is short, as a fraction where that is, and otherwise rounded."""
    value = meaning(number)
    full = rounded(value, max(digits, _IN_FULL[isinstance(number, float)]))
    if full.exact:
        return full
    if value.denominator < 100 and abs(value.numerator) < 1000:
        return Shown(str(value).replace("-", "−"), value, exact=True)
    return rounded(value, digits)


def rounded(number: Number, digits: int = DIGITS, whole: int = 12) -> Shown:
    """To significant digits, halves away from zero as at school. Up to `whole` whole ones stay."""
    value = meaning(number)
    if abs(value) < 10**whole:
        digits = max(digits, len(str(abs(int(value)))))
    context = Context(prec=digits, rounding=ROUND_HALF_UP)
    decimal = context.divide(Decimal(value.numerator), value.denominator).normalize(context)
    if -6 < decimal.adjusted() < whole:
        text = f"{decimal:f}"
    else:
        mantissa = decimal.scaleb(-decimal.adjusted(), context)
        text = f"{mantissa:f}×10{superscript(decimal.adjusted())}"
    return Shown(text.replace("-", "−"), Fraction(decimal), Fraction(decimal) == value)


def digits_to_tell(number: Number, others: Iterable[Number]) -> int:
    """Enough digits to see on which side of each of the others a number lies."""
    digits = DIGITS
    for other in others:
        while digits < 60 and not _keeps_order(number, other, digits):
            digits += 1
    return digits


def _keeps_order(a: Number, b: Number, digits: int) -> bool:
    for style in (show, rounded):
        x, y = style(a, digits).value, show(b, digits).value
        if a != b and (x == y or (x < y) != (a < b)):
            return False
    return True


def percent(share: Number, digits: int = 0) -> Shown:
    """To one decimal, but never so that it looks like all or none when it is not."""
    hundredfold = meaning(share) * 100
    digits = digits or (3 if abs(hundredfold) >= 10 else 2)
    while (shown := rounded(hundredfold, digits)).value == 100 and not shown.exact:
        digits += 1
    return Shown(f"{shown.text}%", shown.value / 100, shown.exact)


def equals(name: str, number: Number | Array, digits: int = DIGITS) -> str:
    text, exact = _together(np.atleast_1d(np.asarray(number)).tolist(), _MOST_ITEMS, digits)
    return f"{name} {'=' if exact else '≈'} {text}"


def vector(numbers: Array, most: int = _MOST_ITEMS, digits: int = DIGITS) -> str:
    """One number alone, or several in brackets."""
    text, exact = _together(numbers.tolist(), most, digits)
    return text if exact else _ABOUT + text


def _together(numbers: list[Number], most: int, digits: int) -> tuple[str, bool]:
    shown = [show(number, digits) for number in numbers[:most]]
    text = ", ".join(elided([each.text for each in shown], len(numbers)))
    return text if len(numbers) == 1 else f"({text})", all(each.exact for each in shown)


def subscript(*indices: int) -> str:
    return ("," if max(indices) > 9 else "").join(map(str, indices)).translate(_SUBSCRIPTS)


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)
