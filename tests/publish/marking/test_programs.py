"""In homework, a student's program is text for the teacher to read, and nothing runs it."""

import json

import pytest
from bs4 import BeautifulSoup
from lesson.questions.platforms import canvas_import, moodle_import
from publish.marking.classroom import Classroom, write_csv
from sites import soup

from perceptron.publish.homework.worksheets import handouts

STARTER = "import numpy as np\n\ndef update(w, b, x, y, rate):\n    ...\n"


def writing(file):
    """It would write the file if it were loaded, and again if it were called."""
    write = f"open({str(file)!r}, 'w')"
    return f"{write}\n\ndef update(w, b, x, y, rate):\n    w[0] < b  # </code><img>\n    {write}"


@pytest.fixture
def room(tmp_path):
    """The teacher's own solution is not run either."""
    code = {"write": "update", "marks": 5, "solution": writing(tmp_path / "ran")}
    page = [{"code": code}, {"question": {"ask": "How many?", "answer": 3}}]
    yield Classroom(tmp_path, json.dumps({"data": "and", "train": {}, "page": page}))
    assert not (tmp_path / "ran").exists()


def test_a_sheet_has_the_starter_and_only_the_key_has_the_solution(room):
    for file in (room.sheet("007"), room.root / "set/worksheets.html"):
        assert soup(file).textarea.text == STARTER
        assert "w[0]" not in file.read_text("utf-8")
    assert soup(room.root / "set/answer-key.html").pre.text == writing(room.root / "ran")


@pytest.mark.parametrize("start", ["", "    ", "=1+1\n", "\n"])
@pytest.mark.parametrize("in_a_table", [False, True])
def test_the_teacher_reads_it_as_it_was_typed(room, start, in_a_table):
    program = start + writing(room.root / "ran")
    answers = room.inbox({"a.json": room.handed_in("007", {0: program})})
    if in_a_table:
        answers = write_csv(room.root / "t.csv", [room.headings, ["Pupil One", "007", program, 3]])
    for _ in ("first", "again"):
        assert "Read 1 open answer" in room.mark(answers).stdout
        for page in (room.feedback("007"), soup(room.out / "report.html")):
            assert page.select_one("blockquote pre").text == program
            assert not page.img
    assert room.marks()["007"] == ["", "1", "1"]
    assert not any(set("=(") & set(it.read_text("utf-8")) for it in room.out.glob("*.csv"))


def test_moodle_asks_for_it_in_a_box_that_keeps_spaces(room):
    [xml] = handouts(room.spec, "moodle").files.values()
    essay, _ = moodle_import(xml)
    assert (essay.kind, essay.marks) == ("essay", 5)
    assert essay.element.findtext("responseformat") == "monospaced"
    assert STARTER.encode() in xml.partition(b"<responsetemplate")[2]
    assert "&lt;img&gt;" in essay.element.findtext("graderinfo/text")


def test_canvas_asks_for_it_as_an_essay(room):
    [package] = handouts(room.spec, "qti").files.values()
    item = canvas_import(package).find(".//{*}item")
    assert item.findtext(".//{*}fieldentry") == "essay_question"
    texts = (each.text for each in item.iterfind(".//{*}mattext"))
    asked, solution = (BeautifulSoup(text, "html.parser") for text in texts)
    assert (asked.pre.text, solution.pre.text) == (STARTER, writing(room.root / "ran"))
