"""What compiled code calls in place of some plain functions, to the same effect.

A sum added left to right cannot use the processor's vector units. But a decision needs only the
side that z falls on, so z is first added in any order, and added again properly only where
rounding could have changed the side.
"""

from collections.abc import Callable
from typing import Any

import numba

from perceptron.engine import epochs
from perceptron.engine.epochs import Epochs
from perceptron.engine.fast import simd
from perceptron.engine.model import Scalar, Vector, weighted_sum
from perceptron.engine.rules import update
from perceptron.engine.rules.update import Layers, Neurons, Settings

# Nothing here allocates, so numba need not count references to each row that it looks at.
LEAN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINE = {**LEAN, "forceinline": True}

ROUNDING = 2.0**-51
"""For each term, twice the most by which two orders of adding differ, as a share of Σ |wᵢxᵢ|."""

AHEAD = 12
"""How many rows before its turn a row is asked for from memory."""

STREAM = 512
"""The same in floats, where rows are taken as they lie. It is harmless to ask past the end."""

_close_verdict = numba.njit(update.verdict, **INLINE)
_close_is_wrong = numba.njit(update.is_wrong, **INLINE)


def estimate(layer: Neurons, s: Settings, k: int, x: Vector) -> tuple[float, float]:
    """Neuron k's z, and how far from the left-to-right sum it can be."""
    total, size = simd.dot(layer.weights[k], x)
    bias = layer.bias[k] * s.bias_input
    return total + bias, (size + abs(bias) + abs(s.threshold)) * ((len(x) + 2) * ROUNDING)


def net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    z, bound = estimate(layer, s, k, x)
    if not abs(abs(z - s.threshold) - max(s.band, 0.0)) >= bound:
        z = weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input)
    return z - s.threshold


def verdict(s: Settings, net: Scalar, y: Scalar) -> Scalar:
    """A branch on y · net, so that the processor can begin the update before it knows the sum."""
    other = s.low + 1 - y
    margin, edge = net * (y - other), 2 * max(s.band, 0.0)
    simd.assume(y == y and other != y)  # so the caller's ŷ ≠ y is settled by the same branch
    if margin > edge:
        return y
    return other if margin < -edge else _close_verdict(s, net, y)


def is_wrong(s: Settings, z: Scalar, target: Scalar) -> bool:
    """With no branch on the side, which descent only counts and the processor cannot guess."""
    net = z - s.threshold
    if abs(net) > max(s.band, 0.0):
        return bool((net > 0) != (2 * target > s.low + 1))
    return bool(_close_is_wrong(s, z, target))


def scores(layer: Neurons, s: Settings, x: Vector) -> None:
    best = second = -1e308
    bound = 0.0
    for k in range(len(layer.z)):
        z, own_bound = estimate(layer, s, k, x)
        layer.z[k] = z
        best, second, bound = max(best, z), max(second, min(best, z)), max(bound, own_bound)
    if not best - second >= 2 * bound:
        for k in range(len(layer.z)):
            layer.z[k] = weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input)


def next_row(rows: Epochs, layers: Layers, s: Settings, place: int) -> Scalar:
    if rows.shuffles and place + AHEAD < len(rows.order):
        soon = rows.order[place + AHEAD]
        x = rows.X[soon]
        for j in range(0, min(len(x), 64), 8):  # eight floats fill a line of the cache
            simd.prefetch(x, j)
        simd.prefetch(x, len(x) - 1)
        simd.prefetch(rows.labels, soon)
    return rows.order[place]


def next_in_table(rows: Epochs, layers: Layers, s: Settings, place: int) -> Scalar:
    """Where rows are taken as they lie. The processor fetches ahead by itself, but not so far."""
    row = numba.uintp(place)
    x = rows.X[row]
    for j in range(0, min(len(x), 64), 8):
        simd.prefetch(x, j + STREAM)
    return row


def add(w: Vector, step: Scalar, x: Vector) -> None:
    simd.add(w, x, float(step))


def accelerate(v: Vector, w: Vector, s: Settings, rate: Scalar, step: Scalar, x: Vector) -> None:
    simd.accelerate(v, x, w, (s.momentum, s.l1, s.l2, rate, step))


def in_any_order(layers: Layers, i: int, k: int, s: Settings, x: Vector) -> Scalar:
    """In place of `neuron_sum`. Alone among these, it can change the last digits of a result."""
    return estimate(layers[i], s, k, x)[0]


IN_PLACE_OF: dict[object, Callable[..., Any]] = {
    update.net_input: net_input,
    update.verdict: verdict,
    update.is_wrong: is_wrong,
    update.scores: scores,
    update.add: add,
    epochs.next_row: next_row,
    update.accelerate: accelerate,
}
