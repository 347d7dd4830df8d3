"""One neuron: its inputs, their weights, the sum, the activation and the output."""

from collections.abc import Sequence

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import (
    activation_label,
    class_name,
    feature_label,
    in_feature_space,
    is_named,
)
from perceptron.lesson.explain.neurons import Neuron
from perceptron.lesson.explain.notation import THETA, Y_HAT, B, Symbol, W, X, Z
from perceptron.lesson.explain.numbers import equals, rounded, show
from perceptron.lesson.explain.quantities import key
from perceptron.lesson.figures.marks import (
    Chart,
    Disc,
    Fill,
    Label,
    Mark,
    Stroke,
    arrow,
    fitted,
    paragraph,
    rectangle,
    widest,
)
from perceptron.read.data.dataset import Feature

MOST_ROWS = 12
_ROW, _NODE, _SUM = 46, 15, 23
_ANY_INPUTS = [0, 1, None, 2]  # x₁, x₂, a gap and xₙ


def shown_rows(count: int, most: int) -> list[int | None]:
    """All of them, or the first few and the last with None for the gap."""
    return list(range(count)) if count <= most else [*range(most // 2), None, count - 1]


def input_name(feature: Feature, network: Network) -> str:
    """What is written beside an input's node: nothing, if its symbol says it all."""
    return feature_label(feature) if is_named(feature) and not kernel_of(network) else ""


def labelled(symbol: Symbol, value: Number, longest: int = 7) -> str:
    """Short enough for an edge."""
    shown = show(value)
    shown = shown if len(shown.text) <= longest else rounded(value, 2, whole=6)
    return f"{symbol} {shown.relation} {shown.text}"


def activation_icon(name: str, x: float, y: float) -> list[Mark]:
    z = np.linspace(-3, 3, 13)
    if function := ACTIVATIONS[name].function:
        height = function(z * (2 if name == "sigmoid" else 1))
    else:
        z, height = np.array([-3, 0, 0, 3]), np.array([0, 0, 1, 1])
    shape = np.column_stack([x + z * 4, y + 10 - 20 * (height - height.min()) / np.ptp(height)])
    box = [rectangle(x - 18, y - 18, x + 18, y + 18)]
    return [Fill(box, colour="paper"), Stroke(box, 1.5), Stroke([shape], 2.2, colour="purple")]


class NeuronDiagram:
    def __init__(
        self, results: Results, network: Network, *, bias: str = "input", symbols: bool = False
    ) -> None:
        """`bias` is drawn as an `input` or `inside`. With `symbols` it is any n-input neuron."""
        results = in_feature_space(results) if results.feature_space else results
        self.results, self.network, self.symbols = results, network, symbols
        self.bias = None if network.top.bias is None else bias
        self.rows = _ANY_INPUTS if symbols else shown_rows(len(results.features), MOST_ROWS)
        self.names = {
            i: input_name(results.features[i], network)
            for i in self.rows
            if i is not None and not symbols
        }
        self.name_width = widest(self.names.values(), 116)
        # From left to right: the inputs, the bend in their edges, the sum and the output.
        self.start = self.name_width + 23 + (116 - self.name_width) / 4
        self.bend = self.start + 100
        self.sum = max(self.bend + 58, 250)
        self.end = min(style.WIDTH - 18, self.sum + 150)
        self.icon = (self.sum + self.end) / 2 + 3
        count = len(self.rows) + (self.bias == "input")
        self.height = max(_ROW * count + 4, 150)
        self.middle = self.height / 2
        self.ys = self.middle + _ROW * (np.arange(count) - (count - 1) / 2)

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        neuron, small = Neuron(network, 0, 0), style.SMALL
        left, weights = self.start + _NODE + 5, network.top.weights[0]
        marks: list[Mark] = []
        seen = None if x is None else network.work(x)[0].x
        for i, y in zip(self.rows, self.ys, strict=False):
            if i is None:
                continue
            text = _generic(W, i) if self.symbols else labelled(neuron.weight(i), weights[i])
            marks.append(Label(left, y - 10, text, "left", small, quantity=key(neuron.weight(i))))
            if seen is not None:
                marks.append(Stroke([self._edge(y)] if seen[i] else [], 3.2, colour="blue"))
                text, own = labelled(neuron.input(i), seen[i]), key(neuron.input(i))
                marks.append(Label(left, y + 11, text, "left", small, colour="blue", quantity=own))
        if self.bias:
            bias = 0 if network.top.bias is None else network.top.bias[0]
            text = str(B) if self.symbols else labelled(B, bias)
            inside = self.sum - 8, self.middle - 50
            across, down = (left, self.ys[-1] - 10) if self.bias == "input" else inside
            marks.append(Label(across, down, text, "left", small, quantity=key(B)))
        threshold = str(THETA) if self.symbols else equals(THETA, network.threshold)
        text = threshold if network.has_threshold else ""
        below = self.icon, self.middle + 30
        marks.append(Label(*below, text, size=small, colour="amber", quantity=key(THETA)))
        return marks + (self._outcome(network, x) if x is not None else [])

    def chart(self, marks: Sequence[Mark]) -> Chart:
        y, icon, neuron = self.middle, self.icon, Neuron(self.network, 0, 0)
        still: list[Mark] = []
        for i, row_y in zip(self.rows, self.ys, strict=False):
            if i is None:
                still.append(Label(self.start, row_y, "⋮", colour="muted"))
                continue
            symbol = _generic(X, i) if self.symbols else str(neuron.input(i))
            keys = key(neuron.weight(i)), key(neuron.input(i))
            still += self._input(symbol, self.names.get(i, ""), row_y, "blue", keys)
        if self.bias == "input":
            constant = str(rounded(self.network.bias_input, 2))
            name = tr("Constant") if self.name_width > 60 else ""
            still += self._input(constant, name, self.ys[-1], "muted", (key(B), key(X.sub(0))))
        elif self.bias:
            still += arrow((self.sum, y - 42), (self.sum, y - _SUM - 1), colour="muted", width=1.4)
        activation = self.network.top.activation
        sigma, size = (f"Σ + {B}", style.SMALL) if self.bias == "inside" else ("Σ", 21)
        still += [
            Disc(self.sum, y, _SUM, quantity=key(Z)),
            Label(self.sum, y, sigma, size=size),
            *arrow((self.sum + _SUM, y), (icon - 19, y), width=1.6),
            *activation_icon(activation, icon, y),
            Label(icon, y - 29, activation_label(activation), size=style.SMALL, colour="purple"),
            *arrow((icon + 19, y), (self.end - _NODE - 1, y), width=1.6),
            Disc(self.end, y, _NODE, quantity=key(Y_HAT)),
            Label(self.end, y - 1, str(Y_HAT)),
        ]
        return Chart(self.height, still, marks)

    def _outcome(self, network: Network, x: Array) -> list[Mark]:
        top, right = network.work(x)[-1], self.end + _NODE + 1
        z, y_hat = labelled(Z, top.z[0]), labelled(Y_HAT, top.output[0])
        marks: list[Mark] = [
            Label(self.sum - 8, self.middle + 48, z, "left", bold=True, quantity=key(Z)),
            Label(right, self.middle - 48, y_hat, "right", bold=True, quantity=key(Y_HAT)),
        ]
        if classes := self.results.classes:
            name = fitted(class_name(classes, network.classify(top.z[np.newaxis])[0]), 135)
            marks.append(Label(right, self.middle - 66, name, "right", bold=True))
        return marks

    def _input(
        self, symbol: str, name: str, y: float, colour: str, keys: tuple[str, str]
    ) -> list[Mark]:
        """`keys` are those of its weight and of itself."""
        right, width = self.start - _NODE - 6, self.name_width + 1
        return [
            Stroke([self._edge(y)], 1.4, colour="muted", layer=2, quantity=keys[0]),
            Disc(self.start, y, _NODE, colour=colour, quantity=keys[1]),
            Label(self.start, y - 1, symbol, size=style.TEXT if len(symbol) < 4 else 10),
            *(paragraph(right, y, name, width, align="right", size=style.SMALL) if name else ()),
        ]

    def _edge(self, y: float) -> list[tuple[float, float]]:
        return [(self.start, y), (self.bend, y), (self.sum, self.middle)]


def _generic(letter: Symbol, index: int) -> str:
    return str(letter.sub("12n"[index]))
