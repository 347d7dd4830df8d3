title: One idea, all the way down
summary: Weigh, add up, and correct the weights after an error. What you now know, and where it leads.
classes: [Red, Blue]
data:
  generate: {shape: moons, rows: 200, noise: 0.15, seed: 1}
model:
  hidden: [{units: 8, activation: tanh}]
  weights: random
  activation: sigmoid
train: {loss: cross-entropy, rate: 0.2, epochs: 100, shuffle: yes, test: 0.3}
label: A hidden layer
compare:
  neuron: {label: One neuron, model: {hidden: []}}
  features: {label: One neuron with features, model: {hidden: []}, features: {degree: 3}}
  lean: {model: {hidden: []}, features: [x1, x2, x1^2, x1^3]}
expect:
  compare.neuron.test.accuracy: ~0.87
  compare.features.test.accuracy: 0.95
  test.accuracy: ~0.97
  compare.lean: {test.wrong: at most 3, model.parameters: 5}  # so the goal can be met
page:
  - text: |
      The course began with [one neuron](../1-one-neuron/neuron.yaml) that weighs its inputs and adds them up. Nothing
      since has replaced that. Here is one last problem, of made-up points, and the three models that you can now bring to it.
  - boundary:
      compare: [neuron, features]
      caption: One line cuts a tip off each moon. Features and a hidden layer both bend round them.
  - text: |
      Of the {{ test.total }} test points, one neuron gets {{ compare.neuron.test.correct }} right. With features it gets
      {{ compare.features.test.correct }}, and with a hidden layer {{ test.correct }}.

      ## Four questions for any model

      1. **What can it express?** One neuron draws [a line](../2-drawing-the-line/credit-line.yaml), and
         [no line does XOR](../4-beyond-one-line/xor.yaml). To bend the boundary, choose
         [features](../7-features/feature-maps.yaml) yourself, or let [hidden layers](../4-beyond-one-line/deep.yaml) learn them.
      2. **What does it count as wrong?** The perceptron counts mistakes. Other losses ask for
         [honest probabilities](../6-losses/logistic.yaml), or for [room to spare](../6-losses/hinge.yaml).

      ---

      3. **How does it improve?** Each weight moves by the rate, times an error, times its own input. That was
         [Rosenblatt's rule](../3-how-it-learns/rule.yaml), and it is still the rule in
         [backpropagation](../4-beyond-one-line/backpropagation.yaml). Only the error is worked out differently.
      4. **How do you know that it works?** Not from the examples that it learnt from, whose
         [noise it may have learnt too](../7-features/overfitting.yaml). Hold some out, and compare with the simplest guess.

      ## Be the doctor

      Most of the craft is knowing which of those questions to ask.
  - question:
      ask: Three models are in trouble. What would you try first for each?
      choices: [Add features or hidden units, Lower the rate, Get more examples]
      answer:
        It is perfect in training and poor in the test: Get more examples
        Its loss grows with every epoch: Lower the rate
        It has settled, and is poor in both: Add features or hidden units
      solution: |
        A gap between training and test is learnt noise, which is question 4. A loss that grows means steps that overshoot, which is question 3.
        And a model that cannot fit even the examples in front of it cannot express the answer, which is question 1.
  - text: |
      ## Less is more

      The network spent {{ model.parameters }} weights and biases on those moons. The neuron with features
      spent {{ compare.features.model.parameters }}. You can do it with {{ compare.lean.model.parameters }}. Look at the shape that the boundary must take, and
      keep only the features that draw it.
  - lab:
      of: features
      controls: [features, play]
      goal: {test.wrong: at most 3, features: at most 4}
  - text: |
      ## Where it leads

      A convolutional network reads a picture with small neurons, each slid across every part of it. A language model
      ends in the softmax of [the digit reader](../6-losses/digits.yaml), with a class for each word that could come next.
      They have millions or billions of weights, and the same four questions are the ones to ask of them.

      They also inherit all that you saw in the smallest examples. Like [the duck detector](../1-one-neuron/duck.yaml), they know only the clues that they are given, and
      somewhere there is an otter. Like [the bank's neuron](../5-real-data/credit.yaml), they learn what was done, and not what should have been.

      But there is nothing in them that you cannot now follow. It is weights, sums and corrections, all the way down. If you have yet to
      [write it yourself](../8-your-turn/write-it-yourself.yaml), that is the one thing left to do. And when a model surprises you, do as you have
      done here: take a single example, and follow its numbers by hand.
