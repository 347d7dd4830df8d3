"""Moved."""

from perceptron.lesson.explain.loss import Chain, is_worked_in_full, on_the_way, parameter

__all__ = ["Chain", "is_worked_in_full", "on_the_way", "parameter"]
