"""The same training, sooner: in whole numbers, and compiled by numba where that repays the wait.

It knows no rule, and nothing else in the engine imports it. Whether a job is compiled changes no
result by a bit. Only the lab's batches, and descent that may add in `any_order`, have other digits.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from math import ceil
from pathlib import Path
from types import ModuleType
from typing import NamedTuple
from zlib import crc32

import numpy as np

from perceptron.cores import in_threads
from perceptron.engine import model
from perceptron.engine import train as interpreted
from perceptron.engine.arrays import Array
from perceptron.engine.fast.resumable import in_use
from perceptron.engine.fast.whole_numbers import WholeNumberLearner, takes_whole_steps
from perceptron.engine.learner import PYTHON, Backend, Learner, matrices, method_of
from perceptron.engine.model import Network, Product, multiplications, product_in_order
from perceptron.engine.state import Method
from perceptron.engine.trace import Examples, Hyperparameters, Training
from perceptron.engine.train import STEPS

WIDE = 60_000
"""The multiplications in a batch from which it is quicker by matrix than by a compiled row."""

# The seconds for a multiplication, for one in `product_in_order`, and for a layer's batch.
_IN_PYTHON, _IN_NUMPY, _BATCH = 8e-8, 1.5e-9, 6e-5

# In seconds: to compile a loop, to load numba, and to read a loop from its cache.
_COMPILING, _LOADING, _READING = 4, 0.5, 0.025

LONG_FIT = 6_000_000
"""The multiplications from which descent in `perceptron.fit` adds in any order."""

_LONG = 50_000_000
"""The multiplications from which a loop is compiled for one length of row."""

_ENGINE = Path(__file__).parents[1]
_interpreted = defaultdict[str, float](float)  # the seconds spent without each compiled function


def train(
    start: Network,
    examples: Examples,
    hyper: Hyperparameters,
    *,
    traced: bool = True,
    advance: interpreted.Advance = lambda epochs: None,
    compiled: bool | None = None,
) -> Training:
    """Unless told, it compiles the rule only where that saves time."""
    if resumable := in_use.get():
        return resumable.train(start, examples, hyper, partial(_learner, PYTHON))
    run = partial(interpreted.train, start, examples, traced=traced, advance=advance)
    if hyper.batch >= 8 and multiplications(start, hyper.batch) >= WIDE and not start.exact:
        work = 2 * hyper.epochs * multiplications(start, len(examples.X))
        return run(hyper, new_learner=partial(_learner, _matrices(work, hyper.any_order, compiled)))

    variant = variant_of(start, examples, hyper)
    each_epoch, backend = _without_numba(start, hyper, len(examples.X))
    if compiled is None:
        affordable = int(patience(variant.name) / each_epoch)
        compiled = hyper.epochs > max(affordable, 0) or variant.any_order
        if compiled and (hyper.stops or hyper.tolerance) and affordable >= 100:
            # On a few rows, a generous cap says nothing about how long training will take.
            short = replace(hyper, epochs=min(affordable // 2, int(0.25 / each_epoch) + 50))
            trial = train(start, examples, short, traced=traced, compiled=False)
            if trial.outcome == "converged":
                return replace(trial, hyper=hyper)
    if compiled and (not start.exact or takes_whole_steps(hyper)) and (numba := _compiled()):
        return run(hyper, new_learner=partial(_learner, numba.rows_backend(variant)))
    training = run(hyper, new_learner=partial(_learner, backend))
    _interpreted[variant.name] += each_epoch * training.epochs  # many small jobs add up
    return training


def repays_compiling(start: Network, examples: Examples, hyper: Hyperparameters, rows: int) -> bool:
    """For many trainings, which together present so many rows."""
    each_epoch, _ = _without_numba(start, hyper, count := len(examples.X))
    return each_epoch * rows / count > patience(variant_of(start, examples, hyper).name)


def product_for(work: int, compiled: bool | None = None) -> Product:
    """`product_in_order`. Unless told, it is compiled if so many multiplications repay that."""
    name = name_of("multiply")
    compiled = compiled or work * _IN_NUMPY > patience(name) / 2
    if compiled and (numba := _compiled()):
        return numba.product  # type: ignore[no-any-return]
    _interpreted[name] += work * _IN_NUMPY
    return product_in_order


def forward(
    network: Network, X: Array, finish: Callable[[Array], Array], compiled: bool | None = None
) -> Array:
    """`finish` of the last layer's z, a few rows at a time. z is NaN if any sum is not finite."""
    work = multiplications(network, len(X))
    product = product_for(work, compiled and work > 100_000)

    @np.errstate(all="ignore")
    def part(rows: Array) -> Array:
        passes = network.forward(rows, product, outputs=False)
        if network.hidden:  # whose curves could hide it
            passes[-1].z[~np.isfinite(passes[0].z).all(axis=1)] = np.nan
        return finish(passes[-1].z)

    if product is product_in_order or work < 1_000_000:
        return part(X)
    size = max(256, -(-len(X) // (8 + work // 25_000_000)))
    return np.concatenate(in_threads(part, [X[at : at + size] for at in range(0, len(X), size)]))


def load_numba() -> None:
    if numba := _compiled():
        numba.product(np.ones((1, 1)), np.ones((1, 1)))  # the first call loads the rest


def _without_numba(start: Network, hyper: Hyperparameters, rows: int) -> tuple[float, Backend]:
    """The seconds that an epoch is reckoned to take by the quicker loop, and that loop."""
    products, neurons = multiplications(start, rows), sum(len(it.weights) for it in start.layers)
    # Besides its multiplications, each neuron costs Python about as much as twenty more.
    by_row = (products + 20 * rows * neurons) * _IN_PYTHON
    by_row *= 1 if hyper.rule.learns_from_mistakes else 3
    by_row *= 1 if hyper.along_input else 1 + 3 / hyper.batch
    by_row *= 5 if hyper.picks_mistakes else 1  # it looks at several rows to find each
    batches = rows / hyper.batch + STEPS / max(hyper.epochs, 1)  # each recorded step is one
    by_matrix = batches * (len(start.layers) + start.outputs / 10) * _BATCH
    by_matrix += 4 * products * _IN_NUMPY + 3 * rows * neurons * _IN_PYTHON
    if hyper.batch > 1 and not start.exact and by_matrix < by_row:
        return by_matrix, matrices(product_in_order, model.MATH_ON_ARRAYS)
    return by_row, PYTHON


def _matrices(work: int, any_order: bool, compiled: bool | None) -> Backend:
    product = np.dot if any_order else product_for(work)
    if (compiled or product not in (np.dot, product_in_order)) and (numba := _compiled()):
        return numba.matrix_backend(product)  # type: ignore[no-any-return]
    return matrices(product)


def _learner(
    backend: Backend, start: Network, examples: Examples, hyper: Hyperparameters, ceiling: float
) -> Learner:
    kind = WholeNumberLearner if start.exact and takes_whole_steps(hyper) else Learner
    return kind(start, examples, hyper, ceiling, backend)


@cache
def _compiled() -> ModuleType | None:
    """None where numba cannot be had, as on an Intel Mac or in a browser."""
    try:
        from perceptron.engine.fast import compiled
    except ImportError:
        return None
    return compiled


class Variant(NamedTuple):
    """What is settled before compiling. Each takes a few seconds, once on a machine."""

    method: Method
    reviews: bool
    single: bool  # with one neuron, every loop over the neurons is compiled away
    vectors: int  # a short row fills so many vectors of eight, and its loop is unrolled; or 0
    in_table_order: bool
    any_order: bool
    puts_off_updates: bool

    @property
    def name(self) -> str:
        rule, optimizer, activations, *flags = self.method
        entries = rule.name, rule.formula, rule.loss_formula, optimizer.formulas
        return name_of("loop", entries, [it.formula for it in activations], flags, self[1:])


def variant_of(start: Network, examples: Examples, hyper: Hyperparameters) -> Variant:
    method = method_of(start, hyper)
    work = hyper.epochs * multiplications(start, len(examples.X))
    is_tuned = hyper.any_order or (work > _LONG and not hyper.stops)
    any_order = hyper.any_order and hyper.rule.descends and work > LONG_FIT
    is_bare = start.single and method.adds_input and hyper.keep != "average" and not hyper.dual
    is_short = is_bare and start.inputs <= 64 and start.band is None and not hyper.decay
    is_short = is_short and (any_order or not hyper.rule.descends) and not hyper.shuffle
    reviews = bool(examples.held_out or hyper.keep == "best" or hyper.tolerance)
    has_order = hyper.shuffle or hyper.picks_mistakes or hyper.order is not None
    return Variant(
        method=method,
        reviews=reviews,
        single=start.single,
        vectors=ceil(start.inputs / 8) if is_tuned and is_short else 0,
        in_table_order=is_tuned and not has_order,
        any_order=any_order,
        puts_off_updates=any_order and is_bare,
    )


def name_of(kind: str, *details: object) -> str:
    """numba's cache watches only one file, so each name stands for all of the engine's."""
    return f"{kind}_{crc32(repr(details).encode(), _sources()):x}"


@cache
def _sources() -> int:
    return crc32(b"".join(file.read_bytes() for file in sorted(_ENGINE.rglob("*.py"))))


def patience(name: str) -> float:
    """The seconds of work that are still best done without the compiled function of this name."""
    wait = _READING if _is_cached(name) else _COMPILING
    return wait + _LOADING * (f"{__package__}.compiled" not in sys.modules) - _interpreted[name]


@cache
def _is_cached(name: str) -> bool:
    return any(_ENGINE.rglob(f"*.{name}-*.nbi"))
