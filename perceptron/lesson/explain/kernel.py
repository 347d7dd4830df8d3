"""Moved."""

from perceptron.lesson.explain.features import (
    count_note,
    count_of,
    counted_rows,
    counts,
    kernel_definition,
)

__all__ = ["count_note", "count_of", "counted_rows", "counts", "kernel_definition"]
