"""A function that a student writes: its task, the trials that check it, and how it is run."""
