"""One update as a sum of arrows laid tip to tail, with the line before it and after."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from perceptron.engine.trace import Step
from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.analysis.weight_plane import learners_inputs
from perceptron.experiment.results import Results
from perceptron.explain.names import weight_labels
from perceptron.explain.notation import ALPHA, DELTA, PHI, W, X
from perceptron.figures.marks import Chart, Mark, arrow, rings
from perceptron.figures.plot import Axis, Plot
from perceptron.figures.views.regions import boundaries, outlines_of, tints
from perceptron.figures.views.scatter import Scatter
from perceptron.figures.views.weight_arrow import THICK_ARROW
from perceptron.language import tr


class VectorSum:
    def __init__(self, results: Results, regions: DecisionRegions, steps: Sequence[Step]) -> None:
        """The axes hold the rows, the origin and the arrows of all these steps."""
        scatter = Scatter.of(results.as_seen, regions)
        self.scatter = replace(scatter, X=learners_inputs(results, scatter.X))
        self.regions, self.input = regions, PHI if results.feature_space else X
        tips = [p for s in steps for p in (s.x, s.before.top.weights[0], s.after.top.weights[0])]
        places = np.vstack([(0, 0), self.scatter.X, *tips]).astype(float)
        labels = weight_labels(results)
        if results.scaling:
            labels = [tr("{input} (scaled)", input=label) for label in labels]
        x, y = (Axis.around(*each, 0.12) for each in zip(labels, places.T, strict=True))
        self.plot = Plot(x, y, height=290, square=True)

    def marks(self, step: Step) -> list[Mark]:
        plot, networks = self.plot, (step.before, step.after)
        before, after = (outlines_of(each, self.regions, plot.window()) for each in networks)
        origin, row, old, new = plot.at([(0, 0), step.x, *(n.top.weights[0] for n in networks)])
        change = f"{ALPHA} {DELTA} {self.input}"
        return [
            *tints(plot, after, self.scatter.names),
            *arrow(
                origin, old, colour="muted", key=tr("{weights} before", weights=W), **THICK_ARROW
            ),
            *arrow(old, new, colour="amber", key=change, **THICK_ARROW),
            *arrow(
                origin, new, colour="purple", key=tr("{weights} after", weights=W), **THICK_ARROW
            ),
            plot.lines(
                boundaries(before), width=1.5, dash=(6, 4), colour="muted", key=tr("Line before")
            ),
            plot.lines(boundaries(after), key=tr("Line after")),
            plot.lines([[(0, 0), step.x]], width=1.2, dash=(2, 3), colour="amber"),
            *rings([row], 26, "amber", key=tr("The row {input}", input=self.input)),
        ]

    def chart(self, marks: Sequence[Mark]) -> Chart:
        rows = self.scatter.markers(self.plot.at(self.scatter.X), self.regions, None)
        return self.plot.chart(rows, marks)
