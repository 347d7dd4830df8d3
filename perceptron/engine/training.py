"""Training from start to finish: when to stop, which weights to keep, and what to call the end."""

import sys
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from math import ceil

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

LARGEST = 1e290
"""A squared error that can still be added up over any number of rows."""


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
        # Besides its multiplications, each neuron costs Python about as much as twenty more.
        rows = len(examples.X)
        neurons = sum(len(layer.weights) for layer in start.layers)
        effort = multiplications(start, rows) + 20 * rows * neurons
        effort *= 3 if recipe.rule == "delta" else 1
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
        return _Run(start, examples, recipe, traced, compiled).to_the_end(advance)


class _Run:
    def __init__(
        self, start: Network, examples: Examples, recipe: Recipe, traced: bool, compiled: bool
    ) -> None:
        self.start, self.examples, self.recipe, self.traced = start, examples, recipe, traced
        self.rows, self.descends = len(examples.X), recipe.rule == "delta"
        self.first_error = _first_error(start, examples) if self.descends else 0.0
        ceiling = min(BLOWN_UP * self.first_error, LARGEST)
        self.learner = Learner(start, examples, recipe, ceiling, compiled)
        self.recorder = Recorder(self.learner, examples, recipe)

    def to_the_end(self, advance: Callable[[int], object]) -> Training:
        learner, recipe = self.learner, self.recipe
        epoch, pocket, fewest = 0, None, None
        while epoch < recipe.epochs and learner.state == RUNNING:
            reached = self._learn_until(min(recipe.epochs, self._next_look(epoch)))
            advance(reached - epoch)
            epoch = reached
            if self.traced and learner.state != DIVERGED:
                self.recorder.end_epoch(epoch)
            if recipe.keep == "best":
                wrong = learner.wrongness()
                if fewest is None or wrong < fewest:
                    pocket, fewest = Snapshot(epoch, learner.network()), wrong

        training = self._record(epoch)
        if self.descends and self._blew_up(training.network):
            return self._diverged(training)
        if pocket:
            return replace(training, network=pocket.network, kept_epoch=pocket.epoch)
        if recipe.keep == "average":
            return replace(training, network=learner.average())
        return training

    def _next_look(self, epoch: int) -> int:
        """The loop is quickest left alone: look in only for progress, a snapshot or the pocket."""
        stride = 1 + 10**8 // multiplications(self.start, self.rows)
        if self.traced:
            stride = self.recorder.stride
        if self.recipe.keep == "best":
            stride = 1
        return epoch + stride - epoch % stride

    def _learn_until(self, epoch: int) -> int:
        """Returns the epoch reached, which is an earlier one if training ends."""
        learner, until = self.learner, epoch * self.rows
        learn = self.recorder.learn if self.traced else learner.learn
        while learner.seen < until and learner.state == RUNNING:
            if self.descends and self.start.exact:
                learn(learner.seen + 1)
                _check_digits(learner, self.recipe.epochs * self.rows)
            else:
                learn(until)
        return ceil(learner.seen / self.rows)

    def _record(self, epochs: int) -> Training:
        learner, rows, batch = self.learner, self.rows, self.recipe.batch
        mistakes = np.asarray(learner.course.mistakes[:epochs])
        seen = np.minimum(rows, learner.seen - rows * np.arange(epochs))  # a blow-up cuts one short
        batches = learner.seen // rows * ceil(rows / batch) + learner.seen % rows // batch
        earlier = [each for each in self.recorder.snapshots if each.epoch < epochs]
        last = learner.network()
        return Training(
            rule=self.recipe.rule,
            rate=self.recipe.rate,
            outcome="stopped" if self.descends or mistakes[-1] else "converged",
            epochs=epochs,
            updates=batches if self.descends else int(mistakes.sum()),
            mistakes=mistakes.tolist() if self.examples.judged else [],
            loss=(np.asarray(learner.course.errors[:epochs]) / (2 * seen)).tolist(),
            steps=self.recorder.steps,
            later_updates=self.recorder.later_updates,
            snapshots=[*earlier, Snapshot(epochs, last)],
            kept_epoch=None,
            network=last,
        )

    def _blew_up(self, last: Network) -> bool:
        most = min(CLIMBING * self.first_error, LARGEST)
        return self.learner.state == DIVERGED or not _mean_error(last, self.examples) <= most

    def _diverged(self, training: Training) -> Training:
        """Only what is still a number stays on record."""

        def sound(network: Network) -> bool:
            return _mean_error(network, self.examples) < LARGEST

        steps = list(takewhile(lambda step: sound(step.after), training.steps))
        snapshots = [each for each in training.snapshots if sound(each.network)]
        snapshots = snapshots or [Snapshot(0, self.start)]
        kept = snapshots[-1].network
        return replace(training, outcome="diverged", steps=steps, snapshots=snapshots, network=kept)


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


def _check_digits(learner: Learner, total: int) -> None:
    """Exact gradient steps lengthen the fractions steadily, so the end can be seen from afar."""
    layers = learner.network().layers
    bits = max(w.denominator.bit_length() for layer in layers for w in layer.weights.flat)
    if (digits := bits * 0.30103) > 100:
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
        limits.EXACT_DIGITS.check(digits * total / learner.seen, ("arithmetic",), fix)
