"""Moved."""

from perceptron.experiment.analysis.sliders import (
    VARIED,
    check_runs,
    own_value,
    retrained,
    training_key,
    training_values,
)

__all__ = ["VARIED", "check_runs", "own_value", "retrained", "training_key", "training_values"]
