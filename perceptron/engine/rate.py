"""A learning rate for the delta rule, when none is given."""

import math
from fractions import Fraction

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.network import Network
from perceptron.engine.recipe import Examples, Recipe
from perceptron.engine.scaling import pieces

# How much less sharply than a line's the error can bend, given each activation's slope.
_GENTLENESS = {"sigmoid": 8.0}


def default_rate(start: Network, examples: Examples, recipe: Recipe) -> tuple[Fraction, float]:
    """A short decimal that is stable, and how far from the best fit it is expected to end.

    A rate of 1/‖x‖² takes a linear neuron exactly to one row's target, so up to that it never
    overshoots. Of the stable rates, too small a one has not arrived by the last epoch, and too
    large a one is still jumping from row to row.
    """
    start, X = start.in_floats(), np.asarray(examples.X, dtype=float)
    learns_bias = recipe.learn_bias and start.layers[0].bias is not None
    constant = float(start.bias_input) if learns_bias else 0.0
    lengths = np.concatenate([(part**2).sum(axis=1) for part in pieces(X)]) + constant**2
    length = float(lengths.mean() if recipe.batch == len(X) else lengths.max()) or 1.0
    stable = _GENTLENESS.get(start.top.activation, 1.0) / min(length, 1e300)
    if start.hidden:
        stable = _for_hidden_layers(start, length)

    rates = _short_decimals(stable)
    sample = slice(None, None, 1 + len(X) // max(100, min(5000, 500_000 // X.shape[1])))
    rows = np.column_stack([X[sample], np.full(len(X[sample]), constant)])
    targets = examples.answers[examples.labels[sample]].astype(float)
    if start.hidden or not (start.decides or start.top.activation == "identity"):
        # Only a linear neuron can be foreseen, but what would slow that one slows these too.
        linear = np.array([1 / min(length, 1e300)])
        return rates[0], float(_shortfall(rows, targets, linear, len(X), recipe)[0])
    top = start.forward(X[sample])[-1]
    misses = targets - (top.z if start.decides else top.output)
    shortfalls = _shortfall(rows, misses, np.array(rates, dtype=float), len(X), recipe)
    best = int(np.argmax(shortfalls <= shortfalls.min() + 1e-6))
    return rates[best], float(shortfalls[best])


def _for_hidden_layers(start: Network, length: float) -> float:
    """Each layer must be stable for the longest input that it can receive."""
    rates = []
    for layer in start.layers:
        rates.append(_GENTLENESS.get(layer.activation, 1.0) / min(length, 1e300))
        units = len(layer.weights)
        length = 1 + units * {"sigmoid": 0.5, "tanh": 1.0}.get(layer.activation, length / 6)
    return min(rates)


def _shortfall(rows: Array, misses: Array, rates: Array, count: int, recipe: Recipe) -> Array:
    """For each rate, the error expected beyond that of least squares, as a share of it."""
    directions, sizes, _ = np.linalg.svd(rows, full_matrices=False)
    real = sizes > sizes[0] * 1e-13
    curvature = sizes[real] ** 2 / len(rows)
    to_learn = ((directions[:, real].T @ misses) ** 2).sum(axis=1) / len(rows)
    noise = max(0.0, (misses**2).sum() / len(rows) - to_learn.sum())
    updates = recipe.epochs * math.ceil(count / recipe.batch)
    not_arrived = np.exp(-2 * updates * np.outer(rates, curvature)) @ to_learn
    jumping = noise * rates * curvature.sum() / recipe.batch * (recipe.batch < count)
    # Where a line fits perfectly, a hundredth of the targets' variance stands in for the noise.
    return np.asarray((not_arrived + jumping) / (noise + misses.var(axis=0).sum() / 100 or 1.0))


def _short_decimals(most: float) -> list[Fraction]:
    """…, 0.5, 0.2, 0.1, 0.05, …: the first twenty or so that are at most `most`."""
    power = math.floor(math.log10(most)) + 1
    every = (digit * Fraction(10) ** (power - down) for down in range(8) for digit in (5, 2, 1))
    return [rate for rate in every if rate <= most * (1 + 1e-9)]
