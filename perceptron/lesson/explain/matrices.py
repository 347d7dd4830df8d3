"""Moved."""

from perceptron.lesson.explain.worked_lines import (
    MOST_ENTRIES,
    Grid,
    dot,
    fits,
    gathered,
    in_matrices,
    layer_lines,
    transpose,
)

__all__ = [
    "MOST_ENTRIES",
    "Grid",
    "dot",
    "fits",
    "gathered",
    "in_matrices",
    "layer_lines",
    "transpose",
]
