"""Moved."""

from perceptron.lesson.explain.training_claims import left_out, origin

__all__ = ["left_out", "origin"]
