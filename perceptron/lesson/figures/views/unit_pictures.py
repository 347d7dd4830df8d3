"""Small pictures of each unit's output over the plane of the inputs: in rows, or as a network."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Layer, Network
from perceptron.experiment.analysis.metrics import sums_at_fifths
from perceptron.experiment.results import Results
from perceptron.language import tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import weight_labels
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.figures.geometry import Grid, Points, rectangle
from perceptron.lesson.figures.lettering import fitted, text_width
from perceptron.lesson.figures.marks import Chart, Disc, Fill, Label, Mark, Stroke
from perceptron.lesson.figures.plot import Plot, with_colour_key, with_legend
from perceptron.lesson.figures.views.plane import input_axis

MOST_UNITS, MOST_FEATURES = 20, 14
_IN_A_ROW, _SIDE, _GAP, _NAME = 5, 76, 10, 24
_OPACITY = 0.21
_GRID, _WIDEST_NAME, _RADIUS = 14, 90, 16
_NAMED_SIDE = 36  # a smaller picture has no room for its unit's name
_ALONG = np.linspace(0, 1, 11)
_EASED = np.column_stack([_ALONG, _ALONG**2 * (3 - 2 * _ALONG)])  # level at both ends


def unit_pictures(results: Results) -> Chart:
    """For one input or two. Each layer starts a row."""
    network, grid = results.network.in_floats(), Grid(rectangle(0, 0, 1, 1), 20)
    axes = [input_axis(results, index) for index in range(network.inputs)]
    shares = zip(axes, grid.points.T, strict=False)
    passes = network.forward(np.column_stack([a.low + at * (a.high - a.low) for a, at in shares]))
    marks: list[Mark] = []
    y, room = -4, MOST_UNITS
    for depth, layer in enumerate(network.hidden):
        units, net = neurons(network, depth)[:room], network.net(layer, passes[depth].z)
        room -= len(units)
        for start in range(0, len(units), _IN_A_ROW):
            row, y = units[start : start + _IN_A_ROW], y + _NAME + _SIDE + 4
            for place, unit in enumerate(row):
                x = (style.WIDTH + _GAP) / 2 + (place - len(row) / 2) * (_SIDE + _GAP)
                marks += _picture(grid, layer, net[:, unit.index], np.array([x, y - _SIDE]), _SIDE)
                marks.append(Label(x + _SIDE / 2, y - _SIDE - 11, str(unit.output)))
    return _with_key(Chart(y + 5, marks))


def unit_network(results: Results, network: Network, plot: Plot) -> Chart:
    """Each picture covers the same inputs as `plot`, and is bolder where the output is higher."""
    network, grid = network.in_floats(), Grid(rectangle(0, 0, 1, 1), _GRID)
    low, high = plot.window(0)[[0, 2]]
    passes = network.forward((low + grid.points * (high - low))[:, : network.inputs])
    names = [fitted(name, _WIDEST_NAME, style.MEDIUM) for name in weight_labels(results)]
    counts = [len(names), *(len(layer.weights) for layer in network.layers)]
    left = max(text_width(name, style.MEDIUM) for name in names) + 10
    side = min(54, 330 / max(counts), (style.WIDTH - left) / len(counts) * 0.66)
    height = max(counts) * max(side + 8, 2 * _RADIUS + 4)
    xs = np.linspace(left + side / 2, style.WIDTH - _RADIUS - 4, len(counts))
    ys = (height * (0.5 + (np.arange(n) - (n - 1) / 2) / max(counts)) for n in counts)
    columns = [np.column_stack(np.broadcast_arrays(x, y)) for x, y in zip(xs, ys, strict=True)]

    marks: list[Mark] = [
        Stroke([], colour="blue", key=tr("Positive weight")),
        Stroke([], colour="red", dash=(5, 4), key=tr("Negative weight")),
    ]
    identity = Layer(network.top.weights, None, "identity")
    for name, centre, values in zip(names, columns[0], passes[0].x.T, strict=True):
        marks += _picture(grid, identity, values, centre - side / 2, side)
        marks.append(Label(left - 6, centre[1], name, "right", style.MEDIUM))
    for depth, layer in enumerate(network.hidden):
        net = network.net(layer, passes[depth].z)
        for unit in neurons(network, depth):
            x, y = corner = columns[depth + 1][unit.index] - side / 2
            marks += _picture(grid, layer, net[:, unit.index], corner, side)
            marks.append(Label(x + 3, y + 10, str(unit.output) * (side >= _NAMED_SIDE), "left"))
    for unit, (x, y) in zip(neurons(network, -1), columns[-1].tolist(), strict=False):
        marks += [Disc(x, y, _RADIUS, 1.5), Label(x, y, str(unit.output))]
    for layer, (below, above) in zip(network.layers, pairwise(columns), strict=True):
        reach = _RADIUS if layer is network.top else side / 2
        marks += _links(below + np.array([side / 2, 0]), above - np.array([reach, 0]), layer)
    return _with_key(with_legend(Chart(height + 16, marks)))


def _links(starts: Points, ends: Points, layer: Layer) -> Iterator[Mark]:
    """The thicker, the larger the weight."""
    for k, i in np.argwhere(layer.weights):
        colour, dash = ("red", (5, 4)) if layer.weights[k, i] < 0 else ("blue", ())
        width = round(0.3 + 4 * float(np.tanh(abs(layer.weights[k, i]) / 3)), 1)
        path = starts[i] + _EASED * (ends[k] - starts[i])
        yield Stroke([path], width, dash, 0.75, colour=colour, layer=0)


def _picture(grid: Grid, layer: Layer, z: Array, corner: Points, side: float) -> list[Mark]:
    """One more layer of colour for each fifth of the output's range. `corner` is top left."""
    levels, (x, y) = sums_at_fifths(layer, np.nan_to_num(z, posinf=0, neginf=0)), corner
    fills = [
        Fill([ring * (side, -side) + (x, y + side) for ring in rings], _OPACITY, colour="purple")
        for rings in grid.above(z, levels)
    ]
    return [*fills, Stroke([rectangle(x, y, x + side, y + side)], 1, colour="muted")]


def _with_key(chart: Chart) -> Chart:
    bands = [(fifth / 5, 1.0, "purple") for fifth in range(1, 5)]
    return with_colour_key(chart, bands, _OPACITY, [tr("Lowest"), tr("Output"), tr("Highest")])
