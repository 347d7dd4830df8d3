title: When the classes overlap
summary: The plain rule never settles. The pocket, the average and Adaline each cope in their own way.
order: 350
classes: [Red, Blue]
data:
  generate: {shape: blobs, rows: 200, noise: 1.5, seed: 3}
train: {epochs: 30, shuffle: yes, test: 0.5}
label: Plain
compare:
  pocket: {train: {keep: best}}
  averaged: {train: {keep: average}}
  adaline: {train: {rule: delta, rate: 0.005}}
  early: {train: {epochs: 28}}
  early_averaged: {train: {epochs: 28, keep: average}}
expect:
  geometry.separable: no
  train.outcome: stopped
  test.correct: 93
  compare.pocket.test.correct: 95
  compare.averaged.test.correct: 95
  compare.adaline.test.correct: 96
  compare.early.test.correct: 87
  compare.early_averaged.test.correct: 95
page:
  - text: |
      In real measurements, the classes usually overlap. No line is right about every one of these made-up
      points, so the rule always has a mistake to react to, and it reacts to each as if nothing else
      mattered. Watch the line lurch from epoch to epoch.
  - replay: epoch
  - text: |
      Where the line stands when training stops is a matter of luck. There are three classic remedies.

      The **pocket** is the one that we used on [the bank's past decisions](../2-drawing-the-line/past-decisions.yaml):
      train as usual, but keep a copy of the best weights so far. Here they came from epoch {{ compare.pocket.train.kept_epoch }}.

      The **averaged** perceptron trains as usual too, and answers with the average of all the weights that
      it ever had. The lurches cancel out.

      **Adaline** changes the rule. It measures its error on the sum $z$, not on the prediction, and uses the
      [delta rule](../3-how-it-learns/fitting.yaml), so every example pulls a little and none pulls much.
  - boundary: {compare: [pocket, averaged, adaline]}
  - question:
      ask: |
        A neuron with no bias has had the weights (2, 1) after each of nine examples. The tenth and last is a stray, which knocks them to
        (−3, 1). What sum does each method then give for the input (1, 1)?
      answer: {Plain: -3 + 1, Averaged: (9 * 2 - 3) / 10 + 1}
      solution: |
        The plain rule answers with its last weights, so one stray has reversed its prediction. The average is (1.5, 1). Weights that lasted
        nine times as long get nine times the say.
  - text: |
      ## Which is best?

      Go by the {{ test.total }} test points. The training examples are no fair test, least of all for the pocket,
      which was chosen for its score on them.
  - scores: {compare: [pocket, averaged, adaline]}
  - text: |
      With so few points, a gap of two or three in the hundred can be chance. What the remedies buy is
      steadiness. Stop after {{ compare.early.train.epochs }} epochs instead of {{ train.epochs }}, and the plain
      rule's test score drops to {{ compare.early.test.accuracy | percent }}. The averaged one still scores
      {{ compare.early_averaged.test.accuracy | percent }}.

      Could you do better by eye? Take hold of the line.
  - lab: {controls: [line, play], figure: no}
