"""Moved."""

from perceptron.experiment.paths.formulas import NoResult, grown, opened

__all__ = ["NoResult", "grown", "opened"]
