"""One step of learning, as formulas and as worked lines. Each δ comes from the rule's own entry."""

from collections.abc import Sequence

from perceptron.engine.arrays import Array
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import Network
from perceptron.engine.rules import Rule
from perceptron.engine.score import is_adaline
from perceptron.engine.trace import Step
from perceptron.explain.expressions import (
    Call,
    Expression,
    Value,
    by_hand,
    parse_formula,
    plus,
    shortened,
    times,
)
from perceptron.explain.forward_pass import are_exact_outputs
from perceptron.explain.neurons import Neuron, neurons
from perceptron.explain.notation import DELTA, PHI, Y_HAT, X, Y, Z
from perceptron.explain.numbers import ALL_DIGITS, digits_to_tell, show, vector
from perceptron.explain.tokens import Tokens
from perceptron.explain.typesetting import spelt
from perceptron.explain.weight_lines import rate_line, update_formulas, weight_lines
from perceptron.explain.worked_lines import WorkedLine, work
from perceptron.language import tr

MOST_NEURONS = 4
MOST_IN_BATCH = 8


def rule_formulas(hyper: Hyperparameters, network: Network) -> list[Tokens]:
    """The rule as a book states it, with δ written out where that is short."""
    rule, activation = hyper.rule, network.activation
    delta: Expression = DELTA
    is_short = activation.slope_formula == "1" or "slope" not in rule.formula
    is_short = is_short and not (network.hidden or rule.margin or hyper.dual)
    if is_short and not (activation.picks_winner and rule.learns_from_mistakes):
        output = _linear_output(neurons(network, -1)[0], Z) if is_adaline(network, rule) else Y_HAT
        delta = parse_formula(rule.formula, {"y": Y, "y_hat": output, "z": Z, "slope": Value(1)})
    seen = PHI if network.feature_map or network.sees_features else X
    return update_formulas(hyper, network, delta, seen)


def margin_rule(rule: Rule, network: Network) -> str:
    if not rule.margin:
        return ""
    return tr(
        "{delta} is {target} where {product} is at most {margin}, and otherwise 0.",
        delta=DELTA,
        target=Y,
        product=spelt(times(Y, neurons(network, -1)[0].net(Z))),
        margin=show(rule.margin),
    )


def target_text(network: Network, target: Array) -> str:
    """Where the output is the winning class's number, the target is given as one too."""
    return str(target.argmax() + 1) if network.activation.picks_winner else vector(target, 6)


def margin_lines(step: Step, rule: Rule) -> list[WorkedLine]:
    """y·z for each output neuron, with the digits that show which side of the margin it is on."""
    lines = []
    for neuron in _moving(step, len(step.before.hidden)):
        y, z = step.target[neuron.index], step.passes[-1].z[neuron.index]
        product = times(Value(y, neuron.target), neuron.net(Value(z, neuron.sum)))
        value = y * (z - step.before.threshold)
        line = work(product, product, value, digits_to_tell(value, [rule.margin or 0]))
        lines.append(line.without_formula())
    return lines


def update_lines(step: Step, hyper: Hyperparameters, batch: Sequence[Step]) -> list[WorkedLine]:
    """Each δ, back from the output, then the new weights. `batch` holds the rows averaged."""
    layers = [_moving(step, depth) for depth in reversed(range(len(step.before.layers)))]
    lines, rule, is_exact = [], hyper.rule, are_exact_outputs(step.before, step.passes)
    for neuron in (neuron for layer in layers for neuron in layer):
        if neuron.is_output and not _follows_formula(neuron, step, rule):
            continue
        formula, in_full = _delta(neuron, step, rule)
        delta = step.deltas[neuron.depth][neuron.index]
        line = work(neuron.delta, formula, delta, in_full=in_full)
        is_target = neuron.is_output and rule.margin
        lines.append(line if is_exact or is_target else line.from_rounded())
    if step.updated and hyper.decay:
        lines.append(rate_line(step, hyper))
    if step.updated and len(batch) <= MOST_IN_BATCH:
        moves = [line for layer in layers for n in layer for line in weight_lines(n, batch, hyper)]
        lines += moves if is_exact else map(WorkedLine.from_rounded, moves)
    return lines


def delta_note(step: Step, rule: Rule) -> str:
    """Where δ comes from, in the cases that no formula gives."""
    if rule.descends:
        return ""
    if step.before.activation.picks_winner and rule.one_against_rest:
        return tr("Each neuron learns its own class against the rest, and is judged by itself.")
    if step.before.activation.picks_winner:
        return tr(
            "{delta} is 1 for the true class, −1 for the one that beat it and 0 for the rest.",
            delta=DELTA,
        )
    for neuron in _moving(step, len(step.before.hidden)):
        if not _follows_formula(neuron, step, rule):
            return tr(
                "A tie counts as a mistake, so {delta} = {number}, as if {output} had been wrong.",
                delta=neuron.delta,
                number=show(step.deltas[-1][neuron.index]),
                output=neuron.output,
            )
    return ""


def _moving(step: Step, depth: int) -> list[Neuron]:
    """The first few of a layer's neurons whose δ is not 0, or else of them all."""
    layer = neurons(step.before, depth)
    return ([n for n in layer if step.deltas[depth][n.index]] or layer)[:MOST_NEURONS]


def _follows_formula(neuron: Neuron, step: Step, rule: Rule) -> bool:
    """Whether the rule's formula gives its δ: not under argmax, nor where a tie is a mistake."""
    if rule.margin:
        return bool(step.deltas[-1][neuron.index])
    if rule.descends:
        return True
    if neuron.activation.picks_winner and not rule.one_against_rest:
        return False
    value = by_hand(_delta(neuron, step, rule)[0], ALL_DIGITS)
    return value == show(step.deltas[-1][neuron.index], ALL_DIGITS).value


def _delta(neuron: Neuron, step: Step, rule: Rule) -> tuple[Expression, Expression]:
    """The formula for a neuron's δ, and the same with no term of it left out."""
    done, activation = step.passes[neuron.depth], neuron.activation
    z = Value(done.z[neuron.index], neuron.sum)
    output = _linear_output(neuron, z)
    if not (activation.picks_winner or (activation.decides and rule.descends)):
        output = Value(done.output[neuron.index], neuron.output)
    if activation.rational and activation.slope_formula != "1":  # a slope in pieces
        slope: Expression = Value(
            int(activation.slope(done.output[neuron.index])), Call("f′", (neuron.sum,))
        )
    else:
        slope = parse_formula(activation.slope_formula, {"y_hat": output})
    if neuron.is_output:
        y = Value(step.target[neuron.index], neuron.target)
        names = {"y": y, "y_hat": output, "z": z, "slope": slope}
        formula = y if rule.margin else parse_formula(rule.formula, names)
        return formula, formula
    passed_back = [
        times(
            Value(above.layer.weights[above.index, neuron.index], above.weight(neuron.index)),
            Value(step.deltas[above.depth][above.index], above.delta),
        )
        for above in neurons(step.before, neuron.depth + 1)
    ]
    factors = [] if slope == Value(1) else [slope]
    return times(plus(*shortened(passed_back)), *factors), times(plus(*passed_back), *factors)


def _linear_output(neuron: Neuron, z: Expression) -> Expression:
    """A decision has no slope, so descent follows its sum."""
    return neuron.net(z) if neuron.network.learns_threshold else z
