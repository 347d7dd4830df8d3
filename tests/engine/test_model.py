"""Sums, activations and the decision rule, for one number and for a table of them."""

import math
from fractions import Fraction as F

import numpy as np
import pytest
from pytest import approx

from perceptron.engine.model import ACTIVATIONS, NO_BAND, Layer, Network, decide


@pytest.mark.parametrize("shape", [(3, 5, 1), (3000, 20, 1), (700, 30, 4), (2, 5000, 2)])
def test_sums_are_added_left_to_right_at_any_size(shape):
    rows, inputs, neurons = shape
    rng = np.random.default_rng(0)
    X, W = rng.normal(size=(rows, inputs)).round(1), rng.normal(size=(neurons, inputs)).round(1)
    expected = np.zeros((rows, neurons))
    for j in range(inputs):
        expected = expected + np.outer(X[:, j], W[:, j])
    network = Network((Layer(W, W[:, 0], "identity"),), bias_input=0.3)
    assert np.array_equal(network.forward(X)[-1].z, expected + W[:, 0] * 0.3)


@pytest.mark.parametrize("name", [name for name, each in ACTIVATIONS.items() if each.function])
def test_a_curve_and_its_slope_are_what_their_formulas_say(name):
    activation, zs = ACTIVATIONS[name], np.random.default_rng(0).normal(scale=3, size=20)

    def printed(z):
        return eval(activation.formula, {"exp": math.exp, "tanh": math.tanh, "z": z})

    assert activation.function(zs) == approx([printed(z) for z in zs])
    for z in zs.tolist():
        y_hat, slope = activation.curve(z), (printed(z + 1e-6) - printed(z - 1e-6)) / 2e-6
        assert y_hat == approx(printed(z))
        assert float(activation.slope(y_hat)) == approx(slope, abs=1e-7)
        assert float(eval(activation.slope_formula, {"y_hat": y_hat})) == approx(slope, abs=1e-7)


def test_the_sigmoid_of_a_huge_sum_does_not_overflow():
    zs = [-math.inf, -1e4, 1e4, math.inf]
    assert [ACTIVATIONS["sigmoid"].curve(z) for z in zs] == [0, 0, 1, 1]


@pytest.mark.parametrize("number", [float, F])
@pytest.mark.parametrize(
    ("low", "tie_fires", "band", "outputs"),
    [
        (0, True, NO_BAND, [0, 0, 1, 1, 1]),
        (0, False, NO_BAND, [0, 0, 0, 1, 1]),
        (-1, True, NO_BAND, [-1, -1, 1, 1, 1]),
        (-1, True, 0, [-1, -1, 0, 1, 1]),
        (-1, False, 1, [-1, 0, 0, 0, 1]),
    ],
)
def test_the_decision_rule(number, low, tie_fires, band, outputs):
    nets = [number(net) for net in range(-2, 3)]
    assert [decide(net, low, tie_fires, band) for net in nets] == outputs
    assert decide(np.array(nets), low, tie_fires, band).tolist() == outputs
