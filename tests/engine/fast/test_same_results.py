"""Whatever makes training quicker, and whichever of it is missing, the results are the same."""

import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest

from perceptron.engine import fast
from perceptron.engine.model import Layer, Network
from perceptron.engine.rules import RULES
from perceptron.engine.trace import Examples, Hyperparameters
from perceptron.engine.train import train


def everything(training):
    steps = [(step.row, step.deltas[0].tolist()) for step in training.recorded_updates]
    top = training.network.top
    return training.mistakes, training.loss, steps, top.weights.tolist(), top.bias.tolist()


@pytest.mark.parametrize("keep", ["best", "average"])
@pytest.mark.parametrize("inputs", [1, 8, 19])
@pytest.mark.parametrize(
    ("rule", "activation", "neurons", "exact"),
    [
        ("perceptron", "sign", 1, False),
        ("perceptron", "sign", 1, True),
        ("signed", "step", 3, False),
        ("perceptron", "argmax", 3, False),
        ("perceptron", "argmax", 3, True),
        ("delta", "tanh", 1, False),
        ("delta", "sigmoid", 3, False),
        ("delta", "relu", 1, False),
        ("delta", "sign", 1, False),
    ],
)
def test_neither_whole_numbers_nor_compiling_changes_anything(
    rule, activation, neurons, exact, inputs, keep
):
    rng = np.random.default_rng(inputs)
    one = F(1) if exact else 1.0
    X = rng.integers(-3, 4, (120, inputs)) * one / 10
    answers = np.eye(3, dtype=int) if neurons == 3 else np.array([[-1], [1]])
    examples = Examples(X, answers * one, rng.integers(len(answers), size=120), True, neurons > 1)
    zeros = np.zeros((neurons, inputs), dtype=int) * one
    band = one / 10 if activation == "sign" else None
    start = Network((Layer(zeros, zeros[:, 0] + one / 10, activation),), 0 * one, one, band=band)
    batch = 7 if rule == "delta" else 1
    hyper = Hyperparameters(RULES[rule], one / 10, 12, batch=batch, shuffle=True, keep=keep)

    expected = everything(train(start, examples, hyper))
    for compiled in (False, True):
        assert everything(fast.train(start, examples, hyper, compiled=compiled)) == expected


def printed(script, blocked=None):
    """By a new process, in which one module cannot be imported."""
    block = f"import sys; sys.modules[{blocked!r}] = None\n" if blocked else ""
    return subprocess.check_output([sys.executable, "-c", block + script], text=True).splitlines()


LONG_JOB_AND_MORE_FITS = """
import sys, numpy as np, perceptron
X = np.random.default_rng(0).normal(size=(1000, 100)).round(1)
y = X[:, 0] * X[:, 1] > 0
for options in [{"epochs": 60}, {"epochs": 2}, {"epochs": 2, "hidden": [{"units": 2}]}]:
    model = perceptron.fit(X, y, **options)
    print(model.weights.tolist(), model.bias, model.loss)
    print("perceptron.engine.fast.compiled" in sys.modules)
"""


def test_without_numba_a_long_job_and_later_fits_run_in_python():
    usual, without = (printed(LONG_JOB_AND_MORE_FITS, blocked) for blocked in (None, "numba"))
    assert without[::2] == usual[::2]
    # Whether the first fit repays numba depends on what is in its cache.
    assert (usual[3::2], without[1::2]) == (["True"] * 2, ["False"] * 3)


def test_without_numba_a_long_exact_lesson_runs_in_python(tmp_path):
    spec = tmp_path / "spec.yaml"
    spec.write_text("data: xor\ntrain: {epochs: 70000}")
    script = f"from perceptron.cli import main; main(['run', {str(spec)!r}, '--json'])"
    assert printed(script, "numba") == printed(script)


def test_the_rest_of_the_engine_needs_nothing_from_here():
    script = """
import numpy as np
from perceptron.engine import geometry, scaling, train
from perceptron.engine.model import Layer, Network
from perceptron.engine.rules import RULES
X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
examples = train.Examples(X, np.array([[0.0], [1]]), np.array([0, 0, 0, 1]), True, False)
start = Network((Layer(np.zeros((1, 2)), np.zeros(1), "step"),))
top = train.train(start, examples, train.Hyperparameters(RULES["perceptron"], 1, 9)).network.top
print(*top.weights[0], *top.bias)
"""
    assert printed(script, "perceptron.engine.fast") == ["2.0 1.0 -3.0"]
