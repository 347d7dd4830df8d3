"""A sheet of an xlsx, xls or ods workbook as rows of cells."""

import re
import zlib
from collections.abc import Iterator, Sequence
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, fromstring
from zipfile import BadZipFile, ZipFile, is_zipfile

from perceptron import limits
from perceptron.faults import SpecError, quoted, suggestion
from perceptron.read.data.table import DataFile, Record, refusal
from perceptron.read.data.words import folded
from perceptron.read.spec.data import Data

_DAMAGE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError, ParseError)
_AS_CSV = "Save the sheet as CSV, which may be much larger."
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_sheet(file: DataFile, data: Data, columns: int = 2) -> tuple[list[Record], list[str]]:
    """The rows of the sheet that `data` names or the first with so many columns, and notes."""
    import python_calamine as calamine

    try:
        if excess := _excess(file):
            raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
        with file.open() as stream, calamine.CalamineWorkbook.from_filelike(stream) as book:
            is_ods = is_zipfile(stream) and "content.xml" in ZipFile(stream).namelist()
            names, visible = book.sheet_names, calamine.SheetVisibleEnum.Visible
            shown = [each.name for each in book.sheets_metadata if each.visible == visible]
            for name in [_named(names, data.sheet)] if data.sheet else shown:
                sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                if sheet.start and sheet.width >= columns:
                    break
            else:
                cause = "The sheet holds no table. Name another with `data.sheet`."
                raise refusal(file.path, 1, cause)
            if excess := limits.IRREGULAR_CELLS.excess(sheet.height * sheet.width):
                raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
            cells = sheet.to_python(preserve_errors=True)
            merged = [*_merged_in_ods(stream, name)] if is_ods else sheet.merged_cell_ranges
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


def _merged_in_ods(stream: BinaryIO, name: str) -> Iterator[tuple[Sequence[int], Sequence[int]]]:
    """The first and the last cell of each run that is merged downwards. Calamine has none."""

    def count(node: Element, what: str) -> int:
        number = node.get(f"{_ODS}number-{what}", "")[:9]
        return int(number) if number.isdecimal() else 1

    content, line = ZipFile(stream).read("content.xml"), 0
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


def _excess(file: DataFile) -> str:
    """What is too large about a workbook, found before any of it is laid out in memory."""
    with file.open() as stream:
        if not is_zipfile(stream):
            return limits.WORKBOOK_BYTES.excess(file.size)
        archive = ZipFile(stream)
        if excess := limits.WORKBOOK_BYTES.excess(sum(each.file_size for each in archive.filelist)):
            return excess
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        for sheet in map(archive.read, sheets):
            # One stray cell far away makes calamine allocate the whole rectangle up to it. The
            # size that a sheet claims counts cells that are only formatted.
            is_suspect = _too_far(_DIMENSION.findall(sheet[:4096]))
            if is_suspect and (excess := _too_far(_FILLED_CELL.findall(sheet))):
                return excess
    return ""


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
