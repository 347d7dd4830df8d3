"""How well a network does on some rows."""

from dataclasses import dataclass

from perceptron.engine.activations import Array, Number


@dataclass(frozen=True, eq=False)
class Score:
    total: int
    mse: Number | None  # of the outputs against the targets; None for argmax
    # The rest are None where the target is a number, and not a class or a pattern of decisions.
    right: Array | None  # for each row
    correct: int | None
    accuracy: Number | None
    confusion: Array | None  # true class × predicted class; with a band, a last column of undecided
