"""The kinds that put inputs through a model, and train nothing."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from math import log

from perceptron.engine.arrays import Array, Number
from perceptron.engine.kernel import kernel_of
from perceptron.engine.rules import Rule, signed
from perceptron.engine.score import row_losses
from perceptron.experiment.results import Case, Results
from perceptron.faults import SpecError
from perceptron.language import listed, sentences, tr, tr_plural
from perceptron.lesson.explain.algebra import Expression, Value, divided, minus, plus
from perceptron.lesson.explain.cards import card, working
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.forward_pass import forward_lines
from perceptron.lesson.explain.loss import loss_terms, objective
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import LOSS, MEAN_LOSS, OBJECTIVE, THETA, Y_HAT, X, Y, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.questions import statements as say
from perceptron.lesson.questions.given import Given, in_the_activation, in_the_sum
from perceptron.lesson.questions.question import ChoicePart, Part, Question, Slip, number
from perceptron.lesson.questions.rule import own_targets, the_loss, the_penalty, unscaled
from perceptron.lesson.questions.small_model import SmallModel


def weighted_sum(small: SmallModel) -> Question | None:
    """Find z."""
    if not (given := small.draw()):
        return None
    parts = _sums(given)
    ask = say.with_precision(tr("Find {sum}.", sum=listed(part.label for part in parts)), parts)
    return _question("z", small, given, ask, _sums)


def _question(
    kind: str, small: SmallModel, given: Given, ask: str, answer: Callable[[Given], list[Part]]
) -> Question:
    parts, setting = answer(given), say.model(given.network, outputs=kind != "z")
    if isinstance(parts[0], ChoicePart):
        setting = sentences(setting, say.predicts(given.network, given.classes))
    said = say.statement([setting], say.the_input(given), ask=ask)
    solution = partial(_up_to_the_verdict, small.results, given)
    solution = partial(_up_to_the_sums, given) if kind == "z" else solution
    find_slips = partial(given.slips, answer, in_the_sum, in_the_activation)
    return Question(kind, said, parts, solution, find_slips, given=given)


def _sums(given: Given) -> list[Part]:
    z = given.first[-1].z
    return [number(neuron.sum, z[neuron.index], 3) for neuron in neurons(given.network, -1)]


def classify(small: SmallModel) -> Question | None:
    """Give the verdict or, where the model makes no decision, the output."""
    if not (given := small.draw()) or small.contradicts(given.X, given.verdicts):
        return None
    network, parts = given.network, _verdict_or_outputs(given)
    if isinstance(parts[0], ChoicePart):
        ask = tr("What is the predicted class?")
    elif network.single and not network.activation.rational:
        ask = tr("Find the output, to two decimal places.")
    else:
        ask = tr_plural("Find the output.", "Find the outputs.", len(parts))
        ask = say.with_precision(ask, parts)
    return _question("classify", small, given, ask, _verdict_or_outputs)


def _verdict_or_outputs(given: Given) -> list[Part]:
    network = given.network
    if given.classes and network.decides:
        may_abstain = network.band is not None and network.outputs == 1
        choices = (*given.classes, *[tr("undecided")] * may_abstain)
        return [ChoicePart(tr("Predicted class"), choices, given.verdicts[0] % len(choices))]
    output, slack = given.first[-1].output, not network.single or bool(kernel_of(network))
    return [number(n.output, output[n.index], slack=slack) for n in neurons(network, -1)]


def forward_pass(small: SmallModel) -> Question | None:
    """Do a forward pass: any features, every hidden output, then the sums and the outputs."""
    if not (given := small.draw()) or small.contradicts(given.X, given.verdicts):
        return None
    ask = say.with_precision(tr("Do the forward pass."), _every_value(given))
    return _question("forward", small, given, ask, _every_value)


def _every_value(given: Given) -> list[Part]:
    network, passes = given.network, given.first

    def outputs(depth: int) -> list[Part]:
        return [number(n.output, passes[depth].output[n.index], 3) for n in neurons(network, depth)]

    first, features = neurons(network, 0)[0], passes[0].x if network.feature_map else ()
    parts: list[Part] = [number(first.input(i), value, 3) for i, value in enumerate(features)]
    parts += [part for depth in range(len(network.hidden)) for part in outputs(depth)]
    last = [number(Y_HAT, passes[-1].output[0])] if network.activation.picks_winner else outputs(-1)
    return [*parts, *_sums(given), *last]


def flip(small: SmallModel) -> Question | None:
    """Find the bias, or the threshold, that puts an input exactly on the boundary."""
    if not (given := small.draw()):
        return None
    network, z = given.network, given.first[-1].z
    ranked = sorted(neurons(network, -1), key=lambda neuron: -z[neuron.index])
    competes = network.outputs > 1 and (given.classes or network.activation.picks_winner)
    neuron = ranked[1] if competes else ranked[0]
    goal = Value(max(z), ranked[0].sum) if competes else Value(network.threshold, THETA)
    if z[neuron.index] == goal.number:
        return None
    values = {"bias": neuron.bias, "sum": neuron.sum, "number": show(network.threshold)}
    moves_threshold = network.top.bias is None and network.has_threshold and network.outputs == 1
    if moves_threshold:
        ask = tr("Which threshold would this input's sum land on exactly?")
    elif competes:
        ask = tr("Which value of {bias} would make {sum} tie with the largest sum?", **values)
    elif network.single and network.activation.labels and network.band is None:
        ask = tr("Which bias would put this input exactly on the decision boundary?")
    else:
        ask = tr("Which value of {bias} would make {sum} exactly {number}?", **values)
    old = 0 if network.top.bias is None else network.top.bias[neuron.index]
    constant = 1 if network.top.bias is None else network.bias_input
    change = (goal.number - z[neuron.index]) / constant
    part = number(THETA, z[0], 3) if moves_threshold else number(neuron.bias, old + change, 3)
    lacking = network.top.bias is None and not moves_threshold
    verdict = say.predicts(network) if network.single and network.activation.labels else None
    setting = sentences(say.model(network, outputs=network.single), verdict)
    added = tr("Suppose that a bias {bias} is added to {sum}.", **values) if lacking else None
    ask = say.with_precision(ask, [part])
    said = say.statement([setting], say.the_input(given), added, ask=ask)

    def solution() -> Iterator[Content]:
        yield _up_to_the_sums(given)
        if moves_threshold:
            yield tag("p", tr("So {tie}.", tie=equals(f"{THETA} = {Z}", z[0])))
            return
        gap: Expression = Value(z[neuron.index], neuron.sum)
        gap = minus(gap, goal) if goal.number else gap
        gap = gap if constant == 1 else divided(gap, Value(constant, X.sub(0)))
        line = work(neuron.bias, minus(Value(old, neuron.bias), gap), old + change, relation="←")
        tie = equals(neuron.sum, goal.number)
        yield tag("p", tr("The bias must close the gap to {goal}:", goal=tie)), worked_lines([line])

    wrong = [
        (tr("Did you move the bias the wrong way?"), old - change),
        (tr("That is the change in the bias. What is its new value?"), change),
    ]
    known = [(hint, [number(neuron.bias, b, 3)]) for hint, b in wrong if not moves_threshold]
    return Question("flip", said, [part], solution, lambda: known, given=given)


def _up_to_the_sums(given: Given) -> Content:
    lines = forward_lines(given.network, given.first, given.X[0])
    top = neurons(given.network, -1)
    outputs = [name for neuron in top for name in (neuron.output, neuron.output.whole)]
    end = max(n for n, line in enumerate(lines) if line.name in (top[-1].sum, top[-1].sum.whole))
    return worked_lines(line for line in lines[: end + 1] if line.name not in outputs)


def _up_to_the_verdict(results: Results, given: Given) -> Content:
    spec = results.spec if given.is_own else results.spec.model_copy(update={"output": None})
    classes = given.classes if given.network.decides else ()
    case = Case("", given.first, given.verdicts[0] if classes else None, raw=given.X[0])
    return working(replace(results, spec=spec, typed_classes=classes), case, given.network)


def loss(small: SmallModel) -> Question | None:
    """Find the lesson's loss on a few rows, and add any penalty to its mean."""
    rule = small.rule
    if not rule.descends:
        raise SpecError((), f"The `{rule.name}` rule descends no loss. Add a `loss` under `train`.")
    if small.original.decides and not small.results.training:
        raise SpecError((), "It is not trained, and its decisions have no loss of their own.")
    if not (given := small.draw(3 if small.original.single else 2, learning=True)):
        return None
    network, losses = given.network, _losses(rule, given)
    # A loss of 0 is worth asking only under the hinge, and then not of every row.
    is_faint = (losses < 0.01) & ((losses != 0) | (rule.margin is None))
    if is_faint.any() or not 0 < losses.max() < 100:
        return None
    hyper, targets = given.training.hyper, _targets(rule, given)
    penalty = hyper.penalty(network)

    def answer(losses: Array, penalty: Number = penalty, rows: int = len(losses)) -> list[Part]:
        mean = losses.sum() / rows
        parts: list[Part] = [number(LOSS.sub(n), each, 3) for n, each in enumerate(losses, 1)]
        parts.append(number(tr("Mean"), mean, 3))
        return [*parts, number(OBJECTIVE, mean + penalty, 3)] if hyper.l1 or hyper.l2 else parts

    facts = [the_loss(rule, network), own_targets(network, rule), unscaled(small.results)]
    ask = tr("Find each row's loss, and their mean.")
    if hyper.l1 or hyper.l2:
        ask = tr("Find each row's loss, their mean, and {objective}.", objective=OBJECTIVE)
        facts.append(the_penalty(hyper, network))
    parts = answer(losses)
    rows = say.rows_table(network, given.X, {Y: [target_text(network, y) for y in targets]})

    def find_slips() -> list[Slip]:
        found: list[Slip] = [
            (tr("That is the total. Did you forget to divide?"), answer(losses, rows=1)),
            (tr("Did you leave out the penalty?"), answer(losses, penalty=0)),
        ]
        if rule.loss_formula.endswith("** 2 / 2"):
            found.append((tr("Did you forget to halve the square?"), answer(2 * losses)))
        if "log(" in rule.loss_formula:
            found.append((tr("Did you take logarithms to base 10?"), answer(losses / log(10))))
            found.append((tr("Did you lose the minus sign?"), answer(-losses)))
        return found + given.slips(lambda slip: answer(_losses(rule, slip)), in_the_sum)

    ask = say.with_precision(ask, parts)
    said = say.statement([say.model(network)], *facts, rows=rows, ask=ask)
    solution = partial(_worked_losses, rule, given)
    return Question("loss", said, parts, solution, find_slips, given=given)


def _targets(rule: Rule, given: Given) -> Array:
    assert given.targets is not None
    return 0 * given.targets + signed(given.targets) if rule.signed_targets else given.targets


def _losses(rule: Rule, given: Given) -> Array:
    return row_losses(given.network, rule, _targets(rule, given), given.passes[-1])


def _worked_losses(rule: Rule, given: Given) -> Content:
    losses, cards = _losses(rule, given), []
    for row, x in enumerate(given.X):
        lines = forward_lines(given.network, [each.row(row) for each in given.passes], x)
        y, top = _targets(rule, given)[row], given.passes[-1].row(row)
        formula = plus(*loss_terms(rule, given.network, y, top))
        lines.append(work(LOSS.sub(row + 1), formula, losses[row]))
        cards.append(card(tr("Row {number}", number=row + 1), worked_lines(lines)))
    total = plus(*(Value(each, LOSS.sub(row)) for row, each in enumerate(losses, 1)))
    mean, hyper = losses.sum() / len(losses), given.training.hyper
    lines = [work(MEAN_LOSS, divided(total, Value(len(losses))), mean)]
    if hyper.l1 or hyper.l2:
        formula = objective(hyper, given.network, mean)
        lines.append(work(OBJECTIVE, formula, mean + hyper.penalty(given.network)))
    return cards, worked_lines(lines)
