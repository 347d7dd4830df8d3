"""Which rows are worth drawing as pictures."""

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.scored_rows import Rows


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
