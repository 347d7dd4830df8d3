"""Moved."""

from perceptron.lesson.blocks.assessment.code import starter, statement

__all__ = ["starter", "statement"]
