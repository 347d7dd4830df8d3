title: A neuron is a line
summary: Plot the inputs, and the weights draw a border between yes and no.
order: 110
inputs:
  x1: {range: [0, 10]}
  x2: {range: [0, 10]}
classes: [Rejected, Approved]
model: {weights: [2, 1], bias: -10}
cases:
  below: [2, 3]
  on_the_line: [3, 4]
  above: [7, 6]
  five_and_nothing: [5, 0]
expect:
  cases.below: {z: -3, class: Rejected}
  cases.on_the_line: {z: 0, class: Approved}
  cases.above.class: Approved
  cases.five_and_nothing: {z: 0, class: Approved}
page: credit-line.md
