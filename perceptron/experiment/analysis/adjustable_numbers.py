"""Moved."""

from perceptron.experiment.analysis.sliders import (
    Setting,
    nearest,
    round_step,
    setting,
    slider_values,
    usual_settings,
)

__all__ = ["Setting", "nearest", "round_step", "setting", "slider_values", "usual_settings"]
