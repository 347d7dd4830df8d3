"""Worked lines: formula, substitution, result.

The result is the engine's. Before a line is printed it is redone from its printed numbers, as a
student would, and those are given more digits until the two agree. If no more than rounding
error stands in the way, the line gives both.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

from markupsafe import Markup

from perceptron.engine.arrays import Number
from perceptron.language import tr, tr_later
from perceptron.lesson.explain import typesetting
from perceptron.lesson.explain.algebra import Expression, Value, is_unrounded
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.numbers import ALL_DIGITS, DIGITS, Shown, meaning, rounded, show
from perceptron.lesson.explain.typesetting import Tokens, as_mathml, as_text, is_tall, laid_out

_DRIFT = tr_later("Floating point gives {number}.")
_LONG_LINE, _LONG_TERM = 62, 30  # characters
_ROUNDING, _UNDERFLOW = Fraction(1, 10**9), Fraction(1, 10**290)


class Disagreement(Exception):
    """A printed formula is not what the engine did. That is our own failure, and stops a build."""


@dataclass
class Working:
    """What a line was made from, and what comes of it when its numbers have so many digits."""

    name: Expression
    formula: Expression
    in_full: Expression
    result: Number
    relation: str
    digits: int  # in the result
    cancelled: Number  # the size of any terms that cancelled on the way to its numbers

    def settle(self, fewest: int) -> None:
        """Find the fewest `places`, from so many, that bring a student to the engine's result."""
        result, digits = self.result, self.digits
        self.in_floats: Shown | None = None
        most = ALL_DIGITS if isinstance(result, float) else 80
        for places in range(fewest, max(fewest, most) + 1):
            hand, answer = self.in_full.by_hand(places), show(result, digits)
            if hand == answer.value:
                break
            answer = rounded(result, digits)
            if rounded(hand, digits).value == answer.value:
                break
        else:
            size = self.in_full.magnitude() + self.cancelled
            if abs(hand - meaning(result)) > _ROUNDING * size + _UNDERFLOW:
                line = f"{as_text(laid_out(self.name))} = {as_text(laid_out(self.in_full, digits))}"
                raise Disagreement(f"{line} comes to {show(hand)}, but the engine has {answer}.")
            answer, self.in_floats = show(hand, digits), rounded(result, digits)
        of = Value(result, self.name)
        self.answer = typesetting.Quantity(**vars(answer), of=of, made_by=self.relation)
        self.places, self.is_rounded = places, hand != answer.value


@dataclass(frozen=True)
class WorkedLine:
    name: Expression
    steps: tuple[Tokens, ...]  # each begins with its relation
    in_floats: Tokens | None = None  # the engine's result, if floating point alone made it differ
    working: Working | None = field(default=None, compare=False)

    def __str__(self) -> str:
        drift = self.in_floats and f"   ({tr(_DRIFT, number=as_text(self.in_floats))})"
        return " ".join(map(as_text, [laid_out(self.name), *self.steps])) + (drift or "")

    @property
    def definition(self) -> Tokens:
        return [*laid_out(self.name), *self.steps[0]]

    def without_formula(self) -> "WorkedLine":
        """For a line whose name is its formula."""
        return replace(self, steps=self.steps[1:])


def defined(name: Expression, *formulas: Expression) -> WorkedLine:
    """A line in symbols alone."""
    return WorkedLine(name, tuple(["=", *laid_out(formula)] for formula in formulas))


def work(
    name: Expression,
    formula: Expression,
    result: Number,
    digits: int = DIGITS,
    *,
    relation: str = "=",
    in_full: Expression | None = None,
    cancelled: Number = 0,
    exact: bool = True,
    rational: bool = True,
) -> WorkedLine:
    """`in_full` is what to substitute into, where the formula abbreviates a sum.

    A float can look exact when it is not, as σ(40) prints as 1. So a line has ≈ throughout unless
    its numbers are `exact`, and before a result that is not `rational`.
    """
    done = Working(name, formula, in_full or formula, result, relation, digits, cancelled)
    done.settle(digits)
    unrounded = is_unrounded(done.in_full, done.places)
    substitution, sign = laid_out(done.in_full, done.places), "=" if exact and unrounded else "≈"
    steps = [[relation, *laid_out(formula)], [sign, *substitution]]
    if unrounded and steps[0] == ["=", *substitution]:  # a constant, with nothing to substitute
        steps.pop()
    if as_text(substitution) == done.answer.text:
        steps[-1][1:] = [done.answer]
    else:
        steps.append(["≈" if done.is_rounded else sign, done.answer])
    if not rational:
        steps[-1][0] = "≈"
    return WorkedLine(name, tuple(steps), [done.in_floats] if done.in_floats else None, done)


def worked_lines(lines: Iterable[WorkedLine]) -> Markup:
    rows, has_matrix = [], False
    for line in lines:
        has_matrix |= any(map(is_tall, line.steps))
        steps = [tag("span", map(as_mathml, _unbreakable(step))) for step in line.steps]
        if drift := line.in_floats and tr(_DRIFT, number=as_mathml(line.in_floats)):
            steps.append(tag("small", drift, class_="pc-drift"))
        stacked = "pc-stacked" if len(str(line)) > _LONG_LINE else None
        rows += [tag("div", as_mathml(laid_out(line.name))), tag("div", steps, class_=stacked)]
    # A matrix cannot wrap, so a keyboard may have to scroll it.
    return tag("div", rows, class_="pc-lines", tabindex=0 if has_matrix else None)


def in_prose(formula: Tokens) -> Markup:
    """For a sentence, whose lines may then break between the two forms of an update."""
    forms = _split_before("=", formula) if "←" in formula else [formula]
    return Markup(" ").join(map(as_mathml, forms))


def _unbreakable(tokens: Tokens, signs: str = "+−") -> list[Tokens]:
    """Browsers never break a formula, so each term is one of its own and a long sum can wrap.

    A long term breaks between its factors, and only a long factor breaks inside its brackets.
    """
    runs = []
    for run in _split_before(signs, tokens):
        is_long = (run[7:] or is_tall(run)) and len(as_text(run)) > _LONG_TERM
        if is_long and "+" in signs:
            runs += _unbreakable(run, "×÷⊙")
        elif is_long and run[-1] == ")":
            start = run.index("(") + 1
            runs += (inside := _unbreakable(run[start:-1]))
            inside[0][:0] = run[:start]
            inside[-1].append(")")
        else:
            runs.append(run)
    return runs


def _split_before(signs: str, tokens: Tokens) -> list[Tokens]:
    """Outside any brackets. Matrices that stand side by side are parted too."""
    parts: list[Tokens] = [[]]
    depth = 0
    for before, token in pairwise(["", *tokens]):
        sign = token if isinstance(token, str) else ""
        if not depth and (sign in signs if sign else is_tall([before]) and is_tall([token])):
            parts.append([])
        parts[-1].append(token)
        depth += (sign == "(") - (sign == ")")
    return parts
