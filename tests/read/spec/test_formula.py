"""Whatever is typed for a formula gives a result, or a refusal with its line."""

import json
import math
import warnings
from collections import Counter
from random import Random

import pytest
from specs import saved

import perceptron
from perceptron.lesson.page.build import build

MODEL = "data: [[1, 2, 0], [3, 0.5, 1], [0, -1, 1]]\nmodel: {weights: random}\n"
PLACES = {
    "values": "values: {{v: {0}}}\npage: [text: '{{{{ values.v }}}}']",
    "features": "features: [x1, {0}]\npage: [formula, calculation: {{row: 1}}]",
    "prose": "page: [text: {1}]",
}
RESULTS = ["model.weights", "model.weights.1", "model.bias", "outputs", "data.rows", "classes"]
NUMBERS = ["0", "1", "2", "0.5", "3", "30", "1e100", "1e-100", "9999999999", ".1"]
FUNCTIONS = ["sin", "cos", "exp", "ln", "log", "abs", "sqrt"]
DEBRIS = [*"()[],.+-*/^²³−×·÷ _'\"\\#|:;={}<>%@!$\n\t\0٣İß½", "**", "//", "1e400", "leaf0", "if"]
DEBRIS += ["lambda", "__class__", "(" * 90, "-" * 190, "^9" * 9, "9" * 120, "values.v", "0x1"]


def well_formed(dice, place, depth):
    if depth == 0 or dice.random() < 0.2:
        return dice.choice([*NUMBERS, *(["x1", "x2"] * 4 if place == "features" else RESULTS)])
    left, right = (well_formed(dice, place, depth - 1) for _ in range(2))
    forms = [f"({left}){sign}({right})" for sign in "+-*/^"]
    forms += [f"{left}^{dice.choice(NUMBERS)}", f"-{left}", f"{dice.choice(FUNCTIONS)}({left})"]
    of_lists = [f"{dice.choice(['sum', 'mean', 'max', 'norm'])}({left})", f"[{left}, {right}]"]
    return dice.choice(forms if place == "features" else forms + of_lists)


def typed(seed):
    """Where it stands, and a formula that is well formed, damaged or mere debris."""
    dice = Random(seed)
    place = dice.choice(list(PLACES))
    text = well_formed(dice, place, dice.randint(1, 4)) if seed % 6 else ""
    for _ in range(dice.randint(1, 5) if seed % 3 == 0 else 0):
        at = dice.randint(0, len(text))
        text = text[:at] + dice.choice(DEBRIS + NUMBERS) + text[at + dice.choice([0, 0, 1, 4]) :]
    return place, text


def is_accepted(folder, place, text):
    keys = PLACES[place].format(json.dumps(text), json.dumps(f"So {{{{ {text} }}}}."))
    try:
        with warnings.catch_warnings(action="error"):
            build(saved(folder, MODEL + keys), "lesson", folder)
    except perceptron.Refusal as refusal:
        assert all(fault.line >= 3 and fault.cause for fault in refusal.faults), str(refusal)
        return False
    return True


def test_any_formula_gives_a_result_or_a_refusal(tmp_path, long):
    formulas = map(typed, range(1500 if long else 150))
    met = Counter((place, is_accepted(tmp_path, place, text)) for place, text in formulas)
    assert len(met) == 2 * len(PLACES)


def test_ln_is_the_natural_logarithm(tmp_path):
    spec = "features: [LN(x1)]\ninputs: [x1]\nmodel: {weights: [1]}\ncases: {a: [10]}\n"
    results = perceptron.run(saved(tmp_path, spec + "values: {v: ln(2)}"))
    assert results["cases.a.z"] == pytest.approx(math.log(10))
    assert results["values.v"] == pytest.approx(math.log(2))
