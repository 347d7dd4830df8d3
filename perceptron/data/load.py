"""From a spec's `data` to a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.data.columns.cells import CellTable
from perceptron.data.columns.encoder import Encoder, choose
from perceptron.data.columns.gaps import Gaps
from perceptron.data.columns.numeric import NumericColumn
from perceptron.data.columns.screening import unfit_columns
from perceptron.data.dataset import Dataset, Feature
from perceptron.data.encoded import Encoded
from perceptron.data.files.data_file import DataFile
from perceptron.data.inline import Inline
from perceptron.data.row_source import RowSource
from perceptron.data.shapes import Shape
from perceptron.data.target import read_target
from perceptron.faults import SpecError, counted, quoted
from perceptron.spec.data import Data
from perceptron.spec.schema import Spec

HAND_SIZED = 1_000
"""The most cells of data that are kept, and worked, in fractions unasked."""


Files = Mapping[str, DataFile]
"""By their names in the spec."""


def load(spec: Spec, files: Files | None = None) -> Dataset:
    """Without `files`, the spec's names are paths on disk."""
    if not (data := spec.data):
        raise SpecError((), "This spec has no `data`.")
    files = files or {name: DataFile(Path(name)) for name in data.files.values()}
    source = _source(spec, data, files)
    chosen = choose(spec, data, source)
    categorical = {source.find(name, ("data", "categories")) for name in data.categories}
    messages = {index for feature, index in chosen.items() if feature.contains}
    wanted = dict.fromkeys([*source.targets, *chosen.values()])
    table = source.read(wanted, categorical | messages)

    gaps = Gaps(data.missing)
    # A pixel may well be blank in every row, or look like a row number.
    if table.file and not spec.inputs and len(chosen) != data.pixels:
        _leave_out_columns(
            table, [each for each in chosen.values() if each not in categorical], gaps
        )
    gaps.leave_out(table)
    chosen = {feature: index for feature, index in chosen.items() if index in table.columns}
    target = read_target(spec, source, table, as_text=source.targets[0] in categorical)
    encoder = Encoder(source, table, categorical, bool(spec.inputs))
    inputs: dict[Feature, NumericColumn] = {}
    columns: dict[Feature, int] = {}
    rows = len(table)
    for feature, index in chosen.items():
        for encoded, numbers in encoder.encode(feature, index):
            inputs[encoded], columns[encoded] = numbers, index
            limits.INPUTS.check(len(inputs), ("data",), "List fewer columns under `inputs`.")
            limits.CELLS.check(rows * len(inputs), ("data",), "Use fewer rows or inputs.")
    if not inputs:
        cause = "No column is left to be an input, beside the target."
        raise SpecError(("data",), " ".join([cause, *table.notes[-3:]]))
    if data.image and len(inputs) != data.pixels:
        cause = (
            f"`image` has {data.pixels:,} pixels, but there are {counted(len(inputs), 'input')}."
        )
        raise SpecError(("data", "image"), f"{cause} Change it, or `ignore` the other columns.")

    training, name = Encoded(table, inputs, target), source.names[source.targets[0]]
    test = None
    if data.test_file:
        from perceptron.data.held_out_file import read_held_out

        test = read_held_out(spec, files[data.test_file], encoder, training, columns)
        rows += len(test.table)
        limits.CELLS.check(rows * len(inputs), ("data", "test_file"), "Use fewer rows or inputs.")
    exact = _is_exact(spec, cells=rows * (len(inputs) + 1))
    dataset = Dataset(
        features=tuple(inputs),
        target=name,
        classes=target.classes,
        provenance=source.provenance,
        left_out=tuple(table.left_out),
        notes=tuple(dict.fromkeys(table.notes)),
        **training.arrays(exact),
    )
    return _followed_by(dataset, test, encoder, exact) if test else dataset


def _followed_by(data: Dataset, test: Encoded, encoder: Encoder, exact: bool) -> Dataset:
    assert test.table.file
    name, held_out = test.table.file.name, replace(encoder, table=test.table)
    arrays = {key: rows for key, rows in test.arrays(exact).items() if rows is not None}
    joined: dict[str, Any] = {
        key: np.concatenate([getattr(data, key), arrays[key]]) for key in arrays
    }
    return replace(
        data,
        features=tuple(
            replace(each, binary=each.binary and held_out.is_binary(each, test.inputs[each]))
            for each in data.features
        ),
        provenance=replace(data.provenance, test_file=name),
        held_out=np.arange(len(joined["X"])) >= len(data.X),
        left_out=(*data.left_out, *(replace(each, file=name) for each in test.table.left_out)),
        notes=(*data.notes, *dict.fromkeys(test.table.notes)),
        **joined,
    )


def _source(spec: Spec, data: Data, files: Files) -> RowSource:
    if data.generate:
        return Shape(spec, data.generate)
    if data.file:
        from perceptron.data.files.file_source import FileSource

        return FileSource(files[data.file], data)
    return Inline(spec, data)


def _leave_out_columns(table: CellTable, candidates: Sequence[int], gaps: Gaps) -> None:
    """Before any row is left out for its gaps, so that an unused column costs no rows."""
    for index, held in unfit_columns(table, candidates, gaps).items():
        name = quoted(table.columns.pop(index).name)
        fix = {
            "no values": "",
            "free text": " To use its words, give inputs a `contains`.",
        }.get(held, " To use it, list it under `inputs`, or under `data.categories`.")
        table.notes.append(f"The column {name} is left out: it seems to hold {held}.{fix}")


def _is_exact(spec: Spec, cells: int) -> bool:
    if all(each.arithmetic != "exact" for each in spec.experiments().values()):
        return cells <= HAND_SIZED
    limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`, or fewer rows.")
    return True
