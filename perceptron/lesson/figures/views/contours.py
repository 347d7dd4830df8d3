"""Moved."""

from perceptron.lesson.figures.views.regions import Grid

__all__ = ["Grid"]
