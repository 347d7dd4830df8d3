"""One step of learning, as formulas and as worked lines. Each δ comes from the rule's own entry."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from perceptron.engine.arrays import Array
from perceptron.engine.gradient import is_adaline, loss_has_threshold
from perceptron.engine.hyperparameters import Hyperparameters
from perceptron.engine.model import Network, Pass
from perceptron.engine.rules import Rule
from perceptron.engine.trace import Step
from perceptron.language import sentences, tr
from perceptron.lesson.explain.expressions import (
    Call,
    Expression,
    Negative,
    Value,
    by_hand,
    derivative,
    evaluate,
    negated,
    parse_comparison,
    parse_formula,
    plus,
    shortened,
    times,
    written,
)
from perceptron.lesson.explain.forward_pass import are_exact_outputs
from perceptron.lesson.explain.loss import in_symbols, with_numbers
from perceptron.lesson.explain.matrices import dot, fits, in_matrices, layer_lines, transpose
from perceptron.lesson.explain.neurons import Neuron, neurons, printed_deltas
from perceptron.lesson.explain.notation import (
    DELTA,
    LOSS,
    PHI,
    THETA,
    Y_HAT,
    B,
    H,
    Symbol,
    W,
    X,
    Y,
    Z,
    current_notation,
)
from perceptron.lesson.explain.numbers import ALL_DIGITS, digits_to_tell, show, vector
from perceptron.lesson.explain.tokens import Tokens, laid_out
from perceptron.lesson.explain.typesetting import as_mathml, as_text, maths, spelt
from perceptron.lesson.explain.weight_lines import (
    bias_input,
    count_formula,
    rate_line,
    update_formulas,
    weight_lines,
)
from perceptron.lesson.explain.worked_lines import WorkedLine, work

MOST_NEURONS = 4
MOST_IN_BATCH = 8


def delta_formula(rule: Rule, names: Mapping[str, Expression]) -> Expression:
    """An output neuron's δ, with the sign that the notation gives it."""
    formula = parse_formula(rule.formula, names)
    return negated(formula) if current_notation().gradient else formula


def of_any_layer(symbol: Symbol, network: Network, layer: str = "l") -> Symbol:
    """As a rule writes it. In matrix form that is for a whole layer."""
    if not in_matrices(network) or symbol == THETA:
        return symbol
    return replace(symbol, layer=layer if network.hidden else None).whole


def rule_formulas(hyper: Hyperparameters, network: Network, parameter: Symbol) -> list[Tokens]:
    """How W, B or THETA moves, as a book states it, with δ written out where that is short."""
    rule, activation = hyper.rule, network.activation
    delta: Expression = DELTA if parameter == THETA else of_any_layer(DELTA, network)
    has_slope = activation.slope_formula != "1" and "slope" in rule.formula
    is_long = has_slope or network.hidden or rule.where or rule.against_true_class or hyper.dual
    if not is_long and not (activation.picks_winner and rule.learns_from_mistakes):
        neuron = neurons(network, -1)[0]
        output = _linear_output(neuron, Z) if is_adaline(network, rule) else Y_HAT
        z = neuron.net(Z) if loss_has_threshold(network, rule) else Z
        delta = delta_formula(rule, {"y": Y, "y_hat": output, "z": z, "slope": Value(1)})
    if hyper.dual and parameter == W:
        return [count_formula(hyper, delta)]
    seen = PHI if network.feature_map or network.sees_features else X
    if in_matrices(network):
        seen = transpose(of_any_layer(H, network, "l−1") if network.hidden else seen)
    inputs = [seen] if parameter == W else bias_input(network) if parameter == B else []
    return update_formulas(hyper, network, of_any_layer(parameter, network), times(delta, *inputs))


def margin_rule(rule: Rule, network: Network) -> str:
    """δ in words, for a loss whose δ has cases."""
    if not (rule.where or rule.against_true_class):
        return ""
    names = in_symbols(rule, network, *["k"] * rule.against_true_class)
    delta = DELTA.sub(*["k"] * rule.against_true_class)
    value = spelt(delta_formula(rule, names))
    said = tr("{delta} is {value}.", delta=delta, value=value)
    if rule.where:
        left, sign, right = parse_comparison(rule.where, names)
        # Text has no subscript y for the true class's sum.
        typeset = as_mathml if rule.against_true_class else as_text
        condition = typeset([*laid_out(left), sign, *laid_out(right)])
        said = tr(
            "{delta} is {value} where {condition}, and otherwise 0.",
            delta=delta,
            value=value,
            condition=condition,
        )
    others = tr(
        "That is for each wrong class {index}, where {sum} is the true class's sum. Its own "
        "{delta} is minus the total of theirs.",
        index=Symbol("k"),
        sum=maths(Z.sub(Y.name)),
        delta=DELTA,
    )
    return sentences(said, others if rule.against_true_class else None)


def is_contest(rule: Rule, network: Network) -> bool:
    """Whether a mistake is that of all the neurons together: the wrong one won."""
    by_winner = network.activation.picks_winner and not rule.one_against_rest
    return by_winner and rule.learns_from_mistakes


def contest_rule() -> str:
    if current_notation().gradient:
        return tr(
            "{delta} is −1 for the true class, 1 for the one that beat it and 0 for the rest.",
            delta=DELTA,
        )
    return tr(
        "{delta} is 1 for the true class, −1 for the one that beat it and 0 for the rest.",
        delta=DELTA,
    )


def target_text(network: Network, target: Array) -> str:
    """Where the output is the winning class's number, the target is given as one too."""
    return str(target.argmax() + 1) if network.activation.picks_winner else vector(target, 6)


def margin_lines(step: Step, rule: Rule) -> list[WorkedLine]:
    layer = neurons(step.before, -1)
    if rule.against_true_class:
        del layer[step.target.argmax()]
    shown = ([n for n in layer if step.deltas[-1][n.index]] or layer)[:MOST_NEURONS]
    return [margin_line(rule, with_numbers(rule, n, step.target, step.passes[-1])) for n in shown]


def margin_line(rule: Rule, names: Mapping[str, Expression]) -> WorkedLine:
    """What the rule's condition tests for an output neuron, with the digits that decide it."""
    assert rule.where
    left, _, right = parse_comparison(rule.where, names)
    value = evaluate(left)
    return work(left, left, value, digits_to_tell(value, [evaluate(right)])).without_formula()


def update_lines(step: Step, hyper: Hyperparameters, batch: Sequence[Step]) -> list[WorkedLine]:
    """Each δ, back from the output, then the new weights. `batch` holds the rows averaged."""
    layers = [_moving(step, depth) for depth in reversed(range(len(step.before.layers)))]
    lines = [line for layer in layers for line in _delta_lines(layer, step, hyper.rule)]
    if step.updated and hyper.decay:
        lines.append(rate_line(step, hyper))
    if step.updated and len(batch) <= MOST_IN_BATCH:
        lines += [line for layer in layers for line in weight_lines(layer, batch, hyper)]
    return lines


def _delta_lines(layer: list[Neuron], step: Step, rule: Rule) -> list[WorkedLine]:
    is_exact, lines = are_exact_outputs(step.before, step.passes), []
    has_cases = layer[0].is_output and rule.against_true_class
    # The true class's δ follows from the others.
    for neuron in sorted(layer, key=lambda n: has_cases and step.target[n.index] == 1):
        if neuron.is_output and not _follows_formula(neuron, step, rule):
            has_cases = True
            continue
        formula, in_full = _delta(neuron, step, rule)
        if current_notation().gradient and rule.descends and formula != Value(1):
            formula = written(derivative(LOSS, neuron.sum), "=", formula)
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
    for neuron in _moving(step, len(step.before.hidden)):
        if not _follows_formula(neuron, step, rule):
            return tr(
                "A tie counts as a mistake, so {delta} = {number}, as if {output} had been wrong.",
                delta=neuron.delta,
                number=show(printed_deltas(step)[-1][neuron.index]),
                output=neuron.output,
            )
    return ""


def _moving(step: Step, depth: int) -> list[Neuron]:
    """The first few of a layer's neurons whose δ is not 0, or else of them all."""
    layer = neurons(step.before, depth)
    moving = [n for n in layer if step.deltas[depth][n.index]]
    if in_matrices(step.before):  # where it takes two entries to tell a vector from a number
        return layer if fits(step.before) else (moving if moving[1:] else layer)[:2]
    return (moving or layer)[:MOST_NEURONS]


def _follows_formula(neuron: Neuron, step: Step, rule: Rule) -> bool:
    """Whether the rule's formula gives its δ: not under argmax, nor where a tie is a mistake."""
    if rule.where:
        return bool(step.deltas[-1][neuron.index])
    if rule.descends:
        return True
    if is_contest(rule, step.before):
        return False
    value = by_hand(_delta(neuron, step, rule)[0], ALL_DIGITS)
    return value == show(printed_deltas(step)[-1][neuron.index], ALL_DIGITS).value


def _delta(neuron: Neuron, step: Step, rule: Rule) -> tuple[Expression, Expression]:
    """The formula for a neuron's δ, and the same with no term of it left out."""
    done, deltas = step.passes[neuron.depth], printed_deltas(step)
    output, slope = output_and_slope(neuron, done, rule)
    if neuron.is_output and rule.against_true_class and step.target[neuron.index] == 1:
        pairs = zip(neurons(step.before, -1), deltas[-1], step.target, strict=True)
        terms: list[Expression] = [Value(own, n.delta) for n, own, y in pairs if own and y != 1]
        return Negative(plus(*shortened(terms))), Negative(plus(*terms))
    if neuron.is_output:
        names = with_numbers(rule, neuron, step.target, done) | {"y_hat": output, "slope": slope}
        formula = delta_formula(rule, names)
        return formula, formula
    passed_back = [
        times(
            Value(above.layer.weights[above.index, neuron.index], above.weight(neuron.index)),
            Value(deltas[above.depth][above.index], above.delta),
        )
        for above in neurons(step.before, neuron.depth + 1)
    ]
    factors = [] if slope == Value(1) else [slope]
    short, full = (dot(each, transposed=True) for each in (shortened(passed_back), passed_back))
    return times(plus(*short), *factors), times(plus(*full), *factors)


def output_and_slope(neuron: Neuron, done: Pass, rule: Rule) -> tuple[Expression, Expression]:
    """The output as the rule reads it, and the derivative of that by the neuron's sum."""
    activation = neuron.activation
    output = _linear_output(neuron, Value(done.z[neuron.index], neuron.sum))
    if activation.picks_winner or (activation.decides and rule.descends):
        return output, Value(1)
    output = Value(value := done.output[neuron.index], neuron.output)
    if activation.rational and activation.slope_formula != "1":  # a slope in pieces
        return output, Value(int(activation.slope(value)), Call("f′", (neuron.sum,)))
    return output, parse_formula(activation.slope_formula, {"y_hat": output})


def _linear_output(neuron: Neuron, z: Expression) -> Expression:
    """A decision has no slope, so descent follows its sum."""
    return neuron.net(z) if neuron.network.learns_threshold else z
