"""Whether a file would publish a private one: as a copy, or as a table with the same rows.

Either may lie inside a document or an archive. A PDF, a picture and a script are not read.
"""

import html
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib import import_module
from io import BytesIO
from itertools import groupby
from pathlib import Path

from perceptron.cache import Cache
from perceptron.faults import Refusal, quoted
from perceptron.read.spec.files import DISK, Reader

TEXT_TABLES = {".csv", ".tsv", ".tab", ".dat", ".data", ".arff"}
WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".numbers"}

_TABLES = {*TEXT_TABLES, *WORKBOOKS, ".txt"}
_DOCUMENTS = {".xml", ".html", ".htm", ".xhtml", ".md", ".tex", ".json", ".jsonl", ".ipynb"}
_ZIPS = {".zip", ".docx", ".docm", ".pptx", ".odt", ".odp", ".epub"}
_COMPRESSED = {".gz": "gzip", ".tgz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_READ = {*_TABLES, *_DOCUMENTS, *_ZIPS, *_COMPRESSED, ".tar"}
_SOUGHT, _FEWEST_FOUND = 50, 4  # rows; the few rows of 0s and 1s are in many a table
_MOST_SHEETS, _MOST_UNPACKED, _DEEPEST = 20, 50_000_000, 3  # bytes are of one file in an archive
# A row ends with a table's row or a JSON record, or else with a line or a paragraph.
_ROW_ENDS = (r"</(?:\w+:)?(?:tr|table-row)>|[}\]]", r"\n|</(?:\w+:)?p>|<(?:\w+:)?br\b[^<>]*>")
_CELL_END = r"</(?:\w+:)?(?:p|t[dh])>|<\w+:tab\b[^<>]*>"

Row = frozenset[str | float]


def private_link(name: str) -> str:
    cause = f"{quoted(name)} holds a lesson's private data, and this link would publish it."
    return f"{cause} Remove the link, or write `publish: yes` under that lesson's `data`."


class PrivateFile:
    """It is known by its rows, so that the list that it was made from is known too."""

    def __init__(self, path: Path, reader: Reader = DISK, store: Cache | None = None) -> None:
        self.path, self._reader, self._store = path, reader, store

    def is_in(self, file: Path) -> bool:
        with suppress(OSError, ValueError, Refusal):
            if file.suffix.lower() not in _READ and self._size(file) != self._size(self.path):
                return False
            if self._store is None:
                return self._is_in(file, self._reader.read_bytes(file))
            key = f"holds {[(each.name, self._store.digest(each)) for each in (file, self.path)]}"
            if (held := self._store.get(key)) is None:
                held = b"yes" if self._is_in(file, self._reader.read_bytes(file)) else b"no"
                self._store.put(key, held)
            return held == b"yes"
        return False

    def _is_in(self, file: Path, content: bytes, depth: int = 0) -> bool:
        if len(content) == self._size(self.path) and content == self._reader.read_bytes(self.path):
            return True
        if (suffix := file.suffix.lower()) in _TABLES:
            return any(map(self._is_among, _sheets(file, content)))
        if suffix in _DOCUMENTS:
            return any(map(self._is_written_out, _tables_in(content.decode(errors="replace"))))
        members = _unpacked(file, content) if depth < _DEEPEST else ()
        return any(self._is_in(*member, depth + 1) for member in members)

    def _is_among(self, rows: list[Row]) -> bool:
        """Whether most rows of the shorter table are in both, perhaps with more columns there."""
        return any(_has_most(rows, own, min(len(own), len(rows))) for own in self._sought)

    def _is_written_out(self, lines: list[Row]) -> bool:
        """A handout is full of small numbers, so this takes more: most rows, of three words."""
        worded = ([_words(" ".join(map(str, row))) for row in own] for own in self._sought)
        return any(
            2 * len(lines) > len(own) and _has_most(lines, [r for r in own if len(r) > 2], len(own))
            for own in worded
        )

    def _size(self, file: Path) -> int:
        return file.stat().st_size if self._reader is DISK else len(self._reader.read_bytes(file))

    @cached_property
    def _sought(self) -> list[list[Row]]:
        if self.path.suffix.lower() in (".yaml", ".yml"):  # a spec whose answers are hidden
            return []
        content = None if self._reader is DISK else self._reader.read_bytes(self.path)
        return [rows[:_SOUGHT] for rows in _sheets(self.path, content)]


def _has_most(rows: list[Row], sought: list[Row], count: int) -> bool:
    found = sum(any(own <= row for row in rows) for own in sought)
    return found >= _FEWEST_FOUND and 2 * found > count


def _unpacked(file: Path, content: bytes) -> Iterator[tuple[Path, bytes]]:
    """As much as can be read of each file in an archive. An office document is a zip of XML."""
    import tarfile  # like the codecs, only if there is an archive

    packed, suffix = BytesIO(content), file.suffix.lower()
    with suppress(Exception):  # each format has errors of its own for a damaged file
        if suffix in _ZIPS:
            for name in (archive := zipfile.ZipFile(packed)).namelist():
                with suppress(Exception):
                    yield Path(name), archive.open(name).read(_MOST_UNPACKED)
        elif suffix in (".tar", *_COMPRESSED) and tarfile.is_tarfile(BytesIO(content)):
            with tarfile.open(fileobj=packed) as tar:
                for member in tar:
                    if member.isfile() and (stream := tar.extractfile(member)):
                        yield Path(member.name), stream.read(_MOST_UNPACKED)
        elif codec := _COMPRESSED.get(suffix):
            yield Path(file.stem), import_module(codec).open(packed).read(_MOST_UNPACKED)


def _tables_in(document: str) -> Iterator[list[Row]]:
    """Each run of rows that all hold a number. A comma may part two numbers, or be within one."""
    for end in _ROW_ENDS:
        rows = (re.sub(_CELL_END, " ", row) for row in re.split(end, document))
        texts = (html.unescape(re.sub("<[^<>]*>", "", row)) for row in rows)
        worded = (text for text in texts if re.search(r"\w", text))
        for has_numbers, run in groupby(worded, lambda text: bool(re.search(r"\d", text))):
            if has_numbers and len(table := list(run)) >= _FEWEST_FOUND:
                yield [_words(f"{text} {text.replace(',', ' ')}") for text in table]


def _words(text: str) -> Row:
    return frozenset(map(_value, re.findall(r"\d+(?:[.,]\d+)?|[^\W\d_]+", text)))


def _sheets(file: Path, content: bytes | None) -> Iterator[list[Row]]:
    """The distinct rows of each or, of a large text, those at its start."""
    # These load numpy, which a build from the cache can otherwise do without.
    from perceptron.read.data.files.file_source import all_rows, is_workbook
    from perceptron.read.data.files.records import read_sheet
    from perceptron.read.data.table import DataFile
    from perceptron.read.spec.data import Data

    has_sheets = is_workbook(DataFile(file, content))
    table = DataFile(file, content if has_sheets else content and content[: 2**20])
    for number in range(1, _MOST_SHEETS + 1) if has_sheets else [1]:
        with suppress(Refusal):
            sheet = Data(file=file.name, sheet=str(number))
            records = read_sheet(table, sheet)[0] if has_sheets else all_rows(table)
            rows = (frozenset(map(_value, filter(str.strip, cells))) for _, cells in records)
            yield [row for row in dict.fromkeys(rows) if row]


def _value(cell: str) -> str | float:
    """So that 7,50 in one file is the 7.5 of another."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return cell.strip()
