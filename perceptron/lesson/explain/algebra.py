"""Arithmetic as a tree. One tree gives a formula, the same with its numbers in, and its value."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, reduce
from math import exp, log, sqrt, tanh
from operator import add, mul, truediv
from typing import TypeGuard

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Number
from perceptron.language import tr_in
from perceptron.lesson.explain.notation import E, Symbol
from perceptron.lesson.explain.numbers import ALL_DIGITS, DIGITS, Shown, meaning, show

Function = Callable[..., Number]

SUMS = "+", "dot", "transposed dot"  # a dot is a row of a matrix times a vector
_OPERATORS = {"×": mul, "÷": truediv, "/": truediv} | dict.fromkeys(SUMS, add)
_FUNCTIONS: dict[str, Function] = {"√": sqrt, "ln": log, "abs": abs, "max": max, "tanh": tanh}
_syntax = cache(ast.parse)


@dataclass(frozen=True)
class Value:
    """A number. In a formula it goes by its symbol, if it has one."""

    number: Number
    symbol: "Expression | None" = None
    ago: int = 0  # in steps, for an optimizer's old state and a batch's earlier examples


@dataclass(frozen=True)
class Call:
    """An operator, or a function. One that `_FUNCTIONS` lacks needs its `function` for a value.

    "-" negates, and so in a sum it subtracts. "/" is a stacked fraction, which "÷" is not.
    """

    name: str
    parts: tuple["Expression", ...]
    function: Function | None = None


@dataclass(frozen=True)
class Matrix:
    """Or a vector. In a formula it goes by its symbol. Its entries have values, and it has none."""

    rows: tuple[tuple["Expression", ...], ...]
    symbol: "Expression"


Expression = Symbol | Value | Call | Matrix | str
"""A string is a sign, such as the … in the middle of a long sum."""


def is_call(expression: Expression, *names: str) -> TypeGuard[Call]:
    return isinstance(expression, Call) and expression.name in names


def operands(expression: Expression, sign: str) -> tuple[Expression, ...]:
    """The terms of a sum, or the factors of a product. Anything else is its only one."""
    return expression.parts if is_call(expression, sign) else (expression,)


def written(*parts: Expression) -> Expression:
    """Symbols and signs in a row, such as ‖x‖."""
    return Call("row", parts)


def plus(*terms: Expression) -> Expression:
    return terms[0] if len(terms) == 1 else Call("+", terms)


def negative(term: Expression) -> Expression:
    return Call("-", (term,))


def minus(first: Expression, second: Expression) -> Expression:
    return plus(first, negative(second))


def times(*factors: Expression) -> Expression:
    flat = tuple(part for factor in factors for part in operands(factor, "×"))
    return flat[0] if len(flat) == 1 else Call("×", flat)


def divided(top: Expression, bottom: Expression, stacked: bool = False) -> Expression:
    return Call("/" if stacked else "÷", (top, bottom))


def raised(base: Expression, exponent: Expression) -> Expression:
    return Call("^", (base, exponent))


def matrix_product(left: Expression, sign: str, right: Expression) -> Expression:
    """Side by side, or with ⊙ between them."""
    return Call(sign or "@", (left, right))


def negated(expression: Expression) -> Expression:
    """As a book has it: −(y − ŷ)a is (ŷ − y)a."""
    match expression:
        case Call("-", [term]):
            return term
        case Call("+", [first, Call("-", [second])]):
            return minus(second, first)
        case Call("×", [first, *rest]):
            return times(negated(first), *rest)
    return negative(expression)


def derivative(of: Expression, by: Expression) -> Expression:
    return divided(written("∂", of), written("∂", by), stacked=True)


def shortened(terms: list[Expression]) -> list[Expression]:
    """All of them, or the first two and the last."""
    return terms if len(terms) <= 4 else [*terms[:2], "…", terms[-1]]


def function_name(name: str) -> str:
    """As it is printed: "step" and "sign" are translated, and the engine's "log" is ln."""
    names = {"step": tr_in("function", "step"), "sign": tr_in("function", "sign"), "log": "ln"}
    return names.get(name, name)


def parse_formula(formula: str, names: Mapping[str, Expression]) -> Expression:
    """One of the engine's formulas, which are in Python's syntax."""

    def call(name: str, parts: tuple[Expression, ...]) -> Expression:
        match name, parts:
            case "exp", [Call("×", [Call("-", [first]), *rest])]:  # Python reads -y * z as (-y) * z
                return raised(E, negative(times(first, *rest)))
            case "exp", [exponent]:
                return raised(E, exponent)
        return Call("√" if name == "sqrt" else function_name(name), parts)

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
                return negative(tree(term))
            case ast.BinOp(left, ast.Add(), right):
                return plus(*operands(tree(left), "+"), tree(right))
            case ast.BinOp(left, ast.Sub(), right):
                return plus(*operands(tree(left), "+"), negative(tree(right)))
            case ast.BinOp(left, ast.Mult(), right):
                first, second = tree(left), tree(right)
                return first if second == Value(1) else times(first, second)
            case ast.BinOp(left, ast.Div(), right):
                return divided(tree(left), tree(right), stacked=True)
            case ast.BinOp(left, ast.Pow(), right):
                return raised(tree(left), tree(right))
            case ast.Call(ast.Name(name), arguments):
                return call(name, tuple(map(tree, arguments)))
            case ast.List(items):
                return Call("", tuple(map(tree, items)))
        raise NotImplementedError(ast.dump(node))

    return tree(root)


def printed_numbers(expression: Expression, digits: int) -> Iterator[Shown]:
    if isinstance(expression, Value):
        yield show(expression.number, digits)
    elif isinstance(expression, Call):
        for part in expression.parts:
            yield from printed_numbers(part, digits)


def is_unrounded(expression: Expression, digits: int = DIGITS) -> bool:
    return all(number.exact for number in printed_numbers(expression, digits))


def by_hand(expression: Expression, digits: int = ALL_DIGITS) -> Fraction:
    """What a student gets from the numbers as they are printed."""
    return meaning(evaluate(expression, digits))


def evaluate(expression: Expression, digits: int | None = None) -> Number:
    match expression:
        case Value(number):
            return show(number, digits).value if digits else number
        case Call("^", [base, exponent]) if base == E:
            return meaning(exp(min(float(evaluate(exponent, digits)), 700.0)))
        case Call("^", parts):
            return _power(*(evaluate(part, digits) for part in parts))
        case Call("-", [term]):
            return -evaluate(term, digits)
        case Call(name, parts, function):
            first, *rest = (evaluate(part, digits) for part in parts)
            if function := function or _FUNCTIONS.get(name):
                return meaning(function(first, *rest))
            return reduce(_OPERATORS[name], rest, Fraction(1) * first)
    raise ValueError(f"{expression} has no value.")


def magnitude(expression: Expression) -> Fraction:
    """Its size if nothing in it cancelled. Rounding error is a small share of this."""
    match expression:
        case Call(sign, parts) if sign in (*SUMS, "-", "×"):
            return meaning(reduce(mul if sign == "×" else add, map(magnitude, parts)))
        case Call("÷" | "/", [top, bottom]):
            return magnitude(top) * magnitude(bottom) / by_hand(bottom) ** 2
        case Call("^", [base, exponent]) if base != E:
            return _power(magnitude(base), by_hand(exponent))
        case Call(name, parts) if name != "^":
            return max(abs(by_hand(expression)), *map(magnitude, parts))
    return abs(by_hand(expression))


def _power(base: Number, exponent: Number) -> Fraction:
    """In fractions only where the engine could be, since a large power would never be finished."""
    if exponent % 1 or abs(float(exponent)) > limits.DEGREE.most:
        return in_floats(np.power, base, exponent)
    return meaning(base**exponent)


@np.errstate(all="ignore")
def in_floats(function: Callable[..., float], *numbers: Number) -> Fraction:
    """What overflows is the largest float."""
    return meaning(float(np.nan_to_num(function(*map(float, numbers)))))
