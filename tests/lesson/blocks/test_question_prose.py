"""Pictures and blocks in a question, and the teacher's own solution."""

from base64 import b64encode

import pytest
from specs import saved

from perceptron.faults import Refusal
from perceptron.lesson.page.build import build

TRAINED = "data: and\ntrain: {}\n"
GIVEN = "model: {weights: [2, 3], bias: -4}\ncases: {sunday: [1, 1]}\n"


class Store(dict):
    put = dict.__setitem__


def built(folder, spec, *questions, store=None):
    page = "".join(f"- question: {{{each}}}\n" for each in questions)
    return build(saved(folder, f"{spec}page:\n{page}"), "lesson", folder, store)


@pytest.mark.parametrize(
    ("spec", "block", "answer"),
    [
        (TRAINED, "boundary", "model.weights"),
        (TRAINED, "steps", "train.updates"),
        (GIVEN, "diagram", "model.bias"),
        (GIVEN, "diagram: sunday", "cases.sunday.z"),
        (GIVEN, "table", "cases.sunday.z"),
        (f"{GIVEN}data: and\n", "boundary", "score.wrong"),
    ],
)
def test_no_block_in_a_question_gives_an_answer_of_its_page_away(tmp_path, spec, block, answer):
    with pytest.raises(Refusal, match=f"could give `{answer}` away"):
        built(tmp_path, spec, f"ask: [{block}]", f"ask: B, answer: {answer}")


def test_a_figure_of_the_problem_has_no_cases_or_verdicts(tmp_path):
    asked = "ask: [boundary], answer: cases.sunday.class, answers: no"
    figure = built(tmp_path, GIVEN, asked).markdown.partition("<figure")[2].partition("</figure")[0]
    assert "<svg" in figure and "unday" not in figure and "figcaption" not in figure
    assert "<svg" in built(tmp_path, TRAINED, "ask: [points], answer: model.weights").markdown


def test_a_solution_has_values_and_blocks_and_its_faults_have_lines(tmp_path):
    spec = f"{TRAINED}page:\n- question:\n    ask: A\n    solution: |\n"
    spec += "      It takes {{ train.updates }}.\n\n      ```perceptron\n      %s\n      ```\n"
    solution = build(saved(tmp_path, spec % "boundary"), "a").markdown.partition("<details")[2]
    assert "It takes 11." in solution and "<figcaption" in solution
    for block in ("bondary", "exercise", "calculation: nobody"):
        with pytest.raises(Refusal, match=r"yaml:10: "):
            build(saved(tmp_path, spec % block), "a")


def test_a_hidden_answer_leaves_no_trace(tmp_path):
    (tmp_path / "proof.png").write_bytes(b"the proof")

    def site(choice, word, number, solution):
        lesson = built(
            tmp_path,
            "",
            f"ask: A, choices: [up, down, level], answer: {choice}, answers: no",
            f"ask: B, answer: {{name: {word}, size: {number}}}, answers: no",
            f"ask: C, solution: '{solution}', answers: no",
        )
        return lesson.markdown, lesson.files

    assert site("up", "axon", 26, "![](proof.png)") == site("down", "soma", 3, "By induction.")


def test_a_changed_picture_is_not_taken_from_the_cache(tmp_path):
    store = Store()
    for content in (b"one", b"two"):
        (tmp_path / "a b.png").write_bytes(content)
        lesson = built(tmp_path, "", "ask: '![A <cell>](a%20b.png)'", store=store)
        source = f"data:image/png;base64,{b64encode(content).decode()}"
        assert f'<img src="{source}" alt="A &lt;cell&gt;">' in lesson.markdown
        assert tmp_path / "a b.png" in lesson.reads


@pytest.mark.parametrize(
    ("name", "cause"),
    [("cel.png", 'Did you mean "cell.png"'), ("spec.yaml", "not a picture"), ("cell.png", "limit")],
)
def test_a_bad_picture_is_refused(tmp_path, name, cause):
    (tmp_path / "cell.png").write_bytes(bytes(2_000_001))
    with pytest.raises(Refusal, match=f"yaml:2: .*{cause}"):
        built(tmp_path, "", f"ask: '![]({name})'")


@pytest.mark.parametrize(
    ("spec", "item", "answer", "is_told"),
    [
        (TRAINED, "steps", "model.weights", True),
        (TRAINED, "formula", "model.weights", True),
        (TRAINED, "question: {ask: B, solution: [steps]}", "model.weights", True),
        (TRAINED, "question: {ask: B, solution: [steps], answers: no}", "model.weights", False),
        (TRAINED + "homework: {instructions: [formula]}\n", "points", "model.weights", True),
        (TRAINED, "rule", "train.rate", True),
        (TRAINED, "rule", "model.weights", False),
        (TRAINED, "diagram: {start: yes}", "model.weights", False),
        (GIVEN, "diagram: {start: yes}", "model.weights", True),
        (GIVEN, "formula: {symbols: yes}", "model.weights", False),
        ("model: {threshold: 7, weights: 2}\n", "formula: {symbols: yes}", "model.threshold", True),
    ],
)
def test_the_author_is_told_of_whatever_shows_a_hidden_answer(
    tmp_path, spec, item, answer, is_told
):
    page = f"page:\n- question: {{ask: A, answer: {answer}, answers: no}}\n- {item}\n"
    notes = build(saved(tmp_path, spec + page), "lesson").notes
    assert sum(f"may give away `{answer}`" in note.cause for note in notes) == is_told
