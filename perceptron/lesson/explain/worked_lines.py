"""Worked lines: formula, substitution, result.

The result is the engine's. Before a line is printed it is redone from its printed numbers, as a
student would, and those are given more digits until the two agree. If no more than rounding
error stands in the way, the line gives both.

Matrix form has no arithmetic of its own: the lines of a layer's neurons are printed as one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, pairwise
from operator import itemgetter
from typing import Any

from markupsafe import Markup

from perceptron.engine.arrays import Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.language import tr
from perceptron.lesson.explain.algebra import (
    Call,
    Dot,
    Expression,
    Matrix,
    Value,
    by_hand,
    is_unrounded,
    magnitude,
    matrix_product,
    times,
)
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.notation import PHI, H, Symbol, X, current_notation
from perceptron.lesson.explain.numbers import ALL_DIGITS, DIGITS, Shown, meaning, rounded, show
from perceptron.lesson.explain.typesetting import (
    Quantity,
    Tokens,
    as_mathml,
    as_text,
    is_tall,
    laid_out,
    maths,
    matrix,
    spelt,
)

_LONG_LINE, _LONG_TERM = 62, 30  # characters
_ROUNDING, _UNDERFLOW = Fraction(1, 10**9), Fraction(1, 10**290)
MOST_ENTRIES = 5
"""In a row or a column. A larger model has each formula, and then a few of its entries."""

Grid = Sequence[Sequence[Any]]
"""A row for each neuron and, where there is one for each weight, a column for each input."""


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
            hand, answer = by_hand(self.in_full, places), show(result, digits)
            if hand == answer.value:
                break
            answer = rounded(result, digits)
            if rounded(hand, digits).value == answer.value:
                break
        else:
            size = magnitude(self.in_full) + self.cancelled
            if abs(hand - meaning(result)) > _ROUNDING * size + _UNDERFLOW:
                raise Disagreement(
                    f"{spelt(self.name)} {self.relation} {as_text(laid_out(self.in_full, digits))} "
                    f"comes to {show(hand)}, but the engine has {show(result)}."
                )
            answer, self.in_floats = show(hand, digits), rounded(result, digits)
        self.answer = Quantity(**vars(answer), of=Value(result, self.name), made_by=self.relation)
        self.places, self.is_rounded = places, hand != answer.value


@dataclass(frozen=True)
class WorkedLine:
    name: Expression
    steps: tuple[Tokens, ...]  # each begins with its relation
    in_floats: Tokens | None = None  # the engine's result, if floating point alone made it differ
    working: Working | None = field(default=None, compare=False)

    def __str__(self) -> str:
        line = " ".join([spelt(self.name), *map(as_text, self.steps)])
        return f"{line}   ({_float_note(as_text(self.in_floats))})" if self.in_floats else line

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
        if line.in_floats:
            steps.append(tag("small", _float_note(as_mathml(line.in_floats)), class_="pc-drift"))
        stacked = "pc-stacked" if len(str(line)) > _LONG_LINE else None
        rows += [tag("div", maths(line.name)), tag("div", steps, class_=stacked)]
    # A matrix cannot wrap, so a keyboard may have to scroll it.
    return tag("div", rows, class_="pc-lines", tabindex=0 if has_matrix else None)


def in_prose(formula: Tokens) -> Markup:
    """For a sentence, whose lines may then break between the two forms of an update."""
    forms = _split_before("=", formula) if "←" in formula else [formula]
    return Markup(" ").join(map(as_mathml, forms))


def _float_note(number: str) -> str:
    return tr("Floating point gives {number}.", number=number)


def _unbreakable(step: Tokens) -> Iterator[Tokens]:
    """Browsers never break a formula, so each term is one of its own and a long sum can wrap.

    A long term breaks between its factors, and only a long factor breaks inside its brackets.
    """
    for term in _split_before("+−", step):
        for factor in _split_before("×÷⊙", term, _LONG_TERM):
            yield from _split_before("+−×÷", factor, _LONG_TERM, depth=1)


def _split_before(signs: str, tokens: Tokens, most: int = 0, depth: int = 0) -> list[Tokens]:
    """If it has over `most` characters, and so deep in brackets. Matrices are parted too."""
    if most and not ((tokens[7:] or is_tall(tokens)) and len(as_text(tokens)) > most):
        return [tokens]
    parts: list[Tokens] = [[]]
    for before, token in pairwise(["", *tokens]):
        sign = token if isinstance(token, str) else ""
        if not depth and (sign in signs if sign else is_tall([before]) and is_tall([token])):
            parts.append([])
        parts[-1].append(token)
        depth += (sign == ")") - (sign == "(")
    return parts


def in_matrices(network: Network) -> bool:
    """A kernel has counts, and no matrix of weights."""
    return current_notation().matrix and not kernel_of(network)


def fits(network: Network) -> bool:
    return all(max(layer.weights.shape) <= MOST_ENTRIES for layer in network.layers)


def dot(terms: list[Expression], *, transposed: bool = False) -> list[Expression]:
    """Terms that are each a weight times an entry of a vector."""
    return [Dot("+", tuple(terms), None, transposed)] if current_notation().matrix else terms


def transpose(symbol: Symbol) -> Symbol:
    return replace(symbol, is_transposed=True)


def layer_lines(network: Network, cells: Grid) -> list[WorkedLine]:
    """Each cell has the lines of one neuron and input. In matrix form they go all at once."""
    if not in_matrices(network):
        return [line for row in cells for cell in row for line in cell]
    lines: list[WorkedLine] = []
    for turn in range(len(cells[0][0])):
        grid = _each(cells, itemgetter(turn))
        formula = laid_out(gathered(_each(grid, lambda line: line.working.formula)))
        whole = WorkedLine(_whole(grid[0][0].name), ([grid[0][0].working.relation, *formula],))
        lines += [_with_numbers(whole, grid)] if fits(network) else [whole, *chain(*grid)]
    return lines


def _with_numbers(whole: WorkedLine, lines: Grid) -> WorkedLine:
    """They have as many digits as it takes for every entry to come out right."""
    worked, steps = _each(lines, lambda line: line.working), [*whole.steps]
    while len(places := {each.places for each in chain(*worked)}) > 1:
        for each in chain(*worked):
            each.settle(max(places))

    def relation(step: int) -> str:
        return "≈" if any(line.steps[step][0] == "≈" for line in chain(*lines)) else "="

    if not isinstance(numbers := gathered(_each(worked, lambda it: it.in_full)), Matrix):
        steps.append([relation(1), *laid_out(numbers, max(places))])
    steps.append([relation(-1), *matrix(_each(worked, lambda it: [it.answer]))])
    in_floats = matrix(_each(worked, lambda it: [it.in_floats or it.answer]))
    drifts = any(each.in_floats for each in chain(*worked))
    return WorkedLine(whole.name, tuple(steps), in_floats if drifts else None)


def gathered(grid: Grid) -> Expression:
    """Trees that are alike but for their leaves. Those in each place make a vector or a matrix."""
    match first := grid[0][0]:
        case Dot(transposed=transposed):
            pairs = [[term.parts for term in row[0].parts if term != "…"] for row in grid]
            weights = _leaves(_each(pairs, itemgetter(0)), transposed)
            vector = _leaves([[entry] for _, entry in pairs[0]])
            return matrix_product(weights, "", vector) if pairs[0][1:] else times(weights, vector)
        case Call("×"):
            return _product(_each(grid, lambda product: product.parts))
        case Call(_, parts):
            branches = (
                [[each.parts[i] for each in row] for row in grid] for i in range(len(parts))
            )
            return replace(first, parts=tuple(map(gathered, branches)))
    return first if isinstance(first, str) else _leaves(grid)


def _product(factors: Grid) -> Expression:
    """By a number; entry by entry, where the shapes are the same; or a column by a row."""
    first, rest = _each(factors, itemgetter(0)), _each(factors, lambda each: each[1:])
    if not rest[0][0]:
        return gathered(first)
    shapes = {(len(rows), len(rows[0])) for rows in (_distinct(first), _distinct(rest))}
    left, right, sign = gathered(first), _product(rest), "⊙" * (len(shapes) == 1)
    return times(left, right) if (1, 1) in shapes else matrix_product(left, sign, right)


def _each(grid: Grid, function: Callable[[Any], Any]) -> Grid:
    return [list(map(function, row)) for row in grid]


def _distinct(grid: Grid) -> Grid:
    """What is the same for every neuron is written once, as is what is the same for every input."""
    rows = grid[:1] if all(row == grid[0] for row in grid) else grid
    return [row[:1] for row in rows] if all(e == row[0] for row in rows for e in row) else rows


def _leaves(grid: Grid, transposed: bool = False) -> Expression:
    rows, whole = tuple(map(tuple, _distinct(grid))), _whole(grid[0][0])
    if isinstance(whole, Symbol):
        is_row_of_inputs = whole.name in (X.name, PHI.name, H.name) and len(rows[0]) > 1
        whole = transpose(whole) if transposed or is_row_of_inputs else whole
    return whole if isinstance(whole, Value) else Matrix(rows, whole)


def _whole(name: Expression) -> Expression:
    """The name of the vector or matrix that this is an entry of. A bare number has none."""
    if isinstance(name, Call):
        return replace(name, parts=tuple(map(_whole, name.parts)))
    if isinstance(name, Value) and name.symbol:
        return _whole(name.symbol)
    return name.whole if isinstance(name, Symbol) else name
