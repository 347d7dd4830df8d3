"""Whether a line can separate two classes, decided without training.

Take the hull of every y·x. If it holds the origin, no line has it all on one side. Otherwise its
nearest point is the w of the line that keeps furthest away, and that point's length is the margin.
A few rows are solved exactly. Many are solved in floats: solve for a few, add the worst, and again.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from perceptron.engine import arrays
from perceptron.engine.arrays import Array, Number, denominator, fractions, whole
from perceptron.engine.geometry import nnls as nnls
from perceptron.engine.scaling import Scaling

EXACT_RANK = 32
"""Exact answers are quick while there are at most this many inputs, or this many rows."""

Corner = tuple[int, Array]
"""A row, and its coordinates in whole numbers."""

_FEW_INPUTS = 32  # up to here, our own solver is done before SciPy has loaded


class ExactSolver:
    """For rows X of fractions, whose classes y are ±1."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y.astype(object)

    def conflict(self) -> tuple[int, ...]:
        point, rows, _ = self._nearest(self.X, Fraction(1))
        return () if point.any() else tuple(rows)

    def novikoff(self, bias_input: Fraction, scaling: Scaling | None) -> tuple[Number, Number]:
        """R² and γ²."""
        X = (self.X - fractions(scaling.shift)) / fractions(scaling.spread) if scaling else self.X
        point, _, radius_squared = self._nearest(X, bias_input)
        return radius_squared, (point**2).sum()

    def widest_margin(self) -> tuple[Array, Number]:
        """The w and b that bisect the shortest way from one class's hull to the other's."""
        unit = denominator(self.X.flat)
        X = whole(self.X, unit)
        yes, no = X[self.y > 0], X[self.y < 0]
        across, _ = nearest_point(
            lambda w: (0, yes[np.argmin(yes @ w)] - no[np.argmax(no @ w)]), X.shape[1]
        )
        weights = across * 2 / (across @ across)
        return weights * unit, 1 - (yes @ weights).min()

    def _nearest(self, X: Array, bias_input: Fraction) -> tuple[Array, list[int], Fraction]:
        """The nearest point of the hull of every y·x, its rows, and R²."""
        X = np.column_stack([X, np.full(len(X), bias_input)])
        unit = denominator(X.flat)
        points = whole(X, unit) * self.y[:, np.newaxis]
        point, rows = nearest_point(
            lambda w: (row := int(np.argmin(points @ w)), points[row]), points.shape[1]
        )
        return point / unit, rows, Fraction((points**2).sum(axis=1).max(), unit**2)


def nearest_point(lowest: Callable[[Array], Corner], size: int) -> tuple[Array, list[int]]:
    """Wolfe's algorithm (1976): the point, and the rows that it is a weighted mean of.

    `lowest(w)` is the hull's corner with the least w·x.
    """
    corners = [lowest(np.zeros(size, dtype=object))]
    shares = np.array([Fraction(1)])
    while True:
        unit = denominator(shares)
        point = whole(shares, unit) @ np.array([x for _, x in corners])  # in 1/unit ths
        corner = lowest(point)
        if corner[1] @ point * unit >= point @ point:  # nothing lies nearer the origin
            return point * Fraction(1, unit), sorted(row for row, _ in corners)
        corners.append(corner)
        shares = np.array([*shares, Fraction(0)])
        # Head for the nearest point of the corners' plane, dropping any corner on the way out.
        while ((goal := _nearest_in_plane(np.array([x for _, x in corners]))) <= 0).any():
            way = min(now / (now - to) for now, to in zip(shares, goal, strict=True) if to <= 0)
            shares = shares + way * (goal - shares)
            corners = [corner for corner, share in zip(corners, shares, strict=True) if share > 0]
            shares = shares[shares > 0]
        shares = goal


def _nearest_in_plane(points: Array) -> Array:
    """Products that add up to 1 and make the shortest mean: they solve (1 + P Pᵀ) u ∝ 1."""
    count = len(points)
    system = np.hstack([points @ points.T + 1, np.ones((count, 1), dtype=object)])
    previous = 1
    for k in range(count):  # Bareiss's elimination, whose divisions leave no remainder
        pivot, others = system[k, k], np.arange(count) != k
        crossed = np.outer(system[others, k], system[k, k + 1 :])
        system[others, k + 1 :] = (system[others, k + 1 :] * pivot - crossed) // previous
        previous = pivot
    return np.asarray(system[:, -1] * Fraction(1, system[:, -1].sum()))


@dataclass(frozen=True, eq=False)
class Plane:
    """w·x + b = 0 in the data's own units, and the rows that settle it or that rule it out."""

    weights: Array
    bias: float
    clearance: float  # the least y (w·x + b): 1 if it separates, but for rounding
    support: Array

    @property
    def separates(self) -> bool:
        return self.clearance > 0.5

    def margin(self, view: Scaling, bias_input: float) -> float:
        """As a plane through the origin, for rows seen through `view` with the bias input."""
        bias = (self.bias + self.weights @ view.shift) / bias_input if bias_input else 0.0
        length = math.hypot(*self.weights * view.spread, bias)
        return self.clearance / length if self.separates else 0.0


class FloatSolver:
    """For rows X whose classes y are ±1. A row whose y is 0 is ignored, so X needs no copy."""

    def __init__(self, X: Array, y: Array) -> None:
        self.X, self.y = X, y
        self.used = np.flatnonzero(y)
        some = self.used[:: 1 + len(self.used) // (200 + 2 * X.shape[1])]
        first = np.union1d(some, [y.argmin(), y.argmax()])
        # Shifting and stretching the inputs changes no verdict, and spares the solver.
        self.plane = self._widest(Scaling.fitted(X[first], "standard", shifts=True), 1.0, first)

    def conflict(self) -> tuple[int, ...]:
        """Rounding can hide a very thin gap, so a conflict is confirmed in fractions."""
        X, y, rows = self.X, self.y, self.plane.support
        while not self.plane.separates:
            if min(len(rows), X.shape[1]) > EXACT_RANK:
                return self._places(rows)
            few = ExactSolver(fractions(X[rows]), y[rows])
            if conflict := few.conflict():
                return self._places(rows[list(conflict)])
            weights, bias = few.widest_margin()
            margins = self._margins(weights.astype(float), float(bias))
            margins[rows] = 1
            self.plane = Plane(weights.astype(float), float(bias), margins.min(), rows)
            rows = np.union1d(rows, _worst(margins, 10))
        return ()

    def novikoff(self, bias_input: Fraction, scaling: Scaling | None) -> tuple[Number, Number]:
        """R² and γ²."""
        constant, inputs = float(bias_input), self.X.shape[1]
        view = Scaling(np.zeros(inputs), np.ones(inputs))
        if scaling:
            view = Scaling(scaling.shift.astype(float), scaling.spread.astype(float))
        lengths = np.concatenate([(view.apply(X) ** 2).sum(axis=1) for X in arrays.pieces(self.X)])
        margin = self._widest(view, constant, self.plane.support).margin(view, constant)
        if constant:  # on very badly scaled rows, the plane already found may be the better
            margin = max(margin, self.plane.margin(view, constant))
        return float(lengths[self.used].max() + constant**2), float(margin**2)

    def widest_margin(self) -> tuple[Array, Number]:
        """The bias is free for this line, as it is when its input is very large."""
        nearest = self.X[self.plane.support]
        view = Scaling(nearest.mean(axis=0), np.ones(nearest.shape[1]))
        reach = np.linalg.norm(view.apply(nearest), axis=1).max()
        lines = []
        for plane in (self._widest(view, 1e4 * reach, self.plane.support), self.plane):
            z = self.X @ plane.weights
            half = (z[self.y > 0].min() - z[self.y < 0].max()) / 2
            if plane.separates and half > 0:
                lines.append((plane.weights / half, 1 - z[self.y > 0].min() / half))
        found = self.plane.weights, self.plane.bias
        return min(lines, key=lambda line: math.hypot(*line[0]), default=found)

    def _margins(self, weights: Array, bias: float) -> Array:
        return np.where(self.y, self.y * (self.X @ weights + bias), np.inf)

    def _places(self, rows: Array) -> tuple[int, ...]:
        """Counted among the rows that are not ignored."""
        return tuple(np.searchsorted(self.used, np.sort(rows)).tolist())

    def _widest(self, view: Scaling, bias_input: float, working: Array) -> Plane:
        """The shortest w with y w·x ≥ 1 for every row, seen through `view` with the bias input."""
        X, y, length = self.X, self.y, 0.0
        while True:
            seen = np.column_stack([view.apply(X[working]), np.full(len(working), bias_input)])
            w, support = _shortest(seen * y[working, np.newaxis])
            weights = w[:-1] / view.spread
            bias = float(w[-1] * bias_input - weights @ view.shift)
            margins = self._margins(weights, bias)
            rounding = (abs(X[working]) @ abs(weights)).max() * (len(w) + 1) * 2.0**-52
            if rounding > 0.25:  # these margins could be made of rounding alone
                return Plane(weights, bias, 0.0, working[support])
            plane = Plane(weights, bias, float(margins.min()), working[support])
            solved = margins[working].min() > 0.5
            margins[working] = np.inf
            worst = _worst(margins, 100 + X.shape[1])
            if not solved or not len(worst):
                return plane
            if w @ w > length * (1 + 1e-9):  # while w grows, forgetting rows cannot go in circles
                working, length = plane.support, float(w @ w)
            working = np.concatenate([working, worst])


def _worst(margins: Array, most: int) -> Array:
    short = np.flatnonzero(margins < 1 - 1e-10)
    if len(short) > most:  # sorting them all would be slow
        short = short[margins[short] <= np.partition(margins[short], most)[most]]
    return short[np.argsort(margins[short])[:most]]


def _shortest(points: Array) -> tuple[Array, Array]:
    """Lawson and Hanson's least-distance problem, w·p ≥ 1, and which points hold w in place."""
    solve = nnls.nnls
    if points.shape[1] > _FEW_INPUTS:
        from scipy.optimize import nnls as solve  # type: ignore[no-redef]

    system = np.vstack([points.T / (abs(points[:, :-1]).max() or 1.0), np.ones(len(points))])
    goal = np.append(np.zeros(points.shape[1]), 1)
    with arrays.one_thread(system):
        shares, _ = solve(system, goal, maxiter=30 * sum(system.shape))
        support = shares > shares.max() * 1e-14
        # The hull's nearest point loses its digits near the origin, but its rows still fix w.
        return np.linalg.lstsq(points[support], np.ones(support.sum()), rcond=1e-15)[0], support


@dataclass(frozen=True, eq=False)
class WidestMargin:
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
    solver: ExactSolver | FloatSolver | None = None

    @cached_property
    def widest_margin(self) -> WidestMargin | None:
        if not self.solver:
            return None
        weights, bias = self.solver.widest_margin()
        distance = 1 / math.hypot(*weights)
        if isinstance(self.radius_squared, Fraction):
            return WidestMargin(weights, bias, distance)
        return WidestMargin(weights.astype(float), float(bias), distance)


def geometry(
    X: Array, y: Array, bias_input: Fraction, scaling: Scaling | None, exact: bool
) -> Geometry:
    """Of the rows whose class y is ±1, and not 0. The bias input is 0 where no bias is learnt."""
    by_hand = X.dtype == object and min(X.shape) <= EXACT_RANK
    solver = ExactSolver(X[y != 0], y[y != 0]) if by_hand else FloatSolver(np.asarray(X, float), y)
    conflict = solver.conflict()
    found = Geometry(separable=not conflict, conflict=conflict, through_origin=not bias_input)
    if conflict:
        return found
    r2, g2 = solver.novikoff(bias_input, scaling)  # R² and γ²
    if not r2 < 1e300:
        return found
    r2, g2 = (r2, g2) if exact else (float(r2), float(g2))
    found = replace(found, radius=arrays.root(r2), radius_squared=r2, solver=solver)
    if not g2 > r2 / 10**300:
        return found
    return replace(found, margin=arrays.root(g2), margin_squared=g2, mistake_bound=r2 / g2)
