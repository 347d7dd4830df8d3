"""Exact training in whole numbers, which are some fifty times quicker than fractions.

A rule whose δ is whole only adds multiples of rows to the weights. Count the inputs in 1/p ths and
the weights in 1/q ths, and it makes the same decisions without ever meeting a fraction.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, denominator, divided, whole
from perceptron.engine.learner import PYTHON, Backend, Learner
from perceptron.engine.model import Network
from perceptron.engine.trace import Examples, Hyperparameters

_LARGEST_DELTA = 2


def takes_whole_steps(hyper: Hyperparameters) -> bool:
    return hyper.rule.whole_delta and not (hyper.rule.descends or hyper.decay)


class WholeNumberLearner(Learner):
    """It is given fractions, and gives fractions back."""

    def __init__(
        self,
        start: Network,
        examples: Examples,
        hyper: Hyperparameters,
        ceiling: float,
        backend: Backend,
    ) -> None:
        rate = Fraction(hyper.rate)
        X = np.vstack([examples.X, examples.held_out.X]) if examples.held_out else examples.X
        p = denominator([*X.flat, start.bias_input])
        q = weight_unit(start, rate / p)
        self._in_fractions, self._q = start, q
        start, examples = counted_in(start, p, q), in_whole_numbers(examples, p)
        hyper, most = replace(hyper, rate=int(rate * q / p)), len(X) * hyper.epochs
        if backend is not PYTHON and fits_in_floats(start, whole(X, p), hyper, most, p):
            start, examples = start.in_floats(), examples.map(lambda X: X.astype(float))
        else:
            backend = PYTHON
        super().__init__(start, examples, hyper, ceiling, backend, one=p)

    def deltas(self) -> list[Array]:
        return [divided(each, 1) for each in super().deltas()]

    def network(self, slot: int | None = None) -> Network:
        return self._as(self._in_fractions, slot).map(lambda counts: divided(counts, self._q))


def weight_unit(network: Network, *others: Fraction) -> int:
    """The least q for which one layer's numbers, and any others, are all whole 1/q ths."""
    numbers = [number for part in network.parts for number in part.flat]
    return denominator([*numbers, network.threshold, network.band or 0, *others])


def counted_in(network: Network, p: int, q: int) -> Network:
    """The same network for inputs that are counted in 1/p ths, with its weights in 1/q ths."""
    return replace(
        network.map(lambda values: whole(values, q)),
        bias_input=int(network.bias_input * p),
        threshold=int(network.threshold * p * q),
        band=None if network.band is None else int(network.band * p * q),
    )


def in_whole_numbers(examples: Examples, p: int) -> Examples:
    held_out = examples.held_out and in_whole_numbers(examples.held_out, p)
    X, answers = whole(examples.X, p), whole(examples.answers, 1)
    return replace(examples, X=X, answers=answers, held_out=held_out)


@np.errstate(all="ignore")
def fits_in_floats(
    start: Network, X: Array, hyper: Hyperparameters, updates: int, one: int = 1
) -> bool:
    """Whether no sum can pass 2⁵³ in so many updates. Below that, floats count exactly."""
    top, x, x0 = start.top, abs(X).max(initial=1), abs(int(start.bias_input)) or 1
    moved = _LARGEST_DELTA * hyper.rate * max(updates, 1)
    w = abs(top.weights).sum() + moved * (one if hyper.dual else x)
    b = (0 if top.bias is None else abs(top.bias).max()) + moved * x0
    terms = 1 if hyper.dual else X.shape[1]  # under a kernel, an update moves only one weight
    z = terms * w * x + b * x0 + abs(start.threshold) + (start.band or 0)
    return bool(max(z, max(w, b) * updates if hyper.keep == "average" else 0) < 2**53)
