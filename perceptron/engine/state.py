"""What the training loops work on, and the epochs that repeat either loop.

The vectors are lists in plain Python, and otherwise arrays.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from perceptron.engine.model import Activation, Scalar, Vector
from perceptron.engine.rules import Optimizer, Rule

RUNNING, CONVERGED, DIVERGED = range(3)

DECAYS = (None, "1/t", "1/sqrt(t)")

# What is kept for each weight and bias, besides its value.
FIRST, SECOND = 0, 1  # what the optimizer remembers
TOTAL = 2  # Σ δ · x over the batch so far
LATE = 3  # Σ change × the rows seen before it, from which the average weight follows
POCKET = 4  # its value at the end of the best epoch
PREVIOUS = 5  # its value at the end of the last epoch
SLOTS = 6


class Method(NamedTuple):
    """What is settled before the first row. The loop is made for it, and so asks nothing twice."""

    rule: Rule
    optimizer: Optimizer
    activations: tuple[Activation, ...]  # of each layer
    adds_input: bool  # each update is w ← w + rate · δ · x, for one row
    has_batches: bool
    picks_mistakes: bool
    dual: bool


@dataclass(slots=True)
class Neurons:
    """A layer while it learns."""

    weights: Vector  # [neuron][input]
    bias: Vector
    threshold: Vector  # of each hidden unit; the output's is among the `Settings`
    weight_state: Vector  # [slot][neuron][input]
    bias_state: Vector  # [slot][0][neuron]
    learns_bias: bool
    z: Vector  # these three are for the last row seen
    output: Vector
    delta: Vector


Layers = tuple[Neurons, ...]


@dataclass(slots=True)
class Settings:
    l1: Scalar
    l2: Scalar
    momentum: Scalar
    penalises: bool
    average: bool
    bias_input: Scalar
    threshold: Scalar
    loss_threshold: Scalar  # the same, except that Adaline's loss is on z itself
    margin: Scalar
    band: Scalar
    tie_fires: bool
    tie_is_mistake: bool
    low: Scalar  # the output that stands for the negative class; the positive one is 1
    discrete: bool  # these two are as in `Examples`
    one_hot: bool


@dataclass(slots=True)
class Rows:
    """Some examples, and each epoch's tally of them."""

    X: Vector
    answers: Vector  # the target of row i is answers[labels[i]]
    labels: Vector
    mistakes: Vector
    losses: Vector


@dataclass(slots=True)
class Epochs:
    """The training rows, and how they are presented."""

    rows: Rows
    row_mistakes: Vector
    order: Vector
    shuffles: bool
    random_state: Vector  # of the shuffle, or of the pick among mistakes
    rate: Scalar
    decay: int  # a place in DECAYS
    batch: int
    stops: bool  # after an epoch without a mistake
    ceiling: float  # a loss above this has blown up
    unit_vector: Vector  # under a kernel, a 0 for each row: the x of an update has a 1 in one place
    one: Scalar  # in the units that inputs are counted in


@dataclass(slots=True)
class Review:
    """What is looked at when an epoch ends."""

    layers: Layers  # they share the weights, so that judging leaves the last step's δ alone
    settings: Settings  # a finished model counts no tie as a mistake
    held_out: Rows
    keeps_best: bool
    best: Vector  # the least error so far, and its epoch
    squared_tolerance: Scalar


Present = Callable[[Epochs, Layers, Settings, int, int, bool], tuple[int, int]]
"""Learns from the rows after the first `seen`, `until` so many are seen, all within one epoch.

With `pause` it may stop after any update. It returns the new `seen`, and how training stands.
"""

Judge = Callable[[Rows, Layers, Settings], tuple[int, Scalar, Scalar]]
"""How many rows are wrong, their total loss, and the total squared error of their outputs."""

Stretch = tuple[int, int, bool]  # seen, until and pause, as for `Present`
Loop = Callable[[Epochs, Layers, Settings, Review | None, Stretch], tuple[int, int]]


def shuffle(order: Vector, random_state: Vector) -> None:
    """Fisher and Yates's shuffle by drand48, so that a seed means one order on every machine."""
    for last in range(len(order) - 1, 0, -1):
        draw(order, last, random_state)


def draw(order: Vector, last: int, random_state: Vector) -> None:
    """Bring any one of the rows up to `last` into that place."""
    state = random_state[0] = (random_state[0] * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF
    j = (state >> 17) * (last + 1) >> 31
    order[last], order[j] = order[j], order[last]


def loop(present: Present, judge: Judge, shuffle: Callable[..., None] = shuffle) -> Loop:
    def has_settled(epochs: Epochs, review: Review, epoch: int) -> bool:
        """Tally any held-out rows, fill the pocket, and say if the weights have all but stopped."""
        layers, s, held_out = review.layers, review.settings, review.held_out
        if len(held_out.X):
            held_out.mistakes[epoch], held_out.losses[epoch], _ = judge(held_out, layers, s)
        if review.keeps_best:
            wrong, _, squared_error = judge(epochs.rows, layers, s)
            error = wrong if s.discrete else squared_error
            if not epoch or error < review.best[0]:
                review.best[0], review.best[1] = error, epoch + 1
                remember(layers, POCKET)
        if not review.squared_tolerance:
            return False
        return bool(remember(layers, PREVIOUS) < review.squared_tolerance)

    def run(
        epochs: Epochs, layers: Layers, s: Settings, review: Review | None, stretch: Stretch
    ) -> tuple[int, int]:
        (seen, until, pause), rows, state = stretch, len(epochs.order), RUNNING
        while seen < until and state == RUNNING:
            epoch = seen // rows
            start, end = epoch * rows, (epoch + 1) * rows
            if seen == start and epochs.shuffles:
                shuffle(epochs.order, epochs.random_state)
            seen, state = present(epochs, layers, s, seen, min(until, end), pause)
            if state != DIVERGED and (seen == end or (state == CONVERGED and seen > start)):
                if review is not None and has_settled(epochs, review, epoch):
                    state = CONVERGED
                if epochs.stops and epochs.rows.mistakes[epoch] == 0:
                    state = CONVERGED
            if pause:
                break
        return seen, state

    return run


def remember(layers: Layers, slot: int) -> Scalar:
    """Keep the weights and biases in a slot. Returns their squared distance from what it held."""
    distance = 0
    for layer in layers:
        for k in range(len(layer.bias)):
            distance += overwrite(layer.weight_state[slot][k], layer.weights[k])
        distance += overwrite(layer.bias_state[slot][0], layer.bias)
    return distance


def overwrite(old: Vector, new: Vector) -> Scalar:
    distance = 0
    for j in range(len(new)):
        distance += (new[j] - old[j]) * (new[j] - old[j])
        old[j] = new[j]
    return distance
