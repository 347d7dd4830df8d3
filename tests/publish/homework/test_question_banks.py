"""Moodle's and Canvas's files, read back and marked by each platform's own rules."""

import re
from base64 import b64decode
from fractions import Fraction
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from lesson.questions.platforms import BLANK, canvas_import, canvas_score, moodle_import
from markupsafe import Markup
from specs import saved

from perceptron.language import language, speaking
from perceptron.lesson.figures.views.bars import Bars
from perceptron.lesson.questions.question import (
    ChoicePart,
    Inequality,
    ListPart,
    NumberPart,
    Question,
    WordPart,
)
from perceptron.publish.homework.moodle import moodle_xml
from perceptron.publish.homework.paper import handed_out, key_csv
from perceptron.publish.homework.qti import qti_zip
from perceptron.publish.homework.sheets import Problem, Sheet
from perceptron.publish.homework.worksheets import handouts

HOSTILE = r"=a}~b#c\} {1:SA:=x} <i>&amp;]]>\ "[:-1]
CURVE = NumberPart("ŷ", 0.047426, places=2)
SUM = NumberPart("z", Fraction(-1, 2))
WEIGHTS = ListPart("w", (SUM, NumberPart("w", Fraction(3))))
CHOICE = ChoicePart("Verdict", ("%50%no", HOSTILE), 1)
FREE = (NumberPart("w", Fraction(2)), NumberPart("b", Fraction(-1)))
CONDITIONS = {"conditions": (Inequality((2, 1), 0, False, ""), Inequality((0, -1), 0, True, ""))}


def sheet(*parts, wrong=None, **more):
    slips = [(HOSTILE, wrong)] if wrong else []
    statement = Markup("<p>{}\x0b</p>").format(HOSTILE)
    question = Question("z", statement, parts, lambda: "Worked.", lambda: slips, **more)
    return [Sheet(1, None, [Problem(question, Markup())])]


def text(html):
    return BeautifulSoup(html or "", "html.parser").text


def moodle(*parts, **more):
    (question,) = moodle_import(moodle_xml("T", sheet(*parts, **more)))
    return question


def canvas(*parts, **more):
    package = qti_zip("T", sheet(*parts, **more))
    return canvas_import(package).find(".//{*}item"), ZipFile(BytesIO(package))


TYPED = {
    "0.05": True,
    "0.047": True,
    "0.0474": True,
    "0.047426": True,
    "0.043": False,
    "0.04": False,
}


def test_moodle_takes_the_roundings_of_a_number_and_hints_at_a_slip():
    question = moodle(CURVE, wrong=[NumberPart("ŷ", 0.9526, places=2)])
    assert {typed: question.mark([typed])[0] == 1 for typed in TYPED} == TYPED
    assert text(*question.mark(["0.95"])[1]) == HOSTILE


def test_canvas_takes_the_roundings_of_a_number_and_never_a_slip():
    item, _ = canvas(CURVE, wrong=[NumberPart("ŷ", 0.9526, places=2)])
    expected = TYPED | {"0.95": False}
    assert {typed: canvas_score(item, [typed]) == 100 for typed in expected} == expected
    told = item.findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext")
    assert f"ŷ ≈ 0.95: {HOSTILE}" in text(told)


def test_users_text_makes_and_breaks_no_gap():
    slip = [ChoicePart("Verdict", CHOICE.choices, 0), WEIGHTS]
    question = moodle(CHOICE, WEIGHTS, wrong=slip)
    assert question.mark([HOSTILE, "-0.5", "3"]) == (3, ["", "", ""])
    assert question.mark(["%50%no", "-0.5", "2"]) == (1, [HOSTILE, "", ""])
    assert text(question.text).startswith(HOSTILE)
    assert question.element.findtext("generalfeedback/text") == "Worked."


def test_a_gap_names_a_slip_only_where_the_slip_begins():
    question = moodle(SUM, WEIGHTS, wrong=[CURVE, ListPart("w", (SUM, SUM))])
    assert question.mark(["0.05", "-0.5", "-0.5"])[1] == [HOSTILE, "", ""]
    assert question.mark(["-0.5", "-0.5", "-0.5"])[1] == ["", "", ""]


def imported(folder, spec):
    (xml,) = handouts(saved(folder, spec), "moodle", 1).files.values()
    return moodle_import(xml)


OWN = "data: and\ntrain: {rate: 0.25}\npage:\n- exercise: [update, classify]\n- question:\n"
OWN += "    {ask: 'The *weight* **updates** give $b^2$ and $$w$$', answer: model.bias}\n"


def test_moodle_keeps_the_spaces_between_tags(tmp_path):
    assert "The weight updates give" in text(imported(tmp_path, OWN)[-1].text)


def test_each_formula_stays_on_its_line_when_moodles_editor_saves_it(tmp_path):
    texts = (node.text for each in imported(tmp_path, OWN) for node in each.element.iter("text"))
    formulas = BeautifulSoup("".join(filter(None, texts)), "html.parser").select("math")
    inline = [each.get("style") for each in formulas if each.get("display") != "block"]
    assert len(inline) > 10 and set(inline) == {"display: inline math"}


def test_moodle_can_still_mark_a_question_whose_maths_it_has_stripped(tmp_path):
    for question in imported(tmp_path, OWN):
        assert not any(BLANK in each for each in re.findall("<math.*?</math>", question.text))


@pytest.mark.parametrize("decimal_mark", ".,")
@pytest.mark.parametrize("parts", [[SUM], [SUM, WEIGHTS]])
def test_a_german_quiz_says_how_to_type_numbers_that_any_moodle_reads(parts, decimal_mark):
    with speaking(language("de")):
        question = moodle(*parts)
    (example,) = re.findall(r"-0\D25", question.text)
    typed = [example.replace("25", "5"), example.replace("25", "5"), "3"][: len(question.gaps)]
    assert question.mark(typed, decimal_mark)[0] == len(typed)
    assert question.mark(["-0,5", "-1/2", "3,0"][: len(typed)], ".")[0] == 0


@pytest.mark.parametrize(
    ("typed", "score"),
    [
        (["-0.5", "-.5", "3"], 100),
        (["-0.5", "-0.5", "4"], Fraction(200, 3)),
        (["3", "3", "3"], Fraction(100, 3)),
        (["0.5", "", "-0.5"], 0),
    ],
)
def test_canvas_shares_the_mark_among_the_blanks(typed, score):
    assert canvas_score(canvas(SUM, WEIGHTS)[0], typed) == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize(
    ("part", "right", "wrong"),
    [
        (NumberPart("z", 0.0468412345), ["0.04684", "0.046841"], ["0.0468", "0.04685"]),
        (NumberPart("z", Fraction("0.00003")), ["0.00003", ".00003"], ["0", "0.00004"]),
        (NumberPart("z", Fraction("-1.23456")), ["-1.23456"], ["-1.2346"]),
        (NumberPart("z", 0.123456789, places=6), ["0.123457"], ["0.1235"]),
        (NumberPart("z", 0.123456789, places=4), ["0.1235", "0.123456789"], ["0.1234"]),
    ],
)
def test_a_key_can_be_met_where_canvas_rounds_to_four_places(part, right, wrong):
    item, _ = canvas(part)
    assert [canvas_score(item, [each]) for each in right] == [100] * len(right)
    assert [canvas_score(item, [each]) for each in wrong] == [0] * len(wrong)


def test_canvas_gets_a_choice_as_text():
    item, _ = canvas(CHOICE)
    options = {
        o.get("ident"): o.findtext(".//{*}mattext") for o in item.iterfind(".//{*}response_label")
    }
    assert text(options[item.findtext(".//{*}varequal")]) == HOSTILE
    assert [canvas_score(item, [each]) for each in CHOICE.choices] == [0, 100]
    assert text(item.findtext("{*}presentation/{*}material/{*}mattext")).startswith(HOSTILE)


def test_canvas_blanks_list_the_ways_to_write_each_answer():
    rough = NumberPart("w", 0.12349, places=3, slack=True)
    item, _ = canvas(SUM, rough, columns=["z", "w"])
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
    assert moodle(*FREE, **CONDITIONS).kind == "essay"
    assert rule in text(moodle(*FREE, **CONDITIONS).element.findtext("graderinfo/text"))
    assert canvas(*FREE, **CONDITIONS)[0].findtext(".//{*}fieldentry") == "essay_question"
    assert rule in key_csv(sheet(*FREE, **CONDITIONS))


def test_a_figure_travels_with_its_question():
    bars = Bars(["a"], [3])
    drawn = {"find_figure": lambda: (bars.chart([bars.bars({0: 3}, "red")]), "A bar")}
    question = moodle(SUM, **drawn).element
    file = question.find("questiontext/file")
    assert ElementTree.fromstring(b64decode(file.text)).findtext("{*}title") == "A bar"
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in question.findtext("questiontext/text")
    item, archive = canvas(SUM, **drawn)
    path = re.search(r'src="\$IMS-CC-FILEBASE\$/(.*?)"', item.findtext(".//{*}mattext"))[1]
    assert archive.read(path) == b64decode(file.text)
    assert b'aria-label="A bar"' in handed_out("T", sheet(SUM, **drawn), "")["worksheets.html"]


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
        groups = canvas_import(content).findall(".//{*}section/{*}section")
        assert [len(each.findall("{*}item")) for each in groups] == [1, 5, 5]
        assert {each.findtext(".//{*}selection_number") for each in groups} == {"1"}


@pytest.mark.parametrize("others", [[], [SUM]])
@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [
        ("cross-entropy loss", ["cross entropy loss", "cross-entropy-loss."], ["cross loss"]),
        ("w−b", ["w-b", "w−b."], ["w b"]),
    ],
)
def test_a_quiz_forgives_in_a_word_what_a_page_does(key, right, wrong, others):
    parts, rest = [WordPart("Name", key), *others], ["-0.5"] * len(others)
    question, (item, _) = moodle(*parts), canvas(*parts)
    for typed in (key, *right, *wrong):
        assert (question.mark([typed, *rest])[0] == len(parts)) == (typed not in wrong), typed
        assert (canvas_score(item, [typed, *rest]) == 100) == (typed not in wrong), typed
