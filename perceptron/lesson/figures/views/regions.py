"""The decision regions inside a rectangle: their outlines, boundaries, tints and shades."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from perceptron.engine.arrays import Array, one_thread
from perceptron.engine.feature_map import FeatureMap
from perceptron.engine.kernel import pruned
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.experiment.analysis.decision_regions import NUDGE, DecisionRegions
from perceptron.experiment.analysis.metrics import log_odds
from perceptron.lesson.explain import style
from perceptron.lesson.explain.notation import Y_HAT
from perceptron.lesson.explain.numbers import equals
from perceptron.lesson.figures.geometry import Grid, Points, cut, line_across
from perceptron.lesson.figures.marks import Chart, Mark
from perceptron.lesson.figures.plot import Plot, with_colour_key

_GRID, _MOST_CUTS, _OPACITY = 72, 12, 0.07
_PROBABILITIES = np.array([0.5, 0.6, 0.7, 0.8, 0.9])

Mapped = dict[FeatureMap, Array]  # the features of a window's grid, kept from frame to frame


def outlines_of(
    network: Network, regions: DecisionRegions, window: Points, mapped: Mapped | None = None
) -> list[list[Points]]:
    """Closed outlines for each side. With one input, the second coordinate means nothing."""
    network = network.in_floats()
    first = network.layers[0]
    decides = ACTIVATIONS[first.activation].function is None
    is_cut_by_lines = not network.hidden or (decides and len(first.weights) <= _MOST_CUTS)
    if network.feature_map or not is_cut_by_lines:
        return _contours(network, regions, window, mapped)
    # The first layer's lines cut the window into cells, and each cell has one verdict.
    has_rivals = not network.hidden and regions.patterns is None
    cells = (has_rivals and _argmax_cells(network, window)) or _cells(network, regions, window)
    centres = np.array([cell[:-1].sum(axis=0) / (len(cell) - 1) for cell in cells])
    verdicts = regions.of_z(network, network.forward(centres[:, : network.inputs])[-1].z).tolist()
    return [
        [cell for cell, verdict in zip(cells, verdicts, strict=True) if verdict == side]
        for side in range(regions.count)
    ]


def tints(plot: Plot, outlines: list[list[Points]], names: Sequence[str]) -> list[Mark]:
    """Each region in a pale shade of its class's colour."""
    return [
        plot.areas(paths, opacity=style.TINT, colour=style.class_colour(index), key=name)
        for index, (name, paths) in enumerate(zip(names, outlines, strict=True))
    ]


def boundaries(outlines: list[list[Points]]) -> list[Points]:
    """Each boundary once: a dashed line drawn twice would look solid."""
    if any(len(ring) > 40 for side in outlines for ring in side):
        # Curves are too long to match edge by edge. Of two regions, one has the whole boundary.
        sides = outlines[1:] if len(outlines) == 2 else outlines
        return [ring for side in sides for ring in side]
    found: dict[frozenset[str], Points] = {}
    for side in outlines:
        edges = [ring[i : i + 2] for ring in side for i in range(len(ring) - 1)]
        names = ([f"{x:.9g} {y:.9g}" for x, y in ring.tolist()] for ring in side)
        keys = [frozenset(ends) for ring in names for ends in pairwise(ring)]
        inner = Counter(keys)  # an edge between two cells of one side is no boundary
        found |= {key: edge for key, edge in zip(keys, edges, strict=True) if inner[key] == 1}
    return list(found.values())


def decision_levels(network: Network, regions: DecisionRegions) -> tuple[float, float]:
    """The z at which the first verdict ends, and at which the second begins. A band parts them."""
    threshold, band = float(network.threshold) + regions.cut, float(network.band or 0)
    return threshold - band, threshold + band


def unit_lines(network: Network, window: Points) -> list[Points]:
    """Where each unit of the first layer has a sum of zero, or of its threshold."""
    units = zip(*_affine(network.in_floats()), strict=True)
    return [line for weights, offset in units for line in line_across(window, weights, offset)]


def _affine(network: Network) -> tuple[Array, Array]:
    """The first layer's sums, as weights on the window's two coordinates and an offset."""
    weights = network.layers[0].weights @ np.eye(network.inputs, 2)
    offsets = network.work(np.zeros(network.inputs))[0].z
    return weights, network.net(network.layers[0], offsets) if network.hidden else offsets


def _argmax_cells(network: Network, window: Points) -> list[Points]:
    weights, offsets = _affine(network)
    cells = []
    for k in (order := np.arange(network.outputs)):
        rows, constants = weights[k] - weights, offsets[k] - offsets + (order - k) * NUDGE
        cell, done = window, 0
        # Of many rivals, few take anything from what is left of the cell.
        while (cuts := (cell @ rows[done:].T + constants[done:] < 0).any(axis=0)).any():
            done += int(cuts.argmax()) + 1
            cell, _ = cut(cell, rows[done - 1], constants[done - 1])
        if len(cell) > 3:
            cells.append(cell)
    return cells


def _cells(network: Network, regions: DecisionRegions, window: Points) -> list[Points]:
    levels = [0.0] if network.hidden else sorted({*decision_levels(network, regions)})
    cells = [window]
    for weights, offset in zip(*_affine(network), strict=True):
        for level in levels if weights.any() else ():
            sides = (weights, offset - level), (-weights, level - offset)
            halves = (cut(cell, *side)[0] for cell in cells for side in sides)
            cells = [half for half in halves if len(half) > 3]
    return cells


def _contours(
    network: Network, regions: DecisionRegions, window: Points, mapped: Mapped | None
) -> list[list[Points]]:
    grid = Grid(window, _GRID)
    X = grid.points[:, : network.inputs]
    if mapped is not None and (feature_map := network.feature_map):
        if feature_map not in mapped:
            mapped[feature_map] = feature_map(X)
        network, X = replace(network, feature_map=None), mapped[feature_map]
    # After a step, a sum can tie over a whole region, and then the order of adding would show.
    has_steps = any(ACTIVATIONS[layer.activation].decides for layer in network.hidden)
    network = pruned(network)
    with one_thread(max((layer.weights for layer in network.layers), key=np.size)):
        z = network.forward(X, None if has_steps else np.matmul)[-1].z  # which is far quicker
    leads = regions.leads(network, z)
    return [grid.above(lead, [0])[0] if (lead > 0).any() else [] for lead in leads]


def shades(plot: Plot, network: Network) -> list[Mark]:
    """A class's colour deepens by a step for each tenth of probability from 0.5 up."""
    grid = Grid(plot.window(), 48)
    odds = log_odds(network.in_floats(), grid.points[:, : network.inputs])
    return [
        plot.areas(outlines, opacity=_OPACITY, colour=style.class_colour(index))
        for index, own in enumerate(odds.T)
        for outlines in grid.above(own, np.log(_PROBABILITIES / (1 - _PROBABILITIES)))
    ]


def with_shade_key(chart: Chart, network: Network) -> Chart:
    """With many classes, one bar in grey stands for them all."""
    if network.outputs == 1:
        bands = [(0.0, 1 - level, style.class_colour(0)) for level in _PROBABILITIES]
        bands += [(level, 1, style.class_colour(1)) for level in _PROBABILITIES]
    else:
        bands = [(level, 1, "ink") for level in _PROBABILITIES]
    low = -1 if network.top.activation == "tanh" else 0
    ticks = [equals(Y_HAT, low + (1 - low) * share) for share in (0, 0.5, 1)]
    return with_colour_key(chart, bands, _OPACITY, ticks)
