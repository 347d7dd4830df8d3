"""Worked lines: formula, substitution, result.

The result is the engine's. Before a line is printed it is redone from its printed numbers, as a
student would, and those are given more digits until the two agree.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from math import prod

from perceptron.engine.activations import Number
from perceptron.render.numbers import ALL_DIGITS, DIGITS, Shown, meaning, rounded, show

Expression = Callable[[int], Shown]
"""Given a number of digits: the text, and what it comes to by hand."""
Term = Expression | Number


@dataclass(frozen=True)
class Worked:
    name: str
    steps: tuple[tuple[str, str], ...]  # each a relation, and what follows it
    in_floats: str = ""  # the engine's result, where floating point alone made it differ

    def __str__(self) -> str:
        line = " ".join([self.name, *(f"{relation} {text}" for relation, text in self.steps)])
        return f"{line}   (floating point gives {self.in_floats})" if self.in_floats else line


def work(
    name: str, formula: str, substitution: Expression, result: Number, digits: int = DIGITS
) -> Worked:
    """`formula` starts with its relation, as in "= wx + b" or "← w + αδx"."""
    relation, _, symbols = formula.partition(" ")
    in_floats = ""
    for places in range(digits, max(digits, ALL_DIGITS if isinstance(result, float) else 80) + 1):
        hand = substitution(places)
        answer = show(result, digits)
        if hand.value == answer.value:
            break
        answer = rounded(result, digits)
        if rounded(hand.value, digits).value == answer.value:
            break
    else:
        answer, in_floats = show(hand.value, digits), show(result, digits).text
    last = "=" if hand.exact and hand.value == answer.value else "≈"
    steps = [(relation, symbols), (hand.relation, _unwrapped(hand.text))]
    if answer.text != hand.text:
        steps.append((last, answer.text))
    return Worked(name, tuple(steps), in_floats)


def _unwrapped(text: str) -> str:
    """Without brackets that enclose all of it."""
    depths = list(accumulate((each == "(") - (each == ")") for each in text))
    return text[1:-1] if text.startswith("(") and all(depths[:-1]) else text


def _at(term: Term, digits: int) -> Shown:
    return term(digits) if callable(term) else show(term, digits)


def _tight(shown: Shown) -> str:
    """Safe beside × or after −."""
    return f"({shown.text})" if len(split_terms(shown.text)) > 1 else _operand(shown)


def _operand(shown: Shown) -> str:
    return shown.text if shown.text.startswith("(") else shown.operand


def times(*factors: Term) -> Expression:
    def at(digits: int) -> Shown:
        parts = [_at(factor, digits) for factor in factors]
        value = prod((part.value for part in parts), start=Fraction(1))
        return Shown(f"({'×'.join(map(_tight, parts))})", value, all(p.exact for p in parts))

    return at


def plus(*terms: Term) -> Expression:
    """A negative number on its own is subtracted: … − 1, not … + (−1)."""

    def at(digits: int) -> Shown:
        first, *rest = parts = [_at(term, digits) for term in terms]
        text = first.text + "".join(
            f" − {part.text[1:]}" if part.text.startswith("−") else f" + {part.text}"
            for part in rest
        )
        value = sum((part.value for part in parts), start=Fraction(0))
        return Shown(text, value, all(part.exact for part in parts))

    return at


def minus(first: Term, second: Term) -> Expression:
    def at(digits: int) -> Shown:
        a, b = _at(first, digits), _at(second, digits)
        return Shown(f"{a.text} − {_tight(b)}", a.value - b.value, a.exact and b.exact)

    return at


def over(top: Term, bottom: Term) -> Expression:
    def at(digits: int) -> Shown:
        a, b = _at(top, digits), _at(bottom, digits)
        divisor = f"({b.text})" if "/" in b.text else _tight(b)
        return Shown(f"{_tight(a)} ÷ {divisor}", a.value / b.value, a.exact and b.exact)

    return at


def call(pattern: str, function: Callable[[Fraction], Number], argument: Term) -> Expression:
    """A function of one argument, which stands for {} in the pattern."""

    def at(digits: int) -> Shown:
        inner = _at(argument, digits)
        return Shown(pattern.format(inner.text), meaning(function(inner.value)), inner.exact)

    return at


def split_terms(text: str) -> list[str]:
    """Cut a sum before each + and − that is outside brackets."""
    terms: list[str] = []
    depth = 0
    for word in text.split(" "):
        if not terms or (depth == 0 and word in ("+", "−")):
            terms.append(word)
        else:
            terms[-1] += f" {word}"
        depth += word.count("(") - word.count(")")
    return terms
