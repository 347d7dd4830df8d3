title: A hidden layer solves XOR
summary: If no line fits the inputs, make new inputs that a line does fit.
order: 320
data: xor
model:
  hidden:
    - {weights: [[1, 1], [1, 1]], bias: [-0.5, -1.5], activation: step}
  weights: [1, -1]
  bias: -0.5
compare:
  no_steps:
    model:
      hidden:
        - {weights: [[1, 1], [1, 1]], bias: [-0.5, -1.5], activation: identity}
cases:
  one_up: [1, 0]
  both_up: [1, 1]
expect:
  outputs: [0, 1, 1, 0]
  cases.one_up.hidden.1: [1, 0]
  cases.both_up.hidden.1: [1, 1]
  compare.no_steps: {outputs: [1, 1, 1, 1], cases.one_up.z: 0.5, cases.both_up.z: 0.5}
page:
  - text: |
      Say XOR in words: *at least one, but not both*. A neuron can check "at least one", which is OR.
      Another can check "both", which is AND. A third can listen to those two, and fire for the first
      unless it hears the second.

      The two units in the middle make a **hidden layer**: they are neither the question nor the answer. Their
      outputs are $h_1$ and $h_2$, and the last neuron's bias is $c$.
  - diagram
  - text: |
      ## What the hidden layer did

      Look down the column $h$. The two examples that should give 1 were at opposite corners of the square.
      The hidden layer has sent both to the same place, {{ cases.one_up.hidden.1 }}, and one line can
      easily cut that off from the rest.
  - table: {compare: []}
  - text: |
      Seen from the original inputs, each hidden unit draws a line, and the output picks the strip between. Two other
      lines, "18 or over" and "earning enough", would make [the bank's corner](../2-drawing-the-line/past-decisions.yaml#a-rule-that-no-line-can-follow).
  - boundary: {compare: []}
  - text: |
      ## Try it

      Flip the switches, and follow the signal through. In the working, $s$ is a hidden unit's sum, $w_{12}$ is
      unit 1's weight on input 2, and the last neuron's weights are $v$.
  - explore: {show: [diagram, calculation], controls: inputs}
  - question:
      ask: |
        Do the hidden units need their steps? Leave them out, so that $h_1 = x_1 + x_2 - 0.5$ and $h_2 = x_1 + x_2 - 1.5$. The last
        neuron still works out $z = h_1 - h_2 - 0.5$. What does it get?
      answer: {With one switch up: 0.5, With both up: 0.5}
      solution: |
        The inputs cancel, and $z = {{ compare.no_steps.cases.one_up.z }}$ whatever the switches say. Other weights would not save it: a weighted sum of weighted
        sums is just another weighted sum, and draws one line. It is the activations that make layers worth having.
  - text: |
      We chose these weights ourselves, and the perceptron rule could not have found them. It needs a
      target for every neuron, and the data says nothing about what a hidden unit should have done.
      Finding how each hidden weight should change takes [a new idea](chain-rule.yaml).
