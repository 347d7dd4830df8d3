"""Missing values, and leaving out the rows that have them."""

import re
from collections.abc import Sequence

from perceptron.data.columns.cells import CellColumn, CellTable
from perceptron.data.columns.numerals import numeral
from perceptron.data.text_matching import folded
from perceptron.engine.arrays import Array
from perceptron.faults import counted, quoted

_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|name\?|null!|num!|ref!|value!|spill!|calc!)")
_DASHES = {"-", "--", "---", "–", "—", "−", "."}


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

    def leave_out(self, table: CellTable) -> None:
        """Leave out each row that lacks a value."""
        for column in [table[index] for index in table.columns]:
            rows, name = self.rows(column), quoted(column.name)
            table.leave_out(rows, "missing", column.name)
            if len(rows) and not len(table):
                cause = f"No row has all of its values: {name} is missing in"
                fix = "Fill it in, or use other columns."
                raise table.fault(int(rows.min()), f"{cause} {counted(len(rows), 'row')}. {fix}")


def _value(text: str) -> float | None:
    found = numeral(text)
    return float(found.point or found.comma) if found and not found.unit else None
