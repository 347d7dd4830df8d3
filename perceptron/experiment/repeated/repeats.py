"""Moved."""

from perceptron.experiment.repeats import run_measures, scores_by_path

__all__ = ["run_measures", "scores_by_path"]
