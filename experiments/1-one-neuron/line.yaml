title: From a line to a neuron
summary: You already know the formula. At school it was called y = mx + c.
order: 20
inputs:
  x: {range: [-1, 4]}
output: y
model: {weights: [2], bias: 1, activation: identity}
cases:
  origin: [0]
  three: [3]
expect:
  cases.origin.output: 1
  cases.three.output: 7
page: line.md
