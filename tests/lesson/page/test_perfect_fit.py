"""Where a line fits exactly, a student gets an error of 0, and so does the page."""

import re

import pages
import pytest
from specs import saved

import perceptron
from perceptron.lesson.page.build import build

TABLE = "x,y\n" + "".join(f"{x / 10},{(2 * x + 10) / 10}\n" for x in range(-9, 27, 3))
SPEC = """
data: {file: t.csv, publish: %s}
model: {activation: identity}
train: {epochs: 500, folds: 2, runs: 3, shuffle: yes, test: 0.25}
page:
  - [outcome, scores, history, residuals, runs, folds]
  - text: "Errors: {{ score.mse }}, {{ least_squares.mse }}, {{ folds.mse.mean }}."
"""


@pytest.mark.parametrize("publish", ["no", "rows"])
def test_no_error_is_rounding_noise(tmp_path, publish):
    file = saved(tmp_path, SPEC % publish, t_csv=TABLE)
    assert 0 < perceptron.run(file)["least_squares.mse"] < 1e-28
    text = " ".join(pages.hosted(build(file, "lesson", tmp_path).markdown).itertext())
    assert "error on the training set is 0." in text and "Errors: 0, 0, 0." in text
    assert not re.search("10⁻[¹²³][⁰¹²³⁴-⁹]", text)
