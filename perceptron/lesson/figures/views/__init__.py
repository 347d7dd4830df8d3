"""The figures that several blocks share."""

from perceptron.lesson.figures.marks import View as View
