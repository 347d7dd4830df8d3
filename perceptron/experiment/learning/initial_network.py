"""Moved."""

from perceptron.experiment.learning.start import build, mapped, parse_features

__all__ = ["build", "mapped", "parse_features"]
