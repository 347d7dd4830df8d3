from fractions import Fraction as F
from statistics import pstdev

import numpy as np
import pytest
from pytest import approx

from perceptron import cores
from perceptron.engine.arrays import extremes, standard_deviation, taken
from perceptron.engine.scaling import Scaling


@pytest.mark.parametrize("rows", [None, np.arange(1, 900, 2)])
def test_the_standard_deviation_of_a_table_in_several_pieces(rows):
    X = np.random.default_rng(0).normal(5, 3, size=(900, 200))
    assert standard_deviation(X, rows) == approx((X if rows is None else X[rows]).std(axis=0))


def test_the_standard_deviation_of_fractions_of_a_constant_and_of_huge_numbers():
    columns = [[F(1, 3), F(2), F(-5, 7)], [F(1, 10)] * 3, [F(10**200), F(0), F(-(10**201))]]
    expected = approx([pstdev(column) for column in columns], rel=1e-12, abs=0)
    assert standard_deviation(np.array(columns).T) == expected


@pytest.mark.parametrize("shape", [(200_000, 3), (900, 700)])
def test_work_that_is_shared_among_threads_gives_what_numpy_gives(shape, monkeypatch):
    monkeypatch.setattr(cores, "cores", lambda: 3)
    random = np.random.default_rng(0)
    X, rows = random.normal(size=shape), random.permutation(shape[0])[: shape[0] - 7]
    assert np.array_equal(taken(X, rows), X[rows])
    assert np.array_equal(extremes(X, rows), (X[rows].min(axis=0), X[rows].max(axis=0)))
    scaling = Scaling.fitted(X, "standard", shifts=True)
    assert scaling.spread == approx(X.std(axis=0))
    assert np.array_equal(scaling.apply(X), (X - X.mean(axis=0)) / scaling.spread)


def test_threads_keep_the_callers_view_of_overflow(monkeypatch):
    monkeypatch.setattr(cores, "cores", lambda: 3)
    with np.errstate(over="raise"), pytest.raises(FloatingPointError):
        cores.in_threads(np.square, [np.array([1e200])] * 20)
