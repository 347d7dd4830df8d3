"""One neuron: its inputs, their weights, the sum, the activation and the output."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import activation_label, class_name, is_named, weight_labels
from perceptron.lesson.explain.neurons import Neuron
from perceptron.lesson.explain.notation import THETA, Y_HAT, B, Symbol, W, X, Z
from perceptron.lesson.explain.numbers import rounded, show
from perceptron.lesson.explain.quantities import key
from perceptron.lesson.figures.geometry import rectangle
from perceptron.lesson.figures.lettering import fitted, widest
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Stroke, arrow

MOST_ROWS = 12
_ROW, _NODE, _SUM = 46, 15, 23


def shown_rows(count: int, most: int) -> list[int | None]:
    """All of them, or the first few and the last with None for the gap."""
    return list(range(count)) if count <= most else [*range(most // 2), None, count - 1]


def input_names(results: Results) -> list[str]:
    """What is written beside each input's node: nothing, if its symbol says it all."""
    pairs = zip(results.as_seen.features, weight_labels(results), strict=True)
    if results.feature_space:
        return ["" if kernel_of(results.network) else label for _, label in pairs]
    return [label if is_named(feature) else "" for feature, label in pairs]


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
        self.classes, self.network, self.symbols = results.classes, network, symbols
        self.bias, neuron = None if network.top.bias is None else bias, Neuron(network, 0, 0)
        self.names = [""] * 4 if symbols else input_names(results)
        rows = [0, 1, None, 3] if symbols else shown_rows(len(self.names), MOST_ROWS)
        count = len(rows) + (self.bias == "input")
        self.middle = max(_ROW * count + 4, 150) / 2
        self.ys = self.middle + _ROW * (np.arange(count) - (count - 1) / 2)
        self.gaps = [y for i, y in zip(rows, self.ys, strict=False) if i is None]
        self.rows = [
            (i, y, W.sub("12 n"[i]), X.sub("12 n"[i]))
            if symbols
            else (i, y, neuron.weight(i), neuron.input(i))
            for i, y in zip(rows, self.ys, strict=False)
            if i is not None
        ]
        self.name_width = widest((self.names[i] for i, *_ in self.rows), 116)
        # From left to right: the inputs, the bend in their edges, the sum and the output.
        self.start = self.name_width + 23 + (116 - self.name_width) / 4
        self.bend, self.sum = self.start + 100, max(self.start + 158, 250)
        self.end = min(style.WIDTH - 18, self.sum + 150)
        self.icon = (self.sum + self.end) / 2 + 3

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        left, middle, right = self.start + _NODE + 5, self.middle, self.end + _NODE + 1
        passes = [] if x is None else network.work(x)
        marks: list[Mark] = []
        for i, y, weight, source in self.rows:
            value = 0 if self.symbols else network.top.weights[0, i]
            marks.append(self._number(left, y - 10, weight, value))
            for top in passes:
                marks.append(Stroke([self._edge(y)] if top.x[i] else [], 3.2, colour="blue"))
                marks.append(self._number(left, y + 11, source, top.x[i], colour="blue"))
        if self.bias:
            at = (left, self.ys[-1] - 10) if self.bias == "input" else (self.sum - 8, middle - 50)
            bias = 0 if network.top.bias is None else network.top.bias[0]
            marks.append(self._number(at[0], at[1], B, bias))
        theta = self._number(self.icon, middle + 30, THETA, network.threshold, colour="amber")
        marks.append(replace(theta, text=theta.text * network.has_threshold, align="center"))
        for top in passes:
            z, y_hat = labelled(Z, top.z[0]), labelled(Y_HAT, top.output[0])
            marks.append(Label(self.sum - 8, middle + 48, z, "left", bold=True, quantity=key(Z)))
            marks.append(Label(right, middle - 48, y_hat, "right", bold=True, quantity=key(Y_HAT)))
            if self.classes:
                name = class_name(self.classes, network.classify(top.z[np.newaxis])[0])
                marks.append(Label(right, middle - 66, fitted(name, 135), "right", bold=True))
        return marks

    def chart(self, marks: Sequence[Mark]) -> Chart:
        y, icon, activation = self.middle, self.icon, self.network.top.activation
        still: list[Mark] = [Label(self.start, gap, "⋮", colour="muted") for gap in self.gaps]
        for i, row_y, weight, source in self.rows:
            still += self._input(str(source), self.names[i], row_y, "blue", weight, source)
        if self.bias == "input":
            constant = str(rounded(self.network.bias_input, 2))
            name = tr("Constant") if self.name_width > 60 else ""
            still += self._input(constant, name, self.ys[-1], "muted", B, X.sub(0))
        elif self.bias:
            still += arrow((self.sum, y - 42), (self.sum, y - _SUM - 1), colour="muted", width=1.4)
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
        return Chart(2 * y, still, marks)

    def _number(self, x: float, y: float, symbol: Symbol, value: Number, **look: Any) -> Label:
        text = str(symbol) if self.symbols else labelled(symbol, value)
        return Label(x, y, text, "left", style.SMALL, quantity=key(symbol), **look)

    def _input(
        self, text: str, name: str, y: float, colour: str, weight: Symbol, source: Symbol
    ) -> list[Mark]:
        return [
            Stroke([self._edge(y)], 1.4, colour="muted", layer=2, quantity=key(weight)),
            Disc(self.start, y, _NODE, colour=colour, quantity=key(source)),
            Label(self.start, y - 1, text, size=style.TEXT if len(text) < 4 else 10),
            *Label(self.start - _NODE - 6, y, name, "right", style.SMALL).within(
                self.name_width + 1
            ),
        ]

    def _edge(self, y: float) -> list[tuple[float, float]]:
        return [(self.start, y), (self.bend, y), (self.sum, self.middle)]
