"""Moved."""

from perceptron.read.data.words import category_key, cleaned, folded, holds

__all__ = ["category_key", "cleaned", "folded", "holds"]
