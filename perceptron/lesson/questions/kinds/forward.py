"""The kinds that put one input through a model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from perceptron.engine.kernel import kernel_of
from perceptron.experiment.results import Case, Results
from perceptron.language import listed, sentences, tr, tr_plural
from perceptron.lesson.explain.cards import working
from perceptron.lesson.explain.expressions import Expression, Quotient, Value, minus
from perceptron.lesson.explain.forward_pass import forward_lines
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.explain.neurons import neurons
from perceptron.lesson.explain.notation import THETA, Y_HAT, X, Z
from perceptron.lesson.explain.numbers import equals, show
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.questions.given import Given
from perceptron.lesson.questions.question import (
    ChoicePart,
    Part,
    Question,
    Slip,
    number,
    with_precision,
)
from perceptron.lesson.questions.slips import Answer, in_the_activation, in_the_sum, slips
from perceptron.lesson.questions.small_model import SmallModel
from perceptron.lesson.questions.statements import model, predicts, statement, the_input


def weighted_sum(small: SmallModel) -> Question | None:
    """Find z."""
    if not (given := small.draw()):
        return None
    parts = _sums(given)
    ask = with_precision(tr("Find {sum}.", sum=listed(part.label for part in parts)), parts)
    setting = model(given.network, outputs=False)
    return _question("z", given, setting, ask, _sums, partial(_up_to_the_sums, given))


def _question(
    kind: str, given: Given, setting: str, ask: str, answer: Answer, solution: Callable[[], Content]
) -> Question:
    said = statement([setting], the_input(given), ask=ask)
    find_slips = partial(slips, answer, given, in_the_sum, in_the_activation)
    return Question(kind, said, answer(given), solution, find_slips, given=given)


def _sums(given: Given) -> list[Part]:
    z = given.first[-1].z
    return [number(neuron.sum, z[neuron.index], 3) for neuron in neurons(given.network, -1)]


def classify(small: SmallModel) -> Question | None:
    """Give the verdict or, where the model makes no decision, the output."""
    if not (given := small.draw()) or small.contradicts(given.X, given.verdicts):
        return None
    network, parts = given.network, _verdict_or_outputs(given)
    setting = model(network)
    if isinstance(parts[0], ChoicePart):
        setting = sentences(setting, predicts(network, given.classes))
        ask = tr("What is the predicted class?")
    elif network.single and not network.activation.rational:
        ask = tr("Find the output, to two decimal places.")
    else:
        ask = with_precision(tr_plural("Find the output.", "Find the outputs.", len(parts)), parts)
    solution = partial(_up_to_the_verdict, small.results, given)
    return _question("classify", given, setting, ask, _verdict_or_outputs, solution)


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
    ask = with_precision(tr("Do the forward pass."), _every_value(given))
    solution = partial(_up_to_the_verdict, small.results, given)
    return _question("forward", given, model(given.network), ask, _every_value, solution)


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
    verdict = predicts(network) if network.single and network.activation.labels else None
    said = statement(
        [sentences(model(network, outputs=network.single), verdict)],
        the_input(given),
        tr("Suppose that a bias {bias} is added to {sum}.", **values) if lacking else None,
        ask=with_precision(ask, [part]),
    )

    def solution() -> Iterator[Content]:
        yield _up_to_the_sums(given)
        if moves_threshold:
            yield tag("p", tr("So {tie}.", tie=equals(f"{THETA} = {Z}", z[0])))
            return
        gap: Expression = Value(z[neuron.index], neuron.sum)
        gap = minus(gap, goal) if goal.number else gap
        gap = gap if constant == 1 else Quotient(gap, Value(constant, X.sub(0)))
        line = work(neuron.bias, minus(Value(old, neuron.bias), gap), old + change, relation="←")
        tie = equals(neuron.sum, goal.number)
        yield tag("p", tr("The bias must close the gap to {goal}:", goal=tie)), worked_lines([line])

    wrong = [
        (tr("Did you move the bias the wrong way?"), old - change),
        (tr("That is the change in the bias. What is its new value?"), change),
    ]
    known = [Slip(hint, [number(neuron.bias, b, 3)]) for hint, b in wrong if not moves_threshold]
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
