"""Which columns and rows of a table are used: one reading for a spec and for `perceptron new`."""

from collections.abc import Collection, Iterator

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import counted, quoted
from perceptron.read.data.cells import numeral
from perceptron.read.data.identifiers import NAMES_OR_CATEGORIES, NUMBERING, no_input
from perceptron.read.data.inputs import Inputs, NumericColumn
from perceptron.read.data.table import CellTable
from perceptron.read.data.target import wants_numbers
from perceptron.read.spec.schema import Spec

_ROWS_TO_KEEP = 2 / 3  # a column is not worth its gaps if fewer rows would stay complete
_TOO_MANY_FOR_LUCK = 20  # rows, for one input to sort into their classes


def findings(spec: Spec, table: CellTable, candidates: Collection[int]) -> dict[int, str]:
    """The candidates that are no inputs, each with what completes "It holds …"."""
    columns = {index: table[index] for index in table.columns}
    gap_rows = {index: table.source.gaps.rows(column) for index, column in columns.items()}
    complete, found = table.kept.copy(), {}
    for index in gap_rows.keys() - candidates:
        complete[gap_rows[index]] = False
    least, has_input = _ROWS_TO_KEEP * np.count_nonzero(complete), False
    # The fullest column is taken whatever it lacks, and a gap or two never costs a column.
    for index in sorted(candidates, key=lambda index: len(gap_rows[index])):
        filled, empty = table.kept.copy(), len(gap_rows[index])
        filled[gap_rows[index]] = False
        held = no_input(columns[index].within(filled) if empty else columns[index], filled)
        if held == NAMES_OR_CATEGORIES and not table.source.data.is_private:
            held = ""
        if (lost := np.count_nonzero(complete[gap_rows[index]])) and (not held or "either" in held):
            is_costly = has_input and np.count_nonzero(complete) - lost < least
            if _loses_a_class(spec, table, complete, filled):
                held = "no value for one of the classes"
            elif is_costly and (lost > 2 or 2 * empty > len(table)):
                held = f"no value in {empty:,} of {counted(len(table), 'row')}"
        if held:
            found[index] = held
        else:
            complete[gap_rows[index]], has_input = False, True
    # With nothing else to learn from, 1, 2, 3, … is the input.
    return {i: found[i] for i in sorted(found) if has_input or found[i] != NUMBERING}


def leave_out_columns(spec: Spec, table: CellTable, candidates: Collection[int]) -> None:
    """Before rows with gaps go, so that an unused column costs none."""
    for index, held in findings(spec, table, candidates).items():
        name = quoted(table.columns.pop(index).name)
        if "either" in held:
            fix = f"add `categories: [{name}]`" if "names" in held else "list the `inputs`"
            raise table.fault(
                int(np.argmax(table.kept)),
                f"The column {name} holds {held}, and its heading does not say which. To leave "
                f"it out, add `ignore: [{name}]` under `data`. To use it, {fix}.",
            )
        fixes = {"no values": "", "free text": " To use its words, give inputs a `contains`."}
        fix = fixes.get(held, " To use it, list it under `inputs`, or under `data.categories`.")
        table.notes.append(f"The column {name} is left out: it seems to hold {held}.{fix}")


def leave_out_gaps(table: CellTable, spec: Spec | None = None) -> None:
    """Leave out each row that lacks a value. Some must stay, and of each of a `spec`'s classes."""
    target = table.source.targets[0]
    for index in dict.fromkeys([target, *table.columns]):
        if not len(rows := table.source.gaps.rows(column := table[index])):
            continue
        before = table.kept.copy()
        table.leave_out(rows, "missing", column.name)
        if not len(table):
            cause = "No row has all of its values"
        elif spec and index != target and _loses_a_class(spec, table, before, table.kept):
            cause = "One class has no row with all of its values"
        else:
            continue
        cause += f": {quoted(column.name)} is missing in {counted(len(rows), 'row')}."
        raise table.fault(int(rows.min()), f"{cause} Fill it in, or list other `inputs`.")


def _loses_a_class(spec: Spec, table: CellTable, rows: Array, stays: Array) -> bool:
    """Whether a class has none of these rows that stay. A value in a row or two is no class."""
    if not (table.source.file and table.source.data.others == "error"):
        return False
    column = table.columns[table.source.targets[0]]
    if (floats := column.floats) is None:
        labels = column.as_categories().codes_by_row(len(rows))
    else:
        labels = np.searchsorted(NumericColumn(floats).distinct(~np.isnan(floats)), floats)
    before = np.bincount(labels[rows])
    after = np.bincount(labels[rows & stays], minlength=len(before))
    count = np.count_nonzero(before)
    is_numeric = floats is not None or any(map(numeral, column.texts[:20]))
    if wants_numbers(spec, np.arange(count) if is_numeric else None):
        return False
    is_lost = np.count_nonzero(after) == 1 < count or ((before > 2) & (after == 0)).any()
    return bool(is_lost and after.any() and count <= limits.CLASSES.most)


def giveaways(inputs: Inputs, labels: Array | None, kept: Array) -> Iterator[str]:
    """A note on each column that alone tells every row's class, as a mark tells who passed."""
    if labels is None or len(rows := np.flatnonzero(kept)) < _TOO_MANY_FOR_LUCK:
        return
    columns: dict[str | None, list[Array]] = {}
    for feature, numbers in inputs.items():
        columns.setdefault(feature.column, []).append(numbers.floats)

    def tells(parts: list[Array], rows: Array) -> bool:
        if len(parts) > 1:  # categories
            return all(len(set(labels[rows[part[rows]]].tolist())) <= 1 for part in parts)
        order = np.argsort(parts[0][rows])
        values, classes = parts[0][rows][order], labels[rows][order]
        changes = np.flatnonzero(np.diff(classes))
        is_sorted = len(changes) == len(set(classes.tolist())) - 1
        return is_sorted and bool((values[changes] < values[changes + 1]).all())

    sample = rows[:: 1 + len(rows) // 50]
    for name, parts in columns.items() if np.ptp(labels[rows]) else ():
        if tells(parts, sample) and tells(parts, rows):
            yield (
                f"The column {quoted(name)} alone tells every row's class. If the class is worked "
                "out from it, leave it out, or the model will have nothing to learn."
            )
