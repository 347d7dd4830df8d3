"""Moved."""

from perceptron.read.data.words import (
    are_common_names,
    heading_kind,
    heading_words,
    is_label,
    listed,
    words_of,
)

__all__ = ["are_common_names", "heading_kind", "heading_words", "is_label", "listed", "words_of"]
