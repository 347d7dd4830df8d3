"""Every roster here is made up."""

import pytest

from perceptron.export.homework.roster import read_roster
from perceptron.faults import Refusal

NAMES = ["Ada Okafor", "Søren Müller", "Wei Li"]
WITH_IDS = [f"{name} ({number})" for name, number in zip(NAMES, (1042, 1043, 1044), strict=True)]


def students(tmp_path, text, encoding="utf-8"):
    (file := tmp_path / "roster.csv").write_bytes(text.encode(encoding))
    return list(map(str, read_roster(file)[0]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Ada Okafor\nSøren Müller\nWei Li",
        "Name\r\nAda Okafor\r\n\r\n  Søren  Müller\r\nWei Li\r\n",
        "# made up\nAda Okafor\nSøren Müller\nWei Li\n",
        "#,Student name,Mark\n1,Ada Okafor,7\n2,Søren Müller,8\n3,Wei Li,9\nTotal,Total,24\n",
        "Klasse 7b\n\nNr.;Nachname;Vorname\n1;Okafor;Ada\n2;Müller;Søren\n3;Li;Wei\n",
        "Name\tSurname\nAda\tOkafor\nSøren\tMüller\nWei\tLi\n",
        "Class 7b\n1,Ada,Okafor\n2,Søren,Müller\n3,Wei,Li\n",
    ],
)
def test_names_are_read_however_they_were_saved(tmp_path, text, encoding):
    assert students(tmp_path, text, encoding) == NAMES


@pytest.mark.parametrize(
    "text",
    [
        "1042,Ada Okafor\n1043,Søren Müller\n1044,Wei Li\n",
        "Jméno,ID\nAda Okafor,1042\nSøren Müller,1043\nWei Li,1044\n",
        "Jméno,Číslo\nAda Okafor,1042\nSøren Müller,1043\nWei Li,1044\n",
        '"First name","Last name","ID number","Email address"\nAda,Okafor,1042,a@example.org\n'
        "Søren,Müller,1043.0,s@example.org\nWei,Li,'1044,w@example.org\n",
        "Student,ID,SIS Login ID,Section\n    Points Possible,,,\nAda Okafor,1042,a,A\n"
        'Søren Müller,1043,s,A\nWei Li,1044,w,A\n"Student, Test",9,t,A\n',
    ],
)
def test_ids_are_read_too(tmp_path, text):
    assert students(tmp_path, text) == WITH_IDS


def test_a_comma_in_a_lone_column_is_part_of_the_name(tmp_path):
    assert students(tmp_path, "Name\nOkafor, Ada\nLi, Wei\n") == ["Okafor, Ada", "Li, Wei"]


@pytest.mark.parametrize("has_ids", [False, True])
def test_a_workbook_is_read(tmp_path, has_ids):
    from openpyxl import Workbook

    book = Workbook()
    for row in zip(["Name", *NAMES], ["Student ID", 1042, 1043, 1044], strict=True):
        book.active.append(row[: 1 + has_ids])
    book.save(file := tmp_path / "roster.xlsx")
    assert list(map(str, read_roster(file)[0])) == (WITH_IDS if has_ids else NAMES)


def test_namesakes_are_told_apart(tmp_path):
    assert students(tmp_path, "Wei Li\nAda\nWei Li\n") == ["Wei Li", "Ada", "Wei Li (2)"]
    twice = "Name,ID\nWei Li,1\nWei Li,2\nWei Li,2\n"
    assert students(tmp_path, twice) == ["Wei Li (1)", "Wei Li (2)"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", ":1: No student"),
        ("Name\n", ":1: No student"),
        ("hours,passed\n" + "1,no\n7,yes\n" * 3, ":1: Too many of these names repeat"),
        ("Name,ID\nAda,7\nWei,7\n", ':3: "Wei" has the same id as "Ada"'),
        ("Name,Mark\nAda,7\n,8\n", ":3: This row has neither"),
        ("Name\n" + "".join(f"Pupil {n}\n" for n in range(1001)), ":1002: 1,001 is past"),
    ],
    ids=range(6),
)
def test_a_bad_roster_is_refused_at_its_line(tmp_path, text, said):
    with pytest.raises(Refusal, match=said):
        students(tmp_path, text)


@pytest.mark.parametrize("last", ["Moyenne,", ",平均", "Durchschnitt:,"])
def test_a_row_of_averages_gets_no_sheet(tmp_path, last):
    assert students(tmp_path, f"Name,ID\nAda,7\nSuma,8\n{last}\n") == ["Ada (7)", "Suma (8)"]
    assert students(tmp_path, "Name\nAda\nSuma\n") == ["Ada", "Suma"]
