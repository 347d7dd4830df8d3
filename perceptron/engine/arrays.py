"""The two kinds of arithmetic, and work on tables too large to copy."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from fractions import Fraction
from math import isqrt, lcm, sqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron.cores import in_threads

Number = Fraction | float
Array = NDArray[Any]
"""Fractions (dtype object) in exact arithmetic, else float64. The same code serves both."""


def finite(values: Array) -> bool:
    """Whether every value is a number that a float can hold."""
    if values.dtype == object:
        return all(abs(value) < 2**1023 for value in values.flat)
    return bool(np.isfinite(values).all())


def fractions(values: Array) -> Array:
    """A float stands for its shortest decimal, which is what a file held."""
    if values.dtype == object:
        return values
    return np.array([Fraction(str(each)) for each in values.flat]).reshape(values.shape)


def root(square: Number) -> Number:
    """A fraction where the root is one."""
    if isinstance(square, Fraction):
        exact = Fraction(isqrt(square.numerator), isqrt(square.denominator))
        if exact * exact == square:
            return exact
    return sqrt(square)


def denominator(numbers: Iterable[Any]) -> int:
    return lcm(*{number.denominator for number in numbers})


def whole(values: Array, unit: int) -> Array:
    """How many times 1/unit goes into each."""
    counts = [each.numerator * (unit // each.denominator) for each in values.flat]
    return np.array(counts, dtype=object).reshape(values.shape)


def divided(counts: Array, unit: int) -> Array:
    """Undoes `whole`."""
    return np.asarray(np.frompyfunc(lambda count: Fraction(int(count), unit), 1, 1)(counts))


def spans(rows: int, columns: int) -> list[slice]:
    """A few rows at a time: they stay in the processor's cache, and no second table is needed."""
    size = 1 + 2**16 // columns
    return [slice(start, start + size) for start in range(0, rows, size)]


def pieces(X: Array) -> Iterator[Array]:
    return (X[span] for span in spans(*X.shape))


def _in_pieces(work: Callable[[Array], Any], X: Array, rows: Array | None) -> list[Any]:
    """`work` on each piece of X, or of some of its `rows`, in threads."""
    if rows is None:
        return in_threads(work, list(pieces(X)))
    return in_threads(lambda span: work(X.take(rows[span], axis=0)), spans(len(rows), X.shape[1]))


def taken(X: Array, rows: Array) -> Array:
    """X[rows], sooner."""
    out = np.empty((len(rows), X.shape[1]), X.dtype)
    in_threads(lambda span: X.take(rows[span], 0, out[span], "clip"), spans(*out.shape))
    return out


def extremes(X: Array, rows: Array | None = None) -> tuple[Array, Array]:
    """Each column's lowest and highest value."""

    def ends(piece: Array) -> tuple[Array, Array]:
        columns = piece.T.copy() if X.shape[1] < 64 else piece.T  # NumPy is slow along short rows
        return columns.min(axis=1), columns.max(axis=1)

    lows, highs = np.stack(_in_pieces(ends, X, rows), axis=1)
    return lows.min(axis=0), highs.max(axis=0)


def standard_deviation(X: Array, rows: Array | None = None) -> Array:
    """Of each column, in floats, dividing by n. A constant column's is exactly 0."""
    X = np.asarray(X, dtype=float)
    low, high = extremes(X, rows)
    total = sum(_in_pieces(lambda piece: piece.sum(axis=0), X, rows))
    mean = np.where(low == high, low, total / len(X if rows is None else rows))
    return deviation_from(mean, X, np.where(low == high, 1, high - low), rows)


def deviation_from(centre: Array, X: Array, unit: Array, rows: Array | None = None) -> Array:
    """Each column's root mean square distance. Counted in a `unit` near it, no square overflows."""
    squares = sum(_in_pieces(lambda piece: (((piece - centre) / unit) ** 2).sum(axis=0), X, rows))
    return np.asarray(unit * np.sqrt(squares / len(X if rows is None else rows)))


def one_thread(matrix: Array) -> AbstractContextManager[object]:
    """For BLAS, whose threads wait on each other: on a busy machine two can be 20 times slower."""
    if matrix.size < 2_000:  # too small to be shared out
        return nullcontext()
    from threadpoolctl import threadpool_limits

    return threadpool_limits(1, "blas")  # type: ignore[no-any-return]
