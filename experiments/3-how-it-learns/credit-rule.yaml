title: Learning the bank's rule
summary: From all zeros to a working neuron, one example at a time. Do longer steps get there sooner?
order: 220
inputs: {adult: Aged 18 or over, verified: Income is verified}
classes: [Rejected, Approved]
data: and
train: {rate: 0.1}
label: Rate 0.1
compare:
  small: {label: Rate 0.01, train: {rate: 0.01}}
  one: {label: Rate 1, train: {rate: 1}}
  large: {train: {rate: 50}}
  far: {model: {weights: [-2, 3], bias: 1}}
expect:
  model: {weights: [0.2, 0.1], bias: -0.3}
  train: {outcome: converged, epochs: 6, updates: 11}
  outputs: [0, 0, 0, 1]
  train.mistakes: [2, 3, 3, 2, 1, 0]
  train.steps.1: {weights: [0, 0], bias: -0.1}
  train.steps.24.z: 0
  compare.small: {train.updates: 11, model.weights: [0.02, 0.01]}
  compare.one.train.updates: 11
  compare.large: {train.updates: 11, model.weights: [100, 50], model.bias: -150}
  compare.far.train: {outcome: converged, updates: 68}
page:
  - text: |
      We [chose the weights](../2-drawing-the-line/credit-rule.yaml) for the bank's rule ourselves. This
      time the neuron is told nothing but the {{ data.rows }} examples, and every weight starts at zero.

      It needs a bias, so it must learn one. That takes no new idea. The bias is
      [the weight of an input that is always 1](../1-one-neuron/threshold.yaml), so it gets the same
      update with $x = 1$:

      $$b \leftarrow b + \alpha(y - \hat y)$$

      ## The whole run

      Get a pencil. Here is the first step worked out, and then every step as a row of a table. Cover
      the table, do a row, and slide the cover down.
  - steps
  - text: |
      Notice that the first mistake moved only the bias. An input of 0 had no part in the error, so its
      weight does not move.

      ## Watch it

      Press Next to check each row of your table against the picture.
  - replay
  - text: |
      ## It gets worse before it gets better

      Each update looks at one example, and may spoil another. Nothing promises that the next epoch has
      fewer mistakes than this one, only that [the mistakes run out](convergence.yaml).
  - history: {compare: []}
  - text: |
      After {{ train.updates }} updates, epoch {{ train.epochs }} goes by without a mistake, and training
      stops. These are not the weights that we chose, and the approved applicant sits right on the line.
      The rule stops at the first answer that works.
  - boundary: {compare: []}
  - text: |
      ## Does the learning rate matter?

      Everyone who trains a network worries about it. So here is the same run with steps a tenth as long, and ten times as long.
  - scores: {compare: [small, one]}
  - question:
      ask: Go by that table, and leave your pencil where it is. Where would training end at a rate of 50?
      answer: {Weights: [100, 50], Bias: -150}
      solution: |
        Every number is 50 times what it is at a rate of 1: the weights are {{ compare.large.model.weights }} and the bias is
        {{ compare.large.model.bias }}.
  - text: |
      It is a dead heat: every one of these runs makes {{ train.updates }} updates. The weights start at zero, and every update adds $\alpha$ times something. So at every moment, each
      weight is $\alpha$ times what it would have been at a rate of 1, and so is the sum. The step asks only whether the sum is negative,
      which multiplying by $\alpha$ cannot change. So they all make the same mistakes, and draw one and the same line.

      ---

      That argument needed a start of zero. From weights of {{ compare.far.start.weights }} and a bias of
      {{ compare.far.start.bias }}, the rate decides how quickly a bad first guess is worn away. Try it.
  - explore:
      of: far
      controls:
        train.rate: [0.1, 0.2, 0.5, 1, 2, 5]
  - text: |
      The rate also matters when there is a fixed threshold, which does not grow with the weights. And it
      matters a great deal when the neuron [predicts a number](fitting.yaml).

      ## Check your understanding
  - exercise: {ask: update, count: 2}
