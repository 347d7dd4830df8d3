"""From a spec's `data` to a data set."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from perceptron import limits
from perceptron.data.dataset import Dataset, Feature
from perceptron.data.gaps import Gaps
from perceptron.data.inline import Inline
from perceptron.data.inputs import Encoder, choose
from perceptron.data.numbers import Numbers
from perceptron.data.shapes import Shape
from perceptron.data.source import Source
from perceptron.data.target import experiments, read_target
from perceptron.engine.activations import Array
from perceptron.faults import SpecError
from perceptron.spec.data import Data
from perceptron.spec.files import beside
from perceptron.spec.schema import Spec

HAND_SIZED = 1_000
"""The most cells of data that are kept, and worked, in fractions unasked."""


def load(spec: Spec, file: Path, root: Path | None) -> Dataset:
    """The data of the spec in `file`. Given a site's `root`, a data file must lie inside it."""
    if not (data := spec.data):
        raise SpecError((), "This spec has no `data`.")
    source = _source(spec, data, file, root)
    chosen = choose(spec, data, source)
    categorical = {source.find(name, ("data", "categories")) for name in data.categories}
    messages = {index for feature, index in chosen.items() if feature.contains}
    wanted = dict.fromkeys([*source.targets, *chosen.values()])
    table = source.read(wanted, categorical | messages)

    Gaps(data.missing).leave_out(table, optional=() if spec.inputs else set(chosen.values()))
    chosen = {feature: index for feature, index in chosen.items() if index in table.columns}
    target = read_target(spec, source, table, as_text=source.targets[0] in categorical)
    encoder = Encoder(source, table, categorical, are_named=bool(spec.inputs))
    inputs: dict[Feature, Numbers] = {}
    rows = len(table)
    for feature, index in chosen.items():
        for encoded, numbers in encoder.encode(feature, index):
            inputs[encoded] = numbers
            limits.INPUTS.check(len(inputs), ("data",), "List fewer columns under `inputs`.")
            limits.CELLS.check(rows * len(inputs), ("data",), "Use fewer rows or inputs.")
    if not inputs:
        raise SpecError(("data",), "No column is left to be an input, beside the target.")

    exact = _is_exact(spec, cells=rows * (len(inputs) + 1))
    name = source.names[source.targets[0]]
    return Dataset(
        features=tuple(inputs),
        X=_matrix(list(inputs.values()), table.kept, exact),
        target=f"column {name}" if source.is_numbered else name,
        classes=target.classes,
        labels=None if target.labels is None else target.labels[table.kept],
        values=_matrix(target.values, table.kept, exact) if target.values else None,
        origin=source.origin,
        left_out=tuple(table.left_out),
        notes=tuple(dict.fromkeys(table.notes)),
    )


def _source(spec: Spec, data: Data, file: Path, root: Path | None) -> Source:
    if data.gate:
        return Inline.gate(spec, data, data.gate)
    if data.generate:
        return Shape(spec, data.generate)
    if data.file:
        from perceptron.data.sheet import Sheet

        return Sheet(beside(file, data.file, ("data", "file"), root), data)
    return Inline(spec, data, data.rows or [[]], "the spec")


def _is_exact(spec: Spec, cells: int) -> bool:
    if all(each.arithmetic != "exact" for each in experiments(spec)):
        return cells <= HAND_SIZED
    limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`, or fewer rows.")
    return True


def _matrix(columns: Sequence[Numbers], kept: Array, exact: bool) -> Array:
    if exact:
        return np.column_stack([column.fractions(kept) for column in columns])
    matrix = np.empty((np.count_nonzero(kept), len(columns)))
    # A block of rows at a time is turned within the processor's cache, several times faster.
    step, done = max(512, 65_536 // len(columns)), 0
    for start in range(0, len(kept), step):
        rows = slice(start, start + step)
        block = np.array([column.floats[rows] for column in columns]).T
        if not kept[rows].all():
            block = block[kept[rows]]
        matrix[done : done + len(block)] = block
        done += len(block)
    return matrix
