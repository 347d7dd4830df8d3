"""Training that is watched: it stops when its time is up, and later goes on from where it was."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import partial
from time import perf_counter as now

import numpy as np

from perceptron import limits
from perceptron.engine.by_matrix import by_matrix
from perceptron.engine.by_row import by_row
from perceptron.engine.learner import Backend, Learner, matrices
from perceptron.engine.model import Network
from perceptron.engine.state import loop
from perceptron.engine.trace import Examples, Hyperparameters, Training
from perceptron.engine.train import NewLearner, train

_FEWEST = 4  # rows in a batch; with fewer, NumPy's own overhead outweighs the gain
_JUDGED_BY_MATRIX = Backend(lambda it: loop(by_row(it)[0], by_matrix(it, np.dot)[1]), on_lists=True)

in_use: ContextVar["Resumable | None"] = ContextVar("resumable", default=None)


class Resumable:
    """For one model, table and set of options. Only the number of epochs may change."""

    def __init__(self) -> None:
        self._learner: Learner | None = None
        self._kind: object = None
        self._ended: tuple[object, Training] | None = None
        self._seconds, self._traces = 0.0, False

    @contextmanager
    def used(self, seconds: float, *, traces_last_epoch: bool) -> Iterator[None]:
        """Within this, training stops at the first epoch's end after so many seconds."""
        self._seconds, self._traces = seconds, traces_last_epoch
        token = in_use.set(self)
        try:
            yield
        finally:
            in_use.reset(token)

    def train(
        self, start: Network, examples: Examples, hyper: Hyperparameters, new: NewLearner
    ) -> Training:
        longest = replace(hyper, epochs=max(hyper.epochs, limits.LAB_EPOCHS.most))
        kind = hyper.rate, start.exact, longest.epochs  # each can depend on the number of epochs
        asked = kind, hyper.epochs, self._traces
        if self._ended and self._ended[0] == asked:
            return self._ended[1]
        untraced = max(0, hyper.epochs - self._traces)
        is_past = self._learner and self._learner.seen > untraced * len(examples.X)
        if kind != self._kind or is_past:
            self._learner, self._kind = None, kind

        def learner(start: Network, rows: Examples, _: Hyperparameters, ceiling: float) -> Learner:
            if self._learner is None and hyper.rule.descends and not start.exact:
                backend = matrices(np.dot) if hyper.batch >= _FEWEST else _JUDGED_BY_MATRIX
                self._learner = Learner(start, rows, longest, ceiling, backend)
            self._learner = self._learner or new(start, rows, longest, ceiling)
            return self._learner

        deadline, run = now() + self._seconds, partial(train, start, examples)
        brief = replace(hyper, epochs=untraced)
        training = run(brief, traced=False, new_learner=learner, is_due=lambda: now() > deadline)
        if self._traces and training.epochs == untraced and training.outcome == "stopped":
            training = run(hyper, new_learner=learner)
        if training.outcome == "diverged":  # which weights are kept depends on the whole record
            training = run(replace(hyper, epochs=training.epochs), new_learner=new)
        if training.epochs == hyper.epochs or training.outcome != "stopped":
            self._ended = asked, training
        return training
