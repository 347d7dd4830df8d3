title: Learning without mistakes
summary: Hebb's rule strengthens whatever goes together. Sometimes that is enough.
order: 280
classes: {-1: No, 1: Yes}
data:
  source: The gate AND, with −1 for no.
  rows: [[-1, -1, -1], [-1, 1, -1], [1, -1, -1], [1, 1, 1]]
model: {activation: sign}
train: {rule: hebb}
compare:
  zeros:
    label: Hebb's rule
    data: &zeros
      source: The gate AND, with 0 for no.
      rows: [[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, 1]]
  checked: {data: *zeros, train: {rule: signed, epochs: 100}}
  popular:
    data:
      rows: [[-1, -1, -1], [-1, 1, -1], [1, -1, -1], [1, 1, 1], [1, 1, 1], [1, 1, 1], [1, 1, 1]]
expect:
  model: {weights: [2, 2], bias: -2}
  score.wrong: 0
  train.steps.1: {weights: [1, 1], bias: -1}
  train.steps.2: {weights: [2, 0], bias: -2}
  compare.zeros: {model.weights: [0, 0], model.bias: -2, outputs: [-1, -1, -1, -1]}
  compare.checked.train.outcome: converged
  compare.popular: {model.weights: [5, 5], model.bias: 1, score.wrong: 2}
page:
  - text: |
      The perceptron rule makes a guess, checks it, and learns only from a mistake. Is the checking needed?

      In 1949, before there were perceptrons, the psychologist Donald Hebb proposed that a link between two
      brain cells grows stronger whenever one helps to fire the other. Write yes as $+1$ and no as $-1$, and
      his idea takes one line:

      $$w \leftarrow w + xy$$

      If the input and the target agree, their product is $+1$ and the weight grows. If they disagree, it
      shrinks. The neuron's own output appears nowhere.

      ## One pass is all it takes

      Here it learns AND. It reads each example once, and every example changes the weights.
  - steps
  - text: One example in, the neuron is already perfect. Step on, and watch the next one spoil it.
  - replay: {compare: []}
  - text: |
      ## What it really computes

      Nothing depends on a guess, so the order of the examples cannot matter. Each weight ends as a plain tally:
      that input's total over the yes examples, less its total over the no examples. The bias is the number of yes
      examples, less the number of no examples. A second pass would only double everything, and leave the line where it is.
  - question:
      ask: |
        Suppose that the one yes example, (1, 1), is in the table four times, and the other three are there once each as before. Where does one
        pass end, and how many examples does that neuron get wrong?
      answer: {Weights: [5, 5], Bias: 1, Examples wrong: 2}
      solution: |
        Each extra copy adds 1 to everything, which makes the weights {{ compare.popular.model.weights }} and the bias
        {{ compare.popular.model.bias }}. Now one input is enough to fire it. Saying the same thing more often has turned AND into OR.
  - text: |
      ## Where a tally fails

      Keep the targets, but write the *inputs* as 0 and 1. It is the same gate. Now each input is on in
      one yes example and in one no example, so its tally is {{ compare.zeros.model.weights.1 }}.
  - steps: {of: zeros, worked: 0}
  - text: |
      The neuron has learnt to ignore both inputs and always say no. That is wrong about the only example that
      matters, and the rule will never find out, because it never looks.

      So the checking is needed. On the same examples the perceptron rule takes
      {{ compare.checked.train.epochs }} epochs instead of one, but it does not stop until it is right.
      It is Hebb's update, made only on a mistake.

      ## In code

      This is the shortest learning rule that you will ever write. Notice what you do not have to work out. Add that back, and you are
      well on the way to [writing a whole perceptron](../8-your-turn/write-it-yourself.yaml).
  - code:
      write: update
      solution: |
        def update(w, b, x, y, rate):
            return w + rate * y * x, b + rate * y
