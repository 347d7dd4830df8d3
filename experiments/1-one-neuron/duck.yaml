title: Is it a duck?
summary: Some clues count for more than others, and the total has a bar to clear.
order: 40
inputs: {feathers: Has feathers, webbed: Has webbed feet}
classes: [Not a duck, Duck]
model: {weights: [0.4, 1.6], threshold: 0.7, tie: negative}
compare:
  high_bar: {model: {threshold: 1.6}}
  # Sigmoids placed to give the sparrow 5%, and to give the duck 82%.
  five: {model: {activation: sigmoid, threshold: 3.34444}}
  eighty_two: {model: {activation: sigmoid, threshold: 0.48365}}
cases:
  sparrow: [1, 0]
  otter: [0, 1]
  duck: [1, 1]
expect:
  cases.sparrow: {z: 0.4, class: Not a duck}
  cases.duck: {z: 2, class: Duck}
  cases.otter: {z: 1.6, class: Duck}
  model: {weights: [0.4, 1.6], threshold: 0.7}
  compare.high_bar.model.threshold: 1.6
  compare.high_bar.cases.otter.class: Not a duck
  compare.high_bar.cases.duck.class: Duck
  compare.five.cases.sparrow.output: ~0.0500
  compare.eighty_two.cases.duck.output: ~0.8200
  compare.five.cases.duck.output: ~0.21
  compare.eighty_two.cases.sparrow.output: ~0.48
page: duck.md
