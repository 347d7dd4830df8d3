"""What the lab shows and hands over, whatever a student does."""

from random import Random

import numpy as np
import pages
import pencil
import pytest
from lab.driver import FITTING, LESSONS, NETWORK, SURFACE, TABLE, THRESHOLD, Lab
from long_form import one_in
from specs import AND, saved

import perceptron
from perceptron import Refusal
from perceptron.engine.rules import LOSSES, OPTIMIZERS
from perceptron.lab.live import frames
from perceptron.lab.live.state import State, results_of
from perceptron.lab.picture.panels import Panels
from perceptron.lab.picture.plane import LabPlane
from perceptron.lesson.figures.marks import Fill, Stroke
from perceptron.lesson.page.build import build
from perceptron.lesson.page.cached_run import CachedRun

pytestmark = pytest.mark.filterwarnings("error")


def numbers(network):
    parts = [part for layer in network.layers for part in (layer.weights, layer.bias)]
    return [float(n) for part in parts if part is not None for n in part.flat]


@pytest.mark.parametrize("spec", LESSONS)
def test_it_wakes_to_the_still_figure_and_to_the_lesson_s_numbers(tmp_path, spec):
    lab = Lab(tmp_path, spec)
    pages.inspect(lab.lesson)
    for name in ("plane", "scores", "curves"):
        assert (
            lab.part(name).decode() == lab.still.find(attrs={"data-part": name}).decode_contents()
        )
    ours, lessons = lab.downloaded().to_dict(), perceptron.run(lab.file).to_dict()
    assert [ours.get(key) for key in ("model", "score", "test")] == [
        lessons.get(key) for key in ("model", "score", "test")
    ]


def on_screen(lab):
    state = State.model_validate(lab.state)
    return Panels("", results := results_of(state, 60), LabPlane(results), {}, row=state.row).model


@pytest.mark.parametrize("seed", one_in(3, range(30)))
def test_whatever_is_done_the_download_builds_to_the_lab_s_numbers(tmp_path, seed):
    random, lab = Random(seed), Lab(tmp_path, LESSONS[seed % len(LESSONS)])
    refusals = sum("refused" in lab.anything(random) for _ in range(14))
    assert refusals <= 3
    lab.downloaded()
    shown, afresh = (
        results_of(State.model_validate(lab.state), 60),
        CachedRun(tmp_path / "downloaded.yaml").results,
    )
    assert numbers(afresh.network) == pytest.approx(numbers(on_screen(lab)), rel=1e-6, abs=1e-9)
    if not lab.state.get("row"):
        assert afresh.rows.score.correct == shown.rows.score.correct
    if shown.training and not lab.made["file"].startswith("# These weights"):
        assert afresh.training.epochs == lab.epoch
        assert afresh.training.test_loss == pytest.approx(shown.training.test_loss, rel=1e-6)


@pytest.mark.parametrize(("rate", "epochs"), [("0.1", 40), ("3", 0)])
def test_a_download_holds_the_weights_only_if_rounding_is_magnified(
    tmp_path, monkeypatch, rate, epochs
):
    monkeypatch.setattr(frames, "_TRIAL", 60)
    spec = NETWORK.replace("moons", "spiral").replace("epochs: 12", "epochs: 40")
    lab = Lab(tmp_path, spec.replace("batch: 5", "batch: 2").replace("0.3", rate))
    assert lab.downloaded().to_dict()["train"]["epochs"] == epochs
    built = CachedRun(tmp_path / "downloaded.yaml").results.network
    assert numbers(built) == pytest.approx(numbers(on_screen(lab)), rel=1e-9)


def test_a_download_within_an_epoch_holds_the_weights_of_that_row(tmp_path):
    lab = Lab(tmp_path, AND)
    lab.do("reset")
    lab.do("row")  # (0, 0) fires on a tie, which takes the rate off the bias
    model = lab.downloaded().to_dict()["model"]
    assert (model["weights"], model["bias"]) == ([0, 0], -0.1)
    assert "Step 1 " in lab.says("working")


@pytest.mark.parametrize("stop", ["reset", "row", "epoch"])
@pytest.mark.parametrize("change", [("move", "0"), ("rate", "1")])
def test_a_change_leaves_the_row_and_trains_to_the_end(tmp_path, stop, change):
    lab = Lab(tmp_path, AND)
    lab.do("reset")
    lab.do(stop)
    lab.do(*change, x=-9)
    assert "converged" in lab.says("scores") and "4 of 4" in lab.says("scores")
    assert "row" not in lab.state and not lab.parts["working"]


@pytest.mark.parametrize("menu", ["rule", "optimizer", "tolerance"])
def test_every_entry_of_a_menu_trains_as_its_spec_does(tmp_path, menu):
    lab = Lab(tmp_path, NETWORK.replace("batch: 5", "batch: 5, momentum: 0.5"))
    start = lab.state
    entries = [each["value"] for each in lab.part("settings").select(f"[name={menu}] option")]
    assert {*{"rule": LOSSES, "optimizer": OPTIMIZERS, "tolerance": ["0.1"]}[menu]} <= {*entries}
    for entry in entries:
        assert "refused" not in lab.do(menu, entry, state=start), entry
        assert lab.part("settings").select_one(f"[name={menu}] [selected]")["value"] == entry
        lab.downloaded()
        built = CachedRun(tmp_path / "downloaded.yaml").results.network
        assert numbers(built) == pytest.approx(numbers(on_screen(lab)), rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    "keys", ["loss: cross-entropy, optimizer: adam", "loss: multiclass-hinge, momentum: 0.5"]
)
def test_any_optimizer_and_loss_give_the_weights_of_the_page(tmp_path, keys):
    data = "classes: [A, B, C]\ndata: {generate: {shape: blobs, rows: 21, noise: 2}}\n"
    lab = Lab(tmp_path, f"{data}train: {{{keys}, rate: 0.03, epochs: 7}}\n")
    assert numbers(on_screen(lab)) == pytest.approx(numbers(CachedRun(lab.file).results.network))
    assert lab.part("settings").select_one("[name=momentum]").has_attr("disabled") == (
        "adam" in keys
    )
    assert "refused" not in lab.do("row") and lab.parts["working"]


def test_playing_ends_when_descent_meets_its_tolerance(tmp_path):
    lab = Lab(tmp_path, NETWORK.replace("epochs: 12", "epochs: 99, tolerance: 0.2"))
    last = perceptron.run(lab.file).to_dict()["train"]["epochs"]
    lab.do("reset")
    lab.do("play")
    while lab.made["wait"] is not None:
        lab.do("run")
    assert lab.epoch == last < 99
    assert f"epoch {last}, which moved the weights by less than 0.2" in lab.says("scores")


def test_a_line_of_one_s_own_leaves_training_where_it_was(tmp_path):
    lab = Lab(tmp_path, AND)
    lab.do("row")
    lab.do("line")
    assert (lab.epoch, lab.state["row"]) == (1, "1")


def test_steps_of_layers_and_units_add_up_and_stop_at_the_limits(tmp_path):
    lab = Lab(tmp_path, NETWORK.replace("epochs: 12", "epochs: 0"))
    presses = [("units", "0 1")] * 7 + [("layers", "1")] * 7 + [("units", "1 -1")] * 3
    for press in [*presses, ("layers", "-1"), ("units", "5 1")]:
        lab.do(*press)
    assert [layer["units"] for layer in lab.state["spec"]["model"]["hidden"]] == list("81222")


@pytest.mark.parametrize(
    ("language", "typed", "shown"),
    [
        *[("de", "0,7", "0,7"), ("de", "0.7", "0,7"), ("de", "1,250", "1,25"), ("de", "+", "0,3")],
        *[
            ("en", "0,7", "0.7"),
            ("en", "−1/4", "-0.25"),
            ("en", "1.250", "1.25"),
            ("en", "-", "0.1"),
        ],
        *[
            ("de", "1.250", "0,2"),
            ("en", "1,250", "0.2"),
            ("en", "1,2.5", "0.2"),
            ("en", "a", "0.2"),
        ],
    ],
)
def test_a_weight_takes_either_decimal_mark_unless_it_may_mean_thousands(
    tmp_path, language, typed, shown
):
    lab = Lab(tmp_path, f"data: and\nmodel: {{weights: [0.2, 1]}}\nlanguage: {language}\n")
    lab.do("weight 0 0 0", typed)
    assert lab.part("weights").input["value"] == shown


def test_the_loss_has_a_number_the_units_a_key_and_a_goal_words(tmp_path):
    goal = "{test.loss: at most 0.177, score.correct: 30, train.outcome: converged}"
    lab = Lab(tmp_path, NETWORK, f"{{controls: all, goal: {goal}}}")
    results = perceptron.run(lab.file).to_dict()
    losses = [float(tile.lstrip("≈ \u202f")) for tile in lab.tiles[3:]]
    assert losses == pytest.approx([results["score"]["loss"], results["test"]["loss"]], rel=1e-3)
    assert "Lowest Output Highest" in lab.says("network")
    assert [item.contents[-1] for item in lab.part("goal").select("li")] == [
        "Test loss: at most 0.177",
        "Training examples right: 30",
        "Training converges",
    ]


def test_a_goal_may_be_a_value_or_a_formula_between_bounds(tmp_path):
    spec = "data: or\nmodel: {weights: [1, 1]}\nvalues: {slope: -model.weights.1/model.weights.2}\n"
    goal = "{values.slope: between -3 and -2, norm(model.weights): at least 2}"
    lab = Lab(tmp_path, spec, f"{{controls: all, goal: {goal}}}")
    assert "Your goal" in lab.says("goal") and "between −3 and −2" in lab.says("goal")
    lab.do("weight 0 0 0", "2")
    assert "Goal reached" in lab.says("goal")
    lab.do("weight 0 0 1", "0")  # and so there is no slope
    assert "Your goal" in lab.says("goal")


def test_a_target_and_a_fitted_start_outlast_the_menus(tmp_path):
    data = "data: {generate: {target: x1 - x2, flip: 0.1, range: [-4, 4], decimals: 0, rows: 20}}\n"
    lab = Lab(tmp_path, data + "model: {weights: least-squares}\ntrain: {epochs: 0}\n")
    for name, value in [("again", ""), ("rows", "50"), ("feature", "x1^2"), ("link", "")]:
        assert "refused" not in lab.do(name, value, lab.state)
    assert lab.state["spec"]["data"]["generate"]["target"] == "x1 - x2"
    assert lab.state["spec"]["model"]["weights"] == "least-squares"
    for name, value in [("classes", "3"), ("layers", "1"), ("shape", "moons"), ("shape", "plane")]:
        assert "refused" not in lab.do(name, value)


def test_a_hidden_threshold_outlasts_a_changed_weight(tmp_path):
    hidden = "[{weights: [[2, -1], [-1, 2]], threshold: 2, activation: step}]"
    lab = Lab(tmp_path, f"data: xor\nmodel: {{hidden: {hidden}, weights: [2, 2], threshold: 2}}\n")
    lab.do("weight 0 0 0", "2.5")
    assert lab.state["spec"]["model"]["hidden"][0]["threshold"] == ["2", "2"]


def test_the_colour_bar_has_the_lesson_s_letter_for_the_target(tmp_path):
    for spec, shape in [(SURFACE, ""), (AND, "plane")]:
        lab = Lab(tmp_path, spec + "notation: {target: d}\n")
        lab.do("shape" if shape else "show", shape)
        labels = [each.text for each in lab.part("plane").select("text")]
        assert "d" in labels and "y" not in labels


def test_a_point_is_added_moved_relabelled_and_removed_where_the_axes_say(tmp_path):
    lab = Lab(tmp_path, AND)
    origin, unit = lab.place("0"), lab.place("3") - lab.place("0")
    lab.do("tap", x=(origin + unit * 0.5)[0], y=(origin + unit * 1.2)[1], tool="1")
    assert list(map(float, lab.rows[4])) == pytest.approx([0.5, 1.2, 1], abs=0.011)
    lab.do("move", "0", x=unit[0] * 0.3, y=unit[1] * -5)
    assert list(map(float, lab.rows[0])) == pytest.approx([0.3, -0.4, 0], abs=0.011)
    drawn = {(round(m.x, 1), round(m.y, 1), m.colour) for m in lab.graph.markers}
    assert {(0.3, -0.4, "red"), (0.5, 1.2, "blue")} <= drawn
    lab.do("tap", "1")
    lab.do("tap", "2", tool="eraser")
    assert [row[2] for row in lab.rows] == ["0", "1", "1", "1"]
    assert "4 of 4" in lab.says("scores")


def test_steps_are_those_of_the_lesson_and_can_be_redone_by_hand(tmp_path):
    lab = Lab(tmp_path, AND)
    steps = perceptron.run(lab.file).to_dict()["train"]["steps"]
    lab.do("reset")
    for number, step in enumerate(steps[:10], start=1):
        lab.do("row")
        assert f"Step {number} (epoch {step['epoch']})" in lab.says("working")
        w = ", ".join(f"{each:g}" for each in step["weights"]).replace("-", "−")
        assert f"({w})" in lab.says("scores")
        assert all(map(pencil.redo, pencil.lines(pages.parsed(lab.parts["working"]))))
    lab.do("epoch")
    assert (lab.epoch, lab.parts["working"]) == (3, "")


def test_a_step_is_written_in_the_lesson_s_notation(tmp_path):
    lab = Lab(tmp_path, AND + "notation: {update: gradient, layers: matrix}\n")
    lab.do("reset")
    lab.do("row")
    assert "(∂L/∂W)=δx^(⊤)=1×[0&0]=[0&0]" in pencil.lines(pages.parsed(lab.parts["working"]))


def test_playing_ends_when_training_converges(tmp_path):
    lab = Lab(tmp_path, AND)
    epochs, made = lab.epoch, lab.do("play")
    seen = [lab.epoch]
    while made["wait"] is not None:
        made = lab.do("run")
        seen.append(lab.epoch)
    assert seen == list(range(1, epochs + 1))
    assert lab.state["spec"]["train"]["epochs"] == "100"


def test_a_student_s_line_is_scored_against_the_model(tmp_path):
    lab = Lab(tmp_path, "data: xor\ntrain: {epochs: 8}\n")
    for line, mistakes in [
        ([[0, 0.5], [0.5, 0]], 1),
        ([[0, 0.5], [1, 0.5]], 2),
        ([[0, 0], [1, 1]], 3),
    ]:
        lab.do("link", state=lab.state | {"line": line})
        assert f"Your line makes {mistakes} mistake" in lab.says("scores")
        assert ("beat the machine" in lab.says("scores")) == (mistakes == 1)
    lab = Lab(tmp_path, FITTING)
    lab.do("link", state=lab.state | {"line": [[0, 20], [1, 26]]})
    assert "error of 4.5," in lab.says("scores")  # (9 + 4 + 1 + 9 + 0 + 4) / 6


def test_the_model_s_line_can_be_taken_hold_of(tmp_path):
    lab = Lab(tmp_path, FITTING)
    model = perceptron.run(lab.file).to_dict()["model"]
    lab.do("move", "line", x=0, y=0)
    for x, y in lab.state["line"]:
        assert float(y) == pytest.approx(model["weights"][0] * float(x) + model["bias"], abs=0.6)


@pytest.mark.parametrize("spec", [THRESHOLD, *(each for each in LESSONS if "kernel" not in each)])
def test_setting_a_weight_changes_that_one_and_no_other(tmp_path, spec):
    lab = Lab(tmp_path, spec)
    before = results_of(State.model_validate(lab.state), 60).network
    lab.do(lab.part("weights").input["name"], "-1.25")
    lab.downloaded()
    after = CachedRun(tmp_path / "downloaded.yaml").results.network
    assert numbers(after) == pytest.approx([-1.25, *numbers(before)[1:]], rel=1e-12)
    assert (after.threshold, lab.epoch) == (before.threshold, 0)
    assert lab.part("weights").input["value"] == "-1.25"


def test_training_goes_on_from_a_weight_that_was_set(tmp_path):
    lab = Lab(tmp_path, "data: and\ntrain: {rate: 1}\n")
    for field, value in [("0", "1"), ("1", "1"), ("bias", "-2.5")]:
        lab.do(f"weight 0 0 {field}", value)
    assert "3 of 4" in lab.says("scores")
    assert lab.do("weight 0 0 0", "") == {"refused": True}
    lab.do("epoch")  # only (1, 1) is wrong, and adds 1 to each
    assert [each["value"] for each in lab.part("weights").select("input")] == ["2", "2", "-1.5"]
    lab.do("reset")
    lab.do("row")  # (0, 0) is right, so the model on show is still the start
    lab.do("weight 0 0 0", "3")
    assert numbers(results_of(State.model_validate(lab.state), 60).network) == [3, 1, -2.5]


def test_a_number_from_two_inputs_is_red_where_low_and_blue_where_high(tmp_path):
    lab = Lab(tmp_path, SURFACE)
    results = results_of(State.model_validate(lab.state), 60)
    view = LabPlane(results)
    marks = view.chart(results.network, None, []).marks
    dots = {m.colour: m.paths for m in marks if isinstance(m, Stroke) and m.layer == 4}
    for colour, sign, row in [("red", -1, 0), ("blue", 1, 3)]:
        assert [list(path[0]) for path in dots[colour]] == [view.pixels[row].tolist()]
        ground = [m for m in marks if isinstance(m, Fill) and m.clipped and m.colour == colour]
        origin, unit = view.pixels[0], view.pixels[3] - view.pixels[0]
        sums = ((np.vstack(ground[0].paths) - origin) / unit).sum(axis=1)
        assert (sign * (2 * sums - 2)).min() == pytest.approx(1 / 6)  # half of one of six steps
    x, y = lab.place("0") / 2 + lab.place("3") / 2
    lab.do("tap", x=x, y=y, tool="3")
    lab.do("tap", "0", tool="4")
    assert (lab.rows[0][2], lab.rows[4][2]) == ("2", "1")
    assert "The data says 2." in lab.do("show", chosen="0")["said"]
    assert "class" not in lab.says("tools")
    assert "y = 1" in lab.says("tools") and "line" not in lab.options["controls"]


@pytest.mark.parametrize("spec", [each for each in LESSONS if each != FITTING])
def test_the_shape_menu_goes_from_classes_to_a_number_and_back(tmp_path, spec):
    lab = Lab(tmp_path, spec)
    lab.do("shape", "plane")
    lab.do("rows", "20")
    assert len(lab.rows) == 20
    for x, y, target in lab.rows:
        assert float(target) == pytest.approx((float(x) + float(y)) / 4, abs=0.0051)
    assert "mse" in lab.downloaded().to_dict()["score"]
    assert "refused" not in lab.do("link", state=lab.state)
    lab.do("shape", "moons")
    assert lab.downloaded().to_dict()["classes"] == ["0", "1"]


def test_a_goal_for_classes_is_not_reached_by_predicting_a_number(tmp_path):
    lab = Lab(tmp_path, AND, "{goal: {score.wrong: 0}, controls: all}")
    assert lab.says("goal").startswith("Goal reached")
    lab.do("shape", "hills")
    assert lab.says("goal").startswith("Your goal")


def test_a_goal_is_reached_only_when_every_condition_holds(tmp_path):
    goal = "{goal: {score.wrong: 0, features: at most 3}, controls: features}"
    lab = Lab(tmp_path, "data: xor\ntrain: {}\n", goal)
    assert "○ No mistakes on the training examples ✓ At most 3 features" in lab.says("goal")
    lab.do("feature", "x1*x2")
    assert lab.says("goal").startswith("Goal reached")
    lab.do("feature", "x1^2")
    assert (
        lab.says("goal") == "Your goal ✓ No mistakes on the training examples ○ At most 3 features"
    )


def test_a_gate_gets_three_controls(tmp_path):
    lab = Lab(tmp_path, AND, "{}")
    assert (lab.options["controls"], lab.parts["settings"]) == (["points", "play", "line"], "")


def test_it_offers_no_spec_that_the_lesson_does_not(tmp_path):
    for downloads, offered in [("no", False), ("[csv]", False), ("[spec]", True)]:
        assert (
            "Download" in Lab(tmp_path, f"{AND}downloads: {downloads}\n").says("bar")
        ) == offered


def test_it_speaks_the_lesson_s_language_and_notation(tmp_path):
    lab = Lab(tmp_path, AND + "language: de\nnotation: {weights: \\beta, inputs: u}\n")
    lab.do("row")
    assert "β" in lab.says("scores") and "u₁" in lab.says("plane") and "u₁²" in lab.says("settings")
    assert "Schritt 1" in lab.says("working") and "0,1" in lab.says("settings")
    assert "language: de" in lab.do("save")["file"]
    lab.downloaded()


@pytest.mark.parametrize(
    "change",
    [
        {"data": {"file": "rows.csv", "publish": "rows"}},
        {"data": "rows.csv"},
        {"data": {"rows": [["0", "0", "0"]], "test_file": "rows.csv"}},
        {"data": {"generate": {"shape": "blobs", "rows": 10**6}}},
        {"data": {"rows": [["0", "0", "0", "0"]]}, "inputs": {"a": {}, "b": {}, "c": {}}},
        {"page": "rows.csv"},
        {"compare": {"a": {"data": {"file": "rows.csv"}}}},
        {"features": ["__import__('os')"]},
        {"features": {"degree": 30}},
        {"train": {"epochs": 10**6}},
        {"train": {"runs": 1000}},
        {"model": {"hidden": [{"units": 999}]}},
    ],
)
def test_a_link_that_the_lab_could_not_have_written_is_refused(tmp_path, monkeypatch, change):
    lab = Lab(tmp_path, AND)
    monkeypatch.chdir(tmp_path)
    assert lab.do("link", state={"spec": lab.state["spec"] | change}) == {"refused": True}


@pytest.mark.parametrize("state", ["", [], 3, {"spec": 1}, {"spec": {}, "line": [[1, 1]]}])
def test_so_is_one_that_holds_no_state(tmp_path, state):
    assert Lab(tmp_path, AND).do("link", state=state) == {"refused": True}


def test_a_link_s_words_stay_words(tmp_path):
    lab, words = Lab(tmp_path, AND), "<img src=x onerror=alert(1)>"
    spec = {"classes": {"0": words, "1": "b"}, "inputs": {words: {}, "b": {"label": words}}}
    lab.do("link", state={"spec": lab.state["spec"] | spec})
    assert words in lab.says("tools")
    assert not any(lab.part(name).find("img") for name in lab.parts)


@pytest.mark.parametrize(
    ("spec", "block", "cause"),
    [
        ("data: {file: rows.csv, ignore: name}\ntrain: {}\n", "all", "these rows are private"),
        ("data: {file: rows.csv, ignore: name}\n", "{figure: no}", "these rows are private"),
        (
            "data: or\ncompare: {own: {data: {file: rows.csv, ignore: name}}}\n",
            "{of: own}",
            "these rows are private",
        ),
        ("data: [[0, 0, 0, 1], [1, 1, 1, 0]]\n", "all", "two inputs and classes"),
        ("data: {generate: {shape: blobs, rows: 501}}\n", "all", "500 rows"),
        ("data: or\n", "rate", "needs `train`"),
        (AND, "{goal: {score.rong: 0}}", "Did you mean"),
        (AND, "{goal: {score.wrong: at most few}}", "not a number"),
        (AND, "{task: Win}", "words a `goal`"),
    ],
)
def test_what_the_lab_cannot_show_is_refused_at_its_line(tmp_path, spec, block, cause):
    with pytest.raises(Refusal) as refusal:
        Lab(tmp_path, spec, block)
    [fault] = refusal.value.faults
    assert cause in fault.cause and fault.line == spec.count("\n") + 2
    assert "41.207" not in fault.cause


@pytest.mark.parametrize(("publish", "offered"), [("no", False), ("rows", True)])
def test_a_default_page_offers_it_only_where_rows_may_be_shown(tmp_path, publish, offered):
    spec = f"data: {{file: rows.csv, ignore: name, publish: {publish}}}\ntrain: {{}}\n"
    page = build(saved(tmp_path, spec, rows_csv=TABLE), "lesson", tmp_path).markdown
    assert ("<pc-live" in page, "52.117" in page) == (offered, offered)


def test_published_rows_bring_only_the_columns_in_use(tmp_path):
    lab = Lab(tmp_path, "data: {file: rows.csv, ignore: name, publish: rows}\ntrain: {}\n")
    assert lab.rows[0] == ["41.207", "33.517", "0"]
    assert "rows.csv" not in str(lab.still)


def test_a_feature_of_the_lessons_own_can_be_unticked_and_ticked_again(tmp_path):
    lab = Lab(tmp_path, "data: xor\nfeatures: [x1, x2, x1^3]\ntrain: {epochs: 3}\n", "features")
    lab.do("feature", "x1^3")
    assert "features" not in lab.state["spec"]
    assert 'value="x1^3"' in lab.parts["settings"]
    lab.do("feature", "x1^3")
    assert lab.state["spec"]["features"] == ["x1", "x2", "x1^3"]
