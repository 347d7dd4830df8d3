"""The forward pass. A single perceptron is a network with one layer of one neuron."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron.engine.activations import ACTIVATIONS, Array, Number, finite

UNDECIDED = -1
"""The class of a row that falls inside the band."""


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Array  # neurons × inputs
    bias: Array | None  # one for each neuron
    activation: str


@dataclass(frozen=True, eq=False)
class Pass:
    """What one layer took in, summed and gave out. Each has one row for each row of data."""

    x: Array
    z: Array
    output: Array

    def row(self, index: int) -> "Pass":
        return Pass(self.x[index], self.z[index], self.output[index])


@dataclass(frozen=True, eq=False)
class Network:
    layers: tuple[Layer, ...]
    threshold: Number = 0  # of the output layer
    bias_input: Number = 1
    tie: str = "positive"
    band: Number | None = None

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return self.layers[:-1]

    @property
    def top(self) -> Layer:
        return self.layers[-1]

    @property
    def inputs(self) -> int:
        return int(self.layers[0].weights.shape[1])

    @property
    def outputs(self) -> int:
        return len(self.top.weights)

    @property
    def single(self) -> bool:
        """Whether this is one neuron and no more."""
        return not self.hidden and self.outputs == 1

    @property
    def exact(self) -> bool:
        return bool(self.top.weights.dtype == object)

    @property
    def decides(self) -> bool:
        """Whether the output is a decision, which has no slope to descend."""
        return ACTIVATIONS[self.top.activation].decides

    @property
    def finite(self) -> bool:
        return all(
            finite(layer.weights) and (layer.bias is None or finite(layer.bias))
            for layer in self.layers
        )

    def forward(self, X: Array) -> list[Pass]:
        """Every layer's pass over the rows of X. The last holds the network's z and output."""
        passes: list[Pass] = []
        for layer in self.layers:
            z = weighted_sums(X, layer.weights)
            if layer.bias is not None:
                z = z + layer.bias * self.bias_input
            passes.append(Pass(X, z, self._activate(layer, z)))
            X = passes[-1].output
        return passes

    def work(self, x: Array) -> list[Pass]:
        """The forward pass for one row."""
        return [each.row(0) for each in self.forward(x[np.newaxis])]

    def classify(self, z: Array) -> Array:
        """Each row's class, from 0, given the output layer's z."""
        if self.outputs > 1:
            return np.asarray(np.argmax(z, axis=1))
        return self.sides(z)[:, 0]

    def sides(self, z: Array) -> Array:
        """For each row and output neuron: 1 if it fires, 0 if it does not, or UNDECIDED."""
        return np.where(self._in_band(z), UNDECIDED, self._fires(z - self.threshold))

    def with_top(self, weights: Array, bias: Array | None) -> Self:
        return replace(self, layers=(*self.hidden, Layer(weights, bias, self.top.activation)))

    def map(self, change: Callable[..., Array], *others: "Network") -> Self:
        """Change every layer's weights and bias, given the same of any other networks."""
        layers = tuple(
            Layer(
                change(layer.weights, *(other.weights for other in same)),
                None if layer.bias is None else change(layer.bias, *(other.bias for other in same)),
                layer.activation,
            )
            for layer, *same in zip(self.layers, *(other.layers for other in others), strict=True)
        )
        return replace(self, layers=layers)

    def in_floats(self) -> Self:
        return replace(
            self.map(lambda values: values.astype(float)),
            threshold=float(self.threshold),
            bias_input=float(self.bias_input),
            band=None if self.band is None else float(self.band),
        )

    def _activate(self, layer: Layer, z: Array) -> Array:
        if layer.activation == "argmax":  # the winner's number, from 1 as on the page
            return np.asarray(np.argmax(z, axis=1, keepdims=True) + 1).astype(z.dtype)
        activation = ACTIVATIONS[layer.activation]
        net = z - self.threshold if layer is self.top else z
        if activation.function:
            return activation.function(net)
        output = np.array(activation.labels)[self._fires(net).astype(int)]
        return np.where(self._in_band(z) & (layer is self.top), 0, output).astype(z.dtype)

    def _fires(self, net: Array) -> Array:
        return net >= 0 if self.tie == "positive" else net > 0

    def _in_band(self, z: Array) -> Array:
        if self.band is None:
            return np.zeros(z.shape, dtype=bool)
        return np.asarray(abs(z - self.threshold) <= np.array(self.band))


def weighted_sums(X: Array, weights: Array) -> Array:
    """Σ wᵢxᵢ for each row and neuron, added left to right as on paper.

    A matrix product adds floats in an order of its own, so it could settle a tie differently from
    training, and differently on another machine.
    """
    if len(X) * weights.size <= 4096 or len(X) * len(weights) < 64:
        return np.add.accumulate(X[:, np.newaxis, :] * weights, axis=2)[:, :, -1].copy()
    z = np.zeros((len(weights), len(X)), dtype=np.result_type(X, weights))
    # A few rows at a time, to stay in the processor's cache.
    rows = max(512, 2**16 // max(weights.shape))
    for start in range(0, len(X), rows):
        sums, columns = z[:, start : start + rows], X[start : start + rows].T
        if len(weights) > 2:
            columns = columns.copy()
        for x, w in zip(columns, weights.T[:, :, np.newaxis], strict=True):
            sums += w * x
    return z.T
