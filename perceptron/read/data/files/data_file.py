"""Moved."""

from perceptron.read.data.table import DataFile, Record

__all__ = ["DataFile", "Record"]
