"""Moved."""

from perceptron.experiment.repeated.repeats import Rerun, scores_by_path

__all__ = ["Rerun", "scores_by_path"]
