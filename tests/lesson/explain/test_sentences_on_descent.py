"""What a page says of descent holds for every optimizer, loss and notation."""

import pages
import pencil
import pytest

from perceptron.lesson.explain.algebra import parse_formula
from perceptron.lesson.explain.notation import Y, Z
from perceptron.lesson.explain.typesetting import spelt

THREE = "data: {rows: [[1, 3, a], [4, 1, b], [-2, -1, c], [2, 4, a]]}\n"


def said(folder, spec):
    return " ".join(pages.words(pages.page(folder, spec)).split())


@pytest.mark.parametrize(
    ("optimizer", "kind", "keep"),
    [
        ("adam", "update", "6 significant digits"),
        ("adam", "table", "6 significant digits"),
        ("sgd", "update", "4 decimal places"),
    ],
)
def test_adams_tiny_squares_need_significant_digits(tmp_path, optimizer, kind, keep):
    train = f"train: {{loss: cross-entropy, optimizer: {optimizer}, epochs: 1}}"
    page = f"page: [{{exercise: {{ask: {kind}, count: 1}}}}]"
    assert f"Keep {keep} as you work." in said(tmp_path, f"data: or\n{train}\n{page}")


def test_the_multiclass_hinge_judges_no_neuron_by_itself(tmp_path):
    page = "page: [formula, {exercise: {ask: update, count: 1}}]"
    words = said(tmp_path, f"{THREE}train: {{loss: multiclass-hinge, epochs: 1}}\n{page}")
    assert "minus the total of theirs" in words
    assert "δ2=−1" in words
    for fault in ("its own sum and target", "=−1=−1", "z_y"):
        assert fault not in words


@pytest.mark.parametrize(("batch", "is_worked"), [(2, True), (10, False)])
def test_adam_tells_of_its_batch(tmp_path, batch, is_worked):
    data = "data: {generate: {shape: blobs, rows: 10}}"
    train = f"train: {{loss: cross-entropy, optimizer: adam, batch: {batch}, epochs: 1}}"
    words = said(tmp_path, f"{data}\n{train}\npage: [{{steps: {{step: {batch}}}}}]")
    assert f"completes a batch of {batch} examples" in words
    assert ("w1←" in words) == is_worked == ("not worked here" not in words)


def test_where_e_is_the_error_powers_are_written_with_exp(tmp_path):
    spec = f"{THREE}notation: {{error: e}}\ntrain: {{loss: cross-entropy, epochs: 1}}\npage: steps"
    lines = list(pencil.lines(pages.page(tmp_path, spec)))
    assert not any("e^" in line for line in lines)
    assert sum(pencil.redo(line) for line in lines if "exp(" in line) >= 3


def test_a_negated_exponent_needs_no_brackets():
    assert spelt(parse_formula("exp(-y * z)", {"y": Y, "z": Z})) == "e^(−yz)"


def test_a_tolerance_that_ends_descent_early_is_named(tmp_path):
    spec = "data: or\ntrain: {loss: cross-entropy, tolerance: 0.1, rate: 0.01}\npage: outcome"
    words = said(tmp_path, spec)
    assert "moved the weights by less than 0.1." in words and "Descent had not finished" in words


def test_a_sum_is_matched_to_its_class_where_they_are_numbered_differently(tmp_path):
    model = "model: {activation: argmax, weights: [[1], [2], [3]]}\ncases: {a: [1]}"
    words = said(tmp_path, f"classes: ['0', '1', '2']\n{model}\npage: [calculation]")
    assert "z₃ = 3 is the largest sum. That neuron stands for 2," in words
