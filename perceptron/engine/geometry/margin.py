"""Separating lines for many rows, in floats: solve for a few rows, add the worst, solve again."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number, fractions, pieces
from perceptron.engine.blas import one_thread
from perceptron.engine.geometry.hull import EXACT_RANK, ExactSolver
from perceptron.engine.geometry.nnls import nnls
from perceptron.engine.scaling import Scaling

_FEW_INPUTS = 32  # up to here, our own solver is done before SciPy has loaded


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
        view, constant = self._view(np.zeros(self.X.shape[1])), float(bias_input)
        if scaling:
            view = Scaling(scaling.shift.astype(float), scaling.spread.astype(float))
        lengths = np.concatenate([(view.apply(part) ** 2).sum(axis=1) for part in pieces(self.X)])
        margin = self._widest(view, constant, self.plane.support).margin(view, constant)
        if constant:  # on very badly scaled rows, the plane already found may be the better
            margin = max(margin, self.plane.margin(view, constant))
        return float(lengths[self.used].max() + constant**2), float(margin**2)

    def widest_margin(self) -> tuple[Array, Number]:
        """The bias is free for this line, as it is when its input is very large."""
        nearest = self.X[self.plane.support]
        view = self._view(nearest.mean(axis=0))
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

    def _view(self, shift: Array) -> Scaling:
        return Scaling(shift, np.ones(len(shift)))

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
    solve = nnls
    if points.shape[1] > _FEW_INPUTS:
        from scipy.optimize import nnls as solve  # type: ignore[no-redef]

    system = np.vstack([points.T / (abs(points[:, :-1]).max() or 1.0), np.ones(len(points))])
    goal = np.append(np.zeros(points.shape[1]), 1)
    with one_thread(system):
        shares, _ = solve(system, goal, maxiter=30 * sum(system.shape))
        support = shares > shares.max() * 1e-14
        # The hull's nearest point loses its digits near the origin, but its rows still fix w.
        return np.linalg.lstsq(points[support], np.ones(support.sum()), rcond=1e-15)[0], support
