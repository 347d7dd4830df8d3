"""The model, and what it does with an input."""

from perceptron.lesson.blocks.model.boundary import Boundary, HiddenSpace
from perceptron.lesson.blocks.model.calculation import Calculation, Formula
from perceptron.lesson.blocks.model.curve import Curve
from perceptron.lesson.blocks.model.diagram import Biology, Diagram
from perceptron.lesson.blocks.model.table import Table
from perceptron.lesson.blocks.model.weights import Contributions, Weights

BLOCKS = (
    Formula,
    Diagram,
    Biology,
    Calculation,
    Table,
    Contributions,
    Curve,
    Boundary,
    HiddenSpace,
    Weights,
)
