"""Moved."""

from perceptron.experiment.analysis.metrics import (
    gives_probabilities,
    log_odds,
    margins,
    within_margin,
)

__all__ = ["gives_probabilities", "log_odds", "margins", "within_margin"]
