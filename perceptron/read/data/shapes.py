"""Made-up points. In a pattern the classes take turns, so the rows teach well in that order."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array, fractions
from perceptron.engine.feature_map import Formulas
from perceptron.faults import SpecError
from perceptron.read.data.cells import CellColumn
from perceptron.read.data.dataset import Provenance
from perceptron.read.data.screening import wants_numbers
from perceptron.read.data.table import RowSource
from perceptron.read.spec.data import Data, Generate
from perceptron.read.spec.formula import OfInputs
from perceptron.read.spec.schema import Spec

SEVERAL_CLASSES = ("blobs", "circles", "spiral")
_NOISE = {"blobs": 0.6, "circles": 0.1, "moons": 0.1, "line": 0, "spiral": 0.05, "checker": 0.3}
_KEY = ("data", "generate")


def _on_circle(angle: Array) -> Array:
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _pattern(shape: str, label: Array, u: Array, v: Array) -> Any:
    """Each point's place, from its class and two uniform draws."""
    count = int(label.max()) + 1
    match shape:
        case "blobs":
            return _on_circle(2 * np.pi * (label / count + 5 / 8)) * max(2, 0.75 * count)
        case "circles":
            return _on_circle(2 * np.pi * u) * (count - label)[:, None]
        case "moons":
            upper = _on_circle(np.pi * u)
            return np.where(label[:, None] == 0, upper, np.array([1, 0.5]) - upper)
        case "line":
            x = 6 * u - 3
            return np.column_stack([x, x / 2 + 0.5 + (2 * label - 1) * (0.2 + 2 * v)])
        case "spiral":  # an arm for each class, of one and a half turns
            along = np.sqrt(0.02 + 0.98 * u)  # Outer turns are longer, and get more of the points.
            return _on_circle(2 * np.pi * (1.5 * along + label / count)) * (3 * along)[:, None]
        case "checker":
            across = 1 - 2 * (np.arange(len(label)) // 2 % 2)
            return np.column_stack([across, across * (1 - 2 * label)])


def classified_points(
    asked: Generate, seed: int, classes: int, inputs: Sequence[str]
) -> tuple[Array, Array]:
    """The points, counted in the `unit` that is asked for, and each one's class."""
    if asked.shape in _NOISE:
        points, label = _in_a_pattern(asked, seed, classes)
    else:
        points, label = _by_target(asked, seed, inputs) if asked.target else _by_line(asked, seed)
        if asked.noise:
            scatter = asked.unit * float(asked.noise) * _draws(asked.rows, seed)[2]
            points = np.rint(points + scatter)
            points = points.clip(*asked.ends(-1, 1)) if asked.range else points
    if count := asked.flipped:
        order, shift = np.random.SFC64([seed, 1]).random_raw((2, asked.rows))
        rows = order.argsort()[:count]
        label[rows] = (label[rows] + 1 + (shift[rows] % (classes - 1)).astype(int)) % classes
    return points, label


def noisy_line(asked: Generate, seed: int) -> tuple[Array, Array]:
    """A column of x and one of y, in the same unit."""
    (u, _, scatter), (low, high), unit = _draws(asked.rows, seed), asked.ends(0, 10), asked.unit
    x = np.rint(low + (high - low) / unit * u[:, None] * unit)
    noise = 1 if asked.noise is None else float(asked.noise)
    return x, np.rint((2 * (x / unit) + 1 + noise * scatter[:, :1]) * unit)


def _in_a_pattern(asked: Generate, seed: int, classes: int) -> tuple[Array, Array]:
    """With a `range`, it is centred there and made as large as fits."""
    noise = _NOISE[str(asked.shape)] if asked.noise is None else float(asked.noise)
    label, (u, v, scatter) = np.arange(asked.rows) % classes, _draws(asked.rows, seed)
    points = _pattern(str(asked.shape), label, u, v) + noise * scatter
    if not asked.range:
        return np.rint(points * asked.unit), label
    (low, high), sizes = asked.ends(-1, 1), np.ptp(points, axis=0)
    centred = (points - points.min(axis=0) - sizes / 2) / sizes.max()
    return np.rint((low + high) / 2 + (high - low) * centred), label


def _draws(rows: int, seed: int) -> tuple[Array, Array, Array]:
    # Unlike Generator, RandomState promises the same numbers in every version of NumPy.
    random = np.random.RandomState(np.random.MT19937(seed))
    u, v = random.uniform(size=(2, rows))
    return u, v, random.normal(size=(rows, 2))


def _uniform(rows: int, seed: int, low: int, high: int) -> Array:
    # A bit generator's raw stream never changes either. It must not be the one that splits rows.
    return np.asarray(np.random.SFC64(seed).random_raw((rows, 2)) * ((high - low) / 2**64) + low)


def _by_line(asked: Generate, seed: int) -> tuple[Array, Array]:
    """A draw with only one class is kept: to redraw it would bias an average over many.

    The line is drawn first, so that more rows are more of the same problem.
    """
    drawn = _uniform(asked.rows + 2, seed, *asked.ends(-1, 1))
    (ax, ay), (bx, by) = drawn[:2].tolist()
    points = np.rint(drawn[2:])
    is_left = (bx - ax) * (points[:, 1] - ay) > (by - ay) * (points[:, 0] - ax)
    return points, is_left.astype(np.intp)


def _by_target(asked: Generate, seed: int, inputs: Sequence[str]) -> tuple[Array, Array]:
    """Each point is judged as it is printed, and in fractions where floats could tip it."""
    key, text, (low, high) = (*_KEY, "target"), str(asked.target), asked.ends(-1, 1)
    target = Formulas((text,), (OfInputs(inputs).read(text, key),), 2)
    points = np.floor(_uniform(asked.rows, seed, low, high + 1)).clip(low, high)
    values = target(points / asked.unit)[:, 0]
    if not (has_value := np.isfinite(values)).all():
        x1, x2 = points[has_value.argmin()] / asked.unit + 0.0
        raise SpecError(key, f"`target` has no value at ({x1:g}, {x2:g}). Change it, or `range`.")
    is_close = abs(values) < 1e-12 * max(float(np.median(abs(values))), (high - low) / asked.unit)
    if target.rational and is_close.any():
        close, places = np.unique(points[is_close], axis=0, return_inverse=True)
        try:
            values[is_close] = (target(fractions(close / asked.unit)) > 0).ravel()[places.ravel()]
        except ZeroDivisionError:  # floats missed a zero by a hair
            raise SpecError(key, "`target` divides by zero. Change it, or `range`.") from None
    return points, (values > 0).astype(np.intp)


def generated_source(spec: Spec, data: Data, asked: Generate) -> RowSource:
    is_squashed = spec.model.activation in ("sigmoid", "tanh")  # and so taken to classify
    is_line = asked.shape == "line" and not is_squashed and wants_numbers(spec, np.arange(3.0))
    inputs = ["x"] if is_line else ["x1", "x2"]
    if spec.inputs and len(spec.inputs) != len(inputs):
        cause = f"`inputs` names {len(spec.inputs)}, but this shape has {len(inputs)}."
        raise SpecError(("inputs",), cause)
    names = [*(spec.inputs or inputs), spec.output or "y"]
    if is_line:
        if asked.flip:
            raise SpecError((*_KEY, "flip"), "`flip` is for classes. For numbers, use `noise`.")
        cells = np.hstack(noisy_line(asked, asked.seed)) / asked.unit
    else:
        count = max(2, len(spec.classes))
        if count > 2 and asked.shape not in SEVERAL_CLASSES:
            what = f"The shape `{asked.shape}`" if asked.shape else "A `target`"
            raise SpecError(("classes",), f"{what} has two classes. For more, use `blobs`.")
        points, label = classified_points(asked, asked.seed, count, names[:2])
        cells = np.column_stack([points / asked.unit, label])
    provenance = Provenance("noisy_line" if is_line else "shape", flipped=asked.flipped)
    cells, none = cells + 0.0, np.zeros(0, int)  # Adding zero turns −0 into 0.
    columns = [CellColumn(name, [], none, none, cells[:, i].copy()) for i, name in enumerate(names)]
    return RowSource(data, "the made-up points", provenance, names, [len(inputs)], columns)
