"""Matrix form. It has no arithmetic of its own: the lines of a layer's neurons are printed as one.

Their trees are alike but for the leaves, so the leaves in each place make a vector or a matrix.
"""

from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.lesson.explain.expressions import (
    Dot,
    Expression,
    Joined,
    Matrix,
    Product,
    Value,
    times,
)
from perceptron.lesson.explain.notation import PHI, H, Symbol, X, current_notation
from perceptron.lesson.explain.tokens import Tokens, laid_out, matrix
from perceptron.lesson.explain.worked_lines import WorkedLine, Working

MOST_ENTRIES = 5
"""In a row or a column. A larger model has each formula, and then a few of its entries."""

Grid = Sequence[Sequence[Expression]]
"""A row for each neuron and, where there is one for each weight, a column for each input."""


def in_matrices(network: Network) -> bool:
    """A kernel has counts, and no matrix of weights."""
    return current_notation().matrix and not kernel_of(network)


def fits(network: Network) -> bool:
    return all(max(layer.weights.shape) <= MOST_ENTRIES for layer in network.layers)


def dot(terms: list[Expression], *, transposed: bool = False) -> list[Expression]:
    """Terms that are each a weight times an entry of a vector."""
    return [Dot(tuple(terms), transposed)] if current_notation().matrix else terms


def transpose(symbol: Symbol) -> Symbol:
    return replace(symbol, is_transposed=True)


def layer_lines(
    network: Network, cells: Sequence[Sequence[Sequence[WorkedLine]]]
) -> list[WorkedLine]:
    """From the lines of each neuron and input, in turn; or, in matrix form, of all at once."""
    if not in_matrices(network):
        return [line for row in cells for cell in row for line in cell]
    lines = []
    for turn in range(len(cells[0][0])):
        grid = [[cell[turn] for cell in row] for row in cells]
        worked = [[line.working for line in row if line.working] for row in grid]
        formula = laid_out(gathered([[each.formula for each in row] for row in worked]))
        whole = WorkedLine(_whole(grid[0][0].name), ([grid[0][0].steps[0][0], *formula],))
        entries = [line for row in grid for line in row]
        lines += [_with_numbers(whole, entries, worked)] if fits(network) else [whole, *entries]
    return lines


def _with_numbers(
    whole: WorkedLine, entries: Sequence[WorkedLine], worked: Sequence[Sequence[Working]]
) -> WorkedLine:
    """They have as many digits as it takes for every entry to come out right."""
    while len(places := {each.places for each in chain(*worked)}) > 1:
        for each in chain(*worked):
            each.settle(max(places))

    def of_each(part: Callable[[Working], Any]) -> list[list[Any]]:
        return [list(map(part, row)) for row in worked]

    def relation(step: int) -> str:
        return "≈" if any(line.steps[step][0] == "≈" for line in entries) else "="

    steps: list[Tokens] = [*whole.steps]
    if not isinstance(numbers := gathered(of_each(lambda it: it.in_full)), Matrix):
        steps.append([relation(1), *laid_out(numbers, max(places))])
    steps.append([relation(-1), *matrix(of_each(lambda it: [it.answer]))])
    in_floats = matrix(of_each(lambda it: [it.in_floats or it.answer]))
    drifts = any(each.in_floats for each in chain(*worked))
    return WorkedLine(whole.name, tuple(steps), in_floats if drifts else None)


def gathered(grid: Grid) -> Expression:
    match grid[0][0]:
        case Value() | Symbol():
            return _leaves(grid)
        case Dot(_, transposed):
            dots = (row[0] for row in grid if isinstance(row[0], Dot))
            pairs = [[t.factors for t in each.terms if isinstance(t, Product)] for each in dots]
            weights = _leaves([[pair[0] for pair in row] for row in pairs], transposed)
            vector = _leaves([[pair[1]] for pair in pairs[0]])
            return Joined(weights, "", vector) if pairs[0][1:] else times(weights, vector)
        case Product():
            return _product([[e.factors for e in row if isinstance(e, Product)] for row in grid])
    return _zipped(grid, gathered)


def _product(factors: Sequence[Sequence[tuple[Expression, ...]]]) -> Expression:
    """By a number; entry by entry, where the shapes are the same; or a column by a row."""
    first = [[each[0] for each in row] for row in factors]
    if not factors[0][0][1:]:
        return gathered(first)
    rest = [[each[1:] for each in row] for row in factors]
    shapes = {(len(rows), len(rows[0])) for rows in (_distinct(first), _distinct(rest))}
    left, right = gathered(first), _product(rest)
    return times(left, right) if (1, 1) in shapes else Joined(left, "⊙" * (len(shapes) == 1), right)


def _zipped(grid: Grid, gather: Callable[[Grid], Expression]) -> Expression:
    """The first tree, with each branch gathered from the same branch of them all."""

    def joined(cells: Sequence[Sequence[Any]]) -> Any:
        if isinstance(first := cells[0][0], tuple):
            places = range(len(first))
            return tuple(joined([[cell[i] for cell in row] for row in cells]) for i in places)
        return gather(cells) if isinstance(first, Expression) else first

    names = (field.name for field in fields(grid[0][0]))
    branches = {name: joined([[getattr(e, name) for e in row] for row in grid]) for name in names}
    return replace(grid[0][0], **branches)


def _distinct(grid: Sequence[Sequence[Any]]) -> Sequence[Sequence[Any]]:
    """What is the same for every neuron is written once, as is what is the same for every input."""
    rows = grid[:1] if all(row == grid[0] for row in grid) else grid
    return [row[:1] for row in rows] if all(e == row[0] for row in rows for e in row) else rows


def _leaves(grid: Grid, transposed: bool = False) -> Expression:
    rows, first = tuple(map(tuple, _distinct(grid))), grid[0][0]
    if not (symbol := first.symbol if isinstance(first, Value) else first):
        return first
    if isinstance(whole := _whole(symbol), Symbol):
        is_row_of_inputs = whole.name in (X.name, PHI.name, H.name) and len(rows[0]) > 1
        whole = transpose(whole) if transposed or is_row_of_inputs else whole
    return Matrix(rows, whole)


def _whole(name: Expression) -> Expression:
    if isinstance(name, Value):
        return _whole(name.symbol) if name.symbol else name
    if isinstance(name, Symbol):
        return name.whole
    return _zipped([[name]], lambda grid: _whole(grid[0][0]))
