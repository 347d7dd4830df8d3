title: What is a neuron?
summary: Weigh the evidence, add it up, decide. That is the whole machine.
order: 10
inputs:
  sunny: The sun is out
  friends: Friends are going
  homework: Homework is due
classes: [Stay in, Go out]
model: {weights: [2, 3, -4], bias: -1}
compare:
  lazy: {model: {bias: -6}}
cases:
  perfect_day: [1, 1, 0]
  sunny_deadline: [1, 0, 1]
  everything: [1, 1, 1]
expect:
  cases.perfect_day.class: Go out
  cases.sunny_deadline.class: Stay in
  # Both challenges can be met.
  cases.everything.class: Go out
  compare.lazy.cases.perfect_day.class: Stay in
page: neuron.md
