"""Two tables that differ only in which pupil is the unusual one give the same lesson."""

import json
import re

import pytest
from class_lists import OPTIONS, class_list, everything, lesson_of, support
from long_form import long
from specs import saved

import perceptron
from perceptron.faults import Refusal
from perceptron.lesson.blocks import BLOCKS
from perceptron.lesson.page.build import build
from perceptron.publish.export.figures import figure_files
from perceptron.publish.site.first_spec import first_spec

# The first rows settle the line, and the last two, one of each class, lie far from it.
MARKS = [(-2, -1), (2, 2), (-1, -3), (3, 1), (-3, -2), (1, 3), (-2, -2), (2, 3)] * 3
MARKS += [(-4, -4), (4, 4)]
UNUSUAL = {"gender": ("M", "F"), "resits": (0, 1), "age": (15, 19)}


def twins(column):
    """In one the unusual pupil fails, and in the other passes."""
    usual, unusual = UNUSUAL[column]
    for odd in (len(MARKS) - 2, len(MARKS) - 1):
        rows = (
            f"{a},{b},{unusual if n == odd else usual},{'pass' if a > 0 else 'fail'}"
            for n, (a, b) in enumerate(MARKS)
        )
        yield "\n".join([f"a,b,{column},result", *rows])


def site_of(folder, table, rest, data=""):
    spec = saved(folder, f"data: {{file: rows.csv{data}}}\n{rest}", rows_csv=table)
    lesson = build(spec, "lesson", folder)
    return lesson.markdown, dict(lesson.files)


@pytest.mark.parametrize("column", UNUSUAL)
@pytest.mark.parametrize("train", ["train: {scale: minmax}", "train: {rule: hebb, epochs: 1}"])
def test_the_ready_made_lesson(tmp_path, column, train):
    one, other = (site_of(tmp_path, table, train) for table in twins(column))
    assert one == other
    assert "of 26 examples right" in one[0] or "all 26 examples right" in one[0]
    one, other = (site_of(tmp_path, table, train, ", publish: rows") for table in twins(column))
    assert one != other


@pytest.mark.parametrize("column", ["gender", long("resits"), long("age")])
@pytest.mark.parametrize("name", sorted(BLOCKS.keys() - {"text", "fold"}))
def test_every_block(tmp_path, column, name):
    page = json.dumps([{name: OPTIONS.get(name, {})}])
    rest = (
        f"train: {{scale: minmax, runs: 2}}\ncompare: {{b: {{train: {{rate: 2}}}}}}\npage: {page}"
    )
    outcomes = []
    for table in twins(column):
        try:
            outcomes.append(site_of(tmp_path, table, rest))
        except Refusal as refusal:  # It is made of rows, or does not suit this model.
            outcomes.append(str(refusal))
    assert outcomes[0] == outcomes[1]


def test_the_figures_and_what_a_notebook_prints(tmp_path):
    found = []
    for table in twins("gender"):
        page = "page: [data, boundary, weights, {diagram: {symbols: yes}}, history]"
        spec = saved(tmp_path, f"data: rows.csv\ntrain: {{scale: minmax}}\n{page}", rows_csv=table)
        run = perceptron.run(spec)
        found.append((figure_files(spec, "svg", frames=True)[0], repr(run), run._repr_html_()))
    assert found[0] == found[1]
    assert len(found[0][0]) == 3


def test_one_note_names_every_column_that_stands_out(tmp_path):
    rows = (
        f"Q{n},{n},{15 + n % 2 + 4 * (n == 3)},{'MF'[n == 5]},{int(n in (7, 8))},{n > 11}"
        for n in range(24)
    )
    lesson = lesson_of(tmp_path, "\n".join(["name,mark,age,gender,resits,passed", *rows]))
    [note] = (note.cause for note in lesson.notes if "stand out" in note.cause)
    assert 'in "age", "gender", "resits".' in note


def three_girls(*girls):
    rows = (f"{a},{b},{'MF'[n in girls]},{a > 0}" for n, (a, b) in enumerate(MARKS))
    return "\n".join(["a,b,gender,passed", *rows])


def test_whether_a_small_group_all_passed_or_all_failed_makes_no_difference(tmp_path):
    rest = "model: {weights: [1, 0, 0, 0]}"
    failed, passed = three_girls(0, 2, 4), three_girls(1, 3, 5)
    assert site_of(tmp_path, failed, rest) == site_of(tmp_path, passed, rest)
    notes = build(tmp_path / "spec.yaml", "lesson", tmp_path).notes
    assert any('in "gender", all of one class' in note.cause for note in notes)
    mixed = three_girls(0, 2, 5), three_girls(0, 3, 5)
    assert site_of(tmp_path, mixed[0], rest) != site_of(tmp_path, mixed[1], rest)
    assert "gender" not in first_spec("t.csv", failed.encode()).text
    assert "gender" in first_spec("t.csv", mixed[0].encode()).text


@pytest.mark.parametrize("block", ["confusion", "roc", {"confusion": {"of": "b"}}])
def test_a_revealing_table_has_counts_by_class_but_no_mistakes_by_class(tmp_path, block):
    page = json.dumps(["outcome", block, {"text": "Passed: {{ data.counts.True }}."}])
    rest = f"train: {{test: 0.8}}\ncompare: {{b: {{train: {{rate: 2}}}}}}\npage: {page}"
    said, _ = site_of(tmp_path, three_girls(0, 2, 4), rest)
    assert said.count("This part is not shown") == 1
    assert "<table" not in said and "(private)" not in said


@pytest.mark.parametrize("rest", ["", "features: {degree: 2}", "compare: {b: {train: {rate: 2}}}"])
def test_words_that_may_be_names_are_numbered(tmp_path, rest):
    names = ["qorin", "zuvi", "xeno"]
    rows = (f"Q{n},{a},{b},{names[n % 3]},{a > 0}" for n, (a, b) in enumerate(MARKS * 3))
    lesson = lesson_of(tmp_path, "\n".join(["name,a,b,Reader,y", *rows]), f"train: {{}}\n{rest}")
    assert not any(name in everything(lesson) for name in names)
    assert results_of(lesson)["inputs"] == ["a", "b", "Reader=1", "Reader=2", "Reader=3"]
    assert "Reader=zuvi" in perceptron.run(tmp_path / "spec.yaml")["inputs"]


def results_of(lesson):
    return json.loads(lesson.files["lesson-results.json"])


@pytest.mark.parametrize(
    ("train", "other", "has_weights"),
    [
        ("rule: hebb", "train: {test: 0.025}", False),
        ("loss: cross-entropy, batch: all, epochs: 1", "train: {test: 0.025}", False),
        ("optimizer: adam, loss: hinge, batch: all, epochs: 1", "train: {test: 0.025}", False),
        ("loss: hinge, rate: 0.0000001, epochs: 2", "train: {test: 0.025}", False),
        ("epochs: 4", "train: {epochs: 5}", True),
        ("epochs: 4", "data: {file: rows.csv, ignore: [name]}", True),
    ],
)
def test_no_model_can_be_subtracted_from_another(tmp_path, train, other, has_weights):
    lines = class_list(40, 3)[2].split("\n")
    lines[7] = ",".join(cell * (n != 3) for n, cell in enumerate(lines[7].split(",")))
    spec = "data: {file: rows.csv, ignore: [name, test 3]}\ncases: {c: [50, 50]}\n"
    spec = spec.replace("cases: {c: [50, 50]}\n", "") if "data" in other else spec
    spec += f"train: {{{train}}}\ncompare: {{t: {{{other}}}}}"
    tree = results_of(build(saved(tmp_path, spec, rows_csv="\n".join(lines)), "lesson", tmp_path))
    other = tree["compare"]["t"]
    assert ("model" in tree) == has_weights
    assert "weights" not in json.dumps({**other, "start": None}) and not other.get("cases")
    assert "correct" in other["score"]
    if other["score"]["total"] != 40:  # or they would tell the class of the row that it lacks
        assert "counts" not in other["data"] and "baseline" not in other["score"]


def test_which_pupil_has_a_gap_makes_no_difference(tmp_path):
    rest = "train: {}\ncompare: {all: {data: {file: rows.csv, ignore: []}}}"
    sites = []
    for odd in (len(MARKS) - 2, len(MARKS) - 1):
        rows = (f"{a},{b},{'' if n == odd else a + b},{a > 0}" for n, (a, b) in enumerate(MARKS))
        sites.append(site_of(tmp_path, "\n".join(["a,b,c,y", *rows]), rest, ", ignore: [c]"))
    assert sites[0] == sites[1]
    assert "25" in sites[0][0]


def test_which_pupil_is_held_out_makes_no_difference(tmp_path):
    rest = "train: {rule: hebb, epochs: 1}\ncompare: {t: {train: {test: 0.04}}}"
    sites = []
    for marks in (MARKS, [(2 * a, b) if a == 4 else (a, b) for a, b in MARKS]):
        rows = (f"{a},{b},{a > 0}" for a, b in marks)
        sites.append(site_of(tmp_path, "\n".join(["a,b,y", *rows]), rest))
    assert sites[0] == sites[1]


@pytest.mark.parametrize(("odd", "usual"), [("Somali", "English"), (1, 0), (3, 0), (0, 1)])
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("is_number", [False, True])
def test_no_weight_is_that_of_one_or_two_rows(tmp_path, odd, usual, count, is_number):
    targets = [37.5 + 3 * n for n in range(12)] if is_number else ["no", "yes"] * 6
    rest = "model: {activation: identity}\n" * is_number + "train: {}"
    lesson = lesson_of(tmp_path, support([odd] * count + [usual] * (12 - count), targets), rest)
    assert ("model" in results_of(lesson)) == (count == 3)
    assert ("weights are not shown" in lesson.markdown) == (count == 2)


@pytest.mark.parametrize(("count", "inputs", "shown"), [(4, 1, False), (5, 1, True), (6, 5, False)])
def test_a_fit_to_a_few_rows_is_withheld(tmp_path, count, inputs, shown):
    rest = "model: {activation: identity}\ntrain: {epochs: 3}"
    tree = results_of(lesson_of(tmp_path, class_list(count, inputs, 0)[2], rest))
    assert ("model" in tree) == shown
    assert "weights" not in tree["least_squares"]


@pytest.mark.parametrize(
    "train", ["", "loss: hinge, rate: 1", "loss: cross-entropy, rate: 1, scale: none"]
)
def test_a_model_that_is_one_row_stays_off_the_site(tmp_path, train):
    rows = (f"P,{-41.207 - n},{-33.517 + n},no\nQ,{52 + n},{47 - n},yes\n" for n in range(5))
    lesson = lesson_of(tmp_path, "name,a,b,ok\n" + "".join(rows), f"train: {{{train}}}")
    weights = perceptron.run(tmp_path / "spec.yaml")["model.weights"]
    assert weights[0] / weights[1] == pytest.approx(41.207 / 33.517)
    assert "model" not in results_of(lesson)
    assert "41.2" not in everything(lesson) + repr(perceptron.run(tmp_path / "spec.yaml"))
    assert any("one or two rows moved" in note.cause for note in lesson.notes)


def test_no_question_is_answered_by_what_is_withheld(tmp_path):
    rest = "train: {}\npage: [{question: {ask: Which, answer: model.weights}}]"
    with pytest.raises(Refusal, match="private"):
        site_of(tmp_path, next(twins("age")), rest)


@pytest.mark.parametrize("page", ["", "page: [outcome, scores, runs, history, confusion, roc]"])
def test_whether_the_model_is_right_about_a_held_out_pupil_makes_no_difference(tmp_path, page):
    table, sites = "\n".join(["a,b,y", *(f"{a},{b},{a > 0}" for a, b in MARKS)]), []
    for mark in (3, -3):
        (tmp_path / "new.csv").write_text(f"a,b,y\n{mark},{mark},True\n")
        sites.append(
            site_of(tmp_path, table, f"train: {{runs: 2}}\n{page}", ", test_file: new.csv")
        )
    assert sites[0] == sites[1]
    assert re.search(r"all \d+ training examples right", str(sites[0]))
    # With those of the training rows, the counts by class would give hers.
    assert "baseline" not in json.loads(sites[0][1]["lesson-results.json"])["score"]


@pytest.mark.parametrize(
    "rest",
    [
        "model: {activation: identity, weights: [2]}",
        "model: {activation: identity}\ntrain: {rate: 0.00001, epochs: 2, runs: 2, folds: 2}",
    ],
)
@pytest.mark.parametrize("odd_row", ["7,{}", "{},15"])
def test_the_size_of_a_value_that_stands_out_makes_no_difference(tmp_path, rest, odd_row):
    found = []
    for odd in (90, 95):
        rows = ["years,pay", *(f"{n},{2 * n + n % 3}" for n in range(12)), odd_row.format(odd)]
        spec = saved(tmp_path, f"data: rows.csv\n{rest}", rows_csv="\n".join(rows))
        lesson = build(spec, "lesson", tmp_path)
        found.append((lesson.markdown, dict(lesson.files), repr(perceptron.run(spec))))
    assert found[0] == found[1]
    assert any("stand out" in note.cause for note in lesson.notes)
