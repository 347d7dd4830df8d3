"""Moved."""

from perceptron.experiment.paths.conditions import misses

__all__ = ["misses"]
