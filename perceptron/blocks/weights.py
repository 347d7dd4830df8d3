from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.blocks.block import FigureBlock
from perceptron.faults import SpecError
from perceptron.render.figures.bars import Bars
from perceptron.render.numbers import show
from perceptron.render.parts import Figure, Part
from perceptron.render.symbols import input_labels, neurons
from perceptron.render.text import cited, listed
from perceptron.results.results import Results
from perceptron.results.shares import influence
from perceptron.spec.scalars import Whole, at_most

_MOST_NEURONS = 4


class Weights(FigureBlock):
    """The weights by name, ranked by how much each matters."""

    top: Annotated[Whole, at_most(limits.BARS)] = Field(12, ge=1, description="How many to show.")

    def check(self, results: Results) -> None:
        if results.network.hidden:
            cause = "Behind a hidden layer, no one weight says what an input does."
            raise SpecError((), f"{cause} Use `diagram`.")

    def render(self, results: Results) -> Iterator[Part]:
        (weights, scaled), labels = influence(results), input_labels(results)
        for neuron in neurons(results.network, 0)[:_MOST_NEURONS]:
            own = weights[neuron.index]
            ranked = np.argsort(-abs(own), kind="stable")[: self.top]
            bars = Bars([labels[i] for i in ranked], own[ranked])
            if results.classes:
                towards = results.classes[neuron.index if len(weights) > 1 else 1]
                caption = (
                    f"Bars to the right count towards {cited(towards)}, and to the left against."
                )
            else:
                caption = f"Bars to the right raise {results.spec.output or neuron.output}."
            if not neuron.index and scaled:
                caption += (
                    " Each is a weight times its input's standard deviation, so that inputs in "
                    "different units can be compared."
                )
            if not neuron.index and len(own) > self.top:
                caption += f" These are the largest {self.top} of {len(own):,}."
            if not neuron.index and len(weights) > _MOST_NEURONS:
                caption += f" The first {_MOST_NEURONS} of {len(weights)} neurons are shown."
            alt = f"Ranked bars: {listed(f'{labels[i]} {show(own[i])}' for i in ranked)}."
            yield Figure(bars.chart(bars.signed(list(own[ranked]))), caption, alt)
