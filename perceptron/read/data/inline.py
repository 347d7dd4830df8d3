"""Rows that stand in the spec, and the logic gates."""

from collections.abc import Sequence
from typing import Any

from perceptron.faults import SpecError, counted
from perceptron.read.data.cases import numbered
from perceptron.read.data.columns.cells import CellColumn
from perceptron.read.data.dataset import Provenance
from perceptron.read.data.table import RowSource
from perceptron.read.spec.data import Data
from perceptron.read.spec.scalars import as_number, as_text, is_number, read_at
from perceptron.read.spec.schema import Spec

_OUTPUTS = {"and": "0001", "or": "0111", "nand": "1110", "nor": "1000", "xor": "0110"}


def inline_source(spec: Spec, data: Data) -> RowSource:
    rows: Sequence[Sequence[Any]] = data.rows or [[]]
    origin, provenance = "the spec", Provenance("rows")
    if gate := data.gate:
        rows = [[*x, y] for x, y in zip(["00", "01", "10", "11"], _OUTPUTS[gate], strict=True)]
        origin, provenance = f"the {gate.upper()} gate", Provenance("gate", gate)
    cells = [_cells(row, index, rows[0]) for index, row in enumerate(rows)]
    count, width, is_list = len(rows[0]) - 1, len(cells[0]), isinstance(rows[0][-1], list)
    target = data.target or spec.output or "y"
    if data.columns and len(data.columns) != count + 1:
        cause = f"Each row has {counted(count + 1, 'value')}. Give one name for each."
        raise SpecError(("data", "columns"), cause)
    *names, target = data.columns or [*_input_names(spec, count, origin), target]
    names += [target] * (width - count)
    columns = list(map(CellColumn.of, names, zip(*cells, strict=True)))
    source = RowSource(data, origin, provenance, names, [*range(count, width)], columns, is_list)
    if data.columns and data.target and not is_list:
        source.targets = [source.find(data.target, ("data", "target"))]
    elif data.target and data.target.isdecimal() and data.target != str(count + 1):
        cause = "Each row's target is its last value. To pick another, name the `columns`."
        raise SpecError(("data", "target"), cause)
    return source


def _input_names(spec: Spec, count: int, origin: str) -> list[str]:
    """The columns that the inputs read, in order. Words share one column of text."""
    columns = (
        given.column or ("text" if given.contains else name) for name, given in spec.inputs.items()
    )
    names = list(dict.fromkeys(columns)) or list(numbered(count))
    if len(names) != count:
        cause = f"`inputs` names {len(names)}, but each row of {origin} has"
        raise SpecError(("inputs",), f"{cause} {counted(count, 'value')} before its target.")
    return names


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
    return [read_at(key, _cell, value) for value in values]


def _cell(value: object) -> str:
    """A spec allows fractions that a file does not, such as 1 / 2.5."""
    text = as_text(value)
    return str(as_number(text)) if "/" in text and is_number(text) else text
