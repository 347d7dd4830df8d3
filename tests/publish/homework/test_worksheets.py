"""Homework for made-up classes. The key is checked by reading each sheet as its student would."""

import csv
import re
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from lesson.questions.student import Student, flat
from sites import LEARNER, MARKS, NEURON, contents, make_site, write
from specs import RandomSpec, saved

from perceptron.cli import main
from perceptron.faults import Refusal
from perceptron.publish.homework.worksheets import handouts

HOMEWORK = """\
classes: [Lime, Lemon]
data: {generate: {shape: blobs, rows: 6}}
model: {weights: random, bias: 0}
train: {rate: 0.5, epochs: 2}
page:
  - question: {ask: "Weights?", answer: model.weights}
  - question: {ask: "Updates?", answer: train.updates, answers: no}
  - exercise: {ask: z, count: 2}
"""
CLASS = [f"Pupil {number},{1000 + number}" for number in range(30)]


def made(tmp_path, spec=HOMEWORK, roster=None, **options):
    if roster:
        options["roster"] = write(tmp_path, {"r.csv": "\n".join(["Name,ID", *roster])}) / "r.csv"
    return handouts(saved(tmp_path, spec), **options)


def sheets(handed, name="worksheets.html"):
    return BeautifulSoup(handed.files[name], "html.parser").select("section")


def key(handed, separator=","):
    lines = handed.files["answer-key.csv"].decode("utf-8-sig").splitlines()
    return list(csv.reader(lines, delimiter=separator))[1:]


def numbers(text):
    return [Fraction(each) for each in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


def neuron(text):
    return numbers(re.search(r"w = \(.*?b = \S+", " ".join(text.split()))[0].rstrip("."))


def by_hand(sheet):
    givens, items = str(sheet.select_one(".pc-givens")), sheet.select("ol > li")
    yield from flat([Student(givens).result(path) for path in ("model.weights", "train.updates")])
    yield from flat([Student(item).answers(["z"]) for item in items[2:]])


def test_the_key_is_what_each_student_gets_from_their_own_sheet(tmp_path):
    handed = made(tmp_path, roster=CLASS)
    answers, rows = [list(by_hand(sheet)) for sheet in sheets(handed)], key(handed)
    for sheet, student, worked in zip(sheets(handed), CLASS, answers, strict=True):
        name, number = student.split(",")
        assert sheet.thead.p.text == f"{name} ({number})"
        assert [Fraction(row[4]) for row in rows if row[:2] == [name, number]] == worked
    assert len({tuple(each[:2]) for each in answers}) == 30
    assert min(each[2] for each in answers) > 0
    assert "mark" not in {each.name for sheet in sheets(handed) for each in sheet.descendants}


def test_a_sheet_owes_nothing_to_the_rest_of_the_class(tmp_path):
    def texts(roster, **options):
        return {s.thead.p.text: s.text for s in sheets(made(tmp_path, roster=roster, **options))}

    before, after = texts(CLASS[:4]), texts(["Pupil 1,77", *CLASS[3:0:-1]])
    assert [before[name] == after[name] for name in before if name in after] == [True] * 3
    assert not set(before.values()) & set(texts(CLASS[:4], seed=1).values())


def test_every_format_of_a_seed_has_the_same_key(tmp_path):
    printed = sheets(made(tmp_path, count=3, seed=4), "answer-key.html")
    marked = [n for sheet in printed for mark in sheet.select("mark") for n in numbers(mark.text)]
    assert marked == [Fraction(row[3]) for row in key(made(tmp_path, kind="csv", count=3, seed=4))]


@pytest.mark.parametrize("path", ["cases.a.z", "compare.other.cases.a.z"])
def test_random_weights_are_drawn_again_without_training(tmp_path, path):
    spec = "model: {weights: random}\ncases: {a: [2, 3]}\ncompare: {other: {model: {bias: 5}}}\n"
    spec += f"page: [question: {{ask: z, answer: {path}}}]"
    models = [neuron(sheet.text) for sheet in sheets(made(tmp_path, spec, count=5))]
    sums = [Fraction(row[3]) for row in key(made(tmp_path, spec, kind="csv", count=5))]
    assert sums == [2 * w1 + 3 * w2 + b for w1, w2, b in models]
    assert len(set(sums)) > 2


def test_a_draw_that_lacks_the_answer_is_replaced(tmp_path):
    spec = HOMEWORK.replace("train.updates", "train.steps.13.z").replace("epochs: 2", "epochs: 9")
    spec = spec.replace("blobs", "moons")
    assert len(sheets(made(tmp_path, spec, count=20))) == 20


def test_fixed_questions_cannot_fill_many_sheets(tmp_path):
    spec = NEURON + "page: [question: {ask: z, answer: cases.both.z}]"
    with pytest.raises(Refusal, match="only 1 different worksheet"):
        made(tmp_path, spec, count=2)
    assert "2 students would have the same" in made(tmp_path, spec, CLASS[:3]).notes[0].cause


def test_private_rows_stay_off_the_sheets(tmp_path):
    rows = "".join(f"{40 + n}.{n}7,{n % 5},{'yes' if n % 3 else 'no'}\n" for n in range(1, 25))
    write(tmp_path, {"marks.csv": f"hours,sleep,passed\n{rows}"})
    spec = "data: {file: marks.csv, publish: no}\ntrain: {shuffle: yes, epochs: 2}\n"
    spec += "page: [question: {ask: w, answer: model.weights}]"
    with pytest.raises(Refusal, match="private"):
        made(tmp_path, spec, CLASS[:2])
    assert "43.37" in sheets(made(tmp_path, spec.replace("no}", "rows}")))[0].text


def test_users_text_is_no_formula_in_the_key(tmp_path):
    spec = f"classes: ['=1+1', '@x;=2']\n{NEURON}page: [exercise: classify]"
    rows = key(made(tmp_path, spec, ["=cmd|x,007", "-Ada <b>,+44"], kind="csv"))
    assert {tuple(row[:2]) for row in rows} == {("'=cmd|x", "'007"), ("'-Ada <b>", "'+44")}
    assert {row[4] for row in rows} == {"'=1+1", "'@x;'=2"}


def test_sheets_and_key_take_the_lessons_language_and_notation(tmp_path):
    handed = made(tmp_path, f"language: de\nnotation: {{rate: \\eta}}\n{HOMEWORK}", CLASS[:1])
    assert re.search(r"η\s=\s0,5", sheets(handed)[0].text)
    assert re.fullmatch(r"-?\d,\d+", key(handed, ";")[0][4])


@pytest.mark.parametrize(
    "call",
    [
        "docs/sheets --roster class.csv",
        "site --roster class.csv --format csv",
        "link/sheets --roster class.csv",
        "sheets --roster docs/class.csv",
        "sheets --roster link/class.csv",
        "docs --format moodle",
        "sheets --roster class.csv --count 2",
        "taken --roster class.csv",
    ],
)
def test_nothing_is_published_or_overwritten(tmp_path, monkeypatch, call):
    files = dict.fromkeys(["class.csv", "docs/class.csv", "taken/answer-key.csv"], "Ada\nWei\n")
    monkeypatch.chdir(make_site(tmp_path, files | {"experiments/a.yaml": HOMEWORK}))
    (tmp_path / "link").symlink_to("docs")
    before, command = contents(tmp_path), ["worksheets", "experiments/a.yaml"]
    assert CliRunner().invoke(main, [*command, *call.split()]).exit_code == 2
    assert contents(tmp_path) == before
    assert CliRunner().invoke(main, [*command, "sheets", "--roster=class.csv"]).exit_code == 0


def test_a_roster_that_the_lesson_publishes_is_refused(tmp_path):
    rows = map(",".join, zip(["Name", "Ada", "Bo", "Wei", "Jun"], MARKS.split(), strict=True))
    write(tmp_path, {"marks.csv": "\n".join(rows)})
    spec = saved(tmp_path, LEARNER.replace("passed}", "passed, publish: yes}"))
    with pytest.raises(Refusal, match="publishes the roster"):
        handouts(spec, roster=tmp_path / "marks.csv")


def test_a_trained_model_is_printed_finely_enough_to_give_the_key(tmp_path):
    spec = "inputs: [x]\noutput: y\nmodel: {activation: identity}\n"
    spec += "data: {generate: {shape: line, rows: 50}}\ntrain: {}\ncases: {a: [30]}\n"
    spec += "page: [question: {ask: z, answer: cases.a.z, places: 4}]"
    [sheet], [row] = sheets(made(tmp_path, spec)), key(made(tmp_path, spec, kind="csv"))
    (z,) = Student(sheet.select_one(".pc-givens")).result("cases.a.z")
    assert round(z, 4) == Fraction(row[3])
    assert not sheet.select(".pc-rows")


@pytest.mark.parametrize("seed", range(8))
def test_any_lesson_can_set_its_own_question_in_every_format(tmp_path, seed):
    drawn = RandomSpec(seed)
    drawn.spec["page"] = [{"question": {"ask": "Which?", "answer": "model.threshold"}}, "exercise"]
    file = drawn.save(tmp_path)
    for kind in ("html", "moodle", "qti"):
        assert handouts(file, kind, 2).sheets == 2


def test_a_failed_write_leaves_nothing_in_the_way(tmp_path):
    resource = pytest.importorskip("resource")
    call = ["worksheets", str(saved(tmp_path, HOMEWORK)), str(tmp_path / "out")]
    sizes = list(map(len, made(tmp_path).files.values()))
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max(sizes) - 1, before[1]))  # as on a full disk
    try:
        failed = CliRunner().invoke(main, call)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert failed.exit_code and "Traceback" not in failed.output
    assert list((tmp_path / "out").iterdir()) == []
    assert CliRunner().invoke(main, call).exit_code == 0


@pytest.mark.parametrize(("block", "notes"), [("steps", 1), ("rule", 0)])
def test_the_teacher_is_told_of_instructions_that_show_an_answer(tmp_path, block, notes):
    spec = f"data: and\ntrain: {{}}\nhomework: {{instructions: [{block}]}}\n"
    said = made(tmp_path, spec + "page: [question: {ask: A, answer: model.bias}]").notes
    assert [note.line for note in said if "may give away `model.bias`" in note.cause] == [3] * notes
