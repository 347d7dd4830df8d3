"""Moved."""

from perceptron.lesson.figures.svg import draw

__all__ = ["draw"]
