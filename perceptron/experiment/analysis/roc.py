"""Moved."""

from perceptron.experiment.privacy.statistics import RocCurve

__all__ = ["RocCurve"]
