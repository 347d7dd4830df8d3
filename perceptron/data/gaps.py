"""Missing values, and leaving out the rows that have them."""

import re
from collections.abc import Collection, Sequence

from perceptron.data.numerals import numeral
from perceptron.data.table import Table
from perceptron.data.words import folded
from perceptron.faults import counted, quoted

_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|name\?|null!|num!|ref!|value!|spill!|calc!)")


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

    def leave_out(self, table: Table, optional: Collection[int] = ()) -> None:
        """Leave out each row that lacks a value, and each `optional` column that has none."""
        total = len(table)
        for index, column in [(index, table[index]) for index in table.columns]:
            rows, name = column.where([text in self for text in column.texts]), quoted(column.name)
            if len(rows) == total and index in optional:
                table.notes.append(f"The column {name} is empty, and went unused.")
                del table.columns[index]
                continue
            table.leave_out(rows, f"with no value for {name}")
            if len(rows) and not len(table):
                cause = f"No row has all of its values: {name} is missing in"
                fix = "Fill it in, or use other columns."
                raise table.fault(int(rows.min()), f"{cause} {counted(len(rows), 'row')}. {fix}")


def _value(text: str) -> float | None:
    found = numeral(text)
    return float(found.point or found.comma) if found and not found.unit else None
