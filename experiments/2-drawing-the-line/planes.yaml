title: Three inputs, and more
summary: The line becomes a plane, and then something that we can compute but not draw.
order: 150
inputs:
  income: {label: Income, range: [0, 10]}
  savings: {label: Savings, range: [0, 10]}
  debt: {label: Debt, range: [0, 10]}
classes: [Rejected, Approved]
model: {weights: [2, 1, -2], bias: -5}
cases:
  secure: [8, 6, 2]
  in_debt: [8, 2, 9]
  saver: [3, 9, 1]
  student: [2, 1, 3]
  in_trouble: [2, 3, 8]
  high_earner: [9, 3, 4]
expect:
  cases.secure.class: Approved
  cases.in_debt.class: Rejected
page:
  - text: |
      Let the bank score three things out of ten: income, savings and debt. Debt gets a negative weight.
      Each of these made-up applicants is now a point in a room, and the boundary is

      $$w_1x_1 + w_2x_2 + w_3x_3 + b = 0$$

      which is a flat **plane** that cuts the room in two.
  - boundary
  - table
  - text: |
      ## Try it

      Walk one applicant through the plane by paying off their debt. Then move the plane instead.
  - explore:
      case: in_debt
      show: [boundary, calculation]
      controls:
        inputs.debt: {step: 1}
        bias: {from: -15, to: 5, step: 2}
  - question:
      ask: |
        The applicant called "In debt" cannot pay any of it off, and their income is fixed. How high must their savings go before they are approved?
      answer: cases.in_debt.inputs.savings - cases.in_debt.z / model.weights.savings
      solution: |
        Their sum is {{ cases.in_debt.z }}, and each point of savings adds {{ model.weights.savings }}. From savings of
        {{ cases.in_debt.inputs.savings }}, they reach the plane at {{ cases.in_debt.inputs.savings - cases.in_debt.z / model.weights.savings }}.
        Paying off debt would have got them there in half the distance, because its weight is twice the size.
  - text: |
      ## Any number of inputs

      One input is split by a point, two by a line, and three by a plane. The boundary always has one
      dimension fewer than the space that it divides. With $n$ inputs it is called a **hyperplane**:

      $$w_1x_1 + w_2x_2 + \cdots + w_nx_n + b = 0$$

      Beyond three inputs nobody can picture it, and nobody needs to. The sum just has more terms, and its sign still
      says which side you are on.
  - diagram: {symbols: yes, caption: "With n inputs, it is still a weighted sum followed by a step."}
  - text: |
      ## Check your understanding
  - exercise: {ask: [z, classify], count: 2}
