"""Whether a line can separate two classes, decided without training."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial

import numpy as np

from perceptron.engine.activations import Array, Number
from perceptron.engine.hull import Corner, nearest_point
from perceptron.engine.margin import Plane, widest
from perceptron.engine.scaling import Scaling, pieces
from perceptron.engine.units import denominator, whole

EXACT_RANK = 32
"""Exact answers are quick while there are at most this many inputs, or this many rows."""


@dataclass(frozen=True, eq=False)
class Street:
    """The line w·x + b = 0 that keeps furthest from both classes, in the data's own units.

    It is scaled so that w·x + b is ±1 on the nearest rows.
    """

    weights: Array
    bias: Number
    distance: float  # from the line to the nearest row


@dataclass(frozen=True, eq=False)
class Geometry:
    separable: bool  # by any line, with a bias or not
    # Novikoff's theorem, on the rows as the learner sees them: scaled, and with the bias input.
    # Where no bias is learnt, rows can be separable and yet have no γ: see `through_origin`.
    radius: Number | None = None  # R
    margin: Number | None = None  # γ
    radius_squared: Number | None = None  # R² and γ² are fractions in exact arithmetic
    margin_squared: Number | None = None
    mistake_bound: Number | None = None  # R² / γ²
    conflict: tuple[int, ...] = ()  # when not separable: rows that no line gets right together
    through_origin: bool = False  # no bias is learnt, so γ is that of lines through the origin
    find_street: Callable[[], Street | None] = lambda: None

    @cached_property
    def street(self) -> Street | None:
        return self.find_street()


def geometry(
    X: Array, positive: Array, bias_input: Fraction, scaling: Scaling | None, exact: bool
) -> Geometry:
    """Of rows of two classes. The bias input is 0 where no bias is learnt."""
    y = np.where(positive, 1, -1)
    by_hand = X.dtype == object and min(X.shape) <= EXACT_RANK
    solver = _InFractions(X, y, exact) if by_hand else _InFloats(np.asarray(X, dtype=float), y)
    if conflict := solver.conflict():
        return Geometry(separable=False, conflict=conflict, through_origin=not bias_input)
    radius_squared, margin_squared = solver.novikoff(bias_input, scaling)
    bounded = margin_squared * 10**300 > radius_squared
    return Geometry(
        separable=True,
        radius=_root(radius_squared),
        margin=_root(margin_squared) if bounded else None,
        radius_squared=radius_squared,
        margin_squared=margin_squared if bounded else None,
        mistake_bound=radius_squared / margin_squared if bounded else None,
        through_origin=not bias_input,
        find_street=solver.street,
    )


class _InFractions:
    def __init__(self, X: Array, y: Array, exact: bool) -> None:
        self.X, self.y = X, y.astype(object)
        self.number = Fraction if exact else float

    def conflict(self) -> tuple[int, ...]:
        point, rows, _ = self._nearest(self.X, Fraction(1))
        return () if point.any() else tuple(rows)

    def novikoff(self, bias_input: Fraction, scaling: Scaling | None) -> tuple[Number, Number]:
        X = self.X
        if scaling:
            X = (X - _fractions(scaling.shift)) / _fractions(scaling.spread)
        point, _, radius_squared = self._nearest(X, bias_input)
        return self.number(radius_squared), self.number(point @ point)

    def street(self) -> Street:
        """It bisects the shortest way from one class's hull to the other's."""
        unit = denominator(self.X.flat)
        X = whole(self.X, unit)
        yes, no = X[self.y > 0], X[self.y < 0]
        across, _ = nearest_point(
            lambda w: ((), yes[np.argmin(yes @ w)] - no[np.argmax(no @ w)]), X.shape[1]
        )
        weights = across * 2 / (across @ across)
        bias = 1 - (yes @ weights).min()
        distance = math.sqrt(across @ across / unit**2) / 2
        weights = np.array([self.number(weight * unit) for weight in weights])
        return Street(weights, self.number(bias), distance)

    def _nearest(self, X: Array, bias_input: Fraction) -> tuple[Array, list[int], Fraction]:
        """The nearest point of the hull of every y x, its rows, and R²."""
        X = np.column_stack([X, np.full(len(X), bias_input)])
        unit = denominator(X.flat)
        points = whole(X, unit) * self.y[:, np.newaxis]
        point, rows = nearest_point(partial(_lowest, points), points.shape[1])
        return point / unit, rows, Fraction((points**2).sum(axis=1).max(), unit**2)


class _InFloats:
    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y
        some = np.arange(0, len(X), 1 + len(X) // (200 + 3 * X.shape[1]))
        first = np.union1d(some, [y.argmin(), y.argmax()])
        # Shifting and stretching the inputs changes no verdict, and spares the solver.
        self.standard = Scaling.fitted(X[first], "standard", shifts=True)
        self.plane = widest(X, y, self.standard, 1.0, first)

    def conflict(self) -> tuple[int, ...]:
        """Rounding can make up a conflict but not a clear gap, so confirm it in fractions."""
        X, y, rows = self.X, self.y, self.plane.support
        if self.plane.clearance > 0.5:
            return ()
        while min(len(rows), X.shape[1]) <= EXACT_RANK and len(set(y[rows])) == 2:
            few = _InFractions(_fractions(X[rows]), y[rows], exact=False)
            if conflict := few.conflict():
                return tuple(sorted(int(rows[each]) for each in conflict))
            street = few.street()
            margins = y * (X @ street.weights + street.bias)
            margins[rows] = np.inf
            if margins.min() > 0.5:
                self.plane = Plane(street.weights, float(street.bias), 1.0, 0.0, rows)
                return ()
            rows = np.union1d(rows, np.argsort(margins)[:10])
        return tuple(sorted(rows.tolist()))

    def novikoff(self, bias_input: Fraction, scaling: Scaling | None) -> tuple[Number, Number]:
        view, constant = self._unchanged(), float(bias_input)
        if scaling:
            view = Scaling(scaling.shift.astype(float), scaling.spread.astype(float))
        longest = max((view.apply(part) ** 2).sum(axis=1).max() for part in pieces(self.X))
        plane = widest(self.X, self.y, view, constant, self.plane.support)
        margin = plane.clearance / plane.length if plane.clearance > 0.5 else 0.0
        if constant:  # on very badly scaled rows, the plane already found may be the better
            known = self.plane
            bias = (known.bias + known.weights @ view.shift) / constant
            margin = max(margin, known.clearance / math.hypot(*known.weights * view.spread, bias))
        return float(longest + constant**2), float(margin**2)

    def street(self) -> Street:
        """A very large bias input makes the bias free, as it is for the street."""
        X, y = self.X, self.y
        view = Scaling(X[self.plane.support].mean(axis=0), np.ones(X.shape[1]))
        reach = np.linalg.norm(view.apply(X[self.plane.support]), axis=1).max()
        found = widest(X, y, view, 1e4 * reach, self.plane.support)
        streets = []
        for weights in (found.weights, self.plane.weights):
            z = X @ weights
            low, high = z[y < 0].max(), z[y > 0].min()
            half = (high - low) / 2
            if half > 0 or weights is self.plane.weights:
                distance = float(half / np.linalg.norm(weights))
                streets.append(Street(weights / half, float(-(low + half) / half), distance))
        return max(streets, key=lambda street: street.distance)

    def _unchanged(self) -> Scaling:
        return Scaling(np.zeros(self.X.shape[1]), np.ones(self.X.shape[1]))


def _lowest(points: Array, w: Array) -> Corner:
    row = int(np.argmin(points @ w))
    return (row,), points[row]


def _fractions(values: Array) -> Array:
    """A float stands for its shortest decimal, which is what a file held."""
    if values.dtype == object:
        return values
    return np.array([Fraction(str(each)) for each in values.flat]).reshape(values.shape)


def _root(square: Number) -> Number:
    """A fraction where the root is one."""
    if isinstance(square, Fraction):
        root = Fraction(math.isqrt(square.numerator), math.isqrt(square.denominator))
        if root * root == square:
            return root
    return math.sqrt(square)
