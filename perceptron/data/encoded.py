"""A table's columns as numbers, and turning them into the engine's arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from perceptron.cores import in_threads
from perceptron.data.columns.cells import CellTable
from perceptron.data.columns.numeric import NumericColumn
from perceptron.data.dataset import Feature
from perceptron.data.target import TargetColumn
from perceptron.engine.arrays import Array


@dataclass(frozen=True, eq=False)
class Encoded:
    table: CellTable
    inputs: Mapping[Feature, NumericColumn]
    target: TargetColumn

    def arrays(self, exact: bool) -> dict[str, Any]:
        """The fields of a Dataset that have an entry for each row."""
        table, target, kept = self.table, self.target, self.table.kept
        return {
            "X": _matrix(list(self.inputs.values()), kept, exact),
            "labels": None if target.labels is None else target.labels[kept],
            "values": _matrix(target.values, kept, exact) if target.values else None,
            "numbers": np.flatnonzero(kept[table.is_data]) + 1,
            "lines": table.lines[kept] if table.file else None,
        }


def _matrix(columns: Sequence[NumericColumn], kept: Array, exact: bool) -> Array:
    if exact:
        return np.column_stack([column.fractions(kept) for column in columns])
    matrix = np.empty((np.count_nonzero(kept), len(columns)))
    # A block of rows at a time is turned within the processor's cache, several times faster.
    step = max(512, 65_536 // len(columns))
    starts = range(0, len(kept), step)
    places = np.cumsum([0, *(np.count_nonzero(kept[start : start + step]) for start in starts)])

    def fill(number: int) -> None:
        rows = slice(starts[number], starts[number] + step)
        block = np.array([column.floats[rows] for column in columns]).T
        if not kept[rows].all():
            block = block[kept[rows]]
        matrix[places[number] : places[number + 1]] = block

    in_threads(fill, range(len(starts)))
    return matrix
