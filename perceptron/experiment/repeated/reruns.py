"""Moved."""

from perceptron.experiment.repeats import Rerun, scores_by_path

__all__ = ["Rerun", "scores_by_path"]
