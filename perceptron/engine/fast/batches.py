"""Descent with a whole batch in each matrix product, for where nothing can be compiled.

A product adds in an order of its own, so the last digits can differ from those of the plain loop.
Each δ, loss and curve is the table's own. The passes through the layers are `rules.update`'s,
written again for matrices.
"""

from collections.abc import Sequence

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.epochs import RUNNING, Epochs, Loop, rate_at, shuffle
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.learner import Backend
from perceptron.engine.model import NO_BAND, Network, decide, softmax
from perceptron.engine.rules import Rule, signed
from perceptron.engine.rules.update import Layers, Neurons, Settings

_FEWEST = 4  # rows in a batch; with fewer, NumPy's own overhead outweighs the gain


class MatrixProducts(Backend):
    """Whole epochs go this way, and anything less through the plain loop."""

    def loop(self, start: Network, hyper: Hyperparameters) -> Loop:
        plain = super().loop(start, hyper)
        table: list[Array] = []

        def present(
            epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
        ) -> tuple[int, int]:
            rows = len(epochs.order)
            size = epochs.batch if epochs.learns else rows
            if size >= _FEWEST and not (pause or s.average or seen % rows):
                if not table:  # with a column for each row, and the bias input below
                    table.append(np.vstack([np.array(epochs.X).T, np.full(rows, s.bias_input)]))
                    table.append(np.array(epochs.answers)[epochs.labels].T)
                while seen + rows <= until and _epoch(hyper.rule, epochs, layers, s, table, seen):
                    seen += rows
            return plain(epochs, layers, s, seen, until, pause) if seen < until else (seen, RUNNING)

        return present


def _epoch(
    rule: Rule, epochs: Epochs, layers: Layers, s: Settings, table: Sequence[Array], seen: int
) -> bool:
    """If the loss blows up it changes nothing, and leaves the plain loop to find the row."""
    order, random_state = list(epochs.order), list(epochs.random_state)
    if epochs.shuffles:
        shuffle(order, random_state)
    rows, places = len(order), np.array(order)
    X, targets = (each[:, places] for each in table)
    y = signed(targets) if rule.signed_targets else targets
    weights = [np.column_stack([each.weights, each.bias]) for each in layers]
    velocities = [np.column_stack([each.velocity, each.bias_velocity]) for each in layers]

    top, size = layers[-1], epochs.batch if epochs.learns else rows
    outputs = [np.full((len(each.z) + 1, rows), s.bias_input) for each in layers]
    sums, levels = np.empty(y.shape), np.full(rows, top.threshold)
    for first in range(0, rows, size):
        batch = slice(first, first + size)
        inputs = [X[:, batch], *(each[:, batch] for each in outputs)]
        for layer, w, x, output in zip(layers, weights, inputs, inputs[1:], strict=False):
            z = w.dot(x)
            output[:-1] = layer.activation.curve(z - layer.threshold if layer.threshold else z, np)
        sums[:, batch], y_hat = z, inputs.pop()[:-1]
        if rule.normalises:
            levels[batch] = softmax(z, y_hat, np)
        if not epochs.learns:
            continue
        delta = rule.delta(y[:, batch], y_hat, z - levels[batch], top.activation.slope(y_hat))
        rate, count = rate_at(epochs, seen + first), z.shape[1]
        delta = delta * (rate / count)
        for depth in reversed(range(len(layers))):
            w, x = weights[depth], inputs[depth]
            step = delta.dot(x.T)
            if depth:
                delta = (w.T.dot(delta) * layers[depth - 1].activation.slope(x))[:-1]
            w += _change(layers[depth], s, rate, step, w, velocities[depth])

    assert rule.loss
    losses = rule.loss(y, outputs[-1][:-1], sums - levels, np).sum(axis=0)
    if epochs.learns and not losses.max() <= epochs.ceiling:
        return False
    wrong = places[_mistakes(s, sums, targets)].tolist()
    for row in wrong:
        epochs.row_mistakes[row] += 1
    epochs.mistakes[seen // rows], epochs.losses[seen // rows] = len(wrong), float(losses.sum())
    epochs.order, epochs.random_state = order, random_state
    for layer, w, v in zip(layers, weights, velocities, strict=True):
        layer.weights, layer.bias = w[:, :-1].tolist(), w[:, -1].tolist()
        layer.velocity, layer.bias_velocity = v[:, :-1].tolist(), v[:, -1].tolist()
    return True


def _change(layer: Neurons, s: Settings, rate: float, step: Array, w: Array, v: Array) -> Array:
    """As `accelerate` has it, for a whole layer. The last column is the bias's."""
    if not s.plain:
        step[:, :-1] -= rate * (s.l2 * w + s.l1 * np.sign(w))[:, :-1]
        v[:] = step = s.momentum * v + step
    if not layer.learns_bias:
        step[:, -1] = 0
    return step


def _mistakes(s: Settings, z: Array, targets: Array) -> Array:
    if s.one_hot:
        return np.asarray(targets[z.argmax(axis=0), np.arange(z.shape[1])] != 1)
    net, labels = z - s.threshold, np.where(2 * targets > s.low + 1, 1, s.low)
    tied = (net == 0) & (s.tie_is_mistake and s.band == NO_BAND)
    wrong = (decide(net, s.low, s.tie_fires, s.band) != labels) | tied
    return np.asarray(wrong.any(axis=0) & s.discrete)
