"""The `code` block on a page, in a notebook and in the course."""

import json
from random import Random

import pytest
import yaml
from bs4 import BeautifulSoup
from programs import GATE, LOOP, UPDATE
from specs import EXPERIMENTS, RandomSpec, refusal, saved

import perceptron
from perceptron.faults import SpecError
from perceptron.lab.live.verdict import verdict
from perceptron.lesson.blocks.assessment.code import Code, starter, statement
from perceptron.lesson.page.build import build
from perceptron.lesson.programs.program import Program
from perceptron.lesson.programs.trial import flat


def page(folder, spec):
    lesson = build(saved(folder, spec), "a")
    return lesson, BeautifulSoup("".join(c.text for c in lesson.body if c.html), "html.parser")


def test_the_page_states_the_rule_and_gives_the_signature(tmp_path):
    _, soup = page(tmp_path, GATE + "page: [code: update]")
    assert "def update(w, b, x, y, rate):" in soup.find("textarea", {"aria-label": "Code"}).text
    assert "ŷ = 1 if z ≥ 0" in " ".join(soup.text.split()) and "0 or 1" in soup.text


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        ("data: and\npage: [code: update]", "2: `update` needs `train`"),
        (GATE + "page: [code: loss]", "3: The `perceptron` rule descends no loss"),
        (GATE + "page: [code: fit]", "3: "),
        ("data: xor\nmodel: {kernel: rbf}\ntrain: {}\npage: [code]", "4: `code` is about weights"),
        ("data: and\ntrain: {rule: delta, momentum: 0.5}\npage: [code: update]", "3: This optim"),
    ],
)
def test_a_function_that_does_not_suit_is_refused_at_its_line(tmp_path, spec, said):
    assert f"spec.yaml:{said}" in refusal(tmp_path, spec)


def test_a_solution_is_shown_as_text_and_never_run(tmp_path):
    program = f"open({str(tmp_path / 'ran')!r}, 'w')  # </pre><script>{{{{ train.rate }}}}"
    spec = GATE + yaml.dump({"page": [{"code": {"write": "update", "solution": program}}]})
    _, soup = page(tmp_path, spec)
    assert soup.select_one("details pre").text == program and not (tmp_path / "ran").exists()
    lesson, _ = page(tmp_path, spec.replace("write:", "answers: no\n    write:"))
    assert "open(" not in "".join(chunk.text for chunk in lesson.body) + str(lesson.files)


def test_a_page_that_hides_an_answer_sends_none_of_its_numbers_to_the_check(tmp_path):
    spec = "data: {rows: [[17.5, 1, 0], [3, 41.5, 1]]}\ntrain: {rate: 1}\npage:\n  - code: update\n"
    hidden = "  - question: {ask: 'Weights?', answer: model.weights, answers: no}"
    assert "41.5" in page(tmp_path, spec)[1].find("pc-live")["data-task"]
    assert "41.5" not in page(tmp_path, spec + hidden)[1].find("pc-live")["data-task"]


def test_code_is_kept_under_a_name_that_outlasts_edits_and_is_its_own(tmp_path):
    def names(spec):
        return [each["data-question"] for each in page(tmp_path, spec)[1].find_all("pc-answer")]

    first = names(GATE + "page: [code: update, code: train, code: update]")
    assert len(set(first)) == 3
    assert names("data: or\nlanguage: de\ntrain: {}\npage: [code: train]") == first[1:2]
    assert first[0] == "21542b6c", "Browsers keep students' code under this."


def test_the_notebook_has_the_same_task_and_checks(tmp_path):
    lesson, _ = page(tmp_path, GATE + "page: [code: train]")
    *cells, words, box = json.loads(lesson.files["a.ipynb"])["cells"]
    assert "w ← w + α(y − ŷ)x" in BeautifulSoup(words["source"], "html.parser").text
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec(cell["source"], names)
    definition, _, check = box["source"].rpartition("\n")

    def said(code):
        exec(code, names)
        return eval(check, names)

    assert repr(said(definition)).startswith("✗ It returned nothing")
    assert "Did you reverse the sign" in repr(said(UPDATE.replace("y - y_hat", "y_hat - y") + LOOP))
    assert "✓ Right!" in (right := said(UPDATE + LOOP)._repr_html_()) and "<svg" in right


SOLVED = [
    pytest.param(file, item["code"], id=f"{file.stem}-{at}")
    for file in EXPERIMENTS
    if isinstance(items := yaml.safe_load(file.read_text("utf-8")).get("page"), list)
    for at, item in enumerate(items)
    if isinstance(item, dict) and isinstance(item.get("code"), dict)
]


@pytest.mark.parametrize(("file", "block"), SOLVED)
def test_each_solution_in_the_course_is_right(file, block):
    names = {}
    exec(block["solution"], names)
    said = repr(perceptron.run(file).check(names[block["write"]], of=block.get("of")))
    assert said.startswith("✓ Right! It agrees with the engine on the lesson's examples")


def off(answer):
    if isinstance(answer, list | tuple):
        return [off(each) for each in answer]
    return answer + 0.01 * (1 + abs(answer))


def looked_up(made, spoilt):
    """A program that knows the engine's answers, but for one."""

    def key(arguments):
        return flat(list(arguments)).tobytes()

    answers = {key(each.arguments().values()): each.answer for each in made.trials}
    answers.pop(key(spoilt.arguments().values()))
    return lambda *arguments: answers.get(key(arguments), off(spoilt.answer))


@pytest.mark.parametrize("function", ["predict", "update", "train", "loss", "gradient"])
def test_any_lesson_poses_its_task_and_shows_a_fault_in_any_trial(tmp_path, function, long):
    posed = 0
    for seed in range(60 if long else 16):
        try:
            results = perceptron.run(RandomSpec(seed).save(tmp_path))._experiment.results
            subject = (block := Code(write=function)).subject(results)
        except (perceptron.Refusal, SpecError):
            continue
        made, posed = block.task(subject), posed + 1
        assert statement(made) and function in starter(made), seed
        spoilt = Random(seed).choice([each for each in made.trials if not each.is_open])
        said = verdict(made, Program(function, looked_up(made, spoilt)))["said"]
        assert said.startswith("✗ It ") and "differs" in said, seed
    assert posed > 2
