"""Moved."""

from perceptron.cache import PACKAGE, fingerprint

__all__ = ["PACKAGE", "fingerprint"]
