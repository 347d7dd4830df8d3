"""How much each input matters: in the model, and in one case."""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
from pydantic import Field

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.contributions import influence
from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import cited, listed, sentences, tr
from perceptron.lesson.blocks.block import FigureBlock, find_case
from perceptron.lesson.blocks.evaluation.images import has_pixel_weights, weight_pictures
from perceptron.lesson.blocks.output import Outputs, figure
from perceptron.lesson.explain.names import case_name, mentioned, output_label, weight_labels
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.figures.views.bars import Bars, ContributionBars
from perceptron.read.spec.scalars import Line, Whole, at_most

_MOST_NEURONS = 4


class Weights(FigureBlock):
    """The weights by name, ranked by how much each matters. Those of pixels make a picture."""

    top: Annotated[Whole, at_most(limits.BARS)] = Field(
        12, ge=1, description="How many to show. Given this, pixels get bars too."
    )

    def check(self, results: Results) -> None:
        if results.network.hidden and not self._are_drawn(results):
            cause = "Behind a hidden layer, no one weight says what an input does."
            raise SpecError((), f"{cause} Use `diagram`.")

    def render(self, results: Results) -> Outputs:
        if self._are_drawn(results):
            yield weight_pictures(results)
            return
        (weights, scaled), labels = influence(results), weight_labels(results)
        for neuron in neurons(results.network, 0)[:_MOST_NEURONS]:
            own = weights[neuron.index]
            ranked = np.argsort(-abs(own), kind="stable")[: self.top]
            bars = Bars([labels[i] for i in ranked], own[ranked])
            if results.classes:
                name = cited(results.classes[neuron.index if len(weights) > 1 else 1])
                key = tr(
                    "Bars to the right count towards {name}, and to the left against.", name=name
                )
            else:
                name = mentioned(output_label(results) or str(neuron.output))
                key = tr("Bars to the right raise {output}.", output=name)
            said = sentences(key, *(() if neuron.index else self._notes(weights, scaled)))
            sizes = listed(f"{labels[i]} {show(own[i])}" for i in ranked)
            alt = tr("Ranked bars: {weights}.", weights=sizes)
            yield figure(bars.chart(bars.signed(own[ranked])), said, alt)

    def _are_drawn(self, results: Results) -> bool:
        return has_pixel_weights(results) and "top" not in self.model_fields_set

    def _notes(self, weights: Array, scaled: bool) -> Iterator[str]:
        outputs, inputs = weights.shape
        if scaled:
            yield tr(
                "Each is a weight times its input's standard deviation, so units do not matter."
            )
        if inputs > self.top:
            yield tr("These are the largest {shown} of {count}.", shown=self.top, count=inputs)
        if outputs > _MOST_NEURONS:
            counts = {"shown": _MOST_NEURONS, "count": outputs}
            yield tr("The first {shown} of {count} neurons are shown.", **counts)


class Contributions(FigureBlock):
    """What each input and the bias add to z."""

    shorthand = "case"

    case: Line | None = Field(None, description="Omitted: the first case, or a row of the data.")

    def check(self, results: Results) -> None:
        find_case(results, self.case)

    def render(self, results: Results) -> Outputs:
        case, network = find_case(results, self.case), results.network
        view = ContributionBars(results, [(network, case.x)])
        *parts, z = view.values(network, case.x)
        total = equals(view.neuron.sum, z)
        name = case_name(results, case)
        caption = tr("{case}: the parts that add up to {sum}.", case=name, sum=total)
        bars = (f"{name} {show(part)}" for name, part in zip(view.names, parts, strict=True))
        alt = tr("Bars for {parts}, which add up to {sum}.", parts=listed(bars, 14), sum=total)
        yield figure(view.chart(view.marks(network, case.x)), caption, alt)
