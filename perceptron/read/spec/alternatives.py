"""What an alternative inherits from the main experiment, and what its own changes undo of that."""

from typing import Any, TypeVar

from perceptron.engine.rules import RULES, activations_for, rule_for
from perceptron.faults import Key
from perceptron.read.spec.data import ORIGINS, Data, Generate
from perceptron.read.spec.model import Model
from perceptron.read.spec.source import folded_key
from perceptron.read.spec.train import DESCENT_ONLY, Train

_Part = TypeVar("_Part", Model, Train)

_DISPLACED = {"order": "shuffle pick", "shuffle": "order pick", "pick": "order shuffle stop"}
"""Each way to choose the next row, and the keys that cannot go with it."""


def merged(main: Any, own: Any, at: Key = ()) -> Any:
    """An alternative's keys over the main experiment's, both as they were typed."""
    if at in (("data",), ("data", "generate")):
        main, own = ((Generate if at[1:] else Data).expand(each or {}) for each in (main, own))
    if not isinstance(main, dict) or not isinstance(own := own or {}, dict):
        return own
    old, new = ({folded_key(key): item for key, item in each.items()} for each in (main, own))
    replaced = {*new, "data"} if not at else set(new)
    if at == ("data",) and any(origin in new and origin not in old for origin in ORIGINS):
        return own
    if at == ("data",) and new.get("file", old.get("file")) != old.get("file"):
        replaced |= {"publish", "source"}  # Permission for one file does not cover another.
    if at == ("data", "generate") and replaced & {"shape", "target"}:
        replaced |= {"shape", "target"}  # Each takes the other's place.
    whole = {key: item for key, item in main.items() if folded_key(key) not in replaced}
    for key, item in own.items():
        whole[key] = merged(old.get(folded_key(key)), item, (*at, folded_key(key)))
    return whole


def without_leftovers(
    model: Model, train: Train | None, main_model: Model, main: Train | None
) -> tuple[Model, Train | None]:
    if model.kernel and not main_model.kernel:
        model = _without(model, main_model, "weights", "hidden")
    if model.weights == "least-squares" != main_model.weights:
        model = _without(model, main_model, "hidden", "kernel", *["bias"] * (model.bias != "none"))
    elif model.weights == "least-squares" and model.hidden:
        model = model.replace(weights="random")
    if train is None:
        model = _without(model, main_model, "kernel")
    elif main is not None:
        model, train = _for_the_rule(model, train, main_model, main)
    usual = activations_for(train.loss if train else None)[0]
    if (model.activation or usual) != "sign":
        model = _without(model, main_model, "band")
    if model.activation in ("argmax", "softmax"):
        model = _without(model, main_model, "threshold")
    return model, train


def _for_the_rule(
    model: Model, train: Train, main_model: Model, main: Train
) -> tuple[Model, Train]:
    if train.rule not in (None, "delta"):
        train = _without(train, main, "rule" if train.loss != main.loss else "loss")
        if "epochs" not in train.model_fields_set:
            train = train.replace(epochs=RULES[train.rule or "delta"].epochs)
    if model.activation and (train.loss or train.rule):
        rule = rule_for(train.rule, model.activation, bool(model.hidden), train.loss)
        if model.activation not in rule.suits and (train.loss or main.loss):
            if model.activation == main_model.activation:
                model = _without(model, main_model, "activation")
            else:
                train = _without(train, main, "loss")
    # An omitted activation may yet be one that is trained by descent, so assume that it is.
    rule = rule_for(train.rule, model.activation or "sigmoid", bool(model.hidden), train.loss)
    if not (RULES[train.rule] if train.rule else rule).descends:
        train = _without(train, main, *DESCENT_ONLY)
    if train.optimizer != main.optimizer:
        train = _without(train, main, *train.unread_by_optimizer())
    elif train.unread_by_optimizer():
        train = _without(train, main, "optimizer")
    if (train.rule or train.loss or model.activation) and not rule.learns_from_mistakes:
        train = _without(train, main, "pick")
    for key, others in _DISPLACED.items():
        if getattr(train, key) not in (getattr(main, key), Train.model_fields[key].default):
            train = _without(train, main, *others.split())
    if train.learn_threshold and not main.learn_threshold:
        model = _without(model, main_model, "bias", "bias_input")
    return model, train


def _without(part: _Part, main: _Part, *keys: str) -> _Part:
    """Those of the keys that the alternative left as they were go back to their defaults."""
    fields = type(part).model_fields
    kept = [key for key in keys if getattr(part, key) == getattr(main, key) != fields[key].default]
    return part.replace(**{key: fields[key].default for key in kept})
