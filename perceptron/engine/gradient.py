"""The loss and its gradient, for many rows at once. Each array has a row for each row of data."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron.engine import model
from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Activation, Layer, Network, Pass, Product, product_in_order
from perceptron.engine.rules import Rule, signed
from perceptron.engine.trace import Examples, Hyperparameters
from perceptron.engine.update import penalty_gradient


def is_adaline(network: Network, rule: Rule) -> bool:
    """Whether descent draws z itself towards the labels."""
    return rule.fits_numbers and network.decides


def loss_has_threshold(network: Network, rule: Rule) -> bool:
    """Adaline's error is measured on z alone, unless the threshold is learnt in place of a bias."""
    return network.learns_threshold or not is_adaline(network, rule)


def loss_threshold(network: Network, rule: Rule) -> Number:
    return network.threshold if loss_has_threshold(network, rule) else 0 * network.threshold


class Outputs:
    """The output layer's targets, outputs and sums, as a loss reads them."""

    def __init__(
        self, loss: Rule, activation: Activation, y: Array, z: Array, threshold: Number, maths: Any
    ) -> None:
        self.loss, self.slope, self.maths = loss, activation.slope, maths
        self.y = 0 * y + signed(y) if loss.signed_targets else y
        if loss.normalises:
            self.y_hat = np.empty_like(z)
            self.z = z - model.softmax(z.T, self.y_hat.T, maths)[:, np.newaxis]
            return
        if loss.against_true_class:
            self.z = z - z[y == 1][:, np.newaxis]
        else:
            self.z = z - threshold if threshold else z
        self.y_hat = activation.curve(self.z, maths)

    def losses(self) -> Array:
        terms = self.loss.loss(self.y, self.y_hat, self.z, self.maths)
        terms = terms * (1 - self.y) if self.loss.against_true_class else terms
        return np.asarray(terms.cumsum(axis=1)[:, -1])  # added left to right

    def deltas(self) -> Array:
        """−∂loss/∂z"""
        slope = self.slope(self.y_hat)
        delta: Array = self.loss.delta(self.y, self.y_hat, self.z, slope, self.maths)
        if self.loss.against_true_class:
            delta = delta * (1 - self.y)
            return np.asarray(delta - self.y * delta.sum(axis=1, keepdims=True))
        return delta


def outputs_of(network: Network, loss: Rule, y: Array, z: Array) -> Outputs:
    return Outputs(loss, network.activation, y, z, loss_threshold(network, loss), np)


def backward(
    delta: Array, weights: Sequence[Array], slopes: Sequence[Any], product: Product
) -> list[Array]:
    """Every layer's δ from the last one's, by the chain rule. `slopes` are the hidden layers'."""
    deltas = [delta]
    for depth in range(len(slopes), 0, -1):
        deltas.insert(0, product(deltas[0], weights[depth]) * slopes[depth - 1])
    return deltas


def deltas_of(
    network: Network,
    passes: Sequence[Pass],
    targets: Array,
    loss: Rule,
    product: Product = product_in_order,
) -> list[Array]:
    """Each layer's −∂loss/∂z."""
    top = outputs_of(network, loss, targets, passes[-1].z)
    slopes = [
        model.ACTIVATIONS[layer.activation].slope(done.output)
        for layer, done in zip(network.hidden, passes, strict=False)
    ]
    return backward(top.deltas(), [layer.weights for layer in network.layers], slopes, product)


def gradient(
    network: Network, rows: Examples, hyper: Hyperparameters, product: Product = product_in_order
) -> Network:
    """Of the mean loss and any penalty, by each weight and bias, in the shape of the network."""
    passes = network.forward(rows.X, product)
    deltas = deltas_of(network, passes, rows.targets, hyper.rule, product)
    return gradient_from(network, [done.x for done in passes], deltas, hyper, product)


def gradient_from(
    network: Network,
    inputs: Sequence[Array],
    deltas: Sequence[Array],
    hyper: Hyperparameters,
    product: Product = product_in_order,
) -> Network:
    """The same, given what each layer took in and its δ."""
    rows = len(inputs[0])
    if network.learns_threshold:
        network = replace(network, threshold=deltas[-1].sum(axis=0).item() / rows)
    layers = tuple(
        Layer(
            penalty_gradient(layer.weights, hyper.l1, hyper.l2) - product(delta.T, x) / rows,
            None if layer.bias is None else -delta.sum(axis=0) * network.bias_input / rows,
            layer.activation,
        )
        for layer, x, delta in zip(network.layers, inputs, deltas, strict=True)
    )
    return replace(network, layers=layers)
