"""Each loss and each option of descent, against scikit-learn and against numerical gradients."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import hinge_loss, log_loss
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel
from sklearn.neural_network import MLPClassifier
from specs import saved

import perceptron
from perceptron.engine import fast
from perceptron.engine.model import Layer, Network
from perceptron.engine.rules import rule_for
from perceptron.engine.trace import Examples, Hyperparameters

RNG = np.random.default_rng(3)
X = RNG.normal(size=(40, 3)).round(2)
LABELS = {k: (X @ RNG.normal(size=(3, k)) + RNG.normal(size=(40, k))).argmax(1) for k in (2, 3)}


def table(classes=2):
    return {"rows": [[*map(str, x), str(y)] for x, y in zip(X, LABELS[classes], strict=True)]}


@pytest.mark.parametrize("decay", ["none", "1/t", "1/sqrt(t)"])
@pytest.mark.parametrize(
    ("loss", "theirs", "classes"),
    [("hinge", "hinge", 2), ("hinge", "hinge", 3), ("cross-entropy", "log_loss", 2)],
)
def test_weights_are_those_of_sgd_classifier(loss, theirs, classes, decay):
    power = {"none": 0, "1/t": 1, "1/sqrt(t)": 0.5}[decay]
    schedule = {"learning_rate": "invscaling", "eta0": 0.1, "power_t": power}
    peer = SGDClassifier(theirs, alpha=0.05, max_iter=6, tol=None, shuffle=False, **schedule)
    peer.fit(X, LABELS[classes])
    ours = perceptron.fit(X, LABELS[classes], loss=loss, l2=0.05, rate=0.1, decay=decay, epochs=6)
    assert np.atleast_2d(ours.weights) == approx(peer.coef_)
    assert np.atleast_1d(ours.bias) == approx(peer.intercept_)


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_network_with_momentum_and_a_penalty_is_mlp_classifiers(classes):
    options = {"loss": "cross-entropy", "hidden": [{"units": 9, "activation": "tanh"}]}
    start = perceptron.fit(X, LABELS[classes], weights="random", epochs=0, **options).network

    class Started(MLPClassifier):
        def _init_coef(self, inputs, outputs, dtype):
            layer = start.layers[inputs == 9]
            return layer.weights.T.copy(), layer.bias.copy()

    # Its penalty is divided by the size of a batch.
    sgd = {"solver": "sgd", "nesterovs_momentum": False, "shuffle": False, "alpha": 0.02 * 8}
    peer = Started((9,), "tanh", batch_size=8, learning_rate_init=0.1, max_iter=5, **sgd)
    peer.fit(X, LABELS[classes])
    options |= {"rate": 0.1, "momentum": 0.9, "l2": 0.02, "batch": 8, "epochs": 5}
    ours = perceptron.fit(X, LABELS[classes], weights="random", **options).network
    for layer, weights, bias in zip(ours.layers, peer.coefs_, peer.intercepts_, strict=True):
        assert layer.weights == approx(weights.T) and layer.bias == approx(bias)


ROW_LOSSES = {
    "sigmoid": lambda y, z: -y * np.log(expit(z)) - (1 - y) * np.log(expit(-z)),
    "softmax": lambda y, z: -y * log_softmax(z, axis=1),
    "argmax": lambda y, z: np.maximum(0, 1 - (2 * y - 1) * z),
}


def small_network(top, units=4):
    rng = np.random.default_rng(1)
    shapes = {"tanh": (units, 3), top: (3, units)}
    return Network(
        tuple(Layer(rng.normal(size=s), rng.normal(size=s[0]), a) for a, s in shapes.items())
    )


def descended(start, compiled=False, **options):
    top = start.top.activation
    rule = rule_for(None, top, True, "hinge" if top == "argmax" else "cross-entropy")
    examples = Examples(X, np.eye(3), LABELS[3], True, True)
    return fast.train(start, examples, Hyperparameters(rule, **options), compiled=compiled)


@pytest.mark.parametrize("top", ROW_LOSSES)
def test_a_full_batch_steps_down_the_numerical_gradient_of_the_objective(top):
    def objective(w, b, v, c):
        losses = ROW_LOSSES[top](np.eye(3)[LABELS[3]], np.tanh(X @ w.T + b) @ v.T + c)
        every = np.append(w, v)
        return losses.sum(axis=1).mean() + 0.3 / 2 * every @ every + 0.1 * abs(every).sum()

    start = small_network(top)
    end = descended(start, rate=0.01, epochs=1, batch=40, l1=0.1, l2=0.3).network
    old, new = ([p for each in n.layers for p in (each.weights, each.bias)] for n in (start, end))
    for before, after in zip(old, new, strict=True):
        for at in np.ndindex(before.shape):
            nudge = np.zeros_like(before)
            nudge[at] = 1e-6
            up, down = (
                objective(*(p + s * nudge if p is before else p for p in old)) for s in (1, -1)
            )
            assert (before[at] - after[at]) / 0.01 == approx((up - down) / 2e-6, abs=1e-6)


@pytest.mark.parametrize("batch", [1, 11])  # 11 rows of 9 units go by matrix products
def test_compiling_changes_no_bit_of_descent(batch):
    options = {"rate": 0.1, "epochs": 7, "batch": batch, "shuffle": True, "keep": "average"}
    options |= {"l1": 0.01, "l2": 0.1, "momentum": 0.5, "decay": "1/sqrt(t)"}
    plain, quick = (descended(small_network("softmax", 9), c, **options) for c in (False, True))
    assert plain.loss == quick.loss
    for a, b in zip(plain.network.layers, quick.network.layers, strict=True):
        assert np.array_equal(a.weights, b.weights) and np.array_equal(a.bias, b.bias)


@pytest.mark.parametrize("rows", [37, 21001])  # the second is shared among threads
def test_a_compiled_forward_pass_changes_no_bit(monkeypatch, rows):
    monkeypatch.setattr(fast, "patience", lambda name: 0)
    network = small_network("softmax", 13)
    table = np.random.default_rng(0).normal(size=(rows, X.shape[1]))
    assert np.array_equal(fast.forward(network, table, lambda z: z), network.forward(table)[-1].z)


def test_a_long_fit_agrees_with_sgd_classifier_to_rounding():
    rng = np.random.default_rng(0)
    wide, y = rng.normal(size=(3000, 21)), rng.integers(2, size=3000)
    options = {"learning_rate": "constant", "eta0": 0.01, "tol": None, "shuffle": False}
    peer = SGDClassifier("log_loss", penalty=None, max_iter=100, **options).fit(wide, y)
    ours = perceptron.fit(wide, y, loss="cross-entropy", rate=0.01)
    assert ours.weights == approx(peer.coef_[0], rel=1e-9)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("activation", "weights"), [("sigmoid", [1]), ("softmax", [[0], [1]])])
def test_a_huge_sum_neither_overflows_nor_counts_as_divergence(ran, activation, weights):
    keys = {
        "data": [["1e6", 0], ["-1e6", 1]],
        "model": {"activation": activation, "weights": weights},
    }
    assert ran(train={"loss": "cross-entropy", "epochs": 0}, **keys).rows.score.loss == 1e6
    trained = ran(train={"loss": "cross-entropy", "rate": 1, "epochs": 2}, **keys)
    assert (trained.training.outcome, trained.training.loss) == ("stopped", [5e5, 0])


def test_a_penalty_that_overshoots_diverges_and_long_steps_do_not():
    def outcome(**options):
        return perceptron.fit(1e4 * X, LABELS[2], loss="hinge", rate=50, **options).outcome

    assert (outcome(), outcome(l2=0.1)) == ("stopped", "diverged")


@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize("options", [{}, {"momentum": 0.9}, {"batch": "all"}], ids=str)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_default_rate_comes_near_the_least_cross_entropy(classes, options, size):
    y, shifted = LABELS[classes], size * (X + (size > 1) * 5)
    least = log_loss(y, LogisticRegression(C=1e9).fit(X, y).predict_proba(X))
    z = perceptron.fit(shifted, y, loss="cross-entropy", **options).network.forward(shifted)[-1]
    assert log_loss(y, z.output) < least + 0.03


def test_the_scores_and_the_held_out_curves_are_those_of_the_weights(ran):
    results = ran(data=table(), train={"loss": "hinge", "l1": 0.1, "test": 0.25, "epochs": 5})
    training, test = results.training, results.test

    def judged(network, rows):
        z = network.forward(rows.X)[-1].z[:, 0].astype(float)
        return hinge_loss(rows.labels, z), int(((z >= 0) != rows.labels).sum())

    losses, wrong = zip(
        *(judged(each.network, test) for each in training.snapshots[1:]), strict=True
    )
    assert (training.test_loss, training.test_wrong) == (approx(losses), list(wrong))
    assert test.score.loss == approx(losses[-1])
    objective = (
        judged(results.network, results.rows)[0] + 0.1 * abs(results.network.top.weights).sum()
    )
    assert results.rows.score.objective == approx(objective)


@pytest.mark.parametrize("rule", ["perceptron", "signed", "hebb"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_last_held_out_count_is_the_test_score(ran, rule, classes):
    train = {"rule": rule, "test": 0.4, "epochs": 3}
    results = ran(data=table(classes), model={"tie": "mistake"}, train=train)
    assert results.training.test_wrong[-1] == 16 - results.test.score.correct
    assert results.training.test_loss[-1] == approx(results.test.score.loss)


def test_a_row_exactly_on_the_margin_still_moves_the_weights(ran):
    model = {"weights": ["0.2", "0.4", "0.3", "0.1"], "bias": "none"}
    results = ran(
        data=[[1, 1, 1, 1, 1]], model=model, train={"loss": "hinge", "rate": 1, "epochs": 1}
    )
    assert 0.2 + 0.4 + 0.3 + 0.1 > 1
    assert results.network.top.weights[0, 0] == Fraction("1.2")


def test_hebb_adds_every_row_once():
    ours = perceptron.fit(X, LABELS[2], rule="hebb")
    assert ours.weights == approx((2 * LABELS[2] - 1) @ X)
    assert (ours.epochs, ours.updates, ours.outcome) == (1, 40, "stopped")


@pytest.mark.parametrize(
    "options", [{}, {"loss": "hinge", "momentum": 0.5}, {"scale": "minmax"}], ids=str
)
def test_a_learnt_threshold_is_a_bias_with_its_sign_changed(options):
    theta = perceptron.fit(X, LABELS[2], threshold=0.5, learn_threshold=True, epochs=1, **options)
    bias = perceptron.fit(X, LABELS[2], bias=-0.5, epochs=1, **options)
    assert (theta.threshold, theta.bias) == (-bias.bias, 0) and theta.threshold != 0.5
    assert np.array_equal(theta.predict(X), bias.predict(X))


def test_an_order_is_the_table_rearranged():
    order = np.random.default_rng(0).permutation(40)
    ordered = perceptron.fit(X, LABELS[2], order=order + 1, epochs=3)
    moved = perceptron.fit(X[order], LABELS[2][order], epochs=3)
    assert np.array_equal(ordered.weights, moved.weights)
    assert np.array_equal(ordered.row_mistakes[order], moved.row_mistakes)


def test_each_pick_is_any_of_the_wrong_rows_alike(ran):
    rows = [[1, 1], [2, 0], [3, 1], [4, 0], [5, 0]]  # at the start, every row is called 1
    runs = [ran(data=rows, train={"pick": "mistake", "seed": s, "epochs": 1}) for s in range(240)]
    assert all(step.mistake for run in runs for step in run.training.steps)
    firsts = Counter(run.training.steps[0].row for run in runs)
    assert firsts.keys() == {1, 3, 4} and min(firsts.values()) > 60


def test_picking_converges_with_the_last_wrong_row_even_at_the_cap(ran):
    training = ran(data=[[1, 0]], train={"pick": "mistake", "epochs": 1}).training
    assert (training.outcome, training.updates) == ("converged", 1)
    right = ran(data=[[1, 1]], train={"pick": "mistake"}).training
    assert (right.outcome, right.updates, right.epochs) == ("converged", 0, 0)


@pytest.mark.parametrize(
    ("kernel", "gram"),
    [
        ({"kind": "rbf", "gamma": 0.7}, lambda a: rbf_kernel(a, X, gamma=0.7)),
        (
            {"kind": "polynomial", "degree": 3, "offset": 2},
            lambda a: polynomial_kernel(a, X, 3, 1, 2),
        ),
    ],
)
def test_the_kernel_perceptron_is_the_textbooks(ran, kernel, gram):
    y, K, alpha, b = 2 * LABELS[2] - 1, gram(X), np.zeros(40), 0
    for i in [*range(40)] * 8:
        if y[i] * ((alpha * y) @ K[i] + b) <= 0:
            alpha[i], b = alpha[i] + 1, b + y[i]
    ours = perceptron.fit(X, y, kernel=kernel, rule="signed", tie="mistake", epochs=8)
    assert (ours.row_mistakes.tolist(), ours.bias) == (alpha.tolist(), b)
    assert np.array_equal(ours.predict(X + 0.3), np.sign(gram(X + 0.3) @ (alpha * y) + b))
    page = ran(data=table(), model={"kernel": kernel, "tie": "mistake"}, train={"epochs": 8})
    assert page.network.top.weights[0].tolist() == (alpha * y).tolist()


def test_adalines_loss_takes_a_learnt_threshold_from_the_sum(tmp_path):
    spec = """
data: [[1, -1], [3, 1]]
model: {weights: [1], threshold: 1.5, activation: sign}
train: {rule: delta, learn_threshold: yes, epochs: 0}
"""
    # The errors are −1 − (1 − 1.5) and 1 − (3 − 1.5), and half the square of each is 1/8.
    assert perceptron.run(saved(tmp_path, spec))["score.loss"] == 0.125
