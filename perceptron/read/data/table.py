"""Where rows come from, and the table that they make, which accounts for every row not used."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.faults import Fault, Key, Refusal, SpecError, quoted, suggestion
from perceptron.read.data.cells import CellColumn, DecimalMark, Gaps
from perceptron.read.data.dataset import LeftOut, Omission, Provenance
from perceptron.read.data.words import folded
from perceptron.read.spec.data import Data

Record = tuple[int, list[str]]
"""A line number and its cells."""


def refusal(file: Path, line: int, cause: str) -> Refusal:
    return Refusal(Fault(file, line, cause))


class DataFile(NamedTuple):
    path: Path
    content: bytes | None = None  # where this is given, the path only names the file in messages

    def open(self) -> BinaryIO:
        try:
            return self.path.open("rb") if self.content is None else BytesIO(self.content)
        except OSError as error:
            raise refusal(self.path, 1, f"Cannot open the file: {error.strerror}.") from None

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.content is None else len(self.content)


@dataclass(eq=False)
class RowSource:
    """Named columns. Those of a file are read only once it is known which are wanted."""

    data: Data
    origin: str  # what a fault calls it
    provenance: Provenance
    names: list[str]
    targets: list[int]  # several, where each row has a list of numbers to predict
    columns: Sequence[CellColumn] = ()
    has_list_target: bool = False
    is_numbered: bool = False  # whether the columns have only numbers for names
    file: Path | None = None
    separator: str = ""
    mark: DecimalMark | None = None  # where the spec or the file as a whole tells it

    def read(self, wanted: Collection[int], as_text: Collection[int]) -> "CellTable":
        """The `wanted` columns. Those `as_text` keep their cells as typed, even numbers."""
        first = self.columns[0]
        lines = np.arange(len(first.rows if first.floats is None else first.floats))
        return CellTable(self, lines, {index: self.columns[index] for index in wanted})

    @cached_property
    def gaps(self) -> Gaps:
        return Gaps(self.data.missing)

    @cached_property
    def categorical(self) -> set[int]:
        return {self.find(name, ("data", "categories")) for name in self.data.categories}

    @property
    def others(self) -> list[int]:
        return [index for index in range(len(self.names)) if index not in self.targets]

    @cached_property
    def by_name(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            found.setdefault(folded(name), []).append(index)
        return {str(index + 1): [index] for index in range(len(self.names))} | found

    def find_all(self, name: str, key: Key) -> list[int]:
        """The columns with this name, or else the one with this number."""
        if found := self.by_name.get(folded(name)):
            return found
        hint = suggestion(name, self.names)
        if self.is_numbered:
            hint = f"Use a number from 1 to {len(self.names)}, or name them in `data.columns`."
        raise SpecError(key, f"There is no column {quoted(name)} in {self.origin}. {hint}")

    def find(self, name: str, key: Key) -> int:
        first, *twins = self.find_all(name, key)
        if twins:
            cause = f"Columns {first + 1} and {twins[0] + 1} of {self.origin} are both named"
            raise SpecError(key, f"{cause} {quoted(name)}. Rename one.")
        return first


@dataclass(eq=False)
class CellTable:
    source: RowSource
    lines: Array  # each row's line in the file
    columns: dict[int, CellColumn]
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    test_file: Path | None = None  # where the rows that are `held_out` come from

    def __post_init__(self) -> None:
        # Totals, units, notes and repeated headers are not data. A row with a gap is.
        self.kept, self.is_data = np.ones((2, len(self.lines)), bool)
        self.held_out = ~self.kept

    def __len__(self) -> int:
        return int(np.count_nonzero(self.kept))

    def __getitem__(self, index: int) -> CellColumn:
        return self.columns[index].within(self.kept)

    def leave_out(self, rows: Array, kind: Omission, column: str | None = None) -> None:
        rows = np.sort(rows[self.kept[rows]])
        self.kept[rows], self.is_data[rows] = False, column is not None
        is_test, test_name = self.held_out[rows], self.test_file.name if self.test_file else None
        for part, name in ((rows[~is_test], None), (rows[is_test], test_name)):
            if len(part):
                lines = tuple(self.lines[part[:5]].tolist() if self.source.file else [])
                self.left_out.append(LeftOut(kind, len(part), lines, column, name))

    def part(self, indexes: Sequence[int]) -> "CellTable":
        """These columns, as a table that can lose rows of its own."""
        columns = {index: self.columns[index] for index in indexes}
        table = CellTable(self.source, self.lines, columns, [*self.left_out])
        table.kept[:], table.is_data[:] = self.kept, self.is_data
        return table

    def hold_out(self, test: "CellTable") -> None:
        """Add the rows of a test file, which has the same columns."""
        self.test_file, name = test.source.file, test.source.origin
        sizes = len(self.kept), len(test.kept)
        self.columns = {i: c.followed_by(test.columns[i], *sizes) for i, c in self.columns.items()}
        self.lines = np.concatenate([self.lines, test.lines])
        self.kept = np.concatenate([self.kept, test.kept])
        self.is_data = np.concatenate([self.is_data, test.is_data])
        self.held_out = np.repeat([False, True], sizes)
        self.left_out += [replace(each, file=name) for each in test.left_out]
        self.notes += [f"{name}: {note}" for note in test.notes]

    def in_training(self, column: CellColumn) -> CellColumn:
        return column.within(~self.held_out) if self.test_file else column

    def fault(self, row: int, cause: str) -> Refusal | SpecError:
        if file := self.test_file if self.held_out[row] else self.source.file:
            return refusal(file, int(self.lines[row]), cause)
        return SpecError(("data", "rows", row), cause)

    def fault_in(self, column: CellColumn, text: str, cause: str) -> Refusal | SpecError:
        """At the first row that holds this text."""
        return self.fault(int(column.where([each == text for each in column.texts]).min()), cause)
