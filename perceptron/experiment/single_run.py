"""One model, trained and scored once on data that is already loaded."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import cast

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, finite, fractions
from perceptron.engine.geometry import Geometry, geometry
from perceptron.engine.geometry.least_squares import least_squares
from perceptron.engine.model import ACTIVATIONS, Network, Pass, multiplications
from perceptron.engine.score import score
from perceptron.engine.trace import Step, Training
from perceptron.experiment.learning.choices import rule_of
from perceptron.experiment.learning.start import build, fitted, mapped, mapped_data, parse_features
from perceptron.experiment.learning.task import Index, Target, Task, split, task_of
from perceptron.experiment.learning.training import fractions_stay_short, irrational_part, learn
from perceptron.experiment.results import Case, LeastSquares, Results, Rows, Trained
from perceptron.faults import Key, SpecError, quoted
from perceptron.read.data.cases import encode
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.load import HAND_SIZED
from perceptron.read.spec.schema import Spec

_LARGE = 20  # an input beyond this may have to be standardised
_TOO_LARGE = "The sums here grow past 1e308, which is too large to work with. Use smaller numbers."


def run_on(spec: Spec, features: tuple[Feature, ...], data: Dataset | None) -> Results:
    """One experiment, without its alternatives, on data that is already loaded."""
    if spec.model.kernel:
        _check_kernel(spec)
    if spec.features:
        return _run_with_features(spec, features, data)
    task = task_of(spec.model, target_of(spec, data), spec.train)
    exact = _is_exact(spec, task, data)
    names = [feature.name for feature in features]
    start = network = build(spec.model, task, names, spec.train.seed if spec.train else 0, exact)
    limits.CASE_VALUES.check(len(spec.cases) * len(features), ("cases",), "Use fewer cases.")
    _check_size(start, len(spec.cases) + (len(data.X) if data else 0))
    inputs = {name: encode(features, raw, ("cases", name)) for name, raw in spec.cases.items()}

    rows = test = scaling = training = None
    if data:
        X = data.X if exact else np.asarray(data.X, dtype=float)
        index, held_out = split(task, spec.train, data.held_out)
        if spec.train:
            learnt = learn(spec.model, spec.train, task, start, X, index, held_out=held_out)
            start, training, scaling = learnt
            network = training.network
            if scaling and scaling.automatic:
                spec = spec.with_train(scale=scaling.kind)
        elif spec.model.weights == "least-squares":
            start = network = fitted(start, task.examples(X, index))
        rows = scored_rows(network, task, X, index, training)
        test = None if held_out is None else scored_rows(network, task, X, held_out, training)

    cases = {}
    for name, (x, message) in inputs.items():
        passes = _forward(network, np.array([x], dtype=object if exact else float), ("cases", name))
        verdict = int(network.classify(passes[-1].z)[0]) if task.classes else None
        raw = np.array(x, passes[0].x.dtype) if network.feature_map else None
        cases[name] = Case(name, [each.row(0) for each in passes], verdict, message, raw=raw)
    results = Results(
        spec, features, task.classes, start, network, cases, data, rows, test, scaling, training
    )
    margins, best_fit = cache(partial(_geometry, results)), cache(partial(_least_squares, results))
    results = replace(results, find_geometry=margins, find_least_squares=best_fit)
    return _with_kernel_space(results) if spec.model.kernel else results


def train_on(spec: Spec, data: Dataset) -> Trained:
    """The same, for a spec that has `train`."""
    return cast(Trained, run_on(spec, data.features, data))


def _check_kernel(spec: Spec) -> None:
    key = ("model", "kernel")
    if not (spec.train and spec.data):
        cause = "A `kernel` compares a case with training rows."
        raise SpecError(key, f"{cause} Add `data` and `train`.")
    if spec.features:
        raise SpecError(key, "A `kernel` stands for features of its own. Remove it, or `features`.")
    if spec.data.is_private:
        cause = "A kernel model is made of its training rows, and these are private."
        raise SpecError(key, f"{cause} If they may be seen, add `publish: rows` under `data`.")


def target_of(spec: Spec, data: Dataset | None) -> Target:
    if data is None:
        return Target(tuple(dict.fromkeys(spec.classes.values())), None, None)
    return Target(data.classes, data.labels, data.values, bool(spec.classes), bool(spec.output))


def _is_exact(spec: Spec, task: Task, data: Dataset | None) -> bool:
    model, train = spec.model, spec.train
    rule = train and rule_of(model, train, task.activation)
    activations = [*(layer.activation for layer in model.hidden), task.activation]
    irrational = [
        *(f"`{name}`" for name in activations if not ACTIVATIONS[name].rational),
        train and train.scale == "standard" and "`scale: standard`",
        train and rule and irrational_part(train, rule),
        model.kernel and model.kernel.kind == "rbf" and "The `rbf` kernel",
    ]
    if spec.arithmetic == "exact" and any(irrational):
        cause = f"{next(filter(None, irrational))} gives numbers that no fraction holds exactly."
        raise SpecError(("arithmetic",), f"{cause} Use `arithmetic: float`.")
    if spec.arithmetic or any(irrational):
        return spec.arithmetic == "exact"
    if not data or data.cells > HAND_SIZED:
        return not data
    rows, inputs = data.X.shape
    is_repeated = train and (train.runs > 1 or train.folds)
    if model.weights == "least-squares" and (is_repeated or limits.EXACT_FIT.excess(inputs)):
        return False
    if not (train and rule):
        return True
    if model.kernel and rows * rows > 10 * HAND_SIZED:
        return False
    if rule.descends and not train.rate and train.epochs and abs(data.X).max() > _LARGE:
        return False
    weights = ((rows if model.kernel else inputs) + 1) * (task.outputs or 1)
    return fractions_stay_short(model, train, rule, rows, weights)


def _check_size(network: Network, rows: int) -> None:
    neurons, work = sum(len(it.weights) for it in network.layers), multiplications(network, rows)
    limits.SUMS.check(rows * neurons, ("model",), "Use fewer rows or fewer neurons.")
    if network.exact:
        limits.EXACT_PASS.check(work, ("arithmetic",), "Use `arithmetic: float`.")
    limits.FLOAT_WORK.check(work, ("model",), "Use fewer rows or a smaller model.")


@np.errstate(all="ignore")
def _forward(network: Network, X: Array, key: Key) -> list[Pass]:
    passes = network.forward(X)
    if not all(finite(each.z) for each in passes):
        raise SpecError(key, _TOO_LARGE)
    return passes


@np.errstate(all="ignore")
def scored_rows(model: Network, task: Task, X: Array, at: Index, training: Training | None) -> Rows:
    examples = task.examples(X, at)
    top = _forward(model, examples.X, ("data",))[-1]
    scored = score(model, examples, top, len(task.classes), training)
    if not finite(np.array([scored.mse or 0.0, scored.objective or 0.0])):
        raise SpecError(("data",), _TOO_LARGE)
    labels = examples.labels if task.classes else None
    return Rows(np.arange(len(X))[at], X, task, labels, examples.targets, scored)


def _geometry(results: Results) -> Geometry | None:
    spec, start, data, rows = results.spec, results.start, results.data, results.rows
    has_both = rows and len(results.classes) == 2 and rows.class_counts.all()
    if not (data and rows and has_both) or spec.model.kernel:
        return None
    # The verdict is on the numbers as typed, even where training rounded them to floats.
    y = np.zeros(len(data.X), dtype=np.int8)
    y[rows.index] = 2 * rows.task.strata[rows.index] - 1
    learns_bias = start.layers[0].bias is not None and (not spec.train or spec.train.learn_bias)
    learns_bias = learns_bias or (start.learns_threshold and not start.hidden)
    bias_input = spec.model.bias_input * learns_bias
    with np.errstate(all="ignore"):
        return geometry(data.X, y, bias_input, results.scaling, start.exact)


def _least_squares(results: Results) -> LeastSquares | None:
    network, rows, test = results.network, results.rows, results.test
    if not rows or results.classes or network.outputs != 1:
        return None
    line = least_squares(rows.X, rows.targets, with_bias=network.top.bias is not None)

    def mse(rows: Rows) -> float:
        output = line.forward(np.asarray(rows.X, dtype=float))[-1].output
        return float(((rows.targets.astype(float) - output) ** 2).mean())

    return LeastSquares(line, mse(rows), mse(test) if test else None)


def _run_with_features(spec: Spec, inputs: tuple[Feature, ...], data: Dataset | None) -> Results:
    """It is run on the features' values, and then told in the raw inputs again."""
    formulas = parse_features(spec.features or (), [each.name for each in inputs])
    if spec.arithmetic == "exact" and not formulas.rational:
        cause = "These `features` give numbers that no fraction holds exactly."
        raise SpecError(("arithmetic",), f"{cause} Use `arithmetic: float`.")
    typed = {name: encode(inputs, raw, ("cases", name)) for name, raw in spec.cases.items()}
    cases = {}
    for name, (x, _) in typed.items():
        place = partial("the case {name}".format, name=quoted(name))
        cases[name] = fractions(mapped(formulas, np.array([x]), place)[0]).tolist()
    seen_data = data and mapped_data(formulas, data, exact=spec.arithmetic == "exact")
    features = seen_data.features if seen_data else tuple(Feature(n, n) for n in formulas.names)
    arithmetic = spec.arithmetic if formulas.rational else "float"
    on_features = spec.replace(features=None, cases=cases, arithmetic=arithmetic)
    seen = run_on(on_features, features, seen_data)
    as_seen = partial(Step.map, change=partial(replace, sees_features=True))
    told = _retold(seen, inputs, data, partial(replace, feature_map=formulas), as_seen)
    worked = {
        name: replace(seen.cases[name], raw=np.array(x, told.start.top.weights.dtype), message=text)
        for name, (x, text) in typed.items()
    }
    return replace(told, spec=spec.replace(train=seen.spec.train), cases=worked, feature_space=seen)


def _with_kernel_space(results: Results) -> Results:
    """Under a kernel, what the weights multiply is a row's likeness to each training row."""
    kernel, data, rows = results.network.feature_map, results.data, results.rows
    assert kernel and data and rows
    features = tuple(Feature(name := f"K{n}", name) for n in range(1, rows.count + 1))
    data = replace(data, features=features, X=kernel(rows.all_X))
    seen = _retold(results, features, data, partial(replace, feature_map=None, sees_features=True))
    cases = {name: replace(case, raw=None) for name, case in results.cases.items()}
    return replace(results, feature_space=replace(seen, cases=cases))


def _retold(
    run: Results,
    features: tuple[Feature, ...],
    data: Dataset | None,
    change: Callable[[Network], Network],
    change_step: Callable[[Step], Step] = lambda step: step,
) -> Results:
    """The same run with other inputs for its rows, and its networks changed to take those."""
    if data and run.rows:
        X = np.asarray(data.X, run.start.top.weights.dtype)
        rows, test = (part and replace(part, all_X=X) for part in (run.rows, run.test))
        training = run.training and run.training.map(change, change_step)
        run = replace(run, data=data, rows=rows, test=test, training=training)
    return replace(run, features=features, start=change(run.start), network=change(run.network))
