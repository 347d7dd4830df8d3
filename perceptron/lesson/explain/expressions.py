"""Moved."""

from perceptron.lesson.explain.algebra import (
    Call,
    Expression,
    Value,
    by_hand,
    derivative,
    evaluate,
    from_syntax,
    function_name,
    minus,
    negated,
    parse_formula,
    plus,
    printed_numbers,
    shortened,
    times,
    written,
)
from perceptron.lesson.explain.algebra import divided as Quotient
from perceptron.lesson.explain.algebra import matrix_product as Joined
from perceptron.lesson.explain.algebra import negative as Negative
from perceptron.lesson.explain.algebra import raised as Power

__all__ = [
    "Call",
    "Expression",
    "Joined",
    "Negative",
    "Power",
    "Quotient",
    "Value",
    "by_hand",
    "derivative",
    "evaluate",
    "from_syntax",
    "function_name",
    "minus",
    "negated",
    "parse_formula",
    "plus",
    "printed_numbers",
    "shortened",
    "times",
    "written",
]
