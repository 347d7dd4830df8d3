"""Rescaled inputs, and the same network written for either kind of units."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron.cores import in_threads
from perceptron.engine.arrays import Array, deviation_from, extremes, spans
from perceptron.engine.model import Network
from perceptron.engine.score import right_rows
from perceptron.engine.trace import Examples


@dataclass(frozen=True, eq=False)
class Scaling:
    """The learner sees (x − shift) / spread."""

    shift: Array
    spread: Array
    kind: str = "standard"  # or "minmax"
    automatic: bool = False  # chosen with the default rate of `delta`, since no rate alone would do

    @classmethod
    def fitted(cls, X: Array, kind: str, shifts: bool) -> Self:
        """Only a learnt bias can make up for a shift. A constant column is not stretched."""
        low, high = extremes(X)
        if not shifts:
            shift, spread = low * 0, np.maximum(abs(low), abs(high))
        elif kind == "minmax":
            shift, spread = low, high - low
        else:
            shift, spread = np.where(low == high, low, X.mean(axis=0)), high - low
        spread = np.where(spread == 0, spread + 1, spread)
        if kind == "standard":
            deviation = deviation_from(shift, X, unit=spread)
            spread = np.where(deviation == 0, 1.0, deviation)
        return cls(shift, spread, kind)

    def apply(self, X: Array, out: Array | None = None) -> Array:
        if X.ndim == 1 or object in (X.dtype, self.shift.dtype):
            return np.asarray((X - self.shift) / self.spread)
        scaled = np.empty(X.shape) if out is None else out
        shift, spread = self.shift, self.spread
        in_threads(lambda span: np.divide(X[span] - shift, spread, scaled[span]), spans(*X.shape))
        return scaled

    def scaled(self, network: Network) -> Network:
        """The network that does to scaled rows what this one does to the data's own."""
        weights = network.layers[0].weights
        return _with_first(network, weights * self.spread, weights @ self.shift)

    def unscaled(self, network: Network) -> Network:
        weights = network.layers[0].weights / self.spread
        return _with_first(network, weights, -(weights * self.shift).sum(axis=1))

    def unscaled_gradient(self, gradient: Network) -> Network:
        """By the chain rule: a weight in the data's own units moves the scaled bias too."""
        first, *rest = gradient.layers
        weights = first.weights * self.spread
        if gradient.learns_threshold and not rest:
            weights = weights - gradient.threshold * self.shift
        elif first.bias is not None and gradient.bias_input:
            weights = weights + np.outer(first.bias / gradient.bias_input, self.shift)
        return replace(gradient, layers=(replace(first, weights=weights), *rest))


def with_ties_restored(network: Network, examples: Examples) -> Network:
    """Undo the rounding by which unscaling can tip a row that lay exactly on the boundary.

    The network got every scaled row right. Its bias moves, by as little, the way that ties go.
    """
    top = network.top
    if top.bias is None or not network.bias_input:
        return network
    way = np.full(network.outputs, 1 if network.tie_fires else -1)
    if network.activation.picks_winner:
        way = -np.arange(network.outputs)
    reach = np.abs(extremes(examples.X)).max(axis=0)
    rounding = np.spacing((abs(top.weights) @ reach).max()) / network.bias_input
    for size in (0, 1, 4, 16, 64):
        moved = network.with_top(top.weights, top.bias + size * rounding * way)
        if right_rows(moved, moved.forward(examples.X)[-1].z, examples).all():
            return moved
    return network


def _with_first(network: Network, weights: Array, added_to_z: Array) -> Network:
    first, *rest = network.layers
    bias = first.bias
    if bias is not None and network.bias_input:
        bias = bias + added_to_z / network.bias_input
    if network.learns_threshold and not rest:
        network = replace(network, threshold=network.threshold - added_to_z.item())
    return replace(network, layers=(replace(first, weights=weights, bias=bias), *rest))
