"""A column of numbers. A cell that is not one is a fault, and never makes it a column of text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import quoted
from perceptron.read.data.columns.cells import FEW_CATEGORIES, CellColumn
from perceptron.read.data.columns.numerals import BAND, DecimalMark, Numeral, numeral
from perceptron.read.data.table import CellTable

# As spreadsheets write their two truth values, in the commonest languages.
TRUTHS = {
    **dict.fromkeys(["false", "falsch", "faux", "falso", "onwaar"], "0"),
    **dict.fromkeys(["true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"], "1"),
}
ANSWERS = TRUTHS | {"no": "0", "yes": "1"}

_MISTYPED = re.compile(r"(?=.*\d)[-+]?[\d.,OoIl]+")
LARGEST = 10.0**limits.EXPONENT.most


@dataclass(frozen=True, eq=False)
class NumericColumn:
    floats: Array  # one for each row of the table, kept or not
    typed: CellColumn | None = None  # the same numbers in Python's spelling, where they were typed

    def distinct(self, kept: Array) -> Array:
        """The values in ascending order. `np.unique` would spend 10 ms on importing `numpy.ma`."""
        values = np.sort(self.floats[kept])
        return values.compress(np.diff(values, prepend=-np.inf) > 0)

    def fractions(self, kept: Array) -> Array:
        exact = np.empty(len(kept), object)
        rest = kept.copy()
        if self.typed:
            values = np.array(list(map(Fraction, self.typed.texts)), object)
            exact[self.typed.rows] = values[self.typed.codes]
            rest[self.typed.rows] = False
        exact[rest] = [Fraction(repr(float(value))) for value in self.floats[rest]]
        return exact[kept]


def read_numbers(
    table: CellTable, column: CellColumn, words: Mapping[str, str]
) -> NumericColumn | None:
    """The column's numbers, or None where it holds text. `words` may stand for numbers."""
    texts = column.texts
    if len(texts) > 1000 and not any(map(numeral, texts[:: len(texts) // 500])):
        return None  # There is no need to try a million messages.
    numerals = [numeral(words.get(text.lower(), text)) for text in texts]
    spelling = _Spelling(table, column, list(filter(None, numerals)))
    if not (strays := [text for text, each in zip(texts, numerals, strict=True) if not each]):
        return spelling.numbers()
    if not holds_numbers(column, len(table)):
        return None
    if column.floats is None and len(texts) <= FEW_CATEGORIES and all(map(BAND.fullmatch, strays)):
        cause = f"{quoted(column.name)} is read as categories, as {quoted(strays[0])} is a range."
        table.notes.append(f"The column {cause}")
        return None
    raise spelling.fault(
        numerals.index(None),
        "is not a number. Correct it, or list it under `data.missing`. If the column holds "
        "categories, name it under `data.categories`.",
    )


def holds_numbers(column: CellColumn, rows: int) -> bool:
    """Judged by its rows, or by its distinct texts, so that many "absent" cells do not decide."""
    words = [not (numeral(text) or _MISTYPED.fullmatch(text[:50])) for text in column.texts]
    numbers = len(words) - sum(words)
    return 2 * len(column.where(words)) <= rows or (numbers > 1 and 3 * numbers >= len(words))


@dataclass(frozen=True, eq=False)
class _Spelling:
    """Checks that a column writes all of its numbers in one way."""

    table: CellTable
    column: CellColumn
    numerals: list[Numeral]

    def numbers(self) -> NumericColumn:
        self.check_unit()
        mark, column = self.decimal_mark(), self.column
        spellings = [each.under(mark) for each in self.numerals]
        for index, spelling in enumerate(spellings):
            if not spelling:
                cause = f"cannot be read with a decimal {mark}, as the other numbers are."
                raise self.fault(index, f"{cause} Correct it.")
            if len(spelling) > limits.DIGITS.most or "e" in spelling.lower():
                self.check_size(index, spelling)
        if mark == "comma":
            self.note("Commas in numbers are read as decimal marks.")
        values = np.array([float(Fraction(each) if "/" in each else each) for each in spellings])
        if len(values) and np.abs(values).max() > LARGEST:
            cause = f"is past the limit of {LARGEST:.0e}. Use a larger unit."
            raise self.fault(int(np.abs(values).argmax()), cause)
        floats = np.zeros(len(self.table.kept)) if column.floats is None else column.floats
        floats[column.rows] = values[column.codes]
        return NumericColumn(floats, replace(column, texts=spellings))

    def decimal_mark(self) -> DecimalMark:
        decimals = self.table.source.decimals
        mark = decimals.mark(self.numerals)
        doubtful: dict[DecimalMark, int] = {}
        for index, each in enumerate(self.numerals):
            if grouped := each.grouped:
                doubtful.setdefault(grouped, index)
        # 1,234 beside 1.234 is more likely a slip than a thousand times as much.
        if mark is None or (len(doubtful) == 2 and not decimals.declared):
            index = doubtful[mark] if mark else min(doubtful.values())
            point, comma, _ = self.numerals[index]
            raise self.fault(
                index,
                f"is {float(point):g} if the decimal mark is a point and {float(comma):g} if it is "
                "a comma, and the other numbers do not settle which. Add `decimal: point` or "
                "`decimal: comma` under `data`.",
            )
        if mark in doubtful:
            example = doubtful[mark]
            text, value = self.column.texts[example], float(self.numerals[example].under(mark))
            self.note(f"In {quoted(self.column.name)}, {text} is read as {value:g}.")
        return mark

    def check_unit(self) -> None:
        units = [each.unit for each in self.numerals]
        if not (unit := next(filter(None, units), "")):
            return
        # A bare number among prices or fractions is plain; among percentages or kilos it is not.
        allowed = {unit} if unit == "%" or unit.isalpha() else {unit, ""}
        example = self.column.texts[units.index(unit)]
        for index, each in enumerate(units):
            if each not in allowed and self.column.texts[index] != "0":
                raise self.fault(
                    index,
                    f"is not written like {quoted(example)}. Use one unit throughout, or name the "
                    "column under `data.categories`.",
                )
        meaning = {"%": "is read as a share of 1", "/": "is read as a fraction"}
        said = meaning.get(unit, "is read without its unit")
        self.note(f"In {quoted(self.column.name)}, a value such as {example} {said}.")

    def check_size(self, index: int, spelling: str) -> None:
        digits, _, exponent = spelling.lower().partition("e")
        # Exports hold values as small as a float can be, and those do no harm.
        size = 0 if -400 < float(exponent or 0) < 0 else abs(float(exponent or 0))
        count = sum(map(str.isdigit, digits))
        if excess := limits.DIGITS.excess(count) or limits.EXPONENT.excess(size):
            raise self.fault(index, f"is too long: {excess}")

    def note(self, sentence: str) -> None:
        if self.table.source.file:
            self.table.notes.append(sentence)

    def fault(self, index: int, cause: str) -> ValueError:
        text = self.column.texts[index]
        subject = f"{quoted(text)} in the column {quoted(self.column.name)}"
        return self.table.fault(self.column.first(text), f"{subject} {cause}")
