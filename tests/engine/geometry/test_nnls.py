from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import nnls as scipy_nnls

from perceptron.engine.geometry import geometry
from perceptron.engine.geometry.nnls import nnls


@pytest.mark.parametrize("seed", range(60))
def test_nnls_agrees_with_scipy(seed):
    random = np.random.default_rng(seed)
    A = random.normal(size=(random.integers(1, 12), random.integers(1, 60))) + seed % 3
    A = A.round() if seed % 2 else A  # so that columns repeat
    b = random.normal(size=len(A))
    x, length = nnls(A, b, maxiter=1000)
    assert x.min() >= 0
    assert length == pytest.approx(scipy_nnls(A, b)[1], abs=1e-9)
    assert length == np.linalg.norm(A @ x - b)


@pytest.mark.parametrize("seed", range(8))
def test_margins_of_badly_scaled_rows_are_those_that_scipy_gives(seed, monkeypatch):
    random = np.random.default_rng(seed)
    plain = random.normal(size=(150, 20))
    X = plain * 10.0 ** random.integers(-3, 5, 20) + 1000
    y = np.where(plain @ random.normal(size=20) > 0, 1, -1)

    def margins():
        found = geometry(X, y, Fraction(1), None, exact=False)
        return found.margin, found.widest_margin.distance

    ours = margins()
    monkeypatch.setattr("perceptron.engine.geometry.nnls.nnls", scipy_nnls)
    assert ours == pytest.approx(margins(), rel=1e-5)
