"""The model: a neuron's sum, what it does with that sum, and layers of such neurons.

A neuron's arithmetic is written once, for one number or for an array of them alike. Training
applies it to one row at a time, and a `Network` to a whole table at once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any, Self

import numpy as np

from perceptron.engine.arrays import Array, Number, denominator, divided, finite, whole
from perceptron.engine.feature_map import FeatureMap

Scalar = Any
"""A fraction, a whole number or a float; or an array of them, to be treated one by one."""

Vector = Any
"""A list or an array."""

Product = Callable[[Array, Array], Array]
"""Of two matrices."""

NO_BAND = -1

UNDECIDED = -1
"""The class of a row that falls inside the band."""


def weighted_sum(w: Vector, x: Vector, bias: Scalar, bias_input: Scalar) -> Scalar:
    """z = Σ wⱼxⱼ + b x₀, added left to right as on paper.

    A matrix product adds floats in an order of its own, so it could settle a tie differently from
    a student, and differently on another machine.
    """
    total = 0
    for j in range(len(x)):
        total += w[j] * x[j]
    return total + bias * bias_input


def decide(net: Scalar, low: Scalar, tie_fires: bool, band: Scalar) -> Scalar:
    """The decision rule, given z − threshold: 1 above 0, `low` below it, and 0 inside any band."""
    fires = net >= 0 if tie_fires else net > 0
    output = low + (1 - low) * fires
    return output if band == NO_BAND else output * (abs(net) > band)


MATH = SimpleNamespace(
    exp=lambda z: math.inf if z > 709.782712893384 else math.exp(z),
    log=math.log,
    log1p=math.log1p,
    sqrt=math.sqrt,
    tanh=math.tanh,
    maximum=lambda a, b: b if b > a else a,
)
"""NumPy's names, for one number at a time."""


def _on_each(function: Callable[[float], float]) -> Callable[[Array], Array]:
    return lambda z: np.fromiter(map(function, z.ravel().tolist()), float).reshape(z.shape)


MATH_ON_ARRAYS = SimpleNamespace(
    **{name: _on_each(each) for name, each in vars(MATH).items()} | {"maximum": np.maximum}
)
"""NumPy's own functions are quicker, but their last digit can differ from these."""


def sigmoid(z: Scalar, maths: Any = MATH) -> Scalar:
    """1 / (1 + e^−z), which below 0 is worked as e^z / (1 + e^z) so that it cannot overflow."""
    small = maths.exp(-abs(z))
    return ((z >= 0) + (z < 0) * small) / (1 + small)


def softmax(z: Vector, output: Vector, maths: Any) -> Scalar:
    """Fills `output` with e^z / Σ e^z, and returns log Σ e^z.

    The largest z is first taken from each, which changes no quotient and lets none overflow.
    """
    most, total = z[0], 0.0
    for k in range(1, len(z)):
        most = maths.maximum(most, z[k])
    for k in range(len(z)):
        output[k] = maths.exp(z[k] - most)
        total = total + output[k]
    for k in range(len(z)):
        output[k] /= total
    return most + maths.log(total)


@dataclass(frozen=True, eq=False)
class Activation:
    """The formulas are for the page to print, in Python's syntax. Their z is net of the threshold.

    Without a curve, the output is a decision. That has no slope, so descent follows z itself.
    """

    formula: str
    curve: Callable[..., Scalar] = lambda z, maths=MATH: z
    slope_formula: str = "1"
    slope: Callable[[Scalar], Scalar] = lambda y_hat: 1  # the curve's derivative, from its output
    labels: tuple[int, int] | None = None  # the outputs that mean the negative and positive class
    decides: bool = False
    picks_winner: bool = False  # the layer has one output: which of its neurons has the largest z
    normalises: bool = False  # the layer's outputs are the `softmax` of its sums
    takes_band: bool = False  # 0 is neither of its labels, and so can mean undecided
    rational: bool = True

    @property
    def one_for_each_class(self) -> bool:
        """Whether its neurons compete, so that only the differences between their sums count."""
        return self.picks_winner or self.normalises

    @property
    def function(self) -> Callable[[Array], Array] | None:
        """The curve for arrays. None where a tie rule or another neuron has a say in the output."""
        return None if self.decides or self.normalises else partial(self.curve, maths=np)


ACTIVATIONS = {
    "step": Activation("step(z)", labels=(0, 1), decides=True),
    "sign": Activation("sign(z)", labels=(-1, 1), decides=True, takes_band=True),
    "argmax": Activation("argmax(z)", labels=(0, 1), decides=True, picks_winner=True),
    "identity": Activation("z"),
    "relu": Activation(
        formula="max(0, z)",
        curve=lambda z, maths=MATH: maths.maximum(z, 0),
        slope_formula="y_hat > 0",
        slope=lambda y_hat: y_hat > 0,
    ),
    "sigmoid": Activation(
        formula="1 / (1 + exp(-z))",
        curve=sigmoid,
        slope_formula="y_hat * (1 - y_hat)",
        slope=lambda y_hat: y_hat * (1 - y_hat),
        labels=(0, 1),
        rational=False,
    ),
    "tanh": Activation(
        formula="tanh(z)",
        curve=lambda z, maths=MATH: maths.tanh(z),
        slope_formula="1 - y_hat**2",
        slope=lambda y_hat: 1 - y_hat * y_hat,
        labels=(-1, 1),
        rational=False,
    ),
    "softmax": Activation("softmax(z)", labels=(0, 1), normalises=True, rational=False),
}


@dataclass(frozen=True, eq=False)
class Layer:
    weights: Array  # neurons × inputs
    bias: Array | None  # one for each neuron
    activation: str
    threshold: Array | None = None  # one for each hidden unit, and never learnt


@dataclass(frozen=True, eq=False)
class Pass:
    """What one layer took in, summed and gave out. Each has one row for each row of data."""

    x: Array
    z: Array
    output: Array

    def row(self, index: int) -> "Pass":
        return Pass(self.x[index], self.z[index], self.output[index])

    def as_rows(self) -> "Pass":
        """Undoes `row`."""
        return Pass(self.x[np.newaxis], self.z[np.newaxis], self.output[np.newaxis])


@dataclass(frozen=True, eq=False)
class Network:
    """A single perceptron is a network with one layer of one neuron."""

    layers: tuple[Layer, ...]
    threshold: Number = 0  # of the output layer
    bias_input: Number = 1
    tie: str = "positive"
    band: Number | None = None
    feature_map: FeatureMap | None = None  # the inputs pass through it first
    sees_features: bool = False  # it has no map, but is given what one made
    learns_threshold: bool = False  # in place of the output's bias

    @property
    def hidden(self) -> tuple[Layer, ...]:
        return self.layers[:-1]

    @property
    def top(self) -> Layer:
        return self.layers[-1]

    @property
    def inputs(self) -> int:
        return self.feature_map.inputs if self.feature_map else self.layers[0].weights.shape[1]

    @property
    def outputs(self) -> int:
        return len(self.top.weights)

    @property
    def single(self) -> bool:
        """Whether this is one neuron and no more."""
        return not self.hidden and self.outputs == 1

    @property
    def linear(self) -> bool:
        """Whether each z is a weighted sum of the raw inputs, so that boundaries are flat."""
        return not (self.hidden or self.feature_map)

    @property
    def exact(self) -> bool:
        return bool(self.top.weights.dtype == object)

    @property
    def activation(self) -> Activation:
        """Of the output layer."""
        return ACTIVATIONS[self.top.activation]

    @property
    def decides(self) -> bool:
        return self.activation.decides

    @property
    def has_threshold(self) -> bool:
        """One that is learnt is still a threshold as it passes through 0."""
        return bool(self.threshold) or self.learns_threshold

    @property
    def parts(self) -> list[Array]:
        """Each layer's weights, and any bias."""
        return [it for layer in self.layers for it in (layer.weights, layer.bias) if it is not None]

    @property
    def parameters(self) -> int:
        """How many weights and biases it has. A learnt threshold stands for a bias."""
        return sum(part.size for part in self.parts) + self.learns_threshold

    @property
    def tie_fires(self) -> bool:
        return self.tie == "positive"

    @property
    def finite(self) -> bool:
        return all(map(finite, self.parts))

    def forward(self, X: Array, product: Product | None = None, outputs: bool = True) -> list[Pass]:
        """Every layer's pass over the rows of X. Without `outputs`, the last stops at its z."""
        passes: list[Pass] = []
        X = self.feature_map(X) if self.feature_map else X
        for layer in self.layers:
            z = (product or product_in_order)(X, layer.weights.T)
            z = z if layer.bias is None else z + layer.bias * self.bias_input
            is_wanted = outputs or layer is not self.top
            passes.append(Pass(X, z, self.activate(layer, z) if is_wanted else z))
            X = passes[-1].output
        return passes

    def work(self, x: Array) -> list[Pass]:
        """The forward pass for one row."""
        return [each.row(0) for each in self.forward(x[np.newaxis])]

    def classify(self, z: Array) -> Array:
        """Each row's class, from 0, given the output layer's z. The first of the largest wins."""
        return np.asarray(np.argmax(z, axis=1)) if self.outputs > 1 else self.sides(z)[:, 0]

    def fires(self, net: Array) -> Array:
        """Whether each sum, measured from its threshold, fires. No band is taken into account."""
        return np.asarray(net >= 0 if self.tie_fires else net > 0).astype(np.intp)

    def sides(self, z: Array) -> Array:
        """For each row and output neuron: 1 if it fires, 0 if it does not, or UNDECIDED."""
        if self.band is None:
            return self.fires(z - self.threshold if self.threshold else z)
        signs = decide(z - self.threshold, -1, self.tie_fires, self.band)
        return np.where(signs == 0, UNDECIDED, signs > 0)

    def with_top(self, weights: Array, bias: Array | None) -> Self:
        return replace(self, layers=(*self.hidden, Layer(weights, bias, self.top.activation)))

    def map(self, change: Callable[..., Array], *others: "Network") -> Self:
        """Change every layer's weights and bias, given the same of any other networks."""
        layers = []
        for own, *same in zip(self.layers, *(other.layers for other in others), strict=True):
            weights = change(own.weights, *(it.weights for it in same))
            bias = None if own.bias is None else change(own.bias, *(it.bias for it in same))
            layers.append(Layer(weights, bias, own.activation, own.threshold))
        return replace(self, layers=tuple(layers))

    def in_floats(self) -> Self:
        def floats(values: Array | None) -> Any:
            return None if values is None else values.astype(float)

        layers = tuple(
            Layer(floats(it.weights), floats(it.bias), it.activation, floats(it.threshold))
            for it in self.layers
        )
        threshold, bias_input = float(self.threshold), float(self.bias_input)
        band = None if self.band is None else float(self.band)
        return replace(self, layers=layers, threshold=threshold, bias_input=bias_input, band=band)

    def net(self, layer: Layer, z: Array) -> Array:
        """A layer's sums, less any threshold."""
        threshold = self.threshold if layer is self.top else layer.threshold
        return z if threshold is None else z - threshold

    def activate(self, layer: Layer, z: Array) -> Array:
        activation = ACTIVATIONS[layer.activation]
        if activation.picks_winner:  # numbered from 1, as on the page
            return (self.classify(z)[:, np.newaxis] + 1).astype(z.dtype)
        if activation.normalises:
            softmax(z.T, (output := np.empty_like(z)).T, np)
            return output
        net = self.net(layer, z)
        if not activation.decides:
            return np.asarray(activation.curve(net, np))
        assert activation.labels
        band = self.band if layer is self.top and self.band is not None else NO_BAND
        return np.asarray(decide(net, activation.labels[0], self.tie_fires, band), dtype=z.dtype)


def product_in_order(X: Array, W: Array) -> Array:
    """XW, with each sum added left to right, as `weighted_sum` adds it."""
    if X.dtype == W.dtype == object and len(X) * W.size > 4096:
        p, q = denominator(X.flat), denominator(W.flat)
        if p < 2**256:  # Whole numbers are far quicker, unless each row has its own denominator.
            return divided(whole(X, p) @ whole(W, q), p * q)
    neurons = W.shape[1]
    if len(X) * W.size <= 4096 or len(X) * neurons < 64:  # every product at once
        return np.add.accumulate(X[:, np.newaxis, :] * W.T, axis=2)[:, :, -1].copy()
    # Each wⱼ is a column of every neuron's weights, and each xⱼ is one input of many rows.
    w, z = W[:, :, np.newaxis], np.empty((neurons, len(X)), dtype=np.result_type(X, W))
    rows = max(512, 2**16 // max(W.shape))  # few enough to stay in the processor's cache
    for start in range(0, len(X), rows):
        columns = X[start : start + rows].T
        x = columns.copy() if neurons > 2 else columns
        z[:, start : start + rows] = weighted_sum(w, x, 0, 0)
    return z.T


def multiplications(network: Network, rows: int) -> int:
    """The work of one forward pass over so many rows."""
    return rows * sum(layer.weights.size + len(layer.weights) for layer in network.layers)
