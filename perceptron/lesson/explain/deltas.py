"""Each neuron's δ, as a formula and worked out. An output's comes from the rule's own entry."""

import re
from collections.abc import Mapping

from perceptron.engine.arrays import Array
from perceptron.engine.gradient import loss_has_threshold
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.trace import Step
from perceptron.language import sentences, tr, tr_later
from perceptron.lesson.explain import algebra
from perceptron.lesson.explain.algebra import Expression, Value, parse_formula, plus, times
from perceptron.lesson.explain.forward_pass import are_exact_outputs
from perceptron.lesson.explain.matrices import dot, fits, in_matrices, layer_lines
from perceptron.lesson.explain.neurons import Neuron, neurons, printed_deltas
from perceptron.lesson.explain.notation import DELTA, LOSS, Y_HAT, Symbol, Y, Z, current_notation
from perceptron.lesson.explain.numbers import digits_to_tell, show, vector
from perceptron.lesson.explain.typesetting import maths, spelt
from perceptron.lesson.explain.worked_lines import WorkedLine, work

_MOST_NEURONS = 4
_CONTESTS = (  # in the usual form, and in the gradient form
    tr_later("{delta} is 1 for the true class, −1 for the one that beat it and 0 for the rest."),
    tr_later("{delta} is −1 for the true class, 1 for the one that beat it and 0 for the rest."),
)


def in_symbols(rule: Rule, network: Network, *index: str) -> dict[str, Expression]:
    """What the names in a rule's formulas stand for."""
    z = _net(rule, neurons(network, -1)[0], Z.sub(*index), Z.sub(Y.name))
    y_hat = z if network.decides and rule.descends else Y_HAT.sub(*index)
    return {"y": Y.sub(*index), "y_hat": y_hat, "z": z, "slope": Value(1)}


def with_numbers(rule: Rule, neuron: Neuron, y: Array, top: Pass) -> dict[str, Expression]:
    """The same for one output neuron on one row. y is as the rule reads it."""
    network, k = neuron.network, neuron.index
    z = _net(rule, neuron, neuron.z(top), Neuron(network, neuron.depth, int(y.argmax())).z(top))
    reads_sum = network.activation.picks_winner or (network.decides and rule.descends)
    y_hat = z if reads_sum else Value(top.output[k], neuron.output)
    return {"y": Value(y[k], neuron.target), "y_hat": y_hat, "z": z, "slope": slope(neuron, top)}


def _net(rule: Rule, neuron: Neuron, z: Expression, true_z: Expression) -> Expression:
    if rule.against_true_class:
        return z - true_z
    return neuron.net(z) if loss_has_threshold(neuron.network, rule) else z


def slope(neuron: Neuron, done: Pass) -> Expression:
    """Of its output, by its sum. A decision has none, so descent follows the sum itself."""
    if (activation := neuron.activation).slope_formula == "1":
        return Value(1)
    output = done.output[neuron.index]
    if activation.rational:  # a slope in pieces
        return Value(int(activation.slope(output)), algebra.Call("f′", (neuron.sum,)))
    return parse_formula(activation.slope_formula, {"y_hat": Value(output, neuron.output)})


def delta_formula(rule: Rule, names: Mapping[str, Expression]) -> Expression:
    """An output neuron's δ, with the sign that the notation gives it."""
    formula = parse_formula(rule.formula, names)
    return formula.negated() if current_notation().gradient else formula


def margin_rule(rule: Rule, network: Network) -> str:
    """δ in words, for a loss whose δ has cases."""
    if not rule.where:
        return ""
    index = ["k"] * rule.against_true_class
    names = in_symbols(rule, network, *index)
    told = {"delta": DELTA.sub(*index), "value": spelt(delta_formula(rule, names))}
    # Text has no subscript y for the true class's sum.
    where = (maths if index else spelt)(algebra.written(*_condition(rule, names)))
    said = tr("{delta} is {value} where {condition}, and otherwise 0.", **told, condition=where)
    others = tr(
        "That is for each wrong class {index}, where {sum} is the true class's sum. Its own "
        "{delta} is minus the total of theirs.",
        index=Symbol("k"),
        sum=maths(Z.sub(Y.name)),
        delta=DELTA,
    )
    return sentences(said, others if index else None)


def _condition(rule: Rule, names: Mapping[str, Expression]) -> tuple[Expression, str, Expression]:
    """The left side of its `where`, the sign as it is printed, and the right side."""
    left, sign, right = re.split(" *([<>]=?) *", rule.where or "")
    sign = {"<=": "≤", ">=": "≥"}.get(sign, sign)
    return parse_formula(left, names), sign, parse_formula(right, names)


def is_contest(rule: Rule, network: Network) -> bool:
    """Whether a mistake is that of all the neurons together: the wrong one won."""
    by_winner = network.activation.picks_winner and not rule.one_against_rest
    return by_winner and rule.learns_from_mistakes


def contest_rule() -> str:
    return tr(_CONTESTS[current_notation().gradient], delta=DELTA)


def target_text(network: Network, target: Array) -> str:
    """Where the output is the winning class's number, the target is given as one too."""
    return str(target.argmax() + 1) if network.activation.picks_winner else vector(target, 6)


def margin_lines(step: Step, rule: Rule) -> list[WorkedLine]:
    layer = neurons(step.before, -1)
    if rule.against_true_class:
        del layer[step.target.argmax()]
    shown = ([n for n in layer if step.deltas[-1][n.index]] or layer)[:_MOST_NEURONS]
    return [margin_line(rule, with_numbers(rule, n, step.target, step.passes[-1])) for n in shown]


def margin_line(rule: Rule, names: Mapping[str, Expression]) -> WorkedLine:
    """What the rule's condition tests for an output neuron, with the digits that decide it."""
    left, _, right = _condition(rule, names)
    value = left.value()
    return work(left, left, value, digits_to_tell(value, [right.value()])).without_formula()


def delta_lines(layer: list[Neuron], step: Step, rule: Rule) -> list[WorkedLine]:
    is_exact, lines = are_exact_outputs(step.before, step.passes), []
    has_cases = layer[0].is_output and rule.against_true_class
    # The true class's δ follows from the others.
    for neuron in sorted(layer, key=lambda n: has_cases and step.target[n.index] == 1):
        if neuron.is_output and not _follows_formula(neuron, step, rule):
            has_cases = True
            continue
        formula, in_full = _delta(neuron, step, rule)
        if current_notation().gradient and rule.descends and formula != Value(1):
            formula = algebra.written(algebra.derivative(LOSS, neuron.sum), "=", formula)
        delta = printed_deltas(step)[neuron.depth][neuron.index]
        exact = is_exact or (neuron.is_output and rule.whole_delta)
        lines.append(work(neuron.delta, formula, delta, in_full=in_full, exact=exact))
    return lines if has_cases else layer_lines(step.before, [[[line]] for line in lines])


def delta_note(step: Step, rule: Rule) -> str:
    """Where δ comes from, in the cases that no formula gives."""
    if rule.descends:
        return ""
    if step.before.activation.picks_winner and rule.one_against_rest:
        return tr("Each neuron learns its own class against the rest, and is judged by itself.")
    if step.before.activation.picks_winner:
        return contest_rule()
    for neuron in moving(step, len(step.before.hidden)):
        if not _follows_formula(neuron, step, rule):
            return tr(
                "A tie counts as a mistake, so {delta} = {number}, as if {output} had been wrong.",
                delta=neuron.delta,
                number=show(printed_deltas(step)[-1][neuron.index]),
                output=neuron.output,
            )
    return ""


def moving(step: Step, depth: int) -> list[Neuron]:
    """The first few of a layer's neurons whose δ is not 0, or else of them all."""
    layer = neurons(step.before, depth)
    moved = [n for n in layer if step.deltas[depth][n.index]]
    if in_matrices(step.before):  # where it takes two entries to tell a vector from a number
        return layer if fits(step.before) else (moved if moved[1:] else layer)[:2]
    return (moved or layer)[:_MOST_NEURONS]


def _follows_formula(neuron: Neuron, step: Step, rule: Rule) -> bool:
    """Whether the rule's formula gives its δ: not under argmax, nor where a tie is a mistake."""
    if rule.descends:
        return not rule.where or bool(step.deltas[-1][neuron.index])
    own = printed_deltas(step)[-1][neuron.index]
    return not is_contest(rule, step.before) and _delta(neuron, step, rule)[0].by_hand() == own


def _delta(neuron: Neuron, step: Step, rule: Rule) -> tuple[Expression, Expression]:
    """The formula for a neuron's δ, and the same with no term of it left out."""
    done, deltas = step.passes[neuron.depth], printed_deltas(step)
    if neuron.is_output and rule.against_true_class and step.target[neuron.index] == 1:
        pairs = zip(neurons(step.before, -1), deltas[-1], step.target, strict=True)
        terms: list[Expression] = [Value(own, n.delta) for n, own, y in pairs if own and y != 1]
        return -plus(*algebra.shortened(terms)), -plus(*terms)
    if neuron.is_output:
        formula = delta_formula(rule, with_numbers(rule, neuron, step.target, done))
        return formula, formula
    terms = [
        times(above.weighing(neuron.index), Value(deltas[above.depth][above.index], above.delta))
        for above in neurons(step.before, neuron.depth + 1)
    ]
    factors = [] if (own := slope(neuron, done)) == Value(1) else [own]
    short, full = (dot(each, transposed=True) for each in (algebra.shortened(terms), terms))
    return times(plus(*short), *factors), times(plus(*full), *factors)
