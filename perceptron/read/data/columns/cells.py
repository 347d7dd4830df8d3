"""Moved."""

from perceptron.read.data.cells import Gaps
from perceptron.read.data.table import refusal

__all__ = ["Gaps", "refusal"]
