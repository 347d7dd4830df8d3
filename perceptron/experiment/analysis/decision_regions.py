"""The regions into which a model divides its inputs, and the rows that belong in each."""

from dataclasses import dataclass

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Network
from perceptron.experiment.results import Results, Rows

NUDGE = 1e-300  # settles a tie that holds everywhere, as with all-zero weights
_MOST_PATTERNS = 16


@dataclass(frozen=True, eq=False)
class DecisionRegions:
    count: int
    patterns: Array | None  # for neurons that each decide: which of them fire in each region
    cut: float = 0  # for an output that is a number, where it passes from one side to the other
    labels: tuple[int, int] = (0, 1)  # the outputs of a neuron that does not fire, and that does

    def leads(self, network: Network, z: Array) -> Array:
        """For each region and row of z, a number that is positive just where the row is inside."""
        if self.patterns is None:
            second, best = np.partition(z, -2, axis=1)[:, -2:].T
            wins = np.arange(network.outputs)[:, np.newaxis] == z.argmax(axis=1)
            return np.asarray(np.where(wins, z.T - second + NUDGE, z.T - best - NUDGE))
        bar, band = float(network.threshold) + self.cut, float(network.band or 0)
        tie = 0 if network.band is not None else NUDGE if network.tie_fires else -NUDGE
        sides = 2.0 * self.patterns - 1
        return np.array([(z * signs + (signs * (tie - bar) - band)).min(axis=1) for signs in sides])

    def of_z(self, network: Network, z: Array) -> Array:
        """The region of each row, given its z; −1 where it is in none."""
        if self.patterns is None or (network.outputs == 1 and not self.cut):
            return network.classify(z)
        if not self.cut:
            return self._matching(network.sides(z))
        net = z.astype(float) - float(network.threshold) - self.cut
        return self._matching(network.fires(net))

    def of_points(self, network: Network, X: Array, floats: Array) -> Array:
        """The region of each row of X. Fractions are slow, so `floats` settle all but near ties."""
        if not (network.exact and network.linear):
            return self.of_z(network, network.forward(X)[-1].z)
        rough = network.in_floats()
        z, bar = rough.forward(floats)[-1].z, float(rough.threshold) + self.cut
        if self.patterns is None:
            gaps = np.diff(np.sort(z, axis=1)[:, -2:], axis=1)
        else:
            gaps = abs(abs(z - bar) - float(rough.band or 0))
        sizes = (abs(floats) @ abs(rough.top.weights).T + abs(z)).max(axis=1) + abs(bar)
        regions, close = self.of_z(rough, z), ~(gaps.min(axis=1) > 1e-9 * sizes)
        if close.any():
            regions[close] = self.of_z(network, network.forward(X[close])[-1].z)
        return regions

    def of_rows(self, rows: Rows) -> Array:
        """The region in which each row belongs."""
        if rows.labels is not None:
            return rows.labels
        return self._matching(rows.targets.astype(float) > self.cut)

    def _matching(self, fired: Array) -> Array:
        same = (fired[:, np.newaxis, :] == self.patterns).all(axis=2)
        return np.where(same.any(axis=1), same.argmax(axis=1), -1)


def decision_regions(results: Results) -> DecisionRegions | None:
    """None where the model fits numbers, and so has no sides to take."""
    network, off_and_on = results.network, np.array([[0], [1]])
    if results.classes:
        return DecisionRegions(len(results.classes), None if network.outputs > 1 else off_and_on)
    labels = network.activation.labels
    targets = results.statistics.decisions if results.rows else None
    if targets is not None:
        patterns = np.unique(targets > 0, axis=0).astype(int)
        patterns = off_and_on if network.outputs == 1 else patterns[:_MOST_PATTERNS]
    elif results.rows or labels is None or 2**network.outputs > _MOST_PATTERNS:
        return None
    else:
        patterns = np.array(list(np.ndindex(*[2] * network.outputs)))
    low, high = labels or (-1 if targets is not None and targets.min() < 0 else 0, 1)
    return DecisionRegions(len(patterns), patterns, 0 if labels else (low + high) / 2, (low, high))
