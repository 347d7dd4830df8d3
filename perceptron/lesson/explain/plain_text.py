"""Moved."""

from perceptron.lesson.explain.markup import plain

__all__ = ["plain"]
