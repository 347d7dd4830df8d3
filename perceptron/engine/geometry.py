"""Whether a line can separate two classes, decided without training."""

from dataclasses import dataclass

from perceptron.engine.activations import Array, Number


@dataclass(frozen=True, eq=False)
class Street:
    """The line w·x + b = 0 that keeps furthest from both classes, in the data's own units.

    It is scaled so that w·x + b is ±1 on the nearest rows.
    """

    weights: Array
    bias: Number
    distance: float  # from the line to the nearest row


@dataclass(frozen=True, eq=False)
class Geometry:
    separable: bool
    # Novikoff's theorem, on the rows as the learner sees them: scaled, and with the bias input.
    radius: Number | None  # R
    margin: Number | None  # γ
    radius_squared: Number | None  # R² and γ² are fractions in exact arithmetic
    margin_squared: Number | None
    mistake_bound: Number | None  # R² / γ²
    street: Street | None
    conflict: tuple[int, ...]  # when not separable: a few rows that no line gets right together
