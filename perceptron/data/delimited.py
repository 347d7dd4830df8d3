"""Delimited text as rows of cells, each with its true line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from statistics import mode
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TextIO

from perceptron import limits
from perceptron.data.numerals import numeral
from perceptron.data.table import Row, refusal
from perceptron.faults import SpecError, quoted
from perceptron.spec.data import Data

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
# Those that spreadsheets save. Offered all that it knows, chardet reads a lone ° as Urdu.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5hkscs"),
]
_EVIDENCE = 1 << 17  # bytes
_WIDE_GAP = re.compile(r"\s{2,}|\t")
_QUOTED = re.compile(r'"[^"]*"')
_COMMA_IN_CELL = re.compile(r"(?<![^;\t])([^,;\t]*\d),(?=\d[^,;\t]*(?![^;\t]))")


class TextFile:
    """A text file's encoding, its separator and its first lines, which are all of a small file."""

    def __init__(self, file: Path, data: Data) -> None:
        self.file = file
        self.encoding = data.encoding or _encoding(file)
        self.notes = []
        if not (data.encoding or self.encoding.lower().startswith("utf")):
            self.notes.append(f"The text is read as {self.encoding}; `data.encoding` changes that.")
        with self.open() as stream:
            lines = stream.read(2 * limits.LINE.most).removeprefix("\ufeff").split("\n")
            self.is_large = bool(stream.read(1))
        if self.is_large and len(lines.pop()) > limits.LINE.most:
            most = f"{limits.LINE.most:,} {limits.LINE.of}"
            raise refusal(file, len(lines) + 1, f"This line is past the limit of {most}.")

        # Excel reads a first line such as `sep=;` as the separator.
        if hint := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0], re.IGNORECASE):
            lines[0] = ""
        named = _SEPARATORS.get(data.separator or "")
        self.separator = named or (hint[1] if hint else _separator(lines))
        self.is_aligned = self.separator == " " or (
            self.separator == "\t" and _has_runs_of_tabs(lines[:1000])
        )
        self.lines = lines

    @cached_property
    def usual_words(self) -> int:
        return mode([len(words) for line in self.lines[:1000] if (words := line.split())] or [0])

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with self.file.open(encoding=self.encoding, errors="replace") as stream:
                yield stream
        except (LookupError, UnicodeError):
            cause = f"The file cannot be read as {quoted(self.encoding)}."
            raise SpecError(("data", "encoding"), f"{cause} Try utf-8 or windows-1252.") from None

    def split(self, lines: Sequence[str], first: int = 1) -> Iterator[Row]:
        """The rows in these lines. A quote that does not close properly spoils only its line."""
        if self.is_aligned:
            lines = list(map(self.closed_up, lines))
        done = 0
        while done < len(lines):
            start = done
            rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
            reader = csv.reader(rest, delimiter=self.separator, skipinitialspace=True, strict=True)
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if end > done + 1 and (rows := self.swallowed(lines[done:end], len(cells))):
                        yield from enumerate(rows, first + done)
                    else:
                        yield first + done, cells
                    done = end
            except csv.Error:
                yield first + done, self.split_loosely(lines[done])
                done += 1

    def swallowed(self, lines: Sequence[str], width: int) -> list[list[str]]:
        """The rows that two stray quotes have made into one, or none if it is a cell of prose."""
        rows = list(map(self.split_loosely, lines))
        kinds = {tuple(numeral(cell.strip()) is not None for cell in row) for row in rows if row}
        if any(len(kind) != width for kind in kinds):
            return []
        # Prose holds commas, so there each line must also have its numbers in the same places.
        are_alike = len(kinds) == 1 and any(*kinds)
        return rows if are_alike or self.separator == "\t" else []

    def split_loosely(self, line: str) -> list[str]:
        if line.count('"') % 2 or len(line) > csv.field_size_limit():
            return [cell.strip(' "') for cell in line.split(self.separator)]
        return next(csv.reader([line], delimiter=self.separator, skipinitialspace=True))

    def closed_up(self, line: str) -> str:
        """A line of an aligned file with one separator between its cells."""
        if self.separator == "\t":
            return "\t".join(filter(str.strip, line.split("\t")))
        cells = line.split()
        if len(cells) > self.usual_words and '"' not in line:
            # Where wider gaps part the columns, a single space lies within a name.
            phrases = _WIDE_GAP.split(line.strip())
            if len(phrases) == self.usual_words:
                cells = [f'"{each}"' if " " in each else each for each in phrases]
        return " ".join(cells)


def database(threads: int | None = None) -> "DuckDBPyConnection":
    """DuckDB in memory, with no extension to fetch or load and nowhere to spill."""
    import duckdb

    settings: dict[str, str | bool | int | float | list[str]] = {
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "temp_directory": "",
    }
    if threads:
        settings["threads"] = threads
    return duckdb.connect(config=settings)


def literal(text: object) -> str:
    """Text for SQL. Binding a parameter instead would make DuckDB import pandas."""
    return "'{}'".format(str(text).replace("'", "''"))


def _encoding(file: Path) -> str:
    """Judged where the file first differs from ASCII, however far in that is."""
    with file.open("rb") as stream:
        while (block := stream.read(_EVIDENCE)).isascii() and not _is_wide(block):
            if not block:
                return "utf-8"
        block += stream.read(_EVIDENCE // 2)
    import chardet

    if encoding := chardet.detect(block, include_encodings=_ENCODINGS)["encoding"]:
        return encoding
    raise refusal(file, 1, "This is neither text nor a workbook. Save it as CSV or xlsx.")


def _is_wide(block: bytes) -> bool:
    """UTF-16 without a byte-order mark passes for ASCII, with a zero for every other byte."""
    return b"\0" in block and 4 * block.count(0) > len(block)


def _separator(lines: Sequence[str]) -> str:
    """DuckDB's verdict. It is shown no titles, footnotes or decimal commas, which mislead it."""
    from duckdb import Error

    lines = [line for line in lines if line.strip()][:90]
    body = lines[len(lines) // 3 : len(lines) - len(lines) // 4]
    sample = "".join(f"{_without_commas_in_cells(line[:2000])}\n" for line in body)
    with TemporaryDirectory() as folder, database(threads=1) as connection:
        (copy := Path(folder, "sample.csv")).write_text(sample, "utf-8", "replace")
        options = "all_varchar = true, null_padding = true, comment = '', quote = ''"
        query = f"SELECT Delimiter, len(Columns) FROM sniff_csv({literal(copy)}, {options})"
        try:
            [(separator, columns)] = connection.execute(query).fetchall()
        except Error:
            cause = "Cannot tell what separates the columns. Add `separator`, such as `comma`."
            raise SpecError(("data", "file"), cause) from None
    return str(separator) if columns > 1 else " "


def _without_commas_in_cells(line: str) -> str:
    line = _QUOTED.sub("text", line)
    if "\t" in line:
        line = line.replace(", ", " ")
    return _COMMA_IN_CELL.sub(r"\1.", line) if ";" in line or "\t" in line else line


def _has_runs_of_tabs(lines: Sequence[str]) -> bool:
    """Whether runs of tabs line the columns up: complete rows then end in different places."""
    shapes = []
    for cells in (line.split("\t") for line in lines):
        if filled := [index for index, cell in enumerate(cells) if cell.strip()]:
            shapes.append((len(filled), filled[-1], len(cells)))
    counts = Counter(count for count, _, _ in shapes)
    if not counts or counts.most_common(1)[0][0] != (complete := max(counts)):
        return False
    _, ends, lengths = zip(*(shape for shape in shapes if shape[0] == complete), strict=True)
    return len(set(ends)) > 1 and len(set(lengths)) > 1
