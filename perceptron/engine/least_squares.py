"""The best straight-line fit, found at once and not by learning."""

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.network import Layer, Network
from perceptron.engine.scaling import Scaling, pieces


def least_squares(X: Array, y: Array, with_bias: bool) -> Network:
    """The linear neuron with the least squared error on these rows, in floats."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    scaling = Scaling.fitted(X, "standard", shifts=with_bias)
    mean = y.mean(axis=0) * with_bias
    # A running QR factorisation holds all that the fit needs, in one small triangle.
    triangle, done = np.empty((0, X.shape[1] + 1)), 0
    waiting = []
    for part in pieces(X):
        waiting.append(np.hstack([scaling.apply(part), y[done : done + len(part)] - mean]))
        done += len(part)
        if len(waiting) * len(part) > 4 * X.shape[1] or done == len(X):
            triangle, waiting = np.linalg.qr(np.vstack([triangle, *waiting]), mode="r"), []
    weights = np.linalg.lstsq(triangle[:, :-1], triangle[:, -1:], rcond=1e-11)[0].T
    return scaling.unscaled(Network((Layer(weights, mean if with_bias else None, "identity"),)))
