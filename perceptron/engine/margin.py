"""The widest margin of many rows in floats, by non-negative least squares on the few that matter."""

from dataclasses import dataclass

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.scaling import Scaling


@dataclass(frozen=True, eq=False)
class Plane:
    """w·x + b = 0 in the data's own units, and the rows that settle it or that rule it out."""

    weights: Array
    bias: float
    clearance: float  # the least y (w·x + b), which is positive if the plane separates
    length: float  # of w and the bias's weight, in the units that were solved in
    support: Array


def widest(X: Array, y: Array, view: Scaling, bias_input: float, first: Array) -> Plane:
    """The shortest w with y w·x ≥ 1 for every row as seen through `view`, with the bias input.

    It solves for the rows `first`, adds those that this gets most wrong, and solves again.
    """
    from scipy.optimize import nnls

    working = first
    while True:
        seen = np.column_stack([view.apply(X[working]), np.full(len(working), bias_input)])
        seen *= y[working, np.newaxis]
        size = abs(seen[:, :-1]).max() or 1.0
        # Lawson and Hanson's least-distance problem: the nearest point of the rows' hull.
        system = np.vstack([seen.T / size, np.ones(len(seen))])
        shares, _ = nnls(system, np.eye(len(system))[-1], maxiter=30 * sum(system.shape))
        support = shares > shares.max() * 1e-14
        # That point loses its digits when it is near the origin, but its rows still fix w.
        w = np.linalg.lstsq(seen[support], np.ones(support.sum()), rcond=1e-15)[0]

        weights = w[:-1] / view.spread
        bias = float(w[-1] * bias_input - weights @ view.shift)
        margins = y * (X @ weights + bias)
        plane = Plane(weights, bias, margins.min(), float(np.linalg.norm(w)), working[support])
        if margins[working].min() <= 0:
            return plane
        margins[working] = np.inf
        short = np.flatnonzero(margins < 1 - 1e-10)
        if not len(short):
            return plane
        worst = short[np.argsort(margins[short])[: 100 + 2 * X.shape[1]]]
        working = np.concatenate([working, worst])
