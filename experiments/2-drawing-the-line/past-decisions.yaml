title: A line through past decisions
summary: Records have exceptions and rules have corners, so the best line may still get a few wrong.
order: 140
inputs:
  age: Age
  income: Income (thousands)
classes: {rejected: Rejected, approved: Approved}
data:
  file: past-applicants.csv
  target: decision
  publish: yes
  source: Made up for this lesson.
model: {weights: [0.6, 1], bias: -70}
label: Drawn by eye
compare:
  last: {label: "Trained, last weights", model: {weights: zeros, bias: 0}, train: {scale: minmax}}
  best: {label: "Trained, best weights", model: {weights: zeros, bias: 0}, train: {scale: minmax, keep: best}}
  better: {model: {weights: [0.8, 1], bias: -84}}  # within reach of the sliders
  corner:
    data:
      source: Made up, and labelled by the rule "age at least 18 and income at least 20".
      rows:
        - [14, 8, rejected]
        - [14, 34, rejected]
        - [16, 60, rejected]
        - [26, 10, rejected]
        - [44, 16, rejected]
        - [20, 24, approved]
        - [22, 48, approved]
        - [30, 38, approved]
        - [34, 62, approved]
        - [42, 26, approved]
        - [46, 50, approved]
    model: {weights: zeros, bias: 0}
    train: {keep: best, scale: minmax}
cases:
  new_applicant: [35, 55]
expect:
  geometry.separable: no
  cases.new_applicant.class: Approved
  compare.last.train.outcome: stopped
  score.wrong: 3
  compare.better.score.wrong: 2
  compare.better.cases.new_applicant.class: Rejected
  compare.last.score.wrong: 4
  compare.best.score.wrong: 2
  compare.corner.geometry.separable: no
page: past-decisions.md
