"""What each thing that a student does in the lab does to its state."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.engine.model import Network
from perceptron.engine.rules import LOSSES, OPTIMIZER_TABLE
from perceptron.experiment.analysis.sliders import round_step
from perceptron.lab.live.state import SURFACES, State, Surface, results_of
from perceptron.lab.picture.lab_spec import DESCENT_MENUS, as_typed, layers_of, rows_of, typed
from perceptron.lab.picture.panels import Panels
from perceptron.lab.picture.plane import HandLine, LabPlane, Pair
from perceptron.lesson.explain.numbers import rounded
from perceptron.lesson.figures.geometry import Points
from perceptron.read.data.shapes import SEVERAL_CLASSES
from perceptron.read.spec.scalars import as_number
from perceptron.read.spec.train import DESCENT_ONLY

SLICE = 0.04  # seconds of training between two pictures
WHOLE = 20  # seconds, for what must start from the very model that is on the screen
ERASER = "eraser"
LINE, START, END = "line", "start", "end"  # what can be held, besides a row by its index
FIELD = "weight "  # starts a field's name; its layer, its neuron and its source or `bias` follow

_GRIPS_ALONG_A_LINE = 40
_FIRST_PENALTY = "0.003"


@dataclass(frozen=True)
class Act:
    """What the student did."""

    name: str = "show"
    value: str = ""  # of a control; or what is held
    x: float = 0  # in pixels: where a tap was, or how far a move went
    y: float = 0
    tool: str = "0"
    epoch: int = 0  # the last that was shown
    chosen: str = ""  # what the keys move
    count: int = 0  # of the pictures so far, where more will follow at once
    sees_weights: bool = False  # their fields are unfolded, and so worth drawing


def after(state: State, act: Act, options: dict[str, Any]) -> State:
    if act.name == "save" and "kernel" in state.spec["model"]:
        return state.replace(row=0)  # no spec holds its counts, so the epoch is finished first
    if act.name in ("show", "link", "save"):
        return state
    if act.name in ("play", "run", "pause", "row", "epoch", "reset"):
        return _trained(state, act) if "train" in state.spec else state
    if act.name in ("tap", "add", "remove") and "points" not in options["controls"]:
        return state
    view = _view(json.dumps(state.written()))
    if act.name.startswith(FIELD):
        shown = Panels("", results_of(state, WHOLE), view, {}, row=state.row).model
        return _with_weight(state, shown, act.name, act.value)
    edited = _edited(state, view, act)
    if edited.spec == state.spec or "train" not in edited.spec:
        return edited
    # New points or settings are trained to the end, wherever Reset or a step had stopped.
    epochs = max(int(edited.spec["train"]["epochs"]), options["epochs"])
    return edited.with_train(epochs=str(epochs))


@lru_cache(maxsize=1)  # every move of a drag starts from the same state
def _view(written: str) -> LabPlane:
    state = State.model_validate(json.loads(written))
    return LabPlane(results_of(state, SLICE), state.heights)


def _trained(state: State, act: Act) -> State:
    def until(epoch: int, row: int = 0) -> State:
        return state.with_train(epochs=str(min(epoch, limits.LAB_EPOCHS.most))).replace(row=row)

    match act.name:
        case "reset":
            return until(0)
        case "pause":
            return until(act.epoch, state.row)
        case "run":  # slowly at first, when most happens
            return until(act.epoch + 1 + act.epoch // 15)
    results = results_of(until(act.epoch, state.row), SLICE)
    assert results.training
    in_epoch = [step for step in results.training.steps if step.epoch == act.epoch]
    if 0 < state.row < len(in_epoch):
        return until(act.epoch, state.row + 1 if act.name == "row" else 0)
    epoch = act.epoch + 1 if results.training.outcome == "stopped" else 1
    return until(epoch, int(act.name == "row"))


def _edited(state: State, view: LabPlane, act: Act) -> State:
    name, value, train = act.name, act.value, state.spec.get("train", {})
    match name:
        case "tap":
            return _tapped(state, view, value, act.x, act.y, act.tool)
        case "add":
            x, y = view.plot.at(view.plot.window())[:4].mean(axis=0).tolist()
            return _tapped(state, view, "", x, y, act.tool.replace(ERASER, "0"))
        case "remove":
            return _tapped(state, view, value, 0, 0, ERASER)
        case "move":
            return _moved(state, view, value, act.x, act.y)
        case "line":
            return state.replace(line=None if state.line else _first_line(view))
        case "shape" | "noise" | "rows" | "again" | "classes":
            return _with_data(state, name, value)
        case "optimizer":  # each has a rate of its own, which the engine chooses
            others = dict.fromkeys(["rate", *unread_by(value)])
            return state.with_train(optimizer=value, **others).with_keys(arithmetic=None)
        case _ if name in ("rate", "test", *DESCENT_MENUS):
            return state.with_train(**{name: None if value == "0" else value})
        case "penalty" | "strength":
            kind = value if name == "penalty" else state.penalty
            strength = value if name == "strength" else train.get(state.penalty, _FIRST_PENALTY)
            return state.with_train(**{it: strength if it == kind else None for it in ("l1", "l2")})
        case "reseed":
            return _without_weights(state).with_train(seed=str(int(train.get("seed", 0)) + 1))
        case "rule":
            return _with_rule(state, value)
        case "feature":
            seen = sorted({*state.features} ^ {value}, key=offered_features(state, [value]).index)
            is_plain = seen == list(state.spec["inputs"])
            return _without_weights(state.with_keys(features=None if is_plain else seen))
    return _with_layers(state, view, name, value)


def grips(view: LabPlane, line: HandLine | None, controls: list[str]) -> list[tuple[str, int, int]]:
    """What can be held, and where."""
    places: list[tuple[str, Points]] = []
    if line:
        places += zip((START, END), view.plot.at([line.start, line.end]), strict=True)
    if "points" in controls:
        places += ((str(row), pixel) for row, pixel in enumerate(view.pixels))
    if "line" in controls:
        for ends in view.across(line) if line else view.model_line():
            first, last = view.plot.at(ends)
            places += ((LINE, pixel) for pixel in np.linspace(first, last, _GRIPS_ALONG_A_LINE))
    return [(name, round(x), round(y)) for name, (x, y) in places]


def _tapped(state: State, view: LabPlane, grip: str, x: float, y: float, tool: str) -> State:
    """On a point: relabel or remove it. Anywhere else in the plot: add one."""
    rows, keys = _rows(state, view), list(state.spec.get("classes", ()))
    plot, targets = view.plot, typed(view.heat.ticks) if view.heat else keys
    is_inside = plot.left <= x <= plot.right and plot.top <= y <= plot.bottom
    if grip.isdecimal() and tool == ERASER:
        del rows[int(grip)]
    elif grip.isdecimal() and targets:
        *point, old = rows[int(grip)]
        new, following = (targets[(int(tool) + step) % len(targets)] for step in (0, 1))
        rows[int(grip)] = [*point, following if new == old else new]
    elif not grip.isdecimal() and tool != ERASER and is_inside:
        corner = Fraction(plot.x.low), Fraction(plot.y.low)
        added = map(_on_grid, _shifted(view, corner, x - plot.left, y - plot.bottom), view.extents)
        rows.append([*map(typed, added), *targets[int(tool) : int(tool) + 1]])
    else:
        return state
    if len(rows) != len(view.points):
        state = state.with_train(order=None)
    return state.with_keys(data={"rows": rows})


def _moved(state: State, view: LabPlane, grip: str, across: float, down: float) -> State:
    if grip.isdecimal():
        rows, row = _rows(state, view), int(grip)
        x, y = (Fraction(str(each)) for each in view.points[row])
        rows[row] = [*typed(_shifted(view, (x, y), across, down)), *rows[row][2:]]
        return state.with_keys(data={"rows": rows})
    line = state.line or _first_line(view, view.model_line())
    start = line.start if grip == END else _shifted(view, line.start, across, down)
    end = line.end if grip == START else _shifted(view, line.end, across, down)
    return state.replace(line=HandLine(start, end))


def _first_line(view: LabPlane, along: Sequence[Points] = ()) -> HandLine:
    """Along a stretch if it leaves room between the handles, and otherwise level."""
    (left, right), (low, high) = view.extents
    level = np.array([(left, (low + high) / 2), (right, (low + high) / 2)], dtype=float)
    long_enough = (e for e in along if np.ptp(view.plot.at(e), axis=0).max() > 80)
    first, last = next(long_enough, level)
    ends = (map(_on_grid, first + share * (last - first), view.extents) for share in (0.2, 0.8))
    return HandLine(*((x, y) for x, y in ends))


def _rows(state: State, view: LabPlane) -> list[list[str]]:
    """Made-up points become rows of the student's own, once one is touched."""
    return list(state.spec["data"].get("rows") or rows_of(view.results))


def _shifted(view: LabPlane, point: Pair, across: float, down: float) -> Pair:
    plot = view.plot
    x = point[0] + Fraction(across * (plot.x.high - plot.x.low) / (plot.right - plot.left))
    y = point[1] - Fraction(down * (plot.y.high - plot.y.low) / (plot.bottom - plot.top))
    x, y = map(_on_grid, (x, y), view.extents)
    return x if across else point[0], y if down else point[1]


def _on_grid(value: Fraction | float, extent: Pair) -> Fraction:
    """The nearest place along an axis whose number is short enough to work by hand."""
    low, high = extent
    step = round_step(float(high - low) / 150)
    return min(max(round(Fraction(value) / step) * step, low), high)


def unread_by(optimizer: str) -> set[str]:
    """The settings that belong to other optimizers."""
    own = {key for each in OPTIMIZER_TABLE if each.name == optimizer for key in each.settings}
    return {key for each in OPTIMIZER_TABLE for key in each.settings} - own


def offered_features(state: State, others: list[str]) -> list[str]:
    """The usual ones, as the spec spells those that it has, and then any others."""
    names = list(state.spec["inputs"])
    terms = [f"x{n}" if name[0].isdigit() else name for n, name in enumerate(names, start=1)]
    further = "*".join(terms) if len(terms) == 2 else f"{terms[0]}^3"
    usual = [*names, *(f"{x}^2" for x in terms), further, *(f"sin({x})" for x in terms)]
    every = [*usual, *others, *state.features]
    return list({_canonical(each): each for each in every}.values())


def _canonical(feature: str) -> str:
    for sign, plain in ((" ", ""), ("**", "^"), ("²", "^2"), ("·", "*"), ("×", "*")):
        feature = feature.replace(sign, plain)
    return feature.casefold()


def _with_data(state: State, name: str, value: str) -> State:
    made = state.made or {"shape": "blobs"}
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
    inputs = {name: typed(given | {"range": None}) for name, given in state.spec["inputs"].items()}
    surface = Surface.model_validate(made) if made.get("shape") in SURFACES else None
    data = {"rows": surface.drawn()} if surface else {"generate": made}
    state = state.with_keys(inputs=inputs, data=data).with_train(order=None)
    return state.replace(line=None, heights=None, surface=surface)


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
    state = state.with_train(**keys).with_keys(arithmetic=None)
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


def _with_layers(state: State, view: LabPlane, name: str, value: str) -> State:
    """`value` is an activation or a step, which follows its layer's place if it is one of units."""
    hidden, training = view.results.network.hidden, view.results.training
    units = [len(layer.weights) for layer in hidden]
    if name == "layers":
        units = [*units, 2 if units else 4][: max(0, len(units) + int(value))]
    elif name == "units":
        depth, step = map(int, value.split())
        units = [n + step * (place == depth) or 1 for place, n in enumerate(units)]
    kind = value if name == "activation" else hidden[0].activation if hidden else "tanh"
    if view.regions and training and not training.learning_rule.descends:
        state = _with_rule(state, "cross-entropy")
    units = [min(count, limits.LAB_UNITS.most) for count in units[: limits.LAB_LAYERS.most]]
    layers = [{"units": str(count), "activation": kind} for count in units]
    return _without_weights(state.with_keys("model", hidden=layers or None))


def _without_weights(state: State) -> State:
    """Without the starting weights that were typed for a model of another shape."""
    model = state.spec["model"]
    layers = [
        typed({"units": it.get("units") or len(it["weights"]), "activation": it.get("activation")})
        for it in model.get("hidden", ())
    ]
    bias = model.get("bias") if isinstance(model.get("bias"), str) else None
    fit = "least-squares" if model.get("weights") == "least-squares" else None
    keys = {"hidden": layers or None, "weights": "random" if layers else fit, "kernel": None}
    return state.with_keys("model", bias=bias, **keys).with_keys(arithmetic=None)


def _with_weight(state: State, model: Network, field: str, value: str) -> State:
    """The model as it is shown, but for one number. `value` is typed, or is a step: + or -."""
    layers, (depth, index, source) = layers_of(model), field.removeprefix(FIELD).split()
    layer, neuron = layers[int(depth)], int(index)
    numbers = layer["bias"] if source == "bias" else layer["weights"][neuron]
    place = neuron if source == "bias" else int(source)
    if value in ("+", "-"):
        numbers[place] = typed(rounded(as_number(numbers[place])).value + as_number(f"{value}0.1"))
    else:
        numbers[place] = typed(as_typed(value))
    return starting_from(state, model, layers)


def starting_from(state: State, model: Network, layers: list[Any]) -> State:
    *hidden, top = layers
    learnt = {"threshold": typed(model.threshold)} if model.learns_threshold else {}
    return state.with_keys("model", hidden=hidden or None, **top, **learnt).with_train(epochs="0")
