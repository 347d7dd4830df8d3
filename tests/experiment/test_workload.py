"""What is too much work is known from sizes alone."""

import json
from html import unescape

import pytest
from specs import refusal, saved

from perceptron import run
from perceptron.lesson.build import build

MOONS = "data: {generate: {shape: moons, rows: 3000}}\n"


@pytest.mark.parametrize(
    ("rest", "fault"),
    [
        # 10⁶ epochs × 2,400 rows × (90 features and a bias)
        ("train: {epochs: 1000000, test: 0.2}\nfeatures: {degree: 12}", "2: 218,400,000,000"),
        # 1,000 runs × 3,000 rows × (90 features and a target)
        ("train: {runs: 1000, epochs: 1}\nfeatures: {degree: 12}", "2: 273,000,000"),
        # 1,001 kernels × 10 × 3,000² pairs × 2 inputs
        ("train: {folds: 1000, epochs: 1}\nmodel: {kernel: rbf}", "2: 180,180,000,000"),
        # 10⁶ epochs × 3,000 rows × (3 × 50 + 51 weights)
        (
            "train: {}\ncompare:\n"
            "  big: {model: {hidden: [{units: 50}]}, train: {epochs: 1000000}}",
            "4: 603,000,000,000",
        ),
        # 3 models × 50,000 epochs × 3,000 rows × (3 × 66 + 67 weights), each within its own limit
        (
            "train: {epochs: 50000}\nmodel: {hidden: [{units: 66}]}\ncompare:\n"
            "  a: {train: {rate: 1}}\n  b: {train: {rate: 2}}",
            "6: 119,250,000,000",
        ),
    ],
)
def test_it_is_refused_before_any_training(tmp_path, monkeypatch, rest, fault):
    for module in ("run", "repeats"):
        monkeypatch.delattr(f"perceptron.experiment.{module}.run_on")
    assert refusal(tmp_path, MOONS + rest).startswith(f"spec.yaml:{fault} is past the limit")


@pytest.mark.parametrize("converges", [True, False])
def test_a_huge_cap_counts_towards_the_total_unless_training_converges(tmp_path, converges):
    shape = "blobs, noise: 0.01" if converges else "moons"
    spec = f"data: {{generate: {{shape: {shape}, rows: 10000}}}}\ntrain: {{epochs: 1000000}}\n"
    spec += "compare: {a: {train: {rate: 2}}, b: {train: {rate: 3}}, c: {train: {rate: 4}}}"
    if converges:
        assert run(saved(tmp_path, spec))["compare.c.train.outcome"] == "converged"
    else:  # 4 models × 10⁶ epochs × 10,000 rows × 3 weights
        assert "spec.yaml:3: 120,000,000,000 is past" in refusal(tmp_path, spec)


def test_repeats_in_growing_fractions_have_a_limit_of_their_own(tmp_path):
    spec = "data: xor\narithmetic: exact\ntrain: {loss: squared, rate: 0.1, runs: 2000}"
    assert "spec.yaml:3: 2,400,000 is past the limit of 2,000,000" in refusal(tmp_path, spec)


def test_slow_geometry_is_solved_only_on_request(tmp_path, monkeypatch):
    monkeypatch.setattr("perceptron.experiment.results._MOST_TO_SOLVE", 1)
    rows = "a,b,y\n" + "".join(f"{n}.5,{n % 7}.5,{'no' if n < 20 else 'yes'}\n" for n in range(40))
    spec = "data: t.csv\npage: [{text: 'Separable: {{ geometry.separable }}'}]"
    lesson = build(saved(tmp_path, spec, t_csv=rows), "lesson", tmp_path)
    [results] = (json.loads(text) for name, text in lesson.files.items() if name.endswith(".json"))
    assert "score" in results and "geometry" not in results
    assert "Separable: yes" in unescape("".join(chunk.text for chunk in lesson.body))
    assert not [note for note in lesson.notes if "rows away" in str(note)]
