"""Training as a spreadsheet. It holds symbols and numbers only, so no cell can be a formula."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from perceptron.engine.network import Network
from perceptron.engine.trace import Training
from perceptron.render.symbols import input_symbols, neurons
from perceptron.results.values import json_number

_MOST_WEIGHTS = 2_000


def by_step(training: Training) -> str:
    network, top = training.network, neurons(training.network, -1)
    outputs = ["ŷ"] if network.top.activation == "argmax" else [n.output for n in top]
    header = ["step", "epoch", *input_symbols(network), *(n.target for n in top)]
    header += [*(n.sum for n in top), *outputs, *_names(network)]
    rows = []
    for step in training.steps:
        x, done = step.passes[0].x, step.passes[-1]
        seen = [step.number, step.epoch, *x, *step.target, *done.z, *done.output]
        rows.append([*seen, *_weights(step.after)])
    return _written(header, rows)


def by_epoch(training: Training) -> str:
    """For data that is not published. A step would give its row away, as the change in weights."""
    rows = [[each.epoch, *_weights(each.network)] for each in training.snapshots]
    return _written(["epoch", *_names(training.network)], rows)


def _names(network: Network) -> list[str]:
    def every() -> Iterator[str]:
        for depth, layer in enumerate(network.layers):
            for neuron in neurons(network, depth):
                yield from map(neuron.weight, range(layer.weights.shape[1]))
                if layer.bias is not None:
                    yield neuron.bias

    return list(islice(every(), _MOST_WEIGHTS))


def _weights(network: Network) -> list[Any]:
    tables = [
        layer.weights if layer.bias is None else np.column_stack([layer.weights, layer.bias])
        for layer in network.layers
    ]
    return list(np.concatenate([table.ravel() for table in tables])[:_MOST_WEIGHTS].tolist())


def _written(header: list[str], rows: list[list[Any]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([header, *(map(json_number, r) for r in rows)])
    return out.getvalue()
