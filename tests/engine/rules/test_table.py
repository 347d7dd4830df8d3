"""Every entry of the table does what it says, and an entry is all that a new rule needs."""

import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from scipy.special import softmax
from sklearn.linear_model import SGDClassifier

from perceptron.engine import fast
from perceptron.engine.model import ACTIVATIONS, Layer, Network
from perceptron.engine.rules import TABLE, Loss, rule_for
from perceptron.engine.trace import Examples, Hyperparameters

FUNCTIONS = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "tanh": np.tanh, "max": np.maximum}
PAIRS = [(rule, activation) for rule in TABLE for activation in rule.suits]
RNG = np.random.default_rng(0)
X, LABELS = RNG.normal(size=(30, 3)), RNG.integers(2, size=30)


def trained(rule, name, start=0.0, epochs=1, compiled=False):
    """On random rows, with a neuron for each class where the activation picks a winner."""
    activation = ACTIVATIONS[name]
    answers = np.array([activation.labels or (0, 1)], dtype=float).T
    answers = np.eye(2) if activation.one_for_each_class else answers
    examples = Examples(X, answers, LABELS, True, activation.one_for_each_class)
    weights = start * np.random.default_rng(1).normal(size=(answers.shape[1], 4))
    network = Network((Layer(weights[:, :3], weights[:, 3], name),))
    return fast.train(network, examples, Hyperparameters(rule, 0.1, epochs), compiled=compiled)


@pytest.mark.parametrize(("rule", "activation"), PAIRS)
def test_the_printed_delta_is_the_one_that_moves_the_weights(rule, activation):
    kind, moves = ACTIVATIONS[activation], 0
    for step in trained(rule, activation, start=1).steps:
        top, y = step.passes[-1], step.target
        y_hat = top.output
        if kind.picks_winner:
            y_hat = top.z >= 0 if rule.one_against_rest else top.z == top.z.max()
        if rule.descends and kind.decides:
            y_hat = top.z
        z = top.z - top.z[y.argmax()] if rule.against_true_class else top.z
        symbols = {"y": y, "y_hat": 1 * y_hat, "z": z, **FUNCTIONS}
        delta = eval(rule.formula, symbols | {"slope": eval(kind.slope_formula, symbols)})
        delta = delta * eval(rule.where or "1", symbols)
        if rule.against_true_class:
            delta = delta * (1 - y) - y * (delta * (1 - y)).sum()
        if rule.learns_from_mistakes:
            delta = delta * ((y > 0) != (y_hat > 0))
        assert step.deltas[-1] == approx(delta)
        assert step.after.top.weights == approx(
            step.before.top.weights + 0.1 * np.outer(delta, step.x)
        )
        moves += delta.any()
    assert moves > 3


@pytest.mark.parametrize(("rule", "activation"), [p for p in PAIRS if p[0].descends])
def test_descent_goes_down_the_printed_loss(rule, activation):
    kind = ACTIVATIONS[activation]
    training = trained(rule, activation, start=1)

    def loss(step, nudge=0.0):
        z = step.passes[-1].z + nudge
        y_hat = softmax(z) if kind.normalises else kind.curve(z, np)
        if rule.against_true_class:
            z = (z - z[step.target.argmax()])[step.target == 0]
        return eval(rule.loss_formula, {"y": step.target, "y_hat": y_hat, "z": z, **FUNCTIONS})

    assert training.loss == [approx(np.mean([loss(step).sum() for step in training.steps]))]
    for step in training.steps:
        nudges = 1e-6 * np.eye(len(step.target))
        slopes = [(loss(step, -each) - loss(step, each)).sum() / 2e-6 for each in nudges]
        assert step.deltas[-1] == approx(slopes, abs=1e-6)


@pytest.mark.parametrize("hidden", [False, True])
def test_every_activation_has_a_default_rule_that_suits_it(hidden):
    assert all(name in rule_for(None, name, hidden).suits for name in ACTIVATIONS)


def test_the_table_is_read_without_numpy():
    script = "import sys, perceptron.engine.rules; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


SQUARED_HINGE = Loss(
    loss_name="squared_hinge",
    loss_title="the squared hinge loss",
    loss=lambda y, y_hat, z, maths: maths.maximum(1 - y * z, 0) ** 2,
    loss_formula="max(0, 1 - y * z) ** 2",
    delta=lambda y, y_hat, z, slope, maths: 2 * y * maths.maximum(1 - y * z, 0),
    formula="2 * y * max(0, 1 - y * z)",
    suits=("sign",),
    refusal="needs a decision",
    rational=True,
    signed_targets=True,
)


@pytest.mark.parametrize("compiled", [False, True])
def test_an_entry_is_enough_for_another_loss(compiled):
    rule = SQUARED_HINGE
    options = {"learning_rate": "constant", "eta0": 0.1, "max_iter": 5, "tol": None}
    peer = SGDClassifier(rule.loss_name, penalty=None, shuffle=False, **options).fit(X, LABELS)
    top = trained(rule, rule.suits[0], epochs=5, compiled=compiled).network.top
    assert top.weights == approx(peer.coef_) and top.bias == approx(peer.intercept_)
