import re

import pytest
from specs import refusal, saved

from perceptron.lesson.blocks.evaluation.data import Points
from perceptron.lesson.figures.marks import Markers
from perceptron.lesson.page.cached_run import CachedRun

TABLE = "a,b,c,y,size\n" + "".join(
    f"{n % 7},{n % 5},{n % 11},{'yes' if n % 7 + n % 5 > 5 else 'no'},{n % 13 + 0.5}\n"
    for n in range(60)
)
FILE = "data: {file: t.csv, target: %s, publish: %s}\n"
KINDS = {
    "a line": "inputs: [a]\n" + FILE % ("y", "%s"),
    "a plane": "inputs: [a, b]\n" + FILE % ("y", "%s"),
    "a projection": "inputs: [a, b, c]\n" + FILE % ("y", "%s"),
    "a number": "inputs: [a, b]\noutput: size\n" + FILE % ("size", "%s"),
}


def figures(tmp_path, spec):
    return Points().outputs(CachedRun(saved(tmp_path, spec, t_csv=TABLE)).results)


def markers(figure):
    chart = figure.chart
    points = (at for mark in chart.marks if isinstance(mark, Markers) for at in mark.points)
    return sum(y <= max(chart.area[1::2]) for _, y in points)  # the key stands below


@pytest.mark.parametrize("spec", KINDS.values(), ids=KINDS)
def test_the_points_are_drawn_alike_whatever_the_model(tmp_path, spec):
    plain = figures(tmp_path, spec % "rows")
    assert plain == figures(
        tmp_path, spec % "rows" + "model: {weights: random}\ntrain: {epochs: 2}"
    )
    for figure in plain:
        assert markers(figure) == 60
        assert not re.search("(?i)wrong|weight|predict", figure.svg + figure.caption + figure.alt)


@pytest.mark.parametrize("spec", KINDS.values(), ids=KINDS)
def test_private_points_are_only_averages(tmp_path, spec):
    assert all(2 <= markers(figure) <= 6 for figure in figures(tmp_path, spec % "no"))


def test_several_numbers_to_predict_are_refused(tmp_path):
    spec = "data: [[1, [2, 3]], [2, [4, 5]]]\nmodel: {activation: identity}\npage: [points]"
    assert refusal(tmp_path, spec).startswith("spec.yaml:3: `points` draws classes or one number")
