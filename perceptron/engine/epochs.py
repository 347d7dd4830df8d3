"""The training loop: present the rows to a rule, epoch after epoch. It too is compiled as it is."""

from collections.abc import Callable
from typing import NamedTuple

from perceptron.engine import rules
from perceptron.engine.rules import Layers, Scalar, Settings, Vector

Rule = Callable[[Layers, Settings, Vector, Vector], tuple[bool, Scalar]]

RUNNING, CONVERGED, DIVERGED = range(3)


class Course(NamedTuple):
    """The rows, how they are presented, and the tally of each epoch."""

    X: Vector
    answers: Vector  # the target of row i is answers[labels[i]]
    labels: Vector
    order: Vector
    shuffles: bool
    dice: Vector  # the state of the shuffle's generator
    batch: int
    stops: bool  # after an epoch without a mistake
    ceiling: float  # a squared error above this has blown up
    mistakes: Vector
    errors: Vector


Loop = Callable[[Course, Layers, Settings, int, int, bool], tuple[int, int]]


def loop(rule: Rule) -> Loop:
    descends = rule is rules.delta

    def present(
        course: Course, layers: Layers, s: Settings, seen: int, until: int, pause: bool
    ) -> tuple[int, int]:
        """Go on until so many rows have been seen, or with `pause` to the next mistake."""
        rows = len(course.order)
        while seen < until:
            epoch, first = seen // rows, seen % rows
            if first == 0 and course.shuffles:
                shuffle(course.order, course.dice)
            for place in range(first, min(rows, first + until - seen)):
                row = fetch(course, place)
                x = course.X[row]
                mistake, error = rule(layers, s, x, course.answers[course.labels[row]])
                if descends:
                    if not error <= course.ceiling:
                        return seen, DIVERGED
                    descend(course, layers, s, x, place, seen)
                    course.mistakes[epoch] += mistake
                    course.errors[epoch] += error
                elif mistake:
                    rules.update(layers[0], s, x, seen)
                    course.mistakes[epoch] += 1
                    course.errors[epoch] += error
                    if pause:
                        return seen + 1, RUNNING
                seen += 1
            if course.stops and seen % rows == 0 and course.mistakes[epoch] == 0:
                return seen, CONVERGED
        return seen, RUNNING

    return present


def descend(course: Course, layers: Layers, s: Settings, x: Vector, place: int, seen: int) -> None:
    """Update every layer after each row, or after the last row of each batch."""
    for i in range(len(layers)):
        below = layers[i - 1].output if i else x
        if course.batch == 1:
            rules.update(layers[i], s, below, seen)
        else:
            rules.gather(layers[i], s, below)
            if ends_batch(course, place):
                rules.update_by_batch(layers[i], s, place % course.batch + 1, seen)


def ends_batch(course: Course, place: int) -> bool:
    return (place + 1) % course.batch == 0 or place + 1 == len(course.order)


def fetch(course: Course, place: int) -> Scalar:
    return course.order[place]


def shuffle(order: Vector, dice: Vector) -> None:
    """Fisher and Yates's shuffle by drand48, so that a seed means one order on every machine."""
    state = dice[0]
    for i in range(len(order) - 1, 0, -1):
        state = (state * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF
        j = (state >> 17) * (i + 1) >> 31
        order[i], order[j] = order[j], order[i]
    dice[0] = state
