"""`runs` and `folds`, against specs written out one at a time and against scikit-learn."""

import json

import numpy as np
import pytest
from sklearn.linear_model import Perceptron
from sklearn.model_selection import PredefinedSplit, cross_val_score
from specs import refusal, saved

import perceptron
from perceptron.experiment import repeats
from perceptron.experiment.learning.task import folds
from perceptron.lesson.page.build import build
from perceptron.lesson.page.cached_run import CachedRun

NOISY = "x,z,y\n" + "".join(f"{n % 7},{n * 5 % 11},{int(n % 7 + n % 3 > 4)}\n" for n in range(40))


def results(folder, spec):
    return perceptron.run(saved(folder, spec, rows_csv=NOISY))


@pytest.mark.parametrize(
    ("data", "train", "rest"),
    [
        ("random-line, rows: 4", "", ""),
        (
            "random-line",
            "rate: 0.1, test: 0.3,",
            "model: {weights: random, bias: 0.25, bias_input: -1/3}",
        ),
        (
            "moons, rows: 30",
            "keep: average,",
            "model: {activation: sign, threshold: 0.3, band: 0.2}",
        ),
        ("moons, rows: 30", "keep: best, scale: minmax,", "classes: {1: A, 0: B}"),
        ("blobs, rows: 30, noise: 2", "", "classes: {2: a, 0: b, 1: c}"),
        ("circles, rows: 30", "test: 0.2,", "features: {degree: 2}"),
        ("line, rows: 30", "test: 0.2,", "output: Marks"),
        ("spiral, rows: 400", "", ""),
        ("random-line, rows: 20", "pick: mistake, test: 0.5,", "model: {tie: mistake}"),
        (
            "moons, rows: 30",
            "rate: 1/3, keep: best,",
            "model: {activation: sign, band: 0.2, threshold: 1}",
        ),
        ("checker, rows: 20", "rule: hebb,", "model: {threshold: 0.15}"),
        ("checker, rows: 20", "learn_threshold: yes,", "model: {threshold: 0.15}"),
        ("moons, rows: 20", "loss: hinge, rate: 0.1, test: 0.2,", "arithmetic: exact"),
        ("circles, rows: 20", "", "model: {kernel: {kind: rbf}}"),
        ("moons, rows: 20", "test: 0.2, rate: 0.3,", "model: {kernel: polynomial, bias: 0.5}"),
        ("moons, rows: 12", "", "model: {kernel: {kind: polynomial, degree: 5, offset: 1/3}}"),
        ("moons, rows: 20", "", "features: [x1 / 3, abs(x2) - 0.125, x1 * x2]"),
        ("moons, rows: 12", "", "features: {degree: 4}"),
        ("moons, rows: 12", "", "model: {bias: 1e17, threshold: 1e17}"),
        ("moons, rows: 20", "", "features: [sin(x1), 1 / (x2 + 9)]"),
        ("moons, rows: 12", "", "features: [x1, 1 / (x2 + 9)]"),
        ("moons, rows: 20", "loss: cross-entropy,", "features: {degree: 3}"),
        ("moons, rows: 20", "", "model: {activation: identity}"),
        ("line, rows: 20", "", "output: Marks\nfeatures: {degree: 2}"),
        ("rows.csv", "shuffle: yes,", "features: {degree: 2}"),
        ("rows.csv", "shuffle: yes, test: 0.25,", ""),
        ("rows.csv", "test: 0.25,", "model: {activation: sigmoid, hidden: [{units: 2}]}"),
    ],
)
def test_each_run_is_the_spec_with_its_seeds_moved_on(tmp_path, data, train, rest):
    def spec(by, more=""):
        own = f"train: {{{train} epochs: 9, seed: {3 + by}{more}}}"
        origin = data if "." in data else f"{{generate: {{shape: {data}, seed: {7 + by}}}}}"
        return f"data: {origin}\n{own}\n{rest}"

    alone = [results(tmp_path, spec(by)) for by in range(6)]
    together = results(tmp_path, spec(0, ", runs: 6"))
    assert together.to_dict()["model"] == alone[0].to_dict()["model"]
    paths = [f"{part}.{name}" for part in ("score", "test") for name in alone[0].get(part, ())]
    for path in {"train.updates", "train.epochs", *paths} - {"score.losses", "test.losses"}:
        spread, values = together[f"runs.{path}"], [each[path] for each in alone]
        assert spread["values"] == values, path
        floats = np.array(values, float)
        expected = [floats.mean(), floats.std(), floats.min(), floats.max()]
        assert [spread[name] for name in ("mean", "sd", "min", "max")] == pytest.approx(expected)


def test_the_perceptron_takes_about_one_update_for_each_row_of_a_random_line(tmp_path):
    """A simulation written apart from the engine gives 111 over 20,000 draws of 100 rows."""
    spec = "data: {generate: random-line}\ntrain: {pick: mistake, epochs: 100000, runs: 3000}"
    assert results(tmp_path, spec)["runs.train.updates.mean"] == pytest.approx(111, rel=0.12)


def test_folds_score_as_scikit_learn_does_on_the_same_parts(tmp_path):
    train = "train: {folds: 5, epochs: 4, stop: never, rule: signed, test: 0.25}"
    run = CachedRun(
        saved(tmp_path, f"data: rows.csv\nmodel: {{tie: mistake}}\n{train}", rows_csv=NOISY)
    )
    X, y = run.results.rows.X.astype(float), run.results.rows.labels  # without those held out
    peer = Perceptron(max_iter=4, tol=None, shuffle=False)
    expected = cross_val_score(peer, X, y, cv=PredefinedSplit(folds(y, 5, 0)))
    assert list(map(float, run.look_up("folds.accuracy.values"))) == pytest.approx(expected)
    assert run.look_up("folds.accuracy.sd") == pytest.approx(expected.std())
    assert run.look_up("folds.mse.mean") == pytest.approx(1 - expected.mean())


def test_every_fold_has_its_share_of_every_class():
    strata = np.repeat([0, 1, 2], [23, 9, 2])
    counts = np.zeros((3, 4))
    np.add.at(counts, (strata, folds(strata, 4, seed=1)), 1)
    assert np.ptp(counts, axis=1).max() == 1 == np.ptp(counts.sum(axis=0))
    assert (folds(strata, 4, seed=1) != folds(strata, 4, seed=2)).any()


def test_runs_wait_until_they_are_needed_and_are_done_once(tmp_path, monkeypatch):
    calls = []
    counting = lambda *given: calls.append(1) or repeats.repeated(*given)  # noqa: E731
    monkeypatch.setattr("perceptron.experiment.run.repeated", counting)
    spec = "data: and\ntrain: {runs: 3}\ncompare: {mixed: {train: {shuffle: yes}}}"
    found = results(tmp_path, spec)
    assert not calls
    assert found["runs.train.updates.values"] == [11, 11, 11]
    assert found["compare.mixed.runs.train.updates.sd"] > 0
    found.to_dict(), found._repr_html_()
    assert len(calls) == 2


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("data: xor\ntrain:\n  epochs: 1000000\n  runs: 10000", "spec.yaml:4: 120,000,000,000 is"),
        ("data: {generate: {shape: moons, rows: 50000}}\ntrain: {runs: 9000, epochs: 1}", "cells"),
        ("data: xor\ntrain: {folds: 5}", "spec.yaml:2: 4 training rows cannot make 5 folds"),
        (
            "data: xor\ntrain: {epochs: 1000000, runs: 3000}\ncompare:\n  again: {}",
            "spec.yaml:4: 72,000,000,000 is past",
        ),
        (
            "data: {generate: {shape: random-line, rows: 9}}\nfeatures: [1/x1]\ntrain: {runs: 200}",
            "spec.yaml:2: In run ",
        ),
    ],
)
def test_faults(tmp_path, spec, fault):
    assert fault in refusal(tmp_path, spec)


def test_a_site_holds_no_score_that_could_be_traced_to_a_private_row(tmp_path):
    def published(train):
        spec = saved(tmp_path, f"data: rows.csv\ntrain: {train}", rows_csv=NOISY)
        return json.loads(build(spec, "lesson", tmp_path).files["lesson-results.json"])

    small = published("{folds: 36, test: 0.1, runs: 3, epochs: 3}")
    assert small["folds"]["mse"].keys() == small["runs"]["test"]["mse"].keys() == {"mean", "sd"}
    large = published("{folds: 4, test: 0.25, runs: 3, epochs: 3}")
    assert len(large["folds"]["mse"]["values"]) == 4
    assert large["runs"]["test"]["mse"].keys() == {"mean", "sd", "min", "max"}
