"""One step of learning, as worked lines."""

from collections.abc import Sequence

from perceptron.engine.activations import Array, Number
from perceptron.engine.network import Network
from perceptron.engine.trace import Step
from perceptron.render.numbers import show, vector
from perceptron.render.symbols import Neuron, neurons
from perceptron.render.worked import Term, Worked, minus, over, plus, times, work

MOST_WEIGHTS = 4
MOST_NEURONS = 4
MOST_IN_BATCH = 8


def rule_formula(rule: str, network: Network) -> str:
    """The rule as a book states it."""
    if rule != "delta" and network.top.activation == "argmax":
        return "w ← w + αδx"
    if rule == "delta" and network.decides:
        return "w ← w + α(y − z)x"
    if rule == "delta" and (network.hidden or network.top.activation != "identity"):
        return "w ← w + αδx"
    return "w ← w + αyx" if rule == "signed" else "w ← w + α(y − ŷ)x"


def target_text(network: Network, target: Array) -> str:
    """With argmax the output is a class's number, so the target is given as one too."""
    return str(target.argmax() + 1) if network.top.activation == "argmax" else vector(target, 6)


def update_lines(step: Step, rule: str, rate: Number, batch: Sequence[Step] = ()) -> list[Worked]:
    """Each δ, back from the output, then the new weights. `batch` holds the rows averaged."""
    layers = [_moving(step, depth) for depth in reversed(range(len(step.before.layers)))]
    lines = [
        line for layer in layers for neuron in layer if (line := _delta_line(neuron, step, rule))
    ]
    if step.updated and len(batch) <= MOST_IN_BATCH:
        for layer in layers:
            for neuron in layer:
                lines += _weight_lines(neuron, batch or [step], rate)
    return lines


def delta_note(step: Step, rule: str) -> str:
    """Where δ comes from, in the cases that no formula gives."""
    top = step.passes[-1]
    if rule == "delta" or not step.updated:
        return ""
    if step.before.top.activation == "argmax":
        return "δ is 1 for the true class, −1 for the one that beat it and 0 for the rest."
    if rule == "perceptron" and any(step.deltas[-1] != step.target - top.output):
        forced = next(delta for delta in step.deltas[-1] if delta)
        return f"A tie counts as a mistake, so δ = {show(forced)}, as if ŷ had been wrong."
    return ""


def _moving(step: Step, depth: int) -> list[Neuron]:
    layer = neurons(step.before, depth)
    return ([n for n in layer if step.deltas[depth][n.index]] or layer)[:MOST_NEURONS]


def _delta_line(neuron: Neuron, step: Step, rule: str) -> Worked | None:
    done, delta = step.passes[neuron.depth], step.deltas[neuron.depth][neuron.index]
    if rule != "delta" and delta_note(step, rule):
        return None
    error: Term
    if not neuron.is_output:
        above = neurons(step.before, neuron.depth + 1)
        pulls = [
            times(n.layer.weights[n.index, neuron.index], step.deltas[n.depth][n.index])
            for n in above
        ]
        names = [n.weight(neuron.index) + n.delta for n in above]
        formula = " + ".join(names if len(names) <= 4 else [names[0], "…", names[-1]])
        error = plus(*pulls)
    elif rule == "signed":
        return work(neuron.delta, f"= {neuron.target}", plus(delta), delta) if delta else None
    elif rule == "delta" and step.before.decides:
        formula = f"{neuron.target} − {neuron.sum}"
        error = minus(step.target[neuron.index], done.z[neuron.index])
        return work(neuron.delta, f"= {formula}", error, delta)
    else:
        formula = f"{neuron.target} − {neuron.output}"
        error = minus(step.target[neuron.index], done.output[neuron.index])
    out, symbol = done.output[neuron.index], neuron.output
    match neuron.layer.activation:
        case "sigmoid":
            formula = f"({formula}){symbol}(1 − {symbol})"
            error = times(error, out, minus(1, out))
        case "tanh":
            formula = f"({formula})(1 − {symbol}{symbol})"
            error = times(error, minus(1, times(out, out)))
        case "relu":
            formula, error = f"({formula})f′({neuron.sum})", times(error, int(out > 0))
    return work(neuron.delta, f"= {formula}", error, delta)


def _weight_lines(neuron: Neuron, batch: Sequence[Step], rate: Number) -> list[Worked]:
    step = batch[-1]
    before, after = neuron.layer, step.after.layers[neuron.depth]

    def line(
        name: str, symbol: str, old: Number, new: Number, xs: Sequence[Number | None]
    ) -> Worked:
        pulls = [
            [row.deltas[neuron.depth][neuron.index], *([] if x is None else [x])]
            for row, x in zip(batch, xs, strict=True)
        ]
        if len(batch) == 1:
            formula, change = f"α{neuron.delta}{symbol}", times(rate, *pulls[0])
        else:
            total = plus(*(times(*pull) if pull[1:] else pull[0] for pull in pulls))
            formula = f"α(∑{neuron.delta}{symbol}) ÷ n"
            change = over(times(rate, total), len(batch))
        return work(name, f"← {name} + {formula}", plus(old, change), new)

    lines = [
        line(
            neuron.weight(i),
            neuron.input(i),
            before.weights[neuron.index, i],
            after.weights[neuron.index, i],
            [row.passes[neuron.depth].x[i] for row in batch],
        )
        for i in range(min(before.weights.shape[1], MOST_WEIGHTS))
    ]
    if before.bias is not None and after.bias is not None:
        old, new = before.bias[neuron.index], after.bias[neuron.index]
        constant = None if step.before.bias_input == 1 else step.before.bias_input
        if old != new:
            symbol = "" if constant is None else "x₀"
            lines.append(line(neuron.bias, symbol, old, new, [constant] * len(batch)))
    return lines
