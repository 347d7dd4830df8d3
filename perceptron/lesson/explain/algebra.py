"""Arithmetic as a tree. One tree gives a formula, the same with its numbers in, and its value."""

import ast
import math
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from operator import add, mul, truediv

from perceptron import limits
from perceptron.language import tr_in
from perceptron.lesson.explain.numbers import ALL_DIGITS, DIGITS, Number, meaning, show

SUMS = "+", "dot", "transposed dot"  # a dot is a row of a matrix times a vector
_OPERATORS = {"×": mul, "÷": truediv, "/": truediv} | dict.fromkeys(SUMS, add)
_FUNCTIONS: dict[str, Callable[..., Number]] = {
    "√": math.sqrt,
    "ln": math.log,
    "tanh": math.tanh,
    "abs": abs,
    "max": max,
    "e^": lambda exponent: math.exp(min(exponent, 700)),
}
_syntax = cache(ast.parse)


class Expression:
    def __neg__(self) -> "Expression":
        return Call("-", (self,))

    def __sub__(self, other: "Expression") -> "Expression":
        return plus(self, -other)

    def __pow__(self, exponent: "Expression") -> "Expression":
        return Call("^", (self, exponent))

    def is_a(self, *names: str) -> bool:
        return isinstance(self, Call) and self.name in names

    def operands(self, sign: str) -> tuple["Expression", ...]:
        """The terms of a sum, or the factors of a product. Anything else is its only one."""
        return self.parts if isinstance(self, Call) and self.name == sign else (self,)

    def negated(self) -> "Expression":
        """As a book has it: −(y − ŷ)a is (ŷ − y)a."""
        match self:
            case Call("-", [term]):
                return term
            case Call("+", [first, Call("-", [second])]):
                return second - first
            case Call("×", [first, *rest]):
                return times(first.negated(), *rest)
        return -self

    def by_hand(self, digits: int = ALL_DIGITS) -> Fraction:
        """What a student gets from the numbers as they are printed."""
        return meaning(self.value(digits))

    def value(self, digits: int | None = None) -> Number:
        if isinstance(self, Value):
            return show(self.number, digits).value if digits else self.number
        assert isinstance(self, Call), f"{self} has no value."
        first, *rest = (part.value(digits) for part in self.parts)
        if function := self.function or (_power if self.name == "^" else _FUNCTIONS.get(self.name)):
            return meaning(function(first, *rest))
        first = Fraction(1) * first
        return -first if self.name == "-" else reduce(_OPERATORS[self.name], rest, first)

    def magnitude(self) -> Fraction:
        """Its size if nothing in it cancelled. Rounding error is a small share of this."""
        if not isinstance(self, Call) or self.name == "e^":
            return abs(self.by_hand())
        sizes = [part.magnitude() for part in self.parts]
        if self.name in (*SUMS, "-", "×"):
            return meaning(math.prod(sizes) if self.name == "×" else sum(sizes))
        if self.name in ("÷", "/"):
            return sizes[0] * sizes[1] / self.parts[1].by_hand() ** 2
        if self.name == "^":
            return meaning(_power(sizes[0], self.parts[1].by_hand()))
        return max(abs(self.by_hand()), *sizes)


@dataclass(frozen=True)
class Value(Expression):
    """A number. In a formula it goes by its symbol, if it has one."""

    number: Number
    symbol: Expression | None = None
    ago: int = 0  # in steps, for an optimizer's old state and a batch's earlier examples


@dataclass(frozen=True)
class Call(Expression):
    """An operator or a function; or, with no parts, a sign such as the … in a long sum.

    "-" negates, and so in a sum it subtracts. "/" is a stacked fraction, which "÷" is not.
    """

    name: str
    parts: tuple[Expression, ...] = ()
    function: Callable[..., Number] | None = None  # for its value, unless it is one of `_FUNCTIONS`


@dataclass(frozen=True)
class Matrix(Expression):
    """Or a vector. In a formula it goes by its symbol. Its entries have values, and it has none."""

    rows: tuple[tuple[Expression, ...], ...]
    symbol: Expression


minus, raised = Expression.__sub__, Expression.__pow__


def written(*parts: Expression | str) -> Expression:
    """Symbols and signs in a row, such as ‖x‖."""
    return Call("row", tuple(Call(part) if isinstance(part, str) else part for part in parts))


def plus(*terms: Expression) -> Expression:
    return terms[0] if len(terms) == 1 else Call("+", terms)


def times(*factors: Expression) -> Expression:
    flat = tuple(part for factor in factors for part in factor.operands("×"))
    return flat[0] if len(flat) == 1 else Call("×", flat)


def divided(top: Expression, bottom: Expression, stacked: bool = False) -> Expression:
    return Call("/" if stacked else "÷", (top, bottom))


def matrix_product(left: Expression, sign: str, right: Expression) -> Expression:
    """Side by side, or with ⊙ between them."""
    return Call(sign or "@", (left, right))


def derivative(of: Expression, by: Expression) -> Expression:
    return divided(written("∂", of), written("∂", by), stacked=True)


def shortened(terms: Sequence[Expression]) -> list[Expression]:
    """All of them, or the first two and the last."""
    return [*terms] if len(terms) <= 4 else [*terms[:2], Call("…"), terms[-1]]


def is_unrounded(expression: Expression, digits: int = DIGITS) -> bool:
    if isinstance(expression, Call):
        return all(is_unrounded(part, digits) for part in expression.parts)
    return not isinstance(expression, Value) or show(expression.number, digits).exact


def function_name(name: str) -> str:
    """As it is printed: "step" and "sign" are translated, and the engine's "log" is ln."""
    names = {"step": tr_in("function", "step"), "sign": tr_in("function", "sign"), "log": "ln"}
    return names.get(name, name)


def parse_formula(formula: str, names: Mapping[str, Expression]) -> Expression:
    """One of the engine's formulas, which are in Python's syntax."""

    def call(name: str, parts: tuple[Expression, ...]) -> Expression:
        match name, parts:
            case "exp", [Call("×", [Call("-", [first]), *rest])]:  # Python reads -y * z as (-y) * z
                parts = (-times(first, *rest),)
        return Call({"sqrt": "√", "exp": "e^"}.get(name) or function_name(name), parts)

    return from_syntax(_syntax(formula, mode="eval").body, names, call)


def from_syntax(
    root: ast.expr, names: Mapping[str, Expression], call: Callable[..., Expression]
) -> Expression:
    """`call` makes a function's node, from its name and its arguments."""

    def tree(node: ast.expr) -> Expression:
        match node:
            case ast.Name(name):
                return names[name]
            case ast.Constant(int() | float() | Fraction() as number):
                return Value(meaning(number))
            case ast.UnaryOp(ast.USub(), term):
                return -tree(term)
            case ast.BinOp(left, ast.Add(), right):
                return plus(*tree(left).operands("+"), tree(right))
            case ast.BinOp(left, ast.Sub(), right):
                return plus(*tree(left).operands("+"), -tree(right))
            case ast.BinOp(left, ast.Mult(), right):
                first, second = tree(left), tree(right)
                return first if second == Value(1) else times(first, second)
            case ast.BinOp(left, ast.Div(), right):
                return divided(tree(left), tree(right), stacked=True)
            case ast.BinOp(left, ast.Pow(), right):
                return tree(left) ** tree(right)
            case ast.Call(ast.Name(name), arguments):
                return call(name, tuple(map(tree, arguments)))
            case ast.List(items):
                return Call("", tuple(map(tree, items)))
        raise NotImplementedError(ast.dump(node))

    return tree(root)


def _power(base: Number, exponent: Number) -> Number:
    """In fractions only where the engine's could be, since a vast power would never be finished."""
    exponent = round(exponent) if base < 0 else exponent  # as it was, before any rounding
    if exponent % 1 == 0 and -limits.DEGREE.most <= exponent <= limits.DEGREE.most:
        return base**exponent
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):  # where floats give infinity
        return sys.float_info.max
