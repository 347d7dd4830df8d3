"""A column of cells, and which of them have no value."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.faults import Fault, Refusal
from perceptron.read.data.columns.numerals import numeral
from perceptron.read.data.text_matching import category_key, cleaned, folded

_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|name\?|null!|num!|ref!|value!|spill!|calc!)")
_DASHES = {"-", "--", "---", "–", "—", "−", "."}
FEW_CATEGORIES = 12  # so few are categories, however few the rows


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

    @cached_property
    def messages(self) -> list[str]:
        """The texts, folded once for all the words that are sought in them."""
        return list(map(folded, self.texts))

    def where(self, flags: Sequence[bool]) -> Array:
        """The rows whose text is flagged."""
        if not any(flags):
            return self.rows[:0]
        return self.rows.compress(np.array(flags)[self.codes])

    def first(self, text: str) -> int:
        """The first row that holds it."""
        return int(self.where([each == text for each in self.texts]).min())

    def followed_by(self, other: "CellColumn", own_rows: int, other_rows: int) -> "CellColumn":
        floats = None
        if self.floats is not None or other.floats is not None:
            parts = (self.floats, own_rows), (other.floats, other_rows)
            floats = np.concatenate([np.zeros(n) if part is None else part for part, n in parts])
        rows = np.concatenate([self.rows, other.rows + own_rows])
        codes = np.concatenate([self.codes, other.codes + len(self.texts)])
        return CellColumn(self.name, self.texts + other.texts, rows, codes, floats)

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

    def as_categories(self) -> Self:
        """The column with one text for each category, in its commonest spelling and sorted."""
        keys, spellings = list(map(category_key, self.texts)), Counter[str]()
        for text, count in zip(self.texts, self.counts, strict=True):
            spellings[text] += count
        names = {category_key(text): text for text, _ in reversed(spellings.most_common())}
        ordered = sorted(names, key=lambda key: (key.casefold(), key))
        order = {key: code for code, key in enumerate(ordered)}
        codes = np.array([order[key] for key in keys], np.int32)[self.codes]
        return replace(self, texts=[names[key] for key in order], codes=codes)

    def codes_by_row(self, rows: int) -> Array:
        """For each of a table's rows, with −1 where it holds no text."""
        codes = np.full(rows, -1, np.int32)
        codes[self.rows] = self.codes
        return codes


class Gaps:
    """The cells that have no value: empty ones, a spreadsheet's errors and the given markers."""

    def __init__(self, markers: Sequence[str]) -> None:
        self.words = {"", *map(folded, markers)}
        self.numbers = {number for number in map(_value, markers) if number is not None}

    def __contains__(self, text: str) -> bool:
        if (word := text.casefold()) in self.words:
            return True
        if word.startswith("#"):
            return _SPREADSHEET_ERROR.fullmatch(word) is not None
        return bool(self.numbers) and _value(text) in self.numbers  # −999.0 is −999

    def rows(self, column: CellColumn) -> Array:
        """The rows without a value. A dash is a gap among numbers, and a category among words."""
        flags = [text in self for text in column.texts]
        if not _DASHES.isdisjoint(column.texts):
            pairs = list(zip(column.texts, flags, strict=True))
            rest = [text for text, is_gap in pairs if not (is_gap or text in _DASHES)][:200]
            if column.floats is not None or 2 * sum(map(bool, map(numeral, rest))) > len(rest):
                flags = [is_gap or text in _DASHES for text, is_gap in pairs]
        return column.where(flags)


def _value(text: str) -> float | None:
    found = numeral(text)
    return float(found.point or found.comma) if found and not found.unit else None
