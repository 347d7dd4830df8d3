"""The same experiment again: with other seeds, folds or settings."""
