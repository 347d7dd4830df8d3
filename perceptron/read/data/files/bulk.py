"""Large text files, in parallel.

DuckDB reads the cells that are like those in a sample, or Python does if the table is wide. The
sample, and each row that has any other cell, goes the way of a small file's rows, so a file means
the same whatever its size.
"""

import glob
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb
import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.read.data.cells import CellColumn
from perceptron.read.data.files.file_source import FileSource
from perceptron.read.data.files.records import DelimitedText
from perceptron.read.data.inputs import LARGEST
from perceptron.read.data.table import CellTable, Record, refusal
from perceptron.read.data.words import cleaned

_BLOCK = 1 << 20  # bytes
_SAMPLE = 12_000  # cells
_WIDE = 1  # columns for each row, past which DuckDB is slow: it takes time with their square
_GAP = -1.25e300  # stands for a gap, since DuckDB reads the text "nan" as NaN
# In memory, with no extension to fetch or load and nowhere to spill.
_OFF = ("autoinstall_known_extensions", "autoload_known_extensions")
_SETTINGS: dict[str, Any] = dict.fromkeys(_OFF, False) | {"temp_directory": ""}
_PLAIN = r"[-+]?(\d+({0}\d*)?|{0}\d+)([eE][-+]?\d+)?"  # a number, given its decimal mark


class _Plan(NamedTuple):
    """How DuckDB gives a column: numbers, indexes into `known` texts, or text."""

    sql: str
    known: Sequence[str] | None = None
    is_numeric: bool = False


def read_in_bulk(
    source: FileSource, text: DelimitedText, wanted: Collection[int], as_text: Collection[int]
) -> CellTable:
    """From the file as DuckDB can read it: itself, or else a copy with the same lines."""
    with text.file.open() as stream:
        has_line_feeds = b"\n" in stream.read(_BLOCK)
    if text.encoding.lower() in ("utf-8", "utf-8-sig") and has_line_feeds and not text.is_aligned:
        return _Bulk(source, text, text.file.path).read(wanted, as_text)
    with TemporaryDirectory() as folder:
        copy = Path(folder, "copy.csv")
        with text.open() as lines, copy.open("w", encoding="utf-8", newline="\n") as target:
            aligned = (f"{text.single_separated(line.rstrip())}\n" for line in lines)
            target.writelines(aligned if text.is_aligned else iter(lambda: lines.read(_BLOCK), ""))
        return _Bulk(source, text, copy).read(wanted, as_text)


class _Bulk:
    def __init__(self, source: FileSource, text: DelimitedText, file: Path) -> None:
        self.source, self.text, self.file, self.layout = source, text, file, source.layout
        self.gaps, self.width = source.gaps, source.layout.width
        self.has_commas = source.mark == "comma"
        content, start = file.read_bytes(), source.layout.start
        codes = np.frombuffer(content, np.uint8)
        # One line past the limit is enough to refuse the file.
        ends = np.flatnonzero(codes == ord("\n"))[: limits.ROWS.most + start]
        self.breaks = np.concatenate([[-1], ends, [len(content)]])
        lengths = np.diff(self.breaks) - 1 - (codes[self.breaks[1:] - 1] == ord("\r"))
        self.lines = np.flatnonzero(lengths[start - 1 :] > 0) + start  # DuckDB skips empty ones.
        # DuckDB takes 1_000 and +-1 for numbers.
        self.may_mislead = any(content.rfind(sign) > self.breaks[start - 1] for sign in b"_+")

    def read(self, wanted: Collection[int], as_text: Collection[int]) -> CellTable:
        count, source = len(self.lines), self.source
        if excess := limits.ROWS.excess(count) or limits.CELLS.excess(count * self.width):
            raise refusal(source.file, 1, f"{excess} Use a sample of the rows.")
        # Rows from all through the file, with no stride that could hit a pattern, and from its
        # ends, where headings and totals are.
        is_wide, is_odd = self.width > _WIDE * count, np.zeros(count, bool)
        size = min(count, max(1 if is_wide else 30, _SAMPLE // self.width))
        is_odd[np.arange(size) * 2_654_435_761 % max(count, 1)] = is_odd[:3] = is_odd[-8:] = True
        sample = self.split(is_odd)
        plans = {index: self.plan(index, sample, index in as_text) for index in wanted}
        fetched = self.fetch_wide(plans) if is_wide else self.fetch(plans)
        if fetched is None or len(fetched[0]) != count:  # Rows are not one to a line.
            self.check_irregular(count)
            with self.text.open() as stream:
                lines = stream.read().removeprefix("\ufeff").split("\n")[self.layout.start - 1 :]
            return source.tabulate(self.text.split(lines, self.layout.start), wanted)
        *arrays, is_ragged = fetched
        for unread in (is_ragged, *map(self.unread, arrays)):
            is_odd |= unread

        slow = source.tabulate(self.split(is_odd), wanted)
        places, usual = np.searchsorted(self.lines, slow.lines), np.flatnonzero(~is_odd)
        table = CellTable(source, self.lines, {}, slow.left_out, slow.notes)
        for array, (i, plan) in zip(arrays, plans.items(), strict=True):
            table.columns[i] = _merged(slow.columns[i], places, np.ma.getdata(array), usual, plan)
        is_odd[places] = False  # The rest of them are no data.
        table.kept[:] = table.is_data[:] = ~is_odd
        return table

    def check_irregular(self, rows: int) -> None:
        if excess := limits.IRREGULAR_CELLS.excess(rows * self.width):
            fix = "Save it with plain numbers, paired quotes and no line breaks inside cells."
            raise refusal(self.source.file, 1, f"{excess} {fix}")

    def texts(self, lines: Array) -> Iterator[str]:
        with self.file.open("rb") as stream:
            for before, end in zip(self.breaks[lines - 1], self.breaks[lines], strict=True):
                stream.seek(before + 1)
                line = stream.read(end - before - 1).replace(b"\r", b"")
                yield line.decode(errors="replace").removeprefix("\ufeff")

    def split(self, is_chosen: Array) -> list[Record]:
        self.check_irregular(len(lines := self.lines[is_chosen]))
        pairs = zip(lines.tolist(), self.texts(lines), strict=True)
        return [row for line, text in pairs for row in self.text.split([text], line)]

    def plan(self, index: int, sample: Sequence[Record], as_text: bool) -> _Plan:
        place = self.layout.places[index]
        cell, is_plain = f"c{place}", re.compile(_PLAIN.format("," if self.has_commas else r"\."))
        counts = Counter(row[place] for _, row in sample if place < len(row))
        gaps = {text for text in counts if cleaned(text) in self.gaps}
        plain = {text for text in counts if is_plain.fullmatch(cleaned(text))}
        others = sum(counts[text] for text in counts.keys() - plain - gaps)
        rare = counts.total() // 100 + 3
        if not as_text and plain and others <= rare:
            # The swap turns a point among decimal commas into something that does not parse.
            digits = f"replace(replace({cell}, '.', 'x'), ',', '.')" if self.has_commas else cell
            number = f"TRY_CAST({digits} AS DOUBLE)"
            if self.may_mislead:
                misleads = f"contains({cell}, '_') OR contains({cell}, '+-')"
                number = f"CASE WHEN NOT ({misleads}) THEN {number} END"
            gap = f"CASE WHEN ltrim({cell}) IN ({_sql('', *gaps)}) THEN {_GAP} END"
            return _Plan(f"coalesce({number}, {gap})", is_numeric=True)
        # The texts that the sample holds only once tell how many it has missed.
        known = [text for text in counts if "\0" not in text]
        if known and list(counts.values()).count(1) <= rare:
            return _Plan(f"enum_code(TRY_CAST(ltrim({cell}) AS ENUM({_sql(*known)})))", known)
        return _Plan(cell)

    def fetch(self, plans: Mapping[int, _Plan]) -> list[Array] | None:
        """An array for each plan, and then whether each row is short or long."""
        width, last, quote = self.width, self.layout.places[-1], _sql(self.text.quote)
        # Room for a separator at the end of every row, and for one cell too many.
        columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width + 2))
        ragged = f"c{last} IS NULL OR coalesce(c{width} <> '', false) OR c{width + 1} IS NOT NULL"
        expressions = [*(plan.sql for plan in plans.values()), ragged]
        selected = ", ".join(f"{sql} AS r{at}" for at, sql in enumerate(expressions))
        query = f"""
            SELECT {selected} FROM read_csv(
                {_sql(glob.escape(str(self.file.absolute())))}, columns = {{{columns}}},
                delim = {_sql(self.text.separator)}, quote = {quote}, escape = {quote},
                skip = {self.layout.start - 1}, header = false, auto_detect = false,
                hive_partitioning = false, compression = 'none', nullstr = '\x01',
                null_padding = true, strict_mode = false, buffer_size = {4 * _BLOCK}
            )"""
        with duckdb.connect(config=_SETTINGS) as connection, suppress(duckdb.Error):
            connection.execute("SET enable_progress_bar = false")
            return list(map(np.asanyarray, connection.execute(query).fetchnumpy().values()))
        return None

    def fetch_wide(self, plans: Mapping[int, _Plan]) -> list[Array] | None:
        """The same as `fetch`, a row at a time."""
        count, places = len(self.lines), self.layout.places
        numeric = [places[index] for index, plan in plans.items() if plan.is_numeric]
        texts = {places[i]: np.full(count, "", object) for i in plans if not plans[i].is_numeric}
        numbers, is_irregular = np.zeros((count, len(numeric))), np.ones(count, bool)
        starts = plans[0].known  # a note or a repeated header starts as no row of data does
        for row, (_, cells) in enumerate(self.text.split(list(self.texts(self.lines)))):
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
        if cells and self.has_commas:
            cells = joined.replace(".", "x").replace(",", ".").split("\n")
        try:
            return list(map(float, cells))
        except ValueError:
            return [_GAP if cell.lower() in self.gaps.words else float(cell) for cell in cells]

    def unread(self, array: Array) -> Array:
        """The rows whose cell was not read as a number within bounds. Gaps become NaN."""
        unread, values = np.ma.getmaskarray(array), np.ma.getdata(array)
        if values.dtype == float and not (values.min() >= -LARGEST and values.max() <= LARGEST):
            unread = unread | ~((values == _GAP) | (np.abs(values) <= LARGEST))
            values[values == _GAP] = np.nan
        if values.dtype == float and self.gaps.numbers:
            values[np.isin(values, list(self.gaps.numbers))] = np.nan
        return unread


def _sql(*texts: str) -> str:
    """Binding them as parameters instead would make DuckDB import pandas."""
    return ", ".join("'{}'".format(text.replace("'", "''")) for text in texts if "\0" not in text)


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
