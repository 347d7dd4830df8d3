"""Fair papers. Each sheet's work is counted by a perceptron of the test's own."""

from collections import Counter
from fractions import Fraction

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner
from long_form import long
from specs import saved

import perceptron
from perceptron.cli import main
from perceptron.faults import Refusal
from perceptron.publish.homework.worksheets import handouts

SIGNED = "model: {activation: sign, tie: mistake}\ntrain: {rule: signed}\n"
WEIGHTS = "page:\n  - question: {ask: w, answer: model.weights}\n"


def lesson(points="shape: random-line, rows: 6", require=""):
    return f"data: {{generate: {{{points}}}}}\n{SIGNED}homework: {{require: {{{require}}}}}\n"


def printed(tmp_path, spec, count=30):
    """The examples on each sheet, as (x1, x2, y)."""
    page = handouts(saved(tmp_path, spec), count=count).files["worksheets.html"]
    return [
        [
            [Fraction(cell.text.replace("−", "-")) for cell in row.select("td")[-3:]]
            for row in table.select("tr:has(td)")
        ]
        for table in BeautifulSoup(page, "html.parser").select(".pc-rows table")
    ]


def trained(examples):
    """The number of updates, the number of steps and the weights."""
    w1 = w2 = b = updates = steps = 0
    for _ in range(100):
        before, steps = updates, steps + len(examples)
        for x1, x2, y in examples:
            if y * (w1 * x1 + w2 * x2 + b) <= 0:
                w1, w2, b, updates = w1 + y * x1, w2 + y * x2, b + y, updates + 1
        if updates == before:
            break
    return updates, steps, (w1, w2)


@pytest.mark.parametrize("seed", [0, *map(long, range(1, 8))])
def test_every_sheet_takes_about_the_work_of_the_lessons_own(tmp_path, seed):
    spec = lesson(f"shape: random-line, rows: 6, seed: {seed}") + WEIGHTS
    own = perceptron.run(saved(tmp_path, spec))["train.updates"]
    sheets = printed(tmp_path, spec)
    assert len(sheets) == 30
    for examples in sheets:
        assert abs(trained(examples)[0] - own) <= max(1, own / 4)
        assert {y for *_, y in examples} == {-1, 1}


def test_a_requirement_sets_the_work_exactly(tmp_path):
    sheets = printed(tmp_path, lesson(require="train.updates: between 7 and 10") + WEIGHTS)
    assert {trained(examples)[0] for examples in sheets} == {7, 8, 9, 10}


def test_another_requirement_leaves_the_work_even(tmp_path):
    sheets = printed(tmp_path, lesson(require="sum(model.weights): at least 1") + WEIGHTS)
    updates, _, weights = zip(*map(trained, sheets), strict=True)
    assert min(map(sum, weights)) >= 1
    assert max(updates) - min(updates) <= 2


def test_a_common_answer_is_thinned_out(tmp_path, monkeypatch):
    spec = lesson("shape: random-line, rows: 4, range: [-1, 1], decimals: 0") + WEIGHTS

    def commonest():
        return max(Counter(trained(each)[2] for each in printed(tmp_path, spec, 100)).values())

    thinned = commonest()
    monkeypatch.setattr("perceptron.publish.homework.variants._answers", lambda results: (0,))
    assert thinned < commonest()


def test_fair_sheets_come_again_once_they_have_run_out(tmp_path):
    handed = handouts(saved(tmp_path, f"data: or\ntrain: {{pick: mistake}}\n{WEIGHTS}"), count=40)
    assert handed.sheets == 40
    assert "same sheet as another" in handed.notes[0].cause


def test_correcting_a_question_leaves_each_sheets_examples_alone(tmp_path):
    other = "page:\n  - question: {ask: b, answer: model.bias}\n  - exercise: z\n"
    assert printed(tmp_path, lesson() + WEIGHTS, 5) == printed(tmp_path, lesson() + other, 5)


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        (
            lesson("shape: blobs, rows: 2", "train.updates: at least 50"),
            r"`train.updates: at least 50` held in none of 1,000 .* went from 1 to \d",
        ),
        (
            lesson("shape: blobs, rows: 2", "score.wrong: 0, train.outcome: diverged"),
            "`train.outcome` was converged",
        ),
        (lesson("shape: blobs, rows: 2", "train.update: 3"), 'Did you mean "updates"'),
        (lesson(require="train.updates: between 5 and 3"), "lower one first"),
        (
            f"data: and\n{SIGNED}homework: {{require: {{train.epochs: 1}}}}\n",
            r"does not hold, .* `train.epochs` was \d",
        ),
    ],
)
def test_a_requirement_that_cannot_be_met_is_refused_with_what_was_seen(tmp_path, spec, said):
    with pytest.raises(Refusal, match=rf"yaml:4: .*{said}"):
        handouts(saved(tmp_path, spec + WEIGHTS), count=3)


@pytest.mark.parametrize(
    ("require", "answer", "said"),
    [
        ("train.updates: 1", "model.weights", "Question 1 is trivial"),
        ("train.updates: at least 30", "model.weights", "too long for a pencil"),
        ("train.updates: at least 30", "train.steps.3.z", None),
        ("train.updates: between 3 and 6", "model.weights", None),
        ("train.updates: 4", "train.updates", "same answer on 8 of 8"),
    ],
)
def test_a_poor_question_is_pointed_out(tmp_path, require, answer, said):
    spec = lesson("shape: line, rows: 6" if "1" in require else "shape: moons, rows: 6", require)
    file = saved(tmp_path, spec + WEIGHTS.replace("model.weights", answer))
    notes = handouts(file, count=8).notes
    assert [(note.line, said in note.cause) for note in notes] == [(6, True)] * bool(said)


def test_the_command_reports_the_spread_of_work(tmp_path):
    spec = lesson(require="train.updates: between 3 and 6") + WEIGHTS
    updates, steps, _ = zip(*map(trained, printed(tmp_path, spec, 9)), strict=True)
    call = ["worksheets", str(saved(tmp_path, spec)), str(tmp_path / "out"), "--count=9"]
    said = CliRunner().invoke(main, call).output
    assert f"{min(updates)} to {max(updates)} updates (median {sorted(updates)[4]})" in said
    assert f"{min(steps)} to {max(steps)} steps (median {sorted(steps)[4]})" in said
    assert "note" not in said
