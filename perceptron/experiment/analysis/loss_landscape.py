"""Moved."""

from perceptron.experiment.analysis.weight_plane import objectives

__all__ = ["objectives"]
