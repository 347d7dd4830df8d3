"""A lesson's model and rule as a small spec that needs no file, which a browser can run again."""

from fractions import Fraction
from math import atan2, tau
from random import Random
from typing import Any, Literal

from perceptron.engine.model import Layer, Network
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.lab.picture.lab_spec import Typed, class_keys, typed
from perceptron.lesson.questions.given import class_label, class_target

Function = Literal["predict", "update", "train", "loss", "gradient"]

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


def check_function(function: Function, results: Results) -> None:
    if results.spec.model.kernel:
        raise SpecError((), "`code` is about weights, and a `kernel` has counts in their place.")
    if function == "predict":
        return
    if not (training := results.training):
        raise SpecError((), f"`{function}` needs `train` in the spec. Or ask for `predict`.")
    if function in ("loss", "gradient") and not training.learning_rule.descends:
        cause = f"The `{training.rule}` rule descends no loss."
        raise SpecError((), f"{cause} Add a `loss` under `train`, or ask for `update`.")
    if function == "update" and training.hyper.optimizer.remembers:
        cause = "This optimizer remembers earlier steps, and `update` is given only one."
        raise SpecError((), f"{cause} Ask for `train` or `gradient`.")


def shows_its_own(results: Results) -> bool:
    """Whether the lesson's rows and weights may be put into a page, and are few enough."""
    return not results.private and results.weight_count <= _MOST_WEIGHTS


def task_spec(function: Function, results: Results, *, is_own: bool) -> Typed:
    """Unless it `is_own`, it has the lesson's form and none of its rows or weights."""
    network = results.network if function == "predict" else results.start
    spec = _own_inputs(results) if is_own else _made_up_inputs(results)
    spec["model"] = _model(results, network, is_own)
    if results.training and function != "predict":
        spec["train"] = _train(function, results, len(spec["data"]["rows"]), is_own)
    return dict(typed(spec | {"arithmetic": None if results.network.exact else "float"}))


def _own_inputs(results: Results) -> Typed:
    spec: Typed = {"inputs": {each.name: {"label": each.label} for each in results.features}}
    if results.spec.features:
        spec["features"] = [each.name for each in results.as_seen.features]
    if not (rows := results.rows):
        cases = list(results.cases.values())[:_MOST_ROWS]
        return spec | {"cases": {f"c{n}": case.x.tolist() for n, case in enumerate(cases)}}
    order = results.training.hyper.order if results.training else None
    most = max(2, min(_MOST_ROWS, _MOST_CELLS // len(results.features)))
    picked = slice(most) if order is None else order[:most]
    if rows.labels is None:
        spec["output"], targets = "y", rows.targets[picked].tolist()
    else:
        keys = class_keys(results)
        spec["classes"] = dict(zip(keys, results.typed_classes, strict=True))
        targets = [keys[label] for label in rows.labels[picked]]
    table = zip(rows.take(picked).tolist(), targets, strict=True)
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
    def start(layer: Layer) -> Typed:
        bias = "none" if layer.bias is None else layer.bias.tolist() if is_own else "random"
        weights = layer.weights.tolist() if is_own else "random"
        return {"weights": weights, "bias": bias, "activation": layer.activation}

    def hidden(layer: Layer) -> Typed:
        units = len(layer.weights) if is_own else min(len(layer.weights), _MADE_UP_UNITS)
        threshold = None if layer.threshold is None else layer.threshold[:units].tolist()
        return start(layer) | {"units": units, "threshold": threshold}

    model: Typed = typed(results.spec.model) | start(network.top)
    if is_own or not network.learns_threshold:  # or else it tells of the rows
        model["threshold"] = network.threshold or None
    return model | {"hidden": list(map(hidden, network.hidden))}


def _train(function: Function, results: Results, rows: int, is_own: bool) -> Typed:
    assert results.training
    training, given = results.training, typed(results.spec.train)
    train = {key: given.get(key) for key in _SETTINGS[function]}
    return train | {
        "rate": training.rate,
        "epochs": max(2, min(training.epochs if is_own else _MOST_STEPS, _MOST_STEPS // rows)),
        "batch": training.hyper.batch if function == "train" else 1,
        "scale": results.scaling.kind if results.scaling and is_own else "none",
    }
