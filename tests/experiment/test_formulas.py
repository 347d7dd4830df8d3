import json
import math
from fractions import Fraction as F
from random import Random

import pages
import pytest
from specs import refusal, saved

import perceptron
from perceptron.experiment.paths.formulas import evaluate, paths_in
from perceptron.faults import SpecError
from perceptron.lesson.page.build import build
from perceptron.lesson.page.cached_run import CachedRun

SPEC = """\
inputs: [age, net-worth]
model: {weights: [3, -4], bias: 1/3}
cases: {a: [1, 0], a-b: [0, 1], 2nd try: [2, 2], v1.5: [1, 1]}
compare: {half step: {model: {weights: [1.5, -2]}}, floats: {arithmetic: float}}
"""


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    values = "values: {twice: 2 * values.my bias, my bias: model.bias, both: [1/2, values.twice]}"
    return CachedRun(saved(tmp_path_factory.mktemp("formulas"), SPEC + values)).tree


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-model.weights.1/model.weights.2", F(3, 4)),
        ("2 ÷ NORM(Model.Weights)", F(2, 5)),
        ("0.1 + 0.2 - 0.3", F(0)),
        ("-2^2 + 2^-1 + 2^3^2 + 3²", F(1035, 2)),
        ("model.weights / norm(model.weights)", [F(3, 5), F(-4, 5)]),
        ("sum(model.weights * cases.2nd try.inputs) + model.bias - cases.2nd try.z", F(0)),
        ("[mean(model.weights), min(model.weights), max(0, -1, 2)]", [F(-1, 2), F(-4), F(2)]),
        ("sum(abs([[1, -2], [3, -4]]))", F(10)),
        ("cases.a-b.z", F(-11, 3)),
        ("cases.a.z-cases.a-b.z-cases.v1.5.z", F(23, 3)),
        ("model.weights.net-worth-1", F(-5)),
        ("compare.half step.model.weights.last * 2", F(-4)),
        ("values.both", [F(1, 2), F(2, 3)]),
        ("compare.half step.values.twice", F(2, 3)),
        ("sqrt(9/4) + 4^0.5", F(7, 2)),
        ("sqrt(2)", math.sqrt(2)),
        ("log(exp(1)) + sin(0) * cos(0)", 1.0),
        ("norm(compare.floats.model.weights)", 5.0),
        ("1.001^1000", pytest.approx(2.716923932235892)),
    ],
)
def test_a_formula_has_the_value_that_it_has_on_paper(tree, text, value):
    found = evaluate(tree, text)
    assert found == value
    assert isinstance(found, F) == isinstance(value, F)


def test_the_paths_of_a_formula_are_known(tree):
    assert paths_in(tree, "cases.a-b.z") == ["cases.a-b.z"]
    assert paths_in(tree, "max(cases.a.z-Model.Bias, 1e3)") == ["cases.a.z", "model.bias"]


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("__import__('os').getpid()", '"__import__"'),
        ("model.wieghts * 2", 'Did you mean "weights"'),
        ("model.weights.3 + 1", "has 2 items"),
        ("2 model.bias + 1", "cannot be read"),
        ("0,5 * 2", "cannot be read"),
        ("model.bias % 2 + 1", "no meaning"),
        ("1 / (model.weights.1 - 3)", "divides by zero"),
        ("2^9^9^9", "too large"),
        ("exp(1000)", "too large"),
        ("1e99^3 * 1e99", "too large"),
        ("sqrt(-1)", "no value"),
        ("(-8)^(1/3)", "no value"),
        ("model.weights + [1, 2, 3]", "differ in size: 2 and 3"),
        ("max(0, model.weights)", "one list, or several single numbers"),
        ("cases.a.class + 1", "not a number"),
        ("model", "not a number"),
        ("values.x + 1", "x → x"),
        ("(" * 240 + "1" + ")" * 240, "limit of 200"),
        ("1+" * 300 + "1", "limit of 500"),
    ],
)
def test_a_bad_formula_is_refused_at_its_line(tmp_path, formula, cause):
    said = refusal(tmp_path, f"{SPEC}values:\n  fine: 1\n  x: {json.dumps(formula)}")
    assert said.startswith("spec.yaml:7: ") and cause in said and "\n" not in said


def test_values_cannot_chain_or_grow_without_end(tmp_path):
    chain = "".join(f"  v{n}: {'-' * 199}values.v{n + 1}\n" for n in range(32))
    assert "limit of 30" in refusal(tmp_path, f"{SPEC}values:\n{chain}  v32: 1")
    doubling = "".join(f"  v{n + 1}: [values.v{n}, values.v{n}]\n" for n in range(15))
    assert "limit of 10,000" in refusal(tmp_path, f"{SPEC}values:\n  v0: 1\n{doubling}")


def test_the_work_on_a_long_list_has_a_limit():
    tree = {"inputs": [], "xs": [0.5] * 100_000, "n": 100_000}
    assert evaluate(tree, "sum(xs) / n" + " + 1" * 90) == 90.5
    with pytest.raises(SpecError, match="limit of 5,000,000"):
        evaluate(tree, "sum(xs" + " + 1" * 90 + ")")


def test_a_list_that_is_cut_short_is_not_summed(tmp_path):
    spec = "data: {generate: {shape: blobs, rows: 1001}}\n"
    for formula in ("sum(outputs)", "outputs.last"):
        said = refusal(tmp_path, f"{spec}values: {{a: {formula}}}")
        assert "only its first 1,000" in said


def test_prose_and_maths_take_formulas(tmp_path):
    text = "It is {{ 2 / norm(model.weights) }}, $m = {{-model.weights.1/3}}$, {{ 1/8 | percent }}."
    body = build(saved(tmp_path, f"{SPEC}page:\n- text: {text}"), "lesson").body[1].text
    assert "It is 0.4," in body and "12.5%" in body and "weights" not in body


def test_a_formula_reaches_nothing_private(tmp_path):
    rows = "a,b,y\n" + "".join(f"{n % 7},{n % 5},{n % 2}\n" for n in range(40))
    spec = """\
data: rows.csv
model: {weights: [1, 1]}
values: {secret: outputs.1 + 73519, through: values.secret * 2, open: data.rows + 86000}
page:
- text: "{{ values.through }}, {{ 73519 + outputs.1 }} and {{ values.open }}"
"""
    file = saved(tmp_path, spec, rows_csv=rows)
    assert "(private), (private) and 86040" in build(file, "lesson").body[1].text
    assert CachedRun(file).public_tree["values"] == {"open": 86040}
    assert perceptron.run(file)["values.secret"] == 73520


def test_any_text_is_a_value_or_a_fault(tree):
    dice, read = Random(0), 0
    tokens = [*"+-*/^()().,[]' 029²", "**", "sum(", "norm(", "sqrt(", "log(", "max(", "1e99"]
    tokens += ["model.weights", "model.bias", "compare.floats.model.weights", "inputs", "leaf0"]
    for _ in range(6_000):
        try:
            value = evaluate(tree, "".join(dice.choices(tokens, k=dice.randint(1, 7))))
        except SpecError:
            continue
        json.dumps(value, default=float, allow_nan=False)
        read += 1
    assert read > 200


@pytest.mark.parametrize(
    ("typed", "rate"),
    [("1/(100*0.5)", F(1, 50)), ("(1 - 0.9) × 2", F(1, 5)), ("10^-3", F(1, 1000))],
)
def test_a_rate_may_be_left_as_arithmetic(tmp_path, typed, rate):
    assert perceptron.run(saved(tmp_path, f"data: or\ntrain:\n  rate: {typed}")).train.rate == rate


@pytest.mark.parametrize("typed", ["1/(1-1)", "9^9^9", "2^0.5", "1e99*1e99", "2*", "e", "2*n"])
def test_arithmetic_that_gives_no_rate_is_refused(tmp_path, typed):
    assert refusal(tmp_path, f"data: or\ntrain:\n  rate: {typed}").startswith("spec.yaml:3: ")


def test_a_fault_under_of_says_that_paths_are_relative(tmp_path):
    question = "{of: floats, ask: Which, answer: compare.floats.model.bias}"
    assert "relative to that alternative" in refusal(
        tmp_path, f"{SPEC}page: [question: {question}]"
    )


@pytest.mark.parametrize(("update", "printed"), [("delta", "−2"), ("gradient", "2")])
def test_a_quoted_value_has_the_sign_that_the_page_gives_delta(tmp_path, update, printed):
    """AND's first row is 0 but fires, so y − ŷ is −1."""
    spec = f"""\
data: and
train: {{}}
notation: {{update: {update}}}
values: {{d: 2 * train.steps.1.delta}}
compare: {{b: {{}}}}
expect: {{values.d: -2}}
"""
    spec += """\
page:
- text: So {{ values.d }} and {{ compare.b.values.d }}.
- question: {ask: "Why {{ 2 * train.steps.1.delta }}?", answer: values.d}
"""
    root = pages.page(tmp_path, spec)
    assert f"So {printed} and {printed}." in pages.words(root)
    assert f"Why {printed}?" in pages.words(root)
    assert root.find(".//input").get("data-answer").split()[0] == printed.replace("−", "-")
