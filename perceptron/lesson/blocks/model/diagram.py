"""Drawings of a neuron."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from pydantic import Field

from perceptron.engine.arrays import Array
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import grouped, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, OneOf, find_case
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain import style
from perceptron.lesson.explain.forward_pass import answer, verdict
from perceptron.lesson.explain.names import case_name, of_model, parameters
from perceptron.lesson.explain.notation import Y_HAT, X
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Stroke, arrow, at_moment
from perceptron.lesson.figures.views import diagrams
from perceptron.read.spec.scalars import Flag, Line

_BODY, _LEVEL = np.array([150.0, 92.0]), 262


class Diagram(FigureBlock):
    """The neuron or network with its weights."""

    shorthand = "case"

    case: Line | None = Field(None, description="A case whose values go on the edges.")
    bias: OneOf[Literal["input", "inside"]] = Field(
        "input", description="Draw the bias as the weight of a constant input, or inside the sum."
    )
    symbols: Flag = Field(False, description="Symbols only: one neuron is drawn with n inputs.")
    start: Flag = Field(False, description="With the weights from before training.")

    def check(self, results: Results) -> None:
        if self.case and self.start:
            raise SpecError(("start",), "A `case` is worked with the trained weights. Remove one.")
        if self.case:
            find_case(results, self.case)

    def render(self, results: Results) -> Outputs:
        network = results.start if self.start else results.network
        if self.symbols:  # so that no weight has a say, even in the thickness of a line
            network = network.map(lambda weights: np.zeros(weights.shape))
            network = replace(network, threshold=0) if network.learns_threshold else network
        case = find_case(results, self.case) if self.case and not self.symbols else None
        view: diagrams.NeuronDiagram | diagrams.LayersDiagram
        if network.single:
            view = diagrams.NeuronDiagram(results, network, bias=self.bias, symbols=self.symbols)
            caption = sentences(*self._notes(network, view))
            alt = tr("Diagram of a neuron: weighted inputs, their sum, an activation, an output.")
            if not self.symbols:
                alt = tr("Diagram of a neuron with {parameters}.", parameters=parameters(network))
        else:
            view = diagrams.LayersDiagram(results, network, self.symbols)
            sizes = " → ".join(map(grouped, view.sizes))
            alt = tr("Diagram of a network with layers of {sizes}.", sizes=sizes)
            layered = tr("Each neuron weighs the outputs of the layer before it.")
            caption = layered if network.hidden else ""
            if network.top.weights.any() and not view.numbered:
                caption = sentences(caption, tr("A thicker line is a larger weight."))
        if self.start:
            caption = sentences(caption, tr("These are the starting weights."))
        if case:
            top, name = case.passes[-1], case_name(results, case)
            said = verdict(results, network, top, answer(results, network, top))
            caption = sentences(tr("{case}, on its way through.", case=name), said)
        x = case.x if case else None
        chart = view.chart(view.marks(network, x))
        if not (self.symbols or self.start):  # the weights that calculations use
            places = at_moment(chart.marks, of_model(self.of))
            chart = replace(chart, marks=places, live=at_moment(chart.live, of_model(self.of, x)))
        yield figure(chart, caption, alt)

    def _notes(self, network: Network, view: diagrams.NeuronDiagram) -> Iterator[str]:
        if len(view.rows) > 1:
            yield tr("Each input is multiplied by its weight, and Σ adds up the products.")
        else:
            yield tr("The input is multiplied by its weight.")
        if kernel_of(network) and not self.symbols:
            yield tr("Under a kernel, the inputs are a case's likeness to each training example.")
        if view.bias == "input":
            yield tr("The bias is one more weight, on an input that never changes.")
        if len(view.names) > diagrams.MOST_ROWS:
            yield tr("Only a few of the {count} inputs are drawn.", count=len(view.names))


class Biology(FigureBlock):
    """A nerve cell above a perceptron, with the parts that answer to each other in one colour."""

    def render(self, results: Results) -> Outputs:
        caption = sentences(
            tr("Dendrites gather signals, the cell body combines them, and the axon sends one on."),
            tr("A perceptron borrows that outline and little else."),
        )
        alt = tr("A nerve cell, above a perceptron with inputs, a sum, a step and an output.")
        yield figure(Chart(352, [*_cell(), *_perceptron()]), caption, alt)


def _branches(start: Array, angle: float, length: float, depth: int) -> Iterator[tuple[Array, int]]:
    bend = np.radians(angle + np.linspace(-9, 9, 4) * (-1) ** depth)
    steps = np.column_stack([np.cos(bend), np.sin(bend)]) * length / 4
    path = np.vstack([start, start + np.cumsum(steps, axis=0)])
    yield path, depth
    for turn in (-26, 24) if depth else ():
        yield from _branches(path[-1], angle + turn, length * 0.55, depth - 1)


def _cell() -> list[Mark]:
    reaches = {128: 40, 163: 60, 197: 58, 234: 42}
    dendrites = [b for angle, reach in reaches.items() for b in _branches(_BODY, angle, reach, 2)]
    x = np.linspace(_BODY[0], 350, 41)
    axon = np.column_stack([x, _BODY[1] + 7 * np.sin((x - x[0]) / 32)])
    terminals = [b for angle in (-42, 0, 42) for b in _branches(axon[-1], angle, 34, 1)]
    turn = np.linspace(0, 2 * np.pi, 49)
    outline = np.column_stack([np.cos(turn), np.sin(turn)]) * (27 + 2.5 * np.cos(5 * turn))[:, None]
    return [
        *(Stroke([p], 1.4 + 1.7 * depth, colour="blue", layer=0) for p, depth in dendrites),
        *(Stroke([p], 1.8 + 1.2 * depth, colour="green", layer=0) for p, depth in terminals),
        Stroke([axon], 3.5, colour="purple", layer=0),
        Stroke([axon[i : i + 5] for i in range(9, 36, 8)], 11, colour="purple"),
        Fill([_BODY + outline], colour="paper"),
        Stroke([_BODY + outline], 2.5),
        Disc(_BODY[0], _BODY[1], 7, colour="muted"),
        Label(42, 158, tr("Dendrites"), colour="blue", bold=True),
        Label(192, 138, tr("Cell body"), bold=True),
        Label(268, 62, tr("Axon"), colour="purple", bold=True),
        Label(392, 158, tr("Terminals"), colour="green", bold=True),
    ]


def _perceptron() -> Iterator[Mark]:
    yield Stroke([[(0, 188), (style.WIDTH, 188)]], 1, colour="grid")
    for number, y in enumerate((_LEVEL - 40, _LEVEL, _LEVEL + 40), start=1):
        yield Stroke([[(42, y), (150, _LEVEL)]], colour="blue")
        yield from (Disc(42, y, 15, colour="blue"), Label(42, y - 1, str(X.sub(number))))
    yield from (Disc(150, _LEVEL, 26, 2.5), Label(150, _LEVEL, "Σ", size=21))
    yield from arrow((176, _LEVEL), (249, _LEVEL), colour="purple")
    yield from diagrams.activation_icon("step", 268, _LEVEL)
    yield from arrow((287, _LEVEL), (375, _LEVEL), colour="purple")
    yield from (Disc(392, _LEVEL, 15, colour="green"), Label(392, _LEVEL - 1, str(Y_HAT)))
    yield Label(42, 336, tr("Inputs"), colour="blue", bold=True)
    yield Label(150, 336, tr("Weighted sum"), bold=True)
    yield Label(268, 336, tr("Fire or not"), colour="purple", bold=True)
    yield Label(392, 336, tr("Output"), colour="green", bold=True)
