"""A table in a file: the rows under its header, without those that are not data."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted
from perceptron.read.data.cells import CellColumn, numeral, shown_marks
from perceptron.read.data.dataset import LeftOut, Omission, Provenance
from perceptron.read.data.files.layout import COMMENT, Layout, cell_at
from perceptron.read.data.files.records import DelimitedText, is_workbook, read_sheet
from perceptron.read.data.files.records import all_rows as all_rows
from perceptron.read.data.files.totals import Totals
from perceptron.read.data.table import CellTable, DataFile, Record, RowSource, refusal
from perceptron.read.data.words import cleaned, folded
from perceptron.read.spec.data import Data

_FOOTNOTE = re.compile(r"(#|\*+|†) |```|(source|notes?|quelle|fuente) ?:")


class FileSource(RowSource):
    file: Path

    def __init__(self, file: DataFile, data: Data, *, is_test: bool = False) -> None:
        self.is_test = is_test
        self.text = text = None if is_workbook(file) else DelimitedText(file, data)
        self.cells, self.notes = ([], text.notes) if text else read_sheet(file, data)
        names = data.columns or (text.declared_names if text else [])
        self.layout = layout = Layout(self.head(), names, data, file.path)
        origin, test_name = file.path.name, data.test_file and Path(data.test_file).name
        provenance = Provenance("file", origin, test_file=test_name)
        super().__init__(data, origin, provenance, layout.names, [len(layout.names) - 1])
        self.file, self.is_numbered = file.path, not (layout.has_header or names)
        if data.target:
            self.targets = [self.find(data.target, ("data", "target"))]
        body = (cells for line, cells in self.head() if line >= layout.start)
        sample = set(islice(chain.from_iterable(body), 5_000))
        shown = [*shown_marks(numeral(cell.strip()) for cell in sample)]
        self.mark = data.decimal or (shown[0] if len(shown) == 1 else None)
        self.separator = text.separator if text else ""

    def head(self) -> Iterable[Record]:
        return self.text.split(self.text.lines) if self.text else self.cells

    def read(self, wanted: Collection[int], as_text: Collection[int]) -> CellTable:
        # Totals are told by the same columns whichever the spec uses: their labels stand on the
        # left, and results on the right.
        every = range(len(self.names))
        telling = sorted({*every[:8], *every[-3:], *self.targets})
        needed = dict.fromkeys([*wanted, *telling])
        if self.text and self.text.is_large:
            from perceptron.read.data.files.bulk import read_in_bulk

            table = read_in_bulk(self, self.text, needed, as_text)
        else:
            table = self.tabulate(self.head(), needed)
        table.leave_out(self.totals(table.part(telling)), "summary")
        table.columns = {index: table.columns[index] for index in wanted}
        if not len(table):
            cause = "There are no rows under the header. Save the whole table."
            raise refusal(self.file, max(1, self.layout.start - 1), cause)
        table.notes[:0] = self.notes + self.layout.notes
        return table

    def tabulate(self, rows: Iterable[Record], wanted: Iterable[int]) -> CellTable:
        """The `wanted` columns of every row that is data."""
        layout = self.layout
        body = [row for row in rows if row[0] >= layout.start and cleaned("".join(row[1]))]
        if excess := limits.IRREGULAR_CELLS.excess(len(body) * layout.width):
            raise refusal(self.file, 1, f"{excess} Delete the columns that you do not need.")
        reasons, remarks = _lines_without_data(body, layout), defaultdict(list)
        body = [row for row in body if row[0] not in reasons]
        for line, cells in body:
            text = "".join(cells)
            if len(cells) <= layout.places[-1]:
                remarks["too few cells, so the last columns count as empty"].append(line)
            if "\n" in text:
                remarks["a line break inside quotes"].append(line)
            if "\ufffd" in text:
                remarks["unreadable characters, which `data.encoding` may mend"].append(line)
            if len(cells) < layout.width:
                cells += [""] * (layout.width - len(cells))
            elif extra := next(filter(cleaned, cells[layout.width :]), ""):
                cause = f"This row has more cells than the table has columns: {quoted(extra)} comes"
                cause += f" after the last, {quoted(self.names[-1])}. Put quotes round a value that"
                raise refusal(self.file, line, f"{cause} holds the separator.")
        table = CellTable(self, np.array([line for line, _ in body], int), {})
        for index in wanted:
            place = layout.places[index]
            table.columns[index] = CellColumn.of(self.names[index], [row[place] for _, row in body])
        for reason in dict.fromkeys(reasons[line] for line in sorted(reasons)):
            lines = sorted(line for line in reasons if reasons[line] == reason)
            table.left_out.append(LeftOut(reason, len(lines), tuple(lines[:5])))
        for remark, lines in remarks.items():
            count = counted(len(lines), "row")
            table.notes.append(f"{count} had {remark}; the first is on line {lines[0]}.")
        return table

    def totals(self, table: CellTable) -> Array:
        if self.data.totals is not None and not self.is_test:
            if unknown := set(self.data.totals).difference(table.lines.tolist()):
                cause = f"Line {min(unknown)} of {self.origin} is no row of its table."
                raise SpecError(("data", "totals"), cause)
            return np.flatnonzero(np.isin(table.lines, self.data.totals))
        totals = Totals(table)
        if totals.doubtful and self.data.totals is None:
            sure, row = table.lines[totals.found].tolist(), totals.doubtful[0]
            raise table.fault(
                row,
                "This row could be data, or a total of the other rows. If it is a total, delete it "
                f"or write `totals: {sorted([*sure, int(table.lines[row])])}` under `data`. If it "
                f"is data, write `totals: {sure}`.",
            )
        return np.flatnonzero(totals.found)


def _lines_without_data(body: Sequence[Record], layout: Layout) -> dict[int, Omission]:
    """The lines that are not data, each with its reason."""
    reasons: dict[int, Omission] = {}
    for line, cells in reversed(body[-20:]):
        if _FOOTNOTE.match((words := _words(cells) or [""])[0]):
            reasons[line] = "note"
        elif len(words) > 1:
            break
    for line, _ in takewhile(lambda row: _is_units(row[1], layout), body[:3]):
        reasons[line] = "units"
    names = list(map(folded, layout.names))
    is_named = layout.has_header or not names[0].isdecimal()
    for line, cells in body:
        label = cell_at(cells, layout.places[0])
        if is_named and folded(label) == names[0] and _words(cells) == names:
            reasons[line] = "header"
        elif COMMENT.match(cells[0]):
            # It is data if it is as wide as the table, with a number where the others have theirs.
            numbers = [numeral(cell_at(cells, place).strip()) for place in layout.numeric]
            if len(cells) != layout.width or (numbers and not any(numbers)):
                reasons[line] = "note"
    return reasons


def _words(cells: Sequence[str]) -> list[str]:
    return list(filter(None, (folded(cleaned(cell)) for cell in cells)))


def _is_units(cells: Sequence[str], layout: Layout) -> bool:
    """Words over columns of numbers, such as "kg", or Canvas's "Manual Posting".

    A pupil may be "absent" throughout, so one word counts only where the first cell is empty.
    """
    texts = _words([cell for place, cell in enumerate(cells) if place in layout.numeric])
    if any(numeral(text) or re.fullmatch(r"\?|n/?a|\W*\d\w*", text) for text in texts):
        return False
    return len(set(texts)) > 1 or (bool(texts) and not _words(cells[: layout.places[0] + 1]))
