"""How descent goes wrong: its loss blows up, or its fractions grow without end."""

from dataclasses import replace
from itertools import takewhile

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, Number, finite
from perceptron.engine.examples import Examples
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import Layer, Network, Pass, multiplications
from perceptron.engine.score import row_losses
from perceptron.engine.trace import Snapshot, Training

BLOWN_UP, CLIMBING = 1e12, 100
"""How many times its first size a loss has grown when it has blown up, or clearly will."""

_SAMPLE_WORK = 4_000_000  # multiplications

LARGEST = 5e289
"""A loss that can still be added up over any number of rows."""


class Divergence:
    def __init__(self, start: Network, examples: Examples, hyper: Hyperparameters) -> None:
        self._start, self._examples, self._hyper = start, examples, hyper
        # The size of loss that is normal here: the start's, or that of missing the largest target.
        answers = np.asarray(examples.answers, dtype=float)
        largest = np.einsum("ij,ij->i", answers, answers).max() / 2
        self._normal = max(self._mean_loss(start), float(largest)) or 0.5
        # Where δ is bounded a large loss is only a long step, unless the penalty overshoots too.
        overshoots = hyper.rate * hyper.l2 > 2 * (1 + hyper.momentum) and not hyper.decay
        if hyper.rule.curvature and not (start.hidden or overshoots):
            self._normal = LARGEST
        self.ceiling = min(BLOWN_UP * self._normal, LARGEST)  # for any one row

    def has_begun(self, network: Network) -> bool:
        return not self._mean_loss(network) <= min(CLIMBING * self._normal, LARGEST)

    def cut_short(self, training: Training) -> Training:
        """Only what is still a number stays on record."""

        def sound(network: Network) -> bool:
            return self._mean_loss(network) < LARGEST

        steps = list(takewhile(lambda step: sound(step.after), training.steps))
        snapshots = [each for each in training.snapshots if sound(each.network)]
        snapshots = snapshots or [Snapshot(0, self._start)]
        kept = snapshots[-1].network
        return replace(training, outcome="diverged", steps=steps, snapshots=snapshots, network=kept)

    def _mean_loss(self, network: Network) -> float:
        """On a sample of the rows, with any penalty."""
        examples, hyper = self._examples, self._hyper
        rows = max(50, min(1000, _SAMPLE_WORK // multiplications(network, 1)))
        sample = slice(None, None, 1 + len(examples.X) // rows)
        top = network.forward(examples.X[sample], _roughly)[-1]
        if not (finite(top.z) and network.finite):
            return np.inf
        y = np.asarray(examples.answers[examples.labels[sample]], dtype=float)
        network = network.in_floats() if network.exact else network
        top = Pass(top.x, np.asarray(top.z, dtype=float), np.asarray(top.output, dtype=float))
        return float(row_losses(network, hyper.rule, y, top).mean() + hyper.penalty(network))


def _roughly(layer: Layer, X: Array, bias_input: Number) -> Array:
    """Only the size of the loss matters here, so its sums may be added in any order."""
    z: Array = np.einsum("ij,kj->ik", X, layer.weights)
    return z if layer.bias is None else z + layer.bias * bias_input


def check_digits(network: Network, seen: int, total: int) -> None:
    """Exact gradient steps lengthen the fractions steadily, so the end can be seen from afar."""
    bits = max(w.denominator.bit_length() for layer in network.layers for w in layer.weights.flat)
    if (digits := bits * 0.30103) > 100:
        fix = "Train for fewer `epochs`, or use `arithmetic: float`."
        limits.EXACT_DIGITS.check(digits * total / seen, ("arithmetic",), fix)
