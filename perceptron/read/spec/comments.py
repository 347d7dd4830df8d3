"""Moved."""

from perceptron.read.spec.source import without_comments

__all__ = ["without_comments"]
