"""Moved."""

from perceptron.lesson.prose.writer import HtmlWriter

__all__ = ["HtmlWriter"]
