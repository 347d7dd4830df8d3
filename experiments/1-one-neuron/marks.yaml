title: Why a neuron needs a bias
summary: Without one, a student who does no revision must score zero.
order: 50
inputs:
  hours: {label: Hours of study, range: [0, 5]}
output: Marks
model: {weights: [3], bias: 2, activation: identity}
label: With a bias
compare:
  no_bias: {label: Without, model: {bias: none}}
cases:
  no_study: [0]
  four_hours: [4]
expect:
  cases.no_study.output: 2
  cases.four_hours.output: 14
  compare.no_bias.cases.no_study.output: 0
  compare.no_bias.cases.four_hours.output: 12
page: marks.md
