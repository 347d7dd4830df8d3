"""The data, and how well the model does on it."""
