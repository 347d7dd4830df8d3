# yaml-language-server: $schema=../perceptron.schema.json
title: $spam_title
summary: $spam_summary
order: 1

# Each input's name, and what the page calls it.
inputs:
  money: $money
  link: $link
  stranger: $stranger
classes: [$not_spam, $spam]  # the negative class first

model:
  weights: [0.5, 0.8, 0.3]  # one for each input
  bias: -1
  activation: step  # or sign, sigmoid, tanh, relu, identity

# $cases
cases:
  $all_three: [1, 1, 1]
  $only_a_link: [0, 1, 0]

# To let the neuron learn, starting from the weights above, take the # off these two lines.
# data: {rows: [[0, 0, 0, 0], [0, 1, 0, 0], [1, 0, 1, 1], [1, 1, 1, 1]]}
# train: {rate: 0.1}
