"""Moved."""

from perceptron.experiment.learning.initial_network import mapped, parse_features

__all__ = ["mapped", "parse_features"]
