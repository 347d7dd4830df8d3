"""`perceptron.fit` beside scikit-learn's Perceptron: warm, validation included, best of several."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Perceptron

import perceptron

from .timing import Measured, best_times

LIKE_SCIKIT_LEARN = {"rule": "signed", "tie": "mistake", "stop": "never"}


def points(rows: int, inputs: int, classes: int = 2) -> tuple[Any, Any]:
    """One-decimal rows, so that ties happen, with noise enough that training never ends early."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, inputs)).round(1)
    scores = X @ rng.normal(size=(inputs, classes)) / np.sqrt(inputs)
    y = (scores + rng.normal(scale=0.3, size=scores.shape)).argmax(axis=1)
    y[:classes] = range(classes)
    return X, y


def workloads() -> Iterator[tuple[str, Any, Any, int, bool, int]]:
    """Name, X, y, epochs, whether to shuffle, and the goal."""
    for rows, inputs, epochs, goal in [
        (4_601, 57, 20, 3),
        (100_000, 20, 10, 3),
        (1_000_000, 20, 5, 3),
        (4, 2, 100, 2),
        (150, 4, 100, 2),
        (200_000, 2, 10, 2),
        (200, 10_000, 10, 2),
    ]:
        yield f"{rows:,} × {inputs:,}", *points(rows, inputs), epochs, False, goal
    X, y = points(200_000, 20)
    yield "200,000 × 20, Fortran order", np.asfortranarray(X), y, 10, False, 2
    yield "200,000 × 20, data frame", pd.DataFrame(X).add_prefix("x"), pd.Series(y), 10, False, 2
    yield "200,000 × 20, text labels", X, np.array(["ham", "spam"])[y], 10, False, 2
    yield "2,000 × 20, lists", X[:2000].tolist(), y[:2000].tolist(), 10, False, 2
    yield "4,601 × 57, shuffled", *points(4_601, 57), 20, True, 2
    yield "1,000,000 × 20, shuffled", *points(1_000_000, 20), 5, True, 2
    yield "20,000 × 50, ten classes", *points(20_000, 50, 10), 10, False, 2


def measure() -> Iterator[Measured]:
    for name, X, y, epochs, shuffle, goal in workloads():
        ours = partial(perceptron.fit, X, y, epochs=epochs, shuffle=shuffle, **LIKE_SCIKIT_LEARN)
        peer = Perceptron(max_iter=epochs, shuffle=shuffle, tol=None)
        times = best_times(ours, partial(peer.fit, X, y), turns=4, seconds=1.5)
        if not shuffle and not np.array_equal(np.atleast_2d(ours().weights), peer.coef_):
            raise RuntimeError(f"The weights differ from scikit-learn's on {name}.")
        yield Measured(f"{name}, {epochs} epochs", *times, "scikit-learn", goal)
