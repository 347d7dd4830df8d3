"""What is predicted: classes, numbers, or both where alternatives differ."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.read.data.cells import CellColumn, numeral
from perceptron.read.data.inputs import ANSWERS, TRUTHS, NumericColumn, read_numbers
from perceptron.read.data.screening import names_people, too_varied, wants_numbers
from perceptron.read.data.table import CellTable
from perceptron.read.data.words import category_key, folded, negative_first
from perceptron.read.spec.scalars import as_number
from perceptron.read.spec.schema import Spec

Names = dict[float | str, str]
"""By what tells classes apart: a number, so that 1 is 1.0, or folded text."""

_KEY = ("data", "target")


class TargetColumn(NamedTuple):
    """Arrays have an entry for each row of the table, kept or not."""

    values: Sequence[NumericColumn] = ()
    classes: tuple[str, ...] = ()
    labels: Array | None = None


def is_measurement(distinct: Array, rows: int) -> bool:
    """Whether these values are too many, or too fine, to be codes for classes."""
    count, is_whole = len(distinct), bool((distinct % 1 == 0).all())
    are_codes = is_whole and (2 * count <= rows or np.ptp(distinct) == count - 1)
    return count > limits.CLASSES.most or (count > 5 and not are_codes)


def read_target(spec: Spec, table: CellTable) -> TargetColumn:
    source, data = table.source, table.source.data
    if source.has_list_target:
        return _several(spec, [_numbers(table, index) for index in source.targets], table)
    [index] = source.targets
    column, specs = table[index], spec.experiments().values()
    named = {folded(key) for key in spec.classes if not numeral(key)}
    # `classes` may name a word among numbers, as in 1, 2 and "more".
    names_a_word = bool(named) and not named.isdisjoint(map(folded, column.texts))
    as_text = index in source.categorical or (names_a_word and column.floats is None)
    if not as_text and data.others == "drop" and spec.classes and all(map(numeral, spec.classes)):
        words = column.where([not numeral(TRUTHS.get(each.lower(), each)) for each in column.texts])
        if len(words) < len(table):
            table.leave_out(words, "other_class", column.name)
            column = table[index]
    if data.is_private and not (as_text or spec.classes) and names_people(column):
        cause = f"The target {quoted(column.name)} seems to name people, and the page would list"
        fix = "Set `data.target` to another column, or name this one under `data.categories`."
        raise SpecError(_KEY, f"{cause} them. {fix}")
    numbers = None if as_text else read_numbers(table, column, {})
    distinct = numbers.distinct(table.kept) if numbers else None
    wants = [wants_numbers(each, distinct) for each in specs]
    values = [numbers or _numbers(table, index)] if numbers or any(wants) else []
    if all(wants) and not data.gate:
        return TargetColumn(values)
    classes = _Classes(spec, table, column)
    if distinct is None:
        return TargetColumn(values, *classes.of_texts(is_chosen=as_text or bool(spec.classes)))
    return TargetColumn(values, *classes.of_numbers(values[0], distinct))


def _several(spec: Spec, values: Sequence[NumericColumn], table: CellTable) -> TargetColumn:
    """Lists such as [0, 1, 0] are classes where the largest z is to win, and else numbers."""
    picks_winner = ("argmax", "softmax", *[None] * (len(spec.classes) > 2))
    if any(each.model.activation not in picks_winner for each in spec.experiments().values()):
        return TargetColumn(values)
    marks = np.column_stack([each.floats for each in values])
    is_one_hot = np.isin(marks, (-1, 0, 1)).all(axis=1) & ((marks == 1).sum(axis=1) == 1)
    classes = tuple(spec.classes.values()) or tuple(str(k + 1) for k in range(len(values)))
    if is_one_hot[table.kept].all() and len(set(classes)) == len(classes) == len(values):
        return TargetColumn((), classes, marks.argmax(axis=1))
    return TargetColumn(values)


def _numbers(table: CellTable, index: int) -> NumericColumn:
    column = table[index]
    if numbers := read_numbers(table, column, ANSWERS):
        return numbers
    text = next(text for text in column.texts if not numeral(ANSWERS.get(text.lower(), text)))
    cause = f"The model predicts a number, but {quoted(column.name)} holds {quoted(text)}."
    fix = "Predict a column of numbers, or use an activation that gives classes, such as `step`."
    raise table.fault_in(column, text, f"{cause} {fix}")


def _strays(column: CellColumn) -> list[bool]:
    """Which values only one or two rows hold, beside two or more real classes."""
    counts, words = column.counts, [len(text.split()) for text in column.texts]
    if len(counts) < 3:
        return [False] * len(counts)
    has_classes, usual = sorted(counts)[-2] > 2, sorted(words)[-2]
    # In a small table every class is rare, so a remark is known by having several words.
    return [
        count <= 2 and ((has_classes and 5 * count <= sum(counts)) or usual == 1 < length)
        for count, length in zip(counts, words, strict=True)
    ]


def _shown(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


class _Classes:
    """Sorts a table's rows into the classes that the spec declares, or else those that it finds."""

    def __init__(self, spec: Spec, table: CellTable, column: CellColumn) -> None:
        self.spec, self.table, self.column, self.name = spec, table, column, quoted(column.name)
        self.drops = table.source.data.others == "drop"
        self.is_list = all(key == name for key, name in spec.classes.items())

    def of_texts(self, is_chosen: bool) -> tuple[tuple[str, ...], Array]:
        table, column = self.table, self.column.as_categories()
        if not is_chosen and (kind := too_varied(self.column, chosen=True)):
            cause = f"The target {self.name} holds {kind}, not classes."
            raise SpecError(_KEY, f"{cause} Set `data.target` to another column.")
        if table.source.data.is_private and not is_chosen and any(strays := _strays(column)):
            table.leave_out(column.where(strays), "other_class", column.name)
            table.notes.append(
                f"Rows whose {self.name} is {quoted(column.texts[strays.index(True)])} are left "
                "out: so few hold it that the page would single them out. If it is a class, list "
                "all of the `classes`."
            )
            column = column.within(table.kept)
        found: Names = {category_key(text): text for text in column.texts}
        names: Names = {category_key(key): name for key, name in self.spec.classes.items()}
        is_pair = self.is_list and len(names) == 2 and not names.keys() & found.keys()
        if is_pair and found.keys() <= ANSWERS.keys():  # Like 0 and 1, no and yes have an order.
            names = {each: [*names.values()][int(ANSWERS[str(each)])] for each in found}
        seen = table.in_training(column).texts
        ordered = negative_first(*seen) if len(seen) == 2 else seen
        names = names or {category_key(text): text for text in ordered}
        return self.label(found, names, column.codes_by_row(len(table.kept)))

    def of_numbers(self, numbers: NumericColumn, distinct: Array) -> tuple[tuple[str, ...], Array]:
        table, declared, names = self.table, self.spec.classes, Names()
        for key, name in declared.items():
            with suppress(ValueError):
                names[float(as_number(key))] = name
        codes, count = np.searchsorted(distinct, numbers.floats), len(distinct)
        may_be_too_many = count > len(declared) and not (names and self.drops)
        if may_be_too_many and self.are_too_many(distinct, codes):
            cause = f"The target {self.name} has {count:,} different numbers, too many to be"
            fix = "To predict its value, set `activation: identity` under `model`."
            other = "If they are classes, name the column under `data.categories`."
            raise SpecError(_KEY, f"{cause} classes. {fix} {other}")
        found: Names = {value: _shown(value) for value in distinct.tolist()}
        seen = numbers.distinct(table.kept & ~table.held_out) if table.test_file else distinct
        values = self.completed(seen.tolist(), len(declared) or 2)
        # 0 and −1 both stand for the negative class.
        if names.keys() in ({0, 1}, {-1, 1}) and set(values) in ({0, 1}, {-1, 1}):
            names |= dict.fromkeys([0, -1], names.get(0) or names[-1])
        if self.is_list and not names.keys() & found.keys():
            listed = list(declared.values()) or list(map(_shown, values))
            if len(values) != len(listed):
                cause = f"`classes` has {len(listed)} names, but the target {self.name} has"
                fix = f"Say which is which, such as {{{_shown(values[0])}: {listed[0]}, …}}."
                raise SpecError(("classes",), f"{cause} {counted(len(values), 'value')}. {fix}")
            names = dict(zip(values, listed, strict=True))
        return self.label(found, names, codes)

    def are_too_many(self, distinct: Array, codes: Array) -> bool:
        """Exam marks and the like are too. Unlike classes, they thin out at the ends."""
        picks_class = self.spec.model.activation in ("argmax", "softmax")
        if len(distinct) > 10 and self.table.source.file and not picks_class:
            sizes, first = np.bincount(codes[self.table.kept]), distinct[0]
            is_numbered = first in (0, 1) and distinct[-1] - first == len(distinct) - 1
            if not (is_numbered and 2 * sizes.min() >= sizes.mean() > 4):
                return True
        return is_measurement(distinct, len(self.table))

    def completed(self, values: list[float], count: int) -> list[float]:
        """The usual coding, such as 0 and 1, where a few rows show only a part of it."""
        is_signed = self.spec.model.activation in ("sign", "tanh")
        codings = [[-1, 1], [0, 1]] if is_signed else [[0, 1], [-1, 1]]
        if count > 2:
            codings = [list(range(count)), list(range(1, count + 1))]
            codings = codings[:1] if 0 in values else codings[1:] if count in values else []
        fitting = [coding for coding in codings if set(values) <= set(coding)]
        return list(map(float, fitting[0])) if fitting else values

    def label(self, found: Names, names: Names, codes: Array) -> tuple[tuple[str, ...], Array]:
        """The classes and each row's label, from its code: an index into `found`."""
        classes = tuple(dict.fromkeys((self.spec.classes or names).values()))
        limits.CLASSES.check(len(classes), _KEY, "Is it the right column?")
        if len(classes) < 2:
            cause = f"The target {self.name} is always {quoted(classes[0])}."
            raise SpecError(("data",), f"{cause} Add rows of another class, or list `classes`.")
        order = {name: label for label, name in enumerate(classes)}
        known = np.array([order[names[value]] if value in names else -1 for value in found])
        labels = known.take(codes, mode="clip")
        if known.min() < 0:
            others = np.flatnonzero((labels < 0) & self.table.kept)
            if not self.drops or known.max() < 0:
                value = list(found.values())[codes[others[0]]]
                among = "`classes`" if self.spec.classes else "the training rows' classes"
                cause = f"{quoted(value)} in the column {self.name} is not one of {among}. "
                cause += suggestion(value, self.spec.classes or classes)
                fix = " To leave such rows out, add `others: drop` under `data`."
                raise self.table.fault(int(others[0]), cause if self.drops else cause + fix)
            self.table.leave_out(others, "other_class", self.column.name)
        return classes, labels
