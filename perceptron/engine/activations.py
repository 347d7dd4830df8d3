"""What a neuron does with its sum."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Number = Fraction | float
Array = NDArray[Any]
"""Fractions (dtype object) in exact arithmetic, else float64. The same code serves both."""


def finite(values: Array) -> bool:
    """Whether every value is a number that a float can hold."""
    if values.dtype == object:
        return all(abs(value) < 2**1023 for value in values.flat)
    return bool(np.isfinite(values).all())


def identity(z: Array) -> Array:
    return z


def relu(z: Array) -> Array:
    return np.maximum(z, 0)


def sigmoid(z: Array) -> Array:
    # This form of 1 / (1 + e^−z) cannot overflow.
    return np.asarray(np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z))))


@dataclass(frozen=True)
class Activation:
    function: Callable[[Array], Array] | None
    """None where the output is a decision, which the network's tie rule has a say in."""
    labels: tuple[int, int] | None
    """The outputs that stand for the negative and the positive class."""
    rational: bool = True

    @property
    def decides(self) -> bool:
        return self.function is None


ACTIVATIONS = {
    "step": Activation(None, (0, 1)),
    "sign": Activation(None, (-1, 1)),
    "argmax": Activation(None, (0, 1)),
    "identity": Activation(identity, None),
    "relu": Activation(relu, None),
    "sigmoid": Activation(sigmoid, (0, 1), rational=False),
    "tanh": Activation(np.tanh, (-1, 1), rational=False),
}
