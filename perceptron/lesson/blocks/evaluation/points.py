"""Moved."""

from perceptron.lesson.blocks.evaluation.data import Points

__all__ = ["Points"]
