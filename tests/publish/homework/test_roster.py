"""Every roster here is made up."""

import pytest
from click.testing import CliRunner

from perceptron.cli import main
from perceptron.faults import Refusal
from perceptron.publish.homework.roster import read_roster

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
        "Žák,Číslo\nAda Okafor,1042\nSøren Müller,1043\nWei Li,1044\n",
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
        ("Name,ID\nAda,2.02E+07\n", ":2: A spreadsheet has rounded"),
        ("Name,Mark\nAda,7\n,8\n", ":3: This row has neither"),
        ("Name\n" + "".join(f"Pupil {n}\n" for n in range(1001)), ":1002: 1,001 is past"),
    ],
    ids=range(7),
)
def test_a_bad_roster_is_refused_at_its_line(tmp_path, text, said):
    with pytest.raises(Refusal, match=said):
        students(tmp_path, text)


@pytest.mark.parametrize("last", ["Moyenne,", ",平均", "Durchschnitt:,", "Total,15"])
def test_a_row_of_averages_gets_no_sheet(tmp_path, last):
    assert students(tmp_path, f"Name,ID\nAda,7\nSuma,8\n{last}\n") == ["Ada (7)", "Suma (8)"]
    assert students(tmp_path, "Name\nAda\nSuma\n") == ["Ada", "Suma"]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Vorname,Nachname,ID-Nummer,Abteilung,E-Mail-Adresse", "{f},{l},{n},,{f}@example.org"),
        ("Prénom,Nom de famille,Numéro d’identification,Groupes", "{f},{l},{n},Groupe A"),
        ("Nombre,Apellido(s),Número de ID,Dirección de correo", "{f},{l},{n},{f}@example.org"),
        ("Vollständiger Name,Matrikelnummer,Status", "{f} {l},{n},Keine Abgabe"),
        ("Last Name,First Name,Username,Student ID,Last Access", "{l},{f},u{f},{n},2026-01-02"),
        ("Teacher name,Student Last,Student First Middle,Student ID", "Mr Quill,{l},{f},{n}"),
        ("Student,ID,Lab\n,,Manual Posting\n  Points Possible,,10", "{f} {l},{n},4"),
        ("Last Name,First Name,ID,Quiz\nDate,,,3-Sep\nPisteet,,,10", "{l},{f},{n},4"),
        ("SIS User ID,ID,Student", "S{n},{n},{f} {l}"),
        ("Surname,Forename,Legal Surname,ID", "{l},{f},{l},{n}"),
        ("Oppilas,Tunnus", "{f} {l},{n}"),
    ],
)
def test_exports(tmp_path, header, row):
    people = enumerate(map(str.split, NAMES), 1042)
    rows = [row.format(f=first, l=last, n=number) for number, (first, last) in people]
    assert students(tmp_path, "\n".join([header, *rows])) == WITH_IDS


@pytest.mark.parametrize(
    "row",
    [
        *("Weight,20%,80%", "Gewichtung,1,2", "Out of,10,20", "Max points,10,20"),
        *("Total: 2 pupils,,", "Total 2,,", "2 students,,", "Number of students: 2,,"),
    ],
)
def test_a_row_of_weights_or_a_head_count_gets_no_sheet(tmp_path, row):
    pupils = ["Max 2,7,6", "Pupil 7,8,5"]
    for rows in ([row, *pupils], [*pupils, row]):
        assert students(tmp_path, "\n".join(["Name,Quiz,Test", *rows])) == ["Max 2", "Pupil 7"]


def test_a_word_among_numbered_ids_is_no_id(tmp_path):
    text = "Name,ID\nAda,20240117\nBen,n/a\nDi,TBC\nEd,TBC\n"
    assert students(tmp_path, text) == ["Ada (20240117)", "Ben", "Di", "Ed"]
    logins = "Name,Username\nAda,ada\nBen,ben2\nDi,di\n"
    assert students(tmp_path, logins) == ["Ada (ada)", "Ben (ben2)", "Di (di)"]


@pytest.mark.parametrize(
    "header",
    [
        "Nombre,Apellido,2º apellido",
        "First name,Official last name,Mark",
        "Name,Official Last,Mark",
        "Chosen name,Surname,Mark",
    ],
)
def test_no_part_of_a_name_is_dropped_in_silence(tmp_path, header):
    with pytest.raises(Refusal, match=":1: It is not clear which columns hold the names"):
        students(tmp_path, f"{header}\nAna,Ruiz,Gil\nLuis,Paz,Soto\n")
    found, _ = read_roster(tmp_path / "roster.csv", ["1", "2"])
    assert list(map(str, found)) == ["Ana Ruiz", "Luis Paz"]


@pytest.mark.parametrize("other", ["Course name", "Last access", "Parent surname", "First login"])
def test_other_headings_raise_no_doubt(tmp_path, other):
    assert students(tmp_path, f"Name,{other}\nAda Okafor,x\nWei Li,y\n") == ["Ada Okafor", "Wei Li"]


@pytest.mark.parametrize(
    "surnames", ["Primer apellido,Segundo apellido", "Apellido paterno,Apellido materno"]
)
def test_both_surnames_are_read(tmp_path, surnames):
    text = f"Nombre,{surnames},DNI\nAna,Ruiz,Gil,111A\nLuis,Paz,Paz,222B\n"
    assert students(tmp_path, text) == ["Ana Ruiz Gil (111A)", "Luis Paz Paz (222B)"]


def test_a_chinese_name_starts_with_the_family_s(tmp_path):
    for text in ("姓,名\n王,芳\n李,明\n", "名,姓\n芳,王\n明,李\n", "王芳\n李明\n"):
        assert students(tmp_path, text) == ["王芳", "李明"]


def test_github_classroom(tmp_path):
    text = "identifier,github_username,github_id,name\nAda Okafor,ao,55,ada o\nWei Li,,,\n"
    assert students(tmp_path, text) == ["Ada Okafor", "Wei Li"]


@pytest.mark.parametrize("saved", ["2.0240117E+07", "20240117.0", '"20,240,117"', "0020240117"])
def test_an_id_gives_one_sheet_however_it_was_saved(tmp_path, saved):
    (file := tmp_path / "r.csv").write_text(f"Name,ID\nAda,{saved}\nBen,n/a\nCy,N/A\n")
    assert [each.identity for each in read_roster(file)[0]] == ["20240117", "ben", "cy"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Oppilas\nAda Okafor\nWei Li\n", ["oppilas"]),
        ("Ada Okafor,Submitted\nWei Li,Submitted\n", ["1"]),
        ("Suku,Etu,Tila\nOkafor,Ada,ok\nLi,Wei,ok\n", ["Etu", "Suku"]),
    ],
)
def test_columns_in_doubt_are_refused_until_they_are_named(tmp_path, text, names):
    with pytest.raises(Refusal, match=r"roster\.csv:1: .*--name and --id"):
        students(tmp_path, text)
    found, [reading] = read_roster(tmp_path / "roster.csv", names)
    assert list(map(str, found)) == ["Ada Okafor", "Wei Li"]
    assert reading.cause.startswith('Read 2 students, from "Ada Okafor" on.')


def test_the_command_takes_the_columns_and_says_how_it_read_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.yaml").write_text("model: {weights: [2, 3]}\npage: [{exercise: {ask: z}}]")
    (tmp_path / "r.csv").write_text("A,B,C\nOkafor,Ada,7\nTotal,,\n")
    call = "worksheets s.yaml out --roster r.csv --name B A --id C --format csv"
    said = CliRunner().invoke(main, call.split()).output
    assert 'Names: "B" and "A". Ids: "C". Lines without a student: 3.' in said
    assert "Ada Okafor,7," in (tmp_path / "out/answer-key.csv").read_text("utf-8-sig")
