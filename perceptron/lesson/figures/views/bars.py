"""Named bars from zero, and what each input adds to z as such bars."""

from collections.abc import Iterable, Sequence

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.experiment.analysis.metrics import contributions
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import weight_labels
from perceptron.lesson.explain.neurons import Neuron
from perceptron.lesson.explain.numbers import show
from perceptron.lesson.figures.geometry import rectangle
from perceptron.lesson.figures.lettering import text_width, widest
from perceptron.lesson.figures.marks import Chart, Fill, Label, Mark, Stroke

_MOST_BARS = 12
_ROW, _TOP = 33, 4


class Bars:
    def __init__(self, names: Sequence[str], extremes: Iterable[Number], below: float = 4) -> None:
        numbers = [0, *extremes]
        self.rows, self.low, self.high = names, float(min(numbers)), float(max(numbers))
        room = max(68, *(text_width(str(show(number))) for number in numbers))  # for the values
        self.left, self.right = widest(names, 165) + 14, style.WIDTH - room - 14
        self.bottom, self.below = _TOP + _ROW * len(names), below

    def at(self, value: Number) -> float:
        share = (float(value) - self.low) / (self.high - self.low or 1)
        return self.left + min(max(share, 0), 1) * (self.right - self.left)

    def bars(self, values: dict[int, Number], colour: str) -> Fill:
        spans = [(self.at(0), self.at(value), _middle(row)) for row, value in values.items()]
        return Fill([rectangle(a, y - 9, b, y + 9) for a, b, y in spans], colour=colour)

    def signed(self, values: Iterable[Number]) -> list[Mark]:
        rows = dict(enumerate(values))
        return [
            self.bars({row: value for row, value in rows.items() if value > 0}, "blue"),
            self.bars({row: value for row, value in rows.items() if value < 0}, "red"),
            *(self.value(row, str(show(value))) for row, value in rows.items()),
        ]

    def value(self, row: int, text: str, bold: bool = False) -> Label:
        return Label(style.WIDTH - 2, _middle(row), text, "right", bold=bold)

    def chart(self, marks: Sequence[Mark]) -> Chart:
        rules = [[(0, y), (style.WIDTH, y)] for y in range(_TOP + _ROW, self.bottom, _ROW)]
        zero, end = [(self.at(0), _TOP), (self.at(0), self.bottom)], self.left - 10
        lines = Stroke(rules, 1, colour="grid", layer=0), Stroke([zero], 1, colour="muted")
        names = (Label(end, _middle(n), it, "right", style.SMALL) for n, it in enumerate(self.rows))
        words = (line for name in names for line in name.within(end - 2))
        return Chart(self.bottom + self.below, [*lines, *words], marks)


class ContributionBars(Bars):
    """For the output neuron with the largest sum on the first of `extremes`."""

    def __init__(self, results: Results, extremes: Sequence[tuple[Network, Array]]) -> None:
        network, x = extremes[0]
        top, labels = network.work(x)[-1], weight_labels(results)
        self.neuron = neuron = Neuron(network, len(network.hidden), int(top.z.argmax()))
        self.sources = contributions(network, neuron.depth, neuron.index, top.x, _MOST_BARS).sources
        self.has_bias = any(each.top.bias is not None for each, _ in extremes)
        decides = network.activation.labels and network.outputs == 1
        self.has_threshold = decides and any(each.has_threshold for each, _ in extremes)
        self.names = [str(neuron.input(i)) if neuron.depth else labels[i] for i in self.sources]
        if others := len(top.x) - len(self.sources):
            self.names.append(tr("The other {count}", count=others))
        self.names += [tr("Bias")] if self.has_bias else []
        values = [v for each, x in extremes for v in (*self.values(each, x), each.threshold)]
        total = tr("Total, {sum}", sum=neuron.sum)
        super().__init__([*self.names, total], values, 26 if self.has_threshold else 4)

    def values(self, network: Network, x: Array) -> list[Number]:
        """One for each name, then z."""
        top, index = network.work(x)[-1], self.neuron.index
        split = contributions(network, self.neuron.depth, index, top.x, len(top.x))
        named = split.products[self.sources]
        rest = [split.products.sum() - named.sum()] if len(named) < len(top.x) else []
        return [*named, *rest, *([split.bias or 0] if self.has_bias else []), top.z[index]]

    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        assert x is not None
        *parts, z = self.values(network, x)
        total = self.bars({len(parts): z}, "ink"), self.value(len(parts), str(show(z)), bold=True)
        marks = [*self.signed(parts), *total]
        if self.has_threshold:
            at, bottom = self.at(network.threshold), self.bottom
            marks.append(Stroke([[(at, bottom - _ROW), (at, bottom + 4)]], 2.5, colour="amber"))
            text = tr("threshold {number}", number=show(network.threshold))
            marks.append(Label(at, bottom + 14, text, size=style.SMALL, colour="amber"))
        return marks


def _middle(row: int) -> float:
    return _TOP + _ROW * (row + 0.5)
