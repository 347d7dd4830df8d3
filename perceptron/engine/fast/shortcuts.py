"""What compiled code calls in place of some plain functions, to the same effect.

A sum added left to right cannot use the processor's vector units. But a decision needs only the
side that z falls on, so z is first added in any order, and added again properly only where
rounding could have changed the side.
"""

from math import inf

import numba

from perceptron.engine.by_row import is_wrong as plain_is_wrong
from perceptron.engine.by_row import prediction as plain_prediction
from perceptron.engine.fast import simd
from perceptron.engine.fast.simd import LANES
from perceptron.engine.model import Scalar, Vector, weighted_sum
from perceptron.engine.state import TOTAL, Epochs, Neurons, Settings

ROUNDING = 2.0**-51
"""For each term, twice the most by which two orders of adding differ, as a share of Σ |wᵢxᵢ|."""

CLOSE = 1e-9
"""So near the boundary or the margin, rounding could change the side, so z is added in order."""

AHEAD = 12
"""How many rows before its turn a row is asked for from memory."""

STREAM = 512
"""The same in floats, where rows are taken as they lie. It is harmless to ask past the end."""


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


def prediction(s: Settings, net: Scalar, y: Scalar) -> Scalar:
    """A branch on y · net, so that the processor can begin the update before it knows the sum."""
    other = s.low + 1 - y
    margin, edge = net * (y - other), 2 * max(s.band, 0.0)
    simd.assume(y == y and other != y)  # so the caller's ŷ ≠ y is settled by the same branch
    if margin > edge:
        return y
    return other if margin < -edge else plain_prediction(s, net, y)


def is_wrong(s: Settings, z: Scalar, target: Scalar) -> bool:
    """With no branch on the side, which descent only counts and the processor cannot guess."""
    net = z - s.threshold
    if abs(net) > max(s.band, 0.0):
        return bool((net > 0) != (2 * target > s.low + 1))
    return bool(plain_is_wrong(s, z, target))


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


def next_row(epochs: Epochs, place: int) -> Scalar:
    if epochs.shuffles and place + AHEAD < len(epochs.order):
        soon = epochs.order[place + AHEAD]
        x = epochs.rows.X[soon]
        for j in range(0, min(len(x), 64), 8):  # eight floats fill a line of the cache
            simd.prefetch(x, j)
        simd.prefetch(x, len(x) - 1)
        simd.prefetch(epochs.rows.labels, soon)
    return epochs.order[place]


def next_in_table(epochs: Epochs, place: int) -> Scalar:
    """Where rows are taken as they lie. The processor fetches ahead by itself, but not so far."""
    row = numba.uintp(place)
    x = epochs.rows.X[row]
    for j in range(0, min(len(x), 64), 8):
        simd.prefetch(x, j + STREAM)
    return row


def multiply(A: Vector, B: Vector, C: Vector) -> None:
    """C = AB. The smaller of the two is gone through again and again, so it stays in the cache."""
    rows, columns = range(0, len(C), simd.BLOCK), range(0, B.shape[1], LANES)
    if B.shape[1] < LANES:  # and so is not `padded`
        for row in rows:
            for column in range(B.shape[1]):
                simd.multiply_block(A, B, C, row, column, 1)
    elif len(C) < B.shape[1]:
        for column in columns:
            for row in rows:
                simd.multiply_block(A, B, C, row, column, LANES)
    else:
        for row in rows:
            for column in columns:
                simd.multiply_block(A, B, C, row, column, LANES)


# The rest can change the last digits of a result, so only `perceptron.fit` uses them.


def sum_in_any_order(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    return estimate(layer, s, k, x)[0]


def put_off_update(neuron: Neurons, s: Settings, rate: Scalar, x: Vector, seen: int) -> None:
    """One neuron's update waits for the next sum, which makes it on the way."""
    neuron.bias_state[TOTAL][0][0] = rate * neuron.delta[0]


def sum_and_update(neuron: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    """(w + step · last) · x = w · x + step · (last · x), and neither product waits for the step."""
    w, step = neuron.weights[0], neuron.bias_state[TOTAL][0][0]
    bias, bias_x = neuron.bias[0], s.bias_input * neuron.learns_bias
    before, overlap = simd.dots_then_add(w, x, neuron.weight_state[TOTAL][0], step)
    z = (before + bias * s.bias_input) + step * (overlap + bias_x * s.bias_input)
    neuron.bias[0], neuron.bias_state[TOTAL][0][0] = bias + step * bias_x, 0
    distance = abs(z - s.loss_threshold)
    if CLOSE < distance < inf and abs(distance - s.margin) > CLOSE:
        return z
    return weighted_sum(w, x, neuron.bias[0], s.bias_input)
