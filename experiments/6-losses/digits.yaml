title: Reading handwritten digits
summary: Ten neurons share out one probability, and their weights turn out to be pictures.
order: 530
data:
  file: digits.csv
  target: digit
  image: [8, 8]
  publish: yes
  source: >-
    Optical Recognition of Handwritten Digits (CC BY 4.0), by E. Alpaydin and C. Kaynak, from the UCI
    Machine Learning Repository. This copy is from scikit-learn.
train: {loss: cross-entropy, rate: 0.005, l2: 0.3, batch: 20, epochs: 15, shuffle: yes, test: 0.25, folds: 5}
expect:
  test: {total: 449, wrong: 18}
page:
  - text: |
      Can something as simple as a weighted sum read handwriting? These digits were written by real people, and
      shrunk until each is a few dozen pixels. A pixel is a number, from 0 for paper to 16 for ink.
  - data
  - text: Single digits are far less tidy than those averages.
  - images: {show: rows}
  - text: |
      ## Ten sums, one probability

      Give [each class a neuron](../4-beyond-one-line/three-classes.yaml). To turn ten sums into ten probabilities, make each one positive by
      raising $e$ to it, and divide by the total so that they add up to 1. This is **softmax**:

      $$\hat y_k = \frac{e^{z_k}}{e^{z_1} + e^{z_2} + \cdots + e^{z_{10}}}$$

      The loss is [cross-entropy](logistic.yaml) again, and its gradient is as before: neuron $k$ has the error $\hat y_k - y_k$, where $y_k$ is 1 for the
      true digit and 0 for the others. So the picture is added to the true digit's weights, and taken from each rival's
      in proportion to the probability that it stole.
  - question:
      ask: |
        A scrawl makes $e^z$ equal to 6 for the digit one, 3 for seven, 1 for nine, and next to nothing for the rest. It was a seven. What is
        the error $\hat y_k - y_k$ of each of those neurons?
      answer: {One: 6/10, Seven: 3/10 - 1, Nine: 1/10}
      solution: |
        The total is 10, so the probabilities are 0.6, 0.3 and 0.1. Only the seven has a target of 1. The errors add up to zero: what one neuron
        gains, its rivals lose.
  - text: |
      ## What it learnt

      A neuron has one weight for each pixel, so its weights can be drawn as a picture too.
  - images: {show: weights}
  - text: |
      They are not quite portraits. Each shows where ink *tells this digit from the others*. The neuron for 0 cares
      less about the ring, which many digits share, than about there being no ink in the middle.

      ## How well does it read?

      It gets {{ test.correct }} of the {{ test.total }} test digits right, which is {{ test.accuracy | percent }}. Was that a lucky split?
      **Cross-validation** checks, and needs no new data.
  - folds
  - text: |
      ## Can it read yours?

      Draw a digit, and watch the ten neurons bid as you go. Turn a 3 into an 8, or a 1 into a 7. At which stroke does it change its mind?
      In the working the neurons are counted from 1, so $z_1$ is the bid for the digit 0.
  - try
  - text: |
      ## Where it fails

      These are the mistakes of which it was surest. Cover the labels, and see whether you do better.
  - images: {show: mistakes}
  - question:
      ask: |
        Scramble the pixels of every picture, in training and in the test, all in the same way. No person could read them now. If we train
        again, the model will get
      choices: [about a tenth right, about half right, just as many right as before]
      shuffle: no
      answer: just as many right as before
      solution: |
        A sum does not care about the order of its terms. Each pixel gets the weight that it had before, wherever it now sits.
  - text: |
      A weighted sum has one stencil for each digit. It does not know that two pixels are neighbours, so a digit that leans or
      is written another way slips off its stencil. Several stencils to a digit is what a
      [hidden layer](../4-beyond-one-line/deep.yaml) would add.
