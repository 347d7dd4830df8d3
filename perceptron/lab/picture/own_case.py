"""A reader's own case, worked through a finished model that the page holds without its data."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.engine.arrays import Array, finite
from perceptron.engine.kernel import Kernel, kernel_of
from perceptron.engine.model import Layer, Network
from perceptron.engine.scaling import Scaling
from perceptron.experiment.analysis.worked_cases import in_arithmetic, worked
from perceptron.experiment.learning.start import parse_features
from perceptron.experiment.results import Case, Results
from perceptron.faults import SpecError
from perceptron.lab.picture.lab_spec import as_typed
from perceptron.lab.picture.live import as_json
from perceptron.language import labelled, listed, tr
from perceptron.lesson.explain.cards import aside, card, class_badge, given, working
from perceptron.lesson.explain.forward_pass import answer
from perceptron.lesson.explain.markup import classes, html, tag
from perceptron.lesson.explain.names import feature_label, naming_case
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.figures import svg
from perceptron.lesson.figures.views.bars import Bars, ContributionBars
from perceptron.read.data.dataset import Feature
from perceptron.read.data.words import folded, holds
from perceptron.read.spec.model import Polynomial
from perceptron.read.spec.scalars import one_line
from perceptron.read.spec.schema import Spec

_MOST_CLASSES = 10  # bars
_MOST_NUMBERED = 12  # pixels across

_BITMAP = 64  # dots along a side at least, which are then counted in blocks
_MOST_SQUEEZE = 1.6  # of a wide drawing; a thin one, such as a 1, is never widened
_MOST_LEAN = 0.12  # that is set upright; a stroke that leans more is meant to


@dataclass(frozen=True)
class Pad:
    """Makes what a reader draws into the pixels of a lesson's images."""

    shape: list[int]  # rows and columns
    paper: float
    ink: float
    levels: int  # of grey, above the paper
    average: list[float] | None  # share of ink in each pixel of the data, if drawings are fitted

    def pixels(self, strokes: list[list[list[float]]]) -> Array:
        """Each stroke is a list of points, as shares of the way down and across the pad."""
        shares = np.zeros(self.shape)
        if lines := [np.clip(stroke, 0, 1) * self.shape for stroke in strokes if stroke]:
            shares = self._fitted(lines) if self.average else _traced(lines, self.shape, 0)
        greys = np.rint(shares.ravel() * self.levels) / self.levels
        return np.asarray(self.paper + (self.ink - self.paper) * greys).round(8)

    def _fitted(self, lines: list[Array]) -> Array:
        """Upright, in the place and size of the data's own images, and with as much ink as theirs.

        That is how sets of handwriting are made, so a model has seen nothing else.
        """
        ink, fine = np.array(self.average), ceil(_BITMAP / max(self.shape))
        places = (np.indices(self.shape).reshape(2, -1) + 0.5) * fine
        # The box that, evenly inked, would have the same mean and variance; and a little more.
        middle = np.average(places, axis=1, weights=ink)
        box = np.sqrt(12 * np.cov(places, aweights=ink, ddof=0).diagonal()) + fine / 2
        spread = np.cov(np.concatenate(lines).T, ddof=0)
        lean = np.clip(spread[0, 1] / (spread[0, 0] or 1), -_MOST_LEAN, _MOST_LEAN)
        lines = [line @ [[1, -lean], [0, 1]] for line in lines]
        points, radius = np.concatenate(lines), 0.0
        low, size = points.min(axis=0), np.ptp(points, axis=0)
        for _ in range(2):  # the pen's width goes by the line's length, and takes up room itself
            down, across = np.maximum(box - 2 * radius, 1) / np.maximum(size, 1e-6)
            scale = min(down, _MOST_SQUEEZE * across), min(down, across)
            placed = [(line - low - size / 2) * scale + middle for line in lines]
            length = sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in placed)
            radius = min(ink.sum() * fine**2 / (2 * length + 1), box.max() / 7)
        rows, columns = self.shape
        bitmap = _traced(placed, [rows * fine, columns * fine], radius)
        return np.asarray(bitmap.reshape(rows, fine, columns, fine).mean(axis=(1, 3)))


def _traced(lines: list[Array], shape: list[int], radius: float) -> Array:
    """1 wherever a round pen passes, and 0 elsewhere."""
    path = [line[:1] for line in lines]
    for start, end in (pair for line in lines for pair in pairwise(line)):
        path.append(np.linspace(start, end, 2 + int(2 * abs(end - start).max())))
    reach = np.indices([2 * int(radius) + 1] * 2).reshape(2, -1).T - int(radius)
    pen = reach[np.hypot(*reach.T) <= radius]
    dots = np.concatenate(path).astype(int)[:, np.newaxis] + pen
    bitmap = np.zeros(shape)
    bitmap[tuple(np.clip(dots, 0, np.subtract(shape, 1)).T)] = 1
    return bitmap


_KINDS = (Feature, Kernel, Layer, Network, Pad, Polynomial, Scaling)
_MAKERS: dict[str, Any] = {each.__name__: each for each in (*_KINDS, np.array)}
_MAKERS["exact"] = lambda text: Fraction(text)


def packed(results: Results, pad: Pad | None) -> str:
    """All that a browser is given. It raises `Withheld` if the weights are."""
    network, spec = results.network, results.spec
    if kernel := kernel_of(network):  # the rows that have no term in the sum stay out
        is_counted = (network.top.weights != 0).any(axis=0)[:, np.newaxis]
        kernel = replace(kernel, rows=np.where(is_counted, kernel.rows, 0))
    model = {
        "spec": {"output": spec.output, "arithmetic": spec.arithmetic, "features": spec.features},
        "inputs": [replace(each, range=None, may_be_name=False) for each in results.features],
        "names": results.typed_classes,
        "network": replace(network, feature_map=kernel),
        "pad": pad,
    }
    return as_json(model, default=_described)


def _described(value: Any) -> dict[str, Any]:
    """The name of what makes it again, and the arguments for that."""
    if isinstance(value, _KINDS):
        return {type(value).__name__: vars(value)}
    if isinstance(value, np.ndarray):
        return {"array": {"object": value.tolist(), "dtype": value.dtype.name}}
    return {"exact": {"text": str(value)}}


def _made(described: dict[str, Any]) -> Any:
    [(kind, arguments), *_] = described.items()
    return _MAKERS[kind](**arguments) if kind in _MAKERS else described


@lru_cache(maxsize=4)
def _unpacked(model: str) -> tuple[Results, Pad | None]:
    spec, inputs, names, network, pad = json.loads(model, object_hook=_made).values()
    spec, seen = Spec.model_construct(**spec), []
    if spec.features:
        formulas = parse_features(spec.features, [each.name for each in inputs])
        network, seen = replace(network, feature_map=formulas), list(formulas.names)
    elif network.feature_map:
        seen = [f"K{row + 1}" for row in range(len(network.feature_map.rows))]
    absent: Any = dict.fromkeys(("data", "rows", "test", "scaling", "training"))
    results = Results(spec, tuple(inputs), tuple(names), network, network, cases={}, **absent)
    space = replace(results, features=tuple(Feature(each, each) for each in seen))
    return replace(results, feature_space=space if seen else None), pad


def fields(inputs: Sequence[Feature]) -> list[list[int]]:
    """The inputs that each field sets: a message's words, a column's categories, or else one."""
    found: dict[object, list[int]] = {}
    for index, each in enumerate(inputs):
        key = ("words", each.column) if each.contains else each.group or index
        found.setdefault(key, []).append(index)
    return list(found.values())


@np.errstate(all="ignore")
def tried(*, model: str, name: str, values: Any, brief: bool) -> dict[str, Any]:
    """The request. `values` are the fields' texts, or strokes. A `brief` answer has no working."""
    results, pad = _unpacked(model)
    inputs = results.features
    x: Any = pad.pixels(values) if pad else [0] * len(inputs)
    for place, own in enumerate([] if pad else fields(inputs)):
        try:
            for index in own:
                x[index] = _read(values[place], inputs[index], index)
        except ValueError:
            return {"fault": "number", "field": place}
    try:
        case = worked(results, in_arithmetic(results.network, x))
    except SpecError:  # a feature, such as log(x), has no value there
        return {"fault": "undefined"}
    if not all(finite(each.z) for each in case.passes):
        return {"fault": "undefined"}
    if len(values) == 1 and inputs[0].contains:
        case = replace(case, message=one_line(values[0]) or None)
    return {"shown": parts(results, pad, case, name, tr("Your case"), brief=brief)}


def _read(text: str, feature: Feature, index: int) -> Fraction:
    if feature.contains:
        return Fraction(*holds([folded(text)], feature.contains))
    return Fraction(text == str(index)) if feature.group else as_typed(text.strip() or "0")


def parts(
    results: Results, pad: Pad | None, case: Case, name: str, title: str, *, brief: bool = False
) -> dict[str, Markup]:
    """`name` keeps the SVG's ids apart from the page's others."""
    network = results.network
    badge = class_badge(answer(results, network, case.passes[-1]), case.verdict)
    shown = {
        "inputs": _pixels(pad, case.x) if pad else _words(results, case.x),
        "answer": html(tr("The prediction is {answer}.", answer=badge)),
        "sums": _bars(results, case, name),
    }
    if not brief:
        with naming_case():
            inputs = None if pad else aside(given(results, case))
            shown["working"] = card(title, inputs, working(results, case, network))
    return shown


def _words(results: Results, x: Array) -> Markup:
    words = [
        tag("li", equals(feature_label(each), value), class_=classes(bool(value) and "pc-found"))
        for each, value in zip(results.features, x, strict=True)
        if each.contains
    ]
    return tag("ul", words, aria_label=tr("Inputs")) if words else Markup()


def _pixels(pad: Pad, x: Array) -> Markup:
    rows, columns = pad.shape
    shares = np.clip((x.astype(float) - pad.paper) / (pad.ink - pad.paper), 0, 1)
    cells = (
        tag("i", show(value).text * (columns <= _MOST_NUMBERED), style=f"--pc-share:{share:.2f}")
        for value, share in zip(x.tolist(), shares.tolist(), strict=True)
    )
    alt = tr("The inputs, as {rows} by {columns} pixels.", rows=rows, columns=columns)
    return tag("div", cells, role="img", aria_label=alt)


def _bars(results: Results, case: Case, name: str) -> Markup:
    """The sum of each class, or else the parts of the one sum."""
    network, z = results.network, case.passes[-1].z
    if len(z) == len(results.classes):
        best = sorted(np.argsort(-z, kind="stable")[:_MOST_CLASSES])
        names, values = [results.classes[k] for k in best], list(z[best])
        bars, caption = Bars(names, values), tr("Each class's sum. The largest wins.")
        chart = bars.chart(bars.signed(values))
    else:
        view = ContributionBars(results, [(network, case.x)])
        names, values = view.names, view.values(network, case.x)[:-1]
        chart = view.chart(view.marks(network, case.x))
        caption = tr("The parts that add up to {sum}.", sum=view.neuron.sum)
    alt = listed(map(labelled, names, map(str, map(show, values))), 14)
    drawing = svg.inline(svg.draw(chart), name, alt)
    return tag("figure", drawing, tag("figcaption", caption), class_="pc-figure")
