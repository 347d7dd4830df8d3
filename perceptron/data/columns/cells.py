"""Columns of cells, with an account of every row that is not used."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from perceptron.data.dataset import LeftOut, Omission
from perceptron.data.text_matching import cleaned
from perceptron.engine.arrays import Array
from perceptron.faults import Fault, Refusal, SpecError


def refusal(file: Path, line: int, cause: str) -> Refusal:
    return Refusal(Fault(file, line, cause))


@dataclass(frozen=True, eq=False)
class CellColumn:
    """Each text is kept once, so it is judged once however many rows hold it."""

    name: str
    texts: list[str]
    rows: Array  # the rows that hold text
    codes: Array  # for each of those, its index into `texts`
    floats: Array | None = None  # one for every row; it counts where the row holds no text

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> Self:
        index = {text: code for code, text in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(index.__getitem__, cells), np.int32, len(cells))
        return cls(name, list(map(cleaned, index)), np.arange(len(cells)), codes)

    @cached_property
    def counts(self) -> list[int]:
        """How many rows hold each text."""
        return list(np.bincount(self.codes, minlength=len(self.texts)).tolist())

    def where(self, flags: Sequence[bool]) -> Array:
        """The rows whose text is flagged."""
        if not any(flags):
            return self.rows[:0]
        return self.rows.compress(np.array(flags)[self.codes])

    def first(self, text: str) -> int:
        return int(self.where([each == text for each in self.texts]).min())

    def within(self, kept: Array) -> Self:
        """The column without the texts that only unused rows hold."""
        stays = kept[self.rows]
        codes = self.codes[stays]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        if len(codes) == len(stays) and used.all():
            return self
        texts = [text for text, is_used in zip(self.texts, used, strict=True) if is_used]
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        return replace(self, texts=texts, rows=self.rows[stays], codes=renumbered[codes])


@dataclass(eq=False)
class CellTable:
    file: Path | None  # None where the rows stand in the spec
    lines: Array  # each row's line in the file
    columns: dict[int, CellColumn]
    left_out: list[LeftOut] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    kept: Array = field(init=False)
    is_data: Array = field(init=False)  # False for totals, units, notes and repeated headers

    def __post_init__(self) -> None:
        self.kept, self.is_data = np.ones((2, len(self.lines)), bool)

    def __len__(self) -> int:
        return int(np.count_nonzero(self.kept))

    def __getitem__(self, index: int) -> CellColumn:
        return self.columns[index].within(self.kept)

    def leave_out(self, rows: Array, kind: Omission, column: str | None = None) -> None:
        if len(rows := np.sort(rows[self.kept[rows]])):
            self.kept[rows] = False
            self.is_data[rows] = column is not None
            lines = self.lines[rows[:5]].tolist() if self.file else []
            self.left_out.append(LeftOut(kind, len(rows), tuple(lines), column))

    def fault(self, row: int, cause: str) -> Refusal | SpecError:
        if self.file:
            return refusal(self.file, int(self.lines[row]), cause)
        return SpecError(("data", "rows", row), cause)
