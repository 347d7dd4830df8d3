"""From a spec's `data` to a data set."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted
from perceptron.read.data.cases import described, numbered
from perceptron.read.data.cells import CellColumn, numeral
from perceptron.read.data.dataset import Dataset, Feature, Provenance
from perceptron.read.data.inputs import Inputs, NumericColumn, encoded, giveaways
from perceptron.read.data.screening import leave_out_columns, leave_out_gaps
from perceptron.read.data.shapes import generated_source
from perceptron.read.data.table import CellTable, DataFile, RowSource, refusal
from perceptron.read.data.target import read_target
from perceptron.read.data.words import folded
from perceptron.read.spec.data import Data
from perceptron.read.spec.scalars import as_number, as_text, is_number, read_at
from perceptron.read.spec.schema import Spec

HAND_SIZED = 1_000
"""The most cells of data that are kept, and worked, in fractions unasked."""

Files = Mapping[str, DataFile]
"""By their names in the spec."""

_OUTPUTS = {"and": "0001", "or": "0111", "nand": "1110", "nor": "1000", "xor": "0110"}


def load(spec: Spec, files: Files | None = None) -> Dataset:
    """Without `files`, the spec's names are paths on disk."""
    if not (data := spec.data):
        raise SpecError((), "This spec has no `data`.")
    files = files or {name: DataFile(Path(name)) for name in data.files.values()}
    if data.generate:
        source = generated_source(spec, data, data.generate)
    elif data.file:
        from perceptron.read.data.files.file_source import FileSource

        source = FileSource(files[data.file], data)
    else:
        source = _inline(spec, data)
    chosen = _chosen(spec, source)
    # Before a wide table is read. A few of its columns may yet be left out, as ids are.
    sure, most = (spec.model.weight_count(n, 1) for n in (len(chosen) * 8 // 10, len(chosen)))
    if data.file and not spec.features and limits.WEIGHTS.excess(sure):
        fix = f"That is for {len(chosen):,} inputs and one output. Use fewer units."
        limits.WEIGHTS.check(most, ("model",), fix)
    textual = source.categorical | {index for feature, index in chosen.items() if feature.contains}
    if textual and data.generate:
        cause = "Made-up points are numbers, with no words or categories."
        raise SpecError(("data", "generate"), cause)
    table = source.read(dict.fromkeys([*source.targets, *chosen.values()]), textual)

    # A pixel may well be blank in every row, or look like a row number.
    if is_screened := source.file and not spec.inputs and len(chosen) != data.pixels:
        leave_out_columns(spec, table, [index for index in chosen.values() if index not in textual])
    chosen = {feature: index for feature, index in chosen.items() if index in table.columns}
    leave_out_gaps(table, spec)
    if data.test_file:
        table.hold_out(_test_rows(files[data.test_file], table, textual))

    target, inputs, rows = read_target(spec, table), Inputs(), len(table)
    for feature, index in chosen.items():
        inputs |= encoded(table, index, feature, is_named=bool(spec.inputs))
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

    cells, kept = rows * (len(inputs) + 1), table.kept
    if exact := any(each.arithmetic == "exact" for each in spec.experiments().values()):
        limits.EXACT_CELLS.check(cells, ("arithmetic",), "Use `arithmetic: float`, or fewer rows.")
    exact = exact or cells <= HAND_SIZED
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


def _inline(spec: Spec, data: Data) -> RowSource:
    """Rows that stand in the spec, or a logic gate's."""
    rows: Sequence[Sequence[Any]] = data.rows or [[]]
    origin, provenance = "the spec", Provenance("rows")
    if gate := data.gate:
        rows = [[*x, y] for x, y in zip(["00", "01", "10", "11"], _OUTPUTS[gate], strict=True)]
        origin, provenance = f"the {gate.upper()} gate", Provenance("gate", gate)
    cells = [_cells(row, index, rows[0]) for index, row in enumerate(rows)]
    count, width, is_list = len(rows[0]) - 1, len(cells[0]), isinstance(rows[0][-1], list)
    # Words share one column of text.
    read = (it.column or ("text" if it.contains else name) for name, it in spec.inputs.items())
    inputs = [*(dict.fromkeys(read) or numbered(count))]
    *names, target = data.columns or [*inputs, data.target or spec.output or "y"]
    if len(names) != count and data.columns:
        cause = f"Each row has {counted(count + 1, 'value')}. Give one name for each."
        raise SpecError(("data", "columns"), cause)
    if len(names) != count:
        cause = f"`inputs` names {len(names)}, but each row of {origin} has"
        raise SpecError(("inputs",), f"{cause} {counted(count, 'value')} before its target.")
    names += [target] * (width - count)
    columns = list(map(CellColumn.of, names, zip(*cells, strict=True)))
    source = RowSource(data, origin, provenance, names, [*range(count, width)], columns, is_list)
    if data.columns and data.target and not is_list:
        source.targets = [source.find(data.target, ("data", "target"))]
    elif data.target and data.target.isdecimal() and data.target != str(count + 1):
        cause = "Each row's target is its last value. To pick another, name the `columns`."
        raise SpecError(("data", "target"), cause)
    return source


def _cells(row: Sequence[Any], index: int, first: Sequence[Any]) -> list[str]:
    key = ("data", "rows", index)
    if len(row) < 2 or row[-1] == []:
        raise SpecError(key, "A row needs its inputs and then its target, such as [0, 1, 1].")
    if len(row) != len(first):
        cause = f"This row has {counted(len(row), 'value')}, but the first has {len(first)}."
        raise SpecError(key, f"{cause} Give every input, and then the target.")
    outputs = [len(each[-1]) if isinstance(each[-1], list) else 0 for each in (row, first)]
    if outputs[0] != outputs[1]:
        shape = f"a list of {outputs[1]}" if outputs[1] else "one value"
        raise SpecError(key, f"The first row's target is {shape}. Write this one the same way.")
    values = [*row[:-1], *row[-1]] if outputs[0] else row
    texts = [read_at(key, as_text, value) for value in values]
    # A spec allows fractions that a file does not, such as 1 / 2.5.
    return [str(read_at(key, as_number, t)) if "/" in t and is_number(t) else t for t in texts]


def _chosen(spec: Spec, source: RowSource) -> dict[Feature, int]:
    """Each input as the spec describes it, and the column that it reads."""
    others, ignore = source.others, source.data.ignore
    if not spec.inputs:
        ignored = {index for name in ignore for index in source.find_all(name, ("data", "ignore"))}
        names = [source.names[index] for index in others if index not in ignored]
        return {Feature(name, name): source.find(name, ("data",)) for name in names}
    names = [given.column or name for name, given in spec.inputs.items()]
    has_any = any(folded(name) in source.by_name for name in names)
    by_place = source.is_numbered and len(names) == len(others) and not has_any
    chosen = {}
    for place, (name, given) in enumerate(spec.inputs.items()):
        if given.contains and not given.column and folded(name) not in source.by_name:
            index = others[0] if len(others) == 1 else source.find("text", ("inputs", name))
        else:
            index = others[place] if by_place else source.find(names[place], ("inputs", name))
        if index in source.targets:
            cause = f"{quoted(names[place])} is the target, so it cannot be an input too."
            raise SpecError(("inputs", name), f"{cause} Remove it, or change `data.target`.")
        chosen[described(name, given)] = index
    return chosen


def _test_rows(file: DataFile, training: CellTable, textual: Collection[int]) -> CellTable:
    """The columns of `data.test_file` that the training table uses, under the same indexes."""
    from perceptron.read.data.files.file_source import FileSource

    known = training.source
    source = FileSource(file, known.data.replace(decimal=known.mark), is_test=True)
    if known.is_numbered and len(source.names) != len(known.names):
        cause = f"There are {len(source.names)} columns, but {known.origin} has {len(known.names)}."
        raise refusal(file.path, 1, f"{cause} Give both files the same columns.")
    place = {
        i: i if known.is_numbered else source.find(known.names[i], ("data", "test_file"))
        for i in training.columns
    }
    source.targets = [place[known.targets[0]]]
    words = [i for i in place if i in textual or not all(map(numeral, training[i].texts[:200]))]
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
