import numpy as np
import pytest
from pytest import approx

import perceptron
from perceptron.engine import fast
from perceptron.engine.fast import quick_maths

RNG = np.random.default_rng(0)
X = RNG.normal(size=(300, 11)).round()  # so that y · z is often 1, or a rounding error from it
Y = (X[:, 0] - X[:, 1] + RNG.normal(size=300) > 0).astype(int)


def both(monkeypatch, rows=X, **options):
    """In plain Python, and as a long fit is done."""
    with monkeypatch.context() as patch:
        patch.setattr(fast, "_compiled", lambda: None)
        plain = perceptron.fit(rows, Y, epochs=6, **options)
    monkeypatch.setattr(fast, "LONG_FIT", 0)
    return plain, perceptron.fit(rows, Y, epochs=6, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"loss": "hinge", "rate": 0.1},
        {"loss": "hinge", "rate": 0.1, "bias": 0.5, "learn_bias": False},
        {"loss": "cross-entropy", "rate": 0.1, "shuffle": True, "bias_input": -2, "test": 0.2},
        {"loss": "cross-entropy", "rate": 3, "decay": "1/t", "threshold": 0.3, "keep": "best"},
        {"activation": "identity", "rate": 0.01},
        {"activation": "identity", "rate": 5},
        {"loss": "cross-entropy", "optimizer": "adam", "rate": 0.1},
    ],
)
def test_putting_updates_off_changes_only_the_last_digits(monkeypatch, options):
    plain, quick = both(monkeypatch, **options)
    for name in ("weights", "bias", "loss", "test_loss"):
        assert getattr(quick, name) == approx(getattr(plain, name), rel=1e-9, abs=1e-12), name
    for name in ("outcome", "updates", "mistakes", "row_mistakes", "test_wrong"):
        assert np.array_equal(getattr(quick, name), getattr(plain, name)), name


def test_rows_whose_product_overflows_are_learnt_all_the_same(monkeypatch):
    plain, quick = both(monkeypatch, X * 1e160, loss="hinge", rate=1e-90, bias=None)
    assert quick.weights == approx(plain.weights, rel=1e-9)


def test_a_page_never_adds_in_any_order(monkeypatch, tmp_path):
    monkeypatch.setattr(fast, "LONG_FIT", 0)
    spec, train = tmp_path / "spec.yaml", "rule: delta, rate: 0.01, epochs: 5, runs: 2"
    spec.write_text(f"data: {{generate: moons}}\narithmetic: float\ntrain: {{{train}}}")
    results = perceptron.run(spec)
    assert results["runs.score.loss.values"][0] == results["score.loss"]


def test_quick_maths_is_right_to_fourteen_digits():
    x = np.append(RNG.uniform(-700, 700, 500), [0, -1e-20, -800, -np.inf])
    assert list(map(quick_maths.exp, x)) == approx(np.exp(x), rel=1e-14, abs=0)
    u = np.append(RNG.uniform(size=500) ** 4, [0, 1e-300, 1, 7])
    assert list(map(quick_maths.log1p, u)) == approx(np.log1p(u), rel=1e-14, abs=0)
