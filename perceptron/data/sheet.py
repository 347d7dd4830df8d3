"""A table in a file."""

from collections.abc import Collection, Iterable
from itertools import chain, islice
from pathlib import Path

from perceptron import limits
from perceptron.data.delimited import TextFile
from perceptron.data.gaps import Gaps
from perceptron.data.layout import find_layout
from perceptron.data.numerals import Notation
from perceptron.data.rows import tabulate
from perceptron.data.source import Source
from perceptron.data.table import Row, Table, refusal
from perceptron.spec.data import Data

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how xlsx and ods start, and how xls does


class Sheet(Source):
    def __init__(self, file: Path, data: Data) -> None:
        self.file, self.data, self.origin = file, data, file.name
        self.text: TextFile | None = None
        if _is_workbook(file):
            from perceptron.data.workbook import read_sheet

            self.cells, self.notes = read_sheet(file, data)
        else:
            self.text = TextFile(file, data)
            self.notes = self.text.notes

        self.layout = find_layout(self.head(), data, file)
        self.names = self.layout.names
        self.is_numbered = not (self.layout.has_header or data.columns)
        last = len(self.names) - 1
        self.targets = [self.find(data.target, ("data", "target")) if data.target else last]
        body = (cells for line, cells in self.head() if line >= self.layout.start)
        sample = list(islice(chain.from_iterable(body), 5_000))
        self.notation = Notation(data.decimal, self.text.separator if self.text else "", sample)

    def head(self) -> Iterable[Row]:
        return self.text.split(self.text.lines) if self.text else self.cells

    def read(self, wanted: Collection[int], as_text: Collection[int]) -> Table:
        if self.text and self.text.is_large:
            from perceptron.data.bulk import Bulk

            bulk = Bulk(self.text, self.layout, self.notation, Gaps(self.data.missing))
            table = bulk.read(wanted, as_text)
        else:
            table = tabulate(self.head(), self.layout, wanted, self.file)
        if not len(table):
            cause = "There are no rows under the header. Save the whole table."
            raise refusal(self.file, max(1, self.layout.start - 1), cause)
        table.notes[:0] = self.notes + self.layout.notes
        return table


def _is_workbook(file: Path) -> bool:
    """By its first bytes, since exports often bear the wrong extension."""
    try:
        with file.open("rb") as stream:
            start = stream.read(4)
    except OSError as error:
        raise refusal(file, 1, f"Cannot open the file: {error.strerror}.") from None
    if excess := limits.FILE_BYTES.excess(file.stat().st_size):
        raise refusal(file, 1, f"{excess} Use a sample of the rows.")
    return start in _WORKBOOKS
