"""One notation for every page.

Inputs are x, weights w, biases b, sums z and outputs ŷ. Hidden units are numbered on through the
layers, with sums a and outputs h; after them, the output layer has weights v and biases c.
"""

import re
from dataclasses import dataclass

from perceptron.data.dataset import Feature
from perceptron.engine.network import UNDECIDED, Layer, Network
from perceptron.render.numbers import subscript
from perceptron.results.results import Results
from perceptron.results.variations import Setting


@dataclass(frozen=True)
class Neuron:
    """One neuron's place in its network, and its symbols."""

    network: Network
    depth: int
    index: int

    @property
    def layer(self) -> Layer:
        return self.network.layers[self.depth]

    @property
    def is_output(self) -> bool:
        return self.depth == len(self.network.hidden)

    @property
    def sum(self) -> str:
        return self._named("z" if self.is_output else "a")

    @property
    def output(self) -> str:
        return self._named("ŷ" if self.is_output else "h")

    @property
    def target(self) -> str:
        return self._named("y")

    @property
    def bias(self) -> str:
        return self._named("c" if self.is_output and self.depth else "b")

    @property
    def delta(self) -> str:
        return self._named("δ" if self.is_output else "ε")

    def weight(self, source: int) -> str:
        letter = "v" if self.is_output and self.depth else "w"
        return self._named(letter, *self._source_number(source))

    def input(self, source: int) -> str:
        number = self._source_number(source)
        return ("h" if self.depth else "x") + (subscript(*number) if number else "")

    def _source_number(self, source: int) -> tuple[int, ...]:
        if not self.depth:
            return (source + 1,) if self.network.inputs > 1 or not self.network.single else ()
        return (self._units_before(self.depth - 1) + source + 1,)

    def _units_before(self, depth: int) -> int:
        return sum(len(layer.weights) for layer in self.network.layers[:depth])

    def _named(self, letter: str, *more: int) -> str:
        if not self.is_output:
            more = (self._units_before(self.depth) + self.index + 1, *more)
        elif self.network.outputs > 1:
            more = (self.index + 1, *more)
        return letter + (subscript(*more) if more else "")


def neurons(network: Network, depth: int) -> list[Neuron]:
    depth %= len(network.layers)
    return [Neuron(network, depth, index) for index in range(len(network.layers[depth].weights))]


def input_symbols(network: Network) -> list[str]:
    return [Neuron(network, 0, 0).input(source) for source in range(network.inputs)]


def is_named(feature: Feature) -> bool:
    """Whether an input has a name of its own, and not merely x or x2."""
    return not re.fullmatch(r"x\d*", feature.label)


def input_labels(results: Results) -> list[str]:
    symbols = input_symbols(results.network)
    return [
        feature.label if is_named(feature) else symbol
        for feature, symbol in zip(results.features, symbols, strict=True)
    ]


def setting_symbol(results: Results, setting: Setting) -> str:
    neuron = neurons(results.network, -1)[0]
    if setting.kind == "inputs":
        return input_symbols(results.network)[setting.index]
    return {"bias": neuron.bias, "threshold": "θ"}.get(setting.kind, neuron.weight(setting.index))


def setting_label(results: Results, setting: Setting) -> str:
    symbol = setting_symbol(results, setting)
    if setting.kind == "inputs":
        return input_labels(results)[setting.index]
    label = f"{'Weight' if setting.kind == 'weights' else setting.kind.capitalize()} {symbol}"
    if setting.kind == "weights" and not results.network.hidden and results.network.inputs > 1:
        feature = results.features[setting.index]
        if is_named(feature):
            label += f" ({feature.label})"
    return label


def class_name(classes: tuple[str, ...], verdict: int) -> str:
    return "undecided" if verdict == UNDECIDED else classes[verdict]


def spoken(name: str) -> str:
    """A key such as all_three, as a heading says it."""
    words = name.replace("_", " ").strip() or name
    return words[0].upper() + words[1:] if words.islower() and len(words) > 1 else words


def alternatives(results: Results) -> list[tuple[str, Results]]:
    """The experiment and each one under `compare`, with what the page calls them."""
    others = [(other.spec.label or spoken(name), other) for name, other in results.compare.items()]
    return [(results.spec.label or "This model", results), *others]
