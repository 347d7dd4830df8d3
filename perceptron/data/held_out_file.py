"""`data.test_file`: more rows, in the inputs and classes that the training file settled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from perceptron.data.columns.categories import as_categories
from perceptron.data.columns.cells import CellTable, refusal
from perceptron.data.columns.encoder import Encoder
from perceptron.data.columns.gaps import Gaps
from perceptron.data.columns.numerals import numeral
from perceptron.data.columns.numeric import ANSWERS, TRUTHS, NumericColumn, read_numbers
from perceptron.data.dataset import Feature
from perceptron.data.encoded import Encoded
from perceptron.data.files.data_file import DataFile
from perceptron.data.files.file_source import FileSource
from perceptron.data.target import TargetColumn, Value, shown
from perceptron.data.text_matching import category_key
from perceptron.engine.arrays import Array
from perceptron.faults import counted, quoted, suggestion
from perceptron.spec.scalars import as_number, is_number
from perceptron.spec.schema import Spec

_KEY = ("data", "test_file")


def read_held_out(
    spec: Spec, file: DataFile, encoder: Encoder, training: Encoded, columns: Mapping[Feature, int]
) -> Encoded:
    """`encoder` is the training file's, and `columns` are where its inputs came from."""
    data = spec.data
    assert data
    known, [target] = encoder.source, encoder.source.targets
    source = FileSource(file, data.model_copy(update={"decimal": known.decimals.usual}))
    if known.is_numbered and len(source.names) != len(known.names):
        cause = f"There are {len(source.names)} columns, but {known.origin} has {len(known.names)}."
        raise refusal(file.path, 1, f"{cause} Give both files the same columns.")
    place = {
        index: index if known.is_numbered else source.find(known.names[index], _KEY)
        for index in (target, *columns.values())
    }
    source.targets = [place[target]]
    words = [columns[each] for each in columns if each.contains or each.category is not None]
    words += [] if training.target.values else [target]
    table = source.read(dict.fromkeys(place.values()), {place[index] for index in words})
    Gaps(data.missing).leave_out(table)

    reader = _Reader(
        replace(encoder, source=source, table=table, _folded={}), training, known.origin
    )
    values = [reader.numbers(place[target], ANSWERS)] if training.target.values else []
    labels = reader.labels(spec, target, place[target], values) if training.target.classes else None
    inputs: dict[Feature, NumericColumn] = {}
    for feature, index in columns.items():
        if feature.contains:
            [(_, inputs[feature])] = reader.encoder.encode(feature, place[index])
        elif feature.category is None:
            inputs[feature] = reader.numbers(place[index], TRUTHS)
        elif feature not in inputs:
            group = [each for each in columns if each.group == feature.group]
            inputs |= zip(group, reader.one_hot(index, place[index]), strict=True)
    table.notes[:] = [f"{source.origin}: {note}" for note in table.notes]
    return Encoded(table, inputs, TargetColumn(values, training.target.classes, labels))


class _Reader:
    def __init__(self, encoder: Encoder, training: Encoded, origin: str) -> None:
        self.encoder, self.table = encoder, encoder.table
        self.training, self.origin = training, origin

    def numbers(self, index: int, words: Mapping[str, str]) -> NumericColumn:
        column = self.table[index]
        if numbers := read_numbers(self.table, column, self.encoder.source.decimals, words):
            return numbers
        text = next(each for each in column.texts if not numeral(words.get(each.lower(), each)))
        cause = f"{quoted(text)} in the column {quoted(column.name)} is not a number"
        raise self.table.fault(column.first(text), f"{cause}, as those in {self.origin} are.")

    def one_hot(self, training_index: int, index: int) -> list[NumericColumn]:
        """A category that training never saw has no input, and so counts for nothing."""
        categories = [*map(category_key, as_categories(self.training.table[training_index]).texts)]
        column = self.table[index]
        keys = list(map(category_key, column.texts))
        if len(unseen := column.where([key not in categories for key in keys])):
            self.table.notes.append(
                f"In {counted(len(unseen), 'row')}, {quoted(column.name)} has a category that "
                f"{self.origin} lacks, first on line {self.table.lines[unseen.min()]}. All of "
                "that column's inputs are 0 there."
            )
        return [
            self.encoder.indicator(column, [key == each for key in keys]) for each in categories
        ]

    def labels(
        self, spec: Spec, training_index: int, index: int, values: list[NumericColumn]
    ) -> Array:
        target, kept = self.training.target, self.training.table.kept
        assert target.labels is not None and spec.data
        known: dict[Value, int] = {}
        for key, name in (spec.classes or {name: name for name in target.classes}).items():
            value = float(as_number(key)) if values and is_number(key) else category_key(key)
            known[value] = target.classes.index(name)
        seen = _values(self.training.table, training_index, target.values)
        known |= zip(seen[kept].tolist(), target.labels[kept].tolist(), strict=True)

        found, name = _values(self.table, index, values).tolist(), self.table.columns[index].name
        labels = np.array([known.get(value, -1) for value in found])
        others = np.flatnonzero((labels < 0) & self.table.kept)
        if len(others) and (spec.data.others != "drop" or len(others) == len(self.table)):
            text = shown(found[others[0]]) if values else found[others[0]]
            cause = f"{quoted(text)} in the column {quoted(name)} is no class of {self.origin}."
            fix = "To leave such rows out, add `others: drop` under `data`."
            raise self.table.fault(
                int(others[0]), f"{cause} {suggestion(text, target.classes)} {fix}"
            )
        self.table.leave_out(others, "other_class", name)
        return labels


def _values(table: CellTable, index: int, numbers: Sequence[NumericColumn]) -> Array:
    """What tells each row's class: its number, or else its folded text."""
    if numbers:
        return numbers[0].floats
    column, values = table[index], np.full(len(table.kept), "", object)
    values[column.rows] = np.array(list(map(category_key, column.texts)), object)[column.codes]
    return values
