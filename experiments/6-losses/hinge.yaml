title: The widest street
summary: The hinge loss is not content with being right. It wants room to spare.
order: 520
classes: [Red, Blue]
data:
  source: Made up.
  rows:
    - [1, 2, Blue]
    - [2, 0, Red]
    - [-1, 1, Red]
    - [3, 1, Blue]
    - [0, -1, Red]
    - [0, 3, Blue]
    - [0, 1, Red]
    - [2, 3, Blue]
train: {loss: hinge, l2: 0.02, rate: 1, decay: 1/sqrt(t), batch: all, epochs: 2000}
compare:
  by_row: {train: {l2: 0, rate: 0.1, decay: none, batch: 1, epochs: 1}}
  soft: {train: {l2: 1}}
values:
  newcomers: geometry.widest.weights.1 * [0, 4, 3, -2] + geometry.widest.weights.2 * [2, 1, 3, 4] + geometry.widest.bias
expect:
  geometry.widest: {weights: [2/3, 4/3], bias: -7/3}
  model: {weights: [~0.67, ~1.3], bias: ~-2.4}
  score.wrong: 0
  compare.by_row.train.steps.5: {z: -0.2, output: -1, delta: -1}
  compare.by_row.train.steps.6: {z: 0.8, output: 1, delta: 1}
  compare.soft.score.wrong: 1
  values.newcomers: [1/3, 5/3, 11/3, 5/3]
page: hinge.md
