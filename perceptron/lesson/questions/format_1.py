"""The name under which a browser keeps a student's answer to a question.

Format 1 makes it a checksum of the question's words, so that an edited question starts afresh. A
model and a rule have been reworded since, and their first wording stays here, unseen, so that
saved answers still open. No message in this file may change, in any language.
"""

import re
from collections.abc import Iterator
from functools import reduce
from zlib import crc32

from markupsafe import escape

from perceptron.engine.gradient import is_adaline
from perceptron.engine.kernel import kernel_of
from perceptron.engine.model import Network
from perceptron.experiment.results import Results
from perceptron.language import cited, current_language, listed, sentences, tr, tr_later
from perceptron.lesson.explain import notation
from perceptron.lesson.explain.algebra import parse_formula, times
from perceptron.lesson.explain.features import feature_definitions, kernel_definition
from perceptron.lesson.explain.forward_pass import sum_formula
from perceptron.lesson.explain.names import activation_label
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import ALPHA, DELTA, PHI, THETA, Y_HAT, Symbol, W, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.typesetting import Tokens, as_mathml, laid_out, spelt, square_root
from perceptron.lesson.questions.given import Given, has_features
from perceptron.lesson.questions.question import Question
from perceptron.lesson.questions.rule import own_targets, simpler
from perceptron.lesson.questions.statements import paragraph, parameters

_SYMBOLS = {"delta": DELTA, "epsilon": notation.EPSILON, "output": Y_HAT, "sum": Z, "target": Y}
_REWORDED = {  # today's message, and the first. Any placeholder is one formula.
    "What is the predicted class?": tr_later("What is the verdict?"),
    "Which bias would put this input exactly on the decision boundary?": tr_later(
        "Which bias would put this input exactly on the boundary, where its verdict flips?"
    ),
    "The loss on one example is {formula}.": tr_later("A row's loss is {formula}."),
}


def saved_as(question: Question, results: Results, *, marked: bool) -> str:
    text = re.sub(r'<p class="pc-setting">.*?</p>', "", question.text, flags=re.S)
    if question.given:
        text = reduce(_as_first_worded, _REWORDED.items(), text)
        with notation.writing(notation.roles_alone()):
            setting = _setting(question, question.given, results)
        # It began the first paragraph, whose words stand for themselves here as "…".
        opening = str(paragraph(setting, "…")).removesuffix("…</p>")
        text = opening + text[3:] if text.startswith("<p>") else str(paragraph(setting)) + text
    keys = [question.key] if question.conditions else [part.key for part in question.parts]
    return f"{crc32(' '.join([text, *keys * marked]).encode()):08x}"


def _as_first_worded(text: str, pair: tuple[str, str]) -> str:
    now, first = (str(escape(current_language().messages.gettext(each))) for each in pair)
    pattern = "(<math.*?</math>)".join(map(re.escape, now.split("{formula}")))
    return re.sub(pattern, lambda it: first.replace("{formula}", "".join(it.groups())), text)


def _setting(question: Question, given: Given, results: Results) -> str:
    kind, network = question.kind, given.network
    if kind in ("weights", "line"):
        is_fixed = network.threshold and network.top.bias is not None
        theta = equals(THETA, network.threshold)
        fixed = tr("Its threshold is {threshold}.", threshold=theta) if is_fixed else None
        neuron = tr("A neuron has {sum}.", sum=as_mathml(_sum(network)))
        return sentences(neuron, fixed, *_form(network, True), _verdict(network))
    said = [_model(network), *_form(network, kind != "z" and (kind != "flip" or network.single))]
    if kind in ("update", "backprop", "table") or (kind == "mistakes" and question.parts[1:]):
        hidden = tr("A hidden unit has {epsilon} in place of {delta}.", **_SYMBOLS)
        said += [*_rule(given), simpler(results), hidden * bool(network.hidden)]
    elif kind == "mistakes" or (kind == "classify" and given.classes and network.decides):
        said.append(_verdict(network))
        if network.outputs > 1:
            names = listed(map(cited, given.classes))
            said.append(tr("The neurons stand for {classes}.", classes=names) * given.is_own)
        elif given.classes[1] != "1" or not network.decides:
            said.append(tr("Firing means {name}.", name=cited(given.classes[1])))
    return sentences(*said)


def _sum(network: Network) -> Tokens:
    first = neurons(network, -1)[0]
    return [first.sum, "=", *laid_out(sum_formula(first))]


def _model(network: Network) -> str:
    top = parameters(network, -1)
    if kernel := kernel_of(network):
        line = kernel_definition(kernel)
        return tr(
            "A kernel perceptron has {formulas}. Its rows are {rows}, with {parameters}.",
            formulas=listed(map(as_mathml, [_sum(network), [*line.definition, *line.steps[-1]]])),
            rows=listed(equals(Symbol(X.name, row=n), x) for n, x in enumerate(kernel.rows, 1)),
            parameters=top,
        )
    if network.single:
        return tr("A neuron has {parameters}.", parameters=top)
    if not network.hidden:
        return tr("A layer of neurons has {parameters}.", parameters=top)
    hidden = (
        tr(
            "Hidden layer {number} has {parameters}, and its activation is {activation}.",
            number=depth + 1,
            parameters=parameters(network, depth),
            activation=activation_label(layer.activation),
        )
        for depth, layer in enumerate(network.hidden)
    )
    return sentences(*hidden, tr("The output layer has {parameters}.", parameters=top))


def _form(network: Network, outputs: bool) -> Iterator[str]:
    name, has_band = activation_label(network.top.activation), outputs and network.band is not None
    features = listed(as_mathml(line.definition) for line in feature_definitions(network))
    if outputs:
        yield tr("Its activation is {activation}.", activation=name)
    if outputs and network.has_threshold and not network.decides:
        yield tr("It is applied to {sum} − {threshold}.", sum=Z, threshold=THETA)
    if features and not kernel_of(network):
        yield tr("The weights multiply the features {features}.", features=features)
    if network.bias_input != 1 and any(layer.bias is not None for layer in network.layers):
        yield tr("Its bias input is {number}.", number=show(network.bias_input))
    if has_band:
        band = {"band": show(network.band or 0), "threshold": show(network.threshold)}
        yield tr("An output whose sum is at most {band} from {threshold} is 0.", **band)
    layers = network.layers if outputs and not has_band else network.hidden
    if any(layer.activation in ("step", "sign") for layer in layers):
        yield _tie(network)
    if outputs and network.activation.picks_winner:
        yield tr("Its output is the number of the first neuron with the largest sum.")


def _verdict(network: Network) -> str:
    if network.outputs > 1 and not network.activation.picks_winner:
        return tr("The first neuron with the largest sum gives the verdict.")
    cut = show(sum(network.activation.labels or ()) / 2)
    fires = tr("It fires when {output} is above {cut}.", output=Y_HAT, cut=cut)
    return "" if network.decides else sentences(fires, _tie(network))


def _tie(network: Network) -> str:
    return tr("A tie fires.") if network.tie_fires else tr("A tie does not fire.")


def _rule(given: Given) -> Iterator[str]:
    network, options, rule = given.network, given.options, given.training.learning_rule
    by_mistakes, has_winner = rule.learns_from_mistakes, network.activation.picks_winner
    has_slope = rule.loss_name == "squared" and network.activation.slope_formula != "1"
    has_delta = network.hidden or rule.margin or has_slope or (has_winner and by_mistakes)
    error = "z - theta" if network.learns_threshold else "z"
    delta = f"y - ({error})" if is_adaline(network, rule) else "y - y_hat"
    delta = "delta" if has_delta else "y" if rule.signed_targets else delta
    penalties = [name for name in ("l2", "l1") if getattr(options, name)]
    size = notation.LAMBDA
    names = {name: size.sub(name[1]) if penalties[1:] else size for name in penalties}
    values = [
        equals(symbol, getattr(options, name))
        for name, symbol in {"rate": ALPHA, **names, "momentum": notation.MU}.items()
        if getattr(options, name)
    ]
    decays = options.decay != "none"
    names |= {"w": W, "y": Y, "y_hat": Y_HAT, "z": Z, "theta": THETA, "delta": DELTA}
    names |= {"x": PHI if has_features(network) else X, "rate": ALPHA.sub("t") if decays else ALPHA}
    names |= {"v": notation.M if network.hidden else notation.V, "mu": notation.MU}
    change = f"rate * (({delta}) * x{' - l2 * w' * bool(options.l2)}"
    change += f"{' - l1 * sign(w)' * bool(options.l1)})"
    moves = (
        {"v": f"mu * v + {change}", "w": "w + v"} if options.momentum else {"w": f"w + {change}"}
    )
    if network.learns_threshold and not options.momentum:
        moves["theta"] = f"theta - rate * ({delta})"
    lines: list[Tokens] = [
        [names[name], "←", *laid_out(parse_formula(move, names))] for name, move in moves.items()
    ]
    if decays:
        t = Symbol("t") if options.decay == "1/t" else square_root([Symbol("t")])
        lines.append([names["rate"], "=", ALPHA, "÷", t])
    formulas = listed(map(as_mathml, lines))
    yield tr("The rule is {formulas}, with {values}.", formulas=formulas, values=listed(values))

    product = spelt(times(Y, neurons(network, -1)[0].net(Z)))
    words = _SYMBOLS | {"product": product, "margin": "1", "loss": tr(rule.loss_title)}
    is_contest = has_winner and by_mistakes and not rule.one_against_rest
    is_apart = by_mistakes and rule.one_against_rest and network.outputs > 1
    is_fixed = any(layer.bias is not None for layer in network.layers) and not options.learn_bias
    if rule.loss_name == "hinge":
        yield tr(
            "{delta} is {target} where {product} is at most {margin}, and otherwise 0.", **words
        )
    elif rule.descends and has_delta:
        yield tr(
            "The loss is {loss}, and {delta} is minus its derivative by the neuron's sum.", **words
        )
    if is_adaline(network, rule) and network.hidden:
        yield tr("In training, the output layer gives its sums and makes no decision.")
    contest = tr(
        "{delta} is 1 for the true class, −1 for the one that beat it and 0 for the rest.", **words
    )
    yield contest if is_contest else own_targets(network, rule)
    if is_apart:
        yield tr("Each neuron learns its own class against the rest, and is judged by itself.")
        yield _tie(network) * has_winner
    yield tr("The weights move only after a mistake.") * by_mistakes
    if by_mistakes and network.tie == "mistake" and network.band is None:
        yield tr("In training, a tie counts as giving the wrong output.")
    if options.momentum:
        yield tr("Every velocity starts at 0.")
        yield tr("The threshold moves as a bias whose input is −1.") * network.learns_threshold
    yield tr("The steps are counted from {start}.", start="t = 1") * decays
    yield tr("No bias changes.") * is_fixed
    yield tr("The penalty is on the weights alone.") * bool(penalties and not is_fixed)
