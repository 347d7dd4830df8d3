"""Moved."""

from perceptron.experiment.learning.start import mapped, parse_features

__all__ = ["mapped", "parse_features"]
