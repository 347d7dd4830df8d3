"""The points as the last hidden layer passes them on, with the output's flat boundary."""

import numpy as np

from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.analysis.hidden_units import hidden_view
from perceptron.experiment.results import Results
from perceptron.explain.neurons import neurons
from perceptron.explain.notation import Z
from perceptron.figures.marks import Chart
from perceptron.figures.plot import Axis, Plot
from perceptron.figures.views.regions import boundaries, outlines_of, tints
from perceptron.figures.views.scatter import Scatter
from perceptron.language import tr


def hidden_plane(results: Results, regions: DecisionRegions, scatter: Scatter) -> Chart:
    network = results.network
    points, top = hidden_view(network, scatter.X)
    labels = [str(unit.output) for unit in neurons(network, -2)]
    if len(labels) > 2:
        labels = [tr("The output's sum {sum}", sum=Z), tr("Along the boundary")]
    x, *y = (Axis.around(*each, 0.12) for each in zip(labels, points.T, strict=True))
    plot = Plot(x, y[0], height=270) if y else Plot(x, None, height=100)
    if not y:  # each class has a row of its own
        groups = np.ones(len(points)) if scatter.groups is None else scatter.groups
        points = np.column_stack([points, (groups + 1) / (regions.count + 1)])
    outlines, pixels = outlines_of(top, regions, plot.window()), plot.at(points)
    return plot.chart(
        [
            *tints(plot, outlines, scatter.names),
            plot.lines(boundaries(outlines)),
            *scatter.mistakes(pixels, regions, network, moving=False),
            *scatter.markers(pixels, regions, network),
        ]
    )
