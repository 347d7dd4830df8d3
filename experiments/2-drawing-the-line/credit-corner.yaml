title: A rule that no line can follow
summary: Give the same rule ages and incomes as numbers, and it becomes a corner.
order: 130
inputs:
  age: {label: Age, range: [10, 50]}
  income: {label: Income (thousands), range: [0, 70]}
classes: [Rejected, Approved]
data:
  source: Made up, and labelled by the rule "age at least 18 and income at least 20".
  rows:
    - [14, 8, Rejected]
    - [14, 34, Rejected]
    - [16, 60, Rejected]
    - [26, 10, Rejected]
    - [44, 16, Rejected]
    - [20, 24, Approved]
    - [22, 48, Approved]
    - [30, 38, Approved]
    - [34, 62, Approved]
    - [42, 26, Approved]
    - [46, 50, Approved]
train: {keep: best, scale: minmax}
compare:
  corner:
    train: none
    model:
      hidden: [{weights: [[1, 0], [0, 1]], bias: [-18, -20], activation: step}]
      weights: [1, 1]
      bias: -1.5
expect:
  geometry.separable: no
  compare.corner.score.wrong: 0
page:
  - text: |
      In [the last lesson](credit-rule.yaml) somebody had already turned each applicant into two yes/no
      answers. Suppose that the neuron gets the raw numbers instead, and the rule is "18 or over, and
      earning at least 20 thousand".

      It sounds like the same rule. But a neuron *adds*, so plenty of one input can always make up for
      too little of the other. The rule allows no such trade: a child is refused, however rich. Here are
      {{ data.rows }} made-up applicants, and the best line that a computer's search found.
  - boundary: {compare: []}
  - text: |
      ## It is not for want of trying

      Could a cleverer line do it? Imagine a thread from the richest rejected applicant to the oldest
      rejected one. Both ends must be on the red side of the line, so the whole thread must be. Run another
      from the youngest approved applicant to the oldest approved one. All of that must be on the blue side.

      But the threads cross, and the crossing cannot be on both sides. No line will ever do.

      ## What it takes

      The approved region is a **corner**, and a corner needs two lines. So use one neuron to ask "18 or
      over?", another to ask "earning enough?", and hand their answers to the neuron from the last
      lesson. Neurons that stand in the middle like this are called **hidden units**.
  - diagram: {of: corner, caption: "The units h₁ and h₂ ask the two questions. The last neuron's bias is c."}
  - boundary:
      of: corner
      caption: Two lines make the corner, and all {{ compare.corner.score.correct }} applicants are on the right side of it.
  - text: |
      Whether a problem is easy for a neuron depends on how its inputs are written down. Hold on to
      that: it is the idea behind [hidden layers](../4-beyond-one-line/xor-solved.yaml).
