"""A sheet of an xlsx, xls or ods workbook as rows of cells."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from functools import cache

from perceptron import limits
from perceptron.faults import SpecError, quoted, suggestion
from perceptron.read.data.columns.cells import refusal
from perceptron.read.data.files.data_file import DataFile, Record
from perceptron.read.data.text_matching import folded
from perceptron.read.spec.data import Data

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError)
_AS_CSV = "Save the sheet as CSV, which may be much larger."
_DIMENSION = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')


def read_sheet(file: DataFile, data: Data, columns: int = 2) -> tuple[list[Record], list[str]]:
    """The rows of the sheet that `data` names or the first with so many columns, and notes."""
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

    try:
        if excess := _excess(file):
            raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
        with file.open() as stream, CalamineWorkbook.from_filelike(stream) as book:
            names = book.sheet_names
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            for name in [_named(names, data.sheet)] if data.sheet else shown:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                if sheet.start and sheet.width >= columns:
                    break
            else:
                cause = "The sheet holds no table. Name another with `data.sheet`."
                raise refusal(file.path, 1, cause)
            if excess := limits.IRREGULAR_CELLS.excess(sheet.height * sheet.width):
                raise refusal(file.path, 1, f"{excess} {_AS_CSV}")
            cells = sheet.to_python(preserve_errors=True)
            merged = sheet.merged_cell_ranges or []
    except (CalamineError, *_DAMAGE) as error:
        fix = "Save it again, with no password, or as CSV."
        cause = f"This workbook cannot be read ({quoted(error, 100)}). {fix}"
        raise refusal(file.path, 1, cause) from None
    mark, (top, left) = "," if data.decimal == "comma" else ".", sheet.start
    rows = [["#N/A" if isinstance(c, CellError) else _text(c, mark) for c in row] for row in cells]
    for (first, column), (last, _) in merged:
        # A cell merged downwards holds for each of its rows. One merged across is a heading.
        if 0 <= first - top < len(rows) and 0 <= (place := column - left) < sheet.width:
            for row in rows[first - top + 1 : last - top + 1]:
                row[place] = rows[first - top][place]
    notes = [f"The rows are those of the sheet {quoted(name)}."] if len(names) > 1 else []
    return list(enumerate(rows, top + 1)), notes


def _excess(file: DataFile) -> str:
    """What is too large about a workbook, found before any of it is laid out in memory."""
    with file.open() as stream:
        if not zipfile.is_zipfile(stream):
            return limits.WORKBOOK_BYTES.excess(file.size)
        archive = zipfile.ZipFile(stream)
        if excess := limits.WORKBOOK_BYTES.excess(sum(each.file_size for each in archive.filelist)):
            return excess
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/sheet"))
        return next(filter(None, (_far_cell(archive, name) for name in sheets)), "")


def _far_cell(archive: zipfile.ZipFile, name: str) -> str:
    """One stray cell far away makes calamine allocate the whole rectangle up to it."""
    with archive.open(name) as stream:
        start = stream.read(4096)
        claim = _DIMENSION.search(start)
        if not claim or not limits.IRREGULAR_CELLS.excess(_column(claim[1]) * int(claim[2])):
            return ""
        # The claim counts cells that are only formatted, so see which hold something.
        width = 0
        for cell in _FILLED_CELL.finditer(start + stream.read()):
            width = max(width, _column(cell[1]))
            if excess := limits.IRREGULAR_CELLS.excess(width * int(cell[2])):
                return f"A sheet reaches as far as {cell[1].decode()}{int(cell[2])}: {excess}"
    return ""


@cache
def _column(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))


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
