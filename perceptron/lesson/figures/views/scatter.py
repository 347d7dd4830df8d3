"""The rows that a figure shows: their markers, or covariance ellipses where they are private."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from math import ceil
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.analysis.decision_regions import DecisionRegions
from perceptron.experiment.analysis.metrics import class_counts
from perceptron.experiment.analysis.worked_cases import all_binary, truth_table
from perceptron.experiment.privacy.statistics import Summary
from perceptron.experiment.results import Results, Rows
from perceptron.language import sentences, tr
from perceptron.lesson.explain import style
from perceptron.lesson.explain.names import region_names
from perceptron.lesson.figures.marks import Fill, Mark, Markers, Points, Stroke, rings
from perceptron.lesson.figures.plot import Plot
from perceptron.read.data.standing_out import FEWEST_FOR_SPREAD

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
    def of_summaries(
        cls, results: Results, regions: DecisionRegions, summaries: Sequence[Summary], size: int
    ) -> "Scatter":
        means = np.array([each.mean for each in summaries], dtype=float).reshape(-1, size)
        groups, names = np.array([s.group for s in summaries], int), region_names(results, regions)
        return cls(means, groups, np.zeros(len(groups), dtype=bool), regions, names, summaries)

    @classmethod
    def of(cls, results: Results, regions: DecisionRegions) -> "Scatter":
        """The data; or without any, every yes/no combination, or else the cases."""
        names, inputs = region_names(results, regions), len(results.features)
        if results.private:
            return cls.of_summaries(results, regions, results.private.inputs_by_class, inputs)
        if results.rows is None:
            is_table = all_binary(results) and inputs <= _MOST_TRUTH_INPUTS
            X = (
                truth_table(results)
                if is_table
                else np.array([c.x for c in results.cases.values()])
            )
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

    def spreads(self, plot: Plot) -> list[Mark]:
        return [
            mark
            for each in self.summaries or ()
            for mark in ellipses(each, partial(self.place, plot, groups=each.group), reach=2)
        ]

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
        count = min(ceil(rows.count * _MOST_POINTS / results.statistics.count), rows.count)
        picked = np.random.default_rng(0).choice(rows.count, count, replace=False)
        parts.append((rows, np.sort(picked)))
    return parts


def points_note(results: Results, by_class: bool = False, *, in_box: bool = False) -> str:
    """What is drawn, where that is not simply every row."""
    count = results.statistics.count if results.data else 0
    if not results.private:
        counts = {"shown": _MOST_POINTS, "count": count}
        sampled = tr("A random sample of about {shown} of the {count} examples is drawn.", **counts)
        return sampled if count > _MOST_POINTS else ""
    if not by_class:
        return tr(
            "The examples are drawn in groups, from left to right. An oval reaches one standard "
            "deviation from its group's average."
        )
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
