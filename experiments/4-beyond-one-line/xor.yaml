title: XOR defeats one neuron
summary: Four points, and no line in the world can sort them.
order: 310
data: xor
train: {epochs: 8}
expect:
  train.outcome: stopped
  geometry.separable: no
  # The third epoch ends where it began.
  train.steps.8: {weights: [-1, 0], bias: 0}
  train.steps.12: {weights: [-1, 0], bias: 0}
page:
  - text: |
      A landing light has a switch at each end of the stairs. It is on when *exactly one* switch is up.
      That is the gate **XOR**, "exclusive or", and it looks no harder than AND. Press Play.
  - replay
  - text: |
      The line never settles. Soon the weights end each epoch where they began it, and from then on the
      same mistakes come round for ever.

      ## Slow, or impossible?

      A run that has not finished proves nothing, since some take thousands of epochs. We need an
      argument. Write down what the four examples demand of the weights:

      | Inputs | Must give | So |
      | --- | --- | --- |
      | (0, 0) | 0 | $b < 0$ |
      | (1, 0) | 1 | $w_1 + b \ge 0$ |
      | (0, 1) | 1 | $w_2 + b \ge 0$ |
      | (1, 1) | 0 | $w_1 + w_2 + b < 0$ |

      Add the middle two: $w_1 + w_2 + 2b \ge 0$. Add the outer two: $w_1 + w_2 + 2b < 0$. One number cannot
      be both.

      You can see the same thing in the square. Join the two points of each class, and the diagonals cross, just as
      [the applicants' threads](../2-drawing-the-line/past-decisions.yaml#a-rule-that-no-line-can-follow) did.

      ## Try to prove it wrong

      Lay a line of your own across the square, and see how few mistakes you can make. Then cheat: drag one corner
      until the diagonals no longer cross, and press Play.
  - lab
  - question:
      ask: |
        A taller house has three switches, and its light is on when an odd number of them are up. A neuron with three inputs has a whole plane
        to cut with. Can it work this light?
      choices:
        - Yes, since a plane can tilt in more ways than a line can
        - Yes, provided that it has a bias as well as three weights
        - No, since with one switch left down it would be doing XOR
        - No, since four numbers can never sort as many as eight examples
      answer: No, since with one switch left down it would be doing XOR
      solution: |
        With $x_3 = 0$ the third weight drops out, and the other four examples make the very demands that are in the table. A problem that has XOR
        anywhere inside it is beyond one neuron.
  - text: |
      In 1969 Marvin Minsky and Seymour Papert published a book on limits like this one, and interest in
      neural networks fell away for years. Yet the way out takes only [two more neurons](xor-solved.yaml).
