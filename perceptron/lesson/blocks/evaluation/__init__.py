"""The data, and how well the model does on it."""

from perceptron.lesson.blocks.evaluation.confusion import Confusion, Roc
from perceptron.lesson.blocks.evaluation.data import Data
from perceptron.lesson.blocks.evaluation.images import Images
from perceptron.lesson.blocks.evaluation.points import Points
from perceptron.lesson.blocks.evaluation.repeats import Folds, Runs
from perceptron.lesson.blocks.evaluation.residuals import Residuals
from perceptron.lesson.blocks.evaluation.scores import Scores

BLOCKS = (Data, Points, Scores, Confusion, Roc, Residuals, Runs, Folds, Images)
