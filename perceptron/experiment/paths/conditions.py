"""What a result should be: for `expect`, a lab's `goal` and `homework.require` alike."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from typing import Any

from perceptron import limits
from perceptron.experiment.paths.formulas import NoValue, Tree, evaluate
from perceptron.experiment.results import Results
from perceptron.faults import Key, SpecError, quoted
from perceptron.read.spec.scalars import as_flag, as_number, as_word, is_number

_BOUNDS = re.compile(r"at least (.+)|at most (.+)|between (.+?) and (.+)")


@dataclass(frozen=True)
class Condition:
    key: Key
    wanted: Any

    @property
    def path(self) -> str:
        """Or a formula."""
        return ".".join(map(str, self.key))

    def miss(self, tree: Tree) -> str:
        """What is amiss, or nothing if it holds. Raises a ValueError if it cannot be judged."""
        got, wanted = evaluate(tree, self.path), self.wanted
        if _matches(got, wanted):
            return ""
        cause = f"`{self.path}` is {written(got)}, but the spec expects {written(wanted)}."
        is_decimal = isinstance(wanted, str) and is_number(wanted) and "." in wanted
        may_be_rounded = is_decimal and "/" not in wanted and isinstance(got, Fraction | float)
        if may_be_rounded and _matches(got, f"~{wanted}"):
            return f"{cause} To allow for rounding, write ~{wanted}."
        return cause


def conditions(asked: Mapping[str, Any], under: Key = ()) -> Iterator[Condition]:
    for name, wanted in asked.items():
        if isinstance(wanted, dict) and wanted:
            yield from conditions(wanted, (*under, name))
        else:
            yield Condition((*under, name), wanted)


def bounds(wanted: object) -> tuple[Fraction | None, Fraction | None] | None:
    """The least and the most, where there is one. Both ends count."""
    words = " ".join(wanted.casefold().split()) if isinstance(wanted, str) else ""
    if not words.startswith(("at ", "between")):
        return None
    if not (found := _BOUNDS.fullmatch(words)):
        forms = "`at most 2`, `at least 2` or `between 1 and 2`"
        raise ValueError(f"Write {quoted(wanted)} as {forms}.")
    ends = found[1] or found[3], found[2] or found[4]
    low, high = (as_number(end) if end else None for end in ends)
    if low is not None and high is not None and low > high:
        raise ValueError(f"No number is {quoted(wanted)}. Put the lower one first.")
    return low, high


def _matches(got: Any, wanted: Any) -> bool:
    if isinstance(got, str) and isinstance(wanted, str) and as_word(got) == as_word(wanted):
        return True  # a class may be called "at least 5"
    if not isinstance(got, str) and (ends := bounds(wanted)):
        return _is_within(got, *ends)
    if isinstance(got, list) or isinstance(wanted, list):
        got, wanted = (each if isinstance(each, list) else [each] for each in (got, wanted))
        return len(got) == len(wanted) and all(map(_matches, got, wanted))
    if isinstance(got, dict | str) or isinstance(wanted, dict):
        return bool(got == wanted)
    if isinstance(got, bool):
        return got == as_flag(wanted)
    if wanted.startswith(("~", "≈")):
        number, text = as_number(wanted[1:]), wanted[1:].replace("−", "-")
        try:
            last_place = Fraction(10) ** int(Decimal(text).as_tuple().exponent)
        except InvalidOperation:
            raise ValueError("After ~, write a decimal such as ~0.33.") from None
        return abs(Fraction(got) - number) <= last_place / 2
    if isinstance(got, float):
        return math.isclose(got, as_number(wanted), rel_tol=1e-9, abs_tol=1e-9)
    return bool(got == as_number(wanted))


def _is_within(got: Any, low: Fraction | None, high: Fraction | None) -> bool:
    """Names, such as `features`, are counted. Of a list of numbers, each must be within."""
    if isinstance(got, list) and got and isinstance(got[0], str):
        got = len(got)
    if isinstance(got, list):
        return all(_is_within(each, low, high) for each in got)
    if isinstance(got, bool | dict | str):
        raise ValueError(f"A bound is for numbers, and this is {written(got)}.")
    nearest = min(got if low is None else max(got, low), math.inf if high is None else high)
    return math.isclose(got, nearest) if isinstance(got, float) else bool(got == nearest)


def written(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join([*map(written, value[:20]), *['…'] * (len(value) > 20)])}]"
    if isinstance(value, dict):
        return f"a mapping of {', '.join(list(value)[:20]) or 'nothing'}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Fraction | float):
        short = f"{float(value):.12g}"
        simple = isinstance(value, Fraction) and value.denominator < 10**5
        return str(value) if simple and Fraction(short) != value else short
    return str(value)


def misses(results: Results, tree: Tree) -> Iterator[SpecError]:
    """Holds a run to what its spec expects. Its `values` too must all be worked out."""
    for value in tree.get("values", {}).values():
        try:
            value()
        except SpecError as error:
            yield error
    expected = list(conditions(results.spec.expect))
    if excess := limits.EXPECTATIONS.excess(len(expected)):
        yield SpecError(("expect",), excess)
        return
    for condition in expected:
        try:
            if cause := condition.miss(tree):
                yield SpecError(("expect", *condition.key), cause)
        except NoValue as error:
            yield error
        except ValueError as error:
            yield SpecError(("expect", *condition.key), str(error))

    foreseen = {condition.path.casefold() for condition in expected}
    others = [(("compare", name), other) for name, other in results.compare.items()]
    for key, run in [((), results), *others]:
        path = ".".join([*key, "train.outcome"])
        if run.training and run.training.outcome == "diverged" and path.casefold() not in foreseen:
            cure = "Give a smaller `rate`, smaller starting weights, or `scale: standard`."
            if run.spec.train and run.spec.train.rate:
                cure = "Lower `rate`, or leave it out to get a stable one."
            cause = f"Training diverged in epoch {run.training.epochs}"
            cause += ": each update overshot further than the last."
            lesson = f"If diverging is the lesson, put `{path}: diverged` under `expect`."
            yield SpecError((*key, "train", "rate"), f"{cause} {cure} {lesson}")
