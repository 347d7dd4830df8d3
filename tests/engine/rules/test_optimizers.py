"""Each optimizer does what its formulas say, and Adam does what scikit-learn's does."""

import math

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPClassifier

import perceptron
from perceptron.engine.rules import OPTIMIZER_TABLE, OPTIMIZERS
from perceptron.faults import SpecError

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(60, 4)), RNG.integers(3, size=60)


@pytest.mark.parametrize("optimizer", OPTIMIZER_TABLE, ids=lambda each: each.title)
def test_the_printed_formulas_are_what_moves_the_weights(ran, optimizer):
    settings = dict.fromkeys(optimizer.settings, 0.5)
    train = {"loss": "cross-entropy", "optimizer": optimizer.name, "rate": 0.1, "epochs": 3}
    results = ran("data: {rows: [[2, 1], [-1, 0]]}", train=train | settings | {"l2": 0.3})
    names = {"w": 0, "rate": 0.1, "sqrt": math.sqrt, **dict.fromkeys(optimizer.remembers, 0)}
    for t, step in enumerate(results.training.steps, start=1):
        g = (step.passes[-1].output[0] - step.target[0]) * step.x[0] + 0.3 * names["w"]
        names |= {"g": g, "step": -0.1 * g, "t": t, **settings}
        for name, formula in optimizer.formulas.items():
            names[name] = eval(formula, names)
        assert step.after.top.weights[0, 0] == approx(names["w"], rel=1e-12)
    assert t == 6


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_adam_is_scikit_learn_s():
    """It adds ε before the correction for bias and not after, which only tiny gradients show."""
    options = {"batch_size": 20, "learning_rate_init": 0.01, "alpha": 0, "shuffle": False}
    peer = MLPClassifier((5,), "tanh", max_iter=1, random_state=0, warm_start=True, **options)
    peer.fit(X, Y)
    (w1, w2), (b1, b2) = (
        [each.T.copy() for each in part] for part in (peer.coefs_, peer.intercepts_)
    )
    peer.set_params(max_iter=8).fit(X, Y)  # with a new optimizer
    hidden = [{"weights": w1, "bias": b1, "activation": "tanh"}]
    train = {"loss": "cross-entropy", "optimizer": "adam", "rate": 0.01, "batch": 20, "epochs": 8}
    ours = perceptron.fit(X, Y, hidden=hidden, weights=w2, bias=b2, **train)
    assert abs(ours.weights - w2).max() > 0.1
    assert ours.weights == approx(peer.coefs_[1].T, abs=1e-4)
    assert ours.network.hidden[0].weights == approx(peer.coefs_[0].T, abs=1e-4)


def test_the_multiclass_hinge_gives_the_losses_of_a_worked_example(ran):
    """The scores are those of Stanford's CS231n, whose losses are 2.9, 0 and 12.9."""
    results = ran("""
        data: {rows: [[3.2, 5.1, -1.7, a], [1.3, 4.9, 2.0, b], [2.2, 2.5, -3.1, c]]}
        model: {weights: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        train: {loss: multiclass-hinge, epochs: 1, batch: all, rate: 0.3}""")
    assert results.training.loss == [approx(15.8 / 3)]
    assert [step.deltas[0].tolist() for step in results.training.steps] == [
        [1, -1, 0],
        [0, 0, 0],
        [-1, -1, 2],
    ]
    assert results.network.exact and (10 * results.network.top.bias).tolist() == [0, -2, 2]


@pytest.mark.parametrize(("tolerance", "epochs"), [("0.6", 2), ("0.5", 3), ("0.01", 8)])
def test_tolerance_stops_after_an_epoch_that_moves_less(ran, tolerance, epochs):
    """Each epoch halves the way to w = 1.2 and b = 1.6, so they move by 1, 0.5, 0.25, …"""
    spec = "data: {rows: [[3, 10]]}\nmodel: {activation: identity, bias_input: 4}"
    train = {"rate": "0.02", "tolerance": tolerance}
    training = ran(spec, train=train, arithmetic="exact").training
    assert (training.outcome, training.epochs) == ("converged", epochs)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("train: {optimizer: adam}", "`optimizer` changes how a loss is descended"),
        ("train: {tolerance: 0.1}", "`tolerance` changes how a loss is descended"),
        ("train: {loss: hinge, optimizer: adam, momentum: 0.9}", "adam` has no `momentum`"),
        ("train: {loss: hinge, optimizer: adam}\narithmetic: exact", "`optimizer: adam` gives"),
        ("train: {loss: multiclass-hinge}\nmodel: {activation: sign}", "activation `argmax`"),
    ],
)
def test_what_cannot_go_together_is_refused(ran, keys, said):
    with pytest.raises(SpecError, match=said):
        ran(f"data: or\n{keys}")


@pytest.mark.parametrize("t", [1, 300, 400, 30_000, 40_000, 10**7])
def test_adam_corrects_its_bias_for_as_long_as_that_changes_a_bit(t):
    m, v = 0.9 * 0.5 + 0.1 * 2, 0.999 * 3 + 0.001 * 4
    m_hat, v_hat = m * (1 / (1 - 0.9**t)), v * (1 / (1 - 0.999**t))
    change, *_ = OPTIMIZERS["adam"].change(2, 0.5, 3, 1, t, None, np)
    assert change == -m_hat / (np.sqrt(v_hat) + 1e-8)
