"""What a page calls a lesson's inputs, classes, cases, rows and settings, and its numbers."""

import re
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache
from zlib import crc32

import numpy as np
from markupsafe import escape

from perceptron.engine.arrays import Array
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import UNDECIDED, Network
from perceptron.engine.trace import Step
from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.analysis.sliders import Setting
from perceptron.experiment.results import Case, Results, with_minus_sign
from perceptron.language import cited, labelled, listed, tr, tr_in, tr_later, tr_plural
from perceptron.lesson.explain.algebra import Expression
from perceptron.lesson.explain.features import count_of, counts, feature_formulas
from perceptron.lesson.explain.markup import Column
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import COUNT, THETA, Y_HAT, B, Symbol, W, holding
from perceptron.lesson.explain.numbers import equals, show, vector
from perceptron.lesson.explain.typesetting import maths, namer, spelt
from perceptron.read.data.dataset import Feature

_MOST_INPUTS, _MOST_NEURONS, _MOST_WEIGHTS = 12, 4, 8  # that every table's cells have room for
_PARAMETERS = {"weights", "bias", "threshold", COUNT.name}
_MEANINGS = {  # by role, in whichever layer
    "inputs": tr_later("{symbol}, an input"),
    "input features": tr_later("{symbol}, a feature"),
    "weights": tr_later("{symbol}, a weight"),
    "bias": tr_later("{symbol}, a bias"),
    "threshold": tr_later("{symbol}, the threshold"),
    "sum": tr_later("{symbol}, a weighted sum"),
    "output": tr_later("{symbol}, a neuron's output"),
    "target": tr_later("{symbol}, the target"),
    "error": tr_later("{symbol}, an error term"),
    "rate": tr_later("{symbol}, the learning rate"),
}


def is_named(feature: Feature) -> bool:
    """Whether an input has a name of its own, and not merely x or x2."""
    return not re.fullmatch(r"x\d*", feature.label)


def input_labels(results: Results) -> list[str]:
    inputs = zip(results.features, input_symbols(results.network), strict=True)
    return [feature_label(each) if is_named(each) else str(symbol) for each, symbol in inputs]


def weight_labels(results: Results) -> list[str]:
    """Of whatever the first layer's weights multiply."""
    if results.feature_space is None:
        return input_labels(results)
    if any(map(is_named, results.features)):
        return [feature.name for feature in results.feature_space.features]
    return [spelt(formula) for formula in feature_formulas(results.network)]


def in_feature_space(results: Results) -> Results:
    """As a figure shows it, with the features for axes."""
    pairs = zip(results.as_seen.features, weight_labels(results), strict=True)
    return replace(results.as_seen, features=tuple(replace(f, label=label) for f, label in pairs))


def feature_label(feature: Feature) -> str:
    """A file with no header has numbers for names, and a private file hides rare categories."""
    label = feature.label.removesuffix("" if feature.category is None else f": {feature.category}")
    if label.isdecimal() and label == feature.column:
        label = tr("Column {number}", number=label)
    if feature.category is None:
        return label
    rare = re.fullmatch(r"rare (\d+)", feature.category)
    category = tr("rare {number}", number=rare[1]) if rare else with_minus_sign(feature.category)
    return labelled(label, category)


def mentioned(label: str) -> str:
    """An input's or output's label inside a sentence: quoted, unless it is a mere symbol."""
    return cited(label) if sum(map(str.isalpha, label)) > 1 else label


def output_label(results: Results) -> str | None:
    """The name of the number that is predicted, if it has more than a letter."""
    target = results.data.target if results.data else ""
    if target.isdecimal():
        target = tr("Column {number}", number=target)
    return results.spec.output or (target if len(target) > 1 else None)


def activation_label(name: str) -> str:
    words = {
        "step": tr_in("activation", "step"),
        "sign": tr_in("activation", "sign"),
        "identity": tr_in("activation", "identity"),
        "sigmoid": tr_in("activation", "sigmoid"),
    }
    return words.get(name, name)


def setting_symbol(results: Results, setting: Setting) -> Symbol:
    neuron = neurons(results.network, -1)[0]
    if setting.kind == "inputs":
        return input_symbols(results.network)[setting.index]
    if setting.kind == "weights":
        return neuron.weight(setting.index)
    return neuron.bias if setting.kind == "bias" else THETA


def setting_label(results: Results, setting: Setting) -> str:
    symbol, network = setting_symbol(results, setting), results.network
    match setting.kind:
        case "inputs":
            return input_labels(results)[setting.index]
        case "bias":
            return tr("Bias {symbol}", symbol=symbol)
        case "threshold":
            return tr("Threshold {symbol}", symbol=symbol)
    seen = results.as_seen.features
    if not network.hidden and len(seen) > 1 and is_named(seen[setting.index]):
        name = weight_labels(results)[setting.index]
        return tr("Weight {symbol} ({input})", symbol=symbol, input=name)
    return tr("Weight {symbol}", symbol=symbol)


def class_name(classes: tuple[str, ...], verdict: int) -> str:
    return tr("undecided") if verdict == UNDECIDED else classes[verdict]


def region_names(results: Results, regions: DecisionRegions) -> list[str]:
    if results.classes:
        return list(results.classes)
    assert regions.patterns is not None
    if results.network.outputs == 1:
        values = {"output": Y_HAT, "cut": show(sum(regions.labels) / 2)}
        return [tr("{output} below {cut}", **values), tr("{output} above {cut}", **values)]
    return [vector(np.take(regions.labels, pattern), 16) for pattern in regions.patterns]


def case_name(results: Results, case: Case) -> str:
    if case.name:
        return spoken(case.name)
    if case.row is not None and (data := results.data):
        number, file = row_number(results, case.row), data.provenance.test_file
        if file and results.test and case.row in results.test.index:
            return tr("The example on line {number} of {file}", number=number, file=file)
        if data.lines is not None:
            return tr("The example on line {number}", number=number)
        return tr("Example {number}", number=number)
    if case.average_of is not None and results.classes:
        return tr("The average {name} (made up)", name=cited(results.classes[case.average_of]))
    return tr("A made-up case") if results.data else tr("An example")


def row_heading(results: Results) -> str:
    has_lines = results.data and results.data.lines is not None
    return tr_in("of a file", "Line") if has_lines else tr("Example")


def row_number(results: Results, row: int) -> int:
    """Where a reader finds it: its line in a file, or its place among all the rows as typed."""
    assert results.data
    return int((results.data.numbers if results.data.lines is None else results.data.lines)[row])


def spoken(name: str) -> str:
    """A key such as all_three, as a heading says it."""
    words = name.replace("_", " ").strip() or name
    return words[0].upper() + words[1:] if words.islower() and len(words) > 1 else words


def alternatives(results: Results, *, any_inputs: bool = False) -> list[tuple[str, Results]]:
    """The experiment and those under `compare`, with what the page calls them.

    One whose data has other inputs cannot be tried on the same points, so it must be asked for.
    """
    inputs = [feature.name for feature in results.features]
    others = [
        (other.spec.label or spoken(name), other)
        for name, other in results.compare.items()
        if any_inputs or [feature.name for feature in other.features] == inputs
    ]
    return [(results.spec.label or tr("This model"), results), *others]


def parameters(network: Network) -> str:
    """Of one neuron, such as "w = (1, 2) and b = 0"."""
    is_kernel = kernel_of(network) is not None
    parts = [equals(COUNT, counts(network)[0]) if is_kernel else equals(W, network.top.weights[0])]
    if network.top.bias is not None:
        parts.append(equals(B, network.top.bias[0]))
    if network.has_threshold:
        parts.append(equals(THETA, network.threshold))
    return listed(parts)


def parameters_heading(network: Network) -> str:
    return tr("Counts") if kernel_of(network) else tr("Weights")


def unbroken(text: str) -> str:
    """So that no line ends in the middle of "b = 1", or of a short vector."""
    whole = r"(?: = |\([^()<>]{,24}\))(?![^<]*>)"  # and not in a tag, which may hold LaTeX
    return re.sub(whole, lambda found: found[0].replace(" ", "\N{NO-BREAK SPACE}"), text)


def key(*symbols: Expression) -> str:
    """By which a page finds a number elsewhere: a symbol, and then a moment, as in "w₁@0#4/".

    A number lights whatever has its key or the start of it, so "w₁@" is that weight at any moment.
    """
    return " ".join(spelt(symbol).replace(" ", "") + "@" for symbol in symbols)


def column_of(head: Symbol, network: Network, *, divided: bool = False) -> Column:
    return Column(maths(head), divided=divided, quantity=keys_under(head, network))


def keys_under(head: Symbol, network: Network) -> str:
    """Of the numbers in a table's column, whose cells may be vectors."""
    width = min(network.top.weights.shape[1], _MOST_WEIGHTS)
    held = input_symbols(network)[:_MOST_INPUTS]
    held += [own.output for own in neurons(network, -2)[:_MOST_NEURONS] if network.hidden]
    for own in neurons(network, -1)[:_MOST_NEURONS]:
        held += [own.sum, own.output, own.target, own.delta, own.bias]
        held += [each for i in range(width) for each in (own.weight(i), count_of(own, i + 1))]
    alike = (each for each in held if each.whole == head.whole)
    return key(*[it for it in alike if it.indices[: len(head.indices)] == head.indices] or [head])


def of_model(name: str | None, x: Array | None = None) -> str:
    """The moment of the finished model, or of the alternative `name`, given any inputs `x`."""
    inputs = "" if x is None else f"{crc32(np.asarray(x, dtype=float).tobytes()):x}/"
    return f"{_run(name)}/{inputs}"


def of_step(name: str | None, number: int, ago: int = 0) -> str:
    """The moment of what a step works out, its new weights too. Step 0 is the start."""
    return f"{_run(name)}#{number - ago}/"


def of_frame(ago: int = 0) -> str:
    """The same, counted back from the step that a player shows, so that its frames are alike."""
    return "-" * ago + "/"


def _run(name: str | None) -> str:
    return f"{crc32((name or '').casefold().encode()):x}"


def naming_case(moment: str = "") -> AbstractContextManager[None]:
    return naming_step(None, lambda _: moment)


def naming_step(
    step: Step | None, moment: Callable[[int], str] = of_frame
) -> AbstractContextManager[None]:
    """`moment` gives that of so many steps ago."""

    @cache
    def attributes(symbol: Expression, ago: int, made_by: str | None) -> str:
        role = symbol.name.rpartition("_")[2] if isinstance(symbol, Symbol) else ""
        if made_by and role == "inputs":  # a kernel has scaled it, so it is not the input given
            return ""
        name = tr(_MEANINGS[role], symbol=symbol) if role in _MEANINGS else spelt(symbol)
        if step and role in _PARAMETERS and not made_by:
            ago = 1
        if made_by == "←":
            name = tr("{name}, after this step", name=name)
        elif step and ago == step.number:
            name = tr("{name}, before this step", name=name)
        elif ago:
            name = tr_plural(
                "{name}, from the step before", "{name}, from {count} steps before", ago, name=name
            )
        made = " data-made" if made_by else ""
        return f'data-q="{escape(key(symbol) + moment(ago))}" data-name="{escape(name)}"{made}'

    return holding(namer, lambda it: attributes(it.of.symbol, it.of.ago, it.made_by))
