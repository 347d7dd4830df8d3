"""Moved."""

from perceptron.lesson.explain.names import (
    column_of,
    key,
    keys_under,
    naming_case,
    naming_step,
    of_frame,
    of_model,
    of_step,
)

__all__ = [
    "column_of",
    "key",
    "keys_under",
    "naming_case",
    "naming_step",
    "of_frame",
    "of_model",
    "of_step",
]
