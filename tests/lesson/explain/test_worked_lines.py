"""A worked line is the engine's own arithmetic, under every loss and optimizer, or no page is."""

import re
from fractions import Fraction

import pages
import pencil
import pytest
import yaml
from specs import saved

from perceptron.engine.rules import OPTIMIZER_TABLE, TABLE
from perceptron.lesson.explain.algebra import Value, minus, plus
from perceptron.lesson.explain.notation import Z
from perceptron.lesson.explain.worked_lines import Disagreement, work
from perceptron.lesson.page.build import build

ROWS = [[1, 2, "a"], [2, -1, "b"], [-1, 1, "a"], [0.5, -3, "b"]]
MORE = [
    {},
    {"train": {"l2": 0.2, "l1": 0.1, "batch": 2, "decay": "1/t"}},
    {"model": {"hidden": [{"units": 2, "activation": "tanh"}]}},
]


def test_a_line_that_differs_by_more_than_rounding_is_refused():
    with pytest.raises(Disagreement, match=r"comes to −0\.05, but the engine has −0\.1\."):
        work(Z, minus(Value(0.05), Value(0.1)), -0.1)
    with pytest.raises(Disagreement):
        work(Z, plus(Value(Fraction(1, 3)), Value(1)), Fraction(134, 100))


def test_a_line_that_differs_only_by_rounding_gives_both_results():
    line = work(Z, plus(Value(1e16), Value(1.0), Value(-1e16)), 1e16 + 1.0 - 1e16)
    assert str(line).endswith("= 1   (Floating point gives 0.)")


def test_a_formula_that_the_engine_does_not_follow_stops_the_build(tmp_path, monkeypatch):
    monkeypatch.setitem(OPTIMIZER_TABLE[1].formulas, "w", "w + v / 2")
    with pytest.raises(Disagreement):
        build(saved(tmp_path, "data: or\ntrain: {loss: hinge, momentum: 0.5}\npage: [steps]"), "it")


@pytest.mark.parametrize("optimizer", OPTIMIZER_TABLE, ids=lambda each: each.title)
@pytest.mark.parametrize("loss", [each for each in TABLE if each.descends], ids=lambda it: it.title)
def test_every_loss_and_optimizer_is_right_by_hand(tmp_path, loss, optimizer):
    more = MORE[(TABLE.index(loss) + OPTIMIZER_TABLE.index(optimizer)) % len(MORE)]
    train = {"loss": loss.loss_name, "optimizer": optimizer.name, "rate": 0.3, "epochs": 2}
    spec = {
        "data": {"rows": ROWS},
        "model": {"activation": loss.suits[0], "weights": "random", **more.get("model", {})},
        "train": train | dict.fromkeys(optimizer.settings, 0.5) | more.get("train", {}),
        "page": ["formula", {"steps": {"worked": 4}}],
    }
    lines = list(pencil.lines(pages.page(tmp_path, yaml.safe_dump(spec))))
    assert sum(pencil.redo(line) for line in lines if "←" in line) >= 4


@pytest.mark.parametrize(
    ("notation", "said", "clash"),
    [
        ("target: t", "α_τ=α÷τ", r"α_t|\^\(t"),
        (r"error: \epsilon", "ζ_1=", "ε"),
        ("sum: n, bias: m", "÷N", "m_\\d+←0.9"),
    ],
)
def test_a_letter_that_the_author_takes_means_nothing_else(tmp_path, notation, said, clash):
    spec = f"""
        data: or
        model: {{hidden: [{{units: 1}}], weights: random}}
        train: {{decay: 1/t, optimizer: adam, batch: 2, rate: 0.1, epochs: 1}}
        notation: {{{notation}}}
        page: [{{steps: {{step: 2}}}}]"""
    lines = " ".join(pencil.lines(pages.page(tmp_path, spec)))
    assert said in lines and not re.search(clash, lines)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("feature", ["0.5^(3e100/x1)", "(.1)^9^9^9", "1/exp(9999999999)"])
def test_a_feature_that_vanishes_through_a_vast_power_is_worked(tmp_path, feature):
    spec = (
        f"model: {{weights: [1, 1]}}\ninputs: [x1]\nfeatures: [x1, '{feature}']\ncases: {{a: [3]}}"
    )
    lines = pencil.lines(pages.page(tmp_path, f"{spec}\npage: [calculation]"))
    assert next(line for line in lines if line.startswith("z")).endswith("3")
