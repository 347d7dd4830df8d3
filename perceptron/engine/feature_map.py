"""What a model sees of its inputs: expressions in them, such as x₁x₂."""

import ast
import operator
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, Protocol

import numpy as np

from perceptron.engine.arrays import Array

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "sin": np.sin,
    "cos": np.cos,
    "exp": np.exp,
    "log": np.log,
    "abs": abs,
    "sqrt": np.sqrt,
}
OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_ROWS = 4096  # at a time, which stay in the processor's cache


class FeatureMap(Protocol):
    @property
    def inputs(self) -> int: ...

    def __call__(self, X: Array) -> Array:
        """Rows × features. Where one has no value, floats give NaN and fractions an error."""
        ...


@dataclass(frozen=True, eq=False)
class Formulas:
    """In each tree, a name is an input's index and a constant is a fraction. None is ever run."""

    names: tuple[str, ...]
    trees: tuple[ast.expr, ...]
    inputs: int

    @np.errstate(all="ignore")
    def __call__(self, X: Array) -> Array:
        features = np.empty((len(X), len(self.trees)), X.dtype)
        for start in range(0, len(X), _ROWS):
            part, powers = X[start : start + _ROWS], dict[tuple[str, object], Array]()
            columns = [_value(tree, part, powers) for tree in self.trees]
            features[start : start + _ROWS].T[:] = columns
        return features

    @property
    def rational(self) -> bool:
        """Whether fractions give fractions."""
        return not any(
            getattr(node, "id", "") in FUNCTIONS.keys() - {"abs"}
            or (_is_power(node) and whole_exponent(node) is None)
            for node in self._nodes
        )

    @property
    def total(self) -> bool:
        """Whether every input surely has a value."""
        return not any(
            getattr(node, "id", "") in ("log", "sqrt", "exp")
            or isinstance(node, ast.Div)
            or (_is_power(node) and (whole_exponent(node) or -1) < 0)
            for node in self._nodes
        )

    def denominator(self, of_inputs: int) -> int | None:
        """One that serves every feature of every row, where the features are polynomials."""
        return lcm(*(_denominator(tree, of_inputs) for tree in self.trees)) or None

    @property
    def _nodes(self) -> list[ast.AST]:
        return [node for tree in self.trees for node in ast.walk(tree)]


def whole_exponent(power: ast.AST) -> int | None:
    match power:
        case ast.BinOp(right=ast.Constant(Fraction(denominator=1) as number)):
            return int(number)
        case ast.BinOp(right=ast.UnaryOp(operand=ast.Constant(Fraction(denominator=1) as number))):
            return -int(number)
    return None


def _is_power(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow)


def _denominator(node: ast.expr, of_inputs: int) -> int:
    """0 where there is none."""
    match node:
        case ast.Name():
            return of_inputs
        case ast.Constant(Fraction() as number):
            return number.denominator
        case ast.UnaryOp(operand=term) | ast.Call(ast.Name("abs"), [term]):
            return _denominator(term, of_inputs)
        case ast.BinOp(left, ast.Add() | ast.Sub(), right):
            return lcm(_denominator(left, of_inputs), _denominator(right, of_inputs))
        case ast.BinOp(left, ast.Mult(), right):
            return _denominator(left, of_inputs) * _denominator(right, of_inputs)
        case ast.BinOp(left, ast.Div(), ast.Constant(Fraction() as number)):
            return _denominator(left, of_inputs) * abs(number.numerator)
        case ast.BinOp(left, ast.Pow()) if (power := whole_exponent(node) or 0) > 0:
            return int(_denominator(left, of_inputs) ** power)
    return 0


def _value(node: ast.expr, X: Array, powers: dict[tuple[str, object], Array]) -> Any:
    """A power is slow, and a polynomial has each in many features, so `powers` keeps them."""
    match node:
        case ast.Name(index):
            return X[:, int(index)]
        case ast.Constant(number):
            return np.full(len(X), number, dtype=X.dtype)
        case ast.UnaryOp(ast.USub(), term):
            return -_value(term, X, powers)
        case ast.BinOp(ast.Name(index) as base, ast.Pow(), ast.Constant(number) as exponent):
            if (index, number) not in powers:
                powers[index, number] = _value(base, X, powers) ** _value(exponent, X, powers)
            return powers[index, number]
        case ast.BinOp(left, sign, right):
            return OPERATORS[type(sign)](_value(left, X, powers), _value(right, X, powers))
        case ast.Call(ast.Name(name), [argument]):
            return FUNCTIONS[name](_value(argument, X, powers))
    raise TypeError(node)
