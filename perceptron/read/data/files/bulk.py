"""Large text files, in parallel.

DuckDB reads the cells that are like those in a sample, or Python does if the table is wide. The
sample, and each row that has any other cell, goes the way of a small file's rows, so a file means
the same whatever its size.
"""

import glob
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.progress import progress
from perceptron.read.data.columns.cells import CellColumn, refusal
from perceptron.read.data.columns.numeric import LARGEST
from perceptron.read.data.files.data_file import Record
from perceptron.read.data.files.delimited import DelimitedText
from perceptron.read.data.files.file_source import FileSource
from perceptron.read.data.table import CellTable
from perceptron.read.data.text_matching import cleaned

_BLOCK = 1 << 20  # bytes
_SAMPLE = 12_000  # cells
_WIDE = 1  # columns for each row, past which DuckDB is slow: it takes time with their square
_GAP = -1.25e300  # stands for a gap, since DuckDB reads the text "nan" as NaN
# In memory, with no extension to fetch or load and nowhere to spill.
_SETTINGS: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
}
_PLAIN = {
    mark: re.compile(rf"[-+]?(\d+({sign}\d*)?|{sign}\d+)([eE][-+]?\d+)?")
    for mark, sign in {"point": r"\.", "comma": ","}.items()
}


class LineIndex:
    """Where each line from `start` on lies in a file. Empty lines are skipped, as DuckDB does."""

    def __init__(self, file: Path, start: int) -> None:
        self.file, content = file, file.read_bytes()
        codes = np.frombuffer(content, np.uint8)
        # One line past the limit is enough to refuse the file.
        ends = np.flatnonzero(codes == ord("\n"))[: limits.ROWS.most + start]
        self.breaks = np.concatenate([[-1], ends, [len(content)]])
        lengths = np.diff(self.breaks) - 1 - (codes[self.breaks[1:] - 1] == ord("\r"))
        self.numbers = np.flatnonzero(lengths[start - 1 :] > 0) + start
        # DuckDB takes 1_000 and +-1 for numbers.
        self.may_mislead = any(content.rfind(sign) > self.breaks[start - 1] for sign in b"_+")

    def sample(self, count: int) -> Array:
        """Rows from all through the file, and from its ends, where headings and totals are."""
        total = len(self.numbers)
        anywhere = np.arange(count) * 2_654_435_761 % max(total, 1)  # A stride could hit a pattern.
        chosen = {*range(min(total, 3)), *anywhere[:total].tolist(), *range(total)[-8:]}
        return np.array(sorted(chosen), int)

    def read(self, rows: Array) -> list[str]:
        numbers = self.numbers[rows]
        spans = zip(self.breaks[numbers - 1].tolist(), self.breaks[numbers].tolist(), strict=True)
        texts = []
        with self.file.open("rb") as stream:
            for before, end in spans:
                stream.seek(before + 1)
                line = stream.read(end - before - 1).replace(b"\r", b"")
                texts.append(line.decode(errors="replace").removeprefix("\ufeff"))
        return texts


@dataclass(frozen=True)
class _Plan:
    """How DuckDB gives a column: numbers, indexes into `known` texts, or text."""

    sql: str
    known: Sequence[str] | None = None
    is_numeric: bool = False


class Bulk:
    def __init__(self, source: FileSource, text: DelimitedText) -> None:
        self.source, self.text, self.layout = source, text, source.layout
        self.gaps, self.width = source.gaps, source.layout.width
        self.mark = source.decimals.usual or "point"

    def read(self, wanted: Collection[int], as_text: Collection[int]) -> CellTable:
        with _as_utf8(self.text) as file:
            lines = LineIndex(file, self.layout.start)
            count = len(lines.numbers)
            if excess := limits.ROWS.excess(count) or limits.CELLS.excess(count * self.width):
                raise refusal(self.source.file, 1, f"{excess} Use a sample of the rows.")
            is_wide = self.width > _WIDE * count
            sample = lines.sample(max(1 if is_wide else 30, _SAMPLE // self.width))
            rows = self.split(lines, sample)
            plans = {
                index: self.plan(index, rows, index in as_text, lines.may_mislead)
                for index in wanted
            }
            if is_wide:
                fetched = self.fetch_wide(lines, plans)
            else:
                fetched = self.fetch(file, [plan.sql for plan in plans.values()])
            if fetched is None or len(fetched[0]) != count:  # Rows are not one to a line.
                return self.read_row_by_row(count, wanted)
            *arrays, is_irregular = fetched
            for array in arrays:
                is_irregular |= _unread(array)
                if self.gaps.numbers and array.dtype == float:
                    np.putmask(array, np.isin(array, list(self.gaps.numbers)), np.nan)
            is_irregular[sample] = True
            irregular = np.flatnonzero(is_irregular)
            rows = self.split(lines, irregular)

        slow = self.source.tabulate(rows, wanted)
        places = np.searchsorted(lines.numbers, slow.lines)
        usual = np.flatnonzero(~is_irregular)
        columns = {
            index: _merged(slow.columns[index], places, np.ma.getdata(array), usual, plan)
            for array, (index, plan) in zip(arrays, plans.items(), strict=True)
        }
        table = CellTable(self.source, lines.numbers, columns, slow.left_out, slow.notes)
        table.kept[irregular] = False
        table.kept[places] = True
        table.is_data[:] = table.kept
        return table

    def check_irregular(self, rows: int) -> None:
        if excess := limits.IRREGULAR_CELLS.excess(rows * self.width):
            fix = "Save it with plain numbers, paired quotes and no line breaks inside cells."
            raise refusal(self.source.file, 1, f"{excess} {fix}")

    def read_row_by_row(self, count: int, wanted: Collection[int]) -> CellTable:
        self.check_irregular(count)
        with self.text.open() as stream:
            lines = stream.read().removeprefix("\ufeff").split("\n")
        lines[: self.layout.start - 1] = [""] * (self.layout.start - 1)
        return self.source.tabulate(self.text.split(lines), wanted)

    def split(self, lines: LineIndex, chosen: Array) -> list[Record]:
        self.check_irregular(len(chosen))
        pairs = zip(lines.numbers[chosen].tolist(), lines.read(chosen), strict=True)
        return [row for number, text in pairs for row in self.text.split([text], number)]

    def plan(self, index: int, sample: Sequence[Record], as_text: bool, may_mislead: bool) -> _Plan:
        place = self.layout.places[index]
        cell, mark = f"c{place}", self.mark
        cells = [row[place] for _, row in sample if place < len(row)]
        texts = {text: cleaned(text) for text in cells}
        gaps = {text for text, clean in texts.items() if clean in self.gaps}
        plain = {text for text, clean in texts.items() if _PLAIN[mark].fullmatch(clean)}
        others = sum(text not in plain and text not in gaps for text in cells)
        rare = len(cells) // 100 + 3
        if not as_text and plain and others <= rare:
            # The swap turns a point among decimal commas into something that does not parse.
            digits = f"replace(replace({cell}, '.', 'x'), ',', '.')" if mark == "comma" else cell
            number = f"TRY_CAST({digits} AS DOUBLE)"
            if may_mislead:
                misleads = f"contains({cell}, '_') OR contains({cell}, '+-')"
                number = f"CASE WHEN NOT ({misleads}) THEN {number} END"
            gap = f"CASE WHEN ltrim({cell}) IN ({_list({'', *gaps})}) THEN {_GAP} END"
            return _Plan(f"coalesce({number}, {gap})", is_numeric=True)
        # The texts that the sample holds only once tell how many it has missed.
        known = [text for text in texts if "\0" not in text]
        if known and list(Counter(cells).values()).count(1) <= rare:
            return _Plan(f"enum_code(TRY_CAST(ltrim({cell}) AS ENUM({_list(known)})))", known)
        return _Plan(cell)

    def fetch(self, file: Path, expressions: Sequence[str]) -> list[Array] | None:
        """An array for each expression, and then whether each row is short or long."""
        width, last = self.layout.width, self.layout.places[-1]
        # Room for a separator at the end of every row, and for one cell too many.
        columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width + 2))
        ragged = f"c{last} IS NULL OR coalesce(c{width} <> '', false) OR c{width + 1} IS NOT NULL"
        selected = ", ".join(f"{sql} AS r{at}" for at, sql in enumerate([*expressions, ragged]))
        quote = _literal(self.text.quote)
        query = f"""
            SELECT {selected} FROM read_csv(
                {_literal(glob.escape(str(file.absolute())))}, columns = {{{columns}}},
                delim = {_literal(self.text.separator)}, quote = {quote}, escape = {quote},
                skip = {self.layout.start - 1}, header = false, auto_detect = false,
                hive_partitioning = false, compression = 'none', nullstr = '\x01',
                null_padding = true, strict_mode = false, buffer_size = {4 * _BLOCK}
            )"""
        with duckdb.connect(config=_SETTINGS) as connection, ThreadPoolExecutor(1) as pool:
            connection.execute("SET enable_progress_bar = true")
            connection.execute("SET enable_progress_bar_print = false")
            job = pool.submit(lambda: connection.execute(query).fetchnumpy())
            with progress(f"Reading {self.source.origin}", 100) as advance:
                done = 0.0
                while wait([job], timeout=0.1).not_done:
                    step = max(0.0, connection.query_progress() - done)
                    advance(step)
                    done += step
            try:
                return [np.asanyarray(array) for array in job.result().values()]
            except duckdb.Error:
                return None

    def fetch_wide(self, lines: LineIndex, plans: Mapping[int, _Plan]) -> list[Array] | None:
        """The same as `fetch`, a row at a time."""
        count, places = len(lines.numbers), self.layout.places
        numeric = [places[index] for index, plan in plans.items() if plan.is_numeric]
        texts = {places[i]: np.full(count, "", object) for i in plans if not plans[i].is_numeric}
        numbers, is_irregular = np.zeros((count, len(numeric))), np.ones(count, bool)
        starts = plans[0].known  # a note or a repeated header starts as no row of data does
        for row, (_, cells) in enumerate(self.text.split(lines.read(np.arange(count)))):
            if "\n" in (joined := "".join(cells)):
                return None
            fits = joined.strip() and len(cells) > places[-1] and not any(cells[self.width :])
            if fits and (not starts or cells[places[0]] in starts):
                for place, column in texts.items():
                    column[row] = cells[place]
                with suppress(ValueError):
                    numbers[row] = self.numbers([cells[place] for place in numeric])
                    is_irregular[row] = False
        columns = {**texts, **dict(zip(numeric, numbers.T.copy(), strict=True))}
        return [*(columns[places[index]] for index in plans), is_irregular]

    def numbers(self, cells: list[str]) -> list[float]:
        """Raises a ValueError unless each cell is a plain number or a gap."""
        if "_" in (joined := "\n".join(cells)) or not joined.isascii():
            raise ValueError(joined)  # Python would read 1_000, and the digits of any script
        if cells and self.mark == "comma":
            cells = joined.replace(".", "x").replace(",", ".").split("\n")
        try:
            return list(map(float, cells))
        except ValueError:
            return [_GAP if cell.lower() in self.gaps.words else float(cell) for cell in cells]


def _literal(text: str) -> str:
    """Text for SQL. Binding a parameter instead would make DuckDB import pandas."""
    return "'{}'".format(text.replace("'", "''"))


def _list(texts: Collection[str]) -> str:
    return ", ".join(_literal(text) for text in texts if "\0" not in text)


def _unread(array: Array) -> Array:
    """The rows whose cell DuckDB did not read as a number within bounds. Gaps become NaN."""
    unread, values = np.ma.getmaskarray(array), np.ma.getdata(array)
    if values.dtype == float and not (values.min() >= -LARGEST and values.max() <= LARGEST):
        is_gap = values == _GAP
        unread = unread | ~(is_gap | (np.abs(values) <= LARGEST))
        values[is_gap] = np.nan
    return unread


def _merged(slow: CellColumn, places: Array, array: Array, usual: Array, plan: _Plan) -> CellColumn:
    """One column from the rows read one by one, at `places`, and DuckDB's `usual` rows."""
    floats = array if array.dtype == float else None
    if floats is not None:
        is_gap = np.isnan(floats)
        usual = usual[is_gap[usual]] if is_gap.any() else usual[:0]
        texts, codes = [""], np.zeros(len(usual), np.int32)
    elif plan.known and array.dtype != object:
        texts, codes = list(plan.known), array[usual].astype(np.int32)
    else:
        texts, codes = array[usual].tolist(), np.arange(len(usual), dtype=np.int32)
    both = CellColumn.of(slow.name, [*slow.texts, *texts])
    codes = both.codes[np.concatenate([slow.codes, codes + len(slow.texts)])]
    rows = np.concatenate([places, usual], dtype=np.int32)
    return CellColumn(slow.name, both.texts, rows, codes, floats)


@contextmanager
def _as_utf8(text: DelimitedText) -> Iterator[Path]:
    """The file as DuckDB can read it: itself, or else a copy with the same lines."""
    with text.file.open() as stream:
        has_line_feeds = b"\n" in stream.read(_BLOCK)
    if text.encoding.lower() in ("utf-8", "utf-8-sig") and has_line_feeds and not text.is_aligned:
        yield text.file.path
        return
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.csv")
        with text.open() as source, copy.open("w", encoding="utf-8", newline="\n") as target:
            if text.is_aligned:
                target.writelines(f"{text.single_separated(line.rstrip())}\n" for line in source)
            else:
                target.writelines(iter(lambda: source.read(_BLOCK), ""))
        yield copy
