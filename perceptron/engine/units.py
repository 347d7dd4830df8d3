"""Exact training in whole numbers, which are some fifty times quicker than fractions.

A mistake-driven rule only adds multiples of rows to the weights. Count the inputs in 1/p ths and
the weights in 1/q ths, and it makes the same decisions without ever meeting a fraction.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm
from typing import Any, Self

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.network import Network
from perceptron.engine.recipe import Examples, Recipe


def denominator(numbers: Iterable[Any]) -> int:
    return lcm(*{number.denominator for number in numbers})


def fractions(values: Array) -> Array:
    """A float stands for its shortest decimal, which is what a file held."""
    if values.dtype == object:
        return values
    return np.array([Fraction(str(each)) for each in values.flat]).reshape(values.shape)


def whole(values: Array, unit: int) -> Array:
    """How many times 1/unit goes into each."""
    counts = [each.numerator * (unit // each.denominator) for each in values.flat]
    return np.array(counts, dtype=object).reshape(values.shape)


def parts(counts: Array, unit: int) -> Array:
    """So many times 1/unit."""
    return np.array([Fraction(int(each), unit) for each in counts.flat]).reshape(counts.shape)


@dataclass(frozen=True)
class InWholeNumbers:
    network: Network
    examples: Examples
    recipe: Recipe
    unit: int  # q

    @classmethod
    def of(cls, network: Network, examples: Examples, recipe: Recipe) -> Self:
        top, rate = network.top, Fraction(recipe.rate)
        p = denominator([*examples.X.flat, network.bias_input])
        bias = () if top.bias is None else top.bias
        q = denominator([*top.weights.flat, *bias, rate / p, network.threshold, network.band or 0])
        network = replace(
            network.map(lambda values: whole(values, q)),
            bias_input=int(network.bias_input * p),
            threshold=int(network.threshold * p * q),
            band=None if network.band is None else int(network.band * p * q),
        )
        examples = replace(examples, X=whole(examples.X, p), answers=whole(examples.answers, 1))
        return cls(network, examples, replace(recipe, rate=int(rate * q / p)), q)

    def fit_in_floats(self) -> bool:
        """Whether no sum can pass 2⁵³, below which floats count exactly."""
        top, X = self.network.top, self.examples.X
        seen = len(X) * self.recipe.epochs
        x = max(abs(X).max(), abs(int(self.network.bias_input)), 1)
        start = abs(top.weights).max() + (0 if top.bias is None else abs(top.bias).max())
        w = start + 2 * self.recipe.rate * x * seen
        z = w * x * (X.shape[1] + 1) + abs(self.network.threshold) + (self.network.band or 0)
        return bool(max(z, w * seen if self.recipe.keep == "average" else 0) < 2**53)
