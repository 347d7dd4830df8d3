"""The model that a spec describes, before any training: its first weights, and its `features`."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import comb, prod, sqrt
from random import Random

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, divided, fractions
from perceptron.engine.feature_map import Formulas
from perceptron.engine.geometry.least_squares import exact_least_squares, least_squares
from perceptron.engine.model import ACTIVATIONS, Layer, Network
from perceptron.engine.rules import signed
from perceptron.engine.scaling import Scaling
from perceptron.engine.trace import Examples
from perceptron.experiment.learning.task import Task
from perceptron.faults import Key, SpecError, counted, quoted, suggestion
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.load import HAND_SIZED
from perceptron.read.spec.formula import OfInputs, constant
from perceptron.read.spec.model import Model, Polynomial, Row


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
    inputs = [names, *([f"h{j + 1}" for j in range(units)] for units in model.units)]
    layers = [
        _layer(model, task, depth, inputs[depth], neurons, seed, exact)
        for depth, neurons in enumerate([*model.units, outputs])
    ]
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
        limits.EXACT_FIT.check(examples.X.shape[1], ("arithmetic",), "Use `arithmetic: float`.")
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


def _layer(
    model: Model, task: Task, depth: int, inputs: Sequence[str], size: int, seed: int, exact: bool
) -> Layer:
    layer = model.hidden[depth] if depth < len(model.hidden) else model
    key = ("model",) if layer is model else ("model", "hidden", depth)
    dtype = object if exact else float
    # Hidden units must start well apart, but not so far out that their curves are flat.
    reach = max(5, min(100, round(200 / sqrt(len(inputs))))) if model.hidden else 50

    def numbers(part: str, typed: object, *shape: int) -> Array:
        if typed == "random":  # each part has its own seed, so it never depends on another
            generator = Random(f"{part} {seed} {depth}")
            draws = np.fromiter(iter(generator.random, None), float, prod(shape))
            hundredths = np.rint((2 * draws - 1) * reach).astype(int).astype(dtype).reshape(shape)
            return divided(hundredths, 100) if exact else hundredths / 100
        given = typed if isinstance(typed, list) else [Fraction(0)]  # one stands for all neurons
        if len(given) not in (1, size):
            raise _miscount(given, size, counted(size, "neuron"), part, (*key, part))
        return np.full(shape, np.array(given, dtype))

    if isinstance(layer.weights, str):
        weights = numbers("weights", layer.weights, size, len(inputs))
    else:
        weights = np.array(_weights(layer.weights, size, inputs, (*key, "weights"), task), dtype)
    bias, fixed = layer.bias, None if layer is model else layer.threshold
    if bias is None and layer.threshold is not None:
        bias = "none"
    if bias is None and layer is not model and layer.weights == "random":
        bias = "random"
    biases = None if bias == "none" else numbers("bias", bias, size)
    thresholds = None if fixed is None else numbers("threshold", fixed, size)
    return Layer(weights, biases, layer.activation or task.activation, thresholds)


def _weights(
    rows: list[Row], neurons: int, inputs: Sequence[str], key: Key, task: Task
) -> list[list[Fraction]]:
    if len(rows) == neurons:
        return [_in_order(row, inputs, key + (k,) * (neurons > 1)) for k, row in enumerate(rows)]
    given = counted(len(rows), "list")
    if neurons == 1:
        fix = "Give one, or use `activation: argmax`." if task.classes else "Give one."
        raise SpecError(key, f"`weights` has {given}, but the target needs 1 neuron. {fix}")
    each = "classes" if task.classes else "outputs"
    raise SpecError(key, f"`weights` has {given} for {neurons} {each}. Give one for each.")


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


def _miscount(typed: list[Fraction], wanted: int, whose: str, name: str, key: Key) -> SpecError:
    cause = f"`{name}` has {counted(len(typed), 'number')} for {whose}. Give one for each."
    if wanted < len(typed) <= 2 * wanted and all(each.denominator == 1 for each in typed):
        cause += " A decimal comma splits a number in two: write 0.5, not 0,5."
    return SpecError(key, cause)


def parse_features(given: Sequence[str] | Polynomial, inputs: Sequence[str]) -> Formulas:
    if isinstance(given, Polynomial):
        count = comb(len(inputs) + given.degree, given.degree) - 1
        limits.FEATURES.check(count, ("features",), "Use a lower `degree`, or list the features.")
        names, trees = zip(*_products(inputs, given.degree), strict=True)
        return Formulas(names, trees, len(inputs))
    limits.FEATURES.check(len(given), ("features",))
    reader, seen = OfInputs(inputs), {}
    for index, text in enumerate(given):
        tree = reader.read(text, ("features", index))
        if (shape := ast.dump(tree)) in seen:
            raise SpecError(("features", index), f"The feature {quoted(text)} is repeated.")
        seen[shape] = tree
    return Formulas(tuple(given), tuple(seen.values()), len(inputs))


def _products(inputs: Sequence[str], degree: int) -> Iterator[tuple[str, ast.expr]]:
    for size in range(1, degree + 1):
        for chosen in combinations_with_replacement(range(len(inputs)), size):
            names, factors = [], list[ast.expr]()
            for index, power in Counter(chosen).items():
                base, exponent = ast.Name(str(index)), constant(Fraction(power))
                names.append(inputs[index] + f"^{power}" * (power > 1))
                factors.append(ast.BinOp(base, ast.Pow(), exponent) if power > 1 else base)
            yield "*".join(names), reduce(lambda a, b: ast.BinOp(a, ast.Mult(), b), factors)


def mapped(formulas: Formulas, X: Array, place: Callable[[int], str]) -> Array:
    """Every feature of every row. `place` names the row at which one has no value."""
    floats = formulas(X.astype(float))
    largest = 10.0**limits.EXPONENT.most
    if -largest <= floats.min() and floats.max() <= largest:  # and so none is NaN
        try:
            return formulas(X) if X.dtype == object and formulas.rational else floats
        except ZeroDivisionError:  # floats missed a zero by a hair
            floats[np.unravel_index(abs(floats).argmax(), floats.shape)] = np.nan
    row, index = np.argwhere(~(abs(floats) <= largest))[0].tolist()
    cause = f"The feature {quoted(formulas.names[index])} has no value for {place(row)}"
    raise SpecError(("features", index), f"{cause}, or too large a one. Change it, or the data.")


def mapped_data(formulas: Formulas, data: Dataset, exact: bool) -> Dataset:
    cells = len(data.X) * (len(formulas.names) + 1)
    limits.CELLS.check(cells, ("features",), "Use fewer features or rows.")
    if exact:
        limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`.")
    X = fractions(data.X) if exact or cells <= HAND_SIZED else data.X.astype(float, copy=False)
    places, noun = (data.numbers, "row") if data.lines is None else (data.lines, "line")
    X = mapped(formulas, X, lambda row: f"{noun} {places[row]} of the data")
    features = tuple(
        Feature(name, name, binary=all(np.isin(column[:end], (0, 1)).all() for end in (50, None)))
        for name, column in zip(formulas.names, X.T, strict=True)
    )
    return replace(data, features=features, X=X)
