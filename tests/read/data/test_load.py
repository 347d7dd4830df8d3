"""Gates, inline rows, targets and the choice of arithmetic."""

import gc
import subprocess
import sys
from dataclasses import astuple
from fractions import Fraction as F

import numpy as np
import pytest

from perceptron.read.data.table import CellTable

TRUTH = {
    "and": lambda a, b: a and b,
    "or": lambda a, b: a or b,
    "nand": lambda a, b: not (a and b),
    "nor": lambda a, b: not (a or b),
    "xor": lambda a, b: a != b,
}


@pytest.mark.parametrize("gate", TRUTH)
def test_a_gate_is_its_truth_table(dataset, gate):
    data = dataset(f"data: {gate}")
    assert data.X.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert data.labels.tolist() == [TRUTH[gate](a, b) for a, b in data.X]
    assert data.values[:, 0].tolist() == data.labels.tolist()
    assert [(each.name, each.binary) for each in data.features] == [("x1", True), ("x2", True)]


def test_inline_numbers_are_exactly_as_typed(dataset):
    data = dataset("data: [[0.1, 1/3, yes, 1.234, 0], [1e-3, 1 / 2.5, no, 1/2000, 1]]")
    assert data.X.tolist() == [
        [F(1, 10), F(1, 3), 1, F(1234, 1000)],
        [F(1, 1000), F(2, 5), 0, F(1, 2000)],
    ]
    assert all(type(cell) is F for cell in data.X.flat)


@pytest.mark.parametrize(
    ("keys", "targets", "classes", "labels"),
    [
        ("", [1], ("0", "1"), [1]),
        ("", [0], ("0", "1"), [0]),
        ("", [-1], ("-1", "1"), [0]),
        ("model: {activation: sign}", [1], ("-1", "1"), [1]),
        ("", [10, 9, "9.0", -2], ("-2", "9", "10"), [2, 1, 1, 0]),
        ("", ["Yes", "no", "yes", "yes"], ("no", "yes"), [1, 0, 1, 1]),
        ("classes: [Low, High]", [5, 2], ("Low", "High"), [1, 0]),
        ("classes: [Low, High]", [1], ("Low", "High"), [1]),
        ("classes: [Fail, Pass]", ["true", "FALSE"], ("Fail", "Pass"), [1, 0]),
        ("classes: [-1, 1]", [0, 1], ("-1", "1"), [0, 1]),
        ("classes: {0: Off, 1: On}", [1, -1], ("Off", "On"), [1, 0]),
        ("classes: {1.0: On, 0: Off}", [1, 0], ("Off", "On"), [1, 0]),
        ("classes: {2: Ill, 1: Well}", [1, 2], ("Ill", "Well"), [1, 0]),
        ("classes: [1, 0]", [1, 0], ("1", "0"), [0, 1]),
        ("classes: [a, b, c]", [[0, 0, 1], [1, 0, 0]], ("a", "b", "c"), [2, 0]),
        ("model: {activation: argmax}", [[-1, 1], [1, -1]], ("1", "2"), [1, 0]),
        ("classes: {1: Ill, 2: Well, 3: Ill}", [3, 2, 1], ("Ill", "Well"), [0, 1, 0]),
        ("classes: [a, b, c]", ["C"], ("a", "b", "c"), [2]),
        ("classes: [1, 2, more]", [1, 2, "more"], ("1", "2", "more"), [0, 1, 2]),
        ("", range(8), tuple("01234567"), list(range(8))),
    ],
)
def test_classes(dataset, keys, targets, classes, labels):
    rows = ", ".join(f"[2, {target}]" for target in targets)
    data = dataset(f"data: [{rows}]\n{keys}")
    assert (data.classes, data.labels.tolist()) == (classes, labels)


@pytest.mark.parametrize(
    ("keys", "has_classes"),
    [
        ("model: {activation: identity}", False),
        ("model: {activation: sigmoid}", False),
        ("output: Marks", False),
        ("model: {activation: sigmoid}\nclasses: [a, b, c]", True),
        ("model: {activation: relu}\ncompare: {cut: {model: {activation: argmax}}}", True),
    ],
)
def test_a_numeric_target_is_classes_only_where_a_model_wants_them(dataset, keys, has_classes):
    data = dataset(f"data: [[1, 0.2], [2, 0.5], [3, 0.9]]\n{keys}")
    assert data.values.tolist() == [[F(1, 5)], [F(1, 2)], [F(9, 10)]]
    assert (data.labels is not None) == bool(data.classes) == has_classes


def test_a_list_target_is_values(dataset):
    data = dataset("data: [[1, [0, 1]], [2, [0.5, 1]]]")
    assert (data.values.tolist(), data.labels) == ([[0, 1], [F(1, 2), 1]], None)


def test_inline_text_gives_categories_and_words(dataset):
    data = dataset(
        "inputs: {win: {contains: win}, now: {contains: now}, day: {}}\n"
        "data: [[Win now!, Mon, spam], [winter now, Tue, ham]]"
    )
    assert [each.name for each in data.features] == ["win", "now", "day=Mon", "day=Tue"]
    assert data.X.tolist() == [[1, 1, 1, 0], [0, 1, 0, 1]]


@pytest.mark.parametrize(
    ("rows", "keys", "dtype"),
    [
        (500, "", object),
        (501, "", float),
        (501, "arithmetic: exact", object),
        (501, "compare: {by_hand: {arithmetic: exact}}", object),
    ],
)
def test_small_data_is_exact(dataset, rows, keys, dtype):
    data = dataset(f"data: t.csv\n{keys}", "x,y\n" + "0.1,1\n" * rows)
    assert data.X.dtype == data.values.dtype == dtype
    assert data.X.flags.c_contiguous
    assert np.all((F(1, 10) if dtype is object else 0.1) == data.X)


@pytest.mark.parametrize(
    ("yaml", "line", "words"),
    [
        ("data:\n rows:\n - [1, 2, 0]\n - [1, 1]", 4, "has 2 values, but the first has 3"),
        ("data:\n rows:\n - [1, 0]\n - [4O, 1]", 4, '"4O" in the column "x1" is not a number'),
        ("data:\n rows:\n - [4O, 1]", 3, "is not a number"),
        ("data:\n rows:\n - [1e999999999, 1]", 3, "limit of 100"),
        ("data:\n rows:\n - [1, [0, 1]]\n - [2, 1]", 4, "a list of 2"),
        ("data:\n rows:\n - [1]", 3, "its inputs and then its target"),
        ("data: and\ninputs: [a, b, c]", 2, "the AND gate has 2 values"),
        ("data: [[1, cat]]", 1, 'always "cat"'),
        ("data: [[1, 1], [1, 2], [1, 3]]\nclasses: [a, b]", 2, "has 3 values"),
        (
            "classes: [ham, spam]\ndata:\n rows:\n - [1, ham]\n - [1, sapm]",
            5,
            'Did you mean "spam"?',
        ),
        ("model: {activation: identity}\ndata:\n rows:\n - [1, cat]", 4, "predicts a number"),
        ("data: [[1, 35], [2, 41], [3, 50], [4, 58], [5, 66], [6, 79]]", 1, "activation: identity"),
    ],
)
def test_faults_in_a_spec(refused, yaml, line, words):
    message = refused(yaml)
    assert message.startswith(f"spec.yaml:{line}:")
    assert words in message


def test_a_gate_loads_no_reader_of_files():
    code = """
import sys
from pathlib import Path
from perceptron.read.data.load import load
from perceptron.read.spec.schema import Spec
load(Spec.model_validate({"data": "and"}))
print(sorted({"duckdb", "chardet", "python_calamine", "rich", "numpy.ma"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_table_in_memory_needs_no_file_and_no_duckdb():
    code = """
import sys
from pathlib import Path
from perceptron.read.data.table import DataFile
from perceptron.read.data.load import load
from perceptron.read.spec.schema import Spec
spec = Spec.model_validate({"data": "nowhere.csv"})
file = DataFile(Path("/nowhere/nowhere.csv"), b"x;y\\n0,5;a\\n2;b\\n")
data = load(spec, {"nowhere.csv": file})
print(*data.X[:, 0], data.provenance.name, "duckdb" in sys.modules)
"""
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert said.strip() == "1/2 2 nowhere.csv False"


@pytest.mark.parametrize(
    ("yaml", "provenance"),
    [
        ("data: xor", ("gate", "xor", 0)),
        ("data: [[1, 0]]", ("rows", "", 0)),
        ("data: {generate: {shape: moons, flip: 0.03}}", ("shape", "", 3)),
        ("data: {generate: line}\nmodel: {activation: identity}", ("noisy_line", "", 0)),
    ],
)
def test_provenance(dataset, yaml, provenance):
    data = dataset(yaml)
    assert (astuple(data.provenance)[:3], data.lines) == (provenance, None)


@pytest.mark.parametrize(
    ("values", "cited"),
    [("0,5, 1,5", "0,5"), ("2, -0,25, 1", "-0,25"), ("1,05", "1,05")],
)
def test_a_decimal_comma_in_a_list_is_refused(refused, values, cited):
    for yaml in (f"data: [[{values}]]", f"model: {{weights: [{values}]}}"):
        assert f"{cited} reads as two numbers" in refused(yaml)


@pytest.mark.parametrize(
    ("rows", "width"),
    [
        ("[0,1]", 1),
        ("[1,0,1]", 2),
        ("[0,0,0], [0,1,1]", 2),
        ("[1,0,1, 0,1,0, 1]", 6),
        ("[0.5,1, 0]", 2),
        ("[1,0,\n  0,1]", 3),
        ("['a, b',1,0]", 2),
    ],
)
def test_commas_without_spaces_still_separate(dataset, rows, width):
    assert dataset(f"data: [{rows}]").X.shape[1] == width


def test_a_word_among_numbered_classes_is_dropped_with_the_others(dataset):
    rows = "[[1, 0], [2, unsure], [3, 1], [4, 2]]"
    data = dataset(f"data: {{rows: {rows}, others: drop}}\nclasses: {{0: Ham, 1: Spam}}")
    assert (data.X.tolist(), data.labels.tolist()) == ([[1], [3]], [0, 1])
    assert sum(each.count for each in data.left_out) == 2


def test_inline_rows_do_not_pass_over_a_targets_number(refused):
    assert "last value" in refused("data: {rows: [[1, 5, 0], [0, 6, 1]], target: 1}")


def test_a_bare_question_mark_is_told_to_take_quotes(refused):
    assert 'Write "?"' in refused("data: [[?, 1, 0], [1, 1, 1]]")


def test_loading_leaves_no_cycle_to_hold_a_second_copy_of_the_cells(dataset):
    gc.collect()
    gc.disable()
    try:
        dataset("data: [[free money, 1], [hello, 0]]\ninputs: {money: {contains: money}}")
        assert not [each for each in gc.get_objects() if type(each) is CellTable]
    finally:
        gc.enable()


def test_a_name_pasted_with_a_right_to_left_mark_finds_its_column(dataset):
    data = dataset('data: {file: t.csv, target: "ציון\u200f"}', "ציון\u200f,a\ny,1\nn,2\ny,3\n")
    assert (data.target, data.X.ravel().tolist()) == ("ציון", [1, 2, 3])
