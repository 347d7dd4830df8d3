title: Three classes
summary: One neuron for each class, and the loudest wins.
order: 360
inputs: {sweet: Sweetness, size: Size}
classes: [Cherry, Blueberry, Lemon]
data:
  source: Made up.
  rows:
    - [2, 0, Cherry]
    - [-2, 2, Lemon]
    - [1, -2, Blueberry]
    - [0, 0, Cherry]
    - [-1, 3, Lemon]
    - [-1, -1, Blueberry]
    - [3, -1, Cherry]
    - [-2, 1, Lemon]
train: {}
compare:
  bitten:
    data: {rows: [[2, 1, Lemon]]}
    model: {weights: [[3, 1], [-1, -3], [-2, 2]]}
    train: {epochs: 1}
cases:
  mystery_fruit: [2, 1]
expect:
  train.outcome: converged
  cases.mystery_fruit.class: Cherry
  # Two bids tie at (1, -1), which the sliders reach.
  model: {weights: [[3, 1], [-1, -3], [-2, 2]], bias: [0, 0, 0]}
  compare.bitten.model.weights: [[1, 0], [-1, -3], [0, 3]]
page:
  - text: |
      A neuron answers yes or no. To tell cherries, blueberries and lemons apart, use three, each with weights of
      its own, and leave out the step. Each sum is then a bid for the fruit, and the highest bid wins. That is
      called **argmax**. In a tie, the first of the tied classes wins.

      Our made-up fruit are scored for sweetness and size, with 0 for middling. Here are the three neurons
      after training.
  - diagram
  - calculation
  - text: |
      ## Learning

      A mistake now involves two neurons: one bid too low, and one bid too high. So add the example to the
      weights of the true class, and subtract it from those of the class that won. The third neuron is left
      alone. Below, 1 stands for cherry, 2 for blueberry and 3 for lemon.
  - steps: {rows: 0}
  - replay: {by: update, compare: []}
  - question:
      ask: |
        Training ends with the weights {{ model.weights.1 }} for cherry, {{ model.weights.2 }} for blueberry and {{ model.weights.3 }} for lemon.
        Then somebody bites the mystery fruit, $x = {{ cases.mystery_fruit.inputs }}$, which we called a cherry. It is a lemon. What are the weights
        after one more update?
      answer: {Cherry: [1, 0], Blueberry: [-1, -3], Lemon: [0, 3]}
      solution: |
        Cherry won, and should not have, so it loses the example. Lemon gains it. Blueberry neither won nor should have, and stays as it was.
  - text: |
      ## Three regions

      The border between two classes is where their bids are equal, and that is a straight line again.
      Unlike three separate yes/no neurons, this leaves no gaps and no overlaps.

      Move the mystery fruit, which is the ring. Can you find a place where two bids tie?
  - explore:
      controls: {inputs.sweet: {step: 1}, inputs.size: {step: 1}}
  - text: |
      ## In code

      Three neurons need no loop. With a row of weights for each, `w @ x` makes all the bids at once. Python counts from 0, but our
      fruit are counted from 1.
  - code:
      write: predict
      solution: |
        import numpy as np

        def predict(w, b, x):
            return np.argmax(w @ x + b) + 1
