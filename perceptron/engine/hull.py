"""The point of a convex hull nearest the origin, exactly, by Wolfe's algorithm (1976).

If that point is the origin, no plane through the origin has the whole hull on one side. Otherwise
it is the normal of the plane that keeps furthest away, and its length is that distance.
"""

from collections.abc import Callable
from fractions import Fraction

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.units import denominator, whole

Corner = tuple[tuple[int, ...], Array]
"""The rows that a corner is made from, and its coordinates in whole numbers."""


def nearest_point(lowest: Callable[[Array], Corner], size: int) -> tuple[Array, list[int]]:
    """The point, and the rows that it is a mean of. `lowest(w)` is the corner with least w·x."""
    corners = [lowest(np.zeros(size, dtype=object))]
    shares = np.array([Fraction(1)])
    while True:
        unit = denominator(shares)
        point = whole(shares, unit) @ np.array([x for _, x in corners])  # in 1/unit ths
        corner = lowest(point)
        if corner[1] @ point * unit >= point @ point:  # nothing lies nearer the origin
            return point * Fraction(1, unit), sorted({row for rows, _ in corners for row in rows})
        corners.append(corner)
        shares = np.append(shares, Fraction(0))
        # Head for the nearest point of the corners' plane, dropping any corner on the way out.
        while ((goal := _nearest_in_plane(np.array([x for _, x in corners]))) <= 0).any():
            way = min(now / (now - to) for now, to in zip(shares, goal, strict=True) if to <= 0)
            shares = shares + way * (goal - shares)
            corners = [corner for corner, share in zip(corners, shares, strict=True) if share > 0]
            shares = shares[shares > 0]
        shares = goal


def _nearest_in_plane(points: Array) -> Array:
    """Shares that add up to 1 and make the shortest mean: they solve (1 + P Pᵀ) u ∝ 1."""
    count = len(points)
    system = np.hstack([points @ points.T + 1, np.ones((count, 1), dtype=object)])
    previous = 1
    for k in range(count):  # Bareiss's elimination, whose divisions leave no remainder
        pivot, others = system[k, k], np.arange(count) != k
        crossed = np.outer(system[others, k], system[k, k + 1 :])
        system[others, k + 1 :] = (system[others, k + 1 :] * pivot - crossed) // previous
        previous = pivot
    return np.asarray(system[:, -1] * Fraction(1, system[:, -1].sum()))
