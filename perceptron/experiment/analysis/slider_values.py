"""Moved."""

from perceptron.experiment.analysis.adjustable_numbers import (
    check_range,
    nearest,
    round_step,
    slider_values,
    usual_settings,
)

__all__ = ["check_range", "nearest", "round_step", "slider_values", "usual_settings"]
