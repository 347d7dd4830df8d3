"""Training as spreadsheets. Each cell starts with a symbol or a number, so none is a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.engine.trace import Training
from perceptron.experiment.paths.result_tree import json_number
from perceptron.experiment.privacy.public import published
from perceptron.experiment.results import Results
from perceptron.language import current_language, tr
from perceptron.lesson.explain.features import count_of, counts
from perceptron.lesson.explain.markup import as_cell
from perceptron.lesson.explain.names import input_labels, weight_labels
from perceptron.lesson.explain.neurons import input_symbols, neurons
from perceptron.lesson.explain.notation import THETA, Y_HAT, Symbol
from perceptron.lesson.explain.updates import rate_symbol

_MOST_WEIGHTS = 2_000  # a larger model's are in the results alone


def training_tables(results: Results) -> list[tuple[str, str, str]]:
    """Each table's name, label and text."""
    results = published(results)
    if not (training := results.training):
        return []
    fits = not results.private and len(_weights(training.network)) <= _MOST_WEIGHTS
    tables = [("epochs", tr("Epochs"), _by_epoch(training, with_weights=fits))]
    if fits and (kept := len(training.steps)):
        name, label = f"first-{kept}-steps", tr("The first {count} steps", count=kept)
        if kept >= training.presented:
            name, label = "steps", tr("Steps")
        tables.insert(0, (name, label, _by_step(results, training)))
    return tables


def _by_step(results: Results, training: Training) -> str:
    network, top = training.steps[0].before, neurons(training.network, -1)
    units, decays = [tr("scaled")] * bool(results.scaling), bool(training.hyper.decay)
    labels = input_labels(results) if training.hyper.dual else weight_labels(results)
    header: list[object] = [tr("Step"), tr("Epoch")]
    for symbol, label in zip(input_symbols(network), labels, strict=True):
        header.append(_heading(symbol, [label] * (label != str(symbol)) + units))
    outputs = [Y_HAT] if network.activation.picks_winner else [n.output for n in top]
    header += [*(n.target for n in top), *(n.sum for n in top), *outputs]
    header += [rate_symbol(training.hyper).sub("t")] * decays
    header += [_heading(name, [tr("after the step"), *units]) for name in _names(network)]
    rows = []
    for step in training.steps:
        done = step.passes[-1]
        seen = [step.number, step.epoch, *step.x, *step.target, *done.z, *done.output]
        rows.append([*seen, *[step.rate] * decays, *_weights(step.after)])
    return _table(header, rows)


def _by_epoch(training: Training, with_weights: bool) -> str:
    """A long run keeps the weights of only some epochs, and so gives none."""
    columns: dict[str, Sequence[Any]] = {tr("Epoch"): range(1, training.epochs + 1)}
    measures = {
        tr("Mistakes"): training.mistakes,
        tr("Loss"): training.loss,
        tr("Test: wrong"): training.test_wrong,
        tr("Test: loss"): training.test_loss,
    }
    columns |= {name: each for name, each in measures.items() if len(each) == training.epochs > 0}
    header = list(columns)
    rows: Iterable[Sequence[Any]] = zip(*columns.values(), strict=True)
    if with_weights and len(training.snapshots) == training.epochs + 1:
        header += [_heading(name, [tr("in the data's units")]) for name in _names(training.network)]
        pairs = zip(rows, training.snapshots[1:], strict=True)
        rows = ([*row, *_weights(snapshot.network)] for row, snapshot in pairs)
    return _table(header, rows)


def _heading(symbol: Symbol, remarks: list[str]) -> str:
    return f"{symbol} ({', '.join(remarks)})" if remarks else str(symbol)


def _names(network: Network) -> list[Symbol]:
    names: list[Symbol] = []
    for depth, layer in enumerate(network.layers):
        for neuron in neurons(network, depth):
            for i in range(layer.weights.shape[1]):
                names.append(count_of(neuron, i + 1) if kernel_of(network) else neuron.weight(i))
            names += [] if layer.bias is None else [neuron.bias]
    return names + [THETA] * network.learns_threshold


def _weights(network: Network) -> list[Any]:
    if kernel_of(network):
        network = network.with_top(counts(network), network.top.bias)
    tables = [
        layer.weights if layer.bias is None else np.column_stack([layer.weights, layer.bias])
        for layer in network.layers
    ]
    weights = np.concatenate([table.ravel() for table in tables]).tolist()
    return [*weights, *[network.threshold] * network.learns_threshold]


def _table(header: Sequence[object], rows: Iterable[Sequence[Any]]) -> str:
    mark = current_language().decimal_mark
    return as_csv(header, ([str(json_number(n)).replace(".", mark) for n in row] for row in rows))


def as_csv(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """With the separator that a spreadsheet expects in the current language."""
    out = io.StringIO()
    writer = csv.writer(out, delimiter=current_language().list_mark, lineterminator="\n")
    writer.writerows([[as_cell(str(each)) for each in header], *rows])
    return out.getvalue()
