"""Moved."""

from perceptron.experiment.analysis.sliders import (
    nearest,
    round_step,
    slider_values,
    usual_settings,
)

__all__ = ["nearest", "round_step", "slider_values", "usual_settings"]
