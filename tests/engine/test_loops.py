"""The two loops agree for every loss and optimizer, whole or in slices, compiled or not."""

from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np
import pytest
from long_form import long

from perceptron.engine import fast
from perceptron.engine.fast.resumable import Resumable
from perceptron.engine.gradient import gradient
from perceptron.engine.learner import Learner, matrices
from perceptron.engine.model import ACTIVATIONS, MATH_ON_ARRAYS, Layer, Network, product_in_order
from perceptron.engine.rules import OPTIMIZER_TABLE, RULES, TABLE
from perceptron.engine.score import row_losses
from perceptron.engine.trace import Examples, Hyperparameters
from perceptron.engine.train import train

LOSSES = [(rule, name) for rule in TABLE if rule.descends for name in rule.suits]
OPTIONS = [
    (["tanh", "relu"], {"batch": 5}),
    (["sigmoid"], {"batch": 23, "l1": 0.01, "keep": "average"}),
    ([], {"batch": 4, "l2": 0.1, "decay": "1/t", "learn_bias": False}),
    ([], {"batch": 6, "keep": "best"}),
    (["identity"], {"batch": 2, "tolerance": 0.4}),
]
CASES = [
    (rule, name, optimizer, *options)
    for (rule, name, optimizer), options in zip(
        [(*loss, optimizer) for loss in LOSSES for optimizer in OPTIMIZER_TABLE], cycle(OPTIONS)
    )
]


def named(value):
    return getattr(value, "loss_name", None) or getattr(value, "title", None)


def problem(rule, activation, optimizer, hidden, options):
    rng, kind = np.random.default_rng(0), ACTIVATIONS[activation]
    outputs = 3 if kind.one_for_each_class else 1
    answers = np.eye(3) if outputs == 3 else np.array([kind.labels or (0, 1)], float).T

    def rows(count, held_out=None):
        X, labels = rng.normal(size=(count, 2)), rng.integers(len(answers), size=count)
        return Examples(X, answers, labels, bool(kind.labels), outputs > 1, held_out)

    sizes, kinds = [2, *[3] * len(hidden), outputs], [*hidden, activation]
    layers = tuple(
        Layer(rng.normal(size=(after, before)), rng.normal(size=after), kind)
        for before, after, kind in zip(sizes, sizes[1:], kinds, strict=False)
    )
    settings = {"optimizer": optimizer, **dict.fromkeys(optimizer.settings, 0.5), **options}
    hyper = replace(Hyperparameters(rule, 0.05, 6, shuffle=True), **settings)
    return Network(layers, 0.0 if outputs > 1 else 0.2, -1.0), rows(23, rows(9)), hyper


def parameters(network):
    return np.concatenate([np.append(layer.weights, layer.bias) for layer in network.layers])


def numbers(training):
    tallies = training.loss, training.mistakes, training.test_loss, training.test_wrong
    steps = [np.append(parameters(step.after), step.deltas[0]) for step in training.steps]
    counts = [training.presented, training.updates, training.kept_epoch or 0]
    return np.concatenate(
        [parameters(training.network), *tallies, training.row_mistakes, counts, *steps]
    )


def by_matrix(*job, backend=None):
    return train(
        *job,
        new_learner=partial(Learner, backend=backend or matrices(product_in_order, MATH_ON_ARRAYS)),
    )


@pytest.mark.parametrize(
    "case", CASES, ids=lambda case: f"{named(case[0])} {case[1]} {case[2].title}"
)
def test_by_matrix_is_by_row(case):
    job = problem(*case)
    expected, found = train(*job), by_matrix(*job)
    assert found.outcome == expected.outcome
    assert np.array_equal(numbers(found), numbers(expected))


@pytest.mark.parametrize("case", [CASES[8], *map(long, CASES[1::3])])
def test_compiling_either_loop_changes_no_bit(case):
    job = problem(*case)
    assert np.array_equal(numbers(fast.train(*job, compiled=True)), numbers(train(*job)))
    compiled = by_matrix(*job, backend=fast._matrices(10**12, False, compiled=True))
    assert np.array_equal(
        numbers(compiled), numbers(by_matrix(*job, backend=matrices(product_in_order)))
    )


@pytest.mark.parametrize("optimizer", OPTIMIZER_TABLE[:2], ids=named)
def test_both_loops_diverge_at_the_same_row(optimizer):
    job = problem(RULES["delta"], "step", optimizer, [], {"batch": 5, "rate": 30})
    expected, found = train(*job), by_matrix(*job)
    assert found.outcome == expected.outcome == "diverged"
    assert numbers(found) == pytest.approx(numbers(expected), rel=1e-9)


@pytest.mark.parametrize(("rule", "activation"), LOSSES, ids=named)
def test_the_gradient_is_the_objective_s_by_finite_differences(rule, activation):
    options = {"l1": 0.03, "l2": 0.2}
    start, rows, hyper = problem(rule, activation, OPTIMIZER_TABLE[0], ["tanh", "relu"], options)

    def objective(network):
        top = network.forward(rows.X)[-1]
        return row_losses(network, rule, rows.targets, top).mean() + hyper.penalty(network)

    slopes = []
    for part in (part for layer in start.layers for part in (layer.weights.ravel(), layer.bias)):
        for at, value in enumerate(part.copy()):
            heights = []
            for part[at] in (value + 1e-6, value - 1e-6, value):
                heights.append(objective(start))
            slopes.append((heights[0] - heights[1]) / 2e-6)
    assert parameters(gradient(start, rows, hyper)) == pytest.approx(slopes, abs=1e-6)


IN_SLICES = [*CASES[::4], (RULES["perceptron"], "step", OPTIMIZER_TABLE[0], [], {"keep": "best"})]


@pytest.mark.parametrize("case", IN_SLICES)
def test_an_epoch_at_a_time_comes_to_the_same(case):
    (start, examples, hyper), trainer, reached = problem(*case), Resumable(), []
    whole = train(start, examples, hyper, traced=False)
    for _ in range(whole.epochs):
        with trainer.used(0, traces_last_epoch=False):
            sliced = fast.train(start, examples, hyper)
        reached.append(sliced.epochs)
    assert (reached, sliced.outcome) == (list(range(1, whole.epochs + 1)), whole.outcome)
    assert numbers(sliced) == pytest.approx(numbers(whole), rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("case", [CASES[1], IN_SLICES[-1]])
def test_the_last_epoch_s_steps_are_those_of_a_whole_run(case):
    (start, examples, hyper), trainer = problem(*case), Resumable()
    for traces in (False, True):  # the second has to go back
        with trainer.used(60, traces_last_epoch=traces):
            ours = fast.train(start, examples, hyper).steps
    whole = train(start, examples, hyper).steps[-23:]
    assert [(s.number, s.row, s.updated) for s in ours] == [
        (s.number, s.row, s.updated) for s in whole
    ]
    assert ours[0].before.top.weights == pytest.approx(whole[0].before.top.weights)
