"""`features` as they are typed, into formulas, and those formulas' values."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, fractions
from perceptron.engine.feature_map import Formulas
from perceptron.faults import SpecError, quoted
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.load import HAND_SIZED
from perceptron.read.spec.formula import OfInputs, constant
from perceptron.read.spec.model import Polynomial


def parse_features(given: Sequence[str] | Polynomial, inputs: Sequence[str]) -> Formulas:
    if isinstance(given, Polynomial):
        count = comb(len(inputs) + given.degree, given.degree) - 1
        limits.FEATURES.check(count, ("features",), "Use a lower `degree`, or list the features.")
        names, trees = zip(*_products(inputs, given.degree), strict=True)
        return Formulas(names, trees, len(inputs))
    limits.FEATURES.check(len(given), ("features",))
    reader, seen = OfInputs(inputs), {}
    for index, text in enumerate(given):
        tree = reader.read(text, ("features", index))
        if (shape := ast.dump(tree)) in seen:
            raise SpecError(("features", index), f"The feature {quoted(text)} is repeated.")
        seen[shape] = tree
    return Formulas(tuple(given), tuple(seen.values()), len(inputs))


def _products(inputs: Sequence[str], degree: int) -> Iterator[tuple[str, ast.expr]]:
    for size in range(1, degree + 1):
        for chosen in combinations_with_replacement(range(len(inputs)), size):
            names, factors = [], list[ast.expr]()
            for index, power in Counter(chosen).items():
                base, exponent = ast.Name(str(index)), constant(Fraction(power))
                names.append(inputs[index] + f"^{power}" * (power > 1))
                factors.append(ast.BinOp(base, ast.Pow(), exponent) if power > 1 else base)
            yield "*".join(names), reduce(lambda a, b: ast.BinOp(a, ast.Mult(), b), factors)


def mapped(formulas: Formulas, X: Array, place: Callable[[int], str]) -> Array:
    """Every feature of every row. `place` names the row at which one has no value."""
    floats = formulas(X.astype(float))
    largest = 10.0**limits.EXPONENT.most
    if -largest <= floats.min() and floats.max() <= largest:  # and so none is NaN
        try:
            return formulas(X) if X.dtype == object and formulas.rational else floats
        except ZeroDivisionError:  # floats missed a zero by a hair
            floats[np.unravel_index(abs(floats).argmax(), floats.shape)] = np.nan
    row, index = np.argwhere(~(abs(floats) <= largest))[0].tolist()
    cause = f"The feature {quoted(formulas.names[index])} has no value for {place(row)}"
    raise SpecError(("features", index), f"{cause}, or too large a one. Change it, or the data.")


def mapped_data(formulas: Formulas, data: Dataset, exact: bool) -> Dataset:
    cells = len(data.X) * (len(formulas.names) + 1)
    limits.CELLS.check(cells, ("features",), "Use fewer features or rows.")
    if exact:
        limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`.")
    X = fractions(data.X) if exact or cells <= HAND_SIZED else data.X.astype(float, copy=False)
    places, noun = (data.numbers, "row") if data.lines is None else (data.lines, "line")
    X = mapped(formulas, X, lambda row: f"{noun} {places[row]} of the data")
    features = tuple(
        Feature(name, name, binary=all(np.isin(column[:end], (0, 1)).all() for end in (50, None)))
        for name, column in zip(formulas.names, X.T, strict=True)
    )
    return replace(data, features=features, X=X)
