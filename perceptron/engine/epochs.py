"""The training loop: present the rows to a rule, epoch after epoch. It too is compiled as it is."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt

from perceptron.engine.model import Scalar, Vector
from perceptron.engine.rules import Rule
from perceptron.engine.rules.update import (
    FindDeltas,
    Layers,
    Settings,
    gather,
    update,
    update_by_batch,
)

RUNNING, CONVERGED, DIVERGED = range(3)

DECAYS = (None, "1/t", "1/sqrt(t)")


@dataclass(slots=True)
class Epochs:
    """The rows, how they are presented, and the tally of each epoch."""

    X: Vector
    answers: Vector  # the target of row i is answers[labels[i]]
    labels: Vector
    order: Vector
    shuffles: bool
    random_state: Vector  # of the shuffle, or of the pick among mistakes
    learns: bool  # rows that are held out are only judged
    rate: Scalar
    decay: int  # a place in DECAYS
    batch: int
    stops: bool  # after an epoch without a mistake
    ceiling: float  # a loss above this has blown up
    own: Vector  # under a kernel: room for a one-hot x, and last the number that stands for 1
    row_mistakes: Vector
    mistakes: Vector
    losses: Vector


Loop = Callable[[Epochs, Layers, Settings, int, int, bool], tuple[int, int]]


def descend(epochs: Epochs, layers: Layers, s: Settings, x: Vector, place: int, seen: int) -> None:
    """Update every layer after each row, or after the last row of each batch."""
    rate = rate_at(epochs, seen)
    for i in range(len(layers)):
        below = layers[i - 1].output if i else x
        if epochs.batch == 1:
            update(layers[i], s, rate, below, seen)
        else:
            gather(layers[i], s, below)
            if ends_batch(epochs, place):
                update_by_batch(layers[i], s, rate, place % epochs.batch + 1, seen)


def next_row(epochs: Epochs, layers: Layers, s: Settings, place: int) -> Scalar:
    return epochs.order[place]


def loop(
    rule: Rule,
    find_deltas: FindDeltas,
    picks: bool,
    dual: bool,
    next_row: Callable[..., Scalar] = next_row,
    descend: Callable[..., None] = descend,
) -> Loop:
    """With `picks`, each step takes a row that is wrong. With `dual`, each row has one weight."""
    descends, always = rule.descends, not rule.learns_from_mistakes

    def present(
        epochs: Epochs, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        """Go on until so many rows have been seen, or with `pause` to the next update."""
        X, answers, labels, rows = epochs.X, epochs.answers, epochs.labels, len(epochs.order)
        while seen < until:
            epoch, first = seen // rows, seen % rows
            if first == 0 and epochs.shuffles:
                shuffle(epochs.order, epochs.random_state)
            for place in range(first, min(rows, first + until - seen)):
                if picks:
                    # The first mistake in a shuffle is any of the mistakes, with equal chance.
                    for last in range(rows - 1, -1, -1):
                        draw(epochs.order, last, epochs.random_state)
                        row = epochs.order[last]
                        if find_deltas(layers, s, X[row], answers[labels[row]])[0]:
                            epochs.order[last], epochs.order[place] = epochs.order[place], row
                            break
                    else:
                        return seen, CONVERGED
                row = next_row(epochs, layers, s, place)
                x = X[row]
                mistake, loss = find_deltas(layers, s, x, answers[labels[row]])
                if mistake or always:
                    if not epochs.learns:
                        pass
                    elif dual:
                        update_own_weight(epochs, layers, s, row, seen)
                    elif not descends:
                        update(layers[0], s, rate_at(epochs, seen), x, seen)
                    elif loss <= epochs.ceiling:
                        descend(epochs, layers, s, x, place, seen)
                    else:
                        return seen, DIVERGED
                    epochs.row_mistakes[row] += mistake
                    epochs.mistakes[epoch] += mistake
                    epochs.losses[epoch] += loss
                    if pause:
                        return seen + 1, RUNNING
                seen += 1
            if epochs.stops and seen % rows == 0 and epochs.mistakes[epoch] == 0:
                return seen, CONVERGED
        return seen, RUNNING

    return present


def update_own_weight(epochs: Epochs, layers: Layers, s: Settings, row: int, seen: int) -> None:
    """The usual update, by an x that is 1 in this row's place and 0 in every other."""
    own = epochs.own
    own[row] = own[-1]
    update(layers[0], s, rate_at(epochs, seen), own[:-1], seen)
    own[row] = 0


def rate_at(epochs: Epochs, seen: int) -> Scalar:
    if not epochs.decay:
        return epochs.rate
    t = batches_in(seen, len(epochs.order), epochs.batch) + 1
    return epochs.rate / (t if epochs.decay == 1 else sqrt(t))


def batches_in(seen: int, rows: int, batch: int) -> int:
    """How many are complete. Each epoch's last may be short."""
    return seen // rows * ((rows + batch - 1) // batch) + seen % rows // batch


def ends_batch(epochs: Epochs, place: int) -> bool:
    return (place + 1) % epochs.batch == 0 or place + 1 == len(epochs.order)


def shuffle(order: Vector, random_state: Vector) -> None:
    """Fisher and Yates's shuffle by drand48, so that a seed means one order on every machine."""
    for last in range(len(order) - 1, 0, -1):
        draw(order, last, random_state)


def draw(order: Vector, last: int, random_state: Vector) -> None:
    """Bring any one of the rows up to `last` into that place."""
    state = random_state[0] = (random_state[0] * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF
    j = (state >> 17) * (last + 1) >> 31
    order[last], order[j] = order[j], order[last]
