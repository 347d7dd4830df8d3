from collections.abc import Iterator
from typing import ClassVar

from pydantic import Field

from perceptron.blocks.block import FigureBlock, find_case
from perceptron.render.figures import bars
from perceptron.render.numbers import equals, show
from perceptron.render.parts import Figure, Part
from perceptron.render.symbols import spoken
from perceptron.render.text import cited, listed
from perceptron.results.results import Results
from perceptron.spec.scalars import Line


class Contributions(FigureBlock):
    """What each input and the bias add to z."""

    shorthand: ClassVar = "case"

    case: Line | None = Field(None, description="Omitted: the first case, or a row of the data.")

    def check(self, results: Results) -> None:
        find_case(results, self.case)

    def render(self, results: Results) -> Iterator[Part]:
        case, network = find_case(results, self.case), results.network
        view = bars.Contributions(results, [(network, case.x)])
        *parts, z = view.values(network, case.x)
        caption = f"{spoken(case.name)}: the parts that add up to {equals(view.neuron.sum, z)}."
        sizes = [abs(float(part)) for part in parts[: len(view.sources)]]
        if len(sizes) > 1 and sizes.count(max(sizes)) == 1:
            largest = sizes.index(max(sizes))
            caption += f" Of the inputs, {cited(view.names[largest])} counts for most."
        told = (f"{name} {show(part)}" for name, part in zip(view.names, parts, strict=True))
        alt = f"Bars for {listed(told, 14)}; in all {show(z)}."
        yield Figure(view.chart(view.marks(network, case.x)), caption, alt)
