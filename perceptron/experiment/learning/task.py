"""What a model is asked to predict, which rows it is held to, and how it does on them."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor

import numpy as np

from perceptron.engine.arrays import Array, taken
from perceptron.engine.model import ACTIVATIONS
from perceptron.engine.rules import activations_for
from perceptron.engine.score import Score
from perceptron.engine.trace import Examples
from perceptron.faults import SpecError, counted
from perceptron.read.spec.model import Model
from perceptron.read.spec.train import Train

KEY = ("model", "activation")

Index = Array | slice  # of some rows; a slice takes all of X without copying it
Parts = tuple[Index, Array | None]  # the rows to train on, and any to hold out


@dataclass(frozen=True, eq=False)
class Target:
    """The column to predict, which may be readable as classes, as numbers or as both."""

    classes: tuple[str, ...]
    labels: Array | None
    values: Array | None
    named_classes: bool = False  # the spec has `classes`
    named_output: bool = False


@dataclass(frozen=True, eq=False)
class Task:
    activation: str
    classes: tuple[str, ...]
    outputs: int | None = None  # neurons, where anything but the weights settles that
    answers: Array | None = None  # the target of row i is answers[labels[i]]
    labels: Array | None = None
    discrete: bool = False

    def examples(self, X: Array, index: Index) -> Examples:
        """The rows of X at `index`, with their targets in the same arithmetic."""
        assert self.answers is not None and self.labels is not None
        X = X[index] if isinstance(index, slice) else taken(X, index)
        one_hot = bool(self.classes) and self.outputs != 1
        answers, labels = self.answers, self.labels[index]
        if not self.classes:  # nothing may depend on the targets of other rows
            answers, labels = answers[index], np.arange(len(X))
        if X.dtype == object:
            answers = np.frompyfunc(Fraction, 1, 1)(answers.astype(object))
        return Examples(X, np.asarray(answers, dtype=X.dtype), labels, self.discrete, one_hot)

    @property
    def strata(self) -> Array:
        """Each row's class. Without classes, all are of one."""
        assert self.labels is not None
        return self.labels if self.classes else np.zeros_like(self.labels)


def task_of(model: Model, target: Target, train: Train | None = None) -> Task:
    activation = model.activation or _default_activation(target, train)
    if target.labels is None and target.values is None:
        return _without_data(model, activation, target.classes)
    if _is_classes(activation, target):
        answers, labels = _answers(activation, target), np.asarray(target.labels, np.intp)
        return Task(activation, target.classes, answers.shape[1], answers, labels, discrete=True)
    if target.values is None:
        if len(target.classes) < 2:
            cause = "Every row has the same class. Add rows, or name all the `classes`."
            raise SpecError(("data",), cause)
        cause = f"`{activation}` predicts a number, but the target holds classes."
        raise SpecError(KEY, f"{cause} Use `step` or `sigmoid`, or a target of numbers.")
    return _from_numbers(activation, target.values)


def _default_activation(target: Target, train: Train | None) -> str:
    one_number = target.values is not None and target.values.shape[1] == 1
    many = len(target.classes) > 2 or target.labels is None
    suited = activations_for(loss := train.loss if train else None)
    is_number = target.named_output and not target.named_classes and one_number and many
    if is_number and (not loss or "identity" in suited):
        return "identity"
    is_several = len(target.classes) > 2
    fitting = (name for name in suited if ACTIVATIONS[name].one_for_each_class == is_several)
    return next(fitting, suited[0])


def _without_data(model: Model, activation: str, classes: tuple[str, ...]) -> Task:
    neurons = len(model.weights) if isinstance(model.weights, list) else 1
    kind = ACTIVATIONS[activation]
    if classes and kind.labels:
        single = len(classes) == 2 and not kind.one_for_each_class
        return Task(activation, classes, 1 if single else len(classes))
    if kind.one_for_each_class and neurons < 2:
        raise SpecError(KEY, f"`{activation}` needs `classes`, or one list of `weights` for each.")
    if kind.one_for_each_class:
        return Task(activation, tuple(str(k + 1) for k in range(neurons)), neurons)
    if kind.labels and kind.decides and neurons == 1:
        return Task(activation, tuple(map(str, kind.labels)), 1)
    return Task(activation, ())


def _is_classes(activation: str, target: Target) -> bool:
    kind = ACTIVATIONS[activation]
    if target.labels is None or len(target.classes) < 2 or kind.labels is None:
        return False
    if kind.decides or kind.normalises or target.values is None:
        return True
    # A curve can be asked for any number within its range.
    within = kind.labels[0] <= target.values.min() and target.values.max() <= 1
    return target.named_classes or len(target.classes) == 2 or not within


def _answers(activation: str, target: Target) -> Array:
    """Each class's target."""
    kind, count = ACTIVATIONS[activation], len(target.classes)
    low, high = kind.labels or (0, 1)
    if count > 2 or kind.one_for_each_class:
        return np.where(np.eye(count, dtype=bool), high, low)
    if not kind.decides and target.values is not None:
        # Books often aim a sigmoid at 0.1 and 0.9, which it can reach.
        no, yes = (target.values[target.labels == label, 0] for label in (0, 1))
        alike = len(no) and len(yes) and (no == no[0]).all() and (yes == yes[0]).all()
        if alike and low <= no[0] < (low + high) / 2 < yes[0] <= high:
            return np.array([[no[0]], [yes[0]]])
    return np.array([[low], [high]])


def _from_numbers(activation: str, values: Array) -> Task:
    kind, (rows, outputs) = ACTIVATIONS[activation], values.shape
    low, high = kind.labels or (0, 1)
    may_be_shares = kind.normalises and outputs > 1 and values.min() >= 0
    if kind.normalises and not (may_be_shares and abs(values.sum(axis=1) - 1).max() <= 1e-9):
        cause = "`softmax` shares 1 among the classes. Give each row's class, or its shares."
        raise SpecError(KEY, cause)
    if not kind.decides:
        has_ends = outputs > 1 and kind.labels and not kind.normalises
        is_pattern = bool(has_ends and ((values == low) | (values == high)).all())
        return Task(activation, (), outputs, values, np.arange(rows), discrete=is_pattern)

    fires = values == 1
    if kind.picks_winner or not any((fires | (values == no)).all() for no in (0, -1)):
        if kind.picks_winner and outputs > 1:
            fix = "Give its name, or a single 1 for it."
            raise SpecError(KEY, f"`{activation}` picks one class. {fix}")
        distinct = counted(len(set(values.flat)), "different number")
        cause = f"`{activation}` makes decisions, but the target holds {distinct}."
        fix = "To predict a number, use `activation: identity`; in a spec, `classes` names classes."
        raise SpecError(KEY, f"{cause} {fix}")
    if outputs > 1:
        answers = np.where(fires, high, low)
        return Task(activation, (), outputs, answers, np.arange(rows), discrete=True)
    # Rows of one class only, as in a single worked update.
    labels = fires[:, 0].astype(np.intp)
    return Task(activation, (str(low), str(high)), 1, np.array([[low], [high]]), labels, True)


@dataclass(frozen=True, eq=False)
class Rows:
    index: Array  # into the data set, ascending
    all_X: Array  # every row of the data set, in its own units and the run's arithmetic
    task: Task  # of every row
    labels: Array | None  # each row's class
    targets: Array  # rows × output neurons: what each should give
    score: Score

    @property
    def count(self) -> int:
        return self.score.total

    @cached_property
    def class_counts(self) -> Array:
        assert self.score.confusion is not None
        return np.asarray(self.score.confusion.sum(axis=1))

    @cached_property
    def X(self) -> Array:
        """A copy, if any rows are held out. With a million rows, prefer `count` and `take`."""
        return self.all_X if self.count == len(self.all_X) else self.take(slice(None))

    def take(self, picked: Array | slice | int) -> Array:
        """The same as X[picked], without making the rest of X."""
        return np.asarray(self.all_X.take(self.index[picked], axis=0))


def split(task: Task, train: Train | None, held_out: Array | None = None) -> Parts:
    if held_out is None and train and train.test:
        held_out = _stratified(task.strata, train.test, train.seed)
    if held_out is None:
        return slice(None), None
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def folds(strata: Array, count: int, seed: int) -> Array:
    """Each row's fold. Dealt out class by class, so that each gets its share of every class."""
    fold = np.empty(len(strata), int)
    fold[np.lexsort([_random_keys(len(strata), seed), strata])] = np.arange(len(strata)) % count
    return fold


def _random_keys(rows: int, seed: int) -> Array:
    # NumPy promises that a bit generator's raw stream will never change.
    return np.random.PCG64(seed).random_raw(rows)


def _stratified(strata: Array, share: Fraction, seed: int) -> Array:
    """Whether each row is held out. Each class is, in its own proportion."""
    counts = np.bincount(strata)
    wanted = floor(share * len(strata) + Fraction(1, 2))
    spare = np.maximum(counts - 1, 0)  # every class keeps a row to learn from
    cause = f"This share of {counted(len(strata), 'row')}"
    if not wanted:
        raise SpecError(("train", "test"), f"{cause} holds none out. Raise `test`, or remove it.")
    if wanted > spare.sum():
        raise SpecError(("train", "test"), f"{cause} leaves too few to learn from. Lower `test`.")

    due = counts * wanted / len(strata)
    taken = np.minimum(due.astype(int), spare)
    while taken.sum() < wanted:
        taken[np.argmax(np.where(taken < spare, due - taken, -np.inf))] += 1

    keys, held = _random_keys(len(strata), seed), np.zeros(len(strata), dtype=bool)
    for stratum in np.flatnonzero(taken):
        members, count = np.flatnonzero(strata == stratum), taken[stratum]
        held[members[np.argpartition(keys[members], count)[:count]]] = True
    return held
