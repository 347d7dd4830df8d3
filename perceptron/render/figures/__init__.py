"""The figures that more than one block shows. Each can also say how it moves."""

from collections.abc import Sequence
from typing import Protocol

from perceptron.engine.activations import Array
from perceptron.engine.network import Network
from perceptron.render.marks import Chart, Mark


class View(Protocol):
    def marks(self, network: Network, x: Array | None) -> list[Mark]:
        """What depends on the weights and the input: always as many marks, of the same kinds."""
        ...

    def chart(self, marks: Sequence[Mark]) -> Chart:
        """The whole figure, with those marks in it."""
        ...
