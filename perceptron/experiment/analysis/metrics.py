"""What blocks show beside the score: of the classes, of single rows, and of what adds to a sum."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Layer, Network
from perceptron.experiment.privacy.statistics import principal_components
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Rows

_LARGE_EXPONENT = 12
_FIFTHS = np.array([0.2, 0.4, 0.6, 0.8])


def class_counts(results: Results) -> dict[str, int]:
    counts = results.statistics.class_counts if results.rows and results.classes else []
    return dict(zip(results.classes, counts, strict=False))


def true_class(results: Results, row: int) -> int:
    """Of a row of the data, whether it is held out or not."""
    assert results.rows
    return int(results.rows.task.strata[row])


def midpoint(network: Network) -> Number | None:
    """For one neuron with one input, the x at which z meets the threshold."""
    weights = network.top.weights
    if not (network.linear and weights.size == 1 and weights.item()):
        return None
    at: Number = (network.threshold - network.work(weights[0] * 0)[-1].z.item()) / weights.item()
    return at


def baseline(results: Results, rows: Rows) -> tuple[int, Fraction] | None:
    """The commonest class in training, and the accuracy on these rows of always guessing it."""
    if not (results.classes and results.rows) or if_published(lambda: rows.class_counts) is None:
        return None
    commonest = int(results.rows.class_counts.argmax())
    return commonest, Fraction(int(rows.class_counts[commonest]), rows.count)


def class_scores(confusion: Array) -> tuple[list[Fraction | None], list[Fraction | None]]:
    """Each class's recall and precision, where it has any rows to take them from."""
    right = confusion.diagonal().tolist()

    def shares(totals: Array) -> list[Fraction | None]:
        return [Fraction(hit, int(n)) if n else None for hit, n in zip(right, totals, strict=False)]

    return shares(confusion.sum(axis=1)), shares(confusion.sum(axis=0))


def residuals(results: Results, rows: Rows, picked: Array) -> tuple[Array, Array]:
    """The predictions for some rows, and what each falls short of its target by."""
    output = results.network.forward(rows.take(picked))[-1].output[:, 0]
    return output, rows.targets[picked, 0] - output


def gives_probabilities(network: Network) -> bool:
    """Those of `tanh` are stretched, to run from −1 to 1."""
    name = network.top.activation
    return name == "softmax" or (name in ("sigmoid", "tanh") and network.outputs == 1)


def log_odds(network: Network, X: Array) -> Array:
    """log(p / (1 − p)) for each row and class. Unlike p, it is nearly straight between rows."""
    z = network.forward(X)[-1].z
    if network.outputs == 1:
        net = (z - network.threshold) * (2 if network.top.activation == "tanh" else 1)
        return np.hstack([-net, net])
    padded = np.pad(z, [(0, 0), (1, 1)], constant_values=-np.inf)
    earlier = np.logaddexp.accumulate(padded[:, :-2], axis=1)
    later = np.logaddexp.accumulate(padded[:, :1:-1], axis=1)[:, ::-1]
    return np.asarray(z - np.logaddexp(earlier, later))


def margins(network: Network, X: Array, labels: Array) -> Array:
    """Each row's y · z, with y as −1 or 1 and z measured from the threshold."""
    return np.asarray((2 * labels - 1) * (network.forward(X)[-1].z[:, 0] - network.threshold))


def within_margin(network: Network, X: Array, labels: Array) -> Array:
    """Whether each row has y · z ≤ 1, and so a δ under the hinge loss."""
    return np.asarray(margins(network, X, labels) <= 1, dtype=bool)


def of_every_class(rows: Rows, count: int) -> Array:
    """The first row of each class, then the second of each, and so on."""
    if rows.labels is None:
        return np.arange(min(count, rows.count))
    firsts = [np.flatnonzero(rows.labels == k)[:count] for k in range(len(rows.task.classes))]
    turns = np.concatenate([np.arange(len(each)) for each in firsts])
    return np.concatenate(firsts)[np.argsort(turns, kind="stable")[:count]]


def worst_mistakes(network: Network, rows: Rows, count: int) -> Array:
    """The wrong rows whose sums are furthest from giving the right class, worst first."""
    assert rows.labels is not None and rows.score.right is not None
    if not len(wrong := np.flatnonzero(~rows.score.right)):
        return wrong
    z, labels = network.forward(rows.take(wrong))[-1].z, rows.labels[wrong]
    if network.outputs == 1:
        margins = (z[:, 0] - network.threshold) * (2 * labels - 1)
    else:
        margins = z[np.arange(len(z)), labels] - z.max(axis=1)
    return np.asarray(wrong[np.argsort(margins, kind="stable")[:count]])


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
