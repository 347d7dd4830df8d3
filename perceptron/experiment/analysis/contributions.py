"""Moved."""

from perceptron.experiment.analysis.metrics import contributions, exponentials, influence

__all__ = ["contributions", "exponentials", "influence"]
