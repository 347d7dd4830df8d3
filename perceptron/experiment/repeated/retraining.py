"""Moved."""

from perceptron.experiment.analysis.adjustable_numbers import (
    VARIED,
    check_runs,
    own_value,
    retrained,
    training_key,
    training_values,
)

__all__ = ["VARIED", "check_runs", "own_value", "retrained", "training_key", "training_values"]
