"""An experiment as the lab holds it: a spec that needs no file, with every value as typed text."""

import re
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Number
from perceptron.engine.model import Network
from perceptron.experiment.analysis.sliders import round_step
from perceptron.experiment.analysis.worked_cases import span
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import current_language
from perceptron.read.spec.scalars import as_number
from perceptron.read.spec.schema import Spec
from perceptron.read.spec.section import Section
from perceptron.read.spec.train import DESCENT_ONLY

Typed = dict[str, Any]  # a spec's mappings, lists and text, before they are validated

DESCENT_MENUS = tuple(key for key in DESCENT_ONLY if key not in ("l1", "l2"))
"""The keys of `train` that have a menu each. The penalties share one."""


def check_size(spec: Spec, rows: int, classes: int, features: int) -> None:
    limits.LAB_ROWS.check(rows, ())
    limits.LAB_CLASSES.check(classes, ())
    limits.LAB_LAYERS.check(len(spec.model.hidden), ())
    limits.LAB_UNITS.check(max(spec.model.units, default=0), ())
    limits.LAB_FEATURES.check(features if spec.features else 0, ())
    limits.LAB_EPOCHS.check(spec.train.epochs if spec.train else 0, ())


def check_fit(results: Results) -> None:
    """Every row must be a point that can be drawn and moved."""
    assert results.data
    features = len(results.as_seen.features)
    check_size(results.spec, len(results.data.X), len(results.classes), features)
    fits_numbers = len(results.features) <= 2 and results.network.outputs == 1
    if not (len(results.features) == 2 if results.classes else fits_numbers):
        raise SpecError(
            (),
            "`lab` draws each row as a point in a plane. It needs two inputs and classes, or one "
            "or two inputs and a number to predict. Choose them under `inputs`.",
        )
    if results.data.held_out is not None:
        raise SpecError((), "`lab` cannot keep a `test_file` apart. Use `train.test` in its place.")


def takes_a_line(results: Results) -> bool:
    """Whether one line in the plane can stand for a model: it parts two classes, or fits."""
    return len(results.classes) == 2 or len(results.features) == 1


def lab_spec(results: Results) -> Typed:
    """One that gives the same model and scores as these results."""
    spec = results.spec
    assert spec.data
    made = names_in(results) | {"model": typed(spec.model)}
    made["model"] |= {"activation": results.network.top.activation}
    if spec.train:
        train = typed(spec.train) | {"epochs": spec.train.epochs, "runs": None, "folds": None}
        made["train"] = typed(train | ({"batch": "all"} if spec.train.batch is None else {}))
    made |= typed({"arithmetic": spec.arithmetic})
    given = typed({"generate": spec.data.generate})
    return settled(made | {"data": given or {"rows": rows_of(results)}}, results)


def names_in(results: Results) -> Typed:
    """The keys of a spec that name its inputs and features, and what its rows are to give."""
    labels = {it.name: None if it.label == it.name else it.label for it in results.features}
    made: Typed = {"inputs": {name: typed({"label": label}) for name, label in labels.items()}}
    if results.data and results.classes:
        made["classes"] = dict(zip(class_keys(results), results.typed_classes, strict=True))
    elif results.data:
        made["output"] = results.spec.output or results.data.target
    if results.spec.features:
        made["features"] = [each.name for each in results.as_seen.features]
    return made


def settled(spec: Typed, results: Results) -> Typed:
    """With the axes, and what the engine chose, written down. Then moving a point moves neither."""
    inputs = {
        name: given if "range" in given else given | {"range": typed(extent(results, index))}
        for index, (name, given) in enumerate(spec["inputs"].items())
    }
    spec = spec | {"inputs": inputs}
    if (training := results.training) and "rate" not in spec["train"]:
        scale = {"scale": results.scaling.kind} if results.scaling else {}
        spec["train"] = spec["train"] | {"rate": typed(training.rate)} | scale
    return spec


def extent(results: Results, index: int) -> tuple[Fraction, Fraction]:
    """An input's range if the rows lie inside it, or else round numbers with room to spare."""
    low, high = span(results, index)
    feature = results.features[index]
    if feature.range and tuple(map(float, feature.range)) == (low, high):
        return feature.range
    return with_room(low, high, 0.4 if feature.binary else 0.08)


def with_room(low: float, high: float, share: float) -> tuple[Fraction, Fraction]:
    width = high - low or max(1, abs(high))
    step, room = round_step(width / 20), share * width
    return floor((low - room) / step) * step, ceil((high + room) / step) * step


def class_keys(results: Results) -> list[str]:
    """The target that stands for each class: its place, unless a curve is aimed at 0.1 and 0.9."""
    rows, keys = results.rows, list(map(str, range(len(results.classes))))
    assert rows and rows.labels is not None
    aims = dict(zip(rows.labels.tolist(), rows.targets[:, 0].tolist(), strict=True))
    return keys if set(aims.values()) <= {-1, 0, 1} else [typed(aims[0]), typed(aims[1])]


def rows_of(results: Results) -> list[list[str]]:
    assert results.data
    data, targets = results.data, results.data.values
    if results.classes:
        targets = np.array(class_keys(results))[data.labels, np.newaxis]
    return [x + y for x, y in zip(typed(data.X), typed(targets), strict=True)]


def layers_of(model: Network) -> list[Typed]:
    """As `hidden` lists them. The last has the keys of `model` itself."""
    return [typed(vars(it) | ({"bias": "none"} if it.bias is None else {})) for it in model.layers]


def as_typed(text: str) -> Fraction:
    """A reader's number, with a decimal point or comma, unless that may be a mark of thousands."""
    is_foreign = current_language().decimal_mark not in text
    if is_foreign and re.fullmatch(r"\W?[1-9]\d{0,2}[.,]\d{3}", text):
        raise ValueError(text)
    return as_number(text.replace(",", "."))


def typed(value: object) -> Any:
    """What an author would type to get this value."""
    match value:
        case Section():
            names = (name for name in type(value).model_fields if name in value.model_fields_set)
            return typed({name: getattr(value, name) for name in names})
        case dict():
            return {name: typed(each) for name, each in value.items() if each is not None}
        case list() | tuple():
            return list(map(typed, value))
        case np.ndarray():
            return typed(value.tolist())
        case bool():
            return "yes" if value else "no"
        case Fraction() | float():
            return _number(value)
    return str(value)


def _number(number: Number) -> str:
    """As near as a spec's limits allow."""
    short = f"{float(number)!r}".removesuffix(".0")
    if abs(number) < 10**-limits.EXPONENT.most:
        return "0"
    is_same = isinstance(number, float) or Fraction(Decimal(short)) == number
    return short if is_same or len(str(number)) > limits.DIGITS.most else str(number)
