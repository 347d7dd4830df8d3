"""Moved."""

from perceptron.lesson.prose.writer import Box, nested

__all__ = ["Box", "nested"]
