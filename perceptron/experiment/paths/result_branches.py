"""Moved."""

from perceptron.experiment.paths.result_paths import Saturated, Tree
from perceptron.experiment.paths.result_tree import known, per_neuron, score_branch, weights_branch

__all__ = ["Saturated", "Tree", "known", "per_neuron", "score_branch", "weights_branch"]
