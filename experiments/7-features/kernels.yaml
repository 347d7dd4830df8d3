title: Features for free
summary: A kernel lets the perceptron use endless features, and never work out one of them.
order: 620
classes: [Red, Blue]
data: xor
model: {activation: sign, tie: mistake, kernel: {kind: polynomial, degree: 2, offset: 1}}
train: {rule: signed}
compare:
  spiral:
    data: &spiral {generate: {shape: spiral, rows: 160, seed: 1}}
    model: {kernel: {kind: rbf, gamma: 1}}
    train: &tested {shuffle: yes, test: 0.4}
  blurred: {data: *spiral, model: {kernel: {kind: rbf, gamma: 0.001}}, train: *tested}
expect:
  train: {outcome: converged, row_mistakes: [8, 6, 6, 5]}
  compare.spiral: {train.outcome: converged, test.wrong: 0}
  compare.blurred: {train.epochs: 100, score.accuracy: at most 0.7, test.accuracy: at most 0.7}
page: kernels.md
