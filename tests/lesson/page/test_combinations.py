"""Any mixture of keys is refused at a line, or makes a sound page."""

import warnings
from random import Random

import pencil
import pytest
from combinations import Combination, Course
from pages import inspect, page, rows, words
from specs import refusal

from perceptron import Refusal
from perceptron.experiment.learning.start import parse_features
from perceptron.faults import SpecError
from perceptron.lesson.page.build import build

OTHER_INPUTS = """\
data: and
train: {}
compare:
  short: {data: {rows: [[1, 0], [2, 1]]}, arithmetic: float}
"""


@pytest.mark.parametrize(("draw", "lines"), [(Combination, 3.75), (Course, 1)])
def test_a_mixture_of_keys_is_refused_at_a_line_or_makes_a_sound_page(tmp_path, long, draw, lines):
    built, redone, count = 0, 0, 80 if long else 20
    for seed in range(count):
        drawn = draw(seed)
        try:
            with warnings.catch_warnings(action="error"):
                lesson = build(drawn.save(tmp_path), "lesson", tmp_path)
        except Refusal as refused:
            assert all(fault.line and fault.cause for fault in refused.faults), seed
            continue
        built += 1
        redone += inspect(lesson, decimal_comma="language" in drawn.spec)
    assert built > 0.375 * count
    assert redone > lines * count


def test_any_text_is_a_feature_or_is_refused_at_its_key():
    pieces = ["x1", "a b", *"()()+-*/^², %\\\n٣İ", "**", "//", "2", ".5", "1e400", "log(", "leaf0"]
    dice, keys = Random(0), set()
    for _ in range(2000):
        text = "".join(dice.choices(pieces, k=dice.randint(0, 6)))
        try:
            keys.add(parse_features([text], ["x1", "a b"]).names == (text,))
        except SpecError as error:
            keys.add(error.args[0])
    assert keys == {True, ("features", 0)}


def test_a_table_shows_the_features_that_are_more_than_an_input(tmp_path):
    spec = "data: [[2, 3, 1], [1, -4, 0]]\nfeatures: [x1, x1*x2]\ntrain: {}\npage: [table]"
    table = rows(page(tmp_path, spec))
    assert [row[:3] for row in table[1:]] == [["2", "3", "6"], ["1", "−4", "−4"]]


def test_an_alternative_with_other_inputs_has_its_curve_and_its_arithmetic_told(tmp_path):
    said = words(page(tmp_path, OTHER_INPUTS + "page: [history]"))
    assert "Short" in said
    assert "some are in floating point" in said


@pytest.mark.parametrize(
    "model",
    [
        "{weights: [1], activation: sigmoid}",
        "{weights: [1], activation: identity, hidden: [{weights: [1], activation: tanh}]}",
    ],
)
def test_nothing_worked_from_a_saturated_output_is_called_exact(tmp_path, model):
    spec = f"data: [[40, 1], [0, 0]]\nmodel: {model}\ntrain: {{rate: 1, epochs: 1}}\n"
    _, *later = pencil.lines(page(tmp_path, spec + "page: [{steps: {step: 1}}]"))
    assert len(later) >= 2
    assert all("≈" in line for line in later)


def test_a_fit_that_prints_as_exact_has_no_error(tmp_path):
    spec = "data: [[0, 1], [1, 3], [2, 5]]\nmodel: {activation: identity}\n"
    said = words(page(tmp_path, spec + "train: {epochs: 2000, rate: 0.1}"))
    assert "z = 2x + 1" in said
    assert "The mean squared error is 0." in said
    assert "10⁻³" not in said


def test_a_rate_that_was_left_out_is_not_blamed(tmp_path):
    hidden = "[{weights: [[0, 1], [-3e12, 123456]], bias: [1e40, 1], activation: identity}]"
    spec = f"data: xor\nmodel: {{hidden: {hidden}, weights: random}}\ntrain: {{loss: hinge}}"
    assert "smaller starting weights" in refusal(tmp_path, spec)


def test_a_kernel_has_each_count_beside_its_row(tmp_path):
    spec = "data: xor\nmodel: {kernel: polynomial, tie: mistake}\ntrain: {}\npage: [boundary]"
    said = words(page(tmp_path, spec))
    assert all(count in said for count in ("α₁ = 8", "α₂ = 6", "α₃ = 6", "α₄ = 5"))


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("train: {loss: cross-entropy, epochs: 3}", "Each step in the shading is 0.1"),
        ("train: {loss: hinge, epochs: 3}", "z = ±1"),
        ("train: {epochs: 3}\nmodel: {kernel: rbf}", "That example's weight is"),
    ],
)
def test_a_default_page_shows_what_sets_its_model_apart(tmp_path, keys, shown):
    spec = "data: {generate: {shape: moons, rows: 30}}\n" + keys
    assert shown in words(page(tmp_path, spec))
