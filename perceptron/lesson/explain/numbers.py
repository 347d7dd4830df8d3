"""Numbers as a page prints them, each knowing whether it was rounded."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

from perceptron.language import current_language, grouped, semicolon, times_sign, tr

Number = Fraction | float  # as the engine has it, but a cached lesson comes here without numpy

DIGITS = 4
"""Significant digits in a rounded number, unless a worked line needs more to come out right."""

ALL_DIGITS = 17
TRUSTED_DIGITS = 13
"""Of a float, after a few sums. On paper, 0.30000000000000004 is 0.3."""

_FRACTION_IN_FULL, _FLOAT_IN_FULL = 8, 6  # with no more digits than this, it is not rounded
_WHOLE = 12  # digits before the point that are never rounded
ABOUT = "≈\N{NARROW NO-BREAK SPACE}"
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Shown:
    """A number's printed form: digits × 10^power ÷ denominator, as a percentage or not."""

    value: Fraction  # what a reader takes it to mean
    exact: bool
    digits: str  # in Python's spelling, such as "-0.25"
    power: int = 0
    denominator: int = 1
    is_percentage: bool = False
    is_grouped: bool = False  # in thousands

    @property
    def numeral(self) -> str:
        """The digits, in the reader's language."""
        whole, point, decimals = self.digits.partition(".")
        if self.is_grouped and len(whole) > 3:
            whole = grouped(int(whole))
        return whole.replace("-", "−") + (point and current_language().decimal_mark) + decimals

    @property
    def text(self) -> str:
        text = self.numeral
        if self.power:
            text += f"{times_sign()}10{superscript(self.power)}"
        if self.denominator != 1:
            text += f"/{self.denominator}"
        return tr("{number}%", number=text) if self.is_percentage else text

    @property
    def relation(self) -> str:
        return "=" if self.exact else "≈"

    @property
    def is_negative(self) -> bool:
        return self.value.numerator < 0

    @property
    def needs_brackets(self) -> bool:
        """After an operator, where its own sign or × would be misread."""
        return self.is_negative or bool(self.power)

    def __str__(self) -> str:
        return self.text if self.exact else ABOUT + self.text


def meaning(number: Number) -> Fraction:
    """A float stands for its shortest decimal, which is what Python prints."""
    if isinstance(number, float):
        return Fraction(Decimal(repr(float(number))))
    return number if isinstance(number, Fraction) else Fraction(int(number))


@lru_cache(maxsize=4096, typed=True)
def show(number: Number, digits: int = DIGITS) -> Shown:
    """In full where that is short, as a fraction where that is, and otherwise rounded."""
    value, is_float = _on_paper(number, digits), isinstance(number, float)
    in_full = rounded(value, max(digits, _FLOAT_IN_FULL if is_float else _FRACTION_IN_FULL))
    if not in_full.exact and value.denominator < 100 and abs(value.numerator) < 1000:
        return Shown(value, True, str(value.numerator), denominator=value.denominator)
    return in_full if in_full.exact else rounded(value, digits)


def rounded(number: Number, digits: int = DIGITS, whole: int = _WHOLE) -> Shown:
    """To significant digits, halves away from zero. Below 10^`whole`, only decimals are rounded."""
    decimal = _nearest(value := meaning(number), digits, whole)
    power = 0 if -6 < decimal.adjusted() < whole else decimal.adjusted()
    printed, text = Fraction(decimal), f"{decimal.scaleb(-power, Context(digits + whole)):f}"
    return Shown(printed, printed == value, text, power)


def brief(number: Number, digits: int) -> Shown:
    """As `rounded`, for a result: a float's own error earns no ≈."""
    return rounded(_on_paper(number, digits), digits)


def significant(number: Number, digits: int) -> Shown:
    """As `rounded`, but before the point too: to two digits, 53614 is 54000."""
    nearest = rounded(_on_paper(number, digits), digits, whole=0)
    return replace(rounded(nearest.value, digits), exact=nearest.exact)


def as_count(number: Shown) -> Shown:
    """Grouped, as 10,000 is. Numbers in formulas and lists are not, nor inputs such as 1990."""
    return replace(number, is_grouped=True)


def _on_paper(number: Number, digits: int) -> Fraction:
    """Without a float's error, where that is all that keeps it from being a short decimal."""
    value = meaning(number)
    if isinstance(number, float) and digits < TRUSTED_DIGITS and abs(number) < 10**TRUSTED_DIGITS:
        trusted = _nearest(value, TRUSTED_DIGITS)
        return Fraction(trusted) if _nearest(trusted, _FLOAT_IN_FULL) == trusted else value
    return value


def _nearest(value: Fraction | Decimal, digits: int, whole: int = _WHOLE) -> Decimal:
    top, bottom = value.as_integer_ratio()
    if (size := abs(top) // bottom) < 10**whole:
        digits = max(digits, len(str(size)))
    context = Context(digits, ROUND_HALF_UP)
    return context.divide(top, bottom).normalize(context)


def digits_to_tell(number: Number, others: Iterable[Number]) -> int:
    """Enough digits to see on which side of each of the others a number lies."""

    def keeps_order(other: Number) -> bool:
        edge, own = show(other, digits).value, (it(number, digits).value for it in (show, rounded))
        return all(each < edge if number < other else each > edge for each in own)

    digits = DIGITS
    for other in others:
        while other != number and digits < 60 and not keeps_order(other):
            digits += 1
    return digits


def percent(share: Number, digits: int = 0) -> Shown:
    """To one decimal, but never so that it looks like all or none when it is not."""
    hundredfold = _on_paper(share, digits) * 100
    digits = digits or (3 if abs(hundredfold) >= 10 else 2)
    while (shown := rounded(hundredfold, digits)).value == 100 and not shown.exact:
        digits += 1
    return Shown(shown.value / 100, shown.exact, shown.digits, shown.power, is_percentage=True)


def equals(name: object, number: Any, digits: int = DIGITS) -> str:
    text = vector(number, digits=digits)
    return f"{name} {'≈' if text.startswith(ABOUT) else '='} {text.removeprefix(ABOUT)}"


def vector(numbers: Any, most: int = 12, digits: int = DIGITS, *, exact: bool = True) -> str:
    """One number alone, or several in brackets. Unless `exact`, they are rounded already."""
    numbers = numbers.tolist() if hasattr(numbers, "tolist") else numbers
    numbers = numbers if isinstance(numbers, list | tuple) else [numbers]
    shown = [show(number, digits) for number in numbers[:most]]
    text = joined([each.text for each in shown], len(numbers))
    about = "" if exact and all(each.exact for each in shown) else ABOUT
    return about + (text if len(numbers) == 1 else f"({text})")


def joined(numbers: list[str], total: int = 0) -> str:
    """Printed numbers in a row, with an ellipsis if they are only the first of `total`."""
    more = ["…"] if total > len(numbers) else []
    gap = semicolon() if current_language().list_mark == ";" else ", "
    return gap.join([*numbers, *more])


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)
