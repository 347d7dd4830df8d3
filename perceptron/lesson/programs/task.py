"""The trials that check a student's function: the lesson's own, and others."""

import json
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from random import Random
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.experiment.run import run
from perceptron.lab.picture.lab_spec import Typed
from perceptron.lesson.programs.task_spec import Function
from perceptron.lesson.programs.trial import Trial, of_a_step
from perceptron.lesson.questions.given import Given, class_target, has_features
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.train import Train

_SATURATED = 12  # beyond this z, the textbook's formulas lose their digits in floats
_MADE_UP, _MADE_UP_TABLES = 12, 3


class Task:
    """A function to write, with the results of its `task_spec`."""

    def __init__(self, function: Function, spec: Typed, is_own: bool) -> None:
        self.function, self.spec, self.is_own = function, spec, is_own
        self.results = results = run(Spec.model_validate(spec))
        self.hyper = results.training.hyper if results.training else None

    @cached_property
    def whole(self) -> Given:
        """Every row, as the first layer sees it: after any features and scaling."""
        results, rows = self.results, self.results.rows
        network, spec = results.start, results.spec
        X = rows.X if rows else np.array([case.x for case in results.cases.values()])
        X = X.reshape(-1, network.inputs).astype(network.top.weights.dtype)
        X = network.feature_map(X) if network.feature_map else X
        network = replace(network, feature_map=None, sees_features=has_features(network))
        if results.scaling:
            network, X = results.scaling.scaled(network), results.scaling.apply(X)
        model = spec.model.model_copy(update={"threshold": None, "weights": "zeros"})
        given = Given(network, X, results.classes, model, spec.train or Train(), self.is_own)
        if not (rows and results.training):
            return given
        options = {"scale": "none", "stop": "never", "epochs": results.training.epochs or 1}
        return replace(given, targets=rows.targets).with_options(**options)

    @cached_property
    def trials(self) -> list[Trial]:
        """The lesson's own come first, in the order of training."""
        return [each for each in (*self._own(), *self.others) if _is_fair(each)]

    @cached_property
    def others(self) -> list[Trial]:
        """Other weights, rows and rates, so that no answer can be learnt by heart; and ties."""
        random, is_train = Random(0), self.function == "train"
        tables = [min(len(self.whole.X), 5 + n) for n in range(_MADE_UP_TABLES * is_train)]
        drawn = (self._made_up(random, rows) for rows in [*[1] * _MADE_UP, *tables])
        return [*(Trial(self.function, each) for each in drawn), *self._ties()]

    def _own(self) -> Iterator[Trial]:
        given, training = self.whole, self.results.training
        trial = Trial(self.function, given, is_own=self.is_own)
        if not training:
            for row, x in enumerate(given.X):
                yield replace(trial, given=replace(given, X=x[np.newaxis]), row=row)
        elif self.function == "train":
            yield trial
        else:
            for step in training.steps:
                yield replace(trial, given=of_a_step(given, step), run=training, recorded=step)

    def _made_up(self, random: Random, rows: int) -> Given:
        given, network = self.whole, self.whole.network

        def drawn(shape: tuple[int, ...], unit: int) -> Array:
            counts = random.choices([-3, -2, -1, 1, 2, 3], k=int(np.prod(shape)))
            return self._numbers([Fraction(each, unit) for each in counts]).reshape(shape)

        network = network.map(lambda old: drawn(old.shape, 4))
        if network.learns_threshold:
            network = replace(network, threshold=drawn((1,), 4).item())
        given = replace(given, network=network, X=drawn((rows, network.inputs), 2))
        if not self.hyper:
            return given
        kinds = self._targets
        given = replace(given, targets=kinds[random.choices(range(len(kinds)), k=rows)])
        rate = Fraction(1, random.choice([2, 4]) * (1 if self.hyper.rule.whole_delta else 8))
        return given.with_options(rate=rate, epochs=min(rows, 3))

    def _ties(self) -> Iterator[Trial]:
        """One weight alone puts z on the threshold, or on the edge of a band or a margin."""
        given = self._made_up(Random(0), 1)
        network, threshold = given.network, given.network.threshold
        edge = network.band or (self.hyper and self.hyper.rule.margin) or 0
        is_exact = float(threshold + edge) - float(threshold) == float(edge)
        for z in dict.fromkeys([0, edge, -edge]) if is_exact and not network.hidden else ():
            tied = network.map(lambda old: 0 * old)
            tied.top.weights[:, 0] = threshold + z
            one = replace(given, network=tied, X=self._numbers([[1] * network.inputs]))
            for y in [None] if given.targets is None else self._targets[:3, np.newaxis]:
                yield Trial(self.function, replace(one, targets=y), is_exact=True)

    @cached_property
    def _targets(self) -> Array:
        """Each class's, though the lesson may have no row of it."""
        given = self.whole
        assert given.targets is not None
        own = list(dict.fromkeys(map(tuple, given.targets)))
        if len(own) < len(given.classes):
            return self._numbers(
                [class_target(given.network, n) for n in range(len(given.classes))]
            )
        return self._numbers(own)

    def _numbers(self, values: Any) -> Array:
        if not self.whole.network.exact:
            return np.array(values, dtype=float)
        return np.asarray(np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object)))


def _is_fair(trial: Trial) -> bool:
    given, network = trial.given, trial.given.network
    if given.targets is not None and not trial.recorded and given.training.outcome == "diverged":
        return False
    is_curved = not network.activation.rational and trial.function in ("predict", "loss")
    reach = 40 * _SATURATED if trial.function == "predict" else _SATURATED
    return not (is_curved and np.ptp([0, *given.first[-1].z]) > reach)


def task_of(function: Function, spec: Typed, is_own: bool) -> Task:
    return _task_of(function, json.dumps(spec), is_own)


@lru_cache(maxsize=16)  # so that a second Run has only the student's own code to wait for
def _task_of(function: Function, spec: str, is_own: bool) -> Task:
    return Task(function, json.loads(spec), is_own)
