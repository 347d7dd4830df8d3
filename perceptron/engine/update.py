"""From δ to new weights. Both loops end here, one with numbers and the other with arrays."""

from collections.abc import Callable, Iterable
from math import sqrt
from typing import Any

from perceptron.engine.model import MATH, Scalar, Vector
from perceptron.engine.rules import Optimizer
from perceptron.engine.state import FIRST, LATE, SECOND, TOTAL, Epochs, Method, Neurons, Settings

Turn = tuple[Scalar, Scalar, float, int]
"""Of one update: its rate, the rows in its batch, its number from 1, and the rows seen before."""

Move = Callable[[Vector, Vector, int, Scalar, Vector, bool, Turn, Settings], None]

Update = Callable[[Epochs, Neurons, Settings, Vector, int], None]
"""Uses a layer's δ for one row, given the layer's inputs and how many rows were seen before."""


def updater(method: Method) -> Update:
    move = mover(method.optimizer, MATH)

    def by_optimizer(epochs: Epochs, layer: Neurons, s: Settings, x: Vector, seen: int) -> None:
        turn = turn_at(epochs, seen)
        for k in range(len(layer.delta)):
            move(layer.weights[k], layer.weight_state, k, layer.delta[k], x, s.penalises, turn, s)
        if layer.learns_bias:
            move(layer.bias, layer.bias_state, 0, s.bias_input, layer.delta, False, turn, s)

    def by_batch(epochs: Epochs, layer: Neurons, s: Settings, x: Vector, seen: int) -> None:
        """δ · x is added up over the batch, and its last row makes the update."""
        kept, totals = layer.weight_state, layer.bias_state[TOTAL][0]
        for k in range(len(layer.delta)):
            add(kept[TOTAL][k], layer.delta[k], x)
            totals[k] += layer.delta[k] * s.bias_input
        if ends_batch(epochs, seen):
            turn = turn_at(epochs, seen)
            for k in range(len(layer.delta)):
                move(layer.weights[k], kept, k, epochs.one, kept[TOTAL][k], s.penalises, turn, s)
                clear(kept[TOTAL][k])
            if layer.learns_bias:
                move(layer.bias, layer.bias_state, 0, epochs.one, totals, False, turn, s)
            clear(totals)

    if method.dual or method.adds_input:
        return by_count if method.dual else by_input
    return by_batch if method.has_batches else by_optimizer


def by_input(epochs: Epochs, layer: Neurons, s: Settings, x: Vector, seen: int) -> None:
    """w ← w + rate · δ · x. The bias is a weight whose x is the bias input."""
    rate = rate_at(epochs, seen)
    for k in range(len(layer.delta)):
        if layer.delta[k] != 0:
            step = rate * layer.delta[k]
            add(layer.weights[k], step, x)
            if layer.learns_bias:
                layer.bias[k] += step * s.bias_input
            if s.average:
                add(layer.weight_state[LATE][k], seen * step, x)
                if layer.learns_bias:
                    layer.bias_state[LATE][0][k] += seen * step * s.bias_input


def by_count(epochs: Epochs, layer: Neurons, s: Settings, x: Vector, seen: int) -> None:
    """Under a kernel each row has a weight, and x is 1 in this row's place and 0 elsewhere."""
    x, row = epochs.unit_vector, epochs.order[seen % len(epochs.order)]
    x[row] = epochs.one
    by_input(epochs, layer, s, x, seen)
    x[row] = 0


def add(w: Vector, step: Scalar, x: Vector) -> None:
    for j in range(len(x)):
        w[j] += step * x[j]


def clear(totals: Vector) -> None:
    for j in range(len(totals)):
        totals[j] = 0


def penalty_gradient(w: Scalar, l1: Scalar, l2: Scalar) -> Scalar:
    """Of ½λ₂w² + λ₁|w|."""
    return l2 * w + l1 * (1 * (w > 0) - 1 * (w < 0)) if l1 else l2 * w


def mover(optimizer: Optimizer, maths: Any, places: Callable[[int], Iterable[Any]] = range) -> Move:
    change_of, takes_step = optimizer.change, optimizer.takes_step

    def move(
        w: Vector,
        state: Vector,
        k: int,
        delta: Scalar,
        x: Vector,
        is_penalised: bool,
        turn: Turn,
        s: Settings,
    ) -> None:
        """One update of w, whose state is at k. δ · x is the total over the batch."""
        rate, rows, t, seen = turn
        first, second, late = state[FIRST][k], state[SECOND][k], state[LATE][k]
        scale = -rate if takes_step else 1
        share = -scale * delta / rows
        for j in places(len(x)):
            g = share * x[j]
            if is_penalised:
                g = g + scale * penalty_gradient(w[j], s.l1, s.l2)
            change, first[j], second[j] = change_of(g, first[j], second[j], rate, t, s, maths)
            w[j] += change
            if s.average:
                late[j] += seen * change

    return move


def turn_at(epochs: Epochs, seen: int) -> Turn:
    count = len(epochs.order)
    rows = epochs.one * (seen % count % epochs.batch + 1)  # a fraction, where the weights are
    return rate_at(epochs, seen), rows, 1.0 + batches_in(seen, count, epochs.batch), seen


def rate_at(epochs: Epochs, seen: int) -> Scalar:
    if not epochs.decay:
        return epochs.rate
    t = batches_in(seen, len(epochs.order), epochs.batch) + 1
    return epochs.rate / (t if epochs.decay == 1 else sqrt(t))


def batches_in(seen: int, rows: int, batch: int) -> int:
    """How many are complete. Each epoch's last may be short."""
    return seen // rows * ((rows + batch - 1) // batch) + seen % rows // batch


def ends_batch(epochs: Epochs, seen: int) -> bool:
    """Whether the row after so many is its batch's last."""
    place = seen % len(epochs.order)
    return (place + 1) % epochs.batch == 0 or place + 1 == len(epochs.order)
