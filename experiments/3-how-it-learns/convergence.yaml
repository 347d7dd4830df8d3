title: Why it must stop, and how soon
summary: If a line exists, the rule finds one. The gap between the classes says how soon.
order: 260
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
model: {activation: sign, tie: mistake}
train: {rule: signed}
compare:
  ten:
    label: 10 points
    data: {generate: {shape: random-line, rows: 10}}
    train: &many {pick: mistake, epochs: 1000, runs: 1000}
  hundred:
    label: 100 points
    data: {generate: {shape: random-line, rows: 100}}
    train: *many
expect:
  train.outcome: converged
  geometry.separable: yes
  train.updates: 12
  model: {weights: [1, 2], bias: -4}
  geometry.widest: {weights: [2/3, 4/3], bias: -7/3, distance: ~0.67}
  geometry.margin: ~0.36
  geometry.mistake_bound: 322/3
  compare.ten.train.updates: 5
  compare.ten.runs: {score.wrong.max: 0, train.updates.mean: ~10}
  compare.hundred.runs: {score.wrong.max: 0, train.updates.mean: ~92}
page: convergence.md
