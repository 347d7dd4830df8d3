"""What a student is asked."""

from perceptron.lesson.blocks.assessment.code import Code
from perceptron.lesson.blocks.assessment.exercise import Exercise
from perceptron.lesson.blocks.assessment.question import Question

BLOCKS = (Question, Exercise, Code)
