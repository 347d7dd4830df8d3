"""The model, and what it does with an input."""
