"""Moved."""

from perceptron.lesson.explain.notation import Wording

__all__ = ["Wording"]
