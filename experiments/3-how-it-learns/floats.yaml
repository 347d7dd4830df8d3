title: When the computer disagrees with your pencil
summary: The same rule, the same data, a different answer. The pencil is right.
order: 270
data: and
train: {rate: 0.1}
label: Fractions
compare:
  floats: {label: Floating point, arithmetic: float}
  eighths: {arithmetic: float, train: {rate: 0.375}}
  as_printed: {train: none, model: {weights: [0.2, 0.1], bias: -0.2}}
cases:
  first_only: [1, 0]
expect:
  model.bias: -0.3
  train.epochs: 6
  train.steps.15: {z: 0, output: 1}
  compare.floats.train.steps.15.output: 0
  compare.floats.train.epochs: 4
  compare.floats.model: {weights: [0.2, 0.1], bias: -0.2}
  compare.floats.cases.first_only.output: 0
  compare.as_printed.cases.first_only.output: 1
  compare.eighths.train.mistakes: [2, 3, 3, 2, 1, 0]
  compare.floats.score.wrong: 0
page:
  - text: |
      [Train AND by hand](credit-rule.yaml) at a rate of {{ train.rate }}, and you finish after {{ train.epochs }} epochs with
      $b = {{ model.bias }}$. Write the same rule as a short program, and it finishes after
      {{ compare.floats.train.epochs }}. Many a student has spent an evening hunting for their slip.
      There is none.
  - history: {compare: floats}
  - text: |
      ## A computer cannot write one tenth

      In decimals, a third is 0.333… for ever. Computers count in binary, with only the digits 0 and 1, and
      there the same thing happens to a tenth. A **floating-point** number is rounded to 53 binary digits,
      so most sums of decimals are out by a speck.

      Usually a speck does not matter. But a step function turns the difference between zero and
      just-below-zero into the difference between 1 and 0, and small tables land on zero all the time.

      ## The step where they part

      At first the two runs make the same mistakes. Then comes a sum that, by hand, is a tie:
  - steps: {rows: 0, step: 15}
  - text: |
      The program's bias is a speck lower, and so it sees no mistake. (Its other numbers are out by specks
      too, which is why its sum is not quite the one that the printed digits give.)
  - steps: {rows: 0, step: 15, of: floats}
  - text: |
      ## The printout is not the model

      The program ends with $b = {{ compare.floats.model.bias | 17 }}$, and gets every example right. Round that
      for a handout, to {{ compare.as_printed.model.bias }}, and the reader who checks it finds a neuron that
      does not compute AND:
  - calculation: {of: as_printed}
  - text: |
      ## Which rates are safe?

      From a start of zero [the rate makes no difference](credit-rule.yaml#does-the-learning-rate-matter), so your pencil always takes
      {{ train.epochs }} epochs. Here is the program. Find the rates at which it goes its own way.
  - explore:
      of: floats
      controls:
        train.rate: [0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1]
  - question:
      ask: Some rates agree with the pencil by luck. Which of these is sure to, because binary holds it with no speck at all?
      choices: [0.01, 0.15, 0.375, 0.6]
      answer: "0.375"
      solution: |
        It is 3/8, or a quarter and an eighth. Binary ends only for fractions whose denominator is a power of 2, and the other three
        all have a factor of 5 in theirs.
  - text: |
      So choose numbers that binary can hold, or work in fractions, as this site does for most small examples. The foot of every lesson
      says which was used.
