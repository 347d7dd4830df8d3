"""Moved."""

from perceptron.lesson.explain.cards import Phase, Stage, stages

__all__ = ["Phase", "Stage", "stages"]
