"""From a spec's `data` to a data set."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted
from perceptron.read.data.cases import described
from perceptron.read.data.columns.cells import refusal
from perceptron.read.data.columns.encoder import Inputs, encoded
from perceptron.read.data.columns.numerals import numeral
from perceptron.read.data.columns.numeric import NumericColumn
from perceptron.read.data.dataset import Dataset, Feature
from perceptron.read.data.files.data_file import DataFile
from perceptron.read.data.inline import inline_source
from perceptron.read.data.screening import giveaways, leave_out_columns, leave_out_gaps
from perceptron.read.data.shapes import generated_source
from perceptron.read.data.table import CellTable, RowSource
from perceptron.read.data.target import read_target
from perceptron.read.spec.data import Data
from perceptron.read.spec.schema import Spec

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
    chosen = _named(spec, source) if spec.inputs else _all_others(source)
    _check_width(spec, source, chosen.values())
    categorical = {source.find(name, ("data", "categories")) for name in data.categories}
    as_text = categorical | {index for feature, index in chosen.items() if feature.contains}
    table = source.read(dict.fromkeys([*source.targets, *chosen.values()]), as_text)

    # A pixel may well be blank in every row, or look like a row number.
    is_screened = bool(source.file) and not spec.inputs and len(chosen) != data.pixels
    candidates = [index for index in chosen.values() if index not in categorical]
    may_be_names = leave_out_columns(spec, table, candidates) if is_screened else []
    chosen = {feature: index for feature, index in chosen.items() if index in table.columns}
    leave_out_gaps(table, spec)
    if data.test_file:
        table.hold_out(_test_rows(files[data.test_file], table, as_text))

    target = read_target(spec, table, as_text=source.targets[0] in categorical)
    inputs: Inputs = {}
    is_named, rows = bool(spec.inputs), len(table)
    for feature, index in chosen.items():
        feature = replace(feature, column=source.names[index], may_be_name=index in may_be_names)
        for part, numbers in encoded(table, index, feature, is_named, index in categorical):
            inputs[part] = numbers
            limits.INPUTS.check(len(inputs), ("data",), "List fewer columns under `inputs`.")
            limits.CELLS.check(rows * len(inputs), ("data",), "Use fewer rows or inputs.")
    if not inputs:
        cause = "No column is left to be an input, beside the target."
        raise SpecError(("data",), " ".join([cause, *table.notes[-3:]]))
    if data.image and len(inputs) != data.pixels:
        sizes = f"{data.pixels:,} pixels, but there are {counted(len(inputs), 'input')}"
        fix = "Change it, or `ignore` the other columns."
        raise SpecError(("data", "image"), f"`image` has {sizes}. {fix}")
    if is_screened and len(chosen) > 1:
        table.notes += giveaways(inputs, target.labels, table.kept)

    exact, kept = _is_exact(spec, cells=rows * (len(inputs) + 1)), table.kept
    places = np.flatnonzero(kept[table.is_data]) + 1
    if table.test_file:  # Each file counts its own rows.
        places -= table.held_out[kept] * np.count_nonzero(table.is_data & ~table.held_out)
    return Dataset(
        features=tuple(inputs),
        X=_matrix(inputs.values(), kept, exact),
        target=source.names[source.targets[0]],
        classes=target.classes,
        labels=None if target.labels is None else target.labels[kept],
        values=_matrix(target.values, kept, exact) if target.values else None,
        provenance=source.provenance,
        numbers=places,
        lines=table.lines[kept] if source.file else None,
        held_out=table.held_out[kept] if table.test_file else None,
        left_out=tuple(sorted(table.left_out, key=lambda each: each.file or "")),
        notes=tuple(dict.fromkeys(table.notes)),
    )


def _source(spec: Spec, data: Data, files: Files) -> RowSource:
    if data.generate:
        return generated_source(spec, data, data.generate)
    if data.file:
        from perceptron.read.data.files.file_source import FileSource

        return FileSource(files[data.file], data)
    return inline_source(spec, data)


def _all_others(source: RowSource) -> dict[Feature, int]:
    ignore = source.data.ignore
    ignored = {index for name in ignore for index in source.find_all(name, ("data", "ignore"))}
    names = [source.names[index] for index in source.others if index not in ignored]
    return {Feature(name, name): source.find(name, ("data",)) for name in names}


def _named(spec: Spec, source: RowSource) -> dict[Feature, int]:
    """Each input as the spec describes it, and the column that it reads."""
    others = source.others
    names = [given.column or name for name, given in spec.inputs.items()]
    by_place = source.is_numbered and len(names) == len(others) and not any(map(source.has, names))
    chosen = {}
    for place, (name, given) in enumerate(spec.inputs.items()):
        if given.contains and not given.column and not source.has(name):
            index = others[0] if len(others) == 1 else source.find("text", ("inputs", name))
        else:
            index = others[place] if by_place else source.find(names[place], ("inputs", name))
        if index in source.targets:
            cause = f"{quoted(names[place])} is the target, so it cannot be an input too."
            raise SpecError(("inputs", name), f"{cause} Remove it, or change `data.target`.")
        chosen[described(name, given)] = index
    return chosen


def _check_width(spec: Spec, source: RowSource, columns: Collection[int]) -> None:
    """Before a wide table is read. A few of its numeric columns may yet be left out, as ids are."""
    sure = sum(index in source.numeric for index in columns) * 9 // 10
    if not spec.features and limits.WEIGHTS.excess(spec.model.weight_count(sure, 1)):
        fix = f"That is for {len(columns):,} inputs and one output. Use fewer units."
        limits.WEIGHTS.check(spec.model.weight_count(len(columns), 1), ("model",), fix)


def _test_rows(file: DataFile, training: CellTable, as_text: Collection[int]) -> CellTable:
    """The columns of `data.test_file` that the training table uses, under the same indexes."""
    from perceptron.read.data.files.file_source import FileSource

    known = training.source
    source = FileSource(file, known.data.replace(decimal=known.decimals.usual), is_test=True)
    if known.is_numbered and len(source.names) != len(known.names):
        cause = f"There are {len(source.names)} columns, but {known.origin} has {len(known.names)}."
        raise refusal(file.path, 1, f"{cause} Give both files the same columns.")
    place = {
        i: i if known.is_numbered else source.find(known.names[i], ("data", "test_file"))
        for i in training.columns
    }
    source.targets = [place[known.targets[0]]]
    words = [i for i in place if i in as_text or not all(map(numeral, training[i].texts[:200]))]
    table = source.read(dict.fromkeys(place.values()), {place[index] for index in words})
    leave_out_gaps(table)
    table.columns = {index: table.columns[place[index]] for index in place}
    return table


def _matrix(columns: Collection[NumericColumn], kept: Array, exact: bool) -> Array:
    if exact:
        return np.column_stack([column.fractions(kept) for column in columns])
    matrix, done = np.empty((np.count_nonzero(kept), len(columns))), 0
    # A block of rows at a time is turned within the processor's cache, and needs no second copy.
    for rows in (slice(start, start + 2048) for start in range(0, len(kept), 2048)):
        block = np.array([column.floats[rows] for column in columns]).T[kept[rows]]
        matrix[done : done + len(block)] = block
        done += len(block)
    return matrix


def _is_exact(spec: Spec, cells: int) -> bool:
    if all(each.arithmetic != "exact" for each in spec.experiments().values()):
        return cells <= HAND_SIZED
    limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`, or fewer rows.")
    return True
