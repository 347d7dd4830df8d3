"""The network that `model` describes, before any training."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from random import Random

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.engine.geometry.least_squares import exact_least_squares, least_squares
from perceptron.engine.model import ACTIVATIONS, Layer, Network
from perceptron.engine.rules import signed
from perceptron.engine.scaling import Scaling
from perceptron.engine.trace import Examples
from perceptron.experiment.learning.task import Task
from perceptron.faults import Key, SpecError, counted, quoted, suggestion
from perceptron.read.spec.model import Hidden, Model, Row


def build(model: Model, task: Task, names: Sequence[str], seed: int, exact: bool) -> Network:
    activation = ACTIVATIONS[task.activation]
    if activation.one_for_each_class and model.threshold:
        cause = f"With `{task.activation}` the largest z wins, so a `threshold` has no effect."
        raise SpecError(("model", "threshold"), f"{cause} Remove it.")
    if model.band is not None and not activation.takes_band:
        raise SpecError(("model", "band"), "`band` needs `activation: sign`.")
    if model.weights == "least-squares":
        _check_least_squares(model, task)
    outputs = task.outputs or (len(model.weights) if isinstance(model.weights, list) else 1)
    limits.WEIGHTS.check(model.weight_count(len(names), outputs), ("model",), "Use fewer units.")
    sizes = [len(names), *model.units, outputs]

    layers = []
    for depth, layer in enumerate(list[Hidden | Model]([*model.hidden, model])):
        key = ("model",) if layer is model else ("model", "hidden", depth)
        inputs = [f"h{j + 1}" for j in range(sizes[depth])] if depth else names
        draw = _Draw(f"{seed} {depth}", sizes[depth], bool(model.hidden), exact)
        weights = _weights(layer, sizes[depth + 1], inputs, draw, (*key, "weights"), task)
        bias = _bias(layer, sizes[depth + 1], draw, (*key, "bias"))
        own = layer.threshold if isinstance(layer, Hidden) else None
        fixed = None if own is None else _each(own, sizes[depth + 1], draw, (*key, "threshold"))
        layers.append(Layer(weights, bias, layer.activation or task.activation, fixed))
    number = Fraction if exact else float
    band = None if model.band is None else number(model.band)
    threshold, bias_input = number(model.threshold or 0), number(model.bias_input)
    return Network(tuple(layers), threshold, bias_input, model.tie, band)


def _check_least_squares(model: Model, task: Task) -> None:
    key = ("model", "weights")
    if task.labels is None:
        raise SpecError(key, "`least-squares` needs `data` to fit.")
    if model.hidden:
        raise SpecError(key, "`least-squares` fits one layer. Remove it, or the `hidden` layers.")
    if model.bias not in (None, "none"):
        cause = "`least-squares` finds the bias too. Remove `bias`, or write `bias: none`."
        raise SpecError(("model", "bias"), cause)


def fitted(start: Network, examples: Examples, learns_bias: bool = True) -> Network:
    """With the least-squares weights. A class is −1 or 1, and z is measured from any threshold."""
    targets, bias = examples.targets, start.top.bias
    if examples.discrete:
        targets = 0 * targets + signed(2 * targets - sum(start.activation.labels or (0, 1)))
    if start.exact:
        fix = "Use `arithmetic: float`."
        limits.EXACT_FIT.check(examples.X.shape[1], ("arithmetic",), fix)
    with_bias = bool(learns_bias and bias is not None and start.bias_input)
    solve = exact_least_squares if start.exact else least_squares
    best = solve(examples.X, targets + start.threshold, with_bias).top
    return start.with_top(best.weights, bias if best.bias is None else best.bias / start.bias_input)


def in_both_units(start: Network, model: Model, scaling: Scaling) -> tuple[Network, Network]:
    """The start in the data's own units, as numbers are typed, and scaled, as they are drawn."""
    first, (layer, *rest) = model.hidden[0] if model.hidden else model, start.layers
    drawn = first.weights == "random"
    if not drawn and first.bias != "random":
        return start, scaling.scaled(start)
    own = replace(layer, weights=layer.weights / scaling.spread) if drawn else layer
    converted = scaling.scaled(replace(start, layers=(own, *rest))).layers[0]
    weights = layer.weights if drawn else converted.weights
    bias = converted.bias if isinstance(first.bias, list) else layer.bias
    scaled = replace(start, layers=(replace(layer, weights=weights, bias=bias), *rest))
    return scaling.unscaled(scaled), scaled


class _Draw:
    """One layer's numbers. Each layer has its own seed, so it never depends on another."""

    def __init__(self, seed: str, inputs: int, deep: bool, exact: bool) -> None:
        self.seed, self.dtype = seed, object if exact else float
        self.zero = Fraction(0) if exact else 0.0
        # Hidden units must start well apart, but not so far out that their curves are flat.
        self.reach = max(5, min(100, round(200 / sqrt(inputs)))) if deep else 50

    def start(self, word: object, part: str, *shape: int) -> Array:
        values = np.full(shape, self.zero, dtype=self.dtype)
        if word == "random":
            generator = Random(f"{part} {self.seed}")
            draws = np.fromiter(iter(generator.random, None), float, values.size)
            hundredths = np.rint((2 * draws - 1) * self.reach).astype(int).astype(self.dtype)
            values = (values + hundredths.reshape(shape)) / 100
        return values


def _weights(
    layer: Hidden | Model, neurons: int, inputs: Sequence[str], draw: _Draw, key: Key, task: Task
) -> Array:
    if isinstance(layer.weights, str):
        return draw.start(layer.weights, "weights", neurons, len(inputs))
    if len(layer.weights) != neurons:
        given = counted(len(layer.weights), "list")
        if neurons == 1:
            fix = "Give one, or use `activation: argmax`." if task.classes else "Give one."
            raise SpecError(key, f"`weights` has {given}, but the target needs 1 neuron. {fix}")
        each = "classes" if task.classes else "outputs"
        raise SpecError(key, f"`weights` has {given} for {neurons} {each}. Give one for each.")
    rows = [
        _in_order(row, inputs, (*key, k) if neurons > 1 else key)
        for k, row in enumerate(layer.weights)
    ]
    return np.array(rows, dtype=draw.dtype)


def _in_order(row: Row, inputs: Sequence[str], key: Key) -> list[Fraction]:
    if isinstance(row, list):
        if len(row) != len(inputs):
            names = ", ".join([*inputs[:8], *"…" * (len(inputs) > 8)])
            whose = f"{counted(len(inputs), 'input')} ({names})"
            raise _miscount(row, len(inputs), whose, "weights", key)
        return row
    known = {name.casefold() for name in inputs}
    by_name: dict[str, Fraction] = {}
    for name, weight in row.items():
        if name.casefold() not in known:
            cause = f"There is no input {quoted(name)}. {suggestion(name, inputs)}"
            raise SpecError((*key, name), cause)
        if name.casefold() in by_name:
            raise SpecError((*key, name), f"The weight of {quoted(name)} is repeated. Keep one.")
        by_name[name.casefold()] = weight
    for name in inputs:
        if name.casefold() not in by_name:
            raise SpecError(key, f"The input {quoted(name)} has no weight. Give it one, even 0.")
    return [by_name[name.casefold()] for name in inputs]


def _bias(layer: Hidden | Model, neurons: int, draw: _Draw, key: Key) -> Array | None:
    bias = layer.bias
    if bias is None and layer.threshold is not None:
        bias = "none"
    if bias is None and isinstance(layer, Hidden) and layer.weights == "random":
        bias = "random"
    if isinstance(bias, list):
        return _each(bias, neurons, draw, key)
    return None if bias == "none" else draw.start(bias, "bias", neurons)


def _each(numbers: list[Fraction], neurons: int, draw: _Draw, key: Key) -> Array:
    """One for each neuron, where a single one stands for all."""
    if len(numbers) not in (1, neurons):
        raise _miscount(numbers, neurons, counted(neurons, "neuron"), key[-1], key)
    return np.array(numbers * (neurons // len(numbers)), dtype=draw.dtype)


def _miscount(typed: list[Fraction], wanted: int, whose: str, name: object, key: Key) -> SpecError:
    cause = f"`{name}` has {counted(len(typed), 'number')} for {whose}. Give one for each."
    if wanted < len(typed) <= 2 * wanted and all(each.denominator == 1 for each in typed):
        cause += " A decimal comma splits a number in two: write 0.5, not 0,5."
    return SpecError(key, cause)
