"""Many inputs seen in two dimensions, with no more claimed than such a view can show."""

import numpy as np

from perceptron.engine.activations import Array
from perceptron.engine.blas import one_thread
from perceptron.render import style
from perceptron.render.figures.scatter import Scatter
from perceptron.render.marks import Chart, Mark, rectangle
from perceptron.render.plot import Axis, Plot
from perceptron.results.results import Results
from perceptron.results.sides import Sides


def projection(results: Results, sides: Sides) -> tuple[Chart, str]:
    """The figure, and the sentences that say what it is."""
    scatter, network = Scatter.of(results, sides), results.network
    X = scatter.X.astype(float)
    spread = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    centred = (X - X.mean(axis=0)) / spread
    marks: list[Mark] = []
    if network.outputs == 1:
        z = network.forward(scatter.X)[-1].z[:, 0].astype(float)
        along = (z - z.mean()) / (np.linalg.norm(z - z.mean()) or 1)
        points = np.column_stack(
            [z, _components(centred - np.outer(along, along @ centred))[0][:, 0]]
        )
        bar, band = float(network.threshold) + sides.cut, float(network.band or 0)
        points, pulled = _pulled_in(points, [(bar - band, 0), (bar + band, 0)])
        x = Axis.round("z, the weighted sum", [*points[:, 0], bar - band, bar + band])
        y = Axis.round("The largest variation that z leaves out", points[:, 1])
        plot = Plot(x, y)
        for side, (start, end) in enumerate([(x.low, bar - band), (bar + band, x.high)]):
            area, colour = rectangle(start, y.low, end, y.high), style.class_colour(side)
            marks.append(plot.areas([area], opacity=style.TINT, colour=colour))
        marks.append(plot.lines([[(v, y.low), (v, y.high)] for v in {bar - band, bar + band}]))
        told = (
            f"No picture holds {network.inputs:,} dimensions, so this is a projection. Left to "
            "right is each point's own z, so it lies on the side that the model really gives it. "
            "Height only spreads the points out."
        )
    else:
        points, share = _components(centred)
        points, pulled = _pulled_in(points, [(0, 0)])
        x = Axis.round("First principal component", points[:, 0])
        plot = Plot(x, Axis.round("Second principal component", points[:, 1]))
        told = (
            f"A projection of {network.inputs:,} dimensions onto the two directions in which the "
            f"points vary most, which hold about {share:.0%} of their variation. No boundary is "
            "drawn: points that overlap here may lie far apart in the other directions."
        )
    if pulled:
        told += " A few far-off points are drawn at the edge."
    pixels = plot.at(points)
    marks += scatter.markers(pixels, sides, network)
    return plot.chart(marks + scatter.mistakes(pixels, sides, network, moving=False)), told


def _pulled_in(points: Array, kept: list[tuple[float, float]]) -> tuple[Array, bool]:
    """Stops a few outliers from squeezing the rest together. None crosses a `kept` place."""
    low, high = np.percentile(points, [4, 96], axis=0)
    ends = np.array([low - (high - low) / 3, high + (high - low) / 3])
    room = np.ptp(ends, axis=0) / 20
    ends = np.array([*ends, *(kept - room), *(kept + room)])
    inside = np.where(high > low, np.clip(points, ends.min(axis=0), ends.max(axis=0)), points)
    return inside, bool((inside != points).any())


def _components(centred: Array) -> tuple[Array, float]:
    """Each point's first two principal components, and their share of the variation."""
    with one_thread(centred):
        directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = np.pad(directions[:, :2] * sizes[:2], [(0, 0), (0, 2 - len(sizes[:2]))]).round(9)
    points *= np.where(points[abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)  # the same anywhere
    return points, float((sizes[:2] ** 2).sum() / ((sizes**2).sum() or 1))
