"""How the model learnt."""

from perceptron.lesson.blocks.training.chain_rule import ChainRule
from perceptron.lesson.blocks.training.history import History
from perceptron.lesson.blocks.training.losses import Losses
from perceptron.lesson.blocks.training.outcome import Outcome
from perceptron.lesson.blocks.training.replay import Replay
from perceptron.lesson.blocks.training.steps import Rule, Steps
from perceptron.lesson.blocks.training.update import Update
from perceptron.lesson.blocks.training.weight_space import LossSurface, WeightSpace

BLOCKS = (
    Rule,
    ChainRule,
    Steps,
    History,
    Outcome,
    Replay,
    Update,
    WeightSpace,
    LossSurface,
    Losses,
)
