"""What a student's function takes and returns: a model as plain `w` and `b`, and rows as arrays."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.lesson.explain.neurons import Neuron, neurons

Plain = Any
"""A float, an array of floats, or a list or a pair of these."""


class Misshapen(Exception):
    """A function did not return what was asked for."""


def of_each(values: Array) -> Plain:
    """A number for each neuron. One neuron's is not wrapped in an array."""
    return float(values[0]) if values.shape == (1,) else values.astype(float)


def parameters(network: Network) -> tuple[Plain, Plain]:
    """`w` and `b`. A bias that is lacking is 0, and a learnt threshold takes a bias's place."""
    weights = [layer.weights.astype(float) for layer in network.layers]
    biases = [np.zeros(len(it.weights)) if it.bias is None else it.bias for it in network.layers]
    if network.learns_threshold:
        biases[-1] = np.array([network.threshold])
    if network.hidden:
        return weights, [each.astype(float) for each in biases]
    return weights[0][0] if network.single else weights[0], of_each(biases[0])


def with_parameters(network: Network, w: Plain, b: Plain) -> Network:
    """Undoes `parameters`. Any bias that it is given is kept, so that a slip shows."""
    weights, biases = (w, b) if network.hidden else ([np.atleast_2d(w)], [np.atleast_1d(b)])
    pairs = zip(network.layers, weights, biases, strict=True)
    layers = tuple(replace(layer, weights=w, bias=b) for layer, w, b in pairs)
    network = replace(network, layers=layers)
    if not network.learns_threshold:
        return network
    return replace(network.with_top(weights[-1], None), threshold=float(biases[-1][0]))


def places(network: Network) -> list[tuple[Neuron, int | None]]:
    """Each of the `parameters`, in order: its neuron and its input, which a bias lacks."""
    every = [each for depth in range(len(network.layers)) for each in neurons(network, depth)]
    weights = [(each, source) for each in every for source in range(each.layer.weights.shape[1])]
    return [*weights, *((each, None) for each in every)]


def shaped(value: Any, like: Plain) -> Plain:
    """What a student returned, as a copy in our own types. Lists pass for arrays."""
    if isinstance(like, list | tuple):
        if not isinstance(value, list | tuple) or len(value) != len(like):
            raise Misshapen
        return type(like)(map(shaped, value, like))
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "biuf":  # such as fractions; but not None, or text
            array = np.array([each + 0.0 for each in array.flat], float).reshape(array.shape)
    except (TypeError, ValueError, OverflowError):
        raise Misshapen from None
    if array.squeeze().shape != np.squeeze(like).shape:
        raise Misshapen
    return (
        float(array.item()) if isinstance(like, float) else array.astype(float).reshape(like.shape)
    )


def flat(value: Plain) -> Array:
    return np.concatenate(list(_pieces(value)))


def _pieces(value: Plain) -> Iterator[Array]:
    if isinstance(value, list | tuple):
        for each in value:
            yield from _pieces(each)
    else:
        yield np.ravel(value)


def described(value: Any, depth: int = 0) -> str:
    """Its type and shape, as in (array[2], float)."""
    if isinstance(value, list | tuple) and depth < 3:
        items = ", ".join(described(each, depth + 1) for each in value[:8])
        items += ", …" * (len(value) > 8)
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, np.ndarray):
        return f"array[{'×'.join(map(str, value.shape))}]"
    return "float" if isinstance(value, float) else type(value).__name__
