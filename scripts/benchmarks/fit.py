"""`perceptron.fit` beside scikit-learn's Perceptron: warm, validation included, best of several."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import Perceptron

import perceptron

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
    yield "4,601 × 57, shuffled", *points(4_601, 57), 20, True, 2
    yield "1,000,000 × 20, shuffled", *points(1_000_000, 20), 5, True, 2
    yield "20,000 × 50, ten classes", *points(20_000, 50, 10), 10, False, 2


def best_times(*jobs: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """The jobs take turns, so that a busy spell on the machine slows them alike."""
    times: list[list[float]] = [[] for _ in jobs]
    while len(times[0]) < 4 or sum(sum(each[2:]) for each in times) < seconds:
        for job, taken in zip(jobs, times, strict=True):
            start = perf_counter()
            job()
            taken.append(perf_counter() - start)
    return [min(taken) for taken in times]


def measure() -> list[dict[str, Any]]:
    results = []
    for name, X, y, epochs, shuffle, goal in workloads():
        ours = partial(perceptron.fit, X, y, epochs=epochs, shuffle=shuffle, **LIKE_SCIKIT_LEARN)
        peer = Perceptron(max_iter=epochs, shuffle=shuffle, tol=None)
        our_time, peer_time = best_times(ours, partial(peer.fit, X, y))
        if not shuffle and not np.array_equal(np.atleast_2d(ours().weights), peer.coef_):
            raise RuntimeError(f"The weights differ from scikit-learn's on {name}.")
        results.append(
            {
                "work": f"fit, {name}, {epochs} epochs",
                "ours": our_time,
                "peer": peer_time,
                "peer_name": "scikit-learn",
                "goal": goal,
            }
        )
    return results


if __name__ == "__main__":
    print(f"{'Work':<48}{'Ours':>12}{'scikit-learn':>14}{'Ratio':>8}{'Goal':>6}")
    for row in measure():
        ours, peer = row["ours"] * 1000, row["peer"] * 1000
        print(f"{row['work']:<48}{ours:9.2f} ms{peer:11.2f} ms{peer / ours:7.1f}×{row['goal']:5}×")
