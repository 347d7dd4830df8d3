"""Training from start to finish: when to stop, which weights to keep, and what to call the end."""

import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Literal

import numpy as np

from perceptron import limits
from perceptron.engine.activations import finite
from perceptron.engine.epochs import DIVERGED, RUNNING
from perceptron.engine.learner import Learner
from perceptron.engine.network import Network
from perceptron.engine.recipe import Examples, Recipe, multiplications
from perceptron.engine.recorder import Recorder
from perceptron.engine.trace import Snapshot, Training

PATIENCE = 6_000_000
"""The multiplications that Python does in about the time that numba takes to load."""

BLOWN_UP, CLIMBING = 1e12, 100
"""How many times its first size an error has grown when it has blown up, or clearly will."""


def train(
    start: Network,
    examples: Examples,
    recipe: Recipe,
    *,
    traced: bool = True,
    compiled: bool | None = None,
    advance: Callable[[int], object] = lambda epochs: None,
) -> Training:
    """Learn from the examples. Unless told, it compiles the rule only where that saves time."""
    if compiled is None:
        # Besides its multiplications, each row costs Python about as much as twenty more.
        rows = len(examples.X)
        effort = (multiplications(start, rows) + 20 * rows) * (3 if recipe.rule == "delta" else 1)
        loaded = "perceptron.engine.compiled" in sys.modules
        affordable = PATIENCE // (20 if loaded else 1) // effort
        compiled = recipe.epochs > affordable
        if compiled and recipe.stops and recipe.rule != "delta" and affordable >= 100:
            # On a few rows, a generous cap says nothing about how long training will take.
            short = replace(recipe, epochs=affordable // 2)
            trial = train(start, examples, short, traced=traced, compiled=False)
            if trial.outcome == "converged":
                return trial
    with np.errstate(all="ignore"):  # an overflow is an outcome here
        return _train(start, examples, recipe, traced, compiled, advance)


def _train(
    start: Network,
    examples: Examples,
    recipe: Recipe,
    traced: bool,
    compiled: bool,
    advance: Callable[[int], object],
) -> Training:
    rows, descends = len(examples.X), recipe.rule == "delta"
    first_error = _first_error(start, examples) if descends else 0.0
    learner = Learner(start, examples, recipe, min(BLOWN_UP * first_error, 1e290), compiled)
    recorder = Recorder(learner, examples, recipe)
    learn = recorder.learn if traced else learner.learn
    pocket, fewest = Snapshot(0, start), None
    epoch, breath = 0, 1 + 10**8 // multiplications(start, rows)  # epochs between reports

    while epoch < recipe.epochs and learner.state == RUNNING:
        stride = 1 if recipe.keep == "best" else recorder.stride if traced else breath
        goal = min(recipe.epochs, epoch + stride - epoch % stride)
        while learner.seen < goal * rows and learner.state == RUNNING:
            if descends and start.exact:
                learn(learner.seen + 1)
                _check_digits(learner, recipe.epochs * rows)
            else:
                learn(goal * rows)
        reached = -(-learner.seen // rows)
        advance(reached - epoch)
        epoch = reached
        if traced and learner.state != DIVERGED:
            recorder.end_epoch(epoch)
        if recipe.keep == "best":
            wrong = learner.wrongness()
            if fewest is None or wrong < fewest:
                pocket, fewest = Snapshot(epoch, learner.network()), wrong

    mistakes = np.asarray(learner.course.mistakes[:epoch])
    seen = np.minimum(rows, learner.seen - rows * np.arange(epoch))
    loss = np.asarray(learner.course.errors[:epoch]) / (2 * seen)
    last = learner.network()
    outcome: Literal["converged", "stopped", "diverged"] = "stopped"
    if not descends:
        outcome = "stopped" if mistakes[-1] else "converged"
    elif learner.state == DIVERGED or not _errs_within(last, examples, CLIMBING * first_error):
        outcome = "diverged"

    steps = recorder.steps
    snapshots = [each for each in recorder.snapshots if each.epoch < epoch]
    snapshots.append(Snapshot(epoch, last))
    kept = pocket.network if recipe.keep == "best" else last
    if outcome == "diverged":  # only what is still a number goes on record
        steps = list(takewhile(lambda step: step.after.finite, steps))
        snapshots = [each for each in snapshots if _errs_within(each.network, examples, 1e290)]
        snapshots = snapshots or [Snapshot(0, start)]
        kept = snapshots[-1].network
    elif recipe.keep == "average":
        kept = learner.average()
    batches = learner.seen // rows * -(-rows // recipe.batch) + learner.seen % rows // recipe.batch
    return Training(
        rule=recipe.rule,
        rate=recipe.rate,
        outcome=outcome,
        epochs=epoch,
        updates=batches if descends else int(mistakes.sum()),
        mistakes=mistakes.tolist() if examples.judged else [],
        loss=loss.tolist(),
        steps=steps,
        later_updates=recorder.later_updates,
        snapshots=snapshots,
        kept_epoch=pocket.epoch if recipe.keep == "best" and outcome != "diverged" else None,
        network=kept,
    )


def _mean_error(network: Network, examples: Examples) -> float:
    """The squared error that the delta rule descends, on a sample of the rows."""
    sample = slice(None, None, 1 + len(examples.X) // 1000)
    top = network.forward(examples.X[sample])[-1]
    if not (finite(top.z) and network.finite):
        return np.inf
    given = top.z if network.decides else top.output
    miss = (examples.answers[examples.labels[sample]] - given).astype(float)
    return float((miss**2).sum(axis=1).mean())


def _first_error(start: Network, examples: Examples) -> float:
    """The size of error that is normal here: the start's, or that of the largest target."""
    largest = (examples.answers.astype(float) ** 2).sum(axis=1).max()
    return max(_mean_error(start, examples), float(largest)) or 1.0


def _errs_within(network: Network, examples: Examples, most: float) -> bool:
    return _mean_error(network, examples) <= min(most, 1e290)


def _check_digits(learner: Learner, total: int) -> None:
    """Exact gradient steps lengthen the fractions steadily, so the end can be seen from afar."""
    layers = learner.network().layers
    bits = max(w.denominator.bit_length() for layer in layers for w in layer.weights.flat)
    if (digits := bits * 0.30103) > 100:
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
        limits.EXACT_DIGITS.check(digits * total / learner.seen, ("arithmetic",), fix)
