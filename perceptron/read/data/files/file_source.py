"""A table in a file: the rows under its header, without those that are not data."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, takewhile, zip_longest
from pathlib import Path
from statistics import multimode

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.read.data.cells import CellColumn, Gaps, numeral, shown_marks
from perceptron.read.data.dataset import LeftOut, Omission, Provenance
from perceptron.read.data.files.records import DelimitedText, read_sheet
from perceptron.read.data.files.totals import Totals
from perceptron.read.data.table import CellTable, DataFile, Record, RowSource, refusal
from perceptron.read.data.words import cleaned, folded
from perceptron.read.spec.data import Data

_COMMENT = re.compile(r"\s*((#+|%+|//)(\s|$)|#(?![\da-fA-F]{6}$)[^\W\d][^/!?]*$)")
"""How one starts. So may a header, such as "# of rooms", but not #N/A or #ff0000."""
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
        reasons, remarks = layout.lines_without_data(body), defaultdict(list)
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


def all_rows(file: DataFile, *, split_at_spaces: bool = True) -> list[Record]:
    """Every row as it was saved, with its line: titles, header and totals too.

    Of a large text file on disk, only the first megabyte is read.
    """
    data = Data(file=file.path.name)
    if is_workbook(file):
        return read_sheet(file, data, columns=1)[0]
    text = DelimitedText(file, data)
    if text.separator == " " and not split_at_spaces:
        text = DelimitedText(file, data.replace(separator="tab"))
    return list(text.split(text.lines))


def is_workbook(file: DataFile) -> bool:
    """By its first bytes, since exports often bear the wrong extension."""
    with file.open() as stream:
        start = stream.read(4)
    if excess := limits.FILE_BYTES.excess(file.size):
        raise refusal(file.path, 1, f"{excess} Use a sample of the rows.")
    return start in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # as xlsx and ods start, and as xls does


class Layout:
    """Where a table lies in a sheet, judged by its first rows. Those go by their lines."""

    names: list[str]
    places: list[int]  # where each named column stands among a row's cells
    width: int  # a row that has values beyond this many cells is at fault
    start: int  # the first line that may hold data

    def __init__(self, rows: Iterable[Record], names: Sequence[str], data: Data, file: Path):
        self.file, self.rows, self.notes = file, _first_rows(rows, file), list[str]()
        # A row is wide if it has two values, and full if it reaches as far as most do.
        filled = {line: _filled(self.rows[line]) for line in self.uncommented()}
        self.wide = [line for line, places in filled.items() if len(places) > 1]
        if not self.wide:
            cause = "No row has two values, but a table needs an input and a target."
            raise refusal(file, min(self.rows), f"{cause} Check `data.separator`.")
        end = max(multimode(filled[line][-1] for line in self.wide))
        self.full = [line for line in self.wide if filled[line][-1] >= end]
        self.width = max(*multimode(len(self.rows[line]) for line in self.wide), end + 1)
        used = {place for line in self.full for place in filled[line] if place < self.width}
        self.places = list(range(min(used, default=0), max(used, default=0) + 1))
        below = [self.rows[line] for line in self.full[1:12] or self.full]
        counts = {at: sum(bool(numeral(_cell_at(row, at))) for row in below) for at in self.places}
        self.numeric = {place for place, count in counts.items() if 2 * count >= len(below)}

        header = None if names else self.find_header(data)
        self.has_header = header is not None
        top = self.read_header(header) if header else self.name_columns(names)
        if titles := sum(line < top for line in self.rows):
            self.notes.insert(0, f"{counted(titles, 'line')} above the table went unused.")

    def uncommented(self) -> list[int]:
        """The lines below any comments, with the last comment if it may be their header."""
        lines, rows = list(self.rows), list(self.rows.values())
        count = next((at for at, row in enumerate(rows) if not _COMMENT.match(row[0])), 0)
        if not count:
            return lines
        fits = len(rows[count - 1]) - len(rows[count]) in (0, 1) and any(map(numeral, rows[count]))
        return lines[count - fits :]

    def numbers(self, line: int) -> list[bool]:
        """For each column of numbers, whether this row has one there."""
        return [bool(numeral(_cell_at(self.rows[line], place))) for place in self.numeric]

    def words(self, line: int) -> list[str]:
        """Those that this row has above columns of numbers."""
        cells = (_cell_at(self.rows[line], place) for place in self.numeric)
        return [cell for cell in cells if cell and not numeral(cell)]

    def has_only_words(self, line: int) -> bool:
        return line in self.wide and not any(map(numeral, self.rows[line]))

    def follows_empty_line(self, line: int) -> bool:
        return line - 1 not in self.rows and line + 1 in self.rows

    def recurs(self, line: int, place: int) -> bool:
        """Whether this cell's text is also a value in its column."""
        own, *below = (list(map(folded, self.rows[each])) for each in self.wide if each >= line)
        return any(_cell_at(cells, place) == own[place] and cells != own for cells in below)

    def headings_below(self, top: int) -> list[int]:
        """The rows that follow with words where the data has numbers."""
        below = (line for line in self.wide if line > top)
        if not self.numeric:  # Among words, only the empty line below a title tells.
            return list(takewhile(self.follows_empty_line, below))
        return list(takewhile(lambda line: self.words(line) and not any(self.numbers(line)), below))

    def find_header(self, data: Data) -> int | None:
        first, target = self.full[0], data.target
        if not target:
            return self.guess_header(Gaps(data.missing))
        if target.isdecimal():
            # A number too large to count a column may be a column's name, such as a year.
            is_name = float(target) > len(self.places) and target in self.rows[first]
            return first if is_name and self.words(first) else None
        wanted, names = folded(target), {n: list(map(folded, self.rows[n])) for n in self.wide}
        if line := next((each for each in self.full + self.wide if wanted in names[each]), None):
            is_data = line > first and not self.has_only_words(line)
            if self.words(line) or not (is_data or self.recurs(line, names[line].index(wanted))):
                # A title may hold the target's name too, but the header is nearer the data.
                return max(n for n in [line, *self.headings_below(line)] if wanted in names[n])
            cause = f"{quoted(target)} is a value on line {line}, not a column's name."
            raise SpecError(("data", "target"), f"{cause} Give the column's name or number.")
        hint = suggestion(target, filter(None, self.rows[first]))
        if self.numeric and not self.words(first):
            hint = "It has no header: give the column's number, or name them all in `columns`."
        cause = f"{self.file.name} has no column {quoted(target)}. {hint}"
        raise SpecError(("data", "target"), cause)

    def guess_header(self, gaps: Gaps) -> int | None:
        """With no target named, the first full row is the header if it cannot be data."""
        line = self.full[0]
        for heading in self.headings_below(line) if self.words(line) else []:
            # An empty line sets a title apart, and names do not recur as values.
            is_apart = self.follows_empty_line(heading) and heading in self.full
            if is_apart and not self.recurs(heading, _filled(self.rows[heading])[-1]):
                line = heading
        cells = self.rows[line]
        texts = [at for at, cell in enumerate(cells) if cell not in gaps and not numeral(cell)]
        has_words = not self.numeric.isdisjoint(texts)
        if not has_words and (not texts or self.recurs(line, texts[-1])):
            # Names just above are a header that is too short, not a title to pass over.
            if self.has_only_words(line - 1):
                return line - 1
            self.notes.append("The file has no header, so its columns are named by number.")
            return None
        if not any(numeral(cell) for cell in cells if cell not in gaps):
            return line
        cause = "This line could be the header or a row of data. Set `data.target` to the name of"
        fix = "the column to predict, or to its number if there is no header."
        raise refusal(self.file, line, f"{cause} {fix}")

    def whole_header(self, line: int) -> tuple[int, int, list[str]]:
        """A header's first line, its last, and its names. It has two lines where a heading spans
        several columns, as "Quizzes" does above Q1 and Q2."""
        top = line if line + 1 in self.headings_below(line) else line - 1
        if top < line and not self.has_only_words(top):
            return line, line, self.rows[line]
        pairs = list(zip_longest(self.rows[top], self.rows[top + 1], fillvalue=""))
        groups: list[str] = []  # A heading runs on over the empty cells to its right.
        for above, _ in pairs:
            groups.append(above or "".join(groups[-1:]))
        sizes = Counter(group for group, (_, below) in zip(groups, pairs, strict=True) if below)
        if not any(group and size > 1 for group, size in sizes.items()):
            return line, line, self.rows[line]
        names, uses = [], Counter(self.rows[top + 1])
        for group, (above, below) in zip(groups, pairs, strict=True):
            name = (below or above) if sizes[group] > 1 or top < line else (above or below)
            names.append(f"{group} {below}".strip() if below and uses[below] > 1 else name)
        return top, top + 1, names

    def read_header(self, line: int) -> int:
        """Gives the table's top line, as `name_columns` does."""
        top, line, cells = self.whole_header(line)
        self.refuse_data_above(top)
        below = [self.rows[each] for each in self.wide if each > line]
        spare = {len(row) - len(cells) for row in below}
        is_numbered = all(row[-1] and row[0] == str(n) for n, row in enumerate(below, 1))
        if spare == {1} and len(below) > 1 and is_numbered:
            cells = ["", *cells]  # R's write.table leaves no cell in the header for row numbers.
        elif spare == {-1} and cells[0] == "#":
            cells = cells[1:]  # NumPy's savetxt sets a # before the names.
        self.names, self.places, self.width = list(filter(None, cells)), _filled(cells), len(cells)
        self.start = next((each for each in self.rows if each > line), line + 1)
        if unnamed := {at for row in below for at in _filled(row[: self.width]) if not cells[at]}:
            self.notes.append(f"{counted(len(unnamed), 'column')} without a name went unused.")
        return top

    def refuse_data_above(self, top: int) -> None:
        """One row of numbers may be full marks or weights, but not if its words recur below."""
        above = [n for n in self.full if n < top and self.numeric and all(self.numbers(n))]
        for line in above:
            filled = _filled(self.rows[line])
            recurs = all(at in self.numeric or self.recurs(line, at) for at in filled)
            if len(above) > 2 or (len(filled) == len(self.places) and recurs):
                cause = f"This row looks like data, but stands above the header, on line {top}."
                raise refusal(self.file, line, f"{cause} Move the header up, or delete the row.")

    def name_columns(self, names: Sequence[str]) -> int:
        if names and len(names) != len(self.places):
            cause = f"`columns` has {counted(len(names), 'name')}, but {self.file.name} has"
            count = counted(len(self.places), "column")
            raise SpecError(("data", "columns"), f"{cause} {count}. Name each one.")
        self.names = list(names) or [str(index + 1) for index in range(len(self.places))]
        self.start = top = next(line for line in self.rows if not self.is_title(line))
        # So pandas names its columns, but a row of data could count upwards too.
        if len(cells := self.rows[top]) > 2 and cells == list(map(str, range(len(cells)))):
            fix = "If it is a header, delete it."
            self.notes.append(f"Line {top} (0, 1, 2, …) is read as data. {fix}")
        return top

    def is_title(self, line: int) -> bool:
        cells, has_number = self.rows[line], any(self.numbers(line))
        if _COMMENT.match(cells[0]) and not has_number and line < max(self.rows):
            return True
        has_values = len(cells) >= self.width and has_number and not self.words(line)
        return line < self.full[0] and not has_values

    def lines_without_data(self, body: Sequence[Record]) -> dict[int, Omission]:
        """The lines that are not data, each with its reason."""
        reasons: dict[int, Omission] = {}
        for line, cells in reversed(body[-20:]):
            if _FOOTNOTE.match((words := _words(cells) or [""])[0]):
                reasons[line] = "note"
            elif len(words) > 1:
                break
        for line, _ in takewhile(lambda row: self.is_units(row[1]), body[:3]):
            reasons[line] = "units"
        names = list(map(folded, self.names))
        is_named = self.has_header or not names[0].isdecimal()
        for line, cells in body:
            label = _cell_at(cells, self.places[0])
            if is_named and folded(label) == names[0] and _words(cells) == names:
                reasons[line] = "header"
            elif _COMMENT.match(cells[0]):
                # It is data if it is as wide as the table, and has a number where others do.
                numbers = [numeral(_cell_at(cells, place).strip()) for place in self.numeric]
                if len(cells) != self.width or (numbers and not any(numbers)):
                    reasons[line] = "note"
        return reasons

    def is_units(self, cells: Sequence[str]) -> bool:
        """Words over columns of numbers, such as "kg", or Canvas's "Manual Posting".

        A pupil may be "absent" throughout, so one word counts only where the first cell is empty.
        """
        texts = _words([cell for place, cell in enumerate(cells) if place in self.numeric])
        if any(numeral(text) or re.fullmatch(r"\?|n/?a|\W*\d\w*", text) for text in texts):
            return False
        return len(set(texts)) > 1 or (bool(texts) and not _words(cells[: self.places[0] + 1]))


def _first_rows(records: Iterable[Record], file: Path) -> dict[int, list[str]]:
    """Those that are not empty, by line."""
    rows, seen = {}, 0
    for line, cells in islice((row for row in records if cleaned("".join(row[1]))), 300):
        if any(cells := list(map(cleaned, cells))):
            rows[line] = cells
        if excess := limits.COLUMNS.excess(len(_filled(cells))):
            raise refusal(file, line, f"{excess} Keep only the columns that you need.")
        if (seen := seen + len(cells)) > 20_000 and len(rows) > 12:
            break
    if not rows:
        raise refusal(file, 1, "The file is empty. Save the table again.")
    return rows


def _cell_at(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _filled(cells: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell]


def _words(cells: Sequence[str]) -> list[str]:
    return list(filter(None, (folded(cleaned(cell)) for cell in cells)))
