"""Moved."""

from perceptron.lesson.explain.updates import (
    decay_formula,
    optimizer_symbols,
    penalty_sizes,
    rate_symbol,
    signed_rate,
    sizes,
)

__all__ = [
    "decay_formula",
    "optimizer_symbols",
    "penalty_sizes",
    "rate_symbol",
    "signed_rate",
    "sizes",
]
