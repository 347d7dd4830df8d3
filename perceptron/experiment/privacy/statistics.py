"""Figures for a whole table, and its ROC curve. `public` lists what a private one publishes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import atanh, ceil, floor, log, log10
from typing import Any

import numpy as np

from perceptron.engine import arrays
from perceptron.engine.arrays import Array, Number, one_thread, pieces, spans, standard_deviation
from perceptron.engine.fast.whole_numbers import counted_in, in_whole_numbers, weight_unit
from perceptron.engine.model import Network, multiplications
from perceptron.engine.score import Score, score
from perceptron.engine.trace import Examples
from perceptron.experiment.learning.task import Rows
from perceptron.read.data.dataset import Dataset
from perceptron.read.data.screening import FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD

_QUICK = {True: 3_000, False: 1_000_000}  # multiplications, by whether they are exact
_MOST_SAMPLED, _MOST_BINS, _MOST_CUTS = 5_000, 6, 40
_INVERSES: dict[str, Any] = {"sigmoid": lambda p: log(p / (1 - p)), "tanh": atanh}


@dataclass(frozen=True, eq=False)
class Summary:
    """A group of points, such as a class."""

    group: int
    mean: Array  # fractions, rounded to a third of a standard deviation or less
    covariance: Array | None  # for enough points, in few enough dimensions to draw


class Statistics:
    def __init__(self, data: Dataset, network: Network, rows: Rows, test: Rows | None) -> None:
        self._data, self._network, self._rows, self._test = data, network, rows, test
        self.count = len(data.X)

    def score(self, network: Network) -> Score | None:
        """How other weights do on the training rows, if that is quick enough for every frame."""
        if multiplications(network, self._rows.count) > _QUICK[network.exact]:
            return None
        examples = self._examples
        if network.exact and network.linear and network.decides:
            unit, examples = self._whole_examples  # it decides the same, and far sooner
            network = counted_in(network, unit, weight_unit(network))
        top = network.forward(examples.X)[-1]
        return score(network, examples, top, len(self._rows.task.classes))

    @cached_property
    def _examples(self) -> Examples:
        return self._rows.task.examples(self._rows.all_X, self._rows.index)

    @cached_property
    def _whole_examples(self) -> tuple[int, Examples]:
        """How many times larger the inputs must be made to be whole, and the rows that result."""
        unit = arrays.denominator([*self._examples.X.flat, self._network.bias_input])
        return unit, in_whole_numbers(self._examples, unit)

    @cached_property
    def class_counts(self) -> list[int]:
        parts = [it.class_counts for it in (self._rows, self._test) if it and it.task.classes]
        return [int(sum(counts)) for counts in zip(*parts, strict=True)]

    @cached_property
    def deviations(self) -> Array:
        """Each input's standard deviation over the training rows."""
        return standard_deviation(self._rows.all_X, self._rows.index)

    def held_out_rows_repeat(self) -> bool:
        """Whether any held-out row has the inputs of a training row."""
        X = np.ascontiguousarray(self._data.X, dtype=float).view(np.uint64)
        factors = np.random.PCG64(0).random_raw(X.shape[1]) | np.uint64(1)
        hashes = np.concatenate([(part ^ part >> np.uint64(32)) @ factors for part in pieces(X)])
        training, held_out = (np.sort(hashes[it.index]) for it in (self._rows, self._test) if it)
        return bool((training.take(training.searchsorted(held_out), mode="clip") == held_out).any())

    def bounds(self, index: int) -> tuple[float, float]:
        """Round numbers that an input lies between. Its exact ends would each show one row."""
        low, high = (float(end[index]) for end in self._data.extremes)
        step = round_up((high - low) / 6 or abs(high) or 1)
        return float(step * floor(low / step)), float(step * ceil(high / step))

    @cached_property
    def decisions(self) -> Array | None:
        """The distinct targets, where each is 0 or 1, or else each is ±1."""
        targets = self._rows.targets.astype(float)
        are_decisions = any(((targets == no) | (targets == 1)).all() for no in (0, -1))
        return np.unique(targets, axis=0) if are_decisions else None

    @cached_property
    def inputs_by_class(self) -> list[Summary]:
        """Without classes, all of the rows are one group."""
        return _summaries(self._data.X, self._groups)

    def sums_by_class(self) -> list[Summary]:
        return _summaries(self._network.forward(self._rows.all_X)[-1].z, self._groups)

    def components_by_class(self) -> tuple[list[Summary], float]:
        """Along the first two principal components, and their share of the variation."""
        sample = slice(None, None, 1 + self.count // _MOST_SAMPLED)
        points, share = principal_components(standardised(self._data.X[sample]))
        return _summaries(points, self._groups[sample]), share

    def targets_by_input(self, index: int) -> list[Summary]:
        """Points (x, y), in bins along one input."""
        return _binned(np.column_stack([self._data.X[:, index], self._targets]))

    def residuals_by_prediction(self) -> list[Summary]:
        """Points (ŷ, y − ŷ), in bins along ŷ."""
        output = self._network.forward(self._rows.all_X)[-1].output[:, 0]
        return _binned(np.column_stack([output, self._targets - output]))

    @cached_property
    def _groups(self) -> Array:
        if self._rows.task.classes or self.decisions is None:
            return self._rows.task.strata
        return (self._targets > 0).astype(int)

    @property
    def _targets(self) -> Array:
        """Every row's, for the first output neuron."""
        return self._rows.task.examples(self._rows.all_X, slice(None)).targets[:, 0]


def standardised(X: Array) -> Array:
    X = X.astype(float)
    deviations = standard_deviation(X)
    return np.asarray((X - X.mean(axis=0)) / np.where(deviations > 0, deviations, 1))


def principal_components(centred: Array) -> tuple[Array, float]:
    """Each point's first two, and their share of the variation."""
    with one_thread(centred):
        directions, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = np.pad(directions[:, :2] * sizes[:2], [(0, 0), (0, 2 - len(sizes[:2]))]).round(9)
    points *= np.where(points[abs(points).argmax(axis=0), [0, 1]] < 0, -1, 1)  # the same anywhere
    return points, float((sizes[:2] ** 2).sum() / ((sizes**2).sum() or 1))


def _binned(points: Array) -> list[Summary]:
    points = points.astype(float)
    bins = min(max(len(points) // FEWEST_FOR_SPREAD, 1), _MOST_BINS)
    in_order = points[np.argsort(points[:, 0], kind="stable")]
    return _summaries(in_order, np.arange(len(points)) * bins // len(points))


def _summaries(points: Array, groups: Array) -> list[Summary]:
    points, counts = np.asarray(points, dtype=float), np.bincount(groups)
    each, parts = np.arange(len(counts))[:, np.newaxis], spans(len(points), len(counts))
    with one_thread(points):
        totals = np.sum([(groups[part] == each) @ points[part] for part in parts], axis=0)
    sample = points[:: 1 + len(points) // _MOST_SAMPLED]
    sizes = np.where(np.ptp(sample, axis=0) > 0, standard_deviation(sample), abs(sample[0]))
    steps = [Fraction(10) ** floor(log10(size / 3 or 1)) for size in sizes]
    summaries = []
    for group in np.flatnonzero(counts >= FEWEST_FOR_AVERAGE).tolist():
        means = zip(map(Fraction, totals[group] / counts[group]), steps, strict=True)
        mean = np.array([step * round(value / step) for value, step in means])
        covariance = None
        if counts[group] >= FEWEST_FOR_SPREAD and points.shape[1] <= 3:
            covariance = _rounded(np.atleast_2d(np.cov(points[groups == group].T, bias=True)))
        summaries.append(Summary(group, mean, covariance))
    return summaries


def _rounded(covariance: Array) -> Array:
    """With standard deviations and correlations of two digits."""
    exact = np.sqrt(covariance.diagonal())
    rounded, scale = [float(f"{each:.2g}") for each in exact], np.outer(exact, exact)
    correlations = (covariance / np.where(scale, scale, 1)).round(2)
    return np.asarray(correlations * np.outer(rounded, rounded))


def round_up(least: float) -> Fraction:
    """The first of 1, 2, 5, 10, 20 … (at any scale) that is large enough."""
    unit = Fraction(10) ** floor(log10(least))
    return next(unit * size for size in (1, 2, 5, 10, 20) if unit * size >= least)


@dataclass(frozen=True, eq=False)
class RocCurve:
    """Counts come in pairs: the negative rows that are called positive, then the positive ones."""

    totals: tuple[int, int]
    curve: Array  # from none called to all
    area: Fraction | None  # None where so few private rows would be ranked by it
    thresholds: list[Number]  # rising
    called: Array  # at each of them
    own: int  # which is the model's
    of_output: bool  # whether they are values of ŷ, and not of z

    def in_steps(self) -> "RocCurve":
        """For private rows: with only the thresholds that single out no row or two."""
        counts, own, totals = self.called, self.own, self.totals
        down = _well_apart(counts, range(own, -1, -1), np.array(totals))
        kept = sorted({own, *down, *_well_apart(counts, range(own, len(counts)), 0)})
        curve = np.vstack([[0, 0], counts[kept][::-1], totals])
        area = self.area if min(totals) >= FEWEST_FOR_SPREAD else None
        cuts = [self.thresholds[at] for at in kept]
        return RocCurve(totals, curve, area, cuts, counts[kept], kept.index(own), self.of_output)


def roc_curve(network: Network, rows: Rows) -> RocCurve:
    """With a neuron for each class, a row's score is the second's z less the first's."""
    assert rows.labels is not None
    z = network.forward(rows.X)[-1].z
    scores = z[:, 0] if network.outputs == 1 else z[:, 1] - z[:, 0]
    by_class = [np.sort(scores[rows.labels == label]) for label in (0, 1)]
    totals = len(by_class[0]), len(by_class[1])

    def called(cuts: Array, ties_too: bool) -> Array:
        below = [each.searchsorted(cuts, "left" if ties_too else "right") for each in by_class]
        return np.asarray(totals - np.column_stack(below))

    curve = np.vstack([[0, 0], called(np.sort(scores)[::-1], ties_too=True)])
    twice = int(np.diff(curve[:, 0]) @ (curve[1:, 1] + curve[:-1, 1]))
    area = Fraction(twice, 2 * totals[0] * totals[1])

    inverse = _INVERSES.get(network.top.activation) if network.outputs == 1 else None
    own, thresholds = network.threshold, list[Number]()
    if inverse and (labels := network.activation.labels):
        own = Fraction(sum(labels), 2)
        thresholds += [labels[0] + Fraction(n * (1 - labels[0]), 50) for n in range(1, 50)]
        cuts = np.array([inverse(each) + network.threshold for each in thresholds])
    else:  # round ones, from below every score to above them all
        step = round_up(float(scores.max() - scores.min()) / _MOST_CUTS or 1)
        low, high = ceil(Fraction(scores.min()) / step), floor(Fraction(scores.max()) / step)
        number = Fraction if network.exact else float
        thresholds = sorted({own, *(number(step * n) for n in range(low - 1, high + 2))})
        cuts = np.array(thresholds, scores.dtype)
    counts, start = called(cuts, network.outputs == 1 and network.tie_fires), thresholds.index(own)
    return RocCurve(totals, curve, area, thresholds, counts, start, inverse is not None)


def _well_apart(counts: Array, places: Iterable[int], end: Array | int) -> Iterator[int]:
    """Going out from the first threshold, those that single out no private row or two."""

    def are_enough_rows(between: Array) -> bool:
        sizes = abs(between[between != 0]).tolist()
        return bool(sum(sizes) >= FEWEST_FOR_SPREAD and min(sizes) >= FEWEST_FOR_AVERAGE)

    last, *others = places
    for place in others:
        if are_enough_rows(counts[place] - counts[last]) and are_enough_rows(end - counts[place]):
            yield (last := place)
