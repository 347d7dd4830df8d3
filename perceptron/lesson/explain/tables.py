"""Moved."""

from perceptron.lesson.explain.markup import Column, Row, table

__all__ = ["Column", "Row", "table"]
