"""The teacher's own questions. AND from zeros, at a rate of 1, is worked in every textbook."""

import re
from fractions import Fraction

import pytest
import yaml
from bs4 import BeautifulSoup
from pages import page, words
from specs import saved

from perceptron.faults import Refusal
from perceptron.lesson.explain.markup import plain
from perceptron.lesson.page.build import build
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.questions.question import ChoicePart, stated

LESSON = """
data: and
classes: [off, on]
model: {weights: [2, 1], bias: -2.5}
cases: {both: [1, 1], third: [1/3, 0]}
compare: {learnt: {train: {}}, band: {model: {activation: sign, band: 1}}}
"""


def asked(folder, answer, spec=LESSON, **options):
    options = yaml.safe_dump(
        {"ask": "What?", "answer": answer} | options,
        default_flow_style=True,
        width=999,
        sort_keys=False,
    )
    run = CachedRun(saved(folder, f"{spec}page: [question: {options}]"))
    block = run.page()[0][0].block
    (question,) = block.questions(block.subject(run.results))
    return question


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("cases.both.z", "Answer = 0.5"),
        ("cases.third.z", "Answer = −11/6"),
        ("model.weights", "Answer = (2, 1)"),
        ("cases.both.class", "Answer: on"),
        ("compare.band.cases.both.class", "Answer: undecided"),
        ("compare.learnt.train.outcome", "Answer: converged"),
        ("geometry.separable", "Answer: yes"),
        ("-model.weights.1 / model.weights.2", "Answer = −2"),
        ("[model.bias, cases.both.z]", "Answer = (−2.5, 0.5)"),
        ("{{ model.bias }}", "Answer = −2.5"),
    ],
)
def test_a_result_answers_it(tmp_path, path, key):
    assert list(map(stated, asked(tmp_path, path).parts)) == [key]


@pytest.mark.parametrize(
    ("answer", "keys"),
    [
        ("26", ["Answer = 26"]),
        ("sqrt(2)", ["Answer ≈ 1.414"]),
        ("(1, -2)", ["Answer = (1, −2)"]),
        ([[1, 2, 3], [4, 5, 6]], ["Answer = ((1, 2, 3), (4, 5, 6))"]),
        ("0-1 loss", ["Answer: 0-1 loss"]),
        ("bias", ["Answer: bias"]),
        ('"w + b"', ["Answer: w + b"]),
        ("No", ["Answer: no"]),
        ({"$w_1$": "3", "Name": "ReLU"}, ["w₁ = 3", "Name: ReLU"]),
    ],
)
def test_a_literal_needs_no_data_or_model(tmp_path, answer, keys):
    assert list(map(stated, asked(tmp_path, answer, spec="").parts)) == keys


@pytest.mark.parametrize(
    "block",
    ["diagram", "exercise", "text: '{{ model.bias }}'", "question: {ask: A, answer: model.bias}"],
)
def test_a_page_with_no_model_shows_none(tmp_path, block):
    with pytest.raises(Refusal, match=r"nothing to work out|no result"):
        build(saved(tmp_path, f"page: [{block}]"), "lesson")


@pytest.mark.parametrize(
    "slip",
    [
        "train.updats",
        "trian.updates",
        "train updates",
        "train_updates",
        "train/updates",
        "updates",
        "ouputs",
        "nrom(model.weights)",
    ],
)
def test_a_mistyped_path_is_never_taken_for_a_word(tmp_path, slip):
    spec = f"data: and\ntrain: {{}}\npage:\n- question:\n    ask: A\n    answer:\n      n: {slip}"
    with pytest.raises(Refusal, match=r":7: .*(Did you mean|Choose from)"):
        build(saved(tmp_path, spec), "lesson")


def test_a_count_of_parameters_needs_only_the_sizes(tmp_path):
    spec = "inputs: [a, b, c]\nmodel: {hidden: [{units: 40}], weights: random}\n"
    question = asked(tmp_path, "model.parameters", spec)
    assert "3 → 40 → 1" in question.statement and question.parts[0].value == 4 * 40 + 41


def test_the_working_puts_the_numbers_into_each_formula_in_turn(tmp_path):
    spec = (
        "model: {weights: [3, -4]}\nvalues: {width: 2 / values.size, size: norm(model.weights)}\n"
    )
    working = asked(tmp_path, "values.width * 10", spec).working
    lines = [plain(each).replace(" ", "") for each in working.split("</p>")[:-1]]
    assert lines == ["√(3²+(−4)²)=5", "2/5=0.4", "0.4×10=4"]


@pytest.mark.parametrize(
    ("answer", "key"),
    [
        ("cases.P.distance", -2),
        ("values.d", -2),
        ("abs(cases.P.distance)", 2),
        ("ABS(values.d)", 2),
    ],
)
def test_a_distance_is_worked_and_its_sign_stated_only_where_it_counts(tmp_path, answer, key):
    spec = "model: {weights: [3, -4], threshold: 1}\ncases: {P: [1, 3]}\n"
    question = asked(tmp_path, answer, spec + "values: {d: cases.P.distance}\n")
    assert question.parts[0].value == key
    assert ("is negative" in question.statement) == (key < 0)
    assert plain(question.working).replace(" ", "").startswith("(−9−1)/(√(3²+(−4)²))=−2")


def test_the_working_of_a_run_is_its_table(tmp_path):
    (table,) = asked(
        tmp_path, {"w": "model.weights", "n": "train.updates"}, "data: or\ntrain: {}\n"
    ).find_shared()
    rows = [
        [cell.text for cell in row.select("td")]
        for row in BeautifulSoup(table, "html.parser").select("tbody tr")
    ]
    assert (len(rows), rows[-1][-3:]) == (1 + 4 * 4, ["1", "1", "−1"])


def test_the_working_of_a_gradient_is_the_chain_rule_for_each_example(tmp_path):
    spec = "data: {rows: [[1, 3], [2, 5]]}\nmodel: {activation: identity}\n"
    spec += "train: {epochs: 1, scale: none}\n"
    question = asked(tmp_path, "start.gradient.weights", spec)
    cards = BeautifulSoup("".join(question.find_shared()), "html.parser").select(".pc-worked")
    ends = [re.findall(r"= (−[\d.]+)", plain(str(each)))[-1] for each in cards]
    assert (ends, question.parts[0].key) == (["−3", "−10", "−6.5"], "(−6.5)")  # −yx, and its mean


def test_no_working_shows_what_another_question_hides(tmp_path):
    spec = "data: or\ntrain: {}\npage:\n- question: {ask: A, answer: norm(model.weights)}\n"
    spec += "- question: {ask: B, answer: model.weights, answers: %s}"
    shown, hidden = (build(saved(tmp_path, spec % it), "a").markdown for it in ("yes", "no"))
    assert [each in shown for each in ("<msqrt>", "pc-shaded")] == [True, True]
    assert [each in hidden for each in ("<msqrt>", "pc-shaded")] == [False, False]


def test_a_class_is_chosen_among_the_classes(tmp_path):
    assert asked(tmp_path, "cases.third.class").parts == [ChoicePart("Answer", ("off", "on"), 0)]


def test_only_an_answer_too_long_to_type_may_be_rounded(tmp_path):
    (short,), (long,) = (asked(tmp_path, f"cases.{name}.z").parts for name in ("both", "third"))
    assert (short.roundings, short.tolerance) == ([], 0)
    assert "four significant digits" in asked(tmp_path, "cases.third.z").statement
    assert [f"{each:f}" for each in long.roundings] == ["-1.833", "-1.8333", "-1.83333"]
    rounded = asked(tmp_path, "cases.third.z", places="1")
    assert (rounded.parts[0].value, rounded.parts[0].key) == (Fraction(-11, 6), "−1.8")
    assert "Round to 1 decimal place." in rounded.statement


def test_the_words_are_prose_with_values_and_stay_text(tmp_path):
    ask = "With **b** = {{ model.bias }} and $x_1$, <b>why</b>?\n\n- one\n- two"
    statement = asked(tmp_path, "cases.both.z", ask=ask).statement
    assert all(each in statement for each in ("<strong>b</strong>", "<math", "<li>two</li>"))
    shown = page(tmp_path, f"{LESSON}page:\n- question: {{ask: '{ask[:40]}', answer: model.bias}}")
    assert words(shown.find(".//li/p")).startswith("With b = −2.5 and ")
    assert "<b>why" not in statement


@pytest.mark.parametrize(
    ("ask", "answer", "line", "cause"),
    [
        ("A?", "cases.both", 10, "holds inputs, z"),
        ("A?", "inputs", 10, "has 2 items"),
        ("A?", "arithmetic", 10, "is a word, and no class"),
        ("A?", "cases.bth.z", 10, "There is no result"),
        ("Is {{ nothing }}?", "model.bias", 9, "There is no result"),
        ("See [this](a.pdf)", "model.bias", 9, "in prose above it"),
    ],
)
def test_a_fault_is_located(tmp_path, ask, answer, line, cause):
    spec = f"{LESSON}page:\n- question:\n    ask: '{ask}'\n    answer: {answer}\n"
    with pytest.raises(Refusal) as refused:
        build(saved(tmp_path, spec), "lesson")
    (fault,) = refused.value.faults
    assert (fault.line, cause in fault.cause) == (line, True), fault.cause


@pytest.mark.parametrize(
    "options", ["ask: A, answer: train.steps.1.z", "ask: '{{ outputs }}', answer: score.total"]
)
def test_private_rows_stay_private(tmp_path, options):
    rows = "".join(f"{n},{n * n % 7},{n % 2}\n" for n in range(12))
    (tmp_path / "a.csv").write_text(f"hours,sleep,pass\n{rows}")
    spec = f"train: {{}}\npage: [question: {{{options}}}]\ndata:\n  file: a.csv\n"
    with pytest.raises(Refusal, match="There is no result"):
        build(saved(tmp_path, spec), "lesson")
    assert "pc-answer" in build(saved(tmp_path, spec + "  publish: rows"), "lesson").markdown


def test_weights_that_are_one_private_row_cannot_be_asked(tmp_path):
    rows = "".join(
        f"{sign * n},{sign * 7},{int(sign > 0)}\n" for n in range(3, 9) for sign in (-1, 1)
    )
    (tmp_path / "a.csv").write_text(f"hours,sleep,pass\n{rows}")
    spec = "data: {file: a.csv}\ntrain: {}\npage: [question: {ask: A, answer: %s}]"
    assert 'data-answer="1"' in build(saved(tmp_path, spec % "train.updates"), "lesson").markdown
    with pytest.raises(Refusal, match="give private rows away"):
        build(saved(tmp_path, spec % "model.weights"), "lesson")


@pytest.mark.parametrize(("answers", "notes"), [("no", 1), ("yes", 0)])
def test_the_author_is_told_when_prose_quotes_a_hidden_answer(tmp_path, answers, notes):
    asked = f"question: {{ask: How many, answer: train.updates, answers: {answers}}}"
    spec = f"data: and\ntrain: {{}}\npage: [text: 'It took {{{{ train.updates }}}}', {asked}]"
    lesson = build(saved(tmp_path, spec), "lesson")
    assert sum("a question hides" in note.cause for note in lesson.notes) == notes
