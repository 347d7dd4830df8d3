title: The bank's rule
summary: An adult with a verified income. One neuron can say "and".
order: 120
inputs: {adult: Aged 18 or over, verified: Income is verified}
classes: [Rejected, Approved]
data: and
model: {weights: [1, 1], bias: -1.5}
compare:
  lenient: {model: {bias: -0.5}}
expect:
  outputs: [0, 0, 0, 1]
  geometry.separable: yes
  compare.lenient.outputs: [0, 1, 1, 1]
page:
  - text: |
      The bank's policy is short: approve the card if the applicant is 18 or over **and** their income
      has been verified. Can a neuron follow it?

      Each condition is a yes or a no, so there are only {{ data.rows }} kinds of applicant. Give each
      condition a weight of {{ model.weights.1 }}, and choose a bias that one condition alone cannot
      overcome, but two together can. In the table, each row is one applicant, or **example**, and the **target** is
      the answer that the policy demands.
  - formula
  - table: {compare: []}
  - text: |
      ## The same rule as a picture

      The applicants are the corners of a square, and the line only has to cut one corner off. Approved and
      Rejected are the two **classes**. When some line puts every point on its proper side, as here, the
      classes are **linearly separable**.

      Many lines do the job. Find the highest and the lowest bias on the slider that get every example
      right.
  - explore:
      controls: {bias: {from: -2.5, to: 0.5, step: 0.25}, inputs: {}}
  - question:
      ask: A clerk mistypes the bias as {{ compare.lenient.model.bias }}. Whom does the bank approve now?
      choices: [Everybody, Anybody who meets at least one condition, Anybody who meets exactly one condition, Every adult and nobody else]
      answer: Anybody who meets at least one condition
      solution: |
        Either weight now overcomes the bias by itself, and both together do so all the more. The line cuts off the opposite corner, and "and" has become "or".
  - text: |
      Notice who did the hard part: somebody turned each applicant into two yes/no answers. Hand the neuron raw ages and incomes, and
      [the same rule is beyond it](past-decisions.yaml#a-rule-that-no-line-can-follow).

      ## Check your understanding
  - exercise: {ask: [classify, flip], count: 2}
