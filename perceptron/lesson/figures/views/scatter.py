"""The rows that a figure shows, as markers or ellipses; of many inputs, in a projection."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from typing import Any, Self

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions, decision_regions
from perceptron.experiment.analysis.metrics import class_counts
from perceptron.experiment.analysis.worked_cases import all_binary, truth_table
from perceptron.experiment.privacy.statistics import Summary, principal_components, standardised
from perceptron.experiment.results import Results, Rows
from perceptron.language import sentences, tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import region_names
from perceptron.lesson.explain.notation import Z
from perceptron.lesson.explain.numbers import percent
from perceptron.lesson.figures.geometry import Points, rectangle
from perceptron.lesson.figures.marks import Chart, Fill, Mark, Markers, Stroke, rings
from perceptron.lesson.figures.plot import Axis, Plot
from perceptron.lesson.figures.views.regions import decision_levels, tints
from perceptron.read.data.screening import FEWEST_FOR_SPREAD

MOST_LABELS = 10
_MOST_POINTS, _MOST_TRUTH_INPUTS = 400, 8
_ANGLES = np.linspace(0, 2 * np.pi, 37)
_CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_THICKNESS = 9  # pixels, on a number line


@dataclass(frozen=True, eq=False)
class Scatter:
    X: Array
    groups: Array | None  # each point's true region; None when there is no data
    held_out: Array
    regions: DecisionRegions
    names: Sequence[str]  # of the regions
    summaries: Sequence[Summary] | None = None  # where each point is a private class's average
    draggable: bool = False

    @classmethod
    def of(cls, results: Results, summaries: list[Summary] | None = None, size: int = 0) -> Self:
        """The data; or without any, every yes/no combination, or else the cases.

        Private rows go by the averages of their inputs, or by `summaries` in `size` dimensions.
        """
        regions, inputs = decision_regions(results), size or len(results.features)
        assert regions
        names = region_names(results, regions)
        if results.private:
            summaries = results.private.inputs_by_class if summaries is None else summaries
            X = np.array([each.mean for each in summaries], dtype=float).reshape(-1, inputs)
            groups = np.array([each.group for each in summaries], dtype=int)
            return cls(X, groups, np.zeros(len(X), dtype=bool), regions, names, summaries)
        if results.rows is None:
            X = np.array([case.x for case in results.cases.values()])
            if all_binary(results) and inputs <= _MOST_TRUTH_INPUTS:
                X = truth_table(results)
            return cls(X.reshape(-1, inputs), None, np.zeros(len(X), dtype=bool), regions, names)
        parts = samples(results)
        X = np.concatenate([rows.take(picked) for rows, picked in parts])
        groups = np.concatenate([regions.of_rows(rows)[picked] for rows, picked in parts])
        return cls(X, groups, np.arange(len(X)) >= len(parts[0][1]), regions, names)

    @property
    def size(self) -> float:
        return marker_size(len(self.X), self.draggable)

    @cached_property
    def floats(self) -> Array:
        return self.X.astype(float)

    def predicted(self, network: Network) -> Array:
        return self.regions.of_points(network, self.X, self.floats)

    def place(self, plot: Plot, X: Array, groups: Array | int | None = None) -> Points:
        """In pixels. On a number line each class has a row, so that none hides another."""
        if X.shape[1] == 2:
            return plot.at(X)
        rows = 0.5 if groups is None else 0.2 + 0.6 * groups / max(self.regions.count - 1, 1)
        return plot.at(np.column_stack([X[:, 0], np.broadcast_to(rows, len(X))]))

    def markers(self, pixels: Points, network: Network | None = None) -> list[Mark]:
        """Rows by their true class. Other points go by the network's verdict, if it is fixed."""
        groups = self.groups
        if groups is None:
            groups = self.predicted(network) if network else np.full(len(pixels), -1)
        marks: list[Mark] = [Markers(pixels[groups < 0], size=8, colour="muted", hollow=True)]
        for index, name in enumerate(self.names):
            shape, colour = style.class_shape(index), style.class_colour(index)
            for hollow in (False, True):
                if (chosen := (groups == index) & (self.held_out == hollow)).any():
                    points, size = pixels[chosen], self.size - hollow
                    marks.append(Markers(points, shape, size, hollow, colour=colour, key=name))
        if self.held_out.any():
            marks.append(Markers([], hollow=True, colour="muted", key=tr("Hollow: test")))
        return marks

    def spreads(self, plot: Plot) -> Iterator[Mark]:
        for each in self.summaries or ():
            yield from ellipses(each, partial(self.place, plot, groups=each.group), reach=2)

    def mistakes(self, pixels: Points, network: Network, moving: bool = False) -> list[Mark]:
        if self.groups is None or self.summaries is not None:
            return []
        wrong = pixels[self.predicted(network) != self.groups]
        key = tr("Classified wrongly") if moving or len(wrong) else None
        return rings(wrong, self.size * 1.4 + 6, key=key)


def input_ring(pixel: Points, size: float = 34) -> list[Mark]:
    """Round the input that a player is working on."""
    return rings(pixel, size, "amber", key=tr("Current input"))


def marker_size(count: int, draggable: bool = False) -> float:
    if draggable:  # larger, for a finger to take hold of
        return 14 if count <= 40 else marker_size(count) + 1
    return 12 if count <= 16 else 8.5 if count <= 120 else 6.5


def samples(results: Results) -> list[tuple[Rows, Array]]:
    """The training rows and any test rows, each with its share of a sample that is fit to draw."""
    parts = []
    for rows in filter(None, (results.rows, results.test)):
        count = ceil(rows.count * _MOST_POINTS / results.statistics.count)
        picked = np.arange(rows.count)
        if count < rows.count:  # or numpy.random need not be loaded
            picked = np.sort(np.random.default_rng(0).choice(picked, count, replace=False))
        parts.append((rows, picked))
    return parts


def points_note(results: Results, by_class: bool = False, *, in_box: bool = False) -> str:
    """What is drawn, where that is not simply every row."""
    count = results.statistics.count if results.data else 0
    if not results.private:
        counts = {"shown": _MOST_POINTS, "count": count}
        sampled = tr("A random sample of about {shown} of the {count} examples is drawn.", **counts)
        return sampled if count > _MOST_POINTS else ""
    if not by_class:
        oval = tr("An oval reaches one standard deviation from its group's average.")
        return sentences(tr("The examples are drawn in groups, from left to right."), oval)
    has_ovals = max(class_counts(results).values(), default=count) >= FEWEST_FOR_SPREAD
    one = tr("Its oval reaches one standard deviation from it.")
    ovals = one if in_box else tr("Its ovals reach one and two standard deviations from it.")
    return sentences(tr("Each marker is the average of a class."), ovals if has_ovals else None)


def ellipses(
    summary: Summary, at: Callable[[Array], Points], reach: int = 1, **look: Any
) -> list[Mark]:
    """One for each standard deviation up to `reach`. `at` takes points to pixels, linearly."""
    if summary.covariance is None:
        return []
    mean, deviations = summary.mean.astype(float), np.sqrt(summary.covariance.diagonal())
    centre = at(mean[np.newaxis])
    steps = np.where(deviations > 0, deviations, 1)
    pixels_per_unit = (at(mean + np.diag(steps)) - centre).T / steps
    covariance = pixels_per_unit @ summary.covariance @ pixels_per_unit.T
    if len(mean) == 1:
        covariance[1, 1] = _THICKNESS**2
    variances, directions = np.linalg.eigh(covariance)
    outline = _CIRCLE * np.sqrt(variances.clip(0)) @ directions.T
    ovals = [centre + outline * size for size in range(1, reach + 1)]
    look = {"colour": style.class_colour(summary.group), "clipped": True, "layer": 2, **look}
    return [Fill(ovals[:1], 0.22, **look), Stroke(ovals, 1, opacity=0.7, **look)]


def extent(summaries: list[Summary], reach: int = 2) -> Array:
    """The lowest and the highest corner of each summary's ellipses, for axes to hold."""
    corners = []
    for summary in summaries:
        spread = 0 if summary.covariance is None else np.sqrt(summary.covariance.diagonal())
        corners += [summary.mean.astype(float) + side * reach * spread for side in (-1, 1)]
    return np.array(corners)


def projection(results: Results, regions: DecisionRegions) -> tuple[Chart, str]:
    """The figure, and the sentences that say what it is."""
    network, across = results.network, tr("{sum}, the weighted sum", sum=Z)
    if network.outputs > 1:
        return components(results, network)
    edges, values = decision_levels(network, regions), {"count": network.inputs, "sum": Z}
    if results.private:
        summaries = results.statistics.sums_by_class()
        scatter = Scatter.of(results, summaries, 1)
        plot = Plot(Axis.around(across, [*extent(summaries).flat, *edges]), None, height=120)
        points, moved = scatter.X, ""
        said = tr(
            "The model turns {count} inputs into one sum, {sum}, which decides the class.", **values
        )
    else:
        scatter = Scatter.of(results)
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


def components(results: Results, network: Network | None = None) -> tuple[Chart, str]:
    """The data along its first two principal components, with the mistakes of any `network`."""
    if results.private:
        summaries, share = results.statistics.components_by_class()
        scatter = Scatter.of(results, summaries, 2)
        points, held, moved = scatter.X, np.array([*extent(summaries), (0, 0)]), ""
    else:
        scatter = Scatter.of(results)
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
