"""A wide first layer's work on a whole batch, as two matrix products.

No weight changes within a batch, so every row's sums can be found before it begins, and Σ δ · x
after it ends. The rule and the loop stay as they are, and so does every bit of the result.
"""

from collections import namedtuple
from dataclasses import fields
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.epochs import Epochs, ends_batch, rate_at
from perceptron.engine.fast import simd
from perceptron.engine.model import Scalar, Vector
from perceptron.engine.rules.update import Layers, Settings, gather, neuron_sum, update_by_batch

WideEpochs = namedtuple(  # type: ignore[misc]
    "WideEpochs",
    [*(field.name for field in fields(Epochs)), "inputs", "transposed", "sums", "deltas"],
)


def room_for(weights: Array, batch: int) -> list[Array]:
    """The batch's inputs, the weights transposed, and each row's sums and δs."""
    neurons, inputs = weights.shape
    shapes = (batch, inputs), (inputs, neurons), (batch, neurons), (batch, neurons)
    return [simd.padded(np.zeros(shape)) for shape in shapes]


def multiply(A: Array, B: Array, C: Array) -> None:
    """C = AB. The smaller of the two is gone through again and again, so it stays in the cache."""
    rows, columns = range(0, len(C), simd.BLOCK), range(0, B.shape[1], simd.LANES)
    if len(C) < B.shape[1]:
        for column in columns:
            for row in rows:
                simd.multiply_block(A, B, C, row, column)
    else:
        for row in rows:
            for column in columns:
                simd.multiply_block(A, B, C, row, column)


def next_row(epochs: Any, layers: Layers, s: Settings, place: int) -> Scalar:
    first, width = layers[0], epochs.X.shape[1]
    if place % epochs.batch == 0:
        rows = min(epochs.batch, len(epochs.order) - place)
        for row in range(rows):
            simd.copy(epochs.inputs[row], epochs.X[epochs.order[place + row]])
        for j in range(width):
            for k in range(len(first.z)):
                epochs.transposed[j, k] = first.weights[k, j]
        multiply(epochs.inputs, epochs.transposed, epochs.sums[:rows])
    sums = epochs.sums[place % epochs.batch]
    for k in range(len(first.z)):
        first.z[k] = sums[k] + first.bias[k] * s.bias_input
    return epochs.order[place]


def z_of(layers: Layers, i: int, k: int, s: Settings, x: Vector) -> Scalar:
    return neuron_sum(layers, i, k, s, x) if i else layers[0].z[k]


def descend(epochs: Any, layers: Layers, s: Settings, x: Vector, place: int, seen: int) -> None:
    first, rows = layers[0], place % epochs.batch + 1
    simd.copy(epochs.deltas[rows - 1], first.delta)
    for k in range(len(first.delta)):
        first.batch_bias[k] += first.delta[k] * s.bias_input
    for i in range(1, len(layers)):
        gather(layers[i], s, layers[i - 1].output)
    if ends_batch(epochs, place):
        multiply(epochs.deltas.T, epochs.inputs[:rows], first.batch_weights)
        for i in range(len(layers)):
            update_by_batch(layers[i], s, rate_at(epochs, seen), rows, seen)
