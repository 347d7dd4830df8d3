"""Moved."""

from perceptron.lesson.figures.views.series import Response

__all__ = ["Response"]
