title: Too good to be true
summary: A model can score well on its training examples by learning their noise. Four cures, put to the test.
order: 630
classes: [Red, Blue]
data:
  generate: {shape: blobs, rows: 120, noise: 2, seed: 2}
features: {degree: 6}
train: {loss: cross-entropy, rate: 1, momentum: 0.95, batch: all, epochs: 400, scale: standard, test: 0.75, runs: 10}
label: No cure
compare:
  early: {label: Stop early, train: {epochs: 3}}
  penalty: {label: A penalty, train: {l2: 0.1, rate: 0.2}}
  line: {label: No features, features: none}
  more: {label: More rows, data: {generate: {rows: 450}}, train: {test: 0.2}}
expect:
  score: {total: 30, wrong: 1}
  runs.test.accuracy.mean: ~0.73
  compare.early.runs.test.accuracy.mean: ~0.76
  compare.penalty.runs.test.accuracy.mean: ~0.78
  compare.line.runs.test.accuracy.mean: ~0.83
  compare.more.runs.test.accuracy.mean: ~0.84
page:
  - text: |
      With enough [features](feature-maps.yaml), a boundary can wind round any points at all. Is that a good thing?

      These made-up points are two round clouds that overlap, so the best boundary is a straight line. The model is not told so. It gets
      {{ score.total }} points to learn from, and every product of the inputs up to the sixth power. The hollow points are held out.
  - boundary: {compare: []}
  - text: |
      That sounds excellent. But of the {{ test.total }} examples that it has not seen, it gets only {{ test.correct }}
      right. It has bent its boundary round strays, whose places were pure chance. That is **overfitting**.
  - question:
      ask: |
        Take it to the limit. Colour every point by the toss of a coin, and add features until the model gets all its training points right.
        What share of new points, coloured the same way, should you expect it to get right?
      answer: 1/2
      solution: |
        A half, as any guess would. There was nothing to learn, and the model got full marks for learning it. A training score alone proves nothing.
  - text: |
      ## Watch it happen

      The loss on the training examples falls. On the test examples it soon turns and climbs, as the model grows ever surer of
      things that are not so. Without test examples, you would think that all was well.
  - history: {compare: []}
  - text: |
      ## Four cures

      1. **Stop early**, before it has had time to learn the noise.
      2. **Add a penalty** for large weights, as [the widest street](../6-losses/hinge.yaml) did. Sharp bends need large weights.
      3. **Use fewer features.** Here, none but the inputs.
      4. **Get more examples.** Chance does not repeat itself, so with {{ compare.more.score.total }} training examples the strays cancel out.

      With so few examples, any one score is a matter of luck, so each cure is run ten times on new points.
  - scores
  - text: |
      Go by the mean of all the runs. Every cure helps, and the best two are the oldest: a model that suits the problem, and more data.
      No cure comes near 100%, and none could, because the clouds overlap.
  - boundary: {of: line, caption: "The same points with no features. The line passes the strays by."}
  - text: |
      ## Try the cures

      This is the model with no cure again. Add a penalty and raise its strength, and watch the bends let go.
      If the weights blow up, lower the rate.
  - lab: [play, penalty, rate, test, points]
  - text: |
      !!! note "The catch: the test has been used up"
          We have now used the test examples to choose between models, so the winner's score is a little flattering.
          An honest final figure needs examples that took no part in any choice.
