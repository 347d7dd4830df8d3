"""Moved."""

from perceptron.lesson.page.standalone import stylesheet

__all__ = ["stylesheet"]
