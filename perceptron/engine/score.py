"""How well a network does on some rows."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.gradient import outputs_of
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.trace import Examples, Training


@dataclass(frozen=True, eq=False)
class Score:
    total: int
    mse: Number | None  # of the outputs against the targets; None for argmax
    # The rest are None where the target is a number, and not a class or a pattern of decisions.
    right: Array | None  # for each row
    correct: int | None
    accuracy: Number | None
    confusion: Array | None  # true class × predicted class; with a band, a last column of undecided
    # These are None where there was no training, which is what names a loss.
    loss: Number | None = None
    objective: Number | None = None  # the loss and any penalty
    losses: Array | None = None  # for each row


def score(
    network: Network, examples: Examples, top: Pass, classes: int, training: Training | None = None
) -> Score:
    """Score the output layer's pass over the examples."""
    total = len(examples.X)
    one = Fraction(1) if network.exact else 1.0
    mse = right = correct = accuracy = confusion = loss = objective = losses = None
    if not network.activation.picks_winner:
        squares = (examples.targets - top.output) ** 2
        mse = one * squares.sum() / squares.size if network.exact else float(squares.mean())
    if training:
        losses = row_losses(network, training.learning_rule, examples.targets, top)
        loss = one * losses.sum() / total if network.exact else float(losses.mean())
        objective = loss + training.penalty
    if examples.discrete:
        right = right_rows(network, top.z, examples)
        accuracy = one * (correct := int(right.sum())) / total
    if examples.discrete and classes:
        columns = classes + (network.band is not None)
        cells = examples.labels * columns + network.classify(top.z) % columns  # UNDECIDED is last
        confusion = np.bincount(cells, minlength=classes * columns).reshape(classes, columns)
    return Score(total, mse, right, correct, accuracy, confusion, loss, objective, losses)


def row_losses(network: Network, rule: Rule, y: Array, top: Pass) -> Array:
    """Each row's loss. A rule that descends none is judged by its decisions."""
    if rule.descends:
        return outputs_of(network, rule, y, top.z).losses()
    y_hat = top.output
    if network.activation.picks_winner:
        y_hat = network.classify(top.z)[:, np.newaxis] == np.arange(network.outputs)
    return np.asarray(rule.loss(y, y_hat, top.z, np).sum(axis=1))


def right_rows(network: Network, z: Array, examples: Examples) -> Array:
    """Which rows are right: the true class wins, or every neuron is on its target's side."""
    if examples.one_hot:
        return np.asarray(network.classify(z) == examples.labels)
    low, high = network.activation.labels or (0, 1)
    should_fire = 2 * examples.answers > low + high
    return np.asarray((network.sides(z) == should_fire[examples.labels]).all(axis=1))
