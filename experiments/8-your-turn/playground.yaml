title: Build a network
summary: Draw your own points, build a network, and watch it learn.
order: 690
data:
  generate: {shape: circles, rows: 250, noise: 0.15}
model:
  hidden: [{units: 4, activation: tanh}, {units: 2, activation: tanh}]
  weights: random
train: {loss: cross-entropy, rate: 0.1, batch: 10, shuffle: yes, test: 0.2, epochs: 40}
page:
  - text: |
      Every idea of the course has a control here. The network starts with two hidden layers, which is more than these rings need.

      1. Press *Reset*, then *Play*, and watch the boundary close round the inner ring.
      2. Remove every hidden layer. Which two [features](../7-features/feature-maps.yaml) let one neuron do the job?
      3. Choose few examples, much noise and many units, until it [overfits](../7-features/overfitting.yaml). Then cure it.
  - lab: all
  - question:
      ask: |
        Go back to the two plain inputs. Cut the first hidden layer down to a single unit, and make the second as wide as you like. Answer first, and then try it. What is the
        best boundary that the network can draw?
      choices: [A closed ring, One corner, Parallel straight lines, A single curve of any shape]
      answer: Parallel straight lines
      solution: |
        All that the later layers hear is one weighted sum of the inputs. Points with the same sum lie on a straight line, and must all get the same
        answer. What the first layer throws away, no later one can get back.
  - text: |
      Before each change, say what you expect. A surprise shows you which lesson to read again.
