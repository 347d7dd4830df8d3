title: Fitting marks to hours
summary: When the answer is a number, the size of the error sets the size of the step.
order: 290
inputs:
  hours: {label: Hours of study, range: [0, 8]}
output: Marks
data:
  source: Made up.
  rows: [[2, 29], [6, 58], [1, 27], [4, 47], [7, 62], [3, 36], [5, 49], [0, 18]]
model: {activation: identity}
train: {rate: 0.01, epochs: 60}
label: With a bias
compare:
  no_bias: {label: Without, model: {bias: none}}
  hasty: {train: {rate: 0.2}}
expect:
  compare.no_bias.model.bias: 0
  compare.hasty.train.outcome: diverged
  model: {weights: [~7.0], bias: ~14.7}
  compare.no_bias.model.weights: [~9.8]
  least_squares: {weights: [~6.4], bias: 18.5}
page:
  - text: |
      We once [took it on trust](../1-one-neuron/marks.yaml) that an hour of study is worth so many marks.
      Now we have {{ data.rows }} made-up students, and the neuron can find out.

      A prediction of marks is hardly ever exactly right. It is off by some amount, $y - \hat y$. Put
      that amount into the update that you know, and a big miss makes a big correction. This is the
      **delta rule**.
  - steps: {rows: 2}
  - text: |
      Score each miss by its **loss**, $\tfrac12 (y - \hat y)^2$, which is large for a big miss in either
      direction. Each update is a small step downhill on that loss, so the method is also called *gradient
      descent*. To score a whole line, average $(y - \hat y)^2$ over the rows: the **mean squared error**.

      ## Watch it

      The line swings up to the points almost at once. Then it spends a long time lifting its left end,
      because the bias has an input of only 1, and so takes the smallest steps.
  - replay: epoch
  - text: |
      ## With and without a bias

      Pinned to the origin, the line without a bias can reach the points only by being too steep. It is too
      gloomy about the idle and too hopeful about the diligent.

      The third line, **least squares**, has the lowest mean squared error of all, and a formula finds it. The
      delta rule only creeps towards it. The creeping is worth learning because it still works where there is no formula.
  - curve: {compare: no_bias}
  - scores: {compare: no_bias}
  - text: |
      ## Why not hurry?
  - question:
      ask: |
        Say that the rate is 0.2. The prediction for a student who studied for 7 hours is 10 marks too low, so the weight and the bias each get
        their update. By how many marks does that student's prediction rise?
      answer: 0.2 * 10 * 7 * 7 + 0.2 * 10
      solution: |
        The weight rises by 0.2 × 10 × 7 = 14, and is then multiplied by the 7 hours again. The bias rises by 2. So a miss of 10 has become
        a miss of 90 the other way.
  - text: |
      !!! note "The catch: now the rate matters"
          At a rate of {{ compare.hasty.train.rate }}, the corrections overshoot by more than the errors
          that they were mending. The errors grow without limit: the run has **{{ compare.hasty.train.outcome }}**,
          and is abandoned in epoch {{ compare.hasty.train.epochs }}.

      ## Beat it by eye

      Take hold of the line, and try for a smaller error than the rule reached. Then drag one student far from the
      rest. Since misses are squared, that one point can turn the whole line.
  - lab
  - text: |
      ## Check your understanding
  - exercise: {ask: [classify, update], count: 2}
