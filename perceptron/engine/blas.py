"""Moved."""

from perceptron.engine.arrays import one_thread

__all__ = ["one_thread"]
