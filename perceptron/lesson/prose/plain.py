"""Moved."""

from perceptron.lesson.prose.writer import is_plain, plain_markdown

__all__ = ["is_plain", "plain_markdown"]
