"""Tables of answers, as teachers and forms save them."""

import json

import openpyxl
import pytest
from long_form import one_in
from publish.marking.classroom import (
    FULL,
    NAMES,
    NONE,
    SPEC,
    VARIED,
    Classroom,
    command,
    read_csv,
    write_csv,
)
from sites import soup, write

NOON = "2027-01-08 12:00:00"
ALL = dict.fromkeys(NAMES, FULL)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    return Classroom(tmp_path_factory.mktemp("room"))


@pytest.fixture
def room(shared, tmp_path):
    shared.out = tmp_path / "out"
    return shared


def table(room, header, start, blanks="abcdefg", **options):
    """`start` gives the cells before a student's answers."""
    rows = [[*start(id_, name), *room.key(id_)] for id_, name in NAMES.items()]
    return write_csv(
        room.out.with_name("t.csv"), [[*header, *blanks]] * bool(blanks) + rows, **options
    )


@pytest.mark.parametrize(
    "columns",
    one_in(
        2,
        [
            (["ID"], lambda id_, _: [int(id_)]),
            (["ID"], lambda _, name: [name]),
            (["Student number"], lambda id_, _: [f"{id_}.0"]),
            (["Name"], lambda _, name: [", ".join(name.upper().replace("Ë", "E").split()[::-1])]),
            (["Nachname", "Vorname"], lambda _, name: name.split()[::-1]),
            (["Timestamp", "What is on your card?"], lambda id_, _: [NOON, id_]),
            (["Timestamp", "Email", "Score", "Name"], lambda id_, name: [NOON, "a@b.c", "0", name]),
            (
                ["ID", "Start time", "Email", "Name", "Last modified time", "Student ID"],
                lambda id_, _: [int(id_) % 10, NOON, "anonymous", "", "", id_],
            ),
        ],
    ),
)
def test_a_student_is_found_however_the_table_names_them(room, columns):
    room.mark(table(room, *columns))
    assert room.marks() == ALL


def test_a_table_needs_no_header_and_no_column_for_an_open_question(room):
    rows = [[id_, *room.key(id_)[:3], *room.key(id_)[4:]] for id_ in NAMES]
    room.mark(write_csv(room.out.with_name("t.txt"), rows, "\t", "utf-16"))
    assert room.marks() == ALL


@pytest.mark.parametrize("roster", [True, False])
def test_the_empty_table_is_filled_in_with_a_spreadsheet(room, roster):
    header, *rows = read_csv(room.root / "set/answers.csv")
    assert [row[2:] for row in rows] == [[""] * 7] * 4
    book = openpyxl.Workbook()
    book.active.append([*header, "Remarks"])
    for name, id_, *_ in rows[:3]:
        key = room.key(id_.lstrip("'"))
        book.active.append([name, id_, *map(float, key[:2]), *key[2:], "late"])
    book.active.append(rows[3])
    book.save(file := room.out.with_name("t.xlsx"))
    room.mark(file, roster=roster)
    assert room.marks() == ALL | {"1004": NONE}


def test_a_german_table_has_semicolons_and_decimal_commas(tmp_path):
    room = Classroom(tmp_path, "language: de\n" + SPEC.replace("marks: 4", "marks: 2.5"))
    room.mark(
        table(room, ["Matrikelnummer"], lambda id_, _: [id_], separator=";", encoding="cp1252")
    )
    assert room.marks()["007"] == ["2,5", *FULL[1:-1], "6,5"]


def test_a_bad_row_is_reported_with_its_line(room):
    rows = [["ID", *"abcdefg"], *([id_, *room.key(id_)] for id_ in NAMES)]
    rows[2] += ["5"]
    rows += [["99", *"1234567"], ["1003", *"1234567"]]
    said = room.mark(write_csv(room.out.with_name("t.csv"), rows)).stderr
    for cause in (
        "3: It has more cells",
        '4: "Pupil Three',
        '6: "99" is not in',
        '7: "Pupil Three',
    ):
        assert f"t.csv:{cause}" in said
    assert room.marks() == ALL | {"1002": NONE, "1003": NONE}


def test_a_table_of_the_wrong_width_is_refused(room):
    done = room.mark(table(room, ["ID"], lambda id_, _: [id_, "0"], "abcdefgh"))
    assert "8 columns of answers, and the key has 7 blanks" in done.stderr
    assert not room.out.exists()


@pytest.mark.parametrize("has_our_headings", [True, False])
def test_a_table_is_not_marked_with_another_seed(tmp_path, has_our_headings):
    room = Classroom(tmp_path, VARIED)
    blanks = room.headings[2:] if has_our_headings else "abcdefg"
    done = room.mark(table(room, ["ID"], lambda id_, _: [id_], blanks), "--seed", 3)
    assert (done.exit_code, room.out.exists()) == (1, False)
    assert ("another paper" if has_our_headings else "no better than") in done.stderr


def test_a_table_is_not_marked_with_other_ids_than_it_was_set_with(room):
    done = room.mark(table(room, ["Name", "ID"], lambda _, name: [name, ""], room.headings[2:]))
    assert 'The roster has "Pupil One (007)"' in done.stderr
    assert not room.out.exists()


def test_numbered_sheets_are_marked_by_their_numbers(room, tmp_path):
    command("worksheets", room.spec, tmp_path / "set", "--count", 3)
    command("worksheets", room.spec, tmp_path / "set", "--count", 3, "--format", "csv")
    key = read_csv(tmp_path / "set/answer-key.csv")
    rows = read_csv(tmp_path / "set/answers.csv")
    rows[3][1:] = ["Pupil Two", "", *(row[3] for row in key if row[0] == "3")]
    room.mark(write_csv(tmp_path / "t.csv", rows))
    assert room.marks() == dict.fromkeys(NAMES, NONE) | {"1002": FULL}


def test_a_form_may_answer_the_page(tmp_path):
    spec = "data: {generate: {shape: blobs, rows: 6}}\nmodel: {weights: random}\ntrain: {}\n"
    room = Classroom(tmp_path, spec + "page: [question: {ask: w, answer: model.weights}]")
    weights = json.loads(command("run", room.spec, "--json").stdout)["model"]["weights"]
    done = room.mark(write_csv(tmp_path / "t.csv", [["ID", "a", "b"], ["1002", *weights]]))
    assert (room.marks()["1002"], "site's page" in done.stderr) == (["1", "1"], True)


def test_a_page_that_no_sheet_could_state_is_still_marked(tmp_path):
    """One neuron of zeros predicts one class for all, which is half of these."""
    spec = "data: {generate: {shape: blobs, rows: 300}}\nmodel: {weights: [0, 0]}\n"
    spec += "page: [question: {ask: Accuracy, answer: score.accuracy, answers: no}]"
    write(tmp_path, {"a.yaml": spec, "t.csv": "Name,Accuracy\nPupil One,50%\nPupil Two,1"})
    command("mark", tmp_path / "a.yaml", tmp_path / "t.csv", "--out", tmp_path / "out")
    assert [row[-1] for row in read_csv(tmp_path / "out/marks.csv")] == ["Total", "1", "0"]


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ([0, 1, 2, 3, None, 4, 5, 6], None),
        ([6, 1, 2, 4, 5, 0, 3], None),
        ([0, 1, 2, 4, 5, 6, None], None),
        ([0, 1, 2, 3, 5, 6, None], "No heading has [5]"),
        ([0, 1, 2, 3, 3, 4, 5, 6], "Two headings have [4]"),
    ],
)
def test_columns_are_found_by_the_headings_that_were_given(room, order, cause):
    def arranged(cells, added):
        return [added if at is None else cells[at] for at in order]

    rows = [[id_, *arranged(room.key(id_), "2")] for id_ in NAMES]
    header = ["ID", *arranged(room.headings[2:], "Q3 mark")]
    done = room.mark(write_csv(room.out.with_name("t.csv"), [header, *rows]))
    assert cause in done.stderr if cause else room.marks() == ALL


def test_a_form_may_know_a_student_by_another_of_the_rosters_ids(tmp_path):
    room = Classroom(tmp_path)
    listed = ([name, id_, f"s{id_}@example.org"] for id_, name in NAMES.items())
    write_csv(room.roster, [["Name", "ID number", "Email address"], *listed])
    room.mark(table(room, ["Timestamp", "Email"], lambda id_, _: [NOON, f"S{id_}@example.org"]))
    assert room.marks() == ALL


def test_a_table_too_short_to_tell_its_paper_says_so(room):
    file = write_csv(room.out.with_name("t.csv"), [["007", *room.key("007")]])
    assert "nothing tells which paper" in room.mark(file).stderr


@pytest.mark.parametrize("choices", ["[A, B, C, D]", "[w, x, b, z]"])
def test_a_choice_that_is_a_letter_is_not_given_another(tmp_path, choices):
    room = Classroom(tmp_path, f"page: [question: {{ask: Which, choices: {choices}, answer: b}}]")
    assert not any(soup(room.sheet(id_)).select("pc-choices b") for id_ in NAMES)
    write_csv(tmp_path / "t.csv", [["ID", "a"], *zip(NAMES, "BbAC", strict=True)])
    room.mark(tmp_path / "t.csv")
    assert [row[-1] for row in room.marks().values()] == ["1", "1", "0", "0"]


def test_a_first_row_that_shows_nothing_is_no_header(room):
    room.mark(table(room, [""], lambda id_, _: [id_], "\N{ZERO WIDTH SPACE}"))
    assert room.marks() == ALL


def test_a_forms_own_empty_name_and_debris_in_a_cell_cost_no_mark(room):
    rows = [
        ["", name, *(f"{it}\n\u200b" if it else "" for it in room.key(id_))]
        for id_, name in NAMES.items()
    ]
    room.mark(write_csv(room.out.with_name("t.csv"), [["Name", "Full name", *"abcdefg"], *rows]))
    assert room.marks() == ALL
