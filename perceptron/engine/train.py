"""Training from start to finish: when to stop, what to record, and what to call the end."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from math import ceil, inf, isfinite

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.engine.gradient import gradient, outputs_of
from perceptron.engine.learner import Learner
from perceptron.engine.model import Layer, Network, multiplications
from perceptron.engine.rules import signed
from perceptron.engine.state import CONVERGED, DIVERGED, POCKET, RUNNING
from perceptron.engine.trace import Examples, Hyperparameters, Snapshot, Step, Training
from perceptron.engine.update import batches_in, ends_batch, rate_at

Advance = Callable[[int], object]
"""Is told how many more epochs are done."""

NewLearner = Callable[[Network, Examples, Hyperparameters, float], Learner]

STEPS = 200
SNAPSHOTS = 100

BLOWN_UP, CLIMBING = 1e12, 100
"""How many times its first size a loss has grown when it has blown up, or clearly will."""

LARGEST = 5e289
"""A loss that can still be added up over any number of rows."""

STILL_FALLING = 0.05
"""Descent has not finished while one step can take this share off the objective."""

_SAMPLE_WORK = 4_000_000  # multiplications


@np.errstate(all="ignore")  # an overflow is an outcome here
def train(
    start: Network,
    examples: Examples,
    hyper: Hyperparameters,
    *,
    traced: bool = True,
    advance: Advance = lambda epochs: None,
    new_learner: NewLearner = Learner,
    is_due: Callable[[], bool] | None = None,
) -> Training:
    """Learn from the examples. Unless `traced`, no steps or snapshots are kept along the way.

    A learner that has begun goes on from there. It stops at an epoch's end if a result `is_due`.
    """
    rows = len(examples.X)
    ending = Ending(start, examples, hyper) if hyper.rule.descends else None
    learner = new_learner(start, examples, hyper, ending.ceiling if ending else inf)
    recorder = Recorder(start, learner, examples, hyper)
    learn = recorder.learn if traced else learner.learn

    epoch = ceil(learner.seen / rows)
    while epoch < hyper.epochs and learner.state == RUNNING:
        # Look in on the learner only for a snapshot, to tell of progress, or to see the time.
        stride = recorder.stride if traced else 1 + 10**9 // multiplications(start, rows)
        stride = 1 if is_due else stride
        until = rows * min(hyper.epochs, epoch + stride - epoch % stride)
        while learner.seen < until and learner.state == RUNNING:
            if start.exact and (start.hidden or not hyper.rule.whole_delta):
                learn(learner.seen + 1)
                check_digits(learner.network(), learner.seen, hyper.epochs * rows)
            else:
                learn(until)
        reached = ceil(learner.seen / rows)
        if reached == epoch and learner.state == CONVERGED:
            break  # no mistake was left to begin an epoch with
        advance(reached - epoch)
        epoch = reached
        if traced and learner.state != DIVERGED:
            recorder.end_epoch(epoch)
        if is_due and is_due():
            break

    if hyper.picks_mistakes and hyper.epochs and learner.state == RUNNING:
        learner.check_convergence()
    training = recorder.summary()
    if ending and ending.is_diverging(learner, training.network):
        training = ending.cut_short(training)
    else:
        if ending and traced and ending.is_unfinished(training):
            training = replace(training, unfinished=True)
        if learner.review and (best := int(learner.review.best[1])):
            training = replace(training, network=learner.network(POCKET), kept_epoch=best)
        elif hyper.keep == "average" and learner.seen:
            training = replace(training, network=learner.average())
    penalty = hyper.penalty(training.network)
    return replace(training, penalty=penalty) if hyper.l1 or hyper.l2 else training


class Recorder:
    def __init__(
        self, start: Network, learner: Learner, examples: Examples, hyper: Hyperparameters
    ) -> None:
        self.steps: list[Step] = []
        self.later_updates: list[Step] = []
        self.snapshots = [Snapshot(0, start)]
        self.stride = 1  # epochs between snapshots
        self._learner, self._examples, self._hyper = learner, examples, hyper
        self._rule, self._remembered = hyper.rule, learner.remembered()
        self._network = learner.network() if learner.seen else start

    def end_epoch(self, epoch: int) -> None:
        """Nobody knows how long training will last, so thin the snapshots out as it goes."""
        if epoch % self.stride:
            return
        self.snapshots.append(Snapshot(epoch, self._learner.network()))
        if len(self.snapshots) > SNAPSHOTS + 1:
            self.snapshots, self.stride = self.snapshots[::2], self.stride * 2

    def summary(self) -> Training:
        """Of the weights as they are now."""
        learner, rule, discrete = self._learner, self._rule, self._examples.discrete
        rows, last, tally = len(self._examples.X), learner.network(), learner.epochs.rows
        epochs = ceil(learner.seen / rows)
        mistakes = tally.mistakes[:epochs]
        seen = np.minimum(rows, learner.seen - rows * np.arange(epochs))  # the last may be short
        is_clean = rule.may_converge and epochs and not mistakes[-1]
        test_wrong, test_loss = [], []
        if learner.review and len((held := learner.review.held_out).X):
            whole = learner.seen // rows if learner.state == DIVERGED else epochs
            test_loss = (held.losses[:whole] / len(held.X)).tolist()
            test_wrong = held.mistakes[: whole * discrete].tolist()
        batches = batches_in(learner.seen, rows, self._hyper.batch)
        return Training(
            hyper=self._hyper,
            outcome="converged" if is_clean or learner.state == CONVERGED else "stopped",
            epochs=epochs,
            presented=learner.seen,
            updates=int(mistakes.sum()) if rule.learns_from_mistakes else batches,
            mistakes=mistakes.tolist() if discrete else [],
            loss=(tally.losses[:epochs] / seen).tolist(),
            test_wrong=test_wrong,
            test_loss=list(takewhile(isfinite, test_loss)),
            row_mistakes=np.asarray(learner.epochs.row_mistakes)[: rows * discrete],
            steps=self.steps,
            later_updates=self.later_updates,
            snapshots=[*(it for it in self.snapshots if it.epoch < epochs), Snapshot(epochs, last)],
            network=last,
        )

    def learn(self, until: int) -> None:
        """Let the learner go on, but no further than the next row that is worth recording."""
        learner, epochs, examples = self._learner, self._learner.epochs, self._examples
        every_row, rows = len(self.steps) < STEPS, len(examples.X)
        record = self.steps if every_row else self.later_updates
        if len(record) >= STEPS or not (every_row or self._rule.learns_from_mistakes):
            learner.learn(until)
            return
        epoch, seen = learner.seen // rows, learner.seen
        mistakes = epochs.rows.mistakes[epoch]
        learner.learn(seen + 1 if every_row else min(until, (epoch + 1) * rows), pause=True)
        mistake = bool(epochs.rows.mistakes[epoch] > mistakes)
        if learner.state == DIVERGED or learner.seen == seen or not (mistake or every_row):
            return

        seen = learner.seen - 1  # before this row
        row, before = int(epochs.order[seen % rows]), self._network
        updated = mistake if self._rule.learns_from_mistakes else ends_batch(epochs, seen)
        remembered = self._remembered
        if updated:
            self._network, self._remembered = learner.network(), learner.remembered()
        target = examples.answers[examples.labels[row]]
        if self._rule.signed_targets:
            target = 0 * target + signed(target)  # in the run's own arithmetic
        step = Step(
            number=learner.seen,
            epoch=epoch + 1,
            row=row,
            x=examples.X[row].copy(),  # a view would keep all of X alive
            target=target,
            before=before,
            deltas=learner.deltas(),
            mistake=mistake and examples.discrete,
            updated=updated,
            after=self._network,
            t=batches_in(seen, rows, self._hyper.batch) + 1,
            rate=rate_at(epochs, seen) if self._hyper.decay else self._hyper.rate,
            remembered={name: (old, self._remembered[name]) for name, old in remembered.items()},
        )
        record.append(step)


class Ending:
    """It looks at a sample of the rows, in floats."""

    def __init__(self, start: Network, examples: Examples, hyper: Hyperparameters) -> None:
        self._start, self._examples, self._hyper = start, examples, hyper.in_floats()
        rows = max(50, min(1000, _SAMPLE_WORK // multiplications(start, 1)))
        self._sample = self._every(1 + len(examples.X) // rows)
        # The size of loss that is normal here: the start's, or that of missing the largest target.
        answers = np.asarray(examples.answers, dtype=float)
        largest = np.einsum("ij,ij->i", answers, answers).max() / 2
        # Where δ is bounded a large loss is only a long step, unless the penalty overshoots too.
        overshoots = hyper.rate * hyper.l2 > 2 * (1 + hyper.momentum) and not hyper.decay
        overshoots = overshoots and hyper.optimizer.takes_step
        is_safe = hyper.rule.curvature and not (start.hidden or overshoots)
        self._normal = LARGEST if is_safe else max(self._objective(start), float(largest)) or 0.5
        self.ceiling = min(BLOWN_UP * self._normal, LARGEST)  # for any one row

    def is_diverging(self, learner: Learner, last: Network) -> bool:
        overflowed = not all(each.finite for each in learner.remembered().values())
        most = min(CLIMBING * self._normal, LARGEST)
        return learner.state == DIVERGED or overflowed or not self._objective(last) <= most

    def cut_short(self, training: Training) -> Training:
        """Only what is still a number stays on record."""

        def is_sound(step: Step) -> bool:
            is_finite = all(new.finite for _, new in step.remembered.values())
            return is_finite and self._objective(step.after) < LARGEST

        steps = list(takewhile(is_sound, training.steps))
        snapshots = [it for it in training.snapshots if self._objective(it.network) < LARGEST]
        snapshots = snapshots or [Snapshot(0, self._start)]
        kept = snapshots[-1].network
        return replace(training, outcome="diverged", steps=steps, snapshots=snapshots, network=kept)

    def is_unfinished(self, training: Training) -> bool:
        """Whether some step down the gradient clearly lowers an objective that still matters."""
        is_perfect = training.mistakes[-1:] == [0] and not (self._hyper.l1 or self._hyper.l2)
        if is_perfect or not training.epochs:
            return False
        # On a sample, a step might suit only the rows that it was found on, so others judge it.
        stride = 1 + multiplications(self._start, len(self._examples.X)) // _SAMPLE_WORK
        rows, others = self._every(stride), self._every(stride, first=1 % stride)
        network, objective_of = training.network.in_floats(), partial(self._objective, rows=others)
        if (now := objective_of(network)) < objective_of(self._start) / 1000:
            return False
        slope = self._as_if_standardised(gradient(network, rows, self._hyper, _roughly), rows.X)
        steps = (network.map(lambda w, g, n=n: w - 3.0**n * g, slope) for n in range(3, -6, -1))
        return any(objective_of(each) < (1 - STILL_FALLING) * now for each in steps)

    def _as_if_standardised(self, slope: Network, X: Array) -> Network:
        """Otherwise the largest input, or the inputs' means, would allow only a tiny step."""
        if not self._hyper.learn_bias:
            slope = slope.map(lambda part: part if part.ndim == 2 else 0 * part)
        (first, *rest), x0 = slope.layers, slope.bias_input
        shifts = first.bias is not None and self._hyper.learn_bias and x0
        mean = X.mean(axis=0) * bool(shifts)
        variance = ((X - mean) ** 2).mean(axis=0)
        by_bias = np.outer(first.bias, mean / x0) if first.bias is not None and shifts else 0
        weights = (first.weights - by_bias) / np.where(variance > 0, variance, 1)
        bias = None if first.bias is None else first.bias - weights @ mean / (x0 or 1)
        return replace(slope, layers=(Layer(weights, bias, first.activation), *rest))

    def _every(self, stride: int, first: int = 0) -> Examples:
        examples, sample = self._examples, slice(first, None, stride)
        X, targets = examples.X[sample], examples.answers[examples.labels[sample]]
        X, targets = np.asarray(X, dtype=float), np.asarray(targets, dtype=float)
        return replace(examples, X=X, answers=targets, labels=np.arange(len(X)))

    def _objective(self, network: Network, rows: Examples | None = None) -> float:
        """The mean loss, and any penalty."""
        if not network.finite:
            return np.inf
        network = network.in_floats() if network.exact else network
        rows, hyper = rows or self._sample, self._hyper
        z = network.forward(rows.X, _roughly, outputs=False)[-1].z
        losses = outputs_of(network, hyper.rule, rows.targets, z).losses()
        value = float(losses.mean() + hyper.penalty(network))
        return np.inf if np.isnan(value) else value


def _roughly(X: Array, W: Array) -> Array:
    """Only the size of the loss matters here. NaN stands for a sum that overflowed."""
    z: Array = X @ W if W.shape[1] > 8 else np.einsum("ij,jk->ik", X, W)  # which needs no threads
    return np.where(np.isfinite(z), z, np.nan)


def check_digits(network: Network, seen: int, total: int) -> None:
    """Exact gradient steps lengthen the fractions steadily, so the end can be seen from afar."""
    bits = max(w.denominator.bit_length() for layer in network.layers for w in layer.weights.flat)
    if (digits := bits * 0.30103) > 100:
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
        limits.EXACT_DIGITS.check(digits * total / seen, ("arithmetic",), fix)
