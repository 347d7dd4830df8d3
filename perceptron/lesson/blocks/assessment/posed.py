"""Moved."""

from perceptron.lesson.blocks.assessment.prose import given_away

__all__ = ["given_away"]
