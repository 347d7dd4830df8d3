"""Lessons on the perceptron, computed from YAML: `run` a spec, or `fit` arrays."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from perceptron.faults import Refusal

if TYPE_CHECKING:
    from perceptron.api.estimators import Classifier, Regressor
    from perceptron.api.fit import fit
    from perceptron.api.run import run

__all__ = ["Classifier", "Refusal", "Regressor", "fit", "run"]

# Loaded on first use, so that rebuilding an unchanged site never imports numpy.
_HOMES = {"fit": "fit", "run": "run", "Classifier": "estimators", "Regressor": "estimators"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'perceptron' has no attribute {name!r}")
    return getattr(import_module(f"perceptron.api.{_HOMES[name]}"), name)
