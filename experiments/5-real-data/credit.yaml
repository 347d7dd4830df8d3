title: Credit, from a spreadsheet
summary: Words, gaps and money in one table, and what the weights give away.
order: 420
inputs:
  age: Age
  income: Income
  debt: Debt
  missed_payments: Missed payments
  job: Job
  home: Home
  region: Region
classes: {rejected: Rejected, approved: Approved}
data:
  file: applications.csv
  target: decision
  publish: yes
  source: Made up for this lesson. The decisions come from a formula with some noise added.
train: {shuffle: yes, scale: standard, keep: average, test: 0.25, epochs: 20}
label: Scaled
compare:
  unscaled: {train: {scale: none}}
expect:
  test.correct: 129
  compare.unscaled.test.correct: 103
  model.weights.age: ~0.05
  model.weights.region=north: ~0.1
page:
  - text: |
      A bank's records do not come as two tidy numbers. Some columns hold words, some cells are empty, and
      incomes run to tens of thousands while missed payments run to three.
  - data
  - text: |
      Why an input for every job? A neuron cannot multiply "student" by a weight, and numbering the jobs 1 to 4
      would claim that one job is twice another.

      ## How good is it?

      Without [scaling](penguins.yaml), income and debt are so large that they drown out every other input.
  - scores
  - confusion
  - text: |
      The two kinds of mistake do not cost the same. A wrong rejection loses a customer, and a wrong approval
      may lose the money. A bank that feared for its money would lower the bias, and put up with more wrong
      rejections. In the next picture, that slides every point to the left.
  - boundary
  - question:
      ask: |
        Say that a wrong approval costs 500 and a wrong rejection 100. On a day's applications, a bold model makes 6 of each. A cautious
        one makes 2 wrong approvals and 18 wrong rejections. What does each cost the bank?
      answer: {Bold: 6 * 500 + 6 * 100, Cautious: 2 * 500 + 18 * 100}
      solution: The cautious model makes 20 mistakes to the other's 12, and is the cheaper. Accuracy counts mistakes as if they were all one size.
  - text: |
      ## What it learnt

      One neuron has a virtue that deep networks lack: you can read it.
  - weights: {top: 14}
  - text: |
      We made this data, so we can mark the answer. The formula used income, debt, missed payments, job and
      home, and ignored age and region. Those two got small weights, but not zero: a model will always find
      some pattern in noise.

      ## Why was I turned down?

      A neuron can answer that, one input at a time. This applicant earns well, but a missed payment tips the
      balance. (The bank itself was kinder.) Be their adviser. How much debt must they clear, or how much more must they earn? Would growing older help?
  - try
  - text: |
      A decision that can be explained may still be unfair. If the past decisions held a prejudice, the neuron
      has learnt it with the rest. It learns what the bank *did*, not what it should have done.
  - question:
      ask: |
        Another bank's old decisions were harsh on one region. It deletes the region column and trains again on the same decisions.
        Will the new model treat that region like the others?
      choices:
        - Yes, since a neuron cannot weigh an input that it is never given
        - Yes, as long as it scores well on the examples that were held out
        - Perhaps not, since other columns may give the region away
      answer: Perhaps not, since other columns may give the region away
      solution: |
        The harshness is still in the targets, and any input that goes with the region, such as a kind of job, can carry it. A high test score
        only shows that the model copies the old decisions well.
