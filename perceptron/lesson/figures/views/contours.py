"""Moved."""

from perceptron.lesson.figures.geometry import Grid

__all__ = ["Grid"]
