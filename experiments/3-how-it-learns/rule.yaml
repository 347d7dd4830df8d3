title: The learning rule
summary: Start anywhere. When you are wrong, move the weights towards being right.
order: 210
classes: {-1: "−1", 1: "+1"}
data:
  source: Made up.
  rows:
    - [-1, 2, -1]
    - [2, 1, 1]
    - [1, 3, -1]
    - [1, -2, 1]
    - [-2, -1, -1]
    - [3, 2, 1]
model: {weights: random, bias: none, activation: sign}
train: {rate: 0.1, seed: 5}
compare:
  signed: {train: {rule: signed}}
  stubborn: {data: {rows: [[1, 2, 1]]}, model: {weights: [-0.5, -1]}}
expect:
  train.outcome: converged
  train.steps.1: {z: 0.48, delta: -2, z_after: -0.52}
  compare.signed.train.steps.1.delta: -1
  score.wrong: 0
  compare.stubborn.train: {steps.1.z: -2.5, updates: 3}
page: rule.md
