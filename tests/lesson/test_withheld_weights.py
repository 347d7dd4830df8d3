"""Weights from which a private row could be worked back stay off the site."""

import json
import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pages
import pytest
from class_lists import OPTIONS, class_list, everything, lesson_of, support
from pages import worksheets
from specs import saved

import perceptron
from perceptron.blocks import BLOCKS
from perceptron.experiment.privacy import public
from perceptron.faults import Refusal
from perceptron.lesson.build import build
from perceptron.lesson.cached_run import CachedRun


@pytest.mark.parametrize("seed", range(12))
def test_no_two_published_sets_of_weights_differ_by_one_row(tmp_path, seed):
    X, _, table = class_list(10 + seed, 2, seed=seed)
    keep = ["last", "best", "average"][seed % 3]
    spec = f"data: {{file: rows.csv, ignore: [name]}}\ntrain: {{keep: {keep}, epochs: {4 + seed}}}"
    results = public(CachedRun(saved(tmp_path, spec, rows_csv=table)).results)
    networks = [results.network, *(each.network for each in results.training.snapshots)]
    assert not results.training.steps
    for a, b in combinations([each.top.weights[0].astype(float) for each in networks], 2):
        across = X[:, 0] * (a - b)[1] - X[:, 1] * (a - b)[0]
        assert (a == b).all() or abs(across).min() > 1e-6


def test_a_model_that_is_one_row_stays_off_the_page(tmp_path):
    table = "name,a,b,ok\nP,-41.207,-33.517,no\nQ,52.117,47.907,yes\nR,-38.007,-29.707,no\n"
    lesson = lesson_of(tmp_path, table)
    assert perceptron.run(tmp_path / "spec.yaml").to_dict()["model"]["weights"] == [41.207, 33.517]
    printed = repr(perceptron.run(tmp_path / "spec.yaml"))
    assert not re.search(r"41\.2|33\.5", everything(lesson) + printed)
    assert "gets all 3 rows right" in lesson.markdown
    assert any("one row only" in note.cause for note in lesson.notes)


def test_a_page_without_the_weights_shows_what_needs_none(tmp_path):
    one, other = (
        lesson_of(tmp_path, table, "train: {runs: 3, folds: 3}").markdown
        for table in (ONE_ROW, ONE_ROW.replace("-41.207,-33.517", "-41.907,-32.117"))
    )
    assert one == other
    for said in ("weights are not shown", "Recall is", "Mistakes in each", "3 times", "3 folds"):
        assert said in one


def holds_weights(lesson):
    files = {name.rpartition("-")[2]: content for name, content in lesson.files.items()}
    tree = json.loads(files["results.json"])
    assert ("model" in tree) == ("weights are not shown" not in lesson.markdown)
    return "model" in tree or bool(tree.get("least_squares"))


@pytest.mark.parametrize(("odd", "usual"), [("Somali", "English"), (1, 0), (0, 1)])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_no_weight_is_the_mark_of_one_or_two_rows(tmp_path, odd, usual, count):
    table = support([odd] * count + [usual] * (12 - count), [37.5 + 3 * n for n in range(12)])
    lesson = lesson_of(tmp_path, table, "model: {activation: identity}\ntrain: {}")
    assert holds_weights(lesson) == (count == 3)


@pytest.mark.parametrize(
    ("count", "inputs", "shown"), [(2, 1, False), (4, 1, False), (5, 1, True), (6, 5, False)]
)
def test_a_fit_to_a_few_rows_is_withheld(tmp_path, count, inputs, shown):
    rest = "model: {activation: identity}\ntrain: {epochs: 3}"
    lesson = lesson_of(tmp_path, class_list(count, inputs, 0)[2], rest)
    assert holds_weights(lesson) == shown
    assert bool(public(CachedRun(tmp_path / "spec.yaml").results).training.snapshots[1:]) == shown


def test_two_models_that_differ_by_one_row_are_withheld(tmp_path):
    # By hand: the first epoch ends at (1, 5), and the second only subtracts the row (3, 1).
    table = "name,a,b,ok\nP,3,1,no\nQ,4,6,yes\nR,-1,9,yes\n"
    rest = "train: {epochs: 1}\nmodel: {tie: mistake}\n"
    assert holds_weights(lesson_of(tmp_path, table, rest))
    lesson = lesson_of(tmp_path, table, rest + "compare: {longer: {train: {epochs: 2}}}")
    longer = perceptron.run(tmp_path / "spec.yaml").to_dict()["compare"]["longer"]
    assert longer["model"]["weights"] == [-2, 4]
    assert not holds_weights(lesson)


@pytest.mark.parametrize("seed", range(12))
def test_no_epoch_of_one_alternative_is_a_row_from_another_s(tmp_path, seed):
    X = class_list(6 + seed, 2, seed=seed)[0] - 57
    table = "a,b,ok\n" + "".join(f"{a:.3f},{b:.3f},{int(a + b > 9)}\n" for a, b in X)
    spec = "data: rows.csv\ntrain: {epochs: 2}\ncompare: {more: {train: {epochs: 9}}}"
    results = public(CachedRun(saved(tmp_path, spec, rows_csv=table)).results)
    snapshots = [*results.training.snapshots, *results.compare["more"].training.snapshots]
    for a, b in combinations([each.network.top.weights[0].astype(float) for each in snapshots], 2):
        assert (a == b).all() or abs(X[:, 0] * (a - b)[1] - X[:, 1] * (a - b)[0]).min() > 1e-6


@pytest.mark.parametrize("count", [4, 5])
def test_weights_are_not_multiplied_by_the_spread_of_a_few_rows(tmp_path, count):
    rest = "model: {weights: [1, 1], bias: -110}\npage: [weights]"
    lesson = lesson_of(tmp_path, class_list(count, 2)[2], rest)
    assert ("standard deviation" in lesson.markdown) == (count == 5)


@pytest.mark.parametrize(("epochs", "withheld"), [(3, True), (1, True), (0, False)])
def test_two_hinge_models_that_one_row_sets_apart_are_withheld(tmp_path, epochs, withheld):
    # From the second epoch on, only the last row is inside the margin.
    table = "a,b,y\n3,1,1\n-3,-2,0\n2,3,1\n-2,-3,0\n-4,1,0\n4,-1,1\n0.107,0.207,1\n"
    spec = "data: rows.csv\ntrain: {loss: hinge, rate: 0.1, epochs: 4}\n"
    spec += f"compare: {{sooner: {{train: {{epochs: {epochs}}}}}}}"
    lesson = build(saved(tmp_path, spec, rows_csv=table), "lesson", tmp_path)
    assert ("model" not in json.loads(lesson.files["lesson-results.json"])) == withheld


@pytest.mark.parametrize("penalty", ["l2: 0.01", "l1: 0.01", "l2: 0.01, momentum: 0.1"])
@pytest.mark.parametrize(("sooner", "later"), [(3, 4), (40, 41), (0, 41)])
def test_so_are_two_with_a_penalty(tmp_path, penalty, sooner, later):
    # The others are far from the line. Forty epochs are more than the steps on record.
    table = "a,b,y\n30,10,1\n-30,-20,0\n20,30,1\n-20,-30,0\n-40,1,0\n1,-40,0\n0.107,0.207,1\n"
    spec = f"data: rows.csv\ntrain: {{loss: hinge, rate: 0.01, epochs: {later}, {penalty}}}\n"
    spec += f"compare: {{sooner: {{train: {{epochs: {sooner}}}}}}}"
    assert holds_weights(build(saved(tmp_path, spec, rows_csv=table), "l", tmp_path)) != bool(
        sooner
    )


def test_a_slight_penalty_does_not_hide_the_row_between_two_models(tmp_path):
    table = "a,b,y\n30,10,1\n-30,-20,0\n20,30,1\n-20,-30,0\n-40,1,0\n1,-40,0\n0,1,0\n"
    spec = "data: rows.csv\ntrain: {loss: hinge, rate: 0.05, epochs: 60}\n"
    file = saved(tmp_path, spec + "compare: {b: {train: {l2: 0.0001}}}", rows_csv=table)
    tree = perceptron.run(file).to_dict()
    a, b = tree["model"], tree["compare"]["b"]["model"]
    worked_back = np.subtract(a["weights"], b["weights"]) / (a["bias"] - b["bias"])
    assert worked_back == pytest.approx([0, 1], abs=0.1)
    assert not holds_weights(build(file, "lesson", tmp_path))


@pytest.mark.parametrize(("odd", "usual"), [("Somali", "English"), (1, 0), (3, 0), (0, 1)])
@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("train", ["", "loss: cross-entropy, scale: standard"])
def test_no_weight_points_to_the_class_of_one_or_two_rows(tmp_path, odd, usual, count, train):
    table = support([odd] * count + [usual] * (12 - count), ["no"] * 6 + ["yes"] * 6)
    lesson = lesson_of(tmp_path, table, f"train: {{{train}}}")
    assert holds_weights(lesson) == (count == 3)


def test_a_rare_weight_that_never_moved_tells_nothing(tmp_path):
    # By hand: after the first two rows, the last one is right in every epoch.
    table = "name,a,help,ok\nP,1,usual,no\nQ,2,usual,yes\nR,-9,usual,no\nS,900,rare,yes\n"
    assert holds_weights(lesson_of(tmp_path, table, "model: {tie: mistake}\ntrain: {epochs: 1}"))


ONE_ROW = "name,a,b,ok\nP,-41.207,-33.517,no\nQ,52.117,47.907,yes\nR,-38.007,-29.707,no\n"


@pytest.mark.parametrize("name", sorted(BLOCKS.keys() - {"text", "fold", "steps"}))
def test_no_block_shows_weights_that_are_withheld(tmp_path, name):
    """Whatever the one row is that made them, the lesson comes out the same."""
    page = json.dumps([{name: OPTIONS.get(name, {})}])
    train = {"runs": 3} if name == "runs" else {"folds": 3} if name == "folds" else {}
    rest = f"train: {train}\npage: {page}"
    try:
        one, other = (
            lesson_of(tmp_path, table, rest)
            for table in (ONE_ROW, ONE_ROW.replace("-41.207,-33.517", "-41.907,-32.117"))
        )
    except Refusal as refusal:  # It is made of rows, or does not suit this model.
        assert re.search("publish|hidden|numbers|image|loss", refusal.faults[0].cause)
        return
    assert everything(one) == everything(other)
    left_out = [note.line for note in one.notes if "is left out, as" in note.cause]
    assert left_out == [3] * ("This part is not shown" in one.markdown)


def test_the_blocks_that_need_no_weights_stay(tmp_path):
    page = "[outcome, data, confusion, history, {diagram: {symbols: yes}}, formula]"
    lesson = lesson_of(tmp_path, ONE_ROW, f"train: {{}}\npage: {page}")
    assert lesson.markdown.count("This part is not shown") == 1
    assert "41.207" in lesson_of(tmp_path, ONE_ROW, f"train: {{}}\npage: {page}", "rows").markdown


@pytest.mark.parametrize(
    "path",
    ["model.weights", "cases.c.z", "geometry.widest.bias", "geometry.radius", "train.row_mistakes"],
)
def test_prose_quotes_no_value_that_is_withheld(tmp_path, path):
    rest = "train: {}\ncases: {c: [1, 0]}\npage:\n- text: A {{ %s }}, {{ score.correct }} right"
    lesson = lesson_of(tmp_path, ONE_ROW, rest % path)
    assert "A (private), 3 right" in "".join(pages.hosted(lesson.markdown).itertext())
    assert [note.line for note in lesson.notes if path in note.cause] == [5]
    assert perceptron.run(tmp_path / "spec.yaml")["model.weights.1"] == Fraction("41.207")


def test_no_worksheet_prints_weights_that_are_withheld(tmp_path):
    lesson_of(tmp_path, ONE_ROW)
    with pytest.raises(Refusal, match="one row only"):
        worksheets(tmp_path / "spec.yaml", 1)
