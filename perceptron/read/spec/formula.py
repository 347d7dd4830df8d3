"""A formula as it is typed, into a tree. Only our own tokens ever reach Python's parser."""

import ast
import re
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Annotated, cast

import numpy as np
from pydantic import PlainValidator

from perceptron import limits
from perceptron.engine.feature_map import FUNCTIONS, Formulas, whole_exponent
from perceptron.faults import Key, SpecError, quoted, suggestion
from perceptron.read.spec.scalars import as_number, is_number, read_at

WORD = r"[^\W²³]"
"""One character of a name."""

_SIGNS = {"^": "**", "²": "**2", "³": "**3", "−": "-", "×": "*", "·": "*", "÷": "/"}
_SIGNS |= {sign: sign for sign in ("**", *"+-*/(),[]")}
_SPELLINGS = _SIGNS | {"ln": "log"}
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_ARITHMETIC = re.compile(r"[\d\s.e()+−*/^×·÷-]+")
_HOW = "Write it with + - * / ^ and round brackets, as in 2*(1 + 3^2)."


def any_of(names: Collection[str]) -> str:
    """A pattern. A name may hold spaces or signs, so the longest that fits is taken."""
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"


def parse(
    text: str, names: str, leaf: Callable[[str], str], of_lists: Collection[str] = ()
) -> ast.expr:
    """`names` is a pattern for what may be named. `leaf` gives each one's name in the tree.

    A formula may hold lists only where it has functions `of_lists`.
    """
    leaves: list[ast.expr] = []
    token = re.compile(
        rf"(?P<call>{any_of(['ln', *FUNCTIONS, *of_lists])})(?=\s*\()|(?P<name>{names})(?!{WORD})"
        rf"|(?P<number>{_NUMBER})|(?P<sign>{any_of(_SIGNS)})|(?P<other>{WORD}+)|\S"
    )

    def word(found: re.Match[str]) -> str:
        """For Python's parser, with each number and name held back as a leaf."""
        if found["call"] or found["sign"]:
            return _SPELLINGS.get(found[0], found[0])
        if not found.lastgroup:
            raise SpecError((), f"{quoted(found[0])} has no meaning in a formula. {_HOW}")
        if found["number"]:
            leaves.append(constant(read_at((), as_number, found[0])))
        else:
            leaves.append(ast.Name(leaf(found[0])))
        return f"leaf{len(leaves) - 1}"

    def checked(node: ast.expr) -> ast.expr:
        match node:
            case ast.Name(name) if name.startswith("leaf"):
                return leaves[int(name.removeprefix("leaf"))]
            case ast.Constant(int(power)):
                return constant(Fraction(power))
            case ast.UnaryOp(sign, term):
                inner = checked(term)
                return ast.UnaryOp(sign, inner) if isinstance(sign, ast.USub) else inner
            case ast.BinOp(left, sign, right):
                return ast.BinOp(checked(left), sign, checked(right))
            case ast.Call(ast.Name(name), [_, *others] as given, []) if name in of_lists or (
                name in FUNCTIONS and not others
            ):
                return ast.Call(ast.Name(name), list(map(checked, given)), [])
            case ast.List([_, *_] as items) if of_lists:
                return ast.List(list(map(checked, items)))
        raise SyntaxError

    words = list(map(word, token.finditer(text.casefold())))
    limits.FORMULA_PARTS.check(len(words), ())
    try:
        return checked(ast.parse(" ".join(words), mode="eval").body)
    except SyntaxError:
        raise SpecError((), f"The formula {quoted(text)} cannot be read. {_HOW}") from None


def constant(number: Fraction) -> ast.expr:
    return ast.Constant(cast(int, number))


class OfInputs:
    """Reads formulas in the inputs, which go by their names or as x1, x2 and so on."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self._inputs = inputs
        self._indices = {name.casefold(): str(index) for index, name in enumerate(inputs)}
        self._names = any_of([name for name in self._indices if not name[0].isdigit()])

    def read(self, text: str, key: Key) -> ast.expr:
        if text.casefold() in self._indices:
            return ast.Name(self._indices[text.casefold()])
        limits.FEATURE_LENGTH.check(len(text), key)
        tree = read_at(key, lambda typed: parse(typed, self._names, self._index), text)
        limits.DEGREE.check(_degree(tree), key)
        return tree

    def _index(self, word: str) -> str:
        if word in self._indices:
            return self._indices[word]
        if re.fullmatch(r"x[1-9]\d{0,4}", word) and int(word[1:]) <= len(self._inputs):
            return str(int(word[1:]) - 1)
        hint = suggestion(word, [*self._inputs, *FUNCTIONS])
        raise SpecError((), f"{quoted(word)} is not an input, a number or a function. {hint}")


def as_calculated(value: object) -> Fraction:
    """A number, which may be left as the arithmetic that converts a book's: 1/(100*0.5)."""
    if not (isinstance(value, str) and _ARITHMETIC.fullmatch(value)) or is_number(value):
        return as_number(value)
    formula = Formulas((value,), (OfInputs([]).read(value, ()),), 0)
    if not formula.rational:
        raise ValueError(f"{quoted(value)} may have only whole powers.")
    try:
        return as_number(str(formula(np.empty((1, 0), object)).item()))
    except ZeroDivisionError:
        raise ValueError(f"{quoted(value)} divides by zero.") from None


Calculated = Annotated[Fraction, PlainValidator(as_calculated, float | str)]


def _degree(node: ast.expr) -> int:
    """How many times as long as its inputs and numbers its value can be, written out."""
    match node:
        case ast.BinOp(left, ast.Pow()):
            return _degree(left) * max(abs(whole_exponent(node) or 1), 1)
        case ast.BinOp(left, ast.Mult() | ast.Div(), right):
            return _degree(left) + _degree(right)
        case ast.BinOp(left, _, right):
            return max(_degree(left), _degree(right))
        case ast.UnaryOp(_, inner) | ast.Call(_, [inner]):
            return _degree(inner)
    return 1
