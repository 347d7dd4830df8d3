"""Moved."""

from perceptron.lesson.explain.typesetting import Token, Tokens, bracketed, laid_out, matrix
from perceptron.lesson.explain.typesetting import fraction as Stacked
from perceptron.lesson.explain.typesetting import square_root as Root
from perceptron.lesson.explain.typesetting import word as Word

__all__ = ["Root", "Stacked", "Token", "Tokens", "Word", "bracketed", "laid_out", "matrix"]
