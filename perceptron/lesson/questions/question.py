"""A question, its parts and its known wrong answers. Labels and hints are plain text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from hashlib import sha256
from math import floor, isfinite
from string import ascii_uppercase

from markupsafe import Markup

from perceptron.engine.arrays import Array, Number
from perceptron.language import labelled, sentences, tr, tr_plural
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.numbers import DIGITS, Shown, joined, meaning, show
from perceptron.lesson.figures.marks import Chart
from perceptron.lesson.questions.given import Given

_LONGEST_TYPED = 6  # significant digits; an answer with more may be rounded
NOISE = 1e-12  # of floating point, as a share of a number's size
WORD_GAP = re.compile(r"(?<=[^\W\d_]{2})[- ](?=[^\W\d_]{2})")  # and not a minus, as in w-b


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
        if self.places is not None:
            fewest = self.places
        elif is_short(self.value):
            return []
        else:
            fewest = max(0, DIGITS - 1 - Decimal(float(self.value)).adjusted())
        return [_to_places(self.value, places) for places in range(fewest, fewest + 3)]

    @property
    def tolerance(self) -> float:
        """Without slack, a long answer must be as near as the last rounding is sure to be."""
        if not self.roundings:
            return 0
        unit = Decimal(1).scaleb(int(self.roundings[0].as_tuple().exponent))
        return float(unit if self.slack else unit / 200)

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

    def accepts(self, other: "NumberPart") -> bool:
        """Whether that part's answer, exact or as it would be written, is right for this one."""
        return any(
            abs(number - meaning(self.value)) <= self.tolerance + 1e-9 or number in self.roundings
            for number in (meaning(other.value), other.shown.value)
        )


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
        return replace(
            self,
            choices=tuple(self.choices[at] for at in order),
            right=order.index(self.right),
            written=tuple(self.written[at] for at in order),
        )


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
        excess, noise = sum(terms), NOISE * max(map(abs, terms))
        return isfinite(excess) and (excess > noise if self.strict else excess >= -noise)

    def written(self, names: Sequence[str]) -> str:
        terms = [
            ("− " if factor < 0 else "+ ") + f"{show(abs(factor))} " * (abs(factor) != 1) + name
            for factor, name in zip(self.coefficients, names, strict=True)
            if factor
        ]
        total = re.sub("^− ", "−", " ".join(terms).removeprefix("+ ")) or "0"
        return f"{total} {'>' if self.strict else '≥'} {show(self.bound)}"


@dataclass(frozen=True)
class FreePart:
    """One number for each unknown. Any that meet every condition are right."""

    label: str
    example: tuple[NumberPart, ...]  # one right answer, whose labels name the unknowns
    conditions: tuple[Inequality, ...]

    @property
    def key(self) -> str:
        return joined(list(map(stated, self.example)))


Single = NumberPart | ChoicePart | WordPart | OpenPart  # one blank
Part = Single | ListPart | FreePart


@dataclass(frozen=True)
class Slip:
    """The answers that a known mistake leads to, one for each part."""

    hint: str
    parts: Sequence[Part]


@dataclass(frozen=True)
class Illustration:
    chart: Chart
    alt: str


@dataclass(frozen=True)
class Grid:
    """Headings under which the parts may be laid out, row by row. Their labels do without it."""

    corner: str
    rows: Sequence[str]
    columns: Sequence[str]


@dataclass(frozen=True, eq=False)
class Question:
    """What is costly is made on first use, so use it in the language that it was asked in."""

    kind: str
    statement: Markup  # HTML with MathML. It is complete without the figure.
    parts: Sequence[Part]
    find_solution: Callable[[], Content]
    find_slips: Callable[[], Sequence[Slip]] = tuple
    find_figure: Callable[[], Illustration | None] = lambda: None
    grid: Grid | None = None
    given: Given | None = None  # where it states a model of its own
    find_shared: Callable[[], Iterable[Markup]] = tuple  # working that others may need too
    marks: Fraction = Fraction(1)  # shared equally among its blanks
    source: str = ""  # the paths and formulas that answer a teacher's own, and never a literal
    # Of a table of steps: gives it again, with each step going on from a student's numbers.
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
    def conditions(self) -> str:
        """How to mark an answer that differs from the key, where many are right."""
        if not isinstance(part := self.parts[0], FreePart):
            return ""
        each = [it.written([blank.label for blank in self.blanks]) for it in part.conditions]
        return tr("Any answer is right if {conditions}.", conditions=joined(each))

    @property
    def text(self) -> str:
        """What tells it from another question: its statement, and any choices in their order."""
        choices = (part.written for part in self.parts if isinstance(part, ChoicePart))
        return "".join([self.statement, *map("".join, choices)])

    def shuffled(self, seed: str) -> "Question":
        """With its choices in one student's order, unless their order matters."""
        parts = [
            part.shuffled(seed) if isinstance(part, ChoicePart) and part.shuffles else part
            for part in self.parts
        ]
        if parts == list(self.parts):
            return self
        return replace(
            self, parts=parts, find_solution=lambda: self.working, find_shared=lambda: self.shared
        )

    @cached_property
    def shared(self) -> list[Markup]:
        return list(self.find_shared())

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
        return html([tag("p", labelled(tr("Answer"), tag("b", answer))), self.shared, self.working])

    @cached_property
    def figure(self) -> Illustration | None:
        return self.find_figure()

    @cached_property
    def slips(self) -> list[tuple[str, dict[int, Part]]]:
        """Each hint, with the parts that its slip gets wrong, by their place."""
        found = []
        for slip in self.find_slips():
            pairs = enumerate(zip(self.parts, slip.parts, strict=True))
            if wrong := {at: part for at, (right, part) in pairs if not passes_for(part, right)}:
                found.append((slip.hint, wrong))
        return found


def singles(parts: Iterable[Part]) -> list[Single]:
    """One for each blank, in the key's order."""
    found: list[Single] = []
    for part in parts:
        if isinstance(part, ListPart):
            for at, item in enumerate(part.items):
                place = f"{at // part.width + 1}, {at % part.width + 1}" if part.width else at + 1
                found.append(replace(item, label=f"{part.label} ({place})"))
        else:
            found += part.example if isinstance(part, FreePart) else [part]
    return found


def passes_for(answer: Part, right: Part) -> bool:
    """Whether a slip's answer would be marked right all the same."""
    wanted, given = numbers_in([right]), numbers_in([answer])
    return all(map(NumberPart.accepts, wanted, given)) if wanted else answer == right


def stated(part: Part) -> str:
    """A part with its answer, such as "ŷ ≈ 0.73"."""
    if isinstance(part, NumberPart | ListPart):
        is_exact = all(each.shown.exact for each in numbers_in([part]))
        return f"{part.label} {'=' if is_exact else '≈'} {part.key}"
    return labelled(part.label, part.key)


def is_short(number: Number) -> bool:
    """Whether it can be typed in full, as a decimal."""
    shown = show(number)
    digits = shown.digits.lstrip("-").replace(".", "").strip("0")
    return shown.exact and shown.denominator == 1 and len(digits) <= _LONGEST_TYPED


def _to_places(number: Number, places: int) -> Decimal:
    """Halves go away from zero, as at school."""
    units = floor(abs(meaning(number)) * 10**places + Fraction(1, 2))
    return Decimal(-units if number < 0 else units).scaleb(-places)


def decimal(number: Number) -> Decimal:
    """Without the noise in a float's last digits."""
    return Decimal(f"{float(number) + 0:.13g}")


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


def with_precision(ask: str, parts: Sequence[Part], *, significant: bool = False) -> str:
    """What is asked, and how to round where any answer needs that.

    Working that divides by tiny numbers must keep `significant` digits, and not decimal places.
    """
    rounded = next((each for each in numbers_in(parts) if each.places), None)
    if not (rounded and rounded.places):
        return ask
    keep = tr("Keep {count} decimal places as you work.", count=max(4, rounded.places + 1))
    if significant:
        keep = tr("Keep {count} significant digits as you work.", count=rounded.places + 3)
    return sentences(ask, keep if rounded.slack else None, rounding(rounded.places))


def rounding(places: int) -> str:
    if not places:
        return tr("Round to a whole number.")
    return tr_plural("Round to {count} decimal place.", "Round to {count} decimal places.", places)
