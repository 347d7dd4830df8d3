"""How sure a model is of a class, and how far a row is from doubt."""

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network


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
