"""A lesson's model and rule as a small spec, and the trials that a browser makes from that."""

import json
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import atan2, tau
from random import Random
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.results import Results
from perceptron.experiment.run import run
from perceptron.lab.picture.lab_spec import Typed, class_keys, layers_of, names_in, typed
from perceptron.lab.picture.live import as_json
from perceptron.lesson.programs.trial import Function, Trial
from perceptron.lesson.questions.given import Given, class_label, class_target, has_features
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.train import Train

_SATURATED = 12  # beyond this z, the textbook's formulas lose their digits in floats
_MADE_UP, _MADE_UP_TABLES = 12, 3
_MOST_ROWS, _MOST_CELLS, _MOST_WEIGHTS, _MOST_STEPS = 200, 4000, 1000, 600
_MADE_UP_ROWS, _MADE_UP_UNITS = 12, 4

_OF_THE_LOSS = ("rule", "loss", "learn_threshold")
_OF_A_STEP = (*_OF_THE_LOSS, "learn_bias", "l1", "l2")
_SETTINGS: dict[Function, tuple[str, ...]] = {  # those of `train` that each function must follow
    "loss": _OF_THE_LOSS,
    "gradient": _OF_THE_LOSS,
    "update": _OF_A_STEP,
    "train": (*_OF_A_STEP, "decay", "optimizer", "momentum"),
}


class Task:
    """A function to write, with the results of a small spec that comes as JSON."""

    def __init__(self, function: Function, spec: str, is_own: bool) -> None:
        self.function, self.spec, self.is_own = function, json.loads(spec), is_own
        self.results = results = run(Spec.model_validate(self.spec))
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
        model = spec.model.replace(threshold=None, weights="zeros")
        given = Given(network, X, results.classes, model, spec.train or Train(), self.is_own)
        if not (rows and results.training):
            return given
        options = {"scale": "none", "stop": "never", "epochs": results.training.epochs or 1}
        return replace(given, targets=rows.targets).with_options(**options)

    @cached_property
    def trials(self) -> list[Trial]:
        """The lesson's own come first, in the order of training."""
        return list(filter(_is_fair, [*self._own(), *self.others]))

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
                yield replace(trial, given=trial.at(step).given, run=training, recorded=step)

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
        every = [class_target(given.network, n) for n in range(len(given.classes))]
        return self._numbers(every if len(own) < len(every) else own)

    def _numbers(self, values: Any) -> Array:
        exact = np.frompyfunc(Fraction, 1, 1)(np.array(values, dtype=object))
        return np.asarray(exact, self.whole.X.dtype)


def _is_fair(trial: Trial) -> bool:
    given, network = trial.given, trial.given.network
    if given.targets is not None and not trial.recorded and given.training.outcome == "diverged":
        return False
    is_curved = not network.activation.rational and trial.function in ("predict", "loss")
    reach = 40 * _SATURATED if trial.function == "predict" else _SATURATED
    return not (is_curved and np.ptp([0, *given.first[-1].z]) > reach)


task_of = lru_cache(16)(Task)  # so that a second Run has only the student's own code to wait for


def task_for(function: Function, results: Results, *, is_secret: bool) -> Task:
    """Where the lesson's rows and weights cannot be put into a page, it has only their form."""
    is_own = not (is_secret or results.private) and results.weight_count <= _MOST_WEIGHTS
    network = results.network if function == "predict" else results.start
    spec = _own_inputs(results) if is_own else _made_up_inputs(results)
    spec["model"] = _model(results, network, is_own)
    if (training := results.training) and function != "predict":
        given, most = typed(results.spec.train), _MOST_STEPS // len(spec["data"]["rows"])
        spec["train"] = {key: given.get(key) for key in _SETTINGS[function]} | {
            "rate": training.rate,
            "epochs": max(2, min(training.epochs, most) if is_own else most),
            "batch": training.hyper.batch if function == "train" else 1,
            "scale": results.scaling.kind if results.scaling and is_own else "none",
        }
    spec["arithmetic"] = None if results.network.exact else "float"
    return task_of(function, as_json(typed(spec)), is_own)


def _own_inputs(results: Results) -> Typed:
    spec = names_in(results)
    if not (rows := results.rows):
        cases = list(results.cases.values())[:_MOST_ROWS]
        return spec | {"cases": {f"c{n}": case.x.tolist() for n, case in enumerate(cases)}}
    order = results.training.hyper.order if results.training else None
    most = max(2, min(_MOST_ROWS, _MOST_CELLS // len(results.features)))
    picked = slice(most) if order is None else order[:most]
    if rows.labels is None:
        spec["output"], targets = "y", rows.targets[picked]
    else:
        targets = np.array(class_keys(results))[rows.labels[picked]]
    table = zip(rows.take(picked).tolist(), targets.tolist(), strict=True)
    return spec | {"data": {"rows": [[*x, y] for x, y in table]}}


def _made_up_inputs(results: Results) -> Typed:
    """Points whose class is the direction in which they lie, so that any model can learn them."""
    network, random = results.network, Random(0)
    width = len(results.as_seen.features)
    width, count = width if width <= 3 else 2, max(2, network.outputs)
    rows: list[list[Any]] = []
    for _ in range(max(_MADE_UP_ROWS, 3 * count)):
        x = [Fraction(random.choice([-4, -3, -2, -1, 1, 2, 3, 4]), 2) for _ in range(width)]
        label = int((atan2(x[0], x[-1] - x[0] / 3) / tau) % 1 * count)
        rows.append([*x, label if results.classes else class_target(network, label)])
    if not results.classes:
        return {"output": "y", "data": {"rows": rows}}
    names = {str(label): class_label(network, label) for label in range(count)}
    return {"classes": names, "data": {"rows": rows}}


def _model(results: Results, network: Network, is_own: bool) -> Typed:
    *hidden, top = layers = layers_of(network)
    for layer in [] if is_own else layers:
        layer |= {"weights": "random", "bias": "none" if layer["bias"] == "none" else "random"}
    for layer, own in zip(hidden, network.hidden, strict=True):
        layer["units"] = units = len(own.weights if is_own else own.weights[:_MADE_UP_UNITS])
        layer["threshold"] = None if own.threshold is None else own.threshold[:units]
    model: Typed = typed(results.spec.model) | top | {"hidden": hidden}
    if is_own or not network.learns_threshold:  # or else it tells of the rows
        model["threshold"] = network.threshold or None
    return model
