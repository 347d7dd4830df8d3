"""Moved."""

from perceptron.lesson.questions.given import in_the_activation, in_the_sum, in_the_update

__all__ = ["in_the_activation", "in_the_sum", "in_the_update"]
