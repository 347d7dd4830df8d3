"""Moved."""

from perceptron.lesson.explain.deltas import (
    contest_rule,
    delta_formula,
    is_contest,
    margin_rule,
    target_text,
)
from perceptron.lesson.explain.updates import of_any_layer, rule_formulas

__all__ = [
    "contest_rule",
    "delta_formula",
    "is_contest",
    "margin_rule",
    "of_any_layer",
    "rule_formulas",
    "target_text",
]
