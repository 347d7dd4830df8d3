"""Moved."""

from perceptron.experiment.analysis.metrics import of_every_class, worst_mistakes

__all__ = ["of_every_class", "worst_mistakes"]
