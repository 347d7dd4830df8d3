title: Is it spam?
summary: Three clues, three weights, one prediction.
order: 30
inputs:
  money: Contains the word "Money"
  link: Has a suspicious link
  stranger: Sender is unknown
classes: [Not spam, Spam]
model: {weights: [0.5, 0.8, 0.3], bias: -1}
compare:
  strict: {model: {bias: -1.4}}
  jumpy: {model: {bias: -0.8}}
cases:
  all_three: [1, 1, 1]
  no_link: [1, 0, 1]
  link_only: [0, 1, 0]
expect:
  compare.strict.cases.all_three.class: Spam
  cases.all_three: {z: 0.6, output: 1, class: Spam}
  cases.no_link: {z: -0.2, class: Not spam}
  compare.jumpy.cases.no_link: {z: 0, class: Spam}
  cases.link_only.class: Not spam
  model: {weights: [0.5, 0.8, 0.3], bias: -1}
page: spam.md
