"""The forward pass, as worked lines."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from perceptron.engine.activations import ACTIVATIONS, Number
from perceptron.engine.network import Network, Pass
from perceptron.render.numbers import DIGITS, Shown, digits_to_tell, show
from perceptron.render.symbols import Neuron, neurons
from perceptron.render.worked import Term, Worked, call, minus, plus, times, work
from perceptron.results.shares import shares

MOST_TERMS = 20
MOST_NEURONS = 6
PATTERNS = {
    "step": "step({})",
    "sign": "sign({})",
    "identity": "{}",
    "relu": "max(0, {})",
    "sigmoid": "σ({})",
    "tanh": "tanh({})",
}


def sum_formula(neuron: Neuron) -> str:
    count = neuron.layer.weights.shape[1]
    sources = range(count) if count <= 4 else (0, 1, None, count - 1)
    terms = ["…" if i is None else neuron.weight(i) + neuron.input(i) for i in sources]
    if neuron.layer.bias is not None:
        terms.append(neuron.bias + _bias_input(neuron))
    return " + ".join(terms)


def with_numbers(neuron: Neuron) -> tuple[str, str]:
    """Whether it is exact, as = or ≈, and the sum with its weights in: 2x₁ + x₂ − 10."""
    weights, bias = neuron.layer.weights[neuron.index], neuron.layer.bias
    terms = [(show(w), neuron.input(i)) for i, w in enumerate(weights[:MOST_TERMS])]
    if bias is not None:
        terms.append((show(bias[neuron.index]), _bias_input(neuron)))
    texts = [_term(shown, symbol) for shown, symbol in terms]
    if len(weights) > MOST_TERMS:
        texts.insert(MOST_TERMS, "…")
    return "=" if all(s.exact for s, _ in terms) else "≈", " + ".join(texts).replace("+ −", "− ")


def _bias_input(neuron: Neuron) -> str:
    return "" if neuron.network.bias_input == 1 else "x₀"


def _term(factor: Shown, symbol: str) -> str:
    if not symbol:
        return factor.text
    if factor.exact and abs(factor.value) == 1:
        return factor.text.removesuffix("1") + symbol
    return f"{factor.text} {symbol}" if "/" in factor.text else factor.text + symbol


def net_symbol(neuron: Neuron) -> str:
    """What the activation receives."""
    return f"{neuron.sum} − θ" if neuron.is_output and neuron.network.threshold else neuron.sum


def sum_line(neuron: Neuron, done: Pass) -> Worked:
    weights, network = neuron.layer.weights[neuron.index], neuron.network
    split = shares(network, neuron.depth, neuron.index, done.x, MOST_TERMS)
    terms: list[Term] = [times(weights[i], done.x[i]) for i in split.sources]
    if split.rest is not None:
        terms.append(split.rest)
    if neuron.layer.bias is not None:
        bias = neuron.layer.bias[neuron.index]
        terms.append(bias if network.bias_input == 1 else times(bias, network.bias_input))
    z = done.z[neuron.index]
    return work(neuron.sum, f"= {sum_formula(neuron)}", plus(*terms), z, z_digits(neuron, done))


def output_line(neuron: Neuron, done: Pass) -> Worked:
    name, z, output = neuron.layer.activation, done.z[neuron.index], done.output[neuron.index]
    threshold = neuron.network.threshold if neuron.is_output else 0
    function = ACTIVATIONS[name].function

    def by_hand(net: Fraction) -> Number:
        if function is None:
            return Fraction(output)  # z is shown with enough digits to decide
        exact = ACTIVATIONS[name].rational
        value: Number = function(np.array([net], dtype=object if exact else float))[0]
        return value

    substitution = call(PATTERNS[name], by_hand, minus(z, threshold) if threshold else plus(z))
    formula = f"= {PATTERNS[name].format(net_symbol(neuron))}"
    line = work(neuron.output, formula, substitution, output, z_digits(neuron, done))
    if function is None:  # rounding z did not change the decision
        return Worked(line.name, tuple(("=", text) for _, text in line.steps))
    if not ACTIVATIONS[name].rational and z != threshold:  # no decimal is its whole value
        return Worked(line.name, (*line.steps[:-1], ("≈", line.steps[-1][1])), line.in_floats)
    return line


def forward_lines(network: Network, passes: Sequence[Pass]) -> list[Worked]:
    lines = []
    for depth, done in enumerate(passes):
        for neuron in worked_neurons(network, depth, done):
            lines.append(sum_line(neuron, done))
            if neuron.layer.activation != "argmax":
                lines.append(output_line(neuron, done))
    return lines


def worked_neurons(network: Network, depth: int, done: Pass) -> list[Neuron]:
    """A layer's neurons; of very many, the first hidden ones or the highest-scoring outputs."""
    layer = neurons(network, depth)
    if layer[0].is_output:
        layer.sort(key=lambda neuron: -done.z[neuron.index])
    return sorted(layer[:MOST_NEURONS], key=lambda neuron: neuron.index)


def omissions(network: Network) -> str:
    """What the worked lines of a large model leave out."""
    notes = []
    if any(layer.weights.shape[1] > MOST_TERMS for layer in network.layers):
        notes.append(
            f"A long sum skips products that are 0, and gives any beyond the {MOST_TERMS - 1} "
            "largest as one number."
        )
    if any(len(layer.weights) > MOST_NEURONS for layer in network.layers):
        notes.append(
            f"Only {MOST_NEURONS} neurons of a layer are worked; the rest go the same way."
        )
    return " ".join(notes)


def z_digits(neuron: Neuron, done: Pass) -> int:
    """Enough digits of z to see why the decision went as it did."""
    network, name = neuron.network, neuron.layer.activation
    if neuron.is_output and network.outputs > 1 and name not in ("step", "sign"):
        second, best = sorted(done.z)[-2:]
        return digits_to_tell(best, [second])
    if ACTIVATIONS[name].labels is None:
        return DIGITS
    threshold = network.threshold if neuron.is_output else 0
    band = (network.band or 0) if neuron.is_output else 0
    return digits_to_tell(done.z[neuron.index], {threshold - band, threshold + band})
