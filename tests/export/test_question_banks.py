"""Moodle's and Canvas's files, read back and marked by each platform's own rules."""

import re
from base64 import b64decode
from fractions import Fraction
from html import unescape
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from markupsafe import Markup
from specs import saved

from perceptron.export.homework.key_csv import key_csv
from perceptron.export.homework.moodle import moodle_xml
from perceptron.export.homework.paper import worksheets
from perceptron.export.homework.qti import qti_zip
from perceptron.export.homework.sheets import Problem, Sheet
from perceptron.export.worksheets import handouts
from perceptron.figures.views.bars import Bars
from perceptron.questions.question import (
    ChoicePart,
    FreePart,
    Grid,
    Illustration,
    Inequality,
    ListPart,
    NumberPart,
    Question,
    Slip,
)

HOSTILE = r"=a}~b#c\} {1:SA:=x} <i>&amp;]]>\ "[:-1]
CURVE = NumberPart("ŷ", 0.047426, places=2)
SUM = NumberPart("z", Fraction(-1, 2))
CHOICE = ChoicePart("Verdict", ("%50%no", HOSTILE), 1)
FREE = FreePart(
    "Weights",
    (NumberPart("w", Fraction(2)), NumberPart("b", Fraction(-1))),
    (Inequality((2, 1), 0, False, ""), Inequality((0, -1), 0, True, "")),
)


def sheet(*parts, wrong=None, **more):
    slips = [Slip(HOSTILE, wrong)] if wrong else []
    statement = Markup("<p>{}\x0b</p>").format(HOSTILE)
    question = Question("z", statement, parts, lambda: "Worked.", lambda: slips, **more)
    return [Sheet(1, None, [Problem(question, Markup())])]


def text(html):
    return BeautifulSoup(html or "", "html.parser").text


def moodle(*parts, **more):
    return ElementTree.fromstring(moodle_xml("T", sheet(*parts, **more)))[1]


def gaps(question):
    """A ~ divides a gap's options, and a # that is no entity's starts an option's feedback."""
    found = re.findall(r"\{\d*:\w+:(.*?)(?<!\\)\}", question.findtext("questiontext/text"))
    option = r"(=|%0%)(.+?)(?:(?<![\\&])(?<!&amp;)#(.*))?"
    options = ([re.fullmatch(option, each).groups() for each in gap.split("~")] for gap in found)
    return [
        [
            (mark == "=", text(unescape(said)), text(unescape(hint or "")))
            for mark, said, hint in gap
        ]
        for gap in options
    ]


def canvas(*parts, **more):
    archive = ZipFile(BytesIO(qti_zip("T", sheet(*parts, **more))))
    return quiz_in(archive).find(".//{*}item"), archive


def quiz_in(archive):
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    listed = [file.get("href") for file in manifest.iterfind(".//{*}file")]
    assert {*listed, "imsmanifest.xml"} == {*archive.namelist()}
    return ElementTree.fromstring(archive.read(listed[0]))


TYPED = {
    "0.05": True,
    "0.047": True,
    "0.0474": True,
    "0.047426": True,
    "0.043": False,
    "0.04": False,
}


def test_moodle_takes_the_roundings_of_a_number_and_hints_at_a_slip():
    answers = moodle(CURVE, wrong=[NumberPart("ŷ", 0.9526, places=2)]).findall("answer")

    def marked(typed):
        for each in answers:
            value, within = (Fraction(each.findtext(name)) for name in ("text", "tolerance"))
            if abs(Fraction(typed) - value) <= within:
                return each.get("fraction") == "100" or text(each.findtext("feedback/text"))
        return False

    assert {typed: marked(typed) for typed in TYPED} == TYPED
    assert marked("0.95") == HOSTILE


def test_canvas_takes_the_roundings_of_a_number_and_never_a_slip():
    item, _ = canvas(CURVE, wrong=[NumberPart("ŷ", 0.9526, places=2)])
    ranges = [[Fraction(end.text) for end in each] for each in item.iterfind(".//{*}and")]
    expected = TYPED | {"0.95": False}
    assert {x: any(a <= Fraction(x) <= b for a, b in ranges) for x in expected} == expected
    told = item.findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")
    assert f"ŷ ≈ 0.95: {HOSTILE}" in text(told)


def test_users_text_makes_and_breaks_no_gap():
    weights = ListPart("w", (SUM, NumberPart("w", Fraction(3))))
    slip = [ChoicePart("Verdict", CHOICE.choices, 0), ListPart("w", (SUM, SUM))]
    question = moodle(CHOICE, weights, wrong=slip)
    assert gaps(question) == [
        [(False, "%50%no", HOSTILE), (True, HOSTILE, "")],
        [(True, "-0.5:0", "")],
        [(True, "3:0", ""), (False, "-0.5:0", HOSTILE)],
    ]
    assert text(question.findtext("questiontext/text")).startswith(HOSTILE)
    assert question.findtext("generalfeedback/text") == "Worked."


def test_canvas_gets_a_choice_as_text():
    item, _ = canvas(CHOICE)
    options = {
        o.get("ident"): o.findtext(".//{*}mattext") for o in item.iterfind(".//{*}response_label")
    }
    assert text(options[item.findtext(".//{*}varequal")]) == HOSTILE
    assert text(item.findtext("{*}presentation/{*}material/{*}mattext")).startswith(HOSTILE)


def test_canvas_blanks_list_the_ways_to_write_each_answer():
    rough = NumberPart("w", 0.12349, places=3, slack=True)
    item, _ = canvas(SUM, rough, grid=Grid("Step", ["1"], ["z", "w"]))
    shown = BeautifulSoup(item.findtext("{*}presentation/{*}material/{*}mattext"), "html.parser")
    blanks = {
        f"[{each.findtext('{*}material/{*}mattext')}]": {
            way.text for way in each.iterfind("{*}render_choice//{*}mattext")
        }
        for each in item.iterfind(".//{*}response_lid")
    }
    exact, rounded = (blanks[cell.text] for cell in shown.select("td")[1:])
    assert {"-0.5", "-.5", "-0.50"} <= exact
    assert set(map(Fraction, exact)) == {Fraction(-1, 2)}
    assert {"0.123", "0.124", "0.1235"} <= rounded
    assert "0.122" not in rounded


def test_a_question_with_many_right_answers_is_marked_by_hand():
    rule = "2 w + b ≥ 0, −b > 0"
    assert moodle(FREE).get("type") == "essay"
    assert rule in text(moodle(FREE).findtext("graderinfo/text"))
    assert canvas(FREE)[0].findtext(".//{*}fieldentry") == "essay_question"
    assert rule in key_csv(sheet(FREE))


def test_a_figure_travels_with_its_question():
    bars = Bars(["a"], [3])
    drawn = {"find_figure": lambda: Illustration(bars.chart([bars.bars({0: 3}, "red")]), "A bar")}
    question = moodle(SUM, **drawn)
    file = question.find("questiontext/file")
    assert ElementTree.fromstring(b64decode(file.text)).findtext("{*}title") == "A bar"
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in question.findtext("questiontext/text")
    item, archive = canvas(SUM, **drawn)
    path = re.search(r'src="\$IMS-CC-FILEBASE\$/(.*?)"', item.findtext(".//{*}mattext"))[1]
    assert archive.read(path) == b64decode(file.text)
    assert 'aria-label="A bar"' in worksheets("T", sheet(SUM, **drawn))


@pytest.mark.parametrize("kind", ["moodle", "qti"])
def test_each_question_has_its_different_variants(tmp_path, kind):
    spec = "title: a/b\ndata: and\ntrain: {}\npage:\n- question: {ask: n, answer: train.updates}\n"
    [content] = handouts(saved(tmp_path, f"{spec}- exercise: {{count: 2}}"), kind, 5).files.values()
    if kind == "moodle":
        quiz = ElementTree.fromstring(content)
        kinds = "".join("|" if each.get("type") == "category" else "q" for each in quiz)
        assert kinds == "|q|qqqqq|qqqqq"
        assert quiz.findtext(".//category/text").split("/")[2:] == [
            "a\N{DIVISION SLASH}b",
            "Question 01",
        ]
    else:
        groups = quiz_in(ZipFile(BytesIO(content))).findall(".//{*}section/{*}section")
        assert [len(each.findall("{*}item")) for each in groups] == [1, 5, 5]
        assert {each.findtext(".//{*}selection_number") for each in groups} == {"1"}
