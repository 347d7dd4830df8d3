"""Marks for one question. The tables are worked by the tests' own solver, from their words."""

from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest
import yaml
from lesson.questions.student import Student, flat
from long_form import one_in
from specs import saved

from perceptron.language import language, speaking
from perceptron.lesson.questions.question import ChoicePart, ListPart, NumberPart, WordPart
from perceptron.lesson.questions.spellings import items_of, readings
from perceptron.publish.export.terminal_report import checked
from perceptron.publish.homework.sheets import Homework
from perceptron.publish.marking.scoring import marked, state_of

SPELLINGS = Path(__file__).parents[2] / "lesson/questions/spellings.yaml"
THREE = "data: {rows: [[0, 1, a], [1, 0, b], [1, 1, c]]}\n"
LESSONS = [
    "data: and\ntrain: {}",
    "data: and\nmodel: {activation: sign, tie: mistake}\ntrain: {rule: signed}",
    "data: and\nmodel: {activation: sigmoid}\ntrain: {momentum: 0.5}",
    THREE + "train: {}",
    "data: and\nmodel: {threshold: 1}\ntrain: {learn_threshold: yes}",
    "data: and\ntrain: {learn_bias: no}",
    "data: and\nmodel: {activation: sign}\ntrain: {rule: hebb}",
    "data: and\nmodel: {activation: sign}\ntrain: {rule: delta, decay: 1/t}",
    "data: and\nmodel: {activation: sigmoid}\ntrain: {optimizer: adam, l2: 0.1}",
    "data: and\nfeatures: [x1, x1*x2]\ntrain: {}",
    THREE + "model: {activation: softmax}\ntrain: {}",
]


def asked(tmp_path, lesson, kind, count=6):
    experiment = checked(saved(tmp_path, f"{lesson}\npage: [exercise: {{ask: {kind}, count: 1}}]"))
    sheets = Homework(experiment, 0).numbered(count, exactly=False)
    return [sheet.problems[0].question for sheet in sheets]


def filled_in(student, question):
    labels = [part.label for part in question.parts]
    return [f"{float(each):.3f}" for each in flat(student.answers(labels))]


class Careless(Student):
    """Adds 1 too much to the first weight in the first step, and carries on from there."""

    def _learn(self, batch, t):
        is_update = super()._learn(batch, t)
        self.layers[-1].weights[0][0] += t == 1
        return is_update


class Reverser(Student):
    """Takes the last update but one the wrong way."""

    def _learn(self, batch, t):
        self.names["α"] *= -1 if t in (3, 4) else 1
        return super()._learn(batch, t)


def test_an_answer_is_read_as_the_browser_reads_it():
    wanted, got = {}, {}
    for case in yaml.safe_load(SPELLINGS.read_text("utf-8")):
        keys = tuple(
            WordPart("w", it) if isinstance(it, str) else NumberPart("w", Fraction(str(it)), None)
            for it in case["key"]
        )
        for state in ("right", "wrong", "unread"):
            for text in case.get(state, ()):
                with speaking(language("de" if case.get("decimal_comma") else "en")):
                    found = state_of(keys[0], text)
                    if keys[1:]:
                        states = set(map(state_of, keys, items_of(ListPart("w", keys), text)))
                        found = "right" if states == {"right"} else "wrong"
                        found = found if readings(text, is_list=True) else "unread"
                wanted[text, *case["key"]], got[text, *case["key"]] = state, found
    assert got == wanted


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("−1", "right"),
        ("-1.0", "right"),
        ("b", "right"),
        ("(B)", "right"),
        ("A", "wrong"),
        (" No  Limit. ", "wrong"),
        ("D", "unread"),
        ("2", "unread"),
        ("", "empty"),
    ],
)
def test_a_choice_is_given_by_its_words_or_its_letter(text, state):
    choices = ("no limit", "−1", "1")
    assert state_of(ChoicePart("Answer", choices, 1, choices), text) == state


@pytest.mark.parametrize("lesson", one_in(4, LESSONS))
def test_one_slip_in_a_table_costs_one_blank(tmp_path, lesson):
    followed = 0
    for question in asked(tmp_path, lesson, "table", count=3):
        assert marked(question, filled_in(Student(question.statement), question)).marks == 1
        answer = marked(question, filled_in(Careless(question.statement), question))
        assert answer.marks == 1 - Fraction(1, len(answer.states))
        [(at, _)] = answer.slips
        assert question.blanks[at].label.startswith("Step 1: w")
        followed += answer.states.count("followed")
    assert followed


def test_a_known_slip_in_one_step_is_named(tmp_path):
    hints = []
    for question in asked(tmp_path, LESSONS[0], "table"):
        answer = marked(question, filled_in(Reverser(question.statement), question))
        hints += [(at // 5 + 1, hint) for at, hint in answer.slips]
    assert set(hints) == {(3, "Did you reverse the sign of the update?")}


@pytest.mark.parametrize("lesson", LESSONS[:2])
def test_a_table_that_was_not_worked_has_nothing_to_follow(tmp_path, lesson):
    for question in asked(tmp_path, lesson, "table"):
        size = len(question.blanks)
        for text in ("0", "999", "1e308"):
            assert "followed" not in marked(question, [text] * size).states
        assert (
            marked(
                question,
                ["777" if at % len(question.columns) else "5e5" for at in range(size)],
            ).marks
            == 0
        )


def test_a_slip_outside_a_table_is_named(tmp_path):
    [question] = asked(tmp_path, "data: and\ntrain: {}", "z", count=1)
    student = Student(question.statement)
    (z,), (bias,) = student.answers(["z"]), student.layers[0].bias
    assert marked(question, [str(z - bias)]).slips == [(0, "Did you forget the bias?")]


def test_any_weights_that_work_earn_all_the_marks_and_others_none(tmp_path):
    [question] = asked(tmp_path, "data: and\ntrain: {}", "weights", count=1)
    student, values = Student(question.statement), range(-3, 4)
    tried = list(map(list, product(values, repeat=len(question.blanks))))
    marks = [marked(question, [str(n / 10) for n in each]).marks for each in tried]
    assert marks == [student.works(each) for each in tried]
    assert any(marks)


def test_no_typing_breaks_the_marking_of_a_table(tmp_path):
    dice, texts = Random(0), ["", "x", "1e308", "-1e-320", "1/0", "999999", "1/3", "0", "2,5"]
    for lesson in (LESSONS[2], LESSONS[3]):
        [question] = asked(tmp_path, lesson, "table", count=1)
        for _ in range(4):
            answer = marked(question, dice.choices(texts, k=len(question.blanks)))
            assert 0 <= answer.marks < 1
            assert answer.question.solution
