"""A question, its parts and its known wrong answers. Labels and hints are plain text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from math import floor, isfinite
from string import ascii_uppercase

from markupsafe import Markup

from perceptron.engine.arrays import Array, Number
from perceptron.language import labelled, tr
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.numbers import DIGITS, Shown, joined, meaning, show
from perceptron.lesson.figures.marks import Chart
from perceptron.lesson.questions.given import Given

_LONGEST_TYPED = 6  # significant digits; an answer with more may be rounded
_NOISE = 1e-12  # of floating point, as a share of a number's size


@dataclass(frozen=True)
class NumberPart:
    """A number is right if it is within `tolerance` of `value`, or is one of the `roundings`."""

    label: str
    value: Number
    places: int | None = None  # the decimal places that the question asks for
    slack: bool = False  # it follows from rounded numbers, so its last place may be out by one

    @cached_property
    def roundings(self) -> list[Decimal]:
        """The value rounded as asked or as printed, then to one and two more places."""
        if (fewest := self.places) is None:
            shown = show(self.value)
            digits = shown.digits.lstrip("-").replace(".", "").strip("0")
            if shown.exact and shown.denominator == 1 and len(digits) <= _LONGEST_TYPED:
                return []
            fewest = max(0, DIGITS - 1 - Decimal(float(self.value)).adjusted())
        return [_to_places(self.value, places) for places in range(fewest, fewest + 3)]

    @property
    def unit(self) -> Decimal:
        """One in the last place of the first rounding, or 0 where the answer must be exact."""
        exponents = (int(each.as_tuple().exponent) for each in self.roundings)
        return next(map(Decimal(1).scaleb, exponents), Decimal(0))

    @cached_property
    def tolerance(self) -> float:
        """Without slack, a long answer must be as near as the last rounding is sure to be."""
        return float(self.unit if self.slack else self.unit / 200)

    def takes(self, number: float, leeway: float = 0) -> bool:
        within = max(self.tolerance, leeway) + _NOISE * abs(value := float(self.value))
        return abs(number - value) <= within or number in map(float, self.roundings)

    @property
    def shown(self) -> Shown:
        if self.places is None:
            return show(self.value)
        first = self.roundings[0]
        return Shown(Fraction(first), first == meaning(self.value), f"{first:f}")

    @property
    def key(self) -> str:
        """The right answer, as a student would write it."""
        return self.shown.text


@dataclass(frozen=True)
class ListPart:
    """Several numbers, in order. With a `width` they are a matrix, row by row."""

    label: str
    items: tuple[NumberPart, ...]
    width: int = 0

    @property
    def key(self) -> str:
        keys = [item.key for item in self.items]
        if width := self.width:
            keys = [f"({joined(keys[at:][:width])})" for at in range(0, len(keys), width)]
        return f"({joined(keys)})"

    @property
    def blanks(self) -> Iterator[NumberPart]:
        for at, item in enumerate(self.items):
            place = f"{at // self.width + 1}, {at % self.width + 1}" if self.width else at + 1
            yield replace(item, label=f"{self.label} ({place})")


@dataclass(frozen=True)
class ChoicePart:
    """One of the classes, yes or no, or one of a teacher's choices, in the order shown."""

    label: str
    choices: tuple[str, ...]
    right: int
    written: tuple[Markup, ...] = ()  # a teacher's, as HTML
    shuffles: bool = False

    @property
    def key(self) -> str:
        return self.choices[self.right]

    @property
    def letters(self) -> str:
        """Those before a teacher's choices, unless one could be taken for a choice itself."""
        letters = ascii_uppercase[: len(self.written)]
        texts = {each.strip("().").upper() for each in self.choices}
        return letters if texts.isdisjoint(letters) else ""

    def shuffled(self, seed: str) -> "ChoicePart":
        """Sorted by a hash, which no release of Python changes and the old order has no part in."""
        hashes = [sha256(f"{seed} {each}".encode()).digest() for each in self.choices]
        order = sorted(range(len(hashes)), key=hashes.__getitem__)
        choices = tuple(self.choices[at] for at in order)
        written = tuple(self.written[at] for at in order)
        return replace(self, choices=choices, written=written, right=order.index(self.right))


@dataclass(frozen=True)
class WordPart:
    """A word or a few, in any letter case."""

    label: str
    key: str


@dataclass(frozen=True)
class OpenPart:
    """Room to write, which only a person can mark."""

    label: str
    starter: str = ""  # the lines that a program begins from, where one is asked for
    key = ""


@dataclass(frozen=True)
class Inequality:
    """Σ coefficient × unknown ≥ bound, or > where it is strict."""

    coefficients: tuple[Number, ...]
    bound: Number
    strict: bool
    hint: str  # for an answer that breaks it

    def holds(self, numbers: Sequence[float]) -> bool:
        terms = [float(c) * number for c, number in zip(self.coefficients, numbers, strict=True)]
        terms.append(-float(self.bound))
        excess, noise = sum(terms), _NOISE * max(map(abs, terms))
        return isfinite(excess) and (excess > noise if self.strict else excess >= -noise)

    def written(self, names: Sequence[str]) -> str:
        terms = [
            ("− " if factor < 0 else "+ ") + f"{show(abs(factor))} " * (abs(factor) != 1) + name
            for factor, name in zip(self.coefficients, names, strict=True)
            if factor
        ]
        total = re.sub("^− ", "−", " ".join(terms).removeprefix("+ ")) or "0"
        return f"{total} {'>' if self.strict else '≥'} {show(self.bound)}"


Single = NumberPart | ChoicePart | WordPart | OpenPart  # one blank
Part = Single | ListPart
Slip = tuple[str, Sequence[Part]]  # the hint for a known mistake, and the answers that it leads to


@dataclass(frozen=True, eq=False)
class Question:
    """What is costly is made on first use, so use it in the language that it was asked in."""

    kind: str
    statement: Markup  # HTML with MathML. It is complete without the figure.
    parts: Sequence[Part]
    find_solution: Callable[[], Content]
    find_slips: Callable[[], Sequence[Slip]] = tuple
    find_figure: Callable[[], tuple[Chart, str]] | None = None  # with words for a screen reader
    find_shared: Callable[[], Sequence[Markup]] = tuple  # working that others may need too
    given: Given | None = None  # where it states a model of its own
    conditions: Sequence[Inequality] = ()  # any numbers that meet them are as right as its parts
    marks: Fraction = Fraction(1)  # shared equally among its blanks
    source: str = ""  # the paths and formulas that answer a teacher's own, and never a literal
    as_released: Markup | None = None  # its statement before a correction, which still names it
    columns: Sequence[str] = ()  # of a table of steps, which its parts fill row by row
    # Gives such a table again, with each step going on from a student's numbers.
    follow: Callable[["Question", Sequence[Fraction | None]], "Question"] | None = None

    @property
    def is_open(self) -> bool:
        return isinstance(self.parts[0], OpenPart)

    @property
    def starter(self) -> str:
        """Where the answer is a program."""
        return self.parts[0].starter if isinstance(self.parts[0], OpenPart) else ""

    @cached_property
    def blanks(self) -> list[Single]:
        return singles(self.parts)

    @property
    def key(self) -> str:
        return joined(list(map(stated, self.parts)))

    @property
    def rubric(self) -> str:
        """How to mark an answer that differs from the key, where many are right."""
        each = [it.written([part.label for part in self.parts]) for it in self.conditions]
        return tr("Any answer is right if {conditions}.", conditions=joined(each)) if each else ""

    @property
    def text(self) -> str:
        """What tells it from another question: its statement, and any choices in their order."""
        choices = (part.written for part in self.parts if isinstance(part, ChoicePart))
        return "".join([self.as_released or self.statement, *map("".join, choices)])

    def shuffled(self, seed: str) -> "Question":
        """With its choices in one student's order, unless their order matters."""
        parts = [
            part.shuffled(seed) if isinstance(part, ChoicePart) and part.shuffles else part
            for part in self.parts
        ]
        return self if parts == list(self.parts) else replace(self, parts=parts)

    @property
    def slips(self) -> Iterator[tuple[str, dict[int, Part]]]:
        """Each hint, with the parts that its slip gets wrong, by their place."""
        for hint, parts in self.find_slips():
            pairs = enumerate(zip(parts, self.parts, strict=True))
            if wrong := {at: own for at, (own, key) in pairs if not passes_for(own, key)}:
                yield hint, wrong

    @cached_property
    def working(self) -> Markup:
        return html(self.find_solution())

    @cached_property
    def solution(self) -> Markup:
        """A teacher's working need not say what the answer is, so that goes before it."""
        if self.kind != "question" or self.is_open:
            return self.working
        first, *others = self.parts
        answer: Content = self.key if others else first.key
        if isinstance(first, ChoicePart) and first.written and not others:
            answer = first.written[first.right]
        said = tag("p", labelled(tr("Answer"), tag("b", answer)))
        return html([said, self.find_shared(), self.working])


def singles(parts: Iterable[Part]) -> list[Single]:
    """One for each blank, in the key's order."""
    return [it for part in parts for it in (part.blanks if isinstance(part, ListPart) else [part])]


def passes_for(answer: Part, right: Part) -> bool:
    """Whether a slip's answer, exact or as it would be written, is marked right all the same."""
    pairs = list(zip(numbers_in([right]), numbers_in([answer]), strict=False))
    taken = (key.takes(float(it.value)) or key.takes(float(it.shown.value)) for key, it in pairs)
    return all(taken) if pairs else answer == right


def stated(part: Part) -> str:
    """A part with its answer, such as "ŷ ≈ 0.73"."""
    if isinstance(part, NumberPart | ListPart):
        is_exact = all(each.shown.exact for each in numbers_in([part]))
        return f"{part.label} {'=' if is_exact else '≈'} {part.key}"
    return labelled(part.label, part.key)


def _to_places(number: Number, places: int) -> Decimal:
    """Halves go away from zero, as at school."""
    units = floor(abs(meaning(number)) * 10**places + Fraction(1, 2))
    return Decimal(-units if number < 0 else units).scaleb(-places)


def number(label: object, value: Number, places: int = 2, *, slack: bool = True) -> NumberPart:
    """Exact where it has no more than so many places, and otherwise rounded to them."""
    shown = show(value)
    if shown.exact and 10**places % shown.value.denominator == 0:
        return NumberPart(str(label), shown.value)
    return NumberPart(str(label), value, places, slack)


def numbers(label: object, values: Array, places: int = 2) -> Part:
    items = tuple(number(label, value, places) for value in values)
    return items[0] if len(items) == 1 else ListPart(str(label), items)


def numbers_in(parts: Sequence[Part]) -> list[NumberPart]:
    items = (n for part in parts for n in (part.items if isinstance(part, ListPart) else [part]))
    return [each for each in items if isinstance(each, NumberPart)]
