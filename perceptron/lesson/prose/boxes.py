"""Moved."""

from perceptron.lesson.prose.writer import Box

__all__ = ["Box"]
