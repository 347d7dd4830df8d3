"""Neurons, learning rules and geometry: numbers in, numbers out, no I/O."""
