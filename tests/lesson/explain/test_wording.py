"""Names, counts and signs are printed as a book would print them, and sentences suit the model."""

import json
import re

import pages
import pytest
from lab.driver import Lab
from pages import page, rows, words
from specs import saved

import perceptron
from perceptron.lesson.explain.algebra import Value, minus, times
from perceptron.lesson.explain.notation import DELTA, Wording
from perceptron.lesson.explain.numbers import show, significant
from perceptron.lesson.explain.typesetting import as_latex, as_mathml, as_text, laid_out
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.page.build import build

SIGNED = """
data: {rows: [[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, 1]]}
model: {activation: sign}
train: {}
cases: {a: [0, 0]}
"""
KERNEL = "data: xor\nmodel: {kernel: {kind: polynomial, degree: 2}, tie: mistake}\n"


def captions(node):
    return [words(each) for each in node.iter("figcaption")]


@pytest.mark.parametrize("classes", ["", "classes: [-1, 1]"])
def test_a_class_that_is_a_negative_number_has_a_minus_sign(tmp_path, classes):
    blocks = "data, table, boundary, confusion, calculation, lab, exercise"
    own = "text: 'It is {{ cases.a.class }}.', question: {ask: Which, answer: cases.a.class}"
    text = " ".join(page(tmp_path, f"{SIGNED}{classes}\npage: [{blocks}, {own}]").itertext())
    assert "It is −1." in text
    assert "tell apart “−1” and “1”" in text
    assert re.search(r"Answer:\s+−1", text)
    assert "-1" not in text


def test_paths_and_expectations_have_the_class_as_it_was_typed(tmp_path):
    expect = "expect: {cases.a.class: -1, data.counts.-1: 3, classes: [-1, 1]}"
    lesson = build(saved(tmp_path, SIGNED + expect), "lesson", tmp_path)
    tree = json.loads(lesson.files["lesson-results.json"])
    assert (tree["classes"], tree["data"]["counts"]) == (["-1", "1"], {"-1": 3, "1": 1})
    assert perceptron.run(tmp_path / "spec.yaml")["cases.a.class"] == "-1"


def test_scores_has_no_column_that_every_model_shares(tmp_path):
    spec = "data: and\ntrain: {rate: 1}\npage: [scores]\ncompare: {other: {train: %s}}"
    alike = page(tmp_path, spec % "{rate: 50}")
    assert rows(alike)[0] == ["Model", "Right", "Weights"]
    assert [head.get("data-key") for head in alike.iter("th")] == ["label", None, None]
    for other in ("{epochs: 1}", "none"):
        unlike = page(tmp_path, spec % other)
        assert {"Outcome", "Epochs", "Updates"} <= set(rows(unlike)[0])


def test_scores_has_no_column_of_updates_that_are_the_epochs_again(tmp_path):
    spec = "data: and\ntrain: {loss: squared, batch: all, epochs: 5}\npage: [scores]\n"
    shown = page(tmp_path, spec + "compare: {other: {train: {epochs: 2}}}")
    assert rows(shown)[0] == ["Model", "Right", "Epochs", "Weights"]


@pytest.mark.parametrize("train", ["{}", "{keep: best}", "{keep: average}", "{epochs: 0}"])
def test_a_kernel_learns_counts_and_not_weights(tmp_path, train):
    blocks = "[outcome, scores, steps, replay, history: weights]"
    lesson = build(saved(tmp_path, f"{KERNEL}train: {train}\npage: {blocks}"), "lesson", tmp_path)
    shown = pages.hosted(lesson.markdown)
    frames = [frame for each in shown.iter("pc-player") for frame in pages.frames(lesson, each)]
    text = words(shown) + " ".join(each for frame in frames for each in frame.values())
    assert "Counts" in text
    assert not re.findall(r".{,30}(?:[Ww]eights|\bw\s=)", text)


def test_the_counts_in_a_table_do_not_wrap(tmp_path):
    cells = [cell.text for cell in page(tmp_path, KERNEL + "train: {}\npage: [steps]").iter("td")]
    assert "(1, 0, 0, 0)".replace(" ", "\N{NO-BREAK SPACE}") in cells


@pytest.mark.parametrize(
    ("number", "digits", "printed"),
    [(53614, 2, "≈ 54000"), (54000, 2, "54000"), (-995.0, 2, "≈ −1000"), (0.01234, 2, "≈ 0.012")],
)
def test_significant_digits_reach_before_the_point(number, digits, printed):
    assert " ".join(str(significant(number, digits)).split()) == printed


@pytest.mark.parametrize(("code", "many"), [("en", "2,000"), ("de", "2.000")])
def test_counts_are_grouped_but_not_inputs_or_formulas(tmp_path, code, many):
    prose = "{{ train.epochs }}/{{ cases.a.inputs }}/{{ cases.a.inputs.1 | 1 }}"
    prose += "/{{ cases.a.inputs.1 }}/$n = {{ train.epochs }}$"
    spec = f"language: {code}\ndata: xor\ntrain: {{epochs: 2000, runs: 2}}\n"
    spec += f"cases: {{a: [1990, 1]}}\npage: [text: '{prose}', history, runs: train.epochs]"
    text = words(page(tmp_path, spec))
    assert re.search(rf"{many}/\(1990[,;] 1\)/≈ {many}/1990/n=2000", text)
    assert text.count("2000") == 1


@pytest.mark.parametrize(("model", "marked"), [("bias: -1", False), ("threshold: 2", True)])
def test_contributions_mark_only_a_threshold_that_the_model_has(tmp_path, model, marked):
    spec = f"model: {{weights: [1, 2], {model}}}\ncases: {{a: [1, 1]}}\npage: [contributions]"
    assert ("threshold" in words(page(tmp_path, spec))) == marked


def test_history_describes_every_curve(tmp_path):
    spec = "data: and\ntrain: {rate: 0.1}\ncompare: {floats: {arithmetic: float}}\npage: [history]"
    alt = page(tmp_path, spec).find(".//svg").get("aria-label")
    assert re.search(r"“This model” goes .* 0 in epoch 6\. “Floats” goes .* 0 in epoch 4\.$", alt)


def test_a_line_breaks_between_factors_and_not_inside_a_short_one():
    y, out = Value(0.01), Value(0.7514)
    formula = times(minus(y, out), out, minus(Value(1), out))
    line = worked_lines([work(DELTA, formula, (0.01 - 0.7514) * 0.7514 * (1 - 0.7514))])
    pieces = [words(each) for each in pages.parsed(line).iter("math")]
    assert "×(1−0.7514)" in pieces
    assert all(piece.count("(") == piece.count(")") for piece in pieces)


def test_the_author_s_names_are_quoted_inside_a_sentence(tmp_path):
    spec = "inputs: {h: Hours of study}\noutput: Marks\npage: [curve]\n"
    spec += "model: {weights: [2], activation: identity}"
    assert captions(page(tmp_path, spec))[0].startswith(
        "How “Marks” changes with “Hours of study”."
    )


def test_the_cap_on_mistakes_opens_with_its_premise(tmp_path):
    shown = page(tmp_path, "data: and\ntrain: {}\npage: [outcome]")
    assert "A line can separate" in words(shown.find(".//div[@class='pc-worked']"))
    assert words(shown).count("A line can separate") == 1


@pytest.mark.parametrize(("code", "sign", "macro"), [("en", "×", "times"), ("de", "·", "cdot")])
def test_the_catalogue_chooses_the_multiplication_sign(code, sign, macro):
    with Wording(code).applied():
        tokens = laid_out(times(Value(2), Value(3e20)), 4)
        assert as_text(tokens) == f"2{sign}(3{sign}10²⁰)"
        assert show(3e20).text == f"3{sign}10²⁰"
        assert as_mathml(tokens).count(f"<mo>{sign}</mo>") == 2
        assert as_latex(tokens) == rf"2 \{macro} ( 3\{macro} 10^{{20}} )"


def test_a_german_page_its_worksheets_and_its_lab_have_no_cross(tmp_path):
    spec = "language: de\ndata: and\ntrain: {rate: 0.1}\n"
    (lab := Lab(tmp_path, spec)).do("row")
    file = saved(tmp_path, spec)
    sheets = "".join(pages.worksheets(file, 1).values())
    for text in (build(file, "lesson", tmp_path).markdown, sheets, lab.parts["working"]):
        assert "<mo>·</mo>" in text
        assert "×" not in text
