title: A softer step
summary: The sigmoid says how sure it is. The weight steepens it, and the bias slides it.
order: 70
inputs:
  x: {range: [-8, 8]}
model: {weights: [1], bias: -2, activation: sigmoid}
compare:
  steep: {model: {weights: [2]}}
  challenge: {model: {weights: [3], bias: -6}}
cases:
  origin: [0]
  midpoint: [2]
expect:
  cases.midpoint.output: 0.5
  cases.origin.output: ~0.1192
  model.midpoint: 2
  compare.steep.model.midpoint: 1
  compare.challenge.cases.midpoint.output: 0.5
page: sigmoid.md
