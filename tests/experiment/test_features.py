import math
import re
from fractions import Fraction as F
from random import Random

import numpy as np
import pages
import pytest
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import PolynomialFeatures
from specs import refusal, saved
from svg_reader import Graph, drawings

import perceptron
from perceptron.experiment.learning.start import parse_features
from perceptron.faults import SpecError
from perceptron.lesson.page.build import build

XOR = "data: xor\nfeatures: [x1, x2, x1*x2]\ntrain: {}\ncases: {both: [1, 1]}\n"
CIRCLES = "data: {generate: {shape: circles, rows: 40}}\nfeatures: [x1^2, x2²]\ntrain: {}\n"
EVERY_BLOCK = (
    "page: [formula, diagram, calculation, table, contributions, curve, boundary, data, steps, "
    "history, outcome, scores, confusion, explore, replay, exercise]"
)


def test_xor_yields_to_a_product(tmp_path):
    results = perceptron.run(saved(tmp_path, XOR))
    assert (results.arithmetic, results.features) == ("exact", ["x1", "x2", "x1*x2"])
    assert (results["model.weights.x1*x2"], results.score.wrong) == (-3, 0)
    assert (results.cases.both.inputs, results.cases.both.features) == ([1, 1], [1, 1, 1])


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-a^2 + 1/3*b", F(-9, 4) + F(4, 3)),
        ("Net income (£)/2 − 0.1", F(49, 10)),
        ("2^-2 × (A - b)²", F(25, 16)),
        ("abs(x1 - x2)**3", F(125, 8)),
        (
            "sqrt(b) * log(b) + sin(a) - exp(cos(a))",
            2 * math.log(4) + math.sin(1.5) - math.exp(math.cos(1.5)),
        ),
        ("b^0.5", 2.0),
    ],
)
def test_a_feature_has_the_value_that_it_has_on_paper(tmp_path, text, value):
    spec = f"inputs: [a, b, Net income (£)]\nfeatures: ['{text}']\nmodel: {{weights: [1]}}\n"
    file = saved(tmp_path, spec + "cases: {c: [1.5, 4, 10]}")
    [found] = perceptron.run(file).cases.c.features
    assert found == (value if isinstance(value, F) else pytest.approx(value))
    assert isinstance(found, F) == isinstance(value, F)
    assert pages.inspect(build(file, "lesson"))


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ("[x1, '__import__(1)']", '"__import__" is not an input'),
        ("[x1 x2]", "cannot be read"),
        ("[x3]", '"x3" is not an input'),
        ("[x1, X1]", "repeated"),
        ("[1/x1]", "no value for row 1"),
        ("['log(x2 - 1)']", "no value for row 1"),
        ("[((x1^9)^9)^9]", "limit of 30"),
        ("[9^9^9^9]", "too large"),
        ("{degree: 99}", "limit of 30"),
        ("[]", "at least one"),
    ],
)
def test_a_bad_feature_is_refused_at_its_line(tmp_path, features, cause):
    said = refusal(tmp_path, f"data: xor\nfeatures: {features}\ntrain: {{}}")
    assert re.match(f"spec.yaml:2: .*{cause}", said)


def test_any_text_is_a_formula_or_a_fault():
    random, read = Random(0), 0
    tokens = [
        *"ab+-*/^()().,[]'\"\\ 029_",
        "**",
        "sin",
        "abs(",
        "lambda",
        "if",
        "1e9",
        "leaf0",
        "²",
    ]
    for _ in range(20_000):
        text = "".join(random.choices(tokens, k=random.randint(1, 7)))
        try:
            formulas = parse_features([text], ["a", "b"])
        except SpecError:
            continue
        read += formulas(np.array([[1.0, 2.0]])).shape == (1, 1)
    assert read > 500


def test_a_degree_matches_scikit_learn():
    X = np.random.default_rng(0).integers(-3, 4, (60, 3)).astype(float)
    y = (X**2).sum(axis=1) > 11
    ours = perceptron.fit(
        X, y, features={"degree": 3}, rule="signed", tie="mistake", epochs=5, stop="never"
    )
    expanded = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    theirs = Perceptron(shuffle=False, tol=None, max_iter=5).fit(expanded, y)
    assert ours.weights.tolist() == theirs.coef_[0].tolist()
    assert (ours.predict(X) == theirs.predict(expanded)).all()


@pytest.mark.parametrize(
    "spec",
    [
        XOR,
        CIRCLES.replace("{}", "{scale: standard, test: 0.25}"),
        XOR + "model: {hidden: [{units: 2}], activation: sigmoid}\n",
        XOR + "compare: {plain: {features: none}, all: {features: {degree: 2}}}\n",
        "data: {generate: blobs}\nclasses: [a, b, c]\nfeatures: {degree: 2}\ntrain: {epochs: 9}\n",
    ],
)
def test_every_block_works_with_features(tmp_path, spec):
    assert pages.inspect(build(saved(tmp_path, spec + EVERY_BLOCK), "lesson"))
    assert pages.inspect(build(saved(tmp_path, spec), "lesson"))


def test_the_boundary_is_curved_in_the_plane_and_flat_in_feature_space(tmp_path):
    model = perceptron.run(saved(tmp_path, CIRCLES)).to_dict()["model"]
    plane, space = map(Graph, drawings(pages.page(tmp_path, CIRCLES + "page: [boundary]")))
    for graph, power in ((plane, 2), (space, 1)):
        points = np.concatenate([line.points for line in graph.lines if line.colour == "ink"])
        inside = ((points > graph.low) & (points < graph.high)).all(axis=1) | (power == 1)
        z = points**power @ model["weights"] + model["bias"]
        assert (abs(z[inside]) < 0.02 * abs(model["bias"])).sum() >= (50 if power == 2 else 2)
