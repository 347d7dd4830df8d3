"""Moved."""

from perceptron.read.spec.files import CONFIG_NAMES, Host, host_of

__all__ = ["CONFIG_NAMES", "Host", "host_of"]
