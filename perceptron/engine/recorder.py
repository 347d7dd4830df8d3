"""Watches a learner, and keeps a bounded record of what it did."""

import numpy as np

from perceptron.engine.epochs import DIVERGED, ends_batch
from perceptron.engine.learner import Learner
from perceptron.engine.recipe import Examples, Recipe
from perceptron.engine.trace import Snapshot, Step

STEPS = 200
SNAPSHOTS = 100


class Recorder:
    def __init__(self, learner: Learner, examples: Examples, recipe: Recipe) -> None:
        self.steps: list[Step] = []
        self.later_updates: list[Step] = []
        self.snapshots = [Snapshot(0, learner.start)]
        self.stride = 1  # epochs between snapshots
        self._learner, self._examples, self._rule = learner, examples, recipe.rule
        self._network = learner.start

    def learn(self, until: int) -> None:
        """Let the learner go on, but no further than the next row that is worth recording."""
        learner = self._learner
        if len(self.steps) < STEPS:
            self._watch(self.steps, learner.seen + 1, every_row=True)
        elif self._rule != "delta" and len(self.later_updates) < STEPS:
            self._watch(self.later_updates, until, every_row=False)
        else:
            learner.learn(until)

    def end_epoch(self, epoch: int) -> None:
        """Nobody knows how long training will last, so thin the snapshots out as it goes."""
        if epoch % self.stride:
            return
        self.snapshots.append(Snapshot(epoch, self._learner.network()))
        if len(self.snapshots) > SNAPSHOTS + 1:
            self.snapshots, self.stride = self.snapshots[::2], self.stride * 2

    def _watch(self, record: list[Step], until: int, every_row: bool) -> None:
        learner, course, examples = self._learner, self._learner.course, self._examples
        rows = len(examples.X)
        epoch = learner.seen // rows
        mistakes = course.mistakes[epoch]
        learner.learn(min(until, (epoch + 1) * rows), pause=True)
        mistake = bool(course.mistakes[epoch] > mistakes)
        if learner.state == DIVERGED or not (mistake or every_row):
            return

        place = (learner.seen - 1) % rows
        row, before = int(course.order[place]), self._network
        updated = ends_batch(course, place) if self._rule == "delta" else mistake
        if updated:
            self._network = learner.network()
        target = examples.answers[examples.labels[row]]
        if self._rule == "signed":
            target = np.where(target > 0, target, target * 0 - 1)
        step = Step(
            number=learner.seen,
            epoch=epoch + 1,
            row=row,
            x=examples.X[row].copy(),  # a view would keep all of X alive
            target=target,
            before=before,
            deltas=learner.deltas(),
            mistake=mistake and examples.judged,
            updated=updated,
            after=self._network,
        )
        record.append(step)
