"""From a spec's `data` to a data set."""

import csv
from fractions import Fraction
from pathlib import Path

import numpy as np

from perceptron.data.dataset import Dataset, Feature
from perceptron.faults import SpecError
from perceptron.spec.files import beside
from perceptron.spec.scalars import as_amount, as_number, is_number
from perceptron.spec.schema import Spec

_GATES = {"and": "0001", "or": "0111", "nand": "1110", "nor": "1000", "xor": "0110"}


def load(spec: Spec, file: Path, root: Path | None) -> Dataset:
    data = spec.data
    assert data
    names, target = list(spec.inputs), spec.output or "y"
    if data.gate:
        rows = [[*x, y] for x, y in zip(["00", "01", "10", "11"], _GATES[data.gate], strict=True)]
        origin = f"the {data.gate.upper()} gate"
    elif data.rows:
        rows, origin = data.rows, "the spec"
    elif data.file:
        path = beside(file, data.file, ("data", "file"), root)
        header, *body = filter(None, csv.reader(path.read_text().splitlines()))
        target, origin = data.target or header[-1], path.name
        names = names or [name for name in header if name != target]
        rows = [[row[header.index(name)] for name in [*names, target]] for row in body]
        rows = [row for row in rows if not set(row) & set(data.missing)]
    else:
        raise SpecError(("data", "generate"), "Use a gate, `rows` or a `file`.")
    names = names or [f"x{number}" for number in range(1, len(rows[0]))]
    X = np.array([[as_amount(cell) for cell in row[:-1]] for row in rows], dtype=object)
    features = []
    for name, x in zip(names, X.T, strict=True):
        given = spec.inputs.get(name)
        label, span = (given.label or name, given.range) if given else (name, None)
        features.append(Feature(name, label, span, binary=set(x) <= {0, 1}, column=name))
    ys = [row[-1] for row in rows]
    values = labels = None
    classes: list[str] = []
    if isinstance(ys[0], list):
        values = np.array([[as_number(each) for each in y] for y in ys], dtype=object)
    else:
        keys: list[str] | list[Fraction] = list(spec.classes) or sorted(set(ys))
        if all(map(is_number, ys)):
            ys = [as_number(y) for y in ys]
            values = np.array(ys, dtype=object)[:, None]
            keys = sorted(set(ys) if len(set(ys)) > 1 else {min(0, ys[0]), Fraction(1)})
        if spec.model.activation not in ("identity", "relu"):
            classes = list(spec.classes.values()) or [str(key) for key in keys]
            labels = np.array([keys.index(y) for y in ys])
    if X.size + len(X) > 1000 and spec.arithmetic != "exact":
        X, values = X.astype(float), None if values is None else values.astype(float)
    return Dataset(tuple(features), X, target, tuple(classes), labels, values, origin)
