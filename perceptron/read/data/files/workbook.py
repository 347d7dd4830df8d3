"""Moved."""

from perceptron.read.data.files.records import read_sheet

__all__ = ["read_sheet"]
