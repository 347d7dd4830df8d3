"""Moved."""

from perceptron.lesson.explain.score_claims import (
    amount,
    axis_label,
    diverged,
    is_share,
    mean_cell,
    quantity,
    summary,
    unfinished,
    usual_measure,
    usual_path,
    what_varies,
)

__all__ = [
    "amount",
    "axis_label",
    "diverged",
    "is_share",
    "mean_cell",
    "quantity",
    "summary",
    "unfinished",
    "usual_measure",
    "usual_path",
    "what_varies",
]
