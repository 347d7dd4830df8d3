title: Write it yourself
summary: Six short functions take you from one prediction to backpropagation.
order: 700
classes: [Stay in, Go out]
inputs: {sun: Sunshine, wind: Wind}
data:
  source: These six afternoons are made up.
  rows: [[3, 1, 1], [1, 2, 0], [4, 3, 1], [1, 1, 0], [2, 4, 0], [2, 0, 1]]
train: {rate: 0.5}
compare:
  smooth:
    model: {activation: sigmoid}
    train: {loss: cross-entropy, rate: 0.5, epochs: 30}
  network:
    data:
      rows: [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 0]]
    model:
      hidden:
        - {weights: [[1, 0.5], [0.5, 1]], bias: [0, -1], activation: tanh}
      weights: [0.5, -0.5]
      activation: sigmoid
    train: {loss: cross-entropy, rate: 0.5, epochs: 60}
expect:
  train.outcome: converged
  score.wrong: 0
  compare.smooth.score.wrong: 0
  compare.network.score.wrong: 0
page:
  - text: |
      You have watched a perceptron learn. Now build one. No function here needs more than seven lines of Python,
      and there is nothing to install: your code runs in this tab, and is still here when you come back.

      **Run** sets your function against the engine that made every page of this course. If the two disagree, you see where
      they first do, with the arithmetic. Use `print` freely. Each box stands alone, so copy into it what you need from an earlier one.

      The job is to learn, from six afternoons, when to go out.
  - points: {compare: []}
  - text: |
      ## Predict

      Multiply, add and decide. In NumPy, `w @ x` is the sum of each weight times its input. Mind what happens at exactly zero.
  - code:
      write: predict
      solution: |
        def predict(w, b, x):
            z = w @ x + b
            return 1 if z >= 0 else 0
  - text: |
      ## Learn from one mistake

      This is the whole of the learning rule. Once it runs, the page calls it on each afternoon in turn, and draws the line that
      *your* weights make. Try reversing a sign, to see what that does to it.
  - code:
      write: update
      solution: |
        def update(w, b, x, y, rate):
            y_hat = 1 if w @ x + b >= 0 else 0
            delta = y - y_hat
            return w + rate * delta * x, b + rate * delta
  - text: |
      ## Train

      Now the loops are yours too. `zip(X, y)` pairs each example with its target.
  - code:
      write: train
      solution: |
        def train(w, b, X, y, rate, epochs):
            for epoch in range(epochs):
                for x, target in zip(X, y):
                    delta = target - (1 if w @ x + b >= 0 else 0)
                    w = w + rate * delta * x
                    b = b + rate * delta
            return w, b
  - text: |
      That is Rosenblatt's perceptron, complete. The engine's own run makes {{ train.updates }} updates. Does yours take the same path?
  - replay: {by: update, compare: []}
  - text: |
      ## Measure how wrong it is

      A step says only right or wrong. Put a sigmoid in its place, and the output is a probability, which can be *slightly* wrong.
      The loss says by how much. You will want `np.exp` and `np.log`.
  - code:
      write: loss
      of: smooth
      solution: |
        import numpy as np

        def loss(w, b, x, y):
            y_hat = 1 / (1 + np.exp(-(w @ x + b)))
            return -y * np.log(y_hat) - (1 - y) * np.log(1 - y_hat)
  - text: |
      ## Find the way down

      Differentiate that loss on paper first, by way of $z$. Nearly everything cancels, and what is left should look familiar.
      The page then steps *against* your gradient, and draws the result.
  - code:
      write: gradient
      of: smooth
      solution: |
        import numpy as np

        def gradient(w, b, x, y):
            y_hat = 1 / (1 + np.exp(-(w @ x + b)))
            dz = y_hat - y
            return dz * x, dz
  - text: |
      ## Backpropagate

      Last, a fussier walker, who goes out in sun or in wind but never in both or in neither. That is XOR, and no line can do it. So there is
      a hidden layer, with weights `w[0]` and biases `b[0]`, and then the output neuron, with `w[1]` and `b[1]`.

      - Go forwards, and keep the hidden outputs $h$.
      - The derivative by the output's sum is the one that you have just found.
      - Carry it back through the output's weights, `w[1].T`, and multiply by the slope of tanh, which is $1 - h^2$.
      - A weight's derivative is its neuron's, times its input. `np.outer` gives a whole layer's at once.
  - code:
      write: gradient
      of: network
      solution: |
        import numpy as np

        def gradient(w, b, x, y):
            h = np.tanh(w[0] @ x + b[0])
            y_hat = 1 / (1 + np.exp(-(w[1] @ h + b[1])))
            dz = y_hat - y
            ds = (w[1].T @ dz) * (1 - h**2)
            return [np.outer(ds, x), np.outer(dz, h)], [ds, dz]
  - text: |
      If your boundary bent round those four points, you have written backpropagation. Networks with billions of weights are trained by
      the same steps, carried back through one layer after another. The notebook under **Downloads** has these tasks and their checks, if you
      would like to go on in Jupyter.
