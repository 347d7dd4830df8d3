"""One row of learning: find each neuron's δ, then move its weights.

This is plain Python, which runs as it stands on fractions, whole numbers and floats, and which
numba compiles for large jobs.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from perceptron.engine.model import (
    MATH,
    NO_BAND,
    Activation,
    Scalar,
    Vector,
    decide,
    softmax,
    weighted_sum,
)
from perceptron.engine.rules import Rule, signed, squared_error


@dataclass(slots=True)
class Neurons:
    """A layer while it learns. Each vector has one entry for each neuron."""

    weights: Vector
    bias: Vector
    activation: Activation
    threshold: Scalar  # taken from z before the activation's curve
    learns_bias: bool
    z: Vector
    output: Vector
    delta: Vector
    batch_weights: Vector  # Σ δ · x over the batch so far
    batch_bias: Vector
    velocity: Vector  # each weight's last change, which momentum carries on
    bias_velocity: Vector
    late_weights: Vector  # Σ change × the rows seen before it, from which the average follows
    late_bias: Vector


@dataclass(slots=True)
class Settings:
    l1: Scalar
    l2: Scalar
    momentum: Scalar
    plain: bool  # those three are 0
    bias_input: Scalar
    threshold: Scalar
    band: Scalar
    tie_fires: bool
    tie_is_mistake: bool
    low: Scalar  # the output that stands for the negative class; the positive one is 1
    discrete: bool  # these two are as in `Examples`
    one_hot: bool
    average: bool


Layers = tuple[Neurons, ...]

FindDeltas = Callable[[Layers, Settings, Vector, Vector], tuple[bool, Scalar]]
"""Leaves each δ for the row (x, y) in its layer. Returns whether it was a mistake, and its loss."""


def neuron_sum(layers: Layers, i: int, k: int, s: Settings, x: Vector) -> Scalar:
    """The z of neuron k in layer i."""
    return weighted_sum(layers[i].weights[k], x, layers[i].bias[k], s.bias_input)


def deltas_for(
    rule: Rule, picks_winner: bool, maths: Any = MATH, z_of: Callable[..., Scalar] = neuron_sum
) -> FindDeltas:
    if rule.descends:
        return _by_backpropagation(rule, maths, z_of)
    return _by_winner(rule) if picks_winner and not rule.one_against_rest else _by_decision(rule)


def _by_decision(rule: Rule) -> FindDeltas:
    """Each neuron fires or does not, and learns by itself."""
    delta, is_signed, always = rule.delta, rule.signed_targets, not rule.learns_from_mistakes

    def find(layers: Layers, s: Settings, x: Vector, targets: Vector) -> tuple[bool, Scalar]:
        layer, mistake, loss = layers[0], False, 0.0
        for k in range(len(targets)):
            net, y = net_input(layer, s, k, x), targets[k]
            y_hat = verdict(s, net, y)
            wrong = y_hat != y
            layer.delta[k] = delta(signed(y) if is_signed else y, y_hat) if wrong or always else 0
            if wrong:
                mistake, loss = True, loss + squared_error(y, y_hat, net, None)
        return mistake, loss

    return find


def _by_winner(rule: Rule) -> FindDeltas:
    """Each class has a neuron. ŷ is 1 for the one with the largest z, and 0 for the rest."""
    delta, is_signed, always = rule.delta, rule.signed_targets, not rule.learns_from_mistakes

    def find(layers: Layers, s: Settings, x: Vector, y: Vector) -> tuple[bool, Scalar]:
        layer = layers[0]
        scores(layer, s, x)
        winner = largest(layer.z)
        if s.tie_is_mistake:
            for k in range(len(y)):
                if y[winner] == 1 and layer.z[k] == layer.z[winner]:
                    winner = k
        mistake = y[winner] != 1
        for k in range(len(y)):
            target, y_hat = signed(y[k]) if is_signed else y[k], k == winner
            layer.delta[k] = delta(target, y_hat) if mistake or always else 0
        return mistake, 1.0 * mistake  # two neurons are out by 1, and each has a loss of ½

    return find


def _by_backpropagation(rule: Rule, maths: Any, z_of: Callable[..., Scalar]) -> FindDeltas:
    """δ = −∂loss/∂z at the output, carried back through any hidden layers by the chain rule."""
    assert rule.loss
    delta, loss_of, is_signed = rule.delta, rule.loss, rule.signed_targets
    normalises = rule.normalises

    def find(layers: Layers, s: Settings, x: Vector, targets: Vector) -> tuple[bool, Scalar]:
        for i in range(len(layers)):
            layer = layers[i]
            below = layers[i - 1].output if i else x
            for k in range(len(layer.z)):
                z = z_of(layers, i, k, s, below)
                layer.z[k], layer.output[k] = z, layer.activation.curve(z - layer.threshold)

        top, mistake, loss = layers[-1], False, 0
        level = softmax(top.z, top.output, maths) if normalises else top.threshold
        for k in range(len(targets)):
            y = signed(targets[k]) if is_signed else targets[k]
            y_hat, z = top.output[k], top.z[k] - level
            top.delta[k] = delta(y, y_hat, z, top.activation.slope(y_hat))
            loss += loss_of(y, y_hat, z, maths)
            if s.discrete and not s.one_hot:
                mistake |= is_wrong(s, top.z[k], targets[k])

        for i in range(len(layers) - 2, -1, -1):
            layer, above = layers[i], layers[i + 1]
            for j in range(len(layer.z)):
                gradient = 0
                for k in range(len(above.z)):
                    gradient += above.delta[k] * above.weights[k][j]
                layer.delta[j] = gradient * layer.activation.slope(layer.output[j])
        return (targets[largest(top.z)] != 1 if s.one_hot else mistake), loss

    return find


def update(layer: Neurons, s: Settings, rate: Scalar, x: Vector, seen: int) -> None:
    """w ← w + rate · δ · x. The bias is a weight whose x is the bias input."""
    for k in range(len(layer.delta)):
        if layer.delta[k] != 0 or not s.plain:
            move(layer, s, k, rate, rate * layer.delta[k], x, s.bias_input, seen)


def gather(layer: Neurons, s: Settings, x: Vector) -> None:
    """Add this row's δ · x to the batch."""
    for k in range(len(layer.delta)):
        add(layer.batch_weights[k], layer.delta[k], x)
        layer.batch_bias[k] += layer.delta[k] * s.bias_input


def update_by_batch(layer: Neurons, s: Settings, rate: Scalar, rows: int, seen: int) -> None:
    """w ← w + rate · the mean of δ · x."""
    for k in range(len(layer.delta)):
        total = layer.batch_weights[k]
        move(layer, s, k, rate, rate / rows, total, layer.batch_bias[k], seen)
        for j in range(len(total)):
            total[j] = 0
        layer.batch_bias[k] = 0


def move(
    layer: Neurons,
    s: Settings,
    k: int,
    rate: Scalar,
    step: Scalar,
    x: Vector,
    bias_x: Scalar,
    seen: int,
) -> None:
    """Neuron k's weights change by step · x, unless a penalty or momentum has a say."""
    if not s.plain:
        accelerate(layer.velocity[k], layer.weights[k], s, rate, step, x)
        layer.bias_velocity[k] = s.momentum * layer.bias_velocity[k] + step * bias_x
        shift(layer, s, k, 1, layer.velocity[k][: len(x)], layer.bias_velocity[k], seen)
    else:
        shift(layer, s, k, step, x, bias_x, seen)


def accelerate(v: Vector, w: Vector, s: Settings, rate: Scalar, step: Scalar, x: Vector) -> None:
    """v ← μv + rate · (δx − λ₂w − λ₁ sign w)"""
    for j in range(len(x)):
        pull = s.l2 * w[j] + s.l1 * ((w[j] > 0) - (w[j] < 0))
        v[j] = s.momentum * v[j] + (step * x[j] - rate * pull)


def shift(
    layer: Neurons, s: Settings, k: int, step: Scalar, x: Vector, bias_x: Scalar, seen: int
) -> None:
    """The one place where a weight changes."""
    add(layer.weights[k], step, x)
    if layer.learns_bias:
        layer.bias[k] += step * bias_x
    if s.average:
        add(layer.late_weights[k], seen * step, x)
        if layer.learns_bias:
            layer.late_bias[k] += seen * step * bias_x


def add(w: Vector, step: Scalar, x: Vector) -> None:
    for j in range(len(x)):
        w[j] += step * x[j]


def verdict(s: Settings, net: Scalar, y: Scalar) -> Scalar:
    """ŷ in training, where a tie can count against the label y. So does an overflowed sum, NaN."""
    if (net == 0 and s.tie_is_mistake and s.band == NO_BAND) or net != net:
        return s.low if y == 1 else 1
    return decide(net, s.low, s.tie_fires, s.band)


def is_wrong(s: Settings, z: Scalar, target: Scalar) -> bool:
    """Whether z is on the wrong side for a target, which may be 0.9 where the label is 1."""
    label = 1 if 2 * target > s.low + 1 else s.low
    return bool(verdict(s, z - s.threshold, label) != label)


def net_input(layer: Neurons, s: Settings, k: int, x: Vector) -> Scalar:
    """How far neuron k's z is above the threshold."""
    return weighted_sum(layer.weights[k], x, layer.bias[k], s.bias_input) - s.threshold


def scores(layer: Neurons, s: Settings, x: Vector) -> None:
    for k in range(len(layer.z)):
        layer.z[k] = net_input(layer, s, k, x)


def largest(z: Vector) -> int:
    """The first of the largest."""
    best = 0
    for k in range(1, len(z)):
        if z[k] > z[best]:
            best = k
    return best
