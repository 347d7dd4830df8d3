"""Moved."""

from perceptron.experiment.learning.task import Rows

__all__ = ["Rows"]
