# yaml-language-server: $schema=../perceptron.schema.json
title: Is it spam?
summary: One neuron weighs three clues and gives a verdict.
order: 1

inputs:
  money: Mentions money
  link: Has a suspicious link
  stranger: Sender is unknown
classes: [Not spam, Spam]

model:
  weights: [0.5, 0.8, 0.3]
  bias: -1

# Each case is worked through on the page.
cases:
  all_three: [1, 1, 1]
  only_a_link: [0, 1, 0]
