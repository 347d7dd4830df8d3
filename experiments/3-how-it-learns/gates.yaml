title: Logic gates
summary: AND, OR, NAND and NOR are one neuron with different numbers. Is every gate?
order: 230
data: or
train: {}
compare:
  AND: {train: none, model: {weights: [1, 1], bias: -1.5}}
  NAND: {train: none, model: {weights: [-1, -1], bias: 1.5}}
  NOR: {train: none, model: {weights: [-1, -1], bias: 0.5}}
expect:
  outputs: [0, 1, 1, 1]
  compare.AND.outputs: [0, 0, 0, 1]
  compare.NAND.outputs: [1, 1, 1, 0]
  compare.NOR.outputs: [1, 0, 0, 0]
  model: {weights: [1, 1], bias: -1}
page:
  - text: |
      A **logic gate** takes inputs that are 0 or 1, and gives a 0 or a 1. The bank's rule was the gate AND. The gate
      OR gives 1 when at least one input is 1, and a neuron learns it from zeros in {{ train.updates }} updates.
  - replay
  - text: |
      ## Four gates, one neuron

      | Gate | Gives 1 when | Weights | Bias |
      | --- | --- | --- | --- |
      | OR | at least one is 1 | {{ model.weights }} | {{ model.bias }} |
      | AND | both are 1 | {{ compare.AND.model.weights }} | {{ compare.AND.model.bias }} |
      | NAND | they are not both 1 | {{ compare.NAND.model.weights }} | {{ compare.NAND.model.bias }} |
      | NOR | neither is 1 | {{ compare.NOR.model.weights }} | {{ compare.NOR.model.bias }} |

      To turn AND into NAND, its opposite, change the sign of every number: the line stays put, and the two sides swap.

      ## Try it

      Build each gate in turn. The markers and the count of right examples still refer to OR, so watch which
      region each corner falls in. Then see which other gates you can make.
  - explore:
      show: boundary
      controls:
        weights.x1: [-1, 0, 1]
        weights.x2: [-1, 0, 1]
        bias: {from: -2, to: 2, step: 0.5}
  - question:
      ask: |
        A gate gives a 0 or a 1 at each of the square's four corners, so there are 16 gates, counting the two that always say the same.
        How many of them can one neuron be?
      answer: 2 + 4 * 2 + 4
      solution: |
        A line can miss the square, which makes 2 gates. It can cut off any one corner, and fire on either side, which makes 8. It can cut
        the square in half and fire along any one edge, which makes 4. That leaves the 2 gates that pair off opposite corners.
  - text: |
      If a gate has defeated you, do not feel bad: [it defeats everybody](../4-beyond-one-line/xor.yaml). But any circuit at
      all can be wired from NAND gates, so enough neurons together can compute whatever a computer can.

      ## Check your understanding
  - exercise: {ask: [classify, update], count: 2}
