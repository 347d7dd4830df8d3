# yaml-language-server: $schema=../perceptron.schema.json
title: How a neuron learns
summary: The perceptron rule finds the weights of an AND gate, one mistake at a time.
order: 2

data: and
train:
  rate: 0.1
