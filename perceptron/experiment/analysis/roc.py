"""What each threshold would make of two classes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import atanh, ceil, floor, log

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.experiment.learning.task import Rows
from perceptron.experiment.privacy.statistics import round_up
from perceptron.read.data.standing_out import FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD

_MOST_CUTS = 40
_INVERSES: dict[str, Callable[[Fraction], float]] = {
    "sigmoid": lambda p: log(p / (1 - p)),
    "tanh": atanh,
}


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
        thresholds = [self.thresholds[at] for at in kept]
        return RocCurve(
            totals, curve, area, thresholds, counts[kept], kept.index(own), self.of_output
        )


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
    own: Number = network.threshold
    if inverse and (labels := network.activation.labels):
        own = Fraction(sum(labels), 2)
        thresholds: list[Number] = [
            labels[0] + Fraction(n * (1 - labels[0]), 50) for n in range(1, 50)
        ]
        cuts = np.array([inverse(Fraction(each)) + network.threshold for each in thresholds])
    else:
        thresholds = sorted({own, *_round_cuts(scores.min(), scores.max(), network.exact)})
        cuts = np.array(thresholds, scores.dtype)
    counts, start = called(cuts, network.outputs == 1 and network.tie_fires), thresholds.index(own)
    return RocCurve(totals, curve, area, thresholds, counts, start, inverse is not None)


def _round_cuts(low: Number, high: Number, exact: bool) -> list[Number]:
    """From below every score to above them all."""
    step = round_up(float(high - low) / _MOST_CUTS or 1)
    cuts = (
        step * n for n in range(ceil(Fraction(low) / step) - 1, floor(Fraction(high) / step) + 2)
    )
    return [cut if exact else float(cut) for cut in cuts]


def _well_apart(counts: Array, places: Iterable[int], end: Array | int) -> Iterator[int]:
    """Going out from the first threshold, those that single out no private row or two."""

    def are_enough_rows(between: Array) -> bool:
        between = abs(between)
        return bool(
            between.sum() >= FEWEST_FOR_SPREAD and between[between > 0].min() >= FEWEST_FOR_AVERAGE
        )

    last, *others = places
    for place in others:
        if are_enough_rows(counts[place] - counts[last]) and are_enough_rows(end - counts[place]):
            yield (last := place)
