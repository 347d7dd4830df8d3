"""Made-up people's names and numbers are no inputs, and real inputs that resemble them are."""

import random

import pytest

from perceptron.read.data.survey import survey
from perceptron.read.data.table import DataFile

rng = random.Random(0)
FIRST = ["Ada", "Ben", "Cyra", "Dov", "Eli", "Fay", "Gus"]
FULL = [f"{name} Quill" for name in FIRST[:4]]
NUMBERS = rng.sample(range(100, 999), 8)

UNUSUAL = ["Qorin", "Zuvi", "Xeno", "Yarl", "Brisa", "Tavo"]

PEOPLE = [
    *((header, UNUSUAL * 8) for header in ["Tutee", "Kid", "Who", "Vollständiger Name"]),
    *((header, range(1, 9)) for header in ["Obs", "Sl. No.", "Entry", "Lfd. Nr.", "Row"]),
    ("name", ["Ada", "Ben"] * 3),
    ("First name", FIRST[:3] * 9),
    ("Schüler", FIRST[:3] * 9),
    ("Nom de l’élève", ["ada", "ben", "cyra"] * 4),
    ("姓名", ["王芳", "李明", "张伟"] * 5),
    ("Oppilas", FULL * 9),
    ("Oppilas", FIRST[:4]),
    ("Oppilas", FIRST * 3),
    ("Oppilas", [*FIRST, "Ada"]),
    ("username", ["aq", "bq", "cq"] * 4),
    ("Tunnus", ["s1042", "s2210", "s0007", "s3310"]),
    ("Posti", [f"{name}@example.org" for name in FIRST[:2]] * 5),
    ("Puhelin", [f"+44 7700 900{number}" for number in NUMBERS[:3]] * 5),
    ("Puhelin", [f"07700900{number}" for number in NUMBERS] * 2),
    ("Opiskelijanumero", [20240000 + number for number in NUMBERS] * 3),
    ("Järjestys", range(101, 131)),
    *(
        (header, NUMBERS * 3)
        for header in [
            "StudentID",
            "PupilId",
            "student_id",
            "Student number",
            "Student No.",
            "Matrikelnummer",
            "Roll No",
            "N° étudiant",
            "学号",
            "ID",
        ]
    ),
    ("student id", [f"{number}.0" for number in NUMBERS]),
    ("SIS Login ID", NUMBERS),
    ("#", range(1, 5)),
    ("Subject", range(1, 21)),
    ("Student", NUMBERS),
    ("Students", range(1, 21)),
    ("URN", [6_000_000 + 997 * number for number in NUMBERS]),
    ("Who", ["Amara", "Bilal", "Qorin", "Zuvi", "Xeno"] * 6),
    ("Oppilas", ["amara", "bilal", "qorin"] * 9),
    ("Class member", ["Qorin", "Zuvi", "Xeno"] * 4),
    ("Class 9B", ["Qorin", "Zuvi", "Xeno", "Yarl"]),
    ("Student", ["Qorin", "Zuvi"] * 4),
    ("9B", ["Smith", "Patel", "Quill"] * 9),
    ("Kid", ["O'Brien", "McQuill", "Quill", "Zuvi"] * 9),
    ("Wer", ["MÜLLER", "HOFFMANN", "YILMAZ"] * 9),
    ("Wie", ["de Vries", "van Dijk", "Zuvi"] * 9),
    ("Sukunimi", ["Qorin", "Zuvi", "Xeno"] * 9),
    ("Customer", ["Qorin", "Zuvi", "New"] * 9),
    ("Surname", ["Gold", "Child"] * 9),
    ("Parent", ["Mrs Quill", "Mr Quill"] * 4),
    *(
        (header, [4000 + number for number in NUMBERS] * 3)
        for header in ["Reg No", "Adm No", "Cand. No.", "Index Number", "Opiskelijanumero"]
    ),
    ("DOB", [30_000 + 11 * number for number in NUMBERS]),
    ("Syntynyt", [f"{day:02}{day % 12 + 1:02}10" for day in range(3, 28, 4)]),
    ("Comments", ["late", "late", "works well", "unwell"]),
    ("Muuta", ["mum in hospital", "off with anxiety", "fine", "fine", "fine"]),
]
DOUBTFUL = [
    ("Syntynyt", [40_000 + number for number in NUMBERS]),
    ("Oppilas", [f"Qo{letter}" for letter in "abcdefghi"] * 6),
    ("Oppilas", [f"Qo{letter} Zu{letter}" for letter in "abcde"] * 6),
    ("Oppilas", ([f"Qo{letter}" for letter in "abcdefghijklmnop"] * 8)[5:]),
    ("Atomic number", range(1, 19)),
    ("9B", UNUSUAL * 8),
    ("Set by", [name.lower() for name in UNUSUAL] * 8),
    ("Tunnus", [20_240_000 + number for number in NUMBERS]),
    ("Järjestys", range(1, 31)),
]
FEW_WORDS = [
    ("Oppilas", ["Virtanen", "Korhonen", "Mäki", "Laine"] * 9),
    ("Kto", ["Nowak J.", "Wiśniewska A.", "Zając K."] * 9),
    ("Кто", ["Иванов", "Петрова", "Цой"] * 9),
    ("Väri", ["Punainen", "Vihreä", "Sininen"] * 3),
    ("Język", ["Polski", "Angielski", "Niemiecki"] * 9),
    ("Team captain", UNUSUAL[:3] * 40),
    ("Tunnus", ["s1042", "s2210", "s0007", "s3310"] * 8),
    ("Fertiliser", ["Compost", "Manure", "Urea"] * 7),
    ("Reader", [name.lower() for name in UNUSUAL[:4]] * 5),
    ("Reader", UNUSUAL[:2] * 5),
]
INPUTS = [
    ("Students", [200 + 53 * number % 1100 for number in NUMBERS] * 2),
    ("Students", NUMBERS),
    ("Pa", [100_501 + 97 * number for number in range(20)]),
    ("Pressure", [100_501 + 97 * number for number in range(20)]),
    ("Kelvin", range(290, 310)),
    ("Lämpötila", range(290, 310)),
    ("GDP", [10**11 + 876_543_211 * number for number in NUMBERS]),
    ("Katselut", [10**7 + 87_651 * number for number in NUMBERS]),
    ("email", [0, 3, 1, 2, 0]),
    ("Day", range(1, 31)),
    ("hours", range(1, 9)),
    ("Tunnit", range(1, 9)),
    ("hours studied", range(1, 31)),
    ("Vuosi", range(1990, 2020)),
    ("year", [2007, 2008, 2009] * 3),
    ("number of rooms", [3, 1, 4, 5, 2]),
    ("No. of students", NUMBERS),
    ("student", ["yes", "no"] * 3),
    ("phone", [0, 1] * 3),
    ("paid", NUMBERS),
    ("population", [1_000_000 + 8_111 * number for number in NUMBERS]),
    ("Hinta", [1_000_000 + 5_000 * number for number in NUMBERS]),
    ("share", [f"0.{number}{number}{number}" for number in NUMBERS]),
    ("species", ["Adelie", "Gentoo", "Chinstrap"]),
    ("species name", ["Adelie", "Gentoo", "Chinstrap"] * 9),
    ("colour", ["Red", "Green", "Blue", "Pink"]),
    ("city", ["New York", "San Diego", "Los Angeles"] * 3),
    ("answer", ["Strongly Agree", "Strongly Disagree", "Somewhat Agree", "Somewhat Disagree"] * 9),
    ("group_id", [1, 2, 3] * 9),
    ("status", ["A11", "A12", "A13"] * 9),
    ("Education", ["High School", "Some College", "Bachelor Degree", "Graduate Degree"] * 9),
    ("Koulu", ["North High", "Saint Mary", "West Academy"] * 9),
    ("Q2", ["Always", "Usually", "Often", "Sometimes", "Occasionally", "Rarely", "Never"] * 4),
    ("Form", [f"9{letter}" for letter in "ABCDEF"] * 4),
    ("Transport", ["Bus", "Car", "Walk", "Bike"] * 3),
    ("Mileage", [100_003 + 91 * number for number in NUMBERS]),
    ("Einwohner", [1_000_003 + 2_911 * number for number in NUMBERS]),
    ("Postcode", [10115, 10117, 10119] * 9),
    ("Absences", range(15)),
    ("Student", ["ja", "nein"] * 3),
    ("Customer", ["New", "Returning"] * 9),
    ("Customer", ["New", "Regular", "VIP"] * 9),
    ("Student", ["Full-time", "Part-time"] * 9),
    ("Patient", ["Inpatient", "Outpatient"] * 9),
    ("Kunde", ["Neukunde", "Stammkunde"] * 9),
    ("Part", ["Lesson A", "Lesson B"] * 9),
    ("Shirt", ["Brown", "Green", "White", "Black"] * 9),
    ("Make", ["Ford", "Suzuki", "Honda", "Ferrari"] * 9),
    ("Job", ["Baker", "Cook", "Porter", "Nurse"] * 9),
    ("Campus", ["Smith Hall", "Patel Hall", "Main"] * 9),
]


def table(header, cells):
    rows = (f"{cell},{row * 7 % 11}.5,{'ny'[row % 2]}\n" for row, cell in enumerate(cells))
    return f"{header},mark,y\n" * bool(header) + "".join(rows)


def columns(data):
    return list(dict.fromkeys(each.column for each in data.features))


@pytest.mark.parametrize(("header", "cells"), PEOPLE)
def test_a_column_of_people_is_left_out_unless_it_is_listed(dataset, tmp_path, header, cells):
    data = dataset("data: {file: t.csv, target: y}", table(header, cells))
    assert (columns(data), len(data.X)) == (["mark"], len(cells))
    assert f'"{header}" is left out' in data.notes[0]
    assert list(survey(DataFile(tmp_path / "t.csv"), "y").inputs) == ["mark"]
    assert header in columns(dataset(f"data: {{file: t.csv, target: y, categories: '{header}'}}"))
    assert columns(dataset(f"data: {{file: t.csv, target: y}}\ninputs: ['{header}']")) == [header]


@pytest.mark.parametrize(("header", "cells"), DOUBTFUL)
def test_a_doubt_is_a_fault_that_keys_settle(dataset, refused, tmp_path, header, cells):
    fault = refused("data: t.csv", table(header, cells))
    assert fault.startswith(f't.csv:2: The column "{header}" holds either')
    assert str(cells[0]) not in fault
    assert columns(dataset(f"data: {{file: t.csv, ignore: '{header}'}}")) == ["mark"]
    assert columns(dataset(f"data: t.csv\ninputs: ['{header}']")) == [header]
    assert list(survey(DataFile(tmp_path / "t.csv"), "y").inputs) == ["mark"]


@pytest.mark.parametrize(("header", "cells"), FEW_WORDS)
def test_a_few_words_that_may_be_names_are_an_input(dataset, tmp_path, header, cells):
    data = dataset("data: t.csv", table(header, cells))
    assert {each.category for each in data.features if each.may_be_name} == set(cells)
    assert f'"{header}" may hold names' in data.notes[0]
    for settled in (f"categories: '{header}'", "publish: rows"):
        data = dataset(f"data: {{file: t.csv, {settled}}}")
        assert columns(data) == [header, "mark"]
        assert not any(each.may_be_name for each in data.features)


def test_published_rows_raise_no_doubt_about_names(dataset):
    data = dataset("data: {file: t.csv, publish: rows}", table("9B", UNUSUAL * 8))
    assert columns(data) == ["9B", "mark"]


@pytest.mark.parametrize("header", ["Team", "Group", "House", "Colour"])
def test_a_familiar_heading_clears_no_name(dataset, tmp_path, header):
    for names in (FIRST[:3], ["Quillon", "Brask", "Thorne", "White"], ["AB", "CD", "JJ", "MM"]):
        data = dataset("data: t.csv", table(header, names * 9))
        assert {each.category for each in data.features if each.may_be_name} == set(names)
        assert not survey(DataFile(tmp_path / "t.csv"), "y").inputs.get(header)
    hidden = ["Qorin", "Zuvi Green", "J. Q.", "s1042"]
    text = table(header, [*hidden, "Red", "Very Good", "9B", "Blue", "Low"] * 12)
    for keys in ("", f"inputs: [{header}]"):
        data = dataset(f"data: t.csv\n{keys}", text)
        assert {each.category for each in data.features if each.may_be_name} == set(hidden)
    shown = survey(DataFile(tmp_path / "t.csv"), "y").inputs[header]
    assert shown == ["9B", "Blue", "Low", "Red", "Very Good"]


def test_a_species_may_have_a_pupils_name(dataset):
    text = table("Species", ["Robin", "Martin", "Sparrow"] * 20)
    assert columns(dataset("data: {file: t.csv, publish: rows}", text)) == ["Species", "mark"]


@pytest.mark.parametrize("cells", [range(1042, 1062), range(6_000_001, 7_000_000, 49_999)])
def test_an_input_that_looks_like_ids_is_pointed_out(dataset, cells):
    data = dataset("data: t.csv", table("Tunnus", cells))
    assert columns(data) == ["Tunnus", "mark"]
    assert "If it holds ids" in data.notes[0]


@pytest.mark.parametrize(("header", "cells"), INPUTS)
def test_a_real_input_stays(dataset, tmp_path, header, cells):
    assert columns(dataset("data: t.csv", table(header, cells))) == [header, "mark"]
    left_out = survey(DataFile(tmp_path / "t.csv"), "y").left_out
    assert all("singles out" in why for why in left_out.values())


@pytest.mark.parametrize(
    "cells", [FULL * 3, FIRST[:4], FIRST[:4] * 3, range(1, 21), [5_000_000 + n for n in NUMBERS]]
)
def test_without_a_header(dataset, cells):
    assert columns(dataset("data: {file: t.csv, target: 3}", table("", cells))) == ["2"]


def test_a_target_of_names_is_refused(dataset, refused):
    assert "name people" in refused("data: {file: t.csv, target: pupil}", table("pupil", FIRST * 2))
    assert "name people" in refused("data: {file: t.csv, target: Team}", table("Team", FULL * 9))
    kinds = table("Name", ["setosa", "versicolor", "virginica"] * 20)
    assert len(dataset("data: {file: t.csv, target: Name}", kinds).classes) == 3


def test_a_mostly_empty_column_costs_no_rows(dataset, tmp_path):
    text = table("club", ["chess", "choir", "", "", ""] * 6)
    data = dataset("data: t.csv", text)
    assert (columns(data), len(data.X)) == (["mark"], 30)
    assert "no value in 18 of 30 rows" in data.notes[0]
    assert survey(DataFile(tmp_path / "t.csv"), "y").left_out == {
        "club": "no value in 18 of 30 rows"
    }
    assert len(dataset("data: t.csv\ninputs: [club]").X) == 12


@pytest.mark.parametrize(("pairs", "remark"), [(9, "absent"), (2, "absent (hospital)")])
def test_a_remark_in_a_private_target_is_no_class(dataset, pairs, remark):
    data = dataset("data: t.csv", "x,y\n" + "1,no\n2,yes\n" * pairs + f"3,{remark}\n")
    assert (data.classes, len(data.X)) == (("no", "yes"), 2 * pairs)
    assert remark in data.notes[0]
    assert remark in dataset("data: {file: t.csv, publish: rows}").classes
    assert remark in dataset(f"data: t.csv\nclasses: [no, yes, {remark}]").classes


@pytest.mark.parametrize("classes", [["in", "out"], ["a", "b", "out"], [0, 1]])
def test_a_column_that_one_class_lacks_does_not_remove_it(dataset, refused, classes):
    labels = classes[:-1] * 20 + classes[-1:] * 4
    rows = (f"{n % 7},{'' if y == classes[-1] else n % 5},{y}\n" for n, y in enumerate(labels))
    data = dataset("data: t.csv", "test,salary,y\n" + "".join(rows))
    assert (columns(data), len(data.X), len(data.classes)) == (["test"], len(labels), len(classes))
    assert 'One class has no row with all of its values: "salary"' in refused(
        "data: t.csv\ninputs: [test, salary]"
    )


@pytest.mark.parametrize("cell", [lambda mark: mark, lambda mark: "FEDCB"[mark // 20]])
def test_a_column_that_defines_the_class_is_pointed_out(dataset, cell):
    rows = (f"{n % 7},{cell(n * 37 % 100)},{'ny'[n * 37 % 100 >= 40]}\n" for n in range(30))
    [note] = dataset("data: t.csv", "hours,Mark,passed\n" + "".join(rows)).notes
    assert note.startswith('The column "Mark" alone tells')
