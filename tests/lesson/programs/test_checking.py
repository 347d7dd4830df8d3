"""A right program passes, whatever the lesson; a wrong one is stopped where it first goes wrong."""

from itertools import product

import pytest
from bs4 import BeautifulSoup
from programs import BACKPROP, GATE, LOOP, NETWORK, POINTS, THREE, UPDATE, task, verdict

SIGMOID = "def sigmoid(z): return 1 / (1 + np.exp(-z))\n"
SOFTMAX = "def softmax(z): return np.exp(z) / np.exp(z).sum()\n"
LOGISTIC = POINTS + "train: {loss: cross-entropy, rate: 0.1, epochs: 5}\n"
HINGE = POINTS + "model: {activation: sign}\ntrain: {loss: hinge, rate: 0.1, l2: 0.1, epochs: 5}\n"
SIGNED = "data: and\nmodel: {activation: sign, tie: mistake}\ntrain: {rule: signed, rate: 0.1}\n"
LINE = "output: y\ndata: {rows: [[1, 2], [2, 4.5], [3, 5.5]]}\ntrain: {rate: 0.05, epochs: 9}\n"
GIVEN = "model: {weights: [0.1, 0.2], threshold: 0.3}\ncases: {a: [1, 1], b: [1, 0]}\n"


def step(delta, before=""):
    return (
        f"{before}def update(w, b, x, y, rate):\n    z = w @ x + b\n    d = {delta}\n"
        "    return w + rate * np.multiply.outer(d, x), b + rate * d\n"
    )


UPDATES = {
    "perceptron": (GATE, UPDATE),
    "floats": (GATE + "arithmetic: float\n", UPDATE),
    "tie is off": (GATE + "model: {tie: negative}\n", step("y - (z > 0)")),
    "signed": (SIGNED, step("y * (y * z <= 0)")),
    "hebb": ("data: and\ntrain: {rule: hebb}\n", step("y")),
    "band": (
        "data: and\nmodel: {activation: sign, band: 0.2}\ntrain: {rule: signed, rate: 1}\n",
        step("y * (y * z <= 0.2)"),
    ),
    "adaline": (
        "data: or\nmodel: {activation: sign}\ntrain: {rule: delta, rate: 0.1}\n",
        step("y - z"),
    ),
    "line": (LINE, step("y - z")),
    "logistic": (LOGISTIC, step("y - sigmoid(z)", SIGMOID)),
    "scaled": (LOGISTIC.replace("loss", "scale: standard, loss"), step("y - sigmoid(z)", SIGMOID)),
    "features": (GATE.replace("and", "xor") + "features: [x1, x2, x1*x2]\n", UPDATE),
    "held out": (POINTS + "train: {test: 0.25, shuffle: yes, keep: best}\n", UPDATE),
    "softmax": (
        THREE + "train: {loss: cross-entropy, rate: 0.1, epochs: 5}\n",
        step("y - softmax(z)", SOFTMAX),
    ),
    "winner": (THREE + "train: {rate: 0.1}\n", step("y - np.eye(3)[z.argmax()]")),
    "hinge": (HINGE, step("y * (y * z <= 1)").replace("w + rate", "w - rate * 0.1 * w + rate")),
    "no bias": (
        "data: or\nmodel: {threshold: 0.3}\ntrain: {rate: 0.1}\n",
        step("y - (z >= 0.3)").replace("b + rate * d", "b"),
    ),
    "bias input": (
        GATE + "model: {bias_input: -1}\n",
        step("y - (z >= 0)").replace("x + b", "x - b").replace("b + rate", "b - rate"),
    ),
    "threshold": (
        "data: and\nmodel: {threshold: 0.2}\ntrain: {rate: 0.1, learn_threshold: yes}\n",
        step("y - (w @ x >= b)").replace("b + rate", "b - rate"),
    ),
    "network": (
        NETWORK,
        BACKPROP + "def update(w, b, x, y, rate):\n    dw, db = gradient(w, b, x, y)\n"
        "    return [[p - rate * g for p, g in zip(*pair)] for pair in [(w, dw), (b, db)]]\n",
    ),
}


def text_of(answer):
    return " ".join(BeautifulSoup(answer["html"], "html.parser").get_text(" ").split())


@pytest.mark.parametrize("function", ["update", "train"])
@pytest.mark.parametrize("name", UPDATES)
def test_a_right_rule_passes_and_one_with_its_rate_doubled_fails(tmp_path, name, function):
    spec, code = UPDATES[name]
    assert verdict(tmp_path, spec, function, code + LOOP)["said"].startswith("✓")
    doubled = code.replace("rate):\n", "rate):\n    rate = 2 * rate\n")
    wrong = verdict(tmp_path, spec, function, doubled + LOOP)
    assert wrong["said"].startswith("✗ It first differs from the engine at step")
    assert "Yours" in wrong["html"] and not wrong.get("right")


MOMENTUM = """\
def train(w, b, X, y, rate, epochs):
    p, v, t = np.append(w, b), 0, 0
    X = np.c_[X, np.ones(len(X))]
    for _ in range(epochs):
        for i in range(0, len(X), 2):
            rows, t = X[i : i + 2], t + 1
            v = 0.5 * v + rate / t * (y[i : i + 2] - rows @ p) @ rows / len(rows)
            p = p + v
    return p[:-1], p[-1]
"""


@pytest.mark.parametrize(
    ("spec", "function", "code"),
    [
        (GIVEN, "predict", "def predict(w, b, x): return w @ x >= 0.3"),
        (GATE, "predict", "def predict(w, b, x): return int(sum(w * x) + b >= 0)"),
        (THREE + "train: {}", "predict", "def predict(w, b, x): return (w @ x + b).argmax() + 1"),
        (
            NETWORK,
            "predict",
            SIGMOID
            + "def predict(w, b, x): return sigmoid(w[1] @ np.tanh(w[0] @ x + b[0]) + b[1])",
        ),
        (LINE, "loss", "def loss(w, b, x, y): return (y - w @ x - b) ** 2 / 2"),
        (HINGE, "loss", "def loss(w, b, x, y): return max(0, 1 - y * (w @ x + b))"),
        (
            LOGISTIC.replace("0.1", "20"),  # which saturates
            "loss",
            SIGMOID + "def loss(w, b, x, y):\n    p = sigmoid(w @ x + b)\n"
            "    return -y * np.log(p) - (1 - y) * np.log(1 - p)",
        ),
        *(
            (
                HINGE.replace("0.1", "0.5"),
                "gradient",
                f"def gradient(w, b, x, y):\n    d = -y * (y * (w @ x + b) {sign} 1)\n"
                "    return list(d * x), d",
            )
            for sign in ("<", "<=")
        ),
        (NETWORK, "gradient", BACKPROP),
        (LINE.replace("rate:", "batch: 2, momentum: 0.5, decay: 1/t, rate:"), "train", MOMENTUM),
    ],
)
def test_each_function_passes_and_a_constant_does_not(tmp_path, spec, function, code):
    assert verdict(tmp_path, spec, function, code)["right"]
    rote = f"{code}\nreal, first = {function}, []\n"
    rote += f"def {function}(*given):\n    first.append(real(*given))\n    return first[0]"
    assert verdict(tmp_path, spec, function, rote)["said"].startswith("✗ It ")


SUMS = ["w @ x + b", "b + w[1] * x[1] + w[0] * x[0]", "w[0] * x[0] + b + w[1] * x[1]"]


@pytest.mark.parametrize("function", ["update", "train"])
def test_rounding_at_a_tie_never_fails_a_right_program(tmp_path, function):
    notes = 0
    for gate, rate, start in product(["and", "nand"], ["0.1", "0.3"], ["0, 0", "0.3, -0.1"]):
        spec = f"data: {gate}\nmodel: {{weights: [{start}]}}\ntrain: {{rate: {rate}}}\n"
        for z in SUMS:
            answer = verdict(tmp_path, spec, function, UPDATE.replace(SUMS[0], z) + LOOP)
            assert answer["right"], (spec, z)
            notes += "Rounding settles" in answer["html"]
    assert notes, "No tie was rounded the other way, so nothing was tested."


@pytest.mark.parametrize(
    ("spec", "function", "code", "said"),
    [
        (GATE, "update", UPDATE.replace(">=", ">"), "step 1, in epoch 1. There is a tie"),
        (
            GATE,
            "update",
            UPDATE.replace("y - y_hat", "y_hat - y"),
            "reverse the sign of the update",
        ),
        (GATE, "update", UPDATE.replace("rate * ", ""), "leave out the rate"),
        (
            GATE,
            "update",
            UPDATE.replace("b + rate * (y - y_hat)", "b"),
            "forget to update the bias",
        ),
        (
            GATE,
            "update",
            UPDATE.replace("x + b", "x"),
            "step 2, in epoch 1. Did you leave the bias",
        ),
        (GATE, "update", UPDATE.replace("rate *", "0.1 *"), "on a made-up example"),
        (GATE, "update", "def update(w, b, x, y, rate): return w, b", "came back as they went in"),
        (SIGNED, "update", step("y"), "every example, and not only on a mistake"),
        (GATE, "train", UPDATE + LOOP.replace("range(epochs)", "[1]"), "only one pass"),
        (GATE, "train", UPDATE + LOOP.replace("(epochs)", "(epochs + 1)"), "go on after the last"),
        (GIVEN, "predict", "def predict(w, b, x): return w @ x > 0.3", "There is a tie"),
        (SIGNED, "predict", "def predict(w, b, x): return np.sign(w @ x + b)", "NumPy's sign"),
        (HINGE, "train", UPDATES["hinge"][1].replace("<=", "<") + LOOP, "There is a tie"),
        (GIVEN, "predict", "def predict(w, b, x): return w @ x >= 0", "forget the threshold"),
        (GATE, "predict", "def predict(w, b, x): return w @ x + b", "That is the sum"),
        (GATE, "predict", "def predict(w, b, x): return 2 * (w @ x + b >= 0) - 1", "outputs is 0"),
        (
            THREE + "train: {}",
            "predict",
            "def predict(w, b, x): return (w @ x + b).argmax()",
            "from 0",
        ),
        (LINE, "loss", "def loss(w, b, x, y): return (y - w @ x - b) ** 2", "halve"),
        (NETWORK, "gradient", BACKPROP.replace(" * (1 - h**2)", ""), "slope of the hidden units"),
        (NETWORK, "gradient", BACKPROP.replace("- y\n", "- y\n    top = -top\n"), "other sign"),
    ],
)
def test_a_known_slip_is_named(tmp_path, spec, function, code, said):
    answer = verdict(tmp_path, spec, function, code)
    assert answer["said"].startswith("✗") and said in answer["said"]


@pytest.mark.parametrize("function", ["update", "train"])
def test_a_late_mistake_is_shown_at_its_own_step_beside_the_worked_lines(tmp_path, function):
    # By hand, with a rate of 1: steps 1, 4, 5 and 6 update, and step 6 leaves w = (1, 0), b = −2.
    code = UPDATE.replace(
        "    return", "    if b == -1 and w[1] == 1 and x[1] == 1: return w, 7\n    return"
    )
    answer = verdict(tmp_path, "data: and\ntrain: {rate: 1}", function, code + LOOP)
    assert answer["said"] == "✗ It first differs from the engine at step 6, in epoch 2."
    assert "w 1 1 1 ✓ w 2 1 0 ✗ b 7 −2 ✗ Step 6 (epoch 2)" in text_of(answer)


def test_the_boundary_is_the_students_own(tmp_path):
    right = text_of(verdict(tmp_path, "data: and\ntrain: {rate: 1}", "update", UPDATE))
    assert "Now w = (2, 1) and b = −3. The model gets all 4" in right
    runaway = "def update(w, b, x, y, rate): return w + 1, b"
    assert "Now w = (24, 24) and b = 0." in text_of(
        verdict(tmp_path, "data: and\ntrain: {rate: 1}", "update", runaway)
    )
    assert "The model gets all 4" in text_of(verdict(tmp_path, NETWORK, "gradient", BACKPROP))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("return w +", "✗ Line 2: SyntaxError: invalid syntax"),
        ("x = 1\n      return x", "✗ Line 3: IndentationError"),
        ("pass\n    return np.dot(w, [1, 2, 3])", "✗ Line 3: ValueError: shapes"),
        ("return predict(w, b, x)", "Each box stands alone"),
        ("raise SystemExit", "✗ Line 2: SystemExit"),
        ("return update(w, b, x, y, rate)", "RecursionError"),
        ("...", "✗ It returned nothing."),
        ("return w", "✗ It returned array[2] in place of (array[2], float)."),
        ("return w, None", "(array[2], NoneType) in place of"),
        ("return w, '1'", "(array[2], str) in place of"),
        ("return [1, [2]], b", "in place of"),
        ("return w / 0, 1e308 * 10", "✗ It first differs"),
        ("while True:\n        w += 1", "It was still running after"),
    ],
)
def test_a_program_that_gives_no_answer_is_told_why(tmp_path, monkeypatch, body, said):
    monkeypatch.setattr("perceptron.lesson.programs.program.SECONDS", 2 if "Rec" in said else 0.3)
    answer = verdict(tmp_path, GATE, "update", f"def update(w, b, x, y, rate):\n    {body}")
    assert said in answer["said"]


def test_what_is_printed_is_shown_as_text_and_kept_short(tmp_path):
    code = "print('<b>first</b>')\n" + UPDATE.replace("    return", "    print('z', b)\n    return")
    html = verdict(tmp_path, GATE, "update", code)["html"]
    printed = BeautifulSoup(html, "html.parser").pre.text.splitlines()
    assert printed[:3] == ["<b>first</b>", "z 0.0", "z -0.1"] and len(printed) == 25


def test_changing_the_arguments_in_place_spoils_no_later_run(tmp_path):
    vandal = "def train(w, b, X, y, rate, epochs):\n    X *= 0; y += 5; w += 9\n    return w, b"
    assert not verdict(tmp_path, GATE, "train", vandal).get("right")
    assert verdict(tmp_path, GATE, "train", UPDATE + LOOP)["right"]


def test_unmarked_code_runs_and_is_not_judged(tmp_path):
    answers = [
        verdict(tmp_path, GATE, "update", code, is_marked=False)
        for code in (UPDATE, UPDATE.replace("rate * ", "-rate * "))
    ]
    assert {each["said"] for each in answers} == {
        "✓ It runs. This page does not say whether it is right."
    }
    assert not any(each.get("right") or "engine" in each["html"] for each in answers)


def test_two_private_tables_give_the_same_task(tmp_path):
    def table(shift):
        rows = (f"{n % 7 + shift},{n % 5 * shift},{'ab'[n % 7 + n % 5 > 4]}" for n in range(40))
        return "hours,sleep,passed\n" + "\n".join(rows)

    spec = "data: {file: t.csv, target: passed}\ntrain: {rate: 0.5}\n"
    for function in ("predict", "update", "train"):
        one, other = (task(tmp_path, spec, function, t_csv=table(n)).spec for n in (11, 13))
        assert one == other and "hours" not in str(one)
    assert verdict(tmp_path, spec, "update", UPDATE, t_csv=table(11))["right"]
