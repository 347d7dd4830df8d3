"""What each input and each hidden unit adds to a sum, and how much each weight matters."""

from dataclasses import dataclass, replace

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Layer, Network
from perceptron.experiment.privacy.statistics import principal_components
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results

_LARGE_EXPONENT = 12

_FIFTHS = np.array([0.2, 0.4, 0.6, 0.8])


@dataclass(frozen=True, eq=False)
class Products:
    sources: list[int]  # the inputs that are told one by one, in their own order
    products: Array  # wᵢxᵢ for every input
    rest: Number | None  # the other inputs together
    bias: Number | None


def contributions(network: Network, depth: int, neuron: int, x: Array, most: int) -> Products:
    """Of more than `most` products, zeros are skipped, and all but the largest are added up."""
    layer = network.layers[depth]
    products = layer.weights[neuron] * x
    bias = None if layer.bias is None else layer.bias[neuron] * network.bias_input
    if len(products) <= most:
        return Products(list(range(len(products))), products, None, bias)
    ranked = np.argsort(-abs(products), kind="stable")[: max(np.count_nonzero(products), 1)]
    told, others = ranked[: most - 1], ranked[most - 1 :]
    return Products(sorted(told), products, products[others].sum() if len(others) else None, bias)


def exponentials(z: Array) -> tuple[Array, float]:
    """A softmax's e^z, and what was first taken from each z to keep them of a readable size."""
    shift = float(z.max()) if abs(z.max()) > _LARGE_EXPONENT else 0.0
    return np.exp(z - shift), shift


def influence(results: Results) -> tuple[Array, bool]:
    """The first layer's weights, made comparable, and whether that meant changing them.

    A weight on grams is a thousandth of one on kilograms. So unless all inputs are 0 or 1, each is
    multiplied by its input's standard deviation.
    """
    results = results.as_seen
    weights = results.network.layers[0].weights
    if results.rows is None or all(feature.binary for feature in results.features):
        return weights, False
    deviations = if_published(lambda: results.statistics.deviations)
    return (weights, False) if deviations is None else (weights.astype(float) * deviations, True)


def sums_at_fifths(layer: Layer, z: Array) -> Array:
    """The sums at which a unit's output passes each fifth of its range.

    An output with no bounds has the range that these sums give it.
    """
    if layer.activation in ("sigmoid", "tanh"):
        return np.asarray(np.log(_FIFTHS / (1 - _FIFTHS)) / (1 + (layer.activation == "tanh")))
    if layer.activation in ("step", "sign"):
        return np.zeros_like(_FIFTHS)
    low = max(z.min(), 0) if layer.activation == "relu" else z.min()
    return np.asarray(low + _FIFTHS * max(z.max() - low, 0))


def hidden_view(network: Network, X: Array) -> tuple[Array, Network]:
    """Each row as a point, and the output layer as a network that takes those points.

    The points are the outputs of the last hidden layer. More than two are seen edge on to the
    boundary: across is the output's z, and up is the way in which they vary most at equal z.
    """
    network = network.in_floats()
    top = network.forward(X.astype(float))[-1]
    if top.x.shape[1] <= 2:
        return top.x, replace(network, layers=(network.top,), feature_map=None)
    normal = network.top.weights[0] / (np.linalg.norm(network.top.weights[0]) or 1)
    level = top.x - np.outer(top.x @ normal, normal)
    up = principal_components(level - level.mean(axis=0))[0][:, 0]
    layer = Layer(np.array([[1.0, 0.0]]), None, network.top.activation)
    return np.column_stack([top.z[:, 0], up]), replace(network, layers=(layer,), feature_map=None)
