"""Lessons on the perceptron, computed from YAML: `run` a spec, or `fit` arrays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perceptron.faults import Refusal

if TYPE_CHECKING:
    from perceptron.lesson.notebook_view import run
    from perceptron.results.estimator import fit

__all__ = ["Refusal", "fit", "run"]

# Loaded on first use, so that rebuilding an unchanged site never imports numpy.
_HOMES = {"fit": "perceptron.results.estimator", "run": "perceptron.lesson.notebook_view"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'perceptron' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
