"""Moved."""

from perceptron.experiment.paths.result_tree import paper_tree

__all__ = ["paper_tree"]
