"""Where a table lies in a sheet: its header, its columns and its first row."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, takewhile, zip_longest
from pathlib import Path
from statistics import multimode

from perceptron import limits
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.read.data.cells import Gaps, numeral
from perceptron.read.data.table import Record, refusal
from perceptron.read.data.words import cleaned, folded
from perceptron.read.spec.data import Data

COMMENT = re.compile(r"\s*((#+|%+|//)(\s|$)|#(?![\da-fA-F]{6}$)[^\W\d][^/!?]*$)")
"""How one starts. So may a header, such as "# of rooms", but not #N/A or #ff0000."""


def cell_at(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _filled(cells: Sequence[str]) -> list[int]:
    return [place for place, cell in enumerate(cells) if cell]


class Layout:
    """Judged by a sheet's first rows, which go by their lines."""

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
        counts = {at: sum(bool(numeral(cell_at(row, at))) for row in below) for at in self.places}
        self.numeric = {place for place, count in counts.items() if 2 * count >= len(below)}

        header = None if names else self.find_header(data)
        self.has_header = header is not None
        top = self.read_header(header) if header else self.name_columns(names)
        if titles := sum(line < top for line in self.rows):
            self.notes.insert(0, f"{counted(titles, 'line')} above the table went unused.")

    def uncommented(self) -> list[int]:
        """The lines below any comments, with the last comment if it may be their header."""
        lines, rows = list(self.rows), list(self.rows.values())
        if not (count := next((at for at, row in enumerate(rows) if not COMMENT.match(row[0])), 0)):
            return lines
        fits = len(rows[count - 1]) - len(rows[count]) in (0, 1) and any(map(numeral, rows[count]))
        return lines[count - fits :]

    def numbers(self, line: int) -> list[bool]:
        """For each column of numbers, whether this row has one there."""
        return [bool(numeral(cell_at(self.rows[line], place))) for place in self.numeric]

    def words(self, line: int) -> list[str]:
        """Those that this row has above columns of numbers."""
        cells = (cell_at(self.rows[line], place) for place in self.numeric)
        return [cell for cell in cells if cell and not numeral(cell)]

    def has_only_words(self, line: int) -> bool:
        return line in self.wide and not any(map(numeral, self.rows[line]))

    def follows_empty_line(self, line: int) -> bool:
        return line - 1 not in self.rows and line + 1 in self.rows

    def recurs(self, line: int, place: int) -> bool:
        """Whether this cell's text is also a value in its column."""
        own, *below = (list(map(folded, self.rows[each])) for each in self.wide if each >= line)
        return any(cell_at(cells, place) == own[place] and cells != own for cells in below)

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
        if COMMENT.match(cells[0]) and not has_number and line < max(self.rows):
            return True
        has_values = len(cells) >= self.width and has_number and not self.words(line)
        return line < self.full[0] and not has_values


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
