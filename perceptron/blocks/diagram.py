from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from perceptron.blocks.block import FigureBlock, find_case
from perceptron.engine.network import Network
from perceptron.faults import counted
from perceptron.render.figures.layers import LayersDiagram
from perceptron.render.figures.neuron import MOST_ROWS, NeuronDiagram
from perceptron.render.parts import Figure, Part
from perceptron.render.sentences import parameters
from perceptron.render.symbols import spoken
from perceptron.render.verdicts import verdict
from perceptron.results.results import Results
from perceptron.spec.scalars import AnyCase, Flag, Line


class Diagram(FigureBlock):
    """The neuron or network with its weights."""

    shorthand: ClassVar = "case"

    case: Line | None = Field(None, description="A case whose values go on the edges.")
    bias: Annotated[Literal["input", "inside"], AnyCase] = Field(
        "input", description="Draw the bias as the weight of a constant input, or inside the sum."
    )
    symbols: Flag = Field(False, description="Symbols only: one neuron is drawn with n inputs.")

    def check(self, results: Results) -> None:
        find_case(results, self.case)

    def render(self, results: Results) -> Iterator[Part]:
        network = results.network
        case = find_case(results, self.case) if self.case and not self.symbols else None
        view: NeuronDiagram | LayersDiagram
        if network.single:
            view = NeuronDiagram(results, network, bias=self.bias, symbols=self.symbols)
            caption = self._caption(network, view)
        else:
            view = LayersDiagram(results, network, symbols=self.symbols)
            caption = f"{parameters(network)}. Each line is one weight."
            if not self.symbols and not view.numbered:
                caption += " A thicker line is a larger weight."
        if case:
            lead, answer = verdict(network, case.passes[-1], results.classes, results.spec.output)
            caption = f"{spoken(case.name)}, on its way through. {lead} {answer}."
        alt = f"Diagram of a neuron with {counted(network.inputs, 'input')}, {parameters(network)}."
        if not network.single:
            alt = f"Diagram of a network: {parameters(network)}."
        elif self.symbols:
            alt = "Diagram of a neuron: n weighted inputs, their sum, an activation and the output."
        yield Figure(view.chart(view.marks(network, case.x if case else None)), caption, alt)

    def _caption(self, network: Network, view: NeuronDiagram) -> str:
        caption = "Each input is multiplied by its weight, and Σ adds up the products"
        caption += " and the bias." if view.bias == "inside" else "."
        if network.inputs == 1 and not self.symbols:
            caption = "The input is multiplied by its weight"
            caption += "." if network.top.bias is None else ", and Σ adds the bias."
        if view.bias == "input":
            caption += " The bias is one more weight, on an input that never changes."
        if network.inputs > MOST_ROWS and not self.symbols:
            caption += f" Only a few of the {network.inputs:,} inputs are drawn."
        return caption
