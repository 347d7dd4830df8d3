"""`chain_rule`, against published numbers and against finite differences."""

import re
from copy import deepcopy
from itertools import product

import pages
import pencil
import pytest
import yaml
from long_form import one_in
from pytest import approx
from specs import AND, MAZUR, refusal, saved

from perceptron.engine.rules import TABLE
from perceptron.lesson.explain import loss as losses
from perceptron.lesson.explain.algebra import Value
from perceptron.lesson.explain.worked_lines import Disagreement
from perceptron.lesson.page.cached_run import CachedRun

SHAPES = [[], [(1, "tanh")], [(2, "sigmoid"), (2, "relu")], [(2, "tanh"), (30, "identity")]]


def worked(folder, spec, block):
    """Each derivative's printed value, once its line has been redone."""
    _, *lines = pencil.lines(pages.page(folder, f"{spec}\npage: [chain_rule: {block}]"))
    assert pencil.redo(lines[-1])
    for line in lines:
        pencil.redo(line)
    return {
        re.split("[=≈]", line)[0][1:-1]: float(pencil.value(re.split("[=≈]", line)[-1]))
        for line in lines
    }


def test_mazurs_output_weight_has_his_three_factors(tmp_path):
    assert worked(tmp_path, MAZUR, "weights.1.1") == approx(
        {
            "∂L/∂yˆ_1": 0.74136507,
            "∂yˆ_1/∂z_1": 0.186815602,
            "∂z_1/∂v_11": 0.593269992,
            "∂L/∂v_11": 0.082167041,
        },
        2e-4,
    )


def test_mazurs_hidden_weight_adds_two_paths(tmp_path):
    found = worked(tmp_path, MAZUR, "hidden.1.weights.1.1")
    his = {"∂L/∂h_1": 0.036350306, "∂h_1/∂s_1": 0.241300709, "∂L/∂w_11": 0.000438568}
    assert {name: found[name] for name in his} == approx(his, 2e-4)


@pytest.mark.parametrize(
    "case",
    one_in(5, list(product([each for each in TABLE if each.descends], SHAPES, (True, False)))),
    ids=lambda case: f"{case[0].loss_title}, {case[1]}",
)
def test_the_product_is_the_slope_of_the_objective(tmp_path, case):
    loss, shape, is_weight = case
    outputs = 3 if loss.suits[0] in ("softmax", "argmax") else 1
    layers, width = [], 2
    for units, activation in [*shape, (outputs, loss.suits[0])]:
        weights = [[(3 * k + i) % 5 / 10 - 0.13 for i in range(width)] for k in range(units)]
        layers.append({"weights": weights, "bias": [0.2] * units, "activation": activation})
        width = units
    train = {"loss": loss.loss_name, "epochs": 0, "rate": 0.1, "l1": 0.1, "l2": 0.3}
    spec = {"classes": list("abc")[: max(outputs, 2)], "data": {"rows": [[1.5, -2, "b"]]}}

    def text(nudge=0):
        own, *others = deepcopy(layers)
        (own["weights"][0] if is_weight else own["bias"])[int(is_weight)] += nudge
        *hidden, top = own, *others
        return yaml.safe_dump(spec | {"model": top | {"hidden": hidden}, "train": train})

    below, above = (
        float(CachedRun(saved(tmp_path, text(nudge))).results.rows.score.objective)
        for nudge in (-1e-4, 1e-4)
    )
    name = "hidden.1." * bool(shape) + ("weights.1.2" if is_weight else "bias.1")
    *_, slope = worked(tmp_path, text(), name).values()
    assert slope == approx((above - below) / 2e-4, rel=1e-3, abs=1e-9)


def test_a_penalty_on_scaled_weights_is_differentiated_by_the_datas_own(tmp_path):
    """The loss is ½(3 − 2w)², and the penalty ½ × 0.5 × (4w)², at w = 1."""
    spec = "data: [[2, 3], [6, 1]]\nmodel: {weights: [1], activation: identity}\n"
    found = worked(tmp_path, spec + "train: {l2: 0.5, scale: minmax, rate: 0.1}", "weights.1")
    assert (found["∂L/∂w"], found["∂J/∂w"]) == (-2, 6)


def test_it_can_be_told_another_row_and_the_trained_weights(tmp_path):
    """One epoch takes w from 1 to 1.2, and then to 1.02."""
    spec = "inputs: [hours]\ndata: [[2, 3], [3, 3]]\ntrain: {rate: 0.1, epochs: 1}\n"
    spec += "model: {weights: [1], bias: none, activation: identity}"
    assert worked(tmp_path, spec, "{parameter: weights.Hours, row: 2, at: end}")["∂L/∂w"] == 0.18


def test_a_factor_that_is_not_the_engines_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setattr(losses, "bias_input", lambda network: [Value(2)])
    with pytest.raises(Disagreement):
        worked(tmp_path, MAZUR, "bias.1")


@pytest.mark.parametrize(("name", "edges"), [("weights.2.1", 1), ("hidden.1.weights.1.2", 3)])
def test_its_path_is_lit(tmp_path, name, edges):
    root = pages.page(tmp_path, f"{MAZUR}\npage: [chain_rule: {name}]")
    band, _ = root.findall(".//path[@stroke-opacity='0.35']")
    assert band.get("d").count("M") == edges


@pytest.mark.parametrize(
    ("spec", "block", "cause"),
    [
        (MAZUR, "weights.3.1", "no neuron 3. It has 2 neurons"),
        (MAZUR, "weights.1.0", "no weight 0"),
        (MAZUR, "weights.1", "has 2 neurons, so give one's number"),
        (MAZUR, "weights.1.age", "go by number"),
        (MAZUR, "hidden.1.weights.1.age", 'no input "age"'),
        (MAZUR, "hidden.2.bias.1", "no hidden layer 2"),
        (MAZUR, "w5", "is no weight or bias"),
        (MAZUR, "{row: 2}", "no row 2"),
        ("data: or\nmodel: {bias: none}\ntrain: {loss: hinge}", "bias", "has no bias"),
        (AND, "weights.1", "the `perceptron` rule has none"),
    ],
)
def test_a_bad_parameter_is_refused_at_its_line(tmp_path, spec, block, cause):
    text = f"{spec.strip()}\npage: [chain_rule: {block}]"
    said = refusal(tmp_path, text)
    assert said.startswith(f"spec.yaml:{len(text.splitlines())}: ") and cause in said
