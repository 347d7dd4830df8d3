"""What is predicted: classes, numbers, or both where alternatives differ."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.read.data.cells import CellColumn, numeral
from perceptron.read.data.identifiers import names_people, too_varied
from perceptron.read.data.inputs import ANSWERS, TRUTHS, NumericColumn, read_numbers
from perceptron.read.data.table import CellTable
from perceptron.read.data.words import category_key, folded, negative_first
from perceptron.read.spec.scalars import as_number
from perceptron.read.spec.schema import Spec

Value = float | str
"""What tells classes apart: a number, so that 1 is 1.0, or folded text."""


@dataclass(frozen=True, eq=False)
class TargetColumn:
    """Arrays have an entry for each row of the table, kept or not."""

    values: Sequence[NumericColumn] = ()
    classes: tuple[str, ...] = ()
    labels: Array | None = None


def wants_numbers(spec: Spec, distinct: Array | None, squashed: bool = True) -> bool:
    """Whether a model predicts the target's value, given its `distinct` values if it has any.

    Unless `squashed`, a sigmoid or tanh is always taken to classify.
    """
    activation = spec.model.activation
    if activation in ("identity", "relu"):
        return True
    if distinct is None or spec.classes:
        return False
    if activation in ("sigmoid", "tanh"):
        values = set(distinct[:3].tolist())
        return squashed and not (values <= {0, 1} or values <= {-1, 1})
    return activation is None and spec.output is not None and len(distinct) > 2


def is_measurement(distinct: Array, rows: int) -> bool:
    """Whether these values are too many, or too fine, to be codes for classes."""
    count = len(distinct)
    if count > limits.CLASSES.most:
        return True
    is_whole = bool((distinct % 1 == 0).all())
    are_codes = is_whole and (2 * count <= rows or distinct[-1] - distinct[0] == count - 1)
    return count > 5 and not are_codes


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
        raise SpecError(
            ("data", "target"),
            f"The target {quoted(column.name)} seems to name people, and the page would list them. "
            "Set `data.target` to another column, or name this one under `data.categories`.",
        )
    numbers = None if as_text else read_numbers(table, column, {})
    classes = _Classes(spec, table, column.name)
    if not numbers:
        wants = [wants_numbers(each, None) for each in specs]
        values = [_numbers(table, index)] if any(wants) else []
        if all(wants):
            return TargetColumn(values)
        return TargetColumn(values, *classes.of_texts(index, as_text))

    distinct = numbers.distinct(table.kept)
    if all(wants_numbers(each, distinct) for each in specs) and not data.gate:
        return TargetColumn([numbers])
    return TargetColumn([numbers], *classes.of_numbers(numbers, distinct))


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
    raise table.fault_in(
        column,
        text,
        f"The model predicts a number, but {quoted(column.name)} holds {quoted(text)}. Predict a "
        "column of numbers, or use an activation that gives classes, such as `step`.",
    )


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

    def __init__(self, spec: Spec, table: CellTable, name: str) -> None:
        self.spec, self.table, self.column, self.name = spec, table, name, quoted(name)
        self.drops = table.source.data.others == "drop"
        self.is_list = all(key == name for key, name in spec.classes.items())

    def of_texts(self, index: int, chosen: bool) -> tuple[tuple[str, ...], Array]:
        column = self.table[index]
        if not (self.spec.classes or chosen) and (kind := too_varied(column, chosen=True)):
            cause = f"The target {self.name} holds {kind}, not classes."
            raise SpecError(("data", "target"), f"{cause} Set `data.target` to another column.")
        column = column.as_categories()
        is_screened = self.table.source.data.is_private and not (self.spec.classes or chosen)
        if is_screened and any(strays := _strays(column)):
            self.table.leave_out(column.where(strays), "other_class", self.column)
            self.table.notes.append(
                f"Rows whose {self.name} is {quoted(column.texts[strays.index(True)])} are left "
                "out: so few hold it that the page would single them out. If it is a class, list "
                "all of the `classes`."
            )
            column = column.within(self.table.kept)
        found: dict[Value, str] = {category_key(text): text for text in column.texts}
        names: dict[Value, str] = {
            category_key(key): name for key, name in self.spec.classes.items()
        }
        if self.is_list and len(names) == 2 and not names.keys() & found.keys():
            answers = {value: ANSWERS.get(str(value)) for value in found}
            if all(answers.values()):  # Like 0 and 1, no and yes have an order.
                pair = list(names.values())
                names = {value: pair[answer == "1"] for value, answer in answers.items()}
        codes = column.codes_by_row(len(self.table.kept))
        seen = self.table.in_training(column).texts
        ordered = negative_first(*seen) if len(seen) == 2 else seen
        return self.label(found, names or {category_key(text): text for text in ordered}, codes)

    def of_numbers(self, numbers: NumericColumn, distinct: Array) -> tuple[tuple[str, ...], Array]:
        keyed: dict[Value, str] = {}
        for key, name in self.spec.classes.items():
            with suppress(ValueError):
                keyed[float(as_number(key))] = name
        table, codes = self.table, np.searchsorted(distinct, numbers.floats)
        may_be_too_many = len(distinct) > len(self.spec.classes) and not (keyed and self.drops)
        if may_be_too_many and (
            is_measurement(distinct, len(table)) or self.are_marks(distinct, codes)
        ):
            raise SpecError(
                ("data", "target"),
                f"The target {self.name} has {len(distinct):,} different numbers, too many to be "
                "classes. To predict its value, set `activation: identity` under `model`. If "
                "they are classes, name the column under `data.categories`.",
            )
        found: dict[Value, str] = {value: _shown(value) for value in distinct.tolist()}
        seen = numbers.distinct(table.kept & ~table.held_out) if table.test_file else distinct
        values = seen.tolist()
        # 0 and −1 both stand for the negative class.
        if keyed.keys() in ({0, 1}, {-1, 1}) and (set(values) <= {0, 1} or set(values) <= {-1, 1}):
            negative = keyed.get(0) or keyed[-1]
            keyed |= {0: negative, -1: negative}
        if not self.spec.classes:
            keyed = {value: _shown(value) for value in self.completed(values, 2)}
        elif self.is_list and not keyed.keys() & found.keys():
            keyed = self.in_order(values)
        return self.label(found, keyed, codes)

    def are_marks(self, distinct: Array, codes: Array) -> bool:
        """Whether they are exam marks or the like, which unlike classes thin out at the ends."""
        picks_class = self.spec.model.activation in ("argmax", "softmax")
        if len(distinct) <= 10 or picks_class or not self.table.source.file:
            return False
        sizes = np.bincount(codes[self.table.kept])
        is_numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] == len(distinct) - 1
        return not (is_numbered and 2 * sizes.min() >= sizes.mean() > 4)

    def completed(self, values: list[float], count: int) -> list[float]:
        """The usual coding, such as 0 and 1, where a few rows show only a part of it."""
        is_signed = self.spec.model.activation in ("sign", "tanh")
        codings = [[-1, 1], [0, 1]] if is_signed else [[0, 1], [-1, 1]]
        if count > 2:
            codings = [list(range(count)), list(range(1, count + 1))]
            codings = codings[:1] if 0 in values else codings[1:] if count in values else []
        fitting = [coding for coding in codings if set(values) <= set(coding)]
        return list(map(float, fitting[0])) if fitting else values

    def in_order(self, values: list[float]) -> dict[Value, str]:
        names = list(self.spec.classes.values())
        if len(values := self.completed(values, len(names))) != len(names):
            raise SpecError(
                ("classes",),
                f"`classes` has {len(names)} names, but the target {self.name} has "
                f"{counted(len(values), 'value')}. Say which is which, such as "
                f"{{{_shown(values[0])}: {names[0]}, …}}.",
            )
        return dict(zip(values, names, strict=True))

    def label(
        self, found: dict[Value, str], names: dict[Value, str], codes: Array
    ) -> tuple[tuple[str, ...], Array]:
        """The classes and each row's label, from its code: an index into `found`."""
        classes = tuple(dict.fromkeys((self.spec.classes or names).values()))
        limits.CLASSES.check(len(classes), ("data", "target"), "Is it the right column?")
        if len(classes) < 2:
            cause = f"The target {self.name} is always {quoted(classes[0])}."
            raise SpecError(("data",), f"{cause} Add rows of another class, or list `classes`.")
        order = {name: label for label, name in enumerate(classes)}
        known = np.array([order[names[value]] if value in names else -1 for value in found])
        labels = known.take(codes, mode="clip")
        if known.min() < 0:
            others = np.flatnonzero((labels < 0) & self.table.kept)
            if not self.drops or known.max() < 0:
                row = int(others[0])
                raise self.unknown_class(row, list(found.values())[codes[row]], classes)
            self.table.leave_out(others, "other_class", self.column)
        return classes, labels

    def unknown_class(self, row: int, value: str, classes: Sequence[str]) -> ValueError:
        fix = "" if self.drops else " To leave such rows out, add `others: drop` under `data`."
        hint = suggestion(value, self.spec.classes or classes)
        among = "`classes`" if self.spec.classes else "the training rows' classes"
        cause = f"{quoted(value)} in the column {self.name} is not one of {among}."
        return self.table.fault(row, f"{cause} {hint}{fix}")
