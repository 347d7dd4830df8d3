"""Many inputs seen in two dimensions, with no more claimed than such a view can show."""

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.privacy.statistics import principal_components, standardised
from perceptron.experiment.results import Results
from perceptron.language import sentences, tr
from perceptron.lesson.explain.notation import Z
from perceptron.lesson.explain.numbers import percent
from perceptron.lesson.figures.marks import Chart, Mark, rectangle
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.regions import decision_levels, tints
from perceptron.lesson.figures.views.scatter import Scatter, extent


def projection(results: Results, regions: DecisionRegions) -> tuple[Chart, str]:
    """The figure, and the sentences that say what it is."""
    network, across = results.network, tr("{sum}, the weighted sum", sum=Z)
    if network.outputs > 1:
        return components(results, regions, network)
    edges, values = decision_levels(network, regions), {"count": network.inputs, "sum": Z}
    if results.private:
        summaries = results.statistics.sums_by_class()
        scatter = Scatter.of_summaries(results, regions, summaries, 1)
        plot = Plot(Axis.around(across, [*extent(summaries).flat, *edges]), None, height=120)
        points, moved = scatter.X, ""
        said = tr(
            "The model turns {count} inputs into one sum, {sum}, which decides the class.", **values
        )
    else:
        scatter = Scatter.of(results, regions)
        centred, z = standardised(scatter.X), network.forward(scatter.X)[-1].z[:, 0].astype(float)
        # The height is the first principal component of what is left once z is regressed out.
        along = (z - z.mean()) / (np.linalg.norm(z - z.mean()) or 1)
        heights = principal_components(centred - np.outer(along, along @ centred))[0][:, 0]
        points, moved = _clamped(np.column_stack([z, heights]), [(edge, 0) for edge in edges])
        up = Axis.around(tr("The largest variation that {sum} leaves out", sum=Z), points[:, 1])
        plot = Plot(Axis.around(across, [*points[:, 0], *edges]), up)
        said = tr(
            "No picture holds {count} dimensions, so this is a projection. Left to right is each "
            "point's own {sum}, so it lies on the side that the model really gives it. Height only "
            "spreads the points out.",
            **values,
        )
    (left, low), (right, high) = plot.window(0)[[0, 2]]
    sides = [[rectangle(left, low, edges[0], high)], [rectangle(edges[1], low, right, high)]]
    marks = [*tints(plot, sides, scatter.names), plot.rules(sorted({*edges}))]
    return plot.chart(marks + _points(plot, scatter, points, network)), sentences(said, moved)


def components(
    results: Results, regions: DecisionRegions, network: Network | None = None
) -> tuple[Chart, str]:
    """The data along its first two principal components, with the mistakes of any `network`."""
    if results.private:
        summaries, share = results.statistics.components_by_class()
        scatter = Scatter.of_summaries(results, regions, summaries, 2)
        points, held, moved = scatter.X, np.array([*extent(summaries), (0, 0)]), ""
    else:
        scatter = Scatter.of(results, regions)
        points, share = principal_components(standardised(scatter.X))
        points, moved = _clamped(points, [(0, 0)])
        held = points
    plot = Plot.around([tr("First principal component"), tr("Second principal component")], held)
    said = tr(
        "A projection of {count} dimensions onto the two directions in which the points vary most, "
        "which hold about {share} of their variation. No boundary is drawn: points that overlap "
        "here may lie far apart in the other directions.",
        count=len(results.features),
        share=percent(share, 2).text,
    )
    return plot.chart(_points(plot, scatter, points, network)), sentences(said, moved)


def _points(plot: Plot, scatter: Scatter, points: Array, network: Network | None) -> list[Mark]:
    pixels = scatter.place(plot, points, scatter.groups)
    mistakes = scatter.mistakes(pixels, network) if network else []
    return [*scatter.spreads(plot), *scatter.markers(pixels, network), *mistakes]


def _clamped(points: Array, kept: list[tuple[float, float]]) -> tuple[Array, str]:
    """Moves outliers in to the edge, but never across a `kept` place, and says if any moved."""
    low, high = np.percentile(points, [4, 96], axis=0)
    ends = np.array([low - (high - low) / 3, high + (high - low) / 3])
    room = np.ptp(ends, axis=0) / 20
    ends = np.array([*ends, *(kept - room), *(kept + room)])
    inside = np.where(high > low, np.clip(points, ends.min(axis=0), ends.max(axis=0)), points)
    has_moved = (inside != points).any()
    return inside, tr("A few far-off points are drawn at the edge.") if has_moved else ""
