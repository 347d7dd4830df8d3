"""How a weight changes, given δ: with any penalty, optimizer or decay, and in any batch.

One tree serves the rule in symbols and each line with its numbers in.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from perceptron.engine.arrays import Number
from perceptron.engine.model import Network
from perceptron.engine.trace import Hyperparameters, Step
from perceptron.lesson.explain import algebra, matrices, notation
from perceptron.lesson.explain.algebra import Call, Expression, Value, plus, times, written
from perceptron.lesson.explain.deltas import delta_formula, delta_lines, in_symbols, moving
from perceptron.lesson.explain.features import count_of, counts
from perceptron.lesson.explain.forward_pass import are_exact_outputs
from perceptron.lesson.explain.matrices import in_matrices, layer_lines
from perceptron.lesson.explain.neurons import Neuron, bias_input, printed_deltas
from perceptron.lesson.explain.notation import ALPHA, DELTA, LAMBDA, LOSS, THETA, B, Symbol, W
from perceptron.lesson.explain.typesetting import Tokens, laid_out
from perceptron.lesson.explain.worked_lines import WorkedLine, work

MOST_IN_BATCH = 8
_T = Symbol("t")


def most_weights(hyper: Hyperparameters, network: Network) -> int:
    """How many of a neuron's weights are worked. Fewer, where each takes many lines."""
    if in_matrices(network):
        return matrices.MOST_ENTRIES if matrices.fits(network) else 2
    return 4 if len(hyper.optimizer.formulas) < 3 else 2 if network.single else 1


def rate_symbol(hyper: Hyperparameters) -> Symbol:
    """α, or η where a kernel has taken α for the rows' counts."""
    return Symbol("η") if hyper.dual and str(ALPHA) == str(notation.COUNT) else ALPHA


def signed_rate(rate: Symbol = ALPHA) -> str:
    """What multiplies δx in an update."""
    return "−" * notation.current_notation().gradient + str(rate)


def penalty_sizes(hyper: Hyperparameters) -> tuple[Value, Value]:
    """λ for `l2` and for `l1`, numbered only if there are both."""
    l2, l1 = (LAMBDA.sub("2"), LAMBDA.sub("1")) if hyper.l1 and hyper.l2 else (LAMBDA, LAMBDA)
    return Value(hyper.l2, l2), Value(hyper.l1, l1)


def sizes(hyper: Hyperparameters) -> list[Value]:
    """The numbers in the update's formulas that the author chose, besides the rate."""
    return [size for size in (*penalty_sizes(hyper), *_settings(hyper).values()) if size.number]


def optimizer_symbols(hyper: Hyperparameters, network: Network) -> dict[str, Symbol]:
    """For each name that its formulas give a value, and for the gradient g if they use it."""
    bases = {name: name.removesuffix("_hat") for name, *_ in _formulas(hyper) if name != "w"}
    wanted = list(dict.fromkeys(bases.values()))
    letters = dict(zip(wanted, notation.unused_letters(wanted, bool(network.hidden)), strict=True))
    return {name: Symbol(letters[it] + notation.HAT * (name != it)) for name, it in bases.items()}


def of_any_layer(symbol: Symbol, network: Network, layer: str = "l") -> Symbol:
    """As a rule writes it. In matrix form that is for a whole layer."""
    if not in_matrices(network) or symbol == THETA:
        return symbol
    return replace(symbol, layer=layer if network.hidden else None).whole


def rule_formulas(hyper: Hyperparameters, network: Network, head: Symbol) -> list[Tokens]:
    """How W, B or THETA moves, as a book states it, with δ written out where that is short."""
    rule, rate, parameter = hyper.rule, _rate(hyper, hyper.rate), of_any_layer(head, network)
    has_slope = network.activation.slope_formula != "1" and "slope" in rule.formula
    is_long = has_slope or network.hidden or rule.where or rule.against_true_class or hyper.dual
    if is_long or (network.activation.picks_winner and rule.learns_from_mistakes):
        delta: Expression = DELTA if head == THETA else of_any_layer(DELTA, network)
    else:
        delta = delta_formula(rule, in_symbols(rule, network))
    if hyper.dual and head == W:
        own = notation.COUNT.sub("i")
        return [[own, "←", *laid_out(plus(own, times(rate, written("|", delta, "|"))))]]
    seen = notation.PHI if network.feature_map or network.sees_features else notation.X
    if in_matrices(network):
        below = of_any_layer(notation.H, network, "l−1")
        seen = matrices.transpose(below if network.hidden else seen)
    term = times(delta, *[seen] if head == W else bias_input(network) if head == B else [])
    totals = [term]
    if notation.current_notation().gradient:
        totals = [algebra.derivative(LOSS, parameter), term.negated() if head == THETA else term]
    symbols = optimizer_symbols(hyper, network) | {"w": parameter, "t": _T}
    forms = [_names(hyper, Value(0, parameter), head == W, rate, it, 1) | symbols for it in totals]
    formulas: list[Tokens] = []
    for name, relation, text in _formulas(hyper):
        first, *others = (laid_out(algebra.parse_formula(text, names)) for names in forms)
        written_out = [token for each in others if each != first for token in ("=", *each)]
        formulas.append([symbols[name], relation, *first, *written_out])
    return formulas


def decay_formula(hyper: Hyperparameters) -> Tokens:
    return [*laid_out(_rate(hyper, hyper.rate)), "=", *laid_out(_decayed(hyper, 1))]


def update_lines(step: Step, hyper: Hyperparameters, batch: Sequence[Step]) -> list[WorkedLine]:
    """Each δ, back from the output, then the new weights. `batch` holds the rows averaged."""
    layers = [moving(step, depth) for depth in reversed(range(len(step.before.layers)))]
    lines = [line for layer in layers for line in delta_lines(layer, step, hyper.rule)]
    if step.updated and hyper.decay:
        lines.append(work(rate_symbol(hyper).sub("t"), _decayed(hyper, step.t), step.rate))
    if step.updated and len(batch) <= MOST_IN_BATCH:
        groups = layers if in_matrices(step.before) else [[n] for layer in layers for n in layer]
        lines += [line for group in groups for line in _weight_lines(group, batch, hyper)]
    return lines


def _weight_lines(
    group: Sequence[Neuron], batch: Sequence[Step], hyper: Hyperparameters
) -> list[WorkedLine]:
    """Of one neuron or, in matrix form, of a layer. The last of the batch made the update."""
    step, first, network = batch[-1], group[0], group[0].network
    if hyper.dual:
        old, new = (counts(each)[first.index, step.row] for each in (network, step.after))
        name, size = count_of(first, step.row + 1), abs(step.deltas[-1][first.index])
        gain = times(_rate(hyper, step.rate), Value(size, written("|", first.delta, "|")))
        lines = [work(name, plus(Value(old, name), gain), new, relation="←")]
    else:
        sources = range(min(first.layer.weights.shape[1], most_weights(hyper, network)))
        cells = [[_parameter_lines(n, i, batch, hyper) for i in sources] for n in group]
        lines = layer_lines(network, cells)
    is_threshold = first.is_output and network.learns_threshold
    if is_threshold or (first.layer.bias is not None and hyper.learn_bias):
        lines += layer_lines(network, [[_parameter_lines(n, None, batch, hyper)] for n in group])
    return lines


def _parameter_lines(
    neuron: Neuron, source: int | None, batch: Sequence[Step], hyper: Hyperparameters
) -> list[WorkedLine]:
    """Of the weight on this input, or else of the bias or threshold."""
    step, depth, k = batch[-1], neuron.depth, neuron.index
    symbol = THETA if neuron.layer.bias is None else neuron.bias
    symbol = symbol if source is None else neuron.weight(source)

    def value(network: Network) -> Number:
        layer = network.layers[depth]
        if source is not None:
            return layer.weights.item(k, source)  # type: ignore[no-any-return]
        return network.threshold if layer.bias is None else layer.bias.item(k)

    def term(row: Step) -> Expression:
        ago = step.number - row.number
        delta = Value(printed_deltas(row)[depth][k], neuron.delta, ago)
        if source is not None:
            return times(delta, Value(row.passes[depth].x[source], neuron.input(source), ago))
        return delta if symbol == THETA else times(delta, *bias_input(step.before))

    pairs, is_weight = {**step.remembered, "w": (step.before, step.after)}, source is not None
    indices = (*symbol.indices, *[0] * (not is_weight))
    if step.before.hidden or in_matrices(step.before):  # where an index alone could be another's
        indices = (symbol.name, *symbol.indices)
    symbols = {"w": symbol} | {
        name: Symbol(each.name, indices, layer=symbol.layer)
        for name, each in optimizer_symbols(hyper, step.before).items()
    }
    known = {name: Value(value(old), symbols[name], ago=1) for name, (old, _) in pairs.items()}
    known["t"] = Value(step.t, _T)
    line = partial(work, exact=are_exact_outputs(step.before, step.passes))
    rate, rows, terms = _rate(hyper, step.rate), len(batch), list(map(term, batch))
    totals = [terms[0]] * 2 if rows == 1 else [Call("∑", (terms[0],)), plus(*terms)]
    lines = []
    if notation.current_notation().gradient:
        means = [_mean(each, rows) for each in totals]
        formula, in_full = (each.negated() if symbol == THETA else each for each in means)
        # Adam divides by what is left of terms that cancel, so it needs the engine's own noise.
        found = in_full.by_hand() if hyper.optimizer.takes_step else in_full.value()
        found = in_full.value() if step.before.exact else float(found)
        slope = algebra.derivative(LOSS if rows == 1 else notation.MEAN_LOSS, symbol)
        lines.append(line(slope, formula, found, in_full=in_full))
        line = partial(line, cancelled=times(rate, in_full).magnitude())
        totals, rows = [Value(found, slope)] * 2, 1
    forms = [_names(hyper, known["w"], is_weight, rate, each, rows) for each in totals]
    for name, relation, text in _formulas(hyper):
        formula, in_full = (algebra.parse_formula(text, {**names, **known}) for names in forms)
        result = value(pairs[name][1]) if name in pairs else float(in_full.value())
        lines.append(line(symbols[name], formula, result, relation=relation, in_full=in_full))
        known[name] = Value(result, symbols[name])
    return lines


def _formulas(hyper: Hyperparameters) -> Iterator[tuple[str, str, str]]:
    """Each one's name, relation and right side."""
    if not hyper.optimizer.takes_step:
        yield "g", "=", "gradient"
    for name, text in hyper.optimizer.formulas.items():
        yield name, "←" if name in ("w", *hyper.optimizer.remembers) else "=", text


def _mean(total: Expression, rows: int) -> Expression:
    return total if rows == 1 else algebra.divided(total, Value(rows, Symbol("n")))


def _names(
    hyper: Hyperparameters, w: Value, is_weight: bool, rate: Value, total: Expression, rows: int
) -> dict[str, Expression]:
    """What an optimizer's formulas are given. `total` is δx over so many rows, or else ∂L/∂w."""
    penalties, mean = penalty_gradients(hyper, w) if is_weight else [], _mean(total, rows)
    step = times(rate, plus(mean, *(-each for each in penalties)))
    step = step if penalties else _mean(times(rate, total), rows)
    gradient = plus(*penalties, -mean)
    if notation.current_notation().gradient:
        step = -times(rate, gradient := plus(total, *penalties))
    elif w.symbol == THETA:  # which z loses, where it gains a bias
        step, gradient = -step, mean
    return {"step": step, "gradient": gradient, "rate": rate, **_settings(hyper)}


def _settings(hyper: Hyperparameters) -> dict[str, Value]:
    keys, usual = hyper.optimizer.settings, {"momentum": notation.MU}
    return {key: Value(getattr(hyper, key), usual.get(key, Symbol(key))) for key in keys}


def penalty_gradients(hyper: Hyperparameters, weight: Value) -> list[Expression]:
    """λw for `l2`, and λ sign w for `l1`."""
    l2, l1 = penalty_sizes(hyper)
    sign = Call(algebra.function_name("sign"), (weight,))
    terms = [(l2, weight), (l1, Value(int(weight.number > 0) - int(weight.number < 0), sign))]
    return [times(size, of) for size, of in terms if size.number]


def _rate(hyper: Hyperparameters, value: Number) -> Value:
    return Value(value, rate_symbol(hyper).sub("t") if hyper.decay else rate_symbol(hyper))


def _decayed(hyper: Hyperparameters, t: int) -> Expression:
    divisor = Value(t, _T) if hyper.decay == "1/t" else Call("√", (Value(t, _T),))
    return algebra.divided(Value(hyper.rate, rate_symbol(hyper)), divisor)
