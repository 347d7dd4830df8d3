"""A neuron's two weights as an arrow that stands on its line. The plot must be square."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from perceptron.engine.model import Network
from perceptron.experiment.analysis.slider_values import round_step
from perceptron.explain.notation import W
from perceptron.explain.numbers import show
from perceptron.figures.marks import Label, Mark, Stroke, arrow, rectangle, text_width
from perceptron.figures.plot import Plot
from perceptron.figures.views.regions import line_across

_SHORTEST, _LONGEST = 45, 130  # pixels; an arrow outside these is drawn as a multiple of itself
_CORNER = 9  # the side of the square that marks a right angle
THICK_ARROW = {"head": 12, "width": 3, "layer": 6}


class WeightArrow:
    def __init__(self, plot: Plot, networks: Sequence[Network]) -> None:
        self.plot = plot
        longest = max(np.hypot(*each.top.weights[0].astype(float)) for each in networks)
        pixels = longest * (plot.right - plot.left) / (plot.x.high - plot.x.low)
        fits = _SHORTEST <= pixels <= _LONGEST or not 1e-200 < pixels < 1e200
        self.scale = Fraction(1) if fits else round_step(1.4 * _SHORTEST / pixels)
        self.name = str(W) if self.scale == 1 else f"{show(self.scale)} {W}"

    def marks(self, network: Network, cut: float) -> list[Mark]:
        network = network.in_floats()
        weights = network.top.weights[0]
        offset = network.work(np.zeros(2))[-1].z[0] - network.threshold - cut
        vector, inner = weights * float(self.scale), self.plot.window(-0.08)
        # It stands where its tip is in the picture too, if there is such a place.
        roomy = rectangle(*(inner[0] - vector.clip(max=0)), *(inner[2] - vector.clip(min=0)))
        line = line_across(roomy, weights, offset) or line_across(
            self.plot.window(0), weights, offset
        )
        foot = line[0].mean(axis=0) if line else (inner[0] + inner[2]) / 2
        if network.top.bias is None and not offset and (roomy[0] * roomy[2] < 0).all():
            foot = np.zeros(2)  # a line that is pinned to the origin turns about it
        tail, tip = self.plot.at([foot, foot + vector])
        along = (tip - tail) / (np.hypot(*(tip - tail)) or 1)
        across = np.array([-along[1], along[0]])
        corner = [tail + _CORNER * np.array([along, along + across, across])] if line else []
        half, plot = text_width(self.name) / 2 + 5, self.plot
        x, y = tip + along * (half + 3, 12)
        if not plot.left + half < x < plot.right - half:  # no room beyond the tip
            x, y = (
                np.clip(x, plot.left + half, plot.right - half),
                tip[1] + np.copysign(14, along[1]),
            )
        y = np.clip(y, plot.top - 4, plot.bottom - 8)
        return [
            Stroke(corner, 1.2, colour="purple", clipped=True),
            *arrow(tail, tip, colour="purple", clipped=True, **THICK_ARROW),
            Label(x, y, self.name if weights.any() else "", bold=True, colour="purple"),
        ]
