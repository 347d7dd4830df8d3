"""Diagrams: of one neuron, of several or several layers, and of a step of training on them."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise, product
from math import dist
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.engine.trace import Step
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.algebra import Expression
from perceptron.lesson.explain.cards import Stage
from perceptron.lesson.explain.names import (
    activation_label,
    class_name,
    is_named,
    key,
    weight_labels,
)
from perceptron.lesson.explain.neurons import Neuron
from perceptron.lesson.explain.notation import THETA, Y_HAT, B, Symbol, W, X, Z
from perceptron.lesson.explain.numbers import brief, rounded, show
from perceptron.lesson.figures.geometry import arrowhead, overlaps, rectangle
from perceptron.lesson.figures.lettering import fitted, text_width, widest
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Stroke, arrow, dots
from perceptron.lesson.figures.plot import with_legend

MOST_ROWS = 12
_MOST_NODES, _MOST_COLUMNS = 8, 7
_ROW, _NODE, _SUM = 46, 16, 23
_CLEAR, _LINE = 28, 16  # from a node to its nearest number, and between its numbers
_WIDEST_NAME, _WIDEST_VALUE = 88, 96
_LONGEST = 9  # characters in a number on an edge
_SLIDES = np.array(sorted(np.linspace(-0.5, 0.5, 51), key=abs))  # shares of an edge, least first

Place = tuple[int, int, int]  # of a weight: its layer, its neuron and its input
Values = Mapping[Expression, Number]
Weights = Mapping[Place, float]


def _shown_rows(count: int, most: int) -> list[int | None]:
    """All of them, or the first few and the last with None for the gap."""
    return list(range(count)) if count <= most else [*range(most // 2), None, count - 1]


def _input_names(results: Results) -> list[str]:
    """What is written beside each input's node: nothing, if its symbol says it all."""
    pairs = zip(results.as_seen.features, weight_labels(results), strict=True)
    if results.feature_space:
        return ["" if kernel_of(results.network) else label for _, label in pairs]
    return [label if is_named(feature) else "" for feature, label in pairs]


def _labelled(symbol: Symbol, value: Number, longest: int = 7) -> str:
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
        self.names = [""] * 4 if symbols else _input_names(results)
        rows = [0, 1, None, 3] if symbols else _shown_rows(len(self.names), MOST_ROWS)
        count = len(rows) + (self.bias == "input")
        self.middle = max(_ROW * count + 4, 150) / 2
        self.ys = self.middle + _ROW * (np.arange(count) - (count - 1) / 2)
        self.gaps = [y for i, y in zip(rows, self.ys, strict=False) if i is None]
        weight = (lambda i: W.sub("12 n"[i])) if symbols else neuron.weight
        source = (lambda i: X.sub("12 n"[i])) if symbols else neuron.input
        places = zip(rows, self.ys, strict=False)
        self.rows = [(i, y, weight(i), source(i)) for i, y in places if i is not None]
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
            z, y_hat = _labelled(Z, top.z[0]), _labelled(Y_HAT, top.output[0])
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
        text = str(symbol) if self.symbols else _labelled(symbol, value)
        return Label(x, y, text, "left", style.SMALL, quantity=key(symbol), **look)

    def _input(
        self, text: str, name: str, y: float, colour: str, weight: Symbol, source: Symbol
    ) -> Iterator[Mark]:
        x = self.start
        yield Stroke([self._edge(y)], 1.4, colour="muted", layer=2, quantity=key(weight))
        yield Disc(x, y, _NODE, colour=colour, quantity=key(source))
        yield Label(x, y - 1, text, size=style.TEXT if len(text) < 4 else 10)
        yield from Label(x - _NODE - 6, y, name, "right", style.SMALL).within(self.name_width + 1)

    def _edge(self, y: float) -> list[tuple[float, float]]:
        return [(self.start, y), (self.bend, y), (self.sum, self.middle)]


class LayersDiagram:
    def __init__(
        self, results: Results, network: Network, symbols: bool = False, step: Step | None = None
    ) -> None:
        """Given a `step` of training, it leaves room for that step's numbers."""
        self.network, self.symbols, self.in_step = network, symbols, step is not None
        self.inputs = ["" if symbols else name for name in _input_names(results)]
        self.outputs = results.classes if network.outputs > 1 and not symbols else ()
        self.sizes = sizes = [len(self.inputs), *(len(layer.weights) for layer in network.layers)]
        columns = [_shown_rows(size, _MOST_NODES) for size in sizes]
        tallest, edges = max(map(len, columns)), max(a * b for a, b in pairwise(sizes))
        # Numbers fit on the drawing only while it is small. The formula always has them.
        is_small = tallest <= (3 if step else 4) and len(sizes) <= 3 and edges <= 6
        networks = (step.before, step.after) if step else (network,)
        self.numbered = is_small and not symbols and all(map(_has_short_numbers, networks))
        has_thresholds = any(Neuron(network, d, 0).theta for d in range(len(network.layers)))
        lines = 1 + self.in_step + self.numbered * (1 + has_thresholds)  # of numbers at a node
        pitch = 104 if self.numbered else 76 if self.in_step else 46
        self.height = pitch * (tallest - 1) + (64 + 2 * _LINE * lines if lines > 1 else 66)
        left = max(widest(self.inputs, _WIDEST_NAME) + 26, 36)
        right = style.WIDTH - max(widest(self.outputs, _WIDEST_NAME) + 26, 46)
        self.xs = np.linspace(left, right, len(sizes))
        self.radius = min(_NODE, (right - left) / len(sizes) / 2.2)
        self.places: list[dict[int, Array]] = []
        self.gaps: list[Mark] = []
        for x, column in zip(self.xs, columns, strict=True):
            ys = 11 + self.height / 2 + pitch * (np.arange(len(column)) - (len(column) - 1) / 2)
            rows = dict(zip(column, ys, strict=True))
            self.places.append({i: np.array([x, y]) for i, y in rows.items() if i is not None})
            self.gaps += [Label(x, rows[None], "⋮", colour="muted")] if None in rows else []
        self.nodes = [(column, node) for column, own in enumerate(self.places) for node in own]

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        values: dict[Expression, Number] = {}
        if x is not None and self.numbered:
            passes = network.work(x)
            last = passes[-1].z if network.activation.picks_winner else passes[-1].output
            for column, own in enumerate([*(done.x for done in passes), last]):
                values |= {self._symbol(column, node): value for node, value in enumerate(own)}
        return self.numbers(network, values)

    def numbers(self, network: Network, values: Values) -> list[Mark]:
        """The weights, and those of the `values` that belong to a node, if there is room."""
        has_room = self.numbered or self.xs[1] - self.xs[0] >= _WIDEST_VALUE
        words = [w for at in self.nodes if has_room for w in self._words(network, *at, values)]
        marks: list[Mark] = []
        nodes = (self.places[column][node] for column, node in self.nodes)
        taken = [word.box for word in words] + [(*(at - _NODE), *(at + _NODE)) for at in nodes]
        for depth, layer in enumerate(network.layers):
            weights = {place: layer.weights[place[1:]] for place in self.drawn(depth)}
            marks += self._edges(weights)
            marks += self._weights(depth, weights, taken) if self.numbered else ()
        return [*marks, *words]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        # Unseen, until a number gives one an outline.
        weights = (each for depth in range(len(self.sizes)) for each in self.drawn(depth))
        still: list[Mark] = [Fill(self.paths([it]), 0, quantity=self._key(it)) for it in weights]
        headings = [tr("inputs"), *(activation_label(it.activation) for it in self.network.layers)]
        if len(headings) <= _MOST_COLUMNS:
            pairs = zip(self.xs, headings, strict=True)
            still += [Label(x, 10, text, size=style.SMALL, colour="muted") for x, text in pairs]
        still += [*self.gaps, *(mark for at in self.nodes for mark in self._node(*at))]
        return with_legend(Chart(self.height + 14, still, marks))

    def lit(self, paths: list[list[Array]], depth: int, neurons: Container[int]) -> list[Mark]:
        """A broad band under these edges, and round these neurons of a layer."""
        nodes = [place for k, place in self.places[depth + 1].items() if k in neurons]
        band = Stroke(paths, 10, opacity=0.35, colour="amber", layer=2)
        return [band, dots(nodes, 2 * self.radius + 12, opacity=0.35, colour="amber", layer=2)]

    def paths(self, weights: Iterable[Place]) -> list[list[Array]]:
        """The edges of those that are drawn, from the inputs' side."""
        return [
            [self.places[depth][source], self.places[depth + 1][neuron]]
            for depth, neuron, source in weights
            if source in self.places[depth] and neuron in self.places[depth + 1]
        ]

    def _node(self, column: int, node: int) -> Iterator[Mark]:
        (x, y), symbol = self.places[column][node], self._symbol(column, node)
        own, hidden = Neuron(self.network, max(column - 1, 0), node), 0 < column < len(self.xs) - 1
        held = (own.sum, own.output, own.delta, own.bias, own.theta) if column else (symbol,)
        colour = "purple" if hidden else "ink" if column else "blue"
        yield Disc(x, y, self.radius, colour=colour, quantity=key(*filter(None, held)))
        if self.radius == _NODE:
            yield Label(x, y - 1, str(symbol), size=14 if len(str(symbol)) < 4 else 10)
        if names := () if hidden else self.outputs if column else self.inputs:
            name = Label(x + 22, y, names[node], "left", style.SMALL)
            name = name if column else replace(name, x=x - 22, align="right")
            yield from name.within(widest(names, _WIDEST_NAME) + 1)

    def _edges(self, weights: Weights) -> Iterator[Mark]:
        zeros = self.paths(place for place, w in weights.items() if not w)
        yield Stroke(zeros, 1, colour="muted" if self.symbols else "grid")
        half_largest = max(map(abs, weights.values())) / 2
        signs = (1, "blue", (), tr("Positive weight")), (-1, "red", (5, 3), tr("Negative weight"))
        for (strong, width), (sign, colour, dash, name) in product(enumerate((1.1, 2.4)), signs):
            own = (place for place, w in weights.items() if sign * w > 0)
            paths = self.paths(p for p in own if (abs(weights[p]) > half_largest) == strong)
            yield Stroke(paths, width, dash, colour=colour, key=name if paths else None)

    def _weights(self, depth: int, weights: Weights, taken: list[Any]) -> Iterator[Mark]:
        """Each slides along its edge until it is clear of the boxes `taken`, and joins them."""
        # Every edge has its number at the same end: the one where the edges lie further apart.
        starts, ends = len(self.places[depth]), len(self.places[depth + 1])
        share = 0.5 if min(starts, ends) == 1 else 0.74 if ends > starts else 0.39
        shares = (share + _SLIDES)[abs(share + _SLIDES - 0.5) < 0.3]
        digits = 4 if self.in_step else 3  # a step may be very small
        for place, (start, end) in zip(weights, self.paths(weights), strict=True):
            text = str(brief(weights[place], digits))
            label = Label(0, 0, text, size=style.SMALL, bold=True, quantity=self._key(place))
            centres = start + np.outer(shares, end - start)
            boxes = np.tile(centres, 2) + np.add(label.box, (-3, 0, 3, 0))
            best = overlaps(boxes, np.reshape(taken, (-1, 4))).sum(axis=1).argmin()
            taken.append(tuple(boxes[best]))
            # In a box, or the edge that runs up to it would read as a minus sign.
            yield Fill([rectangle(*boxes[best])], colour="paper", layer=6)
            yield Stroke([rectangle(*boxes[best])], 0.8, colour="muted", layer=6)
            yield replace(label, x=centres[best, 0], y=centres[best, 1])

    def _words(self, network: Network, column: int, node: int, values: Values) -> Iterator[Label]:
        """Those that a node has of a value, a bias, a threshold and a δ."""
        own, symbol = Neuron(network, max(column - 1, 0), node), self._symbol(column, node)
        stack = [(symbol, values[symbol], "blue")] if symbol in values else []
        if column and self.numbered and own.layer.bias is not None:
            stack.append((own.bias, own.layer.bias[node], "muted"))
        if column and self.numbered and own.theta:
            stack.append((own.theta, own.threshold, "muted"))
        if column and own.delta in values:
            stack.append((own.delta, values[own.delta], "teal"))
        # A column's first and last nodes have their numbers on the side where no edges run.
        # Any other has its value above it, and the rest below.
        (x, y), last = self.places[column][node], self.sizes[column] - 1
        above = ({0: len(stack), last: 0} if last else {}).get(node, symbol in values)
        for line, (symbol, value, colour) in enumerate(stack, -above):
            text = _labelled(symbol, value, _LONGEST if self.in_step and len(self.xs) <= 3 else 7)
            half, down = text_width(text, style.SMALL) / 2, _CLEAR if line >= 0 else _LINE - _CLEAR
            at = min(max(x, half), style.WIDTH - half), y + _LINE * line + down
            yield Label(*at, text, size=style.SMALL, colour=colour, quantity=key(symbol))

    def drawn(self, depth: int) -> list[Place]:
        """The weights of a layer that have an edge. Past the last layer there are none."""
        return [(depth, j, i) for i, j in product(*[*self.places, {}][depth:][:2])]

    def _key(self, weight: Place) -> str:
        return key(Neuron(self.network, *weight[:2]).weight(weight[2]))

    def _symbol(self, column: int, node: int) -> Symbol:
        if not column:
            return Neuron(self.network, 0, 0).input(node)
        neuron = Neuron(self.network, column - 1, node)
        return neuron.sum if neuron.activation.picks_winner else neuron.output


def _has_short_numbers(network: Network) -> bool:
    arrays = (it for own in network.layers for it in (own.weights, own.bias) if it is not None)
    return all(len(brief(n, 3).text) <= _LONGEST and abs(n) < 1e4 for it in arrays for n in it.flat)


class Flow:
    """The diagram at each stage of a step. Each number appears with its own worked line."""

    def __init__(
        self, results: Results, step: Step, stages: Sequence[Stage], moment: Callable[[int], str]
    ) -> None:
        """`moment` gives that of so many steps ago."""
        self.step, self.stages, self.moment = step, stages, moment
        self.diagram = LayersDiagram(results, step.before, step=step)
        first, x = Neuron(step.before, 0, 0), step.passes[0].x
        self.values = {symbol: n for stage in stages for symbol, n in stage.results.items()}
        self.values |= {first.input(i): x[i] for i in self.diagram.places[0]}
        opening = self.diagram.numbers(step.before, {})
        self.at_first = {mark.quantity: mark.text for mark in opening if isinstance(mark, Label)}

    def marks(self, place: int) -> list[Mark]:
        done, later = self.stages[: place + 1], self.stages[place + 1 :]
        # The layers move from the output back, so the old weights are those of the first few.
        before, after = self.step.before, self.step.after
        kept = min((s.depth for s in done if s.phase == "update"), default=len(before.layers))
        moved = after.layers[kept:]
        network = replace(after if moved else before, layers=(*before.layers[:kept], *moved))
        old = {
            key(symbol)
            for depth in range(kept)
            for _, k, i in self.diagram.drawn(depth)
            for own in [Neuron(before, depth, k)]
            for symbol in filter(None, (own.weight(i), own.bias, own.theta))
        }
        to_come = {key(symbol): s.phase for s in later for symbol in s.results}
        marks = self._under_way(done[-1])
        for mark in self.diagram.numbers(network, self.values):
            if isinstance(mark, Label):
                own, text, ago = mark.quantity, mark.text, int(mark.quantity in old)
                if to_come.get(own) == "update":
                    text, ago = self.at_first[own], 1
                elif own in to_come:  # blank, and not left out, so that the others stay put
                    text = ""
                mark = replace(mark, text=text, quantity=own + self.moment(ago))
            marks.append(mark)
        return marks

    def _under_way(self, stage: Stage) -> list[Mark]:
        """The stage's neurons, and the edges that bring them their numbers."""
        view, depth = self.diagram, stage.depth
        if stage.phase == "backwards":
            edges = [edge for edge in view.drawn(depth + 1) if edge[2] in stage.neurons]
            paths = [path[::-1] for path in view.paths(edges)]
        else:
            paths = view.paths(edge for edge in view.drawn(depth) if edge[1] in stage.neurons)
        flowing = [] if stage.phase == "update" else paths
        heads = [arrowhead(a, b + (a - b) * view.radius / dist(a, b), 13) for a, b in flowing]
        # The band comes first, where the stylesheet finds it.
        return [*view.lit(paths, depth, stage.neurons), Fill(heads, colour="amber", layer=4)]
