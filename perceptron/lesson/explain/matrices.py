"""Matrix form. It has no arithmetic of its own: a layer's neurons' lines are printed as one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from typing import Any

from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.lesson.explain.algebra import Call, Expression, Matrix, Value, matrix_product, times
from perceptron.lesson.explain.notation import PHI, H, Symbol, X, current_notation
from perceptron.lesson.explain.typesetting import laid_out, matrix
from perceptron.lesson.explain.worked_lines import WorkedLine

MOST_ENTRIES = 5
"""In a row or a column. A larger model has each formula, and then a few of its entries."""

Grid = Sequence[Sequence[Any]]
"""A row for each neuron and, where there is one for each weight, a column for each input."""


def in_matrices(network: Network) -> bool:
    """A kernel has counts, and no matrix of weights."""
    return current_notation().matrix and not kernel_of(network)


def fits(network: Network) -> bool:
    return all(max(layer.weights.shape) <= MOST_ENTRIES for layer in network.layers)


def dot(terms: list[Expression], *, transposed: bool = False) -> list[Expression]:
    """Terms that are each a weight times an entry of a vector."""
    name = "transposed dot" if transposed else "dot"
    return [Call(name, tuple(terms))] if current_notation().matrix else terms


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
        case Call("dot" | "transposed dot" as name):
            pairs = [[term.parts for term in row[0].parts if term.parts] for row in grid]
            weights = _leaves(_each(pairs, itemgetter(0)), transposed=name != "dot")
            vector = _leaves([[entry] for _, entry in pairs[0]])
            return matrix_product(weights, "", vector) if pairs[0][1:] else times(weights, vector)
        case Call(name, own):
            parts = _each(grid, lambda call: call.parts)
            branches = (gathered(_each(parts, itemgetter(i))) for i in range(len(own)))
            return _product(parts) if name == "×" else replace(first, parts=tuple(branches))
    return _leaves(grid)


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
