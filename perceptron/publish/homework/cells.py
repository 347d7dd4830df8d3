"""A table's cells as they were meant, whatever a spreadsheet has done to them."""

import re
from collections.abc import Callable
from pathlib import Path

from perceptron import limits
from perceptron.faults import SpecError
from perceptron.lesson.explain.markup import as_cell
from perceptron.read.data.files.file_source import all_rows
from perceptron.read.data.table import DataFile, Record, refusal
from perceptron.read.data.words import cleaned

IN_POWERS = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")


def saved_rows(file: Path) -> list[Record]:
    """Those that hold something."""
    if file.stat().st_size > limits.ANSWER_TABLE.most:
        raise refusal(file, 1, "This is too large. Keep only the names, the ids and any answers.")
    try:
        saved = all_rows(DataFile(file, file.read_bytes()), split_at_spaces=False)
    except SpecError:
        raise refusal(file, 1, "This is not a table. Save it as CSV or xlsx.") from None
    return [(line, cells) for line, cells in saved if any(cells)]


def rows_of(file: Path, read: Callable[[str], str]) -> list[Record]:
    """All as wide as the widest. A cell of several lines, such as a program, stays as it is."""
    if not (rows := saved_rows(file)):
        raise refusal(file, 1, "This file is empty.")
    width = max(len(cells) for _, cells in rows)
    if excess := limits.IRREGULAR_CELLS.excess(width * len(rows)):
        raise refusal(file, 1, excess)
    padded = ((line, cells + [""] * (width - len(cells))) for line, cells in rows)
    return [(n, [it if "\n" in it.strip() else read(it) for it in cells]) for n, cells in padded]


def text_in(cell: str) -> str:
    """Less the apostrophes that kept it from being a formula."""
    bare = re.sub("(?:^|(?<=[;,|]))'", "", cell := cleaned(cell))
    return bare if as_cell(bare) == cell else cell


def id_in(text: str) -> str:
    """Spreadsheets save the id 20240117 as 20240117.0, '20240117, 20,240,117 or 2.0240117E+07.

    One that they have rounded stays `IN_POWERS` of ten, and so is nobody's.
    """
    if parts := IN_POWERS.fullmatch(text):
        digits, size = parts[1] + parts[2], int(parts[3]) + 1
        return text if size - len(digits) > 2 else digits.ljust(size, "0")[:size]
    if re.fullmatch(r"\d{1,3}([,. ])\d{3}(\1\d{3})*", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^'|(?<=\d)[.,]00?$", "", text)
