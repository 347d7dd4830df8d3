"""Moved."""

from perceptron.experiment.results import Runs, Spread

__all__ = ["Runs", "Spread"]
