"""The `try` block, driven natively as its page would drive it."""

import json
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
import pages
import pencil
import pytest
import yaml
from bs4 import BeautifulSoup
from lab.driver import LESSONS, TABLE
from lab.handwriting import STYLES, written
from long_form import one_in
from specs import MAZUR, SPAM, RandomSpec, refusal, saved

from perceptron import Refusal
from perceptron.lab.live.requests import answer
from perceptron.lesson.page.build import build

WORDS = """\
inputs: {free: {contains: free}, lunch: {contains: lunch}, prize: {contains: big prize}}
classes: [Ham, Spam]
model: {weights: [2, -3, 0.5], bias: -1}
cases: {offer: Free money}
"""
PAY = """\
data: {file: rows.csv, target: pay, publish: %s}
model: {activation: identity, weights: least-squares}
"""
PAID = "years,town,pay\n" + "".join(
    f"{years},{town},{10 + 2 * years + extra}\n"
    for years in range(1, 12)
    for town, extra in (("Leeds", 0), ("York", 5))
)
DIGITS = next(Path(__file__).parents[2].glob("experiments/*/digits.csv"))


def soup(html):
    return BeautifulSoup(html, "html.parser")


class Tried:
    def __init__(self, folder, spec, page="[try]", **files):
        self.lesson = build(saved(folder, f"{spec}page: {page}\n", **files), "lesson", folder)
        self.page = soup(self.lesson.markdown)
        self.live = self.page.find("pc-live")

    @property
    def first_values(self):
        def value(field):
            if field.name == "select":
                return field.find(selected=True)["value"]
            is_box = field.get("type") == "checkbox"
            return str(int(field.has_attr("checked"))) if is_box else field.get("value", field.text)

        return list(map(value, self.live.select("label > :last-child")))

    def give(self, *values, brief=False):
        asked = {"model": self.live["data-model"], "wording": json.loads(self.live["data-wording"])}
        asked |= {"name": "try", "values": values, "brief": brief}
        made = json.loads(answer("try", json.dumps(asked), {}))
        self.shown = made.get("shown")
        return soup(self.shown["answer"]).b.text if self.shown else made

    @property
    def lines(self):
        return lines(self.shown["working"])

    @property
    def pixels(self):
        return [cell.text for cell in soup(self.shown["inputs"]).select("i")]


def lines(html):
    return list(pencil.lines(pages.parsed(str(html))))


def test_a_message_is_read_for_whole_words_and_summed(tmp_path):
    tried = Tried(tmp_path, WORDS)
    assert tried.first_values == ["Free money"]
    assert tried.live.select_one("[data-part=answer]").text == "The prediction is Spam."
    assert tried.give("FREE lunch,\nand a big  prize! <b>") == "Ham"
    assert [Fraction(-3, 2), 0] == [pencil.value(line.split("=")[-1]) for line in tried.lines]
    assert "&lt;b&gt;" in tried.shown["working"]
    assert tried.give("Freedom from a lunchtime prize") == "Ham"
    assert not soup(tried.shown["inputs"]).select(".pc-found")
    assert tried.give("free") == "Spam"
    assert [each.text for each in soup(tried.shown["inputs"]).select(".pc-found")] == ["free = 1"]
    assert tried.give("") == "Ham"


@pytest.mark.parametrize("publish", ["no", "rows"])
def test_numbers_are_typed_and_categories_picked(tmp_path, publish):
    tried = Tried(tmp_path, PAY % publish, rows_csv=PAID)
    assert [each.text for each in tried.live.select("label > span")] == ["years", "town"]
    options = {each.text: each["value"] for each in tried.live.select("option")}
    assert list(options) == (["1", "2"] if publish == "no" else ["Leeds", "York"])
    towns = dict(zip(["Leeds", "York"], options.values(), strict=True))
    assert tried.give("2,5", towns["York"]) == "20"
    assert tried.give(" −1/2", towns["Leeds"]) == "9"
    assert tried.give("", towns["Leeds"]) == "10"
    for text in ("-", "1,500", "ten", "1e999", "1/0"):
        assert tried.give(text, towns["York"]) == {"fault": "number", "field": 0}


def test_inputs_for_which_the_model_has_no_answer_are_told(tmp_path):
    spec = "inputs: [x]\nfeatures: [log(x), exp(x)]\nmodel: {weights: [1, 1]}\ncases: {a: [2]}\n"
    tried = Tried(tmp_path, spec)
    assert [tried.give(x) for x in ("-1", "0", "1000")] == [{"fault": "undefined"}] * 3
    assert tried.give("1") == "1"


def works_as_the_page_does(folder, spec, of="", **files):
    tried = Tried(folder, spec, f"[try: {{{of}}}, calculation: {{{of}}}]", **files)
    if tried.live:  # or else the model is withheld
        tried.give(*tried.first_values)
        own, calculation = tried.page.select(".pc-worked")[:2]
        assert tried.lines == lines(own) == lines(calculation) != []
        sums = tried.live.select_one("[data-part=sums] svg")
        assert soup(tried.shown["sums"]).svg["aria-label"] == sums["aria-label"]
    return tried


@pytest.mark.parametrize(
    "spec",
    [
        *(each for each in LESSONS if "file" not in each),
        SPAM,
        MAZUR,
        SPAM + "language: de\nnotation: {weights: \\beta}\n",
        "data: xor\nmodel: {kernel: polynomial}\ntrain: {scale: standard}\n",
        "data: {file: rows.csv, ignore: name, publish: rows}\ntrain: {scale: standard}\n",
    ],
)
def test_any_model_is_worked_as_its_page_works_it(tmp_path, spec):
    assert works_as_the_page_does(tmp_path, spec, rows_csv=TABLE).live


@pytest.mark.parametrize("seed", one_in(8, range(240)))
def test_random_models_work_any_numbers_rightly(tmp_path, seed):
    drawn, random = RandomSpec(seed), Random(seed)
    drawn.spec.pop("page", None)
    if isinstance(drawn.spec.get("data"), dict):
        drawn.spec["data"].pop("image", None)
    spec = yaml.safe_dump(drawn.spec, sort_keys=False)
    try:
        build(saved(tmp_path, spec + "page: [calculation]", **drawn.files), "lesson", tmp_path)
    except Refusal:
        return
    tried = works_as_the_page_does(tmp_path, spec, **drawn.files)
    for _ in range(3 * bool(tried.live)):
        numbers = ["0", "1", "-2.5", "1/3", "1e-7", "123456.789", "-3e12", "1e100"]
        made = tried.give(*(random.choice(numbers) for _ in tried.first_values))
        assert made == {"fault": "undefined"} or sum(map(pencil.redo, tried.lines))


def test_an_alternative_is_tried(tmp_path):
    spec = SPAM + "compare: {strict: {model: {bias: -2}}}\n"
    assert works_as_the_page_does(tmp_path, spec, "of: strict").give("1", "1", "1") == "Ham"


def test_it_speaks_the_lessons_language(tmp_path):
    spec = "language: de\nnotation: {sum: s}\nmodel: {weights: [2], activation: identity}\n"
    tried = Tried(tmp_path, spec + "cases: {a: [1.234]}\n")
    assert tried.first_values == ["1,234"]
    assert tried.give("1,234") == "2,468"
    assert tried.lines[0].startswith("s") and "Vorhersage" in tried.shown["answer"]


def test_a_kernel_model_holds_only_the_rows_that_it_sums(tmp_path):
    rows = "data: [[1.25, 1], [7.375, 1], [-1.5, 0], [-8.625, 0]]\n"
    tried = Tried(tmp_path, rows + "model: {kernel: {kind: polynomial, degree: 1}}\ntrain: {}\n")
    assert "59/8" not in tried.live["data-model"] and "69/8" not in tried.live["data-model"]
    assert [tried.give(x) for x in ("9", "-9")] == ["1", "0"]


def pupils(tutors):
    """Made up."""
    random = Random(0)
    rows = [[round(random.uniform(1, 9), 3) + 5 * (n % 2), tutors[n % 3]] for n in range(24)]
    lines = (
        f"{hours},{tutor},{'pass' if n % 2 else 'fail'}" for n, (hours, tutor) in enumerate(rows)
    )
    return "\n".join(["hours,with,result", *lines])


def numbers_in(held):
    if isinstance(held, dict | list):
        parts = held.values() if isinstance(held, dict) else held
        return [number for part in parts for number in numbers_in(part)]
    return [held] if isinstance(held, float) else []


def test_a_private_table_gives_only_its_weights_and_public_names(tmp_path):
    spec = "data: rows.csv\nfeatures: {degree: 1}\n"
    spec += "train: {loss: cross-entropy, scale: standard, epochs: 5}\n"
    tutors = ["Quorl", "Zibbet", "Vandrix"]
    tried = Tried(tmp_path, spec, "[try]", rows_csv=pupils(tutors))
    assert not [name for name in tutors if name in tried.lesson.markdown]
    assert [each.text for each in tried.live.select("option")] == ["1", "2", "3"]
    assert "(made up)" in tried.live.select_one(".pc-title").text
    [offered] = (json.loads(held) for name, held in tried.lesson.files.items() if ".json" in name)
    published = {*numbers_in(offered["model"]), 0.0, 1.0}
    assert len(published) > 5 and set(numbers_in(json.loads(tried.live["data-model"]))) <= published
    assert tried.give("14", "1") == "pass"


@pytest.mark.parametrize("block", ["try", "try: {of: slow}"])
def test_it_is_left_out_where_the_weights_are_withheld(tmp_path, block):
    table = pupils("ABC") if "of" in block else "\n".join(pupils("ABC").split("\n")[:7])
    spec = "data: rows.csv\ntrain: {}\ncases: {a: [5, A]}\ncompare: {slow: {train: {rate: 0.1}}}\n"
    tried = Tried(tmp_path, spec, f"[{block}]", rows_csv=table)
    assert not tried.live and "`try` is left out" in tried.lesson.notes[-1].cause


@pytest.mark.parametrize("block", ["try", "try: {still: no}", "fold: {title: A, blocks: [try]}"])
def test_it_cannot_give_hidden_answers_away(tmp_path, block):
    fault = refusal(tmp_path, f"{SPAM}page:\n- exercise: {{answers: no}}\n- {block}\n")
    assert "spec.yaml:7: `try` would let a student work out what `answers: no` hides" in fault


@pytest.mark.parametrize("publish", ["yes", "no"])
def test_handwritten_digits_are_usually_read_rightly(tmp_path, publish):
    spec = f"data: {{file: rows.csv, target: digit, image: [8, 8], publish: {publish}}}\n"
    spec += (
        "train: {loss: cross-entropy, rate: 0.005, l2: 0.3, batch: 20, epochs: 15, shuffle: yes}\n"
    )
    tried, random = Tried(tmp_path, spec, rows_csv=DIGITS.read_text()), np.random.default_rng(1)
    shares = [
        np.mean([tried.give(*written(s, random), brief=True) == digit for s in styles * 6])
        for digit, styles in STYLES.items()
    ]
    assert min(shares) > 0.6 and np.mean(shares) > 0.85
    assert "working" not in tried.shown and {*tried.pixels} <= {str(n) for n in range(17)}
    for strokes in ([], [[[0.5, 0.5]]], [[[0, 0], [0, 1]]], [[[0, 0]] * 3, [[1, 1]]]):
        tried.give(*strokes)
        assert any(map(int, tried.pixels)) == bool(strokes) and sum(map(pencil.redo, tried.lines))


@pytest.mark.parametrize(("paper", "ink"), [("0", "1"), ("−1", "1")])
def test_a_small_image_is_inked_pixel_by_pixel(tmp_path, paper, ink):
    bars = {"across": "000111000", "down": "010010010"}
    rows = [[*([paper, ink][int(dot)] for dot in dots), name] for name, dots in bars.items()]
    tried = Tried(tmp_path, f"data: {{rows: {json.dumps(rows)}, image: [3, 3]}}\ntrain: {{}}\n")
    assert tried.give([[0.1, 0.5], [0.9, 0.4]]) == "down"
    assert tried.pixels == [paper, ink, paper] * 3
    tried.give([[0.1, 0.9]], [[1, 0]])
    assert [n for n, each in enumerate(tried.pixels) if each == ink] == [2, 6]


def test_fit_needs_an_image(tmp_path):
    assert "spec.yaml:5: `fit` needs `image" in refusal(tmp_path, SPAM + "page: [try: {fit: no}]")
