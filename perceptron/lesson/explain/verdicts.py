"""Moved."""

from perceptron.lesson.explain.forward_pass import answer, conventions, is_tie, verdict, winner

__all__ = ["answer", "conventions", "is_tie", "verdict", "winner"]
