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
expect:
  geometry.separable: no
  train.outcome: stopped
page:
  - text: |
      Measure anything real, and the classes overlap. No line is right about every one of these made-up
      points, so the rule always has a mistake to react to, and it reacts to each as if nothing else
      mattered. Watch the line lurch from epoch to epoch.
  - replay: epoch
  - text: |
      Whatever line you are holding when you stop is a matter of luck. There are three classic remedies.

      The **pocket** trains as usual, but keeps a copy of the best weights so far. Here they came from epoch
      {{ compare.pocket.train.kept_epoch }}.

      The **averaged** perceptron trains as usual too, and answers with the average of all the weights that
      it ever had. The lurches cancel out.

      **Adaline** changes the rule. It learns from the sum $z$ before the step, by the
      [delta rule](../3-how-it-learns/fitting.yaml), so every row pulls a little and none pulls much.
  - boundary
  - text: |
      ## Which is best?

      To judge fairly we kept {{ test.total }} of the points out of training. A score on rows that a model has
      learnt from flatters it, and flatters the pocket most, since it was chosen for that very score.
  - scores
  - text: |
      With so few points, a gap of two or three in the hundred is chance. What the remedies buy is
      steadiness: stop them an epoch earlier or later and you get much the same line.
