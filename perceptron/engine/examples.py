"""Moved."""

from perceptron.engine.trace import Examples

__all__ = ["Examples"]
