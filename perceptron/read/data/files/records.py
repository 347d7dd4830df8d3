"""Delimited text, or a sheet of an xlsx, xls or ods workbook, as rows with their true lines."""

import csv
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from statistics import mode
from typing import TextIO
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile, is_zipfile

from perceptron import limits
from perceptron.faults import SpecError, quoted, suggestion
from perceptron.read.data.cells import numeral
from perceptron.read.data.table import DataFile, Record, refusal
from perceptron.read.data.words import folded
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

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError, ParseError)
_AS_CSV = "Save the sheet as CSV, which may be much larger."
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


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
    with file.open() as stream:  # Rows of plain ASCII would drown the few lines that tell.
        lines = (line for line in stream if not line.isascii() or 4 * line.count(0) > len(line))
        if not (telling := b"".join(islice(lines, 1000))):
            return "utf-8"
    import chardet

    guesses = chardet.detect_all(telling, ignore_threshold=True, include_encodings=_ENCODINGS)
    scores = {each["encoding"]: each["confidence"] for each in guesses}
    # A lone £ fits Ł just as well, and prices would become categories. The commonest page wins.
    scores["Windows-1252"] = 1.5 * scores.get("Windows-1252", 0) + 0.015
    if encoding := max(scores, key=scores.__getitem__):
        return encoding
    raise refusal(file.path, 1, "This is neither text nor a workbook. Save it as CSV or xlsx.")


def _separator(lines: Sequence[str]) -> str:
    """The sign that splits the most lines alike, once decimal commas and quoted text are hidden."""
    lines = _QUOTED_CELL.sub("text", "\n".join(lines)).split("\n")  # it may span lines
    filled = [line for line in lines if line.strip() and not line.startswith(("# ", "% "))]
    sample = [re.sub(r'"[^"]*"', "text", line[:50_000]) for line in filled[:90]]
    sample = [line.replace(", ", " ") if "\t" in line else line for line in sample]
    sample = [_COMMA_IN_CELL.sub(r"\1.", n) if ";" in n or "\t" in n else n for n in sample]

    def agreement(sign: str | None) -> tuple[int, int]:
        widths = Counter(width for line in sample if (width := len(line.split(sign))) > 1)
        return max(widths.values(), default=0), widths.total()

    best = max("\t;|,", key=lambda sign: sum(agreement(sign)))
    alike, split = agreement(best)
    # Spaces may line the numbers up, with a tab before the name that ends each row.
    if best == "\t" and 2 * len(list(filter(_SPACED_NUMBERS.search, sample))) > len(sample):
        return " "
    return best if 2 * split > len(sample) or alike >= max(1, agreement(None)[0]) else " "


def _has_runs_of_tabs(lines: Sequence[str]) -> bool:
    """Whether runs of tabs line the columns up: complete rows then end in different places."""
    counts = {line: sum(bool(cell.strip()) for cell in line.split("\t")) for line in lines}
    usual, most = mode([counts[n] for n in lines if counts[n]] or [0]), max(counts.values())
    full = [line for line in lines if counts[line] == usual == most]
    ends, lengths = ({line.rstrip(end).count("\t") for line in full} for end in (None, ""))
    return len(ends) > 1 and len(lengths) > 1


def read_sheet(file: DataFile, data: Data, columns: int = 2) -> tuple[list[Record], list[str]]:
    """The rows of the sheet that `data` names or the first with so many columns, and notes."""
    import python_calamine as calamine

    try:
        with file.open() as stream:
            archive = ZipFile(stream) if is_zipfile(stream) else None
            size = sum(part.file_size for part in archive.filelist) if archive else file.size
            if excess := limits.WORKBOOK_BYTES.excess(size) or (archive and _far_cell(archive)):
                raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
            stream.seek(0)
            book = calamine.CalamineWorkbook.from_filelike(stream)
            ods = archive if archive and "content.xml" in archive.namelist() else None
            names, visible = book.sheet_names, calamine.SheetVisibleEnum.Visible
            shown = [each.name for each in book.sheets_metadata if each.visible == visible]
            for name in [_named(names, data.sheet)] if data.sheet else shown:
                sheet = book.get_sheet_by_name(name, load_merged_cells=not ods)
                if sheet.start and sheet.width >= columns:
                    break
            else:
                cause = "The sheet holds no table. Name another with `data.sheet`."
                raise refusal(file.path, 1, cause)
            if excess := limits.IRREGULAR_CELLS.excess(sheet.height * sheet.width):
                raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
            cells = sheet.to_python(preserve_errors=True)
            merged = [*_merged_in_ods(ods, name)] if ods else sheet.merged_cell_ranges
    except (calamine.CalamineError, *_DAMAGE) as error:
        fix = "Save it again, with no password, or as CSV."
        cause = f"This workbook cannot be read ({quoted(error, 100)}). {fix}"
        raise refusal(file.path, 1, cause) from None
    mark, (top, left) = "," if data.decimal == "comma" else ".", sheet.start
    broken = calamine.CellError
    rows = [["#N/A" if isinstance(c, broken) else _text(c, mark) for c in row] for row in cells]
    for (first, column), (last, _) in merged:
        # A cell merged downwards holds for each of its rows. One merged across is a heading.
        if 0 <= first - top < len(rows) and 0 <= (place := column - left) < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[place] = rows[first - top][place]
    notes = [f"The rows are those of the sheet {quoted(name)}."] if len(names) > 1 else []
    return list(enumerate(rows, top + 1)), notes


def _merged_in_ods(archive: ZipFile, name: str) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """The first and the last cell of each run that is merged downwards. Calamine has none."""

    def count(node: Element, what: str) -> int:
        number = node.get(f"{_ODS}number-{what}", "")[:9]
        return int(number) if number.isdecimal() else 1

    content, line = archive.read("content.xml"), 0
    if not re.search(rb'rows-spanned="(?!1")', content):
        return
    sheets = (s for s in fromstring(content).iter(f"{_ODS}table") if s.get(f"{_ODS}name") == name)
    for row in (row for sheet in sheets for row in sheet.iter(f"{_ODS}table-row")):
        place = 0
        for cell in row:
            if (span := count(cell, "rows-spanned")) > 1:
                yield (line, place), (line + span - 1, place)
            place += count(cell, "columns-repeated")
        line += count(row, "rows-repeated")


def _far_cell(archive: ZipFile) -> str:
    """One stray cell far away makes calamine allocate the whole rectangle up to it."""
    sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
    # The size that a sheet claims counts cells that are only formatted: it is grounds to look.
    suspects = (s for s in map(archive.read, sheets) if _too_far(_DIMENSION.findall(s[:4096])))
    return next(filter(None, map(_too_far, map(_FILLED_CELL.findall, suspects))), "")


def _too_far(cells: Sequence[tuple[bytes, bytes]]) -> str:
    letters = max({column.decode() for column, _ in cells}, key=lambda c: (len(c), c), default="")
    width = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    height = max((int(row) for _, row in cells), default=0)
    excess = limits.IRREGULAR_CELLS.excess(width * height)
    return excess and f"A sheet reaches as far as column {letters} and row {height}: {excess}"


def _named(names: Sequence[str], wanted: str) -> str:
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {folded(name): name for name in names}
    if folded(wanted) not in known:
        cause = f"The workbook has no sheet {quoted(wanted)}. {suggestion(wanted, names)}"
        raise SpecError(("data", "sheet"), cause)
    return known[folded(wanted)]


def _text(cell: object, mark: str) -> str:
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits, so that its 0.1 + 0.2 is 0.3.
        text = f"{cell:.15g}"
        # A fourth decimal keeps 1.234 from being taken for a thousand.
        return (f"{text}0" if text[-4:-3] == "." and "e" not in text else text).replace(".", mark)
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
