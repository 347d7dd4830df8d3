"""Moved."""

from perceptron.lesson.prose.document import Uncommented, fences, uncommented

__all__ = ["Uncommented", "fences", "uncommented"]
