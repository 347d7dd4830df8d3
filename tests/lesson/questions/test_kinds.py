"""Generated questions, against a student who has only their words."""

import re
from random import Random

import pencil
import pytest
import yaml
from lesson.questions.student import Student, flat
from long_form import one_in
from pages import page, parsed, words
from specs import AND, saved

from perceptron.faults import Refusal, SpecError
from perceptron.lesson.blocks.assessment.exercise import Exercise
from perceptron.lesson.page.build import build
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.questions.kinds import KINDS
from perceptron.lesson.questions.question import (
    ChoicePart,
    ListPart,
    NumberPart,
    passes_for,
    stated,
)

THREE = "data: {rows: [[1, 3, a], [4, 1, b], [-2, -1, c], [2, 4, a], [3, -1, b]]}\n"
LINE = "data: {rows: [[1, 3], [2, 5], [4, 8], [5, 11]]}\nmodel: {activation: identity}\n"
NETWORK = "data: xor\nmodel: {hidden: [{units: 2}], activation: sigmoid}\ntrain: {epochs: 5}\n"
ADALINE = "data: and\nmodel: {activation: sign}\ntrain: {rule: delta, rate: 0.1, epochs: 5}\n"
SIGMOID = "model: {weights: [8, -6], bias: 5, activation: sigmoid}\n"
LESSONS = 40


def asked(folder, spec, kinds=(), count=6, sheet=None):
    block = Exercise(ask=list(kinds), count=str(count))
    return block.questions(block.subject(CachedRun(saved(folder, spec)).results), sheet)


def random_lesson(seed):
    random = Random(seed)

    def some(chance=0.25, **options):
        return {
            key: random.choice(each) for key, each in options.items() if random.random() < chance
        }

    classes = random.choice(["ab", "ab", "abc", "abcde", ""])
    inputs, size = random.choice([1, 2, 2, 3, 6]), random.choice([1, 4, 4, 500])
    rows = [
        [
            *(random.randint(-size, size) for _ in range(inputs)),
            (classes or "1379")[n % len(classes or "1379")],
        ]
        for n in range(10)
    ]
    data = (
        random.choice(["and", "xor", *[{"rows": rows}] * 3]) if classes == "ab" else {"rows": rows}
    )
    train = {"epochs": 2} | some(learn_bias=["no"], decay=["1/t", "1/sqrt(t)"], shuffle=["yes"])
    model = some(tie=["negative", "mistake"], bias=["none"], bias_input=["-1", "0.5"])
    style = random.choice(["mistakes", "mistakes", "hebb", "descent", "descent", "loss", "kernel"])
    if not classes or style in ("descent", "loss"):
        train |= {"rule": "delta"} | some(
            l1=["0.1"], l2=["0.2"], momentum=["0.5"], batch=[2], rate=["0.01"]
        )
        model |= some(
            0.35,
            hidden=[
                [{"units": 2}],
                [{"units": 5}, {"units": 3}],
                [{"units": 2, "activation": "relu"}],
            ],
        )
    if not classes:
        model |= {"activation": random.choice(["identity", "relu"]), "weights": "random"}
    elif style == "loss":
        train["loss"] = random.choice(["cross-entropy", "hinge"])
    elif style == "descent":
        model |= some(0.8, activation=["sigmoid", "sigmoid", "tanh", "sign"])
    else:
        train["rule"] = "hebb" if style == "hebb" else random.choice(["perceptron", "signed"])
        model |= some(0.6 * (classes == "ab"), activation=["sign"])
        model |= some(0.4 * (model.get("activation") == "sign"), band=["0", "1"])
    if style == "kernel" and classes:
        model["kernel"] = random.choice([{"kind": "rbf"}, {"kind": "polynomial", "degree": 2}])
    if classes in ("ab", "") and "bias_input" not in model:
        model |= some(threshold=["1", "0.5"])
        train |= some(0.15, learn_threshold=["yes"])
    spec = {"data": data, "model": model} | some(
        0.2 * ("kernel" not in model), features=[{"degree": 2}]
    )
    if "kernel" not in model and random.random() < 0.15:
        return yaml.safe_dump(spec | {"model": model | {"weights": "random"}})
    return yaml.safe_dump(spec | {"train": train})


def values(part):
    if isinstance(part, ChoicePart):
        return [part.key]
    return [float(each.value) for each in (part.items if isinstance(part, ListPart) else [part])]


def check(question):
    student = Student(question.statement)
    if question.conditions:
        example, random = [each.value for each in question.parts], Random(0)
        assert student.works(example)
        for _ in range(25):
            tried = [each + random.choice([-1, 0, 0, 1]) for each in example]
            assert all(each.holds(tried) for each in question.conditions) == student.works(tried)
        return
    answers = student.answers([part.label for part in question.parts])
    for part, answer in zip(question.parts, answers, strict=True):
        assert values(part) == pytest.approx(flat(answer), abs=1e-9), part.label


@pytest.mark.parametrize("seed", one_in(5, range(LESSONS)))
def test_every_answer_follows_from_the_words_of_its_question(tmp_path, seed):
    for attempt in range(20):
        try:
            results = CachedRun(saved(tmp_path, spec := random_lesson(f"{seed} {attempt}"))).results
            break
        except Refusal:
            continue
    for kind in [*([kind] for kind in KINDS), []]:
        block = Exercise(ask=kind, count="1" if kind else "3")
        try:
            subject = block.subject(results)
        except SpecError:
            assert kind[0] not in ("z", "classify", "flip", "forward")
            continue
        for question in block.questions(subject, "sheet" if seed % 2 else None):
            print(spec, words(parsed(question.statement)), list(map(stated, question.parts)))
            check(question)
            solution = parsed(question.solution)
            for line in pencil.lines(solution):
                pencil.redo(line)
            assert not re.search(r"×10|≈|nan", words(parsed(question.statement)))
            assert not any("×10" in part.key for part in question.parts)


@pytest.mark.parametrize("more", ["", ", momentum: 0.5"])
def test_adaline_with_a_learnt_threshold(tmp_path, more):
    spec = ADALINE.replace("epochs: 5", f"epochs: 5, learn_threshold: yes{more}")
    for question in asked(tmp_path, spec, ["update", "table", "loss"]):
        check(question)


@pytest.mark.parametrize(
    ("spec", "said"),
    [
        (ADALINE, "w←w+α(y−z)x and b←b+α(y−z)"),
        (NETWORK, "Hidden layer 1"),
        (THREE + "train: {}", "[w1w2w3]=["),
    ],
)
def test_an_update_is_by_the_lessons_own_rule_and_model(tmp_path, spec, said):
    assert all(
        said in words(parsed(q.statement)).replace("\xa0", " ")
        for q in asked(tmp_path, spec, ["update"])
    )


@pytest.mark.parametrize("penalty", ["l1: 0.1", "l2: 0.2", "l1: 0.1, l2: 0.2"])
@pytest.mark.parametrize("spec", [ADALINE, NETWORK])
def test_a_loss_question_ends_with_the_lessons_penalty(tmp_path, spec, penalty):
    for question in asked(tmp_path, spec.replace("epochs", f"{penalty}, epochs"), ["loss"], 3):
        check(question)
        assert question.parts[-1].label == "J"
        [slipped] = [parts for hint, parts in question.find_slips() if "penalty" in hint]
        assert not passes_for(slipped[-1], question.parts[-1])
        for line in pencil.lines(parsed(question.solution)):
            pencil.redo(line)


@pytest.mark.parametrize(
    ("key", "said"),
    [("batch: 2", "no batches"), ("batch: all", "no batches"), ("scale: standard", "no scaling")],
)
def test_a_question_says_where_it_trains_unlike_the_lesson(tmp_path, key, said):
    for spec, kinds in ((ADALINE, ["update", "table"]), (NETWORK, ["backprop"])):
        assert not any(said in each.statement for each in asked(tmp_path, spec, kinds, 2))
        for question in asked(tmp_path, spec.replace("epochs", f"{key}, epochs"), kinds, 2):
            assert said in question.statement
            check(question)


def test_no_question_contradicts_the_lessons_targets(tmp_path):
    for question in asked(tmp_path, AND, ["classify", "update", "table", "mistakes"], 40):
        for (x1, x2), target in Student(question.statement).rows:
            assert (target or question.parts[0].key) == str(x1 * x2)


def test_no_question_repeats_what_the_page_works(tmp_path):
    spec = (
        "model: {weights: [2], bias: -5}\ninputs: {age: {range: [1, 4]}}\ncases: {a: [2], b: [3]}"
    )
    students = [Student(question.statement) for question in asked(tmp_path, spec, ["z"], 12)]
    models = ((each.layers[0].weights, each.layers[0].bias, each.rows[0][0]) for each in students)
    own = [x for *model, x in models if model == [[[2]], [-5]]]
    assert own and all(x in ([1], [4]) for x in own)
    for question in asked(tmp_path, AND, ["weights"], 30):
        assert [y for _, y in Student(question.statement).rows] != list("0001")


def test_a_steep_sigmoid_is_asked_about_where_it_is_not_flat(tmp_path):
    keys = [float(q.parts[0].key) for q in asked(tmp_path, SIGMOID, ["classify"], 50)]
    assert 0.04 <= min(keys) < 0.3 < 0.7 < max(keys) <= 0.96 and 0.5 not in keys


def test_both_answers_come_up(tmp_path):
    keys = [question.parts[0].key for question in asked(tmp_path, AND, ["converges"], 40)]
    assert 12 < keys.count("yes") < 28


@pytest.mark.parametrize(
    ("value", "key", "roundings"),
    [(0.04743, "≈ 0.05", "0.05 0.047 0.0474"), (-0.76159, "≈ −0.76", "-0.76 -0.762 -0.7616")],
)
def test_two_decimal_places_are_judged_as_two(value, key, roundings):
    part = NumberPart("ŷ", value, places=2)
    assert (stated(part), [f"{each:f}" for each in part.roundings]) == (
        f"ŷ {key}",
        roundings.split(),
    )
    assert not part.takes(round(value - 0.004, 3))


@pytest.mark.parametrize(
    ("spec", "kind", "reason"),
    [
        (AND, "backprop", "no `hidden` layer"),
        (AND, "loss", "descends no loss"),
        (ADALINE, "converges", "does not stop"),
        (NETWORK, "table", "Ask for `backprop`"),
        (THREE + "train: {}\n", "weights", "one neuron"),
        (LINE + "train: {}\n", "line", "`identity` gives none"),
        (LINE + "train: {}\n", "mistakes", "no classes"),
    ],
)
def test_a_kind_that_does_not_suit_is_refused_with_the_reason(tmp_path, spec, kind, reason):
    with pytest.raises(Refusal) as refused:
        build(saved(tmp_path, f"{spec}page:\n- exercise:\n  - z\n  - {kind}"), "lesson")
    (fault,) = refused.value.faults
    assert (fault.line, reason in fault.cause) == (spec.count("\n") + 4, True)


SLIPS = {
    "forget the bias": (" b = ", " b = 0, not "),
    "leave out the rate": (" α = ", " α = 1, not "),
    "reverse the sign of the update": (" α = ", " α = −"),
    "forget to update the bias": ("For each example", "No bias changes. For each example"),
    "other rule for one": ("z ≥ 0", "z > 0"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_hint_is_for_the_answer_of_a_student_who_made_that_slip(tmp_path, slip):
    kinds = ["z"] if slip == "forget the bias" else ["update", "table"]
    hinted = 0
    for question in asked(tmp_path, AND, kinds, 20):
        misread = str(question.statement).replace("\xa0", " ").replace(*SLIPS[slip])
        answers = Student(misread).answers([part.label for part in question.parts])
        for slipped in (parts for hint, parts in question.find_slips() if slip in hint):
            assert flat(list(map(values, slipped))) == pytest.approx(flat(answers))
            hinted += slipped != question.parts
    assert hinted > 3


def test_questions_are_in_the_lessons_notation_and_decimal_mark(tmp_path):
    spec = f"{ADALINE}language: de\nnotation: {{weights: \\beta, rate: \\eta}}\n"
    shown = page(tmp_path, spec + "page: [exercise: [update, table, weights, loss]]")
    said = " ".join(words(each) for each in shown.find("ol"))
    assert "β₁" in said and "η = 0," in said
    assert not re.search(r"α|w[₁ ]=|\d\.\d", said)


def test_hidden_answers_leave_only_the_questions(tmp_path):
    kinds = "[z, classify, flip, forward, weights, line, update, table, mistakes, converges]"
    blocks = f"exercise: {{ask: {kinds}, answers: no}}, "
    blocks += "question: {ask: A, answer: model.weights, answers: no}"
    shown = page(tmp_path, f"{AND}page: [{blocks}]")
    nodes = [node for block in shown.iter("ol") for node in block.iter()]
    data = {name for node in nodes for name in node.attrib if name.startswith("data-")}
    handing_in = {"data-checksum", "data-sheet", "data-done", "data-empty"}  # and its two messages
    assert data == {"data-unmarked", "data-list", "data-key", *handing_in}
    assert len(shown.findall(".//pc-answer")) == 11 and not shown.findall(".//details")


def test_a_solution_ends_with_the_answers_as_they_were_asked_for(tmp_path):
    for spec, kinds in ((NETWORK, ["forward", "backprop"]), (SIGMOID, ["classify"])):
        for question in asked(tmp_path, spec, kinds):
            ending = words(parsed(question.solution)[-1])
            assert all(part.key in ending for part in question.parts if part.places)


@pytest.mark.parametrize(
    ("spec", "differ"),
    [
        ("train: {rule: signed}", True),
        ("train: {rule: hebb}\nmodel: {activation: step}", True),
        ("train: {rule: signed}\nmodel: {activation: sign}", False),
        ("train: {}", False),
    ],
)
def test_a_rule_says_which_output_goes_with_a_target_of_minus_one(tmp_path, spec, differ):
    (question,) = asked(tmp_path, f"data: and\n{spec}", ["table"], 1)
    said = " ".join(question.statement.striptags().split())
    assert ("Here y = 1 stands for ŷ = 1, and y = −1 for ŷ = 0." in said) == differ


def test_a_rule_counts_its_steps_by_another_letter_where_t_is_the_target(tmp_path):
    spec = "data: and\ntrain: {decay: 1/t}\nnotation: {target: t}\npage: [{exercise: update}]"
    said = " ".join(words(page(tmp_path, spec)).split())
    assert "counted from τ = 1" in said
    assert "from t = 1" not in said


@pytest.mark.parametrize(("rule", "targets"), [("signed", {"−1", "1"}), ("perceptron", {"0", "1"})])
def test_converges_has_the_targets_that_the_lessons_rule_reads(tmp_path, rule, targets):
    for question in asked(tmp_path, f"data: and\ntrain: {{rule: {rule}}}\n", ["converges"]):
        check(question)
        rows = parsed(question.statement).findall(".//tbody/tr")
        assert {words(row[-1]) for row in rows} == targets
