"""The forward pass: as formulas, as worked lines, and what it decided in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network, Pass
from perceptron.experiment.analysis.metrics import contributions, exponentials
from perceptron.experiment.results import Results
from perceptron.language import listed, sentences, tr, tr_later
from perceptron.lesson.explain import algebra, features
from perceptron.lesson.explain.algebra import Call, Expression, Value, plus, shortened, times
from perceptron.lesson.explain.features import counted_rows, feature_formulas, feature_lines
from perceptron.lesson.explain.matrices import dot, fits, gathered, in_matrices, layer_lines
from perceptron.lesson.explain.names import class_name, mentioned
from perceptron.lesson.explain.neurons import Neuron, bias_input, neurons
from perceptron.lesson.explain.notation import Y_HAT, K, Symbol, X, Z
from perceptron.lesson.explain.numbers import DIGITS, digits_to_tell, equals, joined, show, vector
from perceptron.lesson.explain.typesetting import Tokens, laid_out
from perceptron.lesson.explain.worked_lines import WorkedLine, defined, work

MOST_TERMS = 20
MOST_NEURONS = 6
_LARGEST, _TOTAL = Symbol("M"), Symbol("S")  # in a softmax


def sum_formula(neuron: Neuron) -> Expression:
    if kernel_of(neuron.network):
        factors = features.count_of(neuron, "i"), neuron.target.sub("i"), K.sub("i")
        return _total(neuron, [algebra.written("∑", *factors)])
    count = neuron.layer.weights.shape[1]
    sources = [*range(min(count, 4)), *range(4, count)[-1:]]
    terms = shortened([times(neuron.weight(i), neuron.input(i)) for i in sources])
    return _total(neuron, dot(terms))


def definitions(network: Network, depth: int, *, weights: bool = False) -> list[list[WorkedLine]]:
    """The sum and any output of each of a layer's first neurons or, in matrix form, of all at once.

    They are in symbols, and the sums then have their `weights` in if those are asked for.
    """
    layer, found = neurons(network, depth)[:MOST_NEURONS], []
    is_whole = in_matrices(network) and (fits(network) or not weights)

    def line(forms: Sequence[Sequence[Expression]], is_whole: bool) -> WorkedLine:
        together = (gathered([[own] for own in each]) for each in zip(*forms, strict=True))
        return defined(*together if is_whole else forms[0])

    for group in [layer] if is_whole else [[neuron] for neuron in layer]:
        total = line([(n.sum, sum_formula(n)) for n in group], is_whole)
        if weights:
            numbers = _with_matrices(group) if is_whole else with_weights(group[0])
            total = replace(total, steps=(*total.steps, numbers))
        # A softmax adds up entries, so the first stands for them all.
        outputs = [(n.output, *_output_formulas(n, n.sum)) for n in group]
        output = line(outputs, is_whole and not layer[0].activation.normalises)
        found.append([total] if layer[0].is_output and network.decides else [total, output])
    return found


def _with_matrices(layer: Sequence[Neuron]) -> Tokens:
    sources = range(layer[0].layer.weights.shape[1])
    sums = [_total(n, dot([times(n.weighing(i), n.input(i)) for i in sources])) for n in layer]
    relation = "=" if all(map(algebra.is_unrounded, sums)) else "≈"
    return [relation, *laid_out(gathered([[each] for each in sums]), DIGITS)]


def with_weights(neuron: Neuron) -> Tokens:
    """The sum with its weights in, after = or ≈, such as = 2x₁ + x₂ − 10."""
    network, weights = neuron.network, neuron.layer.weights[neuron.index]
    sources = (kernel_of(network) and counted_rows(network)) or range(len(weights))
    mapped = [] if neuron.depth else feature_formulas(network)
    seen = {i: mapped[i] if mapped else neuron.input(i) for i in sources[:MOST_TERMS]}
    terms = [_multiple(weights[i], each) for i, each in seen.items()]
    terms += [Call("…")] * (len(sources) > MOST_TERMS)
    if neuron.layer.bias is not None:
        bias = neuron.layer.bias[neuron.index]
        terms.append(Value(bias) if network.bias_input == 1 else _multiple(bias, X.sub(0)))
    return ["=" if all(map(algebra.is_unrounded, terms)) else "≈", *laid_out(plus(*terms))]


def _output_formulas(neuron: Neuron, z: Expression) -> list[Expression]:
    """The activation of z, less any threshold. The sigmoid goes by its letter, then in full."""
    if neuron.activation.normalises:
        powers = [Call("e^", (each.sum,)) for each in neurons(neuron.network, -1)]
        return [algebra.divided(powers[neuron.index], plus(*shortened(powers)), stacked=True)]
    net = neuron.net(z)
    formula = algebra.parse_formula(neuron.activation.formula, {"z": net})
    by_letter = Call("σ", (net,), lambda z: neuron.activation.curve(float(z)))
    return [by_letter, formula] if formula.is_a("/") else [formula]


def _sum_line(neuron: Neuron, done: Pass, exact: bool) -> WorkedLine:
    split = contributions(neuron.network, neuron.depth, neuron.index, done.x, MOST_TERMS)
    if kernel := kernel_of(neuron.network):
        counted = (i for i in split.sources if neuron.layer.weights[neuron.index, i])
        terms = [features.kernel_term(kernel, neuron, i, done.x[i]) for i in counted] or [Value(0)]
    else:
        pairs = ((neuron.weighing(i), Value(done.x[i], neuron.input(i))) for i in split.sources)
        terms = dot([times(*pair) for pair in pairs])
    in_full = _total(neuron, terms if split.rest is None else [*terms, Value(split.rest)])
    z, digits = done.z[neuron.index], z_digits(neuron, done)
    return work(neuron.sum, sum_formula(neuron), z, digits, in_full=in_full, exact=exact)


def _output_line(neuron: Neuron, done: Pass, exact: bool) -> WorkedLine:
    formula, output = _output_formulas(neuron, neuron.z(done))[0], done.output[neuron.index]
    digits, rational = z_digits(neuron, done), is_exact_output(neuron, done)
    if not (neuron.activation.decides and isinstance(formula, Call)):
        return work(neuron.output, formula, output, digits, exact=exact, rational=rational)
    # z is shown with enough digits to decide, so rounding it changes nothing.
    line = work(neuron.output, replace(formula, function=lambda _: output), output, digits)
    return replace(line, steps=tuple(["=", *step[1:]] for step in line.steps))


def is_exact_output(neuron: Neuron, done: Pass) -> bool:
    """No decimal is the whole value of a sigmoid or tanh, except at its middle."""
    if neuron.activation.normalises:
        return bool((done.z == done.z[0]).all())
    return neuron.activation.rational or bool(done.z[neuron.index] == neuron.threshold)


def are_exact_outputs(network: Network, passes: Sequence[Pass]) -> bool:
    """Of the first layers, as many as there are passes."""
    layers = enumerate(passes)
    return all(is_exact_output(n, done) for depth, done in layers for n in neurons(network, depth))


def outputs_text(network: Network, depth: int, done: Pass, most: int = 12) -> str:
    exact = all(is_exact_output(neuron, done) for neuron in neurons(network, depth)[:most])
    return vector(done.output, most, exact=exact)


def outputs_in_words(network: Network, passes: Sequence[Pass]) -> Iterator[str]:
    """Such as "h ≈ (0.59, 0.6)", for each layer. A decision goes by its sum."""
    for depth, done in enumerate(passes):
        first, *others = layer = neurons(network, depth)
        is_sum = first.activation.decides
        names = [n.sum if is_sum else n.output for n in layer[:MOST_NEURONS]]
        name = joined(list(map(str, names)), len(layer))
        said = equals(f"({name})" if others else name, done.z if is_sum else done.output)
        yield said if are_exact_outputs(network, passes[: depth + 1]) else said.replace("=", "≈")


def forward_lines(
    network: Network, passes: Sequence[Pass], x: Array | None = None
) -> list[WorkedLine]:
    """Each layer's sums and outputs. Given the raw inputs `x`, any features come first."""
    lines = [] if x is None else feature_lines(network, x, passes[0].x)
    for depth, done in enumerate(passes):
        exact = are_exact_outputs(network, passes[:depth])
        worked = _worked_neurons(network, depth, done)
        kinds = [_sum_line] + [_output_line] * (not worked[0].activation.one_for_each_class)
        lines += layer_lines(network, [[[line(n, done, exact) for line in kinds]] for n in worked])
    return lines + (_softmax_lines(worked, done) if network.activation.normalises else [])


def forward_notes(network: Network, top: Pass) -> str:
    """What the worked lines of a kernel or a softmax do without saying so."""
    if network.activation.normalises and (shift := exponentials(top.z)[1]):
        return tr(
            "The largest sum, {largest}, is first taken from each. That changes no share, and "
            "keeps the exponentials in range.",
            largest=equals(_LARGEST, shift),
        )
    if not (kernel := kernel_of(network)):
        return ""
    counted = len(counted_rows(network))
    left_out = tr("Examples whose count is 0 are left out.") * (counted < len(kernel.rows))
    others = tr("The other examples are compared in the same way.") * (counted > features.MOST_ROWS)
    return sentences(left_out, others)


def _worked_neurons(network: Network, depth: int, done: Pass) -> list[Neuron]:
    """A layer's neurons; of very many, the first hidden ones or the highest-scoring outputs."""
    layer = neurons(network, depth)
    if layer[0].is_output:
        layer.sort(key=lambda neuron: -done.z[neuron.index])
    return sorted(layer[:MOST_NEURONS], key=lambda neuron: neuron.index)


def omissions(network: Network) -> str:
    """What the worked lines of a large model leave out."""
    long_sums = tr(
        "A long sum skips products that are 0, and gives any beyond the {count} largest as one "
        "number.",
        count=MOST_TERMS - 1,
    )
    wide_layers = tr(
        "Only {count} neurons of a layer are worked; the rest go the same way.", count=MOST_NEURONS
    )
    count, width = map(max, zip(*(layer.weights.shape for layer in network.layers), strict=True))
    return sentences(long_sums * (width > MOST_TERMS), wide_layers * (count > MOST_NEURONS))


def z_digits(neuron: Neuron, done: Pass) -> int:
    """Enough digits of z to see why the decision went as it did."""
    if neuron.is_output and neuron.network.outputs > 1 and not neuron.decides_alone:
        second, best = sorted(done.z)[-2:]
        return digits_to_tell(best, [second])
    if neuron.activation.labels is None:
        return DIGITS
    band = (neuron.network.band or 0) if neuron.is_output else 0
    return digits_to_tell(done.z[neuron.index], {neuron.threshold - band, neuron.threshold + band})


def _total(neuron: Neuron, terms: list[Expression]) -> Expression:
    """With any bias."""
    if neuron.layer.bias is None:
        return plus(*terms)
    bias = Value(neuron.layer.bias[neuron.index], neuron.bias)
    return plus(*terms, times(bias, *bias_input(neuron.network)))


def _multiple(number: Number, symbol: Expression) -> Expression:
    if (shown := show(number)).exact and abs(shown.value) == 1:
        return symbol if number > 0 else -symbol
    return times(Value(number), symbol)


def _softmax_lines(worked: Sequence[Neuron], done: Pass) -> list[WorkedLine]:
    """Each exponential, their total, and each one's share of it."""
    values, shift = exponentials(done.z)
    sums = (neuron.z(done) for neuron in neurons(worked[0].network, -1))
    powers = [Call("e^", (z - Value(shift, _LARGEST) if shift else z,)) for z in sums]
    terms: list[Expression] = [Value(v, power) for v, power in zip(values, powers, strict=True)]
    lines, shares, total = [], [], values.sum()
    for n in worked:
        power, value, output = powers[n.index], values[n.index], done.output[n.index]
        lines.append(work(power, power, value, rational=done.z[n.index] == shift).without_formula())
        share = algebra.divided(terms[n.index], Value(total, _TOTAL))
        shares.append([[work(n.output, share, output, rational=is_exact_output(n, done))]])
    rest = [Value(values[MOST_TERMS:].sum())] * (len(terms) > MOST_TERMS)
    formula, in_full = plus(*shortened(terms)), plus(*terms[:MOST_TERMS], *rest)
    lines.append(work(_TOTAL, formula, total, in_full=in_full, rational=(done.z == shift).all()))
    return lines + layer_lines(worked[0].network, shares)


def is_tie(network: Network, top: Pass) -> bool:
    """Whether the verdict rests on a convention, and not on the sums."""
    if network.outputs > 1:
        return int((top.z == max(top.z)).sum()) > 1
    return network.band is None and bool(top.z[0] == network.threshold)


def conventions(network: Network, passes: Sequence[Pass], *, before_verdict: bool) -> str:
    """Notes on each tie or band that settled an output, unless the verdict will say the same."""
    shown = enumerate(passes[: -1 if before_verdict and network.outputs == 1 else None])
    worked = ((n, done) for depth, done in shown for n in _worked_neurons(network, depth, done))
    return sentences(*(_convention(n, done) for n, done in worked if n.decides_alone))


def _convention(neuron: Neuron, done: Pass) -> str | None:
    network, values = neuron.network, {"sum": neuron.sum, "threshold": show(neuron.threshold)}
    if neuron.is_output and network.band is not None:
        within = tr_later("{sum} is within {band} of {threshold}, so the output is 0.")
        return None if done.output[neuron.index] else tr(within, band=show(network.band), **values)
    if done.z[neuron.index] != neuron.threshold:
        return None
    if network.tie_fires:
        return tr("{sum} is exactly {threshold}, and a tie fires.", **values)
    return tr("{sum} is exactly {threshold}, and a tie does not fire.", **values)


def answer(results: Results, network: Network, top: Pass) -> str:
    """The class, or else the outputs."""
    if results.classes:
        return class_name(results.classes, network.classify(top.z[np.newaxis])[0])
    return outputs_text(network, -1, top)


def verdict(results: Results, network: Network, top: Pass, answer: str) -> str:
    """The sentence that ends in the answer, which may be plain or marked up."""
    if not results.classes and len(top.output) > 1:
        return tr("The outputs are {answer}.", answer=answer)
    if not results.classes and (name := results.spec.output):
        return tr("The prediction for {name} is {answer}.", name=mentioned(name), answer=answer)
    if not results.classes:
        return tr("The output is {answer}.", answer=answer)
    neuron, starts_at_0 = neurons(network, -1)[0], results.classes[0] == "0"
    said = tr("The prediction is {answer}.", answer=answer)
    if network.outputs > 1:  # neurons count from 1, so z₈ may be the sum for the digit 7
        numbered = tr("That neuron stands for {answer}, which is the prediction.", answer=answer)
        return sentences(_largest(network, top), numbered if starts_at_0 else said)
    if not (reason := _convention(neuron, top)):
        z, digits, band = top.z[0], z_digits(neuron, top), network.band or 0
        above = tr_later("{sum} is above {threshold}, so the prediction is {answer}.")
        below = tr_later("{sum} is below {threshold}, so the prediction is {answer}.")
        said, band = (above, band) if z > network.threshold else (below, -band)
        edge = show(network.threshold + band, digits)
        said = tr(said, sum=equals(Z, z, digits), threshold=edge, answer=answer)
    is_signed = starts_at_0 and network.decides and top.output[0] == -1
    return sentences(reason, said, tr("An output of −1 stands for that class.") * bool(is_signed))


def winner(network: Network, top: Pass) -> str:
    """Which neuron's number is the output."""
    output = tr("So {output} = {number}.", output=Y_HAT, number=vector(top.output))
    return sentences(_largest(network, top), output)


def _largest(network: Network, top: Pass) -> str:
    most = max(top.z)
    best = [neuron for neuron in neurons(network, -1) if top.z[neuron.index] == most]
    if len(best) > 1:
        sums = listed(neuron.sum for neuron in best)
        return tr("{sums} tie for the largest, and the first wins a tie.", sums=sums)
    largest = equals(best[0].sum, most, z_digits(best[0], top))
    return tr("{sum} is the largest sum.", sum=largest)
