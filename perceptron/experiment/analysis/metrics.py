"""Beside the score: counts, recall and precision, residuals, and how sure a model is of a row."""

from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Rows


def class_counts(results: Results) -> dict[str, int]:
    if not (results.classes and results.rows):
        return {}
    counts = np.sum([rows.class_counts for rows in (results.rows, results.test) if rows], axis=0)
    return dict(zip(results.classes, counts.tolist(), strict=True))


def true_class(results: Results, row: int) -> int:
    """Of a row of the data, whether it is held out or not."""
    assert results.rows
    return int(results.rows.task.strata[row])


def midpoint(network: Network) -> Number | None:
    """For one neuron with one input, the x at which z meets the threshold."""
    weights = network.top.weights
    if not (network.linear and weights.size == 1 and weights.item()):
        return None
    gap: Number = network.threshold - network.work(weights[0] * 0)[-1].z.item()
    weight: Number = weights.item()
    return gap / weight


def baseline(results: Results, rows: Rows) -> tuple[int, Fraction] | None:
    """The commonest class in training, and the accuracy on these rows of always guessing it."""
    if not (results.classes and results.rows) or if_published(lambda: rows.class_counts) is None:
        return None
    commonest = int(results.rows.class_counts.argmax())
    return commonest, Fraction(int(rows.class_counts[commonest]), rows.count)


def class_scores(confusion: Array) -> tuple[list[Fraction | None], list[Fraction | None]]:
    """Each class's recall and precision, where it has any rows to take them from."""
    right = confusion.diagonal().tolist()
    recall, precision = (
        [Fraction(hit, total) if total else None for hit, total in zip(right, totals, strict=False)]
        for totals in (confusion.sum(axis=1).tolist(), confusion.sum(axis=0).tolist())
    )
    return recall, precision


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
    firsts = [
        np.flatnonzero(rows.labels == label)[:count] for label in range(rows.labels.max() + 1)
    ]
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
