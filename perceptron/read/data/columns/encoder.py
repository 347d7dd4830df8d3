"""From a column to inputs: numbers as they are, and categories and words as 0 or 1."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from perceptron import limits
from perceptron.faults import counted, quoted
from perceptron.read.data.columns.cells import CellColumn
from perceptron.read.data.columns.identifiers import holds_dates, too_varied
from perceptron.read.data.columns.numeric import ANSWERS, TRUTHS, NumericColumn, read_numbers
from perceptron.read.data.dataset import Feature
from perceptron.read.data.table import CellTable
from perceptron.read.data.text_matching import holds

Inputs = dict[Feature, NumericColumn]


def encoded(
    table: CellTable,
    index: int,
    feature: Feature,
    is_named: bool = True,
    as_categories: bool = False,
) -> Iterator[tuple[Feature, NumericColumn]]:
    """The one input, or the several, that a column gives. The spec may have named it."""
    if feature.contains:
        column, ones = table.columns[index], np.zeros(len(table.kept), bool)
        ones[column.where(holds(column.messages, feature.contains))] = True
        yield feature, NumericColumn(ones)
        return
    column, is_file = table[index], table.source.file is not None
    way_out = f"Leave it out with `ignore: [{quoted(column.name)}]` under `data`."
    way_out = "Remove it from `inputs`." if is_named else way_out
    if not as_categories:
        if is_file and holds_dates(column):
            raise _unusable(table, column, "dates or times", way_out)
        # In a spec, yes and no are flags. In a file they are text, like any other.
        if numbers := read_numbers(table, column, TRUTHS if is_file else ANSWERS):
            yield replace(feature, binary=_is_binary(table, feature, numbers)), numbers
            return
        if is_file and (kind := too_varied(table.in_training(column), is_named)):
            raise _unusable(table, column, kind, way_out)
    yield from _one_hot(table, column.as_categories(), feature, way_out)


def _is_binary(table: CellTable, feature: Feature, numbers: NumericColumn) -> bool:
    values, kept = numbers.floats, table.kept
    return set(feature.range or ()) <= {0, 1} and all(
        ((values[:end] == 0) | (values[:end] == 1) | ~kept[:end]).all() for end in (50, None)
    )


def _one_hot(
    table: CellTable, column: CellColumn, feature: Feature, way_out: str
) -> Iterator[tuple[Feature, NumericColumn]]:
    """A category that training never saw has no input, and so counts for nothing."""
    seen = set(table.in_training(column).texts)
    if len(unseen := column.where([text not in seen for text in column.texts])):
        table.notes.append(
            f"In {counted(len(unseen), 'row')} of the test file, {quoted(column.name)} has a "
            f"category that {table.source.origin} lacks, first on line "
            f"{table.lines[unseen.min()]}. All of that column's inputs are 0 there."
        )
    if excess := limits.CATEGORIES.excess(len(seen)):
        cause = f"The column {quoted(column.name)} is too varied: {excess} {way_out}"
        raise table.fault(int(column.rows.min()), cause)
    codes = column.codes_by_row(len(table.kept))
    flag = replace(feature, range=None, binary=True, group=feature.name)
    for code, category in enumerate(column.texts):
        if category in seen:
            name, label = f"{feature.name}={category}", f"{feature.label}: {category}"
            one = replace(flag, name=name, label=label, category=category)
            yield one, NumericColumn(codes == code)


def _unusable(table: CellTable, column: CellColumn, kind: str, way_out: str) -> ValueError:
    text = column.texts[0]
    words = " To use its words, give inputs a `contains`." if kind == "free text" else ""
    return table.fault(
        column.first(text),
        f"The column {quoted(column.name)} holds {kind}, such as {quoted(text)}, and each "
        f"would become an input of its own. {way_out}{words} If they are "
        "categories, name the column under `data.categories`.",
    )
