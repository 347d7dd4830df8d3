"""Descent in floats with a whole batch in each product, as a library does it.

It is `by_row` again for arrays, and the tests hold the two equal for every loss and optimizer:
to the last bit, given `product_in_order` and `MATH_ON_ARRAYS`.
"""

from typing import Any

import numpy as np

from perceptron.engine import state
from perceptron.engine.arrays import Array
from perceptron.engine.gradient import Outputs, backward
from perceptron.engine.model import NO_BAND, Product, decide
from perceptron.engine.state import Epochs, Judge, Layers, Method, Present, Rows, Settings
from perceptron.engine.update import Move, Turn, mover, turn_at


def by_matrix(
    method: Method, product: Product, maths: Any = np, move: Move | None = None
) -> tuple[Present, Judge]:
    *hidden, top = method.activations
    move = move or mover(method.optimizer, np, places=lambda count: [...])  # all of them at once

    def forward(X: Array, layers: Layers, s: Settings) -> tuple[list[Array], Array]:
        """Each layer's inputs, and the last one's sums."""
        inputs = [X]
        for depth, layer in enumerate(layers):
            z = product(inputs[-1], np.asarray(layer.weights).T)
            z += layer.bias if s.bias_input == 1 else np.multiply(layer.bias, s.bias_input)
            if depth < len(hidden):
                net = z - layer.threshold if np.count_nonzero(layer.threshold) else z
                inputs.append(hidden[depth].curve(net, maths))
        return inputs, z

    def outputs(z: Array, targets: Array, s: Settings) -> Outputs:
        return Outputs(method.rule, top, targets, z, s.loss_threshold, maths)

    def update(
        inputs: list[Array], deltas: list[Array], turn: Turn, layers: Layers, s: Settings
    ) -> None:
        """A layer's weights move as one long row."""
        constant = np.full((1, len(inputs[0])), s.bias_input)
        for layer, x, delta in zip(layers, inputs, deltas, strict=True):
            w, kept = layer.weights.reshape(-1), layer.weight_state.reshape(state.SLOTS, 1, -1)
            move(w, kept, 0, 1.0, product(delta.T, x).ravel(), s.penalises, turn, s)
            if layer.learns_bias:
                total = product(constant, delta).ravel()
                move(layer.bias, layer.bias_state, 0, 1.0, total, False, turn, s)

    def present(
        epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        """No weight moves within a batch, so one that is left part of the way is begun again."""
        rows, size, start = epochs.rows, epochs.batch, seen - seen % len(epochs.order)
        first, last = seen - start, until - start
        begun = first - first % size
        order = np.array(epochs.order[begun:last])
        is_slice = len(order) > 100 and (np.diff(order) == 1).all()  # which needs no copy
        targets, sums = rows.answers[rows.labels[order]], []
        changing = [part for layer in layers for part in _changing(layer)]
        before = [part.copy() for part in changing]
        for at in range(0, len(order), size):
            batch = order[at : at + size]
            X = rows.X[batch[0] : batch[-1] + 1] if is_slice else rows.X.take(batch, axis=0)
            inputs, z = forward(X, layers, s)
            slopes = [it.slope(h) for it, h in zip(hidden, inputs[1:], strict=True)]
            delta = outputs(z, targets[at : at + size], s).deltas()
            deltas = backward(delta, [layer.weights for layer in layers], slopes, product)
            sums.append(z)
            if len(batch) == size or last == len(epochs.order):
                turn = turn_at(epochs, start + begun + at + len(batch) - 1)
                update(inputs, deltas, turn, layers, s)
        for layer, delta in zip(layers, deltas, strict=True):
            layer.delta[:] = delta[-1]

        new = slice(first - begun, None)
        z, targets, order = np.concatenate(sums)[new], targets[new], order[new]
        losses = outputs(z, targets, s).losses()
        if not (is_sound := losses <= epochs.ceiling).all():  # go back, and stop before that row
            for part, saved in zip(changing, before, strict=True):
                part[:] = saved
            until = seen + int(is_sound.argmin())
            if until > seen:
                present(epochs, layers, s, seen, until, pause)
            return until, state.DIVERGED
        wrong, epoch = order[_mistakes(s, z, targets)], start // len(epochs.order)
        epochs.row_mistakes[wrong] += 1
        rows.mistakes[epoch] += len(wrong)
        rows.losses[epoch] = _total(np.append(rows.losses[epoch], losses))
        return until, state.RUNNING

    def judge(rows: Rows, layers: Layers, s: Settings) -> tuple[int, float, float]:
        z = forward(np.asarray(rows.X), layers, s)[1]
        targets = np.asarray(rows.answers)[rows.labels]
        found, wrong = outputs(z, targets, s), int(_mistakes(s, z, targets).sum())
        return wrong, _total(found.losses()), _total((targets - found.y_hat) ** 2)

    return present, judge


def _total(values: Array) -> float:
    """Added left to right."""
    return float(values.cumsum()[-1])


def _changing(layer: state.Neurons) -> tuple[Array, ...]:
    """What the weights of a step that is done again depend on."""
    remembered = slice(state.FIRST, state.SECOND + 1)
    return layer.weights, layer.bias, layer.weight_state[remembered], layer.bias_state[remembered]


def _mistakes(s: Settings, z: Array, targets: Array) -> Array:
    if s.one_hot:
        return np.asarray(targets[np.arange(len(z)), z.argmax(axis=1)] != 1)
    net, labels = z - s.threshold, np.where(2 * targets > s.low + 1, 1, s.low)
    tied = (net == 0) & (s.tie_is_mistake and s.band == NO_BAND)
    wrong = (decide(net, s.low, s.tie_fires, s.band) != labels) | tied
    return np.asarray(wrong.any(axis=1) & s.discrete)
