from fractions import Fraction
from random import Random

import pytest
from specs import saved

from perceptron.lesson.page.cached_run import CachedRun

NUMBERS = ["0", "1", "-1", "1/3", "-2/3", "0.5", "-0.1", "0.1"]


@pytest.mark.parametrize(
    "model",
    [
        "threshold: 1/3",
        "tie: negative, bias: -1/3, bias_input: 0.5",
        "activation: sign, band: 0.1, bias: 0.1",
    ],
)
def test_other_weights_are_scored_as_by_hand(tmp_path, model):
    """With so few numbers, many sums land exactly on the threshold or the band's edge."""
    random = Random(0)
    rows = [[*random.choices(NUMBERS, k=2), "ab"[row % 2]] for row in range(200)]
    spec = f"data: {{rows: {rows}}}\nclasses: [a, b]\nmodel: {{weights: [1, -1], {model}}}"
    results = CachedRun(saved(tmp_path, spec)).results
    network = results.network.with_top(results.network.top.weights / 3, results.network.top.bias)

    def verdict(first, second):
        z = (Fraction(first) - Fraction(second)) / 3
        if "band" in model:
            z += Fraction(1, 10)
            return None if abs(z) <= Fraction(1, 10) else "ab"[z > 0]
        return "ab"[z > Fraction(1, 6) if "tie" in model else z >= Fraction(1, 3)]

    expected = [verdict(first, second) == label for first, second, label in rows]
    score = results.statistics.score(network)
    assert score.right.tolist() == expected
    assert score.accuracy == Fraction(sum(expected), 200)


def test_targets_that_only_begin_with_0s_and_1s_are_not_decisions(tmp_path):
    table = "x,y\n" + "".join(f"{n},{n % 2 if n < 1100 else n / 7:.2f}\n" for n in range(1200))
    spec = saved(tmp_path, "data: t.csv\nmodel: {activation: identity}", t_csv=table)
    assert CachedRun(spec).results.statistics.decisions is None
