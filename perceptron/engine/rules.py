"""The learning rules. Each is w ← w + rate · δ · x, and they differ only in their δ.

A rule looks at one row, leaves each neuron's δ in its layer, and returns whether the row was a
mistake, and its squared error. This is plain Python, which runs as it stands on fractions, whole
numbers and floats, and which numba compiles for large jobs.
"""

import math
from typing import Any, NamedTuple

Scalar = Any
Vector = Any
"""A list for Python, or an array for numba."""

IDENTITY, RELU, SIGMOID, TANH = range(4)
POSITIVE, NEGATIVE, MISTAKE = 1, -1, 0


class Neurons(NamedTuple):
    """A layer while it learns. Each vector has one entry for each neuron."""

    weights: Vector
    bias: Vector
    activation: int
    learns_bias: bool
    z: Vector
    output: Vector
    delta: Vector
    batch_weights: Vector  # Σ δ · x over the batch so far
    batch_bias: Vector
    late_weights: Vector  # Σ change × the rows seen before it, from which the average follows
    late_bias: Vector


class Settings(NamedTuple):
    rate: Scalar
    bias_input: Scalar
    threshold: Scalar
    band: Scalar  # negative where there is none
    tie: int  # the side that a tie counts as; with MISTAKE it is neither
    low: Scalar  # the output that stands for the negative class; the positive one is 1
    adaline: bool  # the error is measured on z, before the threshold
    contest: bool  # there is one neuron for each class, and the largest z wins
    average: bool


Layers = tuple[Neurons, ...]


def perceptron(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
    """Rosenblatt's rule: δ = y − ŷ."""
    layer, mistake, error = layers[0], False, 0.0
    for k in range(len(y)):
        wrong, miss = verdict(s, net_input(layer, s, k, x), y[k])
        layer.delta[k] = miss
        mistake, error = mistake | wrong, error + miss * miss
    return mistake, error


def signed(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
    """On a mistake, δ = y, as −1 or 1."""
    layer, mistake, error = layers[0], False, 0.0
    for k in range(len(y)):
        wrong, miss = verdict(s, net_input(layer, s, k, x), y[k])
        layer.delta[k] = 2 * (y[k] > 0) - 1 if wrong else 0
        mistake, error = mistake | wrong, error + miss * miss
    return mistake, error


def multiclass(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
    """δ = y − ŷ with one-hot outputs: the true class gains x, and a wrong winner loses it."""
    layer = layers[0]
    scores(layer, s, x)
    winner = largest(layer.z)
    for k in range(len(y)):
        if s.tie == MISTAKE and y[winner] == 1 and layer.z[k] == layer.z[winner]:
            winner = k
    for k in range(len(y)):
        layer.delta[k] = y[k] - (k == winner)
    return y[winner] != 1, 2.0 * (y[winner] != 1)


def delta(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
    """δ = −∂E/∂z for E = ½ Σ (y − ŷ)², carried back through any hidden layers."""
    depth, top = len(layers), layers[-1]
    for i in range(depth):
        layer = layers[i]
        below = layers[i - 1].output if i else x
        threshold = s.threshold if i == depth - 1 and not s.adaline else 0
        for k in range(len(layer.z)):
            layer.z[k] = weighted_sum(layer, s, k, below)
            layer.output[k] = activate(layer.activation, layer.z[k] - threshold)

    mistake, error = False, 0
    for k in range(len(y)):
        miss = y[k] - top.output[k]
        top.delta[k] = miss * slope(top.activation, top.output[k])
        error += miss * miss
        mistake |= verdict(s, top.z[k] - s.threshold, y[k])[0]

    for i in range(depth - 2, -1, -1):
        layer, above = layers[i], layers[i + 1]
        for j in range(len(layer.z)):
            blame = 0
            for k in range(len(above.z)):
                blame += above.delta[k] * above.weights[k][j]
            layer.delta[j] = blame * slope(layer.activation, layer.output[j])
    return (y[largest(top.z)] != 1 if s.contest else mistake), error


def update(layer: Neurons, s: Settings, x: Vector, seen: int) -> None:
    """w ← w + rate · δ · x. The bias is a weight whose x is the bias input."""
    for k in range(len(layer.delta)):
        if layer.delta[k] != 0:
            step = s.rate * layer.delta[k]
            move(layer, s, k, step, x, s.bias_input, seen)


def gather(layer: Neurons, s: Settings, x: Vector) -> None:
    """Add this row's δ · x to the batch."""
    for k in range(len(layer.delta)):
        add(layer.batch_weights[k], layer.delta[k], x)
        layer.batch_bias[k] += layer.delta[k] * s.bias_input


def update_by_batch(layer: Neurons, s: Settings, rows: int, seen: int) -> None:
    """w ← w + rate · the mean of δ · x."""
    for k in range(len(layer.delta)):
        total = layer.batch_weights[k]
        move(layer, s, k, s.rate / rows, total, layer.batch_bias[k], seen)
        for j in range(len(total)):
            total[j] = 0
        layer.batch_bias[k] = 0


def move(
    layer: Neurons, s: Settings, k: int, step: Scalar, x: Vector, bias_x: Scalar, seen: int
) -> None:
    add(layer.weights[k], step, x)
    if s.average:
        add(layer.late_weights[k], seen * step, x)
    if layer.learns_bias:
        layer.bias[k] += step * bias_x
        layer.late_bias[k] += seen * step * bias_x


def verdict(s: Settings, net: Scalar, y: Scalar) -> tuple[bool, Scalar]:
    """Whether a step or sign neuron is wrong about the target y, and y − ŷ."""
    gap = 2 * y - (s.low + 1)  # from the other label to this one
    if abs(net) <= s.band:
        return True, y
    if net * gap > 0 or (net == 0 and s.tie * gap > 0):
        return False, 0
    return True, gap


def activate(activation: int, z: Scalar) -> Scalar:
    if activation == SIGMOID:
        return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))
    if activation == TANH:
        return math.tanh(z)
    return 0 if activation == RELU and z < 0 else z


def slope(activation: int, output: Scalar) -> Scalar:
    """The activation's derivative, from its output."""
    if activation == SIGMOID:
        return output * (1 - output)
    if activation == TANH:
        return 1 - output * output
    return 0 if activation == RELU and output <= 0 else 1


def weighted_sum(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    """Neuron k's z, added left to right as on paper."""
    w, z = layer.weights[k], 0
    for j in range(len(x)):
        z += w[j] * x[j]
    return z + layer.bias[k] * s.bias_input


def net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    return weighted_sum(layer, s, k, x) - s.threshold


def scores(layer: Neurons, s: Settings, x: Vector) -> None:
    for k in range(len(layer.z)):
        layer.z[k] = weighted_sum(layer, s, k, x)


def largest(z: Vector) -> int:
    """The first of the largest."""
    best = 0
    for k in range(1, len(z)):
        if z[k] > z[best]:
            best = k
    return best


def add(w: Vector, step: Scalar, x: Vector) -> None:
    for j in range(len(x)):
        w[j] += step * x[j]
