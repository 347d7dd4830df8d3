"""Moved."""

from perceptron.lesson.blocks.block import Text

__all__ = ["Text"]
