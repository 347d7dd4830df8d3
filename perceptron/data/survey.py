"""A first look at a data file, to write a spec for it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from perceptron import limits
from perceptron.data.categories import as_categories, holds_dates, holds_ids, unfit
from perceptron.data.gaps import Gaps
from perceptron.data.numbers import read_numbers
from perceptron.data.sheet import Sheet
from perceptron.data.table import Table, refusal
from perceptron.data.target import is_measurement, read_target
from perceptron.engine.activations import Array
from perceptron.faults import Refusal, SpecError
from perceptron.spec.data import Data
from perceptron.spec.model import Model
from perceptron.spec.schema import Spec


@dataclass(frozen=True)
class Survey:
    inputs: tuple[str, ...]  # the columns that can be inputs as they stand
    left_out: dict[str, str]  # each other column, and what completes "It holds …"
    target: str  # as `data.target` takes it: its name in the file, or its number with no header
    classes: tuple[str, ...]  # empty where the target is a number
    rows: int  # those that have a value for the target and for every input

    @property
    def predicts_number(self) -> bool:
        return not self.classes


def survey(file: Path, target: str | None) -> Survey:
    """Every fault is a Refusal that points into the data file, as there is no spec yet."""
    try:
        return _survey(file, Data(file=file.name, target=target))
    except SpecError as error:
        raise refusal(file, 1, error.cause) from None


def _survey(file: Path, data: Data) -> Survey:
    sheet = Sheet(file, data)
    [goal], gaps = sheet.targets, Gaps(data.missing)
    table = sheet.read(range(len(sheet.names)), as_text=())
    columns, table.columns = table.columns, {goal: table.columns[goal]}
    gaps.leave_out(table)

    reasons = {}
    for index in sheet.others:
        alone = Table(file, table.lines, {index: columns[index]})
        alone.kept[:] = table.kept
        if reason := _flaw(sheet, alone, index, gaps):
            reasons[sheet.names[index]] = reason
        else:
            table.columns[index] = columns[index]
    if not (inputs := tuple(sheet.names[index] for index in table.columns if index != goal)):
        held = "; ".join(f"{name} holds {reason}" for name, reason in list(reasons.items())[:5])
        raise SpecError((), f"No column can be an input: {held}. Add one of numbers or categories.")
    gaps.leave_out(table)

    numbers = read_numbers(table, table[goal], sheet.notation, {})
    is_number = numbers is not None and _is_quantity(numbers.distinct(table.kept), table)
    spec = Spec(model=Model(activation="identity" if is_number else None))
    classes = read_target(spec, sheet, table, as_text=False).classes
    return Survey(inputs, reasons, sheet.names[goal], classes, len(table))


def _is_quantity(distinct: Array, table: Table) -> bool:
    """More readily than a spec's target: there, the author has asked for classes."""
    count, is_sparse = len(distinct), np.any(np.diff(distinct) != 1)
    return is_measurement(distinct, len(table)) or count > 10 or (count > 3 and bool(is_sparse))


def _flaw(sheet: Sheet, table: Table, index: int, gaps: Gaps) -> str:
    """What a column holds that keeps it from being an input."""
    column, total = table[index], len(table)
    if len(sheet.find_all(column.name, ())) > 1:
        return "the same name as another column"
    table.leave_out(column.where([text in gaps for text in column.texts]), "")
    if 2 * len(table) < total:
        return "mostly missing values"
    if holds_dates(column := table[index]):
        return "dates or times"
    try:
        numbers = read_numbers(table, column, sheet.notation)
    except Refusal as error:
        [fault] = error.faults
        return f"a doubtful value on line {fault.line}: {fault.cause.split('. ')[0]}"
    if numbers:
        return "ids or names" if holds_ids(column, numbers, table) else ""
    if kind := unfit(column, chosen=False):
        return kind
    is_too_varied = len(as_categories(column).texts) > limits.CATEGORIES.most
    return "too many categories" if is_too_varied else ""
