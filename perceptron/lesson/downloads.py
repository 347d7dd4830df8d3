"""What a reader can take away from a lesson."""

import csv
import io
import json
import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from perceptron.engine.activations import Number
from perceptron.engine.trace import Step
from perceptron.lesson.experiment import Experiment
from perceptron.lesson.notebook import notebook
from perceptron.render.symbols import Neuron, input_symbols, neurons
from perceptron.results.facts import steps_told
from perceptron.results.results import Results
from perceptron.results.values import Tree, json_number

_MOST_COLUMNS = 2_000


def downloads(experiment: Experiment, sources: Sequence[Path]) -> dict[str, tuple[str, bytes]]:
    """By file name: the link's text and the content. A data file goes only if its spec says so."""
    data, spec = experiment.data_file, experiment.spec
    shared = [*sources, *filter(None, [data if spec.data and spec.data.publish else None])]
    paths = {file: Path(os.path.abspath(file)) for file in filter(None, [*sources, data])}  # noqa: PTH100
    top = os.path.commonpath([path.parent for path in paths.values()])
    names = {file: path.relative_to(top).as_posix() for file, path in paths.items()}
    files = {names[file]: file.read_bytes() for file in shared}

    offered = {"spec.yaml": ("The spec", experiment.file.read_bytes())}
    if len(files) > 1:
        offered["lesson.zip"] = "The spec with its files (zip)", _zipped(files)
    tree = experiment.stored_tree
    tree = _without_rows(tree) if spec.data and spec.data.is_private else tree
    offered["results.json"] = "Results (JSON)", results_json(tree).encode()
    if steps := spec.train and experiment.remembered("steps", lambda: _steps(experiment.results)):
        offered["steps.csv"] = "Steps (CSV)", steps.encode("utf-8-sig")  # Excel needs the mark
    withheld = names[data] if data and names[data] not in files else None
    book = notebook(experiment, names[experiment.file], files, withheld)
    return offered | {"notebook.ipynb": ("Notebook", book.encode())}


def results_json(tree: Tree) -> str:
    return json.dumps(tree, default=json_number, ensure_ascii=False, allow_nan=False)


def _without_rows(tree: Tree) -> Tree:
    """Less the results from which each row of the data could be worked back."""
    kept = {name: branch for name, branch in tree.items() if name != "outputs"}
    if "train" in kept:
        kept["train"] = {name: value for name, value in kept["train"].items() if name != "steps"}
    if "compare" in kept:
        kept["compare"] = {name: _without_rows(other) for name, other in kept["compare"].items()}
    return kept


def _steps(results: Results) -> str:
    """Symbols and numbers only, so that no cell can be a formula."""
    assert results.training and results.spec.data
    network, steps = results.training.network, results.training.steps[: steps_told(results)]
    top = neurons(network, -1)
    columns: list[tuple[list[str], Callable[[Step], Any]]] = [
        (["step", "epoch"], lambda step: [step.number, step.epoch]),
        (input_symbols(network), lambda step: step.passes[0].x),
        ([n.target for n in top], lambda step: step.target),
        ([n.sum for n in top], lambda step: step.passes[-1].z),
        (
            ["ŷ"] if network.top.activation == "argmax" else [n.output for n in top],
            lambda step: step.passes[-1].output,
        ),
    ]
    if results.spec.data.is_private:
        del columns[1:3]
    for neuron in (n for depth in range(len(network.layers)) for n in neurons(network, depth)):
        if sum(len(names) for names, _ in columns) <= _MOST_COLUMNS:
            names = [*map(neuron.weight, range(neuron.layer.weights.shape[1]))]
            names += [neuron.bias] * (neuron.layer.bias is not None)
            columns.append((names, partial(_after, neuron)))
    rows = [[json_number(cell) for _, cells in columns for cell in cells(step)] for step in steps]
    out = io.StringIO()
    header = [name for names, _ in columns for name in names]
    csv.writer(out, lineterminator="\n").writerows([header, *rows] if rows else [])
    return out.getvalue()


def _after(neuron: Neuron, step: Step) -> list[Number]:
    layer = step.after.layers[neuron.depth]
    bias = [] if layer.bias is None else [layer.bias[neuron.index]]
    return [*layer.weights[neuron.index].tolist(), *bias]


def _zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so always the same
    return out.getvalue()
