"""What typed text means: 0.1 is one tenth, and `no` is false only where a flag is expected."""

import numbers
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, PlainValidator, WithJsonSchema

from perceptron import limits
from perceptron.faults import Key, SpecError, quoted

T = TypeVar("T")

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)"
NUMBER = rf"[-+]?{_DECIMAL}(?:[eE]([-+]?[0-9]+)|\s*/\s*[-+]?{_DECIMAL})?"
_NUMBER_SCHEMA = {"anyOf": [{"type": "number"}, {"type": "string", "pattern": f"^{NUMBER}$"}]}
_YES, _NO = ("yes", "true", "on", "y", "1"), ("no", "false", "off", "n", "0")
FLAGS = {word: word in _YES for word in _YES + _NO}


def read_at(key: Key, read: Callable[[Any], T], value: object) -> T:
    """Read a value. What is wrong with it becomes a fault at this key."""
    try:
        return read(value)
    except ValueError as error:
        raise SpecError(key, str(error)) from None


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, dict):
        raise ValueError("Expected one value, not a mapping. Put quotes round text with a colon.")
    if isinstance(value, list | tuple):
        raise ValueError("Expected one value, not a list. Put quotes round text with brackets.")
    return str(value)


def one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text).strip()


def as_line(value: object) -> str:
    """Text for a name or a label: one line, with nothing unprintable in it."""
    if not (line := one_line(as_text(value))):
        raise ValueError("A value is missing here. A # starts a comment unless it is in quotes.")
    if excess := limits.LABEL.excess(len(line)):
        raise ValueError(excess)
    return line


def is_number(text: str) -> bool:
    return re.fullmatch(NUMBER, text.strip().replace("−", "-")) is not None


def as_number(value: object) -> Fraction:
    """Exactly the number that was typed. A float from Python means its shortest decimal."""
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = as_line(value).replace("−", "-")
    if excess := limits.DIGITS.excess(sum(map(str.isdigit, text))):
        raise ValueError(excess)
    if not (match := re.fullmatch(NUMBER, text)):
        comma = re.fullmatch(r"[-+]?[0-9]+,[0-9,.]+", text)
        fix = "Use a decimal point and no commas." if comma else "Write it as 2, -0.5, 1/3 or 1e-3."
        raise ValueError(f"{quoted(text)} is not a number. {fix}")
    if excess := limits.EXPONENT.excess(abs(int(match[1] or 0))):
        raise ValueError(excess)
    top, _, bottom = text.partition("/")
    if not (divisor := Fraction(bottom or 1)):
        raise ValueError(f"{quoted(text)} divides by zero.")
    return Fraction(top) / divisor


def as_whole(value: object) -> int:
    if (number := as_number(value)).denominator != 1:
        raise ValueError(f"{quoted(value)} is not a whole number.")
    return number.numerator


def as_word(value: object) -> str:
    return as_line(value).casefold()


def as_flag(value: object) -> bool:
    if (word := as_word(value)) not in FLAGS:
        raise ValueError(f"Expected yes or no, not {quoted(value)}.")
    return FLAGS[word]


def as_amount(value: object) -> Fraction:
    """An input's value: a number, or yes or no for 1 or 0."""
    return Fraction(FLAGS[word]) if (word := as_word(value)) in FLAGS else as_number(value)


def none_for(word: str, kind: Any) -> BeforeValidator:
    """One word stands for None, where any other value is of this kind."""
    takes = kind | Literal[word] | None
    return BeforeValidator(lambda it: None if str(it).strip().casefold() == word else it, takes)


def at_most(limit: limits.Limit) -> AfterValidator:
    """Holds a count, or the length of a list or a mapping, to a limit."""

    def check(value: Any) -> Any:
        limit.check(value if isinstance(value, int) else len(value), ())
        return value

    return AfterValidator(check)


def _rising(ends: tuple[Fraction, Fraction]) -> tuple[Fraction, Fraction]:
    if ends[0] >= ends[1]:
        raise SpecError((), "`range` goes from the lower number to the higher.")
    return ends


class _OneOrMore(BeforeValidator):
    def __get_pydantic_json_schema__(self, core: Any, handler: Any) -> Any:
        several = handler(core)
        return {"anyOf": [several, several["items"]]}


_SCALAR_SCHEMA = WithJsonSchema({"type": ["string", "number", "boolean"]})
_FLAG_SCHEMA = WithJsonSchema({"anyOf": [{"type": "boolean"}, {"enum": ["yes", "no"]}]})

Number = Annotated[Fraction, PlainValidator(as_number), WithJsonSchema(_NUMBER_SCHEMA)]
Range = Annotated[tuple[Number, Number], AfterValidator(_rising)]
Whole = Annotated[int, BeforeValidator(as_whole)]
Flag = Annotated[bool, BeforeValidator(as_flag), _FLAG_SCHEMA]
Line = Annotated[str, BeforeValidator(as_line), _SCALAR_SCHEMA]
Text = Annotated[str, BeforeValidator(as_text), _SCALAR_SCHEMA]
AnyCase = BeforeValidator(as_word)
OneOrMore = _OneOrMore(lambda value: value if isinstance(value, list) else [value])
