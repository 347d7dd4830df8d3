"""Moved."""

from perceptron.publish.site.navigation import link

__all__ = ["link"]
