title: Why it must stop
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
expect:
  train.outcome: converged
  geometry.separable: yes
page: convergence.md
