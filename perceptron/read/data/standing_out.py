"""Moved."""

from perceptron.read.data.screening import (
    FEWEST_FOR_AVERAGE,
    FEWEST_FOR_SPREAD,
    gives_a_class_away,
    stands_out,
)

__all__ = ["FEWEST_FOR_AVERAGE", "FEWEST_FOR_SPREAD", "gives_a_class_away", "stands_out"]
