"""What each of the lab's menus, boxes, buttons and fields does to the spec."""

from dataclasses import replace
from typing import Any

from perceptron import limits
from perceptron.engine.model import Network
from perceptron.engine.rules import LOSSES, OPTIMIZER_TABLE
from perceptron.experiment.results import Results
from perceptron.lab.live.state import SURFACES, State, Surface
from perceptron.lab.picture.lab_spec import DESCENT_MENUS, Typed, as_typed, typed
from perceptron.lesson.explain.numbers import rounded
from perceptron.read.data.shapes import SEVERAL_CLASSES
from perceptron.read.spec.scalars import as_number
from perceptron.read.spec.train import DESCENT_ONLY

_FIRST_PENALTY = "0.003"
FIELD = "weight "
"""Starts the name of a weight's field. Its layer, its neuron and its source or `bias` follow."""


def changed(state: State, results: Results, name: str, value: str) -> State:
    train = state.spec.get("train", {})
    match name:
        case "shape" | "noise" | "rows" | "again" | "classes":
            return _with_data(state, name, value)
        case "optimizer":  # each has a rate of its own, which the engine chooses
            others = dict.fromkeys(["rate", *unread_by(value)])
            return state.with_keys("train", optimizer=value, **others).with_keys(arithmetic=None)
        case _ if name in ("rate", "test", *DESCENT_MENUS):
            return state.with_keys("train", **{name: None if value == "0" else value})
        case "penalty" | "strength":
            kind = value if name == "penalty" else penalty_of(state)
            strength = value if name == "strength" else train.get(penalty_of(state), _FIRST_PENALTY)
            chosen = {each: strength if each == kind else None for each in ("l1", "l2")}
            return state.with_keys("train", **chosen)
        case "reseed":
            return _without_weights(state).with_keys(
                "train", seed=str(int(train.get("seed", 0)) + 1)
            )
        case "rule":
            return _with_rule(state, value)
        case "feature":
            seen = features_of(state)
            seen = [each for each in seen if each != value] + [value] * (value not in seen)
            seen.sort(key=offered_features(state, [value]).index)
            is_plain = seen == list(state.spec["inputs"])
            return _without_weights(state.with_keys(features=None if is_plain else seen))
    return _with_layers(state, results, name, value)


def unread_by(optimizer: str) -> set[str]:
    """The settings that belong to other optimizers."""
    own = {key for each in OPTIMIZER_TABLE if each.name == optimizer for key in each.settings}
    return {key for each in OPTIMIZER_TABLE for key in each.settings} - own


def penalty_of(state: State) -> str:
    train = state.spec["train"]
    return next((name for name in ("l1", "l2") if train.get(name, "0") != "0"), "none")


def features_of(state: State) -> list[str]:
    return list(state.spec.get("features") or state.spec["inputs"])


def offered_features(state: State, others: list[str]) -> list[str]:
    """The usual ones, as the spec spells those that it has, and then any others."""
    names = list(state.spec["inputs"])
    terms = [f"x{n}" if name[0].isdigit() else name for n, name in enumerate(names, start=1)]
    further = "*".join(terms) if len(terms) == 2 else f"{terms[0]}^3"
    usual = [*names, *(f"{x}^2" for x in terms), further, *(f"sin({x})" for x in terms)]
    every = [*usual, *others, *features_of(state)]
    return list({_canonical(each): each for each in every}.values())


def _canonical(feature: str) -> str:
    for sign, plain in ((" ", ""), ("**", "^"), ("²", "^2"), ("·", "*"), ("×", "*")):
        feature = feature.replace(sign, plain)
    return feature.casefold()


def _with_data(state: State, name: str, value: str) -> State:
    made = dict(state.made) or {"shape": "blobs"}
    if name == "shape" and len(state.spec["inputs"]) == 2:
        state = _with_task(state, wants_number=value in SURFACES)
    classes = list(state.spec.get("classes", {}).values())
    count = int(value) if name == "classes" else len(classes)
    if name == "again":
        made["seed"] = str(int(made.get("seed", 0)) + 1)
    elif name != "classes":
        made[name] = value
    if name == "shape":
        made.pop("noise", None)  # each shape has its own scale
    if count > 2 and made.get("shape") not in SEVERAL_CLASSES:
        count, made["shape"] = (2, value) if name == "shape" else (count, "blobs")
    if "shape" in made:
        made.pop("target", None)
    if made.get("shape") in SURFACES:
        made = {key: each for key, each in made.items() if key in Surface.model_fields}
    if classes:
        names = list(dict.fromkeys([*classes, *map(str, range(len(classes), 20))]))[:count]
        state = state.with_keys(classes={str(n): each for n, each in enumerate(names)})
    if count != len(classes):
        state = _with_activation(_without_weights(state))
    if "train" in state.spec:
        state = state.with_keys("train", order=None)
    inputs = {
        name: {key: each for key, each in given.items() if key != "range"}
        for name, given in state.spec["inputs"].items()
    }
    surface = Surface.model_validate(made) if made.get("shape") in SURFACES else None
    data = {"rows": surface.drawn()} if surface else {"generate": made}
    state = state.with_keys(inputs=inputs, data=data)
    return replace(state, line=None, heights=None, surface=surface)


def _with_task(state: State, wants_number: bool) -> State:
    """With a model and a loss that predict a number, or two classes, if it had the other kind."""
    if wants_number == ("classes" not in state.spec):
        return state
    if "train" in state.spec:
        state = _with_rule(_without_weights(state), "squared" if wants_number else "cross-entropy")
    elif len(state.spec.get("classes", ())) > 2:
        state = _without_weights(state)
    state = state.with_keys("model", activation="identity" if wants_number else None, band=None)
    if wants_number:
        return state.with_keys(classes=None, output="y")
    return state.with_keys(classes={"0": "0", "1": "1"}, output=None)


def _with_rule(state: State, rule: str) -> State:
    """The rate is left for the engine to choose, since what suits one rule can ruin another."""
    descends = rule in LOSSES
    keys = {"rule": None, "loss": rule} if descends else {"rule": rule, "loss": None}
    keys |= dict.fromkeys(("rate", "pick", "learn_threshold", *DESCENT_ONLY * (not descends)))
    state = state.with_keys("train", **keys).with_keys(arithmetic=None)
    state = state.with_keys("model", kernel=None, band=None, threshold=None)
    if state.spec["model"].get("hidden") and not descends:
        state = _without_weights(state.with_keys("model", hidden=None))
    return _with_activation(state, rule)


def _with_activation(state: State, rule: str | None = None) -> State:
    """The output's. Omitted, it follows from the loss and the classes."""
    model, train = state.spec["model"], state.spec.get("train", {})
    is_curve = model.get("activation") in ("sigmoid", "tanh", "softmax")
    if (rule or train.get("loss", "squared")) == "squared" and (is_curve or model.get("hidden")):
        is_soft = rule is None and model.get("activation") == "softmax"
        return state.with_keys("model", activation="softmax" if is_soft else "sigmoid")
    return state.with_keys("model", activation=None)


def _with_layers(state: State, results: Results, name: str, value: str) -> State:
    """`value` is an activation or a step, which follows its layer's place if it is one of units."""
    hidden = results.network.hidden
    units = [len(layer.weights) for layer in hidden]
    if name == "layers":
        units = [*units, 2 if units else 4][: max(0, len(units) + int(value))]
    elif name == "units":
        depth, step = map(int, value.split())
        units = [n + step * (place == depth) or 1 for place, n in enumerate(units)]
    kind = value if name == "activation" else hidden[0].activation if hidden else "tanh"
    assert results.training
    if results.classes and not results.training.learning_rule.descends:
        state = _with_rule(state, "cross-entropy")
    layers = [
        {"units": str(min(count, limits.LAB_UNITS.most)), "activation": kind}
        for count in units[: limits.LAB_LAYERS.most]
    ]
    return _without_weights(state.with_keys("model", hidden=layers or None))


def _without_weights(state: State) -> State:
    """Without the starting weights that were typed for a model of another shape."""
    model = state.spec["model"]
    layers: list[dict[str, Any]] = [
        {"units": each.get("units") or str(len(each["weights"]))}
        | {key: each[key] for key in each.keys() & {"activation"}}
        for each in model.get("hidden", ())
    ]
    bias = model.get("bias") if isinstance(model.get("bias"), str) else None
    fit = "least-squares" if model.get("weights") == "least-squares" else None
    keys = {"hidden": layers or None, "weights": "random" if layers else fit, "kernel": None}
    return state.with_keys("model", bias=bias, **keys).with_keys(arithmetic=None)


def with_weight(state: State, model: Network, field: str, value: str) -> State:
    """The model as it is shown, but for one number. `value` is typed, or is a step: + or -."""
    layers, (depth, index, source) = layers_of(model), field.removeprefix(FIELD).split()
    layer, neuron = layers[int(depth)], int(index)
    numbers, place = (
        (layer["bias"], neuron) if source == "bias" else (layer["weights"][neuron], int(source))
    )
    if value in ("+", "-"):
        numbers[place] = typed(rounded(as_number(numbers[place])).value + as_number(f"{value}0.1"))
    else:
        numbers[place] = typed(as_typed(value))
    return starting_from(state, model, layers)


def layers_of(model: Network) -> list[Typed]:
    return [
        {
            "weights": typed(layer.weights.tolist()),
            "bias": "none" if layer.bias is None else typed(layer.bias.tolist()),
            "activation": layer.activation,
        }
        | ({} if layer.threshold is None else {"threshold": typed(layer.threshold.tolist())})
        for layer in model.layers
    ]


def starting_from(state: State, model: Network, layers: list[Typed]) -> State:
    *hidden, top = layers
    learnt = {"threshold": typed(model.threshold)} if model.learns_threshold else {}
    state = state.with_keys("model", hidden=hidden or None, **top, **learnt)
    return state.with_keys("train", epochs="0") if "train" in state.spec else state
