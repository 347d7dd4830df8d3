"""Moved."""

from perceptron.experiment.analysis.metrics import hidden_view, sums_at_fifths

__all__ = ["hidden_view", "sums_at_fifths"]
