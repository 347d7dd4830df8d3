title: A line through past decisions
summary: Real records have exceptions, so the best line still gets a few wrong.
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
page: past-decisions.md
