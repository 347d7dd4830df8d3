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
from perceptron.engine.state import Epochs, Layers, Neurons, Rows, Settings
from perceptron.engine.trace import Hyperparameters
from perceptron.engine.update import Move, Turn, all_at_once, mover, turn_at


class ByMatrix:
    def __init__(
        self, hyper: Hyperparameters, product: Product, maths: Any = np, move: Move | None = None
    ) -> None:
        self._loss, self._product, self._maths = hyper.rule, product, maths
        self._move = move or mover(hyper.optimizer, np, all_at_once)

    def present(
        self, epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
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
            inputs, z = self._forward(X, layers, s)
            slopes = [it.activation.slope(h) for it, h in zip(layers, inputs[1:], strict=False)]
            delta = self._outputs(z, targets[at : at + size], layers, s).deltas()
            deltas = backward(delta, [layer.weights for layer in layers], slopes, self._product)
            sums.append(z)
            if len(batch) == size or last == len(epochs.order):
                turn = turn_at(epochs, start + begun + at + len(batch) - 1)
                self._update(inputs, deltas, turn, layers, s)
        for layer, delta in zip(layers, deltas, strict=True):
            layer.delta[:] = delta[-1]

        new = slice(first - begun, None)
        z, targets, order = np.concatenate(sums)[new], targets[new], order[new]
        losses = self._outputs(z, targets, layers, s).losses()
        if not (is_sound := losses <= epochs.ceiling).all():  # go back, and stop before that row
            for part, saved in zip(changing, before, strict=True):
                part[:] = saved
            until = seen + int(is_sound.argmin())
            if until > seen:
                self.present(epochs, layers, s, seen, until, pause)
            return until, state.DIVERGED
        wrong, epoch = order[_mistakes(s, z, targets)], start // len(epochs.order)
        epochs.row_mistakes[wrong] += 1
        rows.mistakes[epoch] += len(wrong)
        rows.losses[epoch] = _total(np.append(rows.losses[epoch], losses))
        return until, state.RUNNING

    def judge(self, rows: Rows, layers: Layers, s: Settings) -> tuple[int, float, float]:
        z = self._forward(np.asarray(rows.X), layers, s)[1]
        targets = np.asarray(rows.answers)[rows.labels]
        top = self._outputs(z, targets, layers, s)
        wrong = int(_mistakes(s, z, targets).sum())
        return wrong, _total(top.losses()), _total((targets - top.y_hat) ** 2)

    def _forward(self, X: Array, layers: Layers, s: Settings) -> tuple[list[Array], Array]:
        """Each layer's inputs, and the last one's sums."""
        inputs = [X]
        for layer in layers:
            z = self._product(inputs[-1], np.asarray(layer.weights).T)
            z += layer.bias if s.bias_input == 1 else np.multiply(layer.bias, s.bias_input)
            if layer is not layers[-1]:
                net = z - layer.threshold if np.count_nonzero(layer.threshold) else z
                inputs.append(layer.activation.curve(net, self._maths))
        return inputs, z

    def _outputs(self, z: Array, targets: Array, layers: Layers, s: Settings) -> Outputs:
        return Outputs(self._loss, layers[-1].activation, targets, z, s.loss_threshold, self._maths)

    def _update(
        self, inputs: list[Array], deltas: list[Array], turn: Turn, layers: Layers, s: Settings
    ) -> None:
        constant = np.full((1, len(inputs[0])), s.bias_input)
        for layer, x, delta in zip(layers, inputs, deltas, strict=True):
            total = self._product(delta.T, x)
            self._move(layer.weights, layer.weight_state, ..., 1.0, total, s.penalises, turn, s)
            if layer.learns_bias:
                total = self._product(constant, delta)[0]
                self._move(layer.bias, layer.bias_state, 0, 1.0, total, False, turn, s)


def _total(values: Array) -> float:
    """Added left to right."""
    return float(values.cumsum()[-1])


def _changing(layer: Neurons) -> tuple[Array, ...]:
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
