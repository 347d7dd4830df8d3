"""Programs as a student would write them from a task's printed words."""

from textwrap import dedent

from specs import saved

import perceptron
from perceptron.lab.live.verdict import run
from perceptron.lesson.blocks.assessment.code import Code

GATE = "data: and\ntrain: {rate: 0.1}\n"
POINTS = "data: {generate: {shape: blobs, rows: 20}}\n"
THREE = "data: {rows: [[1, 0, a], [0, 1, b], [-1, -1, c], [2, 0.5, a], [0.3, 2, b], [-2, 0, c]]}\n"
NETWORK = """\
data: xor
model: {hidden: [{units: 3, activation: tanh}], activation: sigmoid}
train: {loss: cross-entropy, rate: 0.5, epochs: 100}
"""

UPDATE = """\
def update(w, b, x, y, rate):
    y_hat = 1 if w @ x + b >= 0 else 0
    return w + rate * (y - y_hat) * x, b + rate * (y - y_hat)
"""
LOOP = """
def train(w, b, X, y, rate, epochs):
    for _ in range(epochs):
        for x, target in zip(X, y):
            w, b = update(w, b, x, target, rate)
    return w, b
"""
BACKPROP = """\
def gradient(w, b, x, y):
    h = np.tanh(w[0] @ x + b[0])
    top = 1 / (1 + np.exp(-(w[1] @ h + b[1]))) - y
    hidden = (w[1].T @ top) * (1 - h**2)
    return [np.outer(hidden, x), np.outer(top, h)], [hidden, top]
"""


def task(folder, spec, function, **files):
    results = perceptron.run(saved(folder, spec, **files))._experiment.results
    block = Code(write=function)
    return block.task(block.subject(results))


def verdict(folder, spec, function, code, is_marked=True, **files):
    made = task(folder, spec, function, **files)
    asked = {"function": function, "spec": made.spec, "is_own": made.is_own, "is_marked": is_marked}
    return run(task=asked, code=dedent(code))
