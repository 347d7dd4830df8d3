"""Moved."""

from perceptron.lesson.explain.algebra import (
    Call,
    Expression,
    Value,
    derivative,
    from_syntax,
    function_name,
    minus,
    parse_formula,
    plus,
    shortened,
    times,
    written,
)
from perceptron.lesson.explain.algebra import divided as Quotient
from perceptron.lesson.explain.algebra import matrix_product as Joined
from perceptron.lesson.explain.algebra import raised as Power

__all__ = [
    "Call",
    "Expression",
    "Joined",
    "Power",
    "Quotient",
    "Value",
    "derivative",
    "from_syntax",
    "function_name",
    "minus",
    "parse_formula",
    "plus",
    "shortened",
    "times",
    "written",
]
