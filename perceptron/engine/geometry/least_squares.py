"""The best straight-line fit, found at once and not by learning."""

import numpy as np

from perceptron.engine.arrays import Array, one_thread
from perceptron.engine.model import Layer, Network, product_in_order
from perceptron.engine.scaling import Scaling


def least_squares(X: Array, y: Array, with_bias: bool) -> Network:
    """The linear neurons with the least squared error on these rows, in floats."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    scaling = Scaling.fitted(X, "standard", shifts=with_bias)
    mean = y.mean(axis=0) * with_bias
    # A running QR factorisation holds all that the fit needs, in one small triangle.
    triangle, rows = np.empty((0, X.shape[1] + y.shape[1])), 2_000 + 4 * X.shape[1]
    with one_thread(X):
        for start in range(0, len(X), rows):
            part = slice(start, start + rows)
            more = np.hstack([scaling.apply(X[part]), y[part] - mean])
            triangle = np.asarray(np.linalg.qr(np.vstack([triangle, more]), mode="r"))
        left, right = np.hsplit(triangle, [X.shape[1]])
        weights = np.linalg.lstsq(left, right, rcond=1e-11)[0].T
    weights[abs(weights) < 1e-14 * abs(y - mean).max(axis=0)[:, np.newaxis]] = 0  # mere rounding
    return scaling.unscaled(Network((Layer(weights, mean if with_bias else None, "identity"),)))


def exact_least_squares(X: Array, y: Array, with_bias: bool) -> Network:
    """The same in fractions, where conjugate gradients end after a step for each input at most.

    Of several fits that are as good, both find the shortest on standardised inputs.
    """
    x_mean, y_mean = (each.sum(axis=0) / len(X) * with_bias for each in (X, y))
    centred = X - x_mean
    gram = product_in_order(centred.T, centred)
    variances, rows = np.where(gram.diagonal() == 0, 1, gram.diagonal()), []
    for residual in product_in_order((y - y_mean).T, centred):
        w, direction = 0 * residual, residual / variances
        while size := residual @ (residual / variances):
            step = size / (direction @ (turned := gram @ direction))
            w, residual = w + step * direction, residual - step * turned
            direction = residual / variances + residual @ (residual / variances) / size * direction
        rows.append(w)
    weights = np.array(rows)
    return Network((Layer(weights, y_mean - weights @ x_mean if with_bias else None, "identity"),))
