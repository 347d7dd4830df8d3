"""Moved."""

from perceptron.engine.trace import Hyperparameters, sum_of_powers

__all__ = ["Hyperparameters", "sum_of_powers"]
