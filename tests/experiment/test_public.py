"""What is left of a private table's results."""

import json

import pytest
from class_lists import lesson_of
from specs import saved

import perceptron
from perceptron.lesson.page.build import build


def site_of(folder, odd, train):
    """One pupil has `odd` years, and the others up to 11."""
    rows = ["years,pay", *(f"{n},{2 * n + n % 3}" for n in range(12)), f"{odd},15"]
    rest = f"model: {{activation: identity}}\ntrain: {{scale: none, {train}}}"
    rest += "\ncompare: {brief: {train: {epochs: 5}}}"
    spec = saved(folder, f"data: rows.csv\n{rest}", rows_csv="\n".join(rows))
    lesson = build(spec, "lesson", folder)
    return lesson.markdown, dict(lesson.files), repr(perceptron.run(spec))


@pytest.mark.parametrize("train", ["", "decay: 1/t", "momentum: 0.5"])
def test_a_chosen_rate_does_not_tell_the_size_of_a_value_that_stands_out(tmp_path, train):
    """A stable rate is about 1/x² of the largest x."""
    one, other = (site_of(tmp_path, odd, train) for odd in (900, 9000))
    assert one == other
    assert "For each example, set" in one[0] and "(private)" in one[0]


@pytest.mark.parametrize(
    ("odd", "train"), [(12, ""), (900, "rate: 0.000001"), (900, "optimizer: adam")]
)
def test_any_other_rate_is_published(tmp_path, odd, train):
    files = site_of(tmp_path, odd, train)[1]
    assert json.loads(files["lesson-results.json"])["train"]["rate"] > 0


def test_a_name_is_not_given_the_number_of_another_category(tmp_path):
    teams = ["1", "blue", "red", "qorin"]
    rows = (f"Q{n},{n % 7},{teams[n % 4]},{n % 7 + n % 2 > 3}" for n in range(78))
    lesson = lesson_of(tmp_path, "\n".join(["name,a,Reader,y", *rows]), "train: {}")
    inputs = json.loads(lesson.files["lesson-results.json"])["inputs"]
    assert sorted(inputs) == ["Reader=1", "Reader=2", "Reader=blue", "Reader=red", "a"]
