"""The lab's controls as HTML. Each has the `name` and `value` that a page sends back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import starmap

from markupsafe import Markup

from perceptron import limits
from perceptron.engine.model import Network
from perceptron.engine.rules import LOSSES, OPTIMIZERS, RULES, SGD
from perceptron.experiment.learning.start import parse_features
from perceptron.experiment.results import Results, Trained, is_trained
from perceptron.lab.live.acts import (
    ERASER,
    FIELD,
    offered_features,
    unread_by,
)
from perceptron.lab.live.state import State
from perceptron.lab.picture.lab_spec import DESCENT_MENUS, takes_a_line
from perceptron.lab.picture.live import button
from perceptron.lab.picture.plane import LabPlane
from perceptron.language import current_language, tr, tr_in
from perceptron.lesson.explain.cards import class_badge
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.names import activation_label, weight_labels
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import Y
from perceptron.lesson.explain.numbers import equals, percent, show
from perceptron.read.data.dataset import Feature
from perceptron.read.spec.scalars import as_number, is_number
from perceptron.read.spec.train import SETTINGS, Train

Widgets = Iterator[tuple[str, Markup]]  # each with the name under `controls` that offers it

_RATES = "0.00001 0.0001 0.001 0.003 0.01 0.03 0.1 0.3 1 3 10"


def bar(controls: list[str], saves: bool) -> Markup:
    play = button("play", tr("Play"), data_play=tr("Play"), data_pause=tr("Pause"))
    steps = {"row": tr("Next example"), "epoch": tr("Next epoch"), "reset": tr("Reset")}
    playback = tag("div", play, starmap(button, steps.items())) if "play" in controls else None
    keeping = {"undo": tr("Undo"), "redo": tr("Redo"), "restart": tr("Start over")}
    keeping |= {"save": tr("Download as a spec")} if saves else {}
    return html([playback, tag("div", starmap(button, keeping.items()))])


def tools(state: State, view: LabPlane, controls: list[str]) -> Markup:
    results = view.results
    names = [class_badge(name, index) for index, name in enumerate(results.classes)]
    numbers = [equals(Y, each) for each in view.heat.ticks] if view.heat else [tr("Add")]
    buttons = [
        button("tool", label, value=value, aria_pressed=str(value == 0).lower())
        for value, label in [*enumerate(names or numbers), (ERASER, tr("Eraser"))]
        if "points" in controls
    ]
    if "line" in controls and takes_a_line(results):
        line = tr("Remove your line") if state.line else tr("Try your own line")
        buttons.append(button("line", line))
    how, keys = _instructions(view, controls)
    pointer = tag("p", how, class_="pc-aside") if how else None
    return html([tag("div", buttons), pointer, tag("p", keys, class_="pc-aside pc-keys")])


def _instructions(view: LabPlane, controls: list[str]) -> tuple[str, str]:
    """For a pointer, and for the keys."""
    if "points" not in controls:
        return "", tr("Keys: comma and full stop choose a handle, and the arrows move it.")
    if view.results.classes:
        return tr("Drag a point to move it. Tap to add one, or to change its class."), tr(
            "Keys: comma and full stop choose a point, and the arrows move it. Enter changes its "
            "class, Delete removes it, and + adds one."
        )
    how = tr("Drag a point to move it. Tap to add one, or to change its target.")
    how = how if view.heat else tr("Drag a point to move it. Tap to add one.")
    return how, tr(
        "Keys: comma and full stop choose a point, and the arrows move it. Delete removes it, "
        "and + adds one."
    )


def settings(state: State, results: Results, controls: list[str], features: list[str]) -> Markup:
    """`features` are the lesson's, whose boxes stay when they are unticked."""
    groups = {tr("Data"): _data(state, results)}
    if is_trained(results):
        groups[tr("Model")] = _model(state, results, features)
        groups[tr("Learning")] = _learning(state, results)
    return html(
        tag("fieldset", tag("legend", title), shown)
        for title, offered in groups.items()
        if (shown := [widget for control, widget in offered if control in controls])
    )


def _data(state: State, results: Results) -> Widgets:
    made = state.made
    shapes = {"line": tr_in("shape", "Line")}
    if len(results.features) == 2:
        shapes |= {
            "blobs": tr("Blobs"),
            "checker": tr("Checker"),
            "circles": tr("Circles"),
            "moons": tr("Moons"),
            "spiral": tr("Spiral"),
            "random-line": tr("Random line"),
            "plane": tr("Regression: plane"),
            "hills": tr("Regression: hills"),
        }
    own = {} if "shape" in made else {"": tr("These points")}
    yield "data", _menu("shape", tr("Shape"), own | shapes, made.get("shape", ""))
    if results.classes:
        count = str(len(results.classes))
        yield "data", _menu("classes", tr("Classes"), _numbers("2 3 4 5", count), count, made)
    noise, rows = made.get("noise", ""), made.get("rows", str(results.statistics.count))
    noises = ({} if noise else {"": tr("Usual")}) | _numbers("0 0.05 0.1 0.2 0.3 0.5 1 2", noise)
    yield "data", _menu("noise", tr("Noise"), noises, noise, made)
    yield "data", _menu("rows", tr("Examples"), _numbers("10 20 50 100 250 500", rows), rows, made)
    if results.training:
        test = state.spec["train"].get("test", "0")
        usual = _numbers("0 0.1 0.2 0.3 0.5 0.7 0.9", test)
        shares = {each: str(percent(as_number(each))) for each in usual}
        yield "test", _menu("test", tr("Test"), shares, test)
    yield "data", button("again", tr("New points"), disabled=not made)


def _model(state: State, results: Results, features: list[str]) -> Widgets:
    seen, offered = state.features, offered_features(state, features)
    is_full, boxes = len(seen) == limits.LAB_FEATURES.most, []
    for each, label in zip(offered, _feature_labels(offered, results), strict=True):
        on = each in seen
        fixed = len(seen) == 1 if on else is_full
        box = tag("input", type="checkbox", name="feature", value=each, checked=on, disabled=fixed)
        boxes.append(tag("label", box, label))
    yield "features", _group(tr("Features"), boxes)
    hidden = results.network.hidden
    allowed = range(limits.LAB_LAYERS.most + 1)
    yield "layers", _stepper("layers", "", tr("Hidden layers"), len(hidden), allowed)
    for depth, layer in enumerate(hidden):
        title = tr("Units in layer {number}", number=depth + 1)
        allowed = range(1, limits.LAB_UNITS.most + 1)
        yield "layers", _stepper("units", f"{depth} ", title, len(layer.weights), allowed)
    kinds = {name: activation_label(name) for name in ("tanh", "relu", "sigmoid", "identity")}
    kind = hidden[0].activation if hidden else "tanh"
    yield "activation", _menu("activation", tr("Activation"), kinds, kind, hidden)
    yield "layers", button("reseed", tr("New random start"), disabled=not hidden)


def _learning(state: State, results: Trained) -> Widgets:
    train, rule = state.spec["train"], results.training.learning_rule
    rules = {name: each.label for name, each in RULES.items() if not each.descends}
    rules |= {name: each.label for name, each in LOSSES.items()}
    if results.classes:
        yield "rule", _menu("rule", tr("Rule or loss"), rules, rule.loss_name or rule.name)
    yield "rate", _menu("rate", tr("Rate"), _numbers(_RATES, train["rate"]), train["rate"])
    for key in DESCENT_MENUS:
        setting, now = SETTINGS[key], train.get(key, str(Train.model_fields[key].default))
        options = _numbers(setting.usual, now)
        if key == "optimizer":
            options = {name: tr(each.title) for name, each in OPTIMIZERS.items()}
        elif key == "batch":
            options = _numbers("1 2 5 10 20 30 50", now) | {"all": tr("All examples")}
        is_read = rule.descends and key not in unread_by(train.get("optimizer", SGD.name))
        yield key, _menu(key, tr(setting.title), options, now, is_read)
    kind, kinds = state.penalty, {"none": tr_in("penalty", "None"), "l1": "L1", "l2": "L2"}
    yield "penalty", _menu("penalty", tr("Penalty"), kinds, kind, rule.descends)
    if kind != "none":
        strengths = _numbers("0.0001 0.001 0.003 0.01 0.03 0.1 0.3 1 3 10", train[kind])
        yield "penalty", _menu("strength", tr("Strength"), strengths, train[kind])


def _feature_labels(features: list[str], results: Results) -> list[str]:
    """As they would be called if the model had them all."""
    formulas = parse_features(features, [each.name for each in results.features])
    seen = replace(results, features=tuple(Feature(each, each) for each in features))
    network = replace(results.network, feature_map=formulas)
    return weight_labels(replace(results, network=network, feature_space=seen))


def _numbers(usual: str, now: str) -> dict[str, str]:
    """The usual values, with the present one among them."""
    values = {as_number(each): each for each in [*usual.split(), now] if is_number(each)}
    return {values[number]: str(show(number)) for number in sorted(values)}


def _menu(name: str, label: str, options: dict[str, str], now: str, on: object = True) -> Markup:
    choices = (tag("option", text, value=key, selected=key == now) for key, text in options.items())
    menu = tag("select", choices, name=name, aria_label=label, disabled=not on)
    return tag("label", tag("span", label), menu)


def _stepper(name: str, prefix: str, title: str, count: int, allowed: range) -> Markup:
    """Its buttons send a step and not a number, so that presses ahead of the answers add up."""
    labels = tr("{setting}: fewer", setting=title), tr("{setting}: more", setting=title)
    fewer, more = (
        button(name, sign, value=f"{prefix}{n}", aria_label=say, disabled=count + n not in allowed)
        for sign, n, say in zip("−+", (-1, 1), labels, strict=True)
    )
    return _group(title, [fewer, tag("b", str(count)), more], "pc-stepper")


def _group(title: str, content: Content, kind: str = "pc-boxes") -> Markup:
    inner = tag("span", title), tag("div", content)
    return tag("div", inner, role="group", aria_label=title, class_=kind)


def weight_fields(results: Results, model: Network) -> Markup:
    names = weight_labels(results)
    return html(
        tag("div", tag("b", str(neuron.output)), tag("div", _neuron_fields(neuron, names)))
        for depth in range(len(model.layers))
        for neuron in neurons(model, depth)
    )


def _neuron_fields(neuron: Neuron, names: list[str]) -> Iterator[Markup]:
    def field(source: object, text: str, label: str, value: float) -> Markup:
        name = f"{FIELD}{neuron.depth} {neuron.index} {source}"
        # Not of the type "number", which goes by the browser's language and drops a foreign mark.
        shown = f"{float(value):.4g}".replace(".", current_language().decimal_mark)
        box = tag("input", type="text", name=name, value=shown, aria_label=label)
        return tag("label", tag("span", text), box)

    for source, weight in enumerate(neuron.layer.weights[neuron.index]):
        symbol = neuron.weight(source)
        name = neuron.input(source) if neuron.depth else names[source]
        label = tr("Weight {symbol} ({input})", symbol=symbol, input=name)
        yield field(source, f"{symbol} ({name})", label, weight)
    if (bias := neuron.layer.bias) is not None:
        label = tr("Bias {symbol}", symbol=neuron.bias)
        yield field("bias", str(neuron.bias), label, bias[neuron.index])
