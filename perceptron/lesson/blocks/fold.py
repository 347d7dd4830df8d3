"""Moved."""

from perceptron.lesson.blocks.block import Fold

__all__ = ["Fold"]
