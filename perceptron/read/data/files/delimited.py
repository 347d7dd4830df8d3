"""Delimited text as rows of cells, each with its true line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from statistics import mode
from typing import TextIO

from perceptron import limits
from perceptron.faults import SpecError, quoted
from perceptron.read.data.cells import numeral
from perceptron.read.data.table import DataFile, Record, refusal
from perceptron.read.spec.data import Data

_SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
# Those that spreadsheets save. Offered all that it knows, chardet reads a lone ° as Urdu.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))),
    *("gb18030", "big5hkscs"),
]
_SPACED_NUMBERS = re.compile(r"\d\.? {2,}-?\d")
_QUOTED_CELL = re.compile(r'(?<![^,;|\t\n])"(?:[^"]|"")*+"(?![^,;|\t\r\n])')
_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']+)'|"([^"]+)"|([^\s{]+))""", re.IGNORECASE)
_COMMA_IN_CELL = re.compile(r"(?<![^;\t])([^,;\t]*\d),(?=\d[^,;\t]*(?![^;\t]))")


class DelimitedText:
    """A text file's encoding, its separator and its first lines, which are all of a small file."""

    def __init__(self, file: DataFile, data: Data) -> None:
        self.file, self.encoding, self.notes = file, data.encoding or _encoding(file), []
        if not (data.encoding or self.encoding.lower().startswith("utf")):
            self.notes.append(f"The text is read as {self.encoding}; `data.encoding` changes that.")
        with self.open() as stream:
            # DuckDB reads a large file from disk, so one in memory is read whole.
            size = 2 * limits.LINE.most if file.content is None else -1
            lines = stream.read(size).removeprefix("\ufeff").split("\n")
            self.is_large = bool(stream.read(1))
        if self.is_large and len(lines.pop()) > limits.LINE.most:
            most = f"{limits.LINE.most:,} {limits.LINE.of}"
            raise refusal(file.path, len(lines) + 1, f"This line is past the limit of {most}.")

        # Excel reads a first line such as `sep=;` as the separator.
        if hint := re.fullmatch(r'"?sep=([^\w"])"?\W*', lines[0], re.IGNORECASE):
            lines[0] = ""
        self.declared_names = _strip_arff_header(lines)
        self.quote = "'" if self.declared_names and any("'" in line for line in lines) else '"'
        self.lines, self.head = lines, lines[:1000]
        named = _SEPARATORS.get(data.separator or "")
        self.separator = sign = named or (hint[1] if hint else _separator(self.head))
        self.is_aligned = sign == " " or (sign == "\t" and _has_runs_of_tabs(self.head))
        self.reader = partial(csv.reader, delimiter=sign, skipinitialspace=True)

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with self.file.open() as raw, io.TextIOWrapper(raw, self.encoding, "replace") as stream:
                yield stream
        except (LookupError, UnicodeError):
            cause = f"The file cannot be read as {quoted(self.encoding)}."
            raise SpecError(("data", "encoding"), f"{cause} Try utf-8 or windows-1252.") from None

    def split(self, lines: Sequence[str], first: int = 1) -> Iterator[Record]:
        """The rows in these lines. A quote that does not close properly spoils only its line."""
        if self.is_aligned:
            lines = list(map(self.single_separated, lines))
        done = 0
        while (start := done) < len(lines):
            rest = (f"{lines[index]}\n" for index in range(start, len(lines)))
            reader = self.reader(rest, quotechar=self.quote, strict=True)
            try:
                for cells in reader:
                    end = start + reader.line_num
                    if end > done + 1 and (rows := self.rows_joined_by_quotes(lines[done:end])):
                        yield from enumerate(rows, first + done)
                    else:
                        yield first + done, cells
                    done = end
            except csv.Error:
                yield first + done, self.split_loosely(lines[done])
                done += 1

    @cached_property
    def plain_rows(self) -> tuple[int, set[tuple[int, str]]]:
        """The usual width and the cells of rows with no quote, which are surely what they seem."""
        rows = [self.split_loosely(line) for line in self.head if line and '"' not in line]
        width = mode([len(row) for row in rows if len(row) > 1] or [0])
        return width, {cell for row in rows for cell in enumerate(row)}

    def rows_joined_by_quotes(self, lines: Sequence[str]) -> list[list[str]]:
        """The rows that two stray quotes have made into one, or none if it is a cell of prose."""
        rows, (width, plain) = list(map(self.split_loosely, lines)), self.plain_rows
        if {len(row) for row in rows if row} != {width}:
            return []
        # Prose holds commas too, so some column must also run on through all of these lines.
        for place, cells in enumerate(zip(*filter(None, rows), strict=True)):
            fits = [numeral(c.strip()) or (place, c) in plain for c in cells if c.strip()]
            if len(fits) > 1 and all(fits):
                return rows
        return rows if self.separator == "\t" else []

    def split_loosely(self, line: str) -> list[str]:
        if line.count('"') % 2 or len(line) > csv.field_size_limit():
            return [cell.strip(' "') for cell in line.split(self.separator)]
        return next(self.reader([line]))

    @cached_property
    def usual_words(self) -> int:
        return mode([len(words) for line in self.head if (words := line.split())] or [0])

    def single_separated(self, line: str) -> str:
        """A line of an aligned file with one separator between its cells."""
        if self.separator == "\t":
            return "\t".join(filter(str.strip, line.split("\t")))
        cells = line.split()
        if len(cells) > self.usual_words and '"' not in line:
            # Where wider gaps part the columns, a single space lies within a name.
            phrases = re.split(r"\s{2,}|\t", line.strip())
            if len(phrases) == self.usual_words:
                cells = [f'"{each}"' if " " in each else each for each in phrases]
        return " ".join(cells)


def _strip_arff_header(lines: list[str]) -> list[str]:
    """The columns that a Weka file declares. The lines that declare them are made empty."""
    first = next((line for line in lines if line.strip() and line.lstrip()[0] != "%"), "")
    ends = (at for at, line in enumerate(lines, 1) if line.strip().lower() == "@data")
    if not first.lstrip().lower().startswith("@relation") or not (end := next(ends, 0)):
        return []
    names = ["".join(each.groups("")) for line in lines[:end] if (each := _ATTRIBUTE.match(line))]
    lines[:end] = [""] * end
    return names


def _encoding(file: DataFile) -> str:
    import chardet

    with file.open() as stream:  # Rows of plain ASCII would drown the few lines that tell.
        telling = b"".join(islice((line for line in stream if not line.isascii()), 1000))
    if encoding := chardet.detect(telling, include_encodings=_ENCODINGS)["encoding"]:
        return encoding
    raise refusal(file.path, 1, "This is neither text nor a workbook. Save it as CSV or xlsx.")


def _separator(lines: Sequence[str]) -> str:
    """The sign that splits the most lines alike, once decimal commas and quoted text are hidden."""
    lines = _QUOTED_CELL.sub("text", "\n".join(lines)).split("\n")  # it may span lines
    filled = [line for line in lines if line.strip() and not line.startswith(("# ", "% "))]
    sample = [_without_commas_in_cells(line[:50_000]) for line in filled[:90]]

    def agreement(sign: str | None) -> tuple[int, int]:
        widths = Counter(width for line in sample if (width := len(line.split(sign))) > 1)
        return max(widths.values(), default=0), widths.total()

    best = max("\t;|,", key=lambda sign: sum(agreement(sign)))
    alike, split = agreement(best)
    # Spaces may line the numbers up, with a tab before the name that ends each row.
    if best == "\t" and 2 * len(list(filter(_SPACED_NUMBERS.search, sample))) > len(sample):
        return " "
    return best if 2 * split > len(sample) or alike >= max(1, agreement(None)[0]) else " "


def _without_commas_in_cells(line: str) -> str:
    line = re.sub(r'"[^"]*"', "text", line)
    if "\t" in line:
        line = line.replace(", ", " ")
    return _COMMA_IN_CELL.sub(r"\1.", line) if ";" in line or "\t" in line else line


def _has_runs_of_tabs(lines: Sequence[str]) -> bool:
    """Whether runs of tabs line the columns up: complete rows then end in different places."""
    counts = {line: sum(bool(cell.strip()) for cell in line.split("\t")) for line in lines}
    usual = mode([counts[line] for line in lines if counts[line]] or [0])
    full = [line for line in lines if counts[line] == usual == max(counts.values())]
    ends, lengths = ({line.rstrip(end).count("\t") for line in full} for end in (None, ""))
    return len(ends) > 1 and len(lengths) > 1
