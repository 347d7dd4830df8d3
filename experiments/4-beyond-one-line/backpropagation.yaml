title: One step of backpropagation
summary: One pass forwards gives the loss. One pass backwards gives its whole gradient.
order: 330
notation: {update: gradient}
data:
  source: The numbers are those of Matt Mazur's "A Step by Step Backpropagation Example".
  rows: [[0.05, 0.1, [0.01, 0.99]]]
model:
  hidden:
    - {weights: [[0.15, 0.2], [0.25, 0.3]], bias: [0.35, 0.35], activation: sigmoid}
  weights: [[0.4, 0.45], [0.5, 0.55]]
  bias: [0.6, 0.6]
  activation: sigmoid
train: {rate: 0.5, epochs: 1, learn_bias: no}
compare:
  before: {train: {epochs: 0}}
  patient: {train: {epochs: 10000}}
cases:
  the_example: [0.05, 0.1]
values:
  neighbours: start.gradient.hidden.1.weights.1.2 / start.gradient.hidden.1.weights.1.1
expect:
  model.hidden.1.weights: [[~0.1497807, ~0.1995614], [~0.2497511, ~0.2995023]]
  model.weights: [[~0.3589165, ~0.4086662], [~0.5113013, ~0.5613701]]
  compare.before.cases.the_example.output: [~0.7514, ~0.7729]
  cases.the_example.output: [~0.7421, ~0.7753]
  compare.patient.cases.the_example.output: [~0.016, ~0.984]
  start.gradient.weights.1.1: ~0.082167
  compare.before.score.loss: ~0.298371
  values.neighbours: 2
page:
  - text: |
      Here is a small network and one example. We want its outputs to be (0.01, 0.99), and at present
      they are {{ compare.before.cases.the_example.output }}. Which way should each weight move, and how far?
      (The numbers are those of Matt Mazur's well-known example, which keeps the biases fixed.)
  - diagram: {of: before, case: the_example, caption: "The network before the step, with each neuron's output."}
  - text: |
      One number says how wrong the network is. That is the loss,

      $$L = \tfrac12 (\hat y_1 - y_1)^2 + \tfrac12 (\hat y_2 - y_2)^2 = {{ compare.before.score.loss }}$$

      To lower it we need its **gradient**: the derivative $\partial L / \partial w$ for every weight. The [chain rule](chain-rule.yaml) gives each one.

      ## A weight at the output
  - chain_rule: {parameter: weights.1.1, caption: "This weight reaches the loss by one path, through the first output."}
  - text: |
      Only the last factor belongs to this weight. The rest is shared by every weight into that neuron, so we work it
      out once and name it:

      $$\delta_1 = \frac{\partial L}{\partial z_1} = (\hat y_1 - y_1)\,\hat y_1 (1 - \hat y_1)$$

      A weight's derivative is then the $\delta$ of the neuron that it feeds, times the input that it carries.

      ## A hidden weight
  - chain_rule: {parameter: hidden.1.weights.1.1, caption: "A hidden unit feeds both outputs, so this weight reaches the loss by two paths."}
  - text: |
      Each path begins with a $\delta$ that we already have. So a hidden unit's own derivative, $\varepsilon$, is little more work:

      $$\varepsilon_1 = \frac{\partial L}{\partial s_1} = (v_{11}\delta_1 + v_{21}\delta_2)\,h_1 (1 - h_1)$$

      That is **backpropagation**. Each layer gets its derivatives from the layer after it, through the same weights that carried
      the values forwards.
  - question:
      ask: |
        That was $w_{11}$, which carries $x_1 = 0.05$ into the first hidden unit. Its neighbour $w_{12}$ carries $x_2 = 0.1$ into the same
        unit. Follow no path. What is $\partial L / \partial w_{12}$ divided by $\partial L / \partial w_{11}$?
      answer: 2
      solution: |
        Each is $\varepsilon_1$ times its own input, so the ratio is that of the inputs. However many weights a neuron has, the way back to it is worked out once.
  - text: |
      ## The whole step

      Values flow forwards, derivatives flow back, and only then does each weight move against its gradient, at a rate of
      $\alpha = {{ train.rate }}$. Step through it, and say what comes next before you look.
  - steps: {rows: 0, rule: no}
  - text: |
      ## Did it help?

      The loss has fallen from about {{ compare.before.score.loss }} to about {{ score.loss }}. The hidden weights hardly moved:
      their inputs are small, and their derivatives passed through two sigmoids, each with a slope of at most a quarter.
      In a deep stack of sigmoids, the gradient all but **vanishes** on its way back.

      But steps are cheap. After {{ compare.patient.train.epochs }} of them, the outputs are
      {{ compare.patient.cases.the_example.output | 2 }}.
  - history: {of: patient}
  - text: |
      ## Check your understanding
  - exercise: {ask: backprop, count: 1}
  - text: |
      The surest way to understand it is to [write it yourself](../8-your-turn/write-it-yourself.yaml#backpropagate). It takes only a few lines, once you
      can write [a network as matrices](matrices.yaml).
