"""What a student tries out."""

from perceptron.lesson.blocks.practice.explore import Explore
from perceptron.lesson.blocks.practice.lab import Lab
from perceptron.lesson.blocks.practice.try_case import Try

BLOCKS = (Explore, Lab, Try)
