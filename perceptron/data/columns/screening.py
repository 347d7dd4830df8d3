"""Which columns of a file can be inputs unasked: one rule for a spec and for `perceptron new`."""

from collections.abc import Collection

import numpy as np

from perceptron.data.columns.categories import holds_dates, too_varied
from perceptron.data.columns.cells import CellColumn, CellTable
from perceptron.data.columns.gaps import Gaps
from perceptron.data.columns.identifiers import identifier
from perceptron.data.columns.numeric import holds_numbers
from perceptron.engine.arrays import Array
from perceptron.faults import counted

ROWS_TO_KEEP = 2 / 3
"""A column is not worth its gaps if fewer of the rows than this would stay complete."""


def unfit_columns(table: CellTable, candidates: Collection[int], gaps: Gaps) -> dict[int, str]:
    """The candidates that are no inputs, each with what completes "It holds …"."""
    gap_rows = {index: gaps.rows(table[index]) for index in table.columns}
    complete, found = table.kept.copy(), {}
    for index in gap_rows.keys() - candidates:
        complete[gap_rows[index]] = False
    least, has_input = ROWS_TO_KEEP * np.count_nonzero(complete), False
    # The fullest column is taken whatever it lacks, and a gap or two never costs a column.
    for index in sorted(candidates, key=lambda index: len(gap_rows[index])):
        filled, empty = table.kept.copy(), len(gap_rows[index])
        filled[gap_rows[index]] = False
        lost = np.count_nonzero(complete[gap_rows[index]])
        is_costly = has_input and lost and np.count_nonzero(complete) - lost < least
        if held := _no_input(table.columns[index].within(filled), filled):
            found[index] = held
        elif is_costly and (lost > 2 or 2 * empty > len(table)):
            found[index] = f"no value in {empty:,} of {counted(len(table), 'row')}"
        else:
            complete[gap_rows[index]], has_input = False, True
    return dict(sorted(found.items()))


def _no_input(column: CellColumn, filled: Array) -> str:
    if not filled.any():
        return "no values"
    if column.floats is not None:
        return identifier(column, filled) or ""
    if holds_dates(column):
        return "dates or times"
    varied = too_varied(column, chosen=False)
    if varied and holds_numbers(column, int(filled.sum())):
        varied = ""
    return varied if varied == "free text" else identifier(column, filled) or varied
