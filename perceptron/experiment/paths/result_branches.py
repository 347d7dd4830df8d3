"""Moved."""

from perceptron.experiment.paths.formulas import Saturated, Tree

__all__ = ["Saturated", "Tree"]
