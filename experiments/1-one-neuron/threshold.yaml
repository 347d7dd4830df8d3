title: Bias and threshold are one thing
summary: Move a number across the sign, and the bar becomes a weight like any other.
order: 60
inputs:
  smoke: {label: Smoke, range: [0, 5]}
  heat: {label: Heat, range: [0, 5]}
classes: [Quiet, Alarm]
model: {weights: [2, 1], threshold: 5}
label: Threshold
compare:
  bias: {label: With a bias, model: {threshold: 0, bias: -5}}
cases:
  toast: [2, 0]
  oven: [0, 4]
  candle: [2, 1]
  fire: [4, 4]
expect:
  cases.toast.class: Quiet
  cases.candle.class: Alarm
  compare.bias.cases.toast: {z: -1, class: Quiet}
  compare.bias.cases.candle: {z: 0, class: Alarm}
  compare.bias.model.bias: -5
  cases.oven.class: Quiet
  cases.fire.class: Alarm
  compare.bias.cases.oven.class: Quiet
  compare.bias.cases.fire: {z: 7, class: Alarm}
page: threshold.md
