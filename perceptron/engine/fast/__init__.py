"""The same training, sooner: in whole numbers, and compiled by numba where that is installed.

Nothing else in the engine imports this package. No result changes by a bit, but in two cases, where
sums are added in any order: a long descent that leaves no trace, under the hinge or cross-entropy
or where it `may_look_ahead`, and the batches of one that is `resumable`.
"""

import sys
from dataclasses import replace
from functools import cache, partial

import numpy as np

from perceptron.cores import in_threads
from perceptron.engine import train as plain
from perceptron.engine.arrays import Array
from perceptron.engine.examples import Examples
from perceptron.engine.fast.resumable import in_use
from perceptron.engine.fast.whole_numbers import WholeNumberLearner, takes_whole_steps
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.learner import PYTHON, Backend, Learner
from perceptron.engine.model import Layer, Network, Sums, multiplications
from perceptron.engine.trace import Training

PATIENCE = 6_000_000
"""The multiplications that Python does in about the time that numba takes to load."""

_PART = 25_000_000
"""The multiplications that a thread takes at a time."""


def train(
    start: Network,
    examples: Examples,
    hyper: Hyperparameters,
    *,
    traced: bool = True,
    advance: plain.Advance = lambda epochs: None,
    compiled: bool | None = None,
) -> Training:
    """Unless told, it compiles the rule only where that saves time."""
    if resumable := in_use.get():
        return resumable.train(start, examples, hyper, partial(_learner, PYTHON))
    if compiled is None:
        affordable = _epochs_worth_interpreting(start, len(examples.X), hyper)
        compiled = hyper.epochs > affordable
        if compiled and hyper.stops and affordable >= 100:
            # On a few rows, a generous cap says nothing about how long training will take.
            short = replace(hyper, epochs=affordable // 2)
            trial = train(start, examples, short, traced=traced, compiled=False)
            if trial.outcome == "converged":
                return trial
    is_long = hyper.epochs * multiplications(start, len(examples.X)) > PATIENCE
    any_order = is_long and not traced and (bool(hyper.rule.curvature) or hyper.looks_ahead(start))
    learner = partial(
        _learner,
        _numba(any_order) if compiled and (not start.exact or takes_whole_steps(hyper)) else PYTHON,
    )
    return plain.train(start, examples, hyper, traced=traced, advance=advance, new_learner=learner)


def prepare(work: int) -> None:
    """For many trainings that together repay loading numba, though none would alone."""
    if work > PATIENCE:
        _numba(False)


def forward(network: Network, X: Array) -> tuple[Array, Array]:
    """The last z and output of the network's own forward pass, in floats.

    It too is compiled only where that saves time. A row whose first sums are not finite gets NaN.
    """
    work = multiplications(network, len(X))
    is_worth_it = work >= PATIENCE * (1 if _is_loaded() else 100)
    if not is_worth_it or len(network.layers[0].weights) < 4 or _numba(False) is PYTHON:
        return _forward(network, None, X)
    from perceptron.engine.fast.compiled import weighted_sums

    parts = np.array_split(X, min(-(-len(X) // 256), -(-work // _PART)))
    z, output = zip(*in_threads(partial(_forward, network, weighted_sums), parts), strict=True)
    return np.concatenate(z), np.concatenate(output)


@np.errstate(all="ignore")
def _forward(network: Network, sums: Sums | None, X: Array) -> tuple[Array, Array]:
    passes = network.forward(X, sums)
    if network.hidden:  # whose curves could hide it
        passes[-1].z[~np.isfinite(passes[0].z).all(axis=1)] = np.nan
    return passes[-1].z, passes[-1].output


def load_numba() -> None:
    if _numba(False) is not PYTHON:
        from perceptron.engine.fast.compiled import weighted_sums

        one = np.ones((1, 1))
        weighted_sums(Layer(one, None, "identity"), one, 1)  # the first call loads the rest


def _is_loaded() -> bool:
    return f"{__name__}.compiled" in sys.modules


def _epochs_worth_interpreting(start: Network, rows: int, hyper: Hyperparameters) -> int:
    # Besides its multiplications, each neuron costs Python about as much as twenty more.
    neurons = sum(len(layer.weights) for layer in start.layers)
    effort = multiplications(start, rows) + 20 * rows * neurons
    effort *= 1 if hyper.rule.learns_from_mistakes else 3
    effort *= 5 if hyper.picks_mistakes else 1  # it looks at several rows to find each
    return PATIENCE // (20 if _is_loaded() else 1) // effort


def _learner(
    backend: Backend, start: Network, examples: Examples, hyper: Hyperparameters, ceiling: float
) -> Learner:
    kind = WholeNumberLearner if start.exact and takes_whole_steps(hyper) else Learner
    return kind(start, examples, hyper, ceiling, backend)


@cache
def _numba(any_order: bool) -> Backend:
    """Python stands in where numba cannot be had, as on an Intel Mac or in a browser."""
    try:
        from perceptron.engine.fast.compiled import Numba
    except ImportError:
        return PYTHON
    return Numba(any_order)
