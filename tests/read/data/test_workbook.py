import datetime
import shutil
import zipfile
from fractions import Fraction as F
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlwt

from perceptron import limits

ROWS = [
    ["Hours", "Fee", "Member", "Passed"],
    [1.234, 950, True, "no"],
    [0.1 + 0.2, "1200", False, "Yes"],
    [2, None, True, "no"],
]


def save(file, rows, sheet="Marks"):
    """As a second sheet that starts at B3, after an empty one."""
    if file.suffix == ".xls":
        book = xlwt.Workbook()
        book.add_sheet("Empty")
        page = book.add_sheet(sheet)
        for line, row in enumerate(rows, 2):
            for place, cell in enumerate(row, 1):
                page.write(line, place, cell)
        book.save(file)
        return
    with pd.ExcelWriter(file, engine="odf" if file.suffix == ".ods" else "openpyxl") as writer:
        pd.DataFrame().to_excel(writer, sheet_name="Empty")
        frame = pd.DataFrame(rows, dtype=object)
        frame.to_excel(writer, sheet_name=sheet, header=False, index=False, startrow=2, startcol=1)


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
@pytest.mark.parametrize("keys", ["", "sheet: MARKS", "sheet: 2", "decimal: comma"])
def test_a_workbook_gives_what_it_shows(dataset, tmp_path, kind, keys):
    save(tmp_path / f"t.{kind}", ROWS)
    data = dataset(f"data: {{file: t.{kind}, {keys}}}")
    assert data.X.tolist() == [[F(1234, 1000), 950, 1], [F(3, 10), 1200, 0]]
    assert (data.labels.tolist(), data.left_out[0].lines) == ([0, 1], (6,))


def test_error_cells_are_missing_and_dates_are_named(dataset, refused, tmp_path):
    book = openpyxl.Workbook()
    day = datetime.date(2024, 1, 5)
    for row in [["day", "x", "y"], [day, 1, 0], [day, "#DIV/0!", 1], [day, 3, 1]]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert dataset("inputs: [x]\ndata: t.xlsx").X.tolist() == [[1], [3]]
    assert refused("inputs: [day]\ndata: t.xlsx").startswith(
        't.xlsx:2: The column "day" holds dates'
    )


def test_merged_cells(dataset, tmp_path):
    book = openpyxl.Workbook()
    rows = [["Sizes"], ["kind", "Size"], [None, "a", "b"], ["s", 1, 2], [None, 2, 1], ["l", 6, 8]]
    for row in rows:
        book.active.append(row)
    for cells in ["A1:C1", "A2:A3", "B2:C2", "A4:A5"]:
        book.active.merge_cells(cells)
    book.save(tmp_path / "t.xlsx")
    data = dataset("data: {file: t.xlsx, target: kind}")
    assert ([each.name for each in data.features], data.labels.tolist()) == (["a", "b"], [1, 1, 0])


def test_a_sheet_that_libreoffice_saved(dataset, tmp_path):
    """It has a title, cells merged downwards, a comment, an error, a sum and a coloured column."""
    shutil.copy(Path(__file__).with_name("libreoffice.ods"), tmp_path)
    data = dataset("data: libreoffice.ods")
    assert data.X.tolist() == [[1.5, 7], [2, 2], [3.5, 8], [5, 5]]
    assert (data.classes, data.labels.tolist()) == (("no", "yes"), [0, 0, 1, 1])
    assert {each.kind: each.lines for each in data.left_out} == {"missing": (9,), "summary": (10,)}


def test_faults(refused, tmp_path, monkeypatch):
    save(file := tmp_path / "t.xlsx", ROWS)
    assert 'Did you mean "Marks"?' in refused("data: {file: t.xlsx, sheet: mark}")
    assert "holds no table" in refused("data: {file: t.xlsx, sheet: 1}")
    assert "cannot be read" in refused("data: t.csv", file.read_bytes()[:900])
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", limits.Limit(100_000, "bytes"))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 100_000)
    assert "limit of 100,000 bytes" in refused("data: t.xlsx")


@pytest.mark.parametrize("corner", ["XFD1048576", "CA1000000"])
def test_a_stray_cell_far_away_is_refused(refused, tmp_path, corner):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active[corner] = 1
    book.save(tmp_path / "t.xlsx")
    assert "limit" in refused("data: t.xlsx")
