import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pages
import pytest
from sites import write
from specs import AND, SPAM, saved
from svg_reader import Graph

import perceptron
from perceptron.lesson.page import cached_run
from perceptron.lesson.page.build import build
from perceptron.publish.export.terminal_report import default_page_yaml
from perceptron.read.spec.files import Memory

MARKS = "hours,passed\n1,no\n2,no\n7,yes\n8,yes\n"
NETWORK = "data: xor\nmodel: {hidden: [{units: 2}], activation: sigmoid}\ntrain: {epochs: 3}\n"
FIT = "data: [[1, 2], [2, 4], [3, 7]]\nmodel: {activation: identity}\ntrain: {epochs: 3}\n"


@pytest.mark.parametrize(
    ("text", "order"),
    [
        (SPAM, "model, Worked examples, Every possible input, decision boundary, Try it yourself"),
        (AND, "data, model, learning rule, run, result"),
        (FIT, "data, model, learning rule, run, result"),
        (NETWORK, "data, model, learning rule, first update, run, result, What it learnt"),
        ("data: {generate: blobs}\n", "data, model, A worked example, result"),
    ],
)
def test_the_default_page_suits_its_spec_and_can_be_pasted_into_it(tmp_path, text, order):
    file, store = saved(tmp_path, text), pages.MemoryStore()
    lesson = build(file, "lesson", store=store)
    headings = [node.text.removeprefix("The ") for node in pages.hosted(lesson.markdown).iter("h2")]
    assert headings == [*order.split(", "), "Check your understanding"]
    pasted = saved(tmp_path, text + default_page_yaml(file))
    assert build(pasted, "lesson", store=store).body == lesson.body


def test_the_default_page_keeps_the_result_for_last_and_states_its_rule_once(tmp_path):
    """AND at this rate is learnt as 0.2x₁ + 0.1x₂ − 0.3."""
    said = pages.words(pages.page(tmp_path, AND))
    problem, _, rest = said.partition("The run")
    assert not re.search(r"0\.[23]|converged|right", problem)
    assert "converged" in rest.partition("The result")[2]
    assert said.partition("Check your understanding")[0].count("For each example") == 1
    assert not re.search("Novikoff|[Vv]erdict", said)


@pytest.mark.parametrize("text", [FIT, NETWORK, "data: or\ntrain: {loss: hinge, epochs: 2}"])
def test_a_default_page_on_descent_names_the_gradient_before_its_run(tmp_path, text):
    problem = pages.words(pages.page(tmp_path, text)).partition("The run")[0]
    assert "gradient ∂L/∂w" in problem


def test_a_diagram_at_the_start_has_the_weights_as_typed(tmp_path):
    spec = "data: and\nmodel: {weights: [7, -9]}\ntrain: {}\npage: [diagram: {start: yes}]"
    assert "w = (7, −9)" in pages.page(tmp_path, spec).find(".//svg").get("aria-label")


def test_new_words_neither_retrain_nor_redraw_but_new_data_does(tmp_path, monkeypatch):
    spec = "data: marks.csv\ntrain: {}\npage:\n- text: %s {{ data.rows }}\n"
    spec += "- boundary\n- history: {caption: %s}"  # so few private rows give no boundary
    store = pages.MemoryStore()
    build(saved(tmp_path, spec % ("Old", "Old"), marks_csv=MARKS), "lesson", store=store)
    with monkeypatch.context() as patch:
        patch.delattr(cached_run, "run")
        patch.delattr(cached_run.Block, "outputs")
        edited = build(saved(tmp_path, spec % ("Rows", "New")), "lesson", store=store)
    assert "Rows 4" in edited.markdown
    assert "<figcaption>New</figcaption>" in edited.markdown
    file = saved(tmp_path, spec % ("Rows", "New"), marks_csv=MARKS + "9,yes\n")
    assert "Rows 5" in build(file, "lesson", store=store).markdown


def test_run_gives_exact_results_by_path_key_and_attribute(tmp_path):
    results = perceptron.run(saved(tmp_path, SPAM))
    assert results["cases.no_link.z"] == results.cases["no_link"].z == Fraction(-1, 5)
    assert results.to_dict()["cases"]["all_three"]["class"] == "Spam"
    assert "(0.5×1) + (0.8×1) + (0.3×1) − 1 = 0.6" in repr(results)
    assert "<svg" in results.show("curve", vary={"bias": [0, 0.5]})._repr_html_()
    with pytest.raises(KeyError, match="Did you mean"):
        results["model.bais"]


def test_running_a_textbook_spec_loads_no_heavy_library(tmp_path):
    code = (
        "import sys, perceptron; repr(perceptron.run(sys.argv[1]));"
        "print({'matplotlib', 'numba', 'duckdb', 'scipy'} & sys.modules.keys())"
    )
    command = [sys.executable, "-c", code, saved(tmp_path, AND)]
    assert subprocess.check_output(command, text=True).strip() == "set()"


@pytest.mark.parametrize(("name", "title"), [("3d-plot", "3d plot"), ("02_or-gate", "Or gate")])
def test_a_lesson_without_a_title_takes_its_files_name(tmp_path, name, title):
    (file := tmp_path / f"{name}.yaml").write_text("data: or\npage: [table]")
    assert build(file, name).title == title


def test_a_lesson_needs_no_file_system(tmp_path):
    spec = "data: {file: marks.csv, publish: yes}\ntrain: {}\npage: more/page.md"
    prose = "It took {{ train.epochs }}.\n\n```perceptron\n[boundary, steps]\n```\n"
    texts = {"spec.yaml": spec, "marks.csv": MARKS, "more/page.md": prose}
    on_disk = build(write(tmp_path, texts) / "spec.yaml", "lesson")
    memory = Memory({f"nowhere/{name}": text.encode() for name, text in texts.items()})
    in_memory = build(Path("nowhere/spec.yaml"), "lesson", reader=memory)
    assert (in_memory.body, in_memory.files) == (on_disk.body, on_disk.files)


def test_a_replay_prints_and_downloads_how_training_ended(tmp_path):
    lesson = build(saved(tmp_path, AND + "page: [replay]"), "and")
    paper = pages.hosted(lesson.markdown).find(".//div[@class='pc-print-only']")
    assert pages.rows(paper)[-1] == ["24", "w = (0.2, 0.1) and b = −0.3", "4 of 4"]
    graph = Graph(lesson.files["and-figure-1.svg"])
    assert graph.colours_at(0, 1) == graph.colours_at(1, 0) != graph.colours_at(1.2, 1.2)


@pytest.mark.parametrize(("degree", "is_asked"), [(1, True), (2, False)])
def test_the_default_page_asks_about_separability_only_where_that_is_quick(
    tmp_path, monkeypatch, degree, is_asked
):
    monkeypatch.setattr("perceptron.experiment.results._MOST_TO_SOLVE", 4)
    spec = f"data: {{generate: moons}}\nfeatures: {{degree: {degree}}}\ntrain: {{epochs: 1}}"
    lesson = build(saved(tmp_path, spec), "lesson", tmp_path)
    assert any("Could any neuron" in chunk.text for chunk in lesson.body) == is_asked


@pytest.mark.parametrize(("feature", "has_sliders"), [("x1^2", True), ("log(x1)", False)])
def test_a_default_page_offers_no_slider_that_could_leave_a_features_domain(
    tmp_path, feature, has_sliders
):
    spec = f"inputs: {{x1: {{range: [1, 5]}}}}\nfeatures: ['{feature}']\n"
    spec += "model: {weights: [1]}\ncases: {a: [2]}\n"
    assert ("Try it yourself" in build(saved(tmp_path, spec), "a").markdown) == has_sliders
