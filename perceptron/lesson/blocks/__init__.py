"""The blocks of a page. Each has its options, says when it applies, and renders."""

from perceptron.lesson.blocks import assessment, practice
from perceptron.lesson.blocks.block import Block, Fold, Text
from perceptron.lesson.blocks.evaluation.data import Data, Points, Residuals
from perceptron.lesson.blocks.evaluation.images import Images
from perceptron.lesson.blocks.evaluation.repeats import Folds, Runs
from perceptron.lesson.blocks.evaluation.scores import Confusion, Roc, Scores
from perceptron.lesson.blocks.model.boundary import Boundary, HiddenSpace
from perceptron.lesson.blocks.model.calculation import Calculation, Contributions, Formula, Weights
from perceptron.lesson.blocks.model.curve import Curve, Losses
from perceptron.lesson.blocks.model.diagram import Biology, Diagram
from perceptron.lesson.blocks.model.table import Table
from perceptron.lesson.blocks.training.chain_rule import ChainRule
from perceptron.lesson.blocks.training.history import History, Outcome
from perceptron.lesson.blocks.training.replay import Replay
from perceptron.lesson.blocks.training.steps import Rule, Steps
from perceptron.lesson.blocks.training.weight_space import LossSurface, Update, WeightSpace

__all__ = ["BLOCKS", "Block"]

_GROUPS: list[tuple[type[Block], ...]] = [  # as in the manual
    (Text, Fold),
    (Formula, Diagram, Biology),
    (Calculation, Contributions, Weights, Table, Boundary, Curve),
    (Data, Points, Rule, Steps, Replay, History, ChainRule),
    (Outcome, Scores, Confusion, Roc, Runs, Folds, Residuals, Images),
    (Update, WeightSpace, LossSurface, Losses, HiddenSpace),
    (*practice.BLOCKS, *assessment.BLOCKS),
]

BLOCKS = {block.name(): block for group in _GROUPS for block in group}
