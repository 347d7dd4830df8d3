"""The kinds that train a model for a few steps."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain
from math import inf

import numpy as np
from markupsafe import Markup

from perceptron.engine.arrays import Array
from perceptron.engine.learner import Learner
from perceptron.engine.model import ACTIVATIONS, Network
from perceptron.engine.trace import Examples, Step
from perceptron.experiment.learning.training import as_threshold
from perceptron.faults import SpecError
from perceptron.language import listed, sentences, tr, tr_plural
from perceptron.lesson.explain.cards import step_card, step_working
from perceptron.lesson.explain.deltas import target_text
from perceptron.lesson.explain.forward_pass import is_tie
from perceptron.lesson.explain.markup import Column, Content, Row, table
from perceptron.lesson.explain.names import class_name
from perceptron.lesson.explain.neurons import neurons, printed_deltas
from perceptron.lesson.explain.notation import DELTA, THETA, Y_HAT, Symbol, Y, Z
from perceptron.lesson.explain.numbers import vector
from perceptron.lesson.questions import statements as say
from perceptron.lesson.questions.given import Given, in_the_sum, in_the_update
from perceptron.lesson.questions.question import Part, Question, number, numbers, numbers_in
from perceptron.lesson.questions.rule import simpler, the_rule
from perceptron.lesson.questions.small_model import SmallModel

_PLACES = 4
_VISIBLE = 0.001  # a change that is well clear of the last place

Answer = Callable[[Given], list[Part]]
Place = tuple[int, int, int]  # of a weight: its layer, its neuron and its input
Written = Sequence[Fraction | None]  # for each blank, with None where it has no number to use


def update(small: SmallModel) -> Question | None:
    """Do one update by the lesson's rule."""
    if small.original.hidden:
        return backprop(small, "update")
    _check_trainable(small)
    if not (given := small.draw(learning=True)):
        return None
    network = given.network
    is_right = given.verdicts == given.labels and not is_tie(network, given.first[-1])
    if (small.rule.learns_from_mistakes and given.classes and is_right) or not _is_clear(given):
        return None
    step = given.training.steps[0]
    if not step.deltas[-1].any() or abs(step.after.top.weights - network.top.weights).max() < 0.01:
        return None

    def answer(own: Given) -> list[Part]:
        learnt = (_learnt(given, it.after, one_by_one=network.single) for it in _steps_of(own))
        return [numbers(name, values, 3) for name, values in chain(*learnt)]

    return _one_step("update", small, given, tr("Do one update."), answer)


def _one_step(kind: str, small: SmallModel, given: Given, ask: str, answer: Answer) -> Question:
    step, parts = given.training.steps[0], answer(given)
    target = tr("The target is {target}.", target=f"{Y} = {target_text(step.before, step.target)}")
    said = _statement(small, given, ask, parts, say.the_input(given), target)
    solution = partial(step_working, step, given.training)
    find_slips = partial(given.slips, answer, in_the_update, in_the_sum)
    return Question(kind, said, parts, solution, find_slips, given=given)


def backprop(small: SmallModel, kind: str = "backprop") -> Question | None:
    """One step of backpropagation: every neuron's error, and a new weight at each end."""
    if not small.original.hidden:
        raise SpecError((), "It has no `hidden` layer to pass an error back to. Ask for `update`.")
    _check_trainable(small)
    if not (given := small.draw(learning=True)) or not _is_clear(given):
        return None
    network, step = given.network, given.training.steps[0]
    places: list[Place] = []
    for depth in (len(network.hidden), 0):
        change = abs(given.training.rate * np.outer(step.deltas[depth], step.passes[depth].x))
        if change.max() < _VISIBLE:
            return None
        k, i = divmod(int(change.argmax()), change.shape[1])
        places.append((depth, k, i))
    answer = partial(_errors_and_weights, places)
    parts = answer(given)
    ask = tr(
        "Do one step of backpropagation: find {errors}, then the new {weights}.",
        errors=listed((part.label for part in parts[:-2]), len(parts)),
        weights=listed(part.label for part in parts[-2:]),
    )
    return _one_step(kind, small, given, ask, answer)


def _errors_and_weights(places: list[Place], given: Given) -> list[Part]:
    parts: list[Part] = []
    for step in _steps_of(given):
        for depth in reversed(range(len(step.deltas))):
            errors = zip(neurons(step.before, depth), printed_deltas(step)[depth], strict=True)
            parts += [number(neuron.delta, error, _PLACES) for neuron, error in errors]
        for depth, k, i in places:
            neuron = neurons(step.after, depth)[k]
            parts.append(number(neuron.weight(i), neuron.layer.weights[k, i], _PLACES))
    return parts


def training_table(small: SmallModel) -> Question | None:
    """Fill in the training table, for one pass through a few rows."""
    if small.original.hidden:
        raise SpecError((), "A network has too many weights for a table. Ask for `backprop`.")
    _check_trainable(small)
    rule = small.rule
    rows = 4 if small.original.single and not rule.descends else 3
    if not (given := small.draw(rows, learning=True)) or not _is_clear(given):
        return None
    steps = given.training.steps
    moves = sum(bool(step.deltas[-1].any()) for step in steps)
    if moves < 2 or (rule.learns_from_mistakes and moves == 4):
        return None
    parts, heads = _cells(given, steps), [str(name) for name, _ in _line(given, steps[0])]
    ask = tr("Train on each row in turn. Fill in the table, with the weights after each step.")
    said, follow = _statement(small, given, ask, parts), partial(_followed, given)
    slips = partial(given.slips, lambda it: _cells(given, _steps_of(it)), in_the_update, in_the_sum)
    worked = partial(_worked_table, given, steps)
    return Question("table", said, parts, worked, slips, given=given, columns=heads, follow=follow)


def _worked_table(given: Given, steps: Iterable[Step]) -> Content:
    return _steps_table(given), [step_card(step, given.training) for step in steps]


def _followed(asked: Given, question: Question, written: Written) -> Question:
    """The table again, with each step going on from the weights that a student wrote."""
    steps = asked.training.steps
    learnt = sum(len(values) for _, values in _learnt(asked, asked.network, one_by_one=False))
    width = len(written) // len(steps)
    weights = [written[end - learnt : end] for end in range(width, len(written) + 1, width)]

    def cells(given: Given) -> list[Part]:
        return _cells(asked, _carried_on(given, weights)) if _steps_of(given) else []

    def solution() -> Content:
        """With the working of the step where the student first strays."""
        pairs = enumerate(zip(written, numbers_in(question.parts), strict=True))
        first = next((at for at, (number, key) in pairs if number not in (None, key.value)), 0)
        return _worked_table(asked, [steps[first // width]])

    find_slips = partial(asked.slips, cells, in_the_update, in_the_sum)
    return replace(question, parts=cells(asked), find_solution=solution, find_slips=find_slips)


@np.errstate(all="ignore")
def _carried_on(given: Given, written: Sequence[Written]) -> Iterator[Step]:
    """`written` has, for each step, each neuron's new weights and any bias or threshold."""
    steps, targets = given.training.steps, given.targets
    start, X = steps[0].before, np.array([step.x for step in steps])
    if has_threshold := start.learns_threshold:  # which is learnt as a bias of −θ
        start = start.with_top(start.top.weights, np.array([-start.threshold]))
        start = replace(start, threshold=0 * start.threshold, learns_threshold=False)
    assert targets is not None
    is_discrete = bool(given.classes) or start.decides
    one_hot = bool(given.classes) and start.outputs > 1
    rows = Examples(X, targets.astype(X.dtype), np.arange(len(X)), is_discrete, one_hot)
    learner = Learner(start, rows, given.training.hyper, inf)
    told = as_threshold if has_threshold else lambda network: network
    for step, own in zip(steps, written, strict=True):
        before = learner.network()
        learner.learn(step.number)
        yield replace(step, before=told(before), after=told(learner.network()))
        after = learner.network().map(np.copy)
        for (k, i), value in np.ndenumerate(np.array(own).reshape(start.outputs, -1)):
            if value is not None and i < after.top.weights.shape[1]:
                after.top.weights[k, i] = value
            elif value is not None and after.top.bias is not None:
                after.top.bias[k] = -value if has_threshold else value
        learner.go_on_from(after)


def _line(asked: Given, step: Step) -> list[tuple[Symbol, Array]]:
    """Only what the rule looks at, and then what it changes."""
    rule, network, top = asked.training.learning_rule, asked.network, step.passes[-1]
    seen = [(Z, top.z)] if rule.descends or rule.learns_from_mistakes else []
    has_output = rule.learns_from_mistakes and network.tie != "mistake"
    if has_output or (rule.descends and not network.activation.rational):
        seen.append((Y_HAT, top.output))
    is_narrow = network.single and network.top.weights.size <= 3
    return [*seen, *_learnt(asked, step.after, one_by_one=is_narrow)]


def _cells(asked: Given, steps: Iterable[Step]) -> list[Part]:
    return [
        numbers(tr("Step {number}: {name}", number=step.number, name=name), values, 3)
        for step in steps
        for name, values in _line(asked, step)
    ]


def mistakes(small: SmallModel) -> Question | None:
    """Count the mistakes: those of training where the rule learns from them, or else a model's."""
    is_of_training = small.results.training and small.rule.learns_from_mistakes and not small.kernel
    if not (is_of_training or small.results.classes):
        raise SpecError((), "It has no classes, so no row is right or wrong.")
    if not (given := small.draw(4, learning=True)):
        return None
    if not is_of_training:
        return _of_a_model(given)
    given = given.with_options(epochs=2)
    if not _is_clear(given) or not given.training.mistakes[0]:
        return None
    ask = tr("Train on the rows in order, for two epochs. How many mistakes are made in each?")
    said, parts = _statement(small, given, ask, ()), _by_epoch(given)
    note = tr("A step is a mistake where its {delta} is not 0.", delta=DELTA)
    solution = partial(_steps_table, given, note)
    find_slips = partial(given.slips, _by_epoch, in_the_sum, in_the_update)
    return Question("mistakes", said, parts, solution, find_slips, given=given)


def _by_epoch(given: Given) -> list[Part]:
    counts = enumerate(given.training.mistakes, 1)
    return [number(tr("Mistakes in epoch {number}", number=n), count) for n, count in counts]


def _of_a_model(given: Given) -> Question | None:
    def wrong_rows(own: Given) -> list[int]:
        return [int(row) + 1 for row in np.flatnonzero(np.not_equal(own.verdicts, own.labels))]

    if not 0 < len(wrong := wrong_rows(given)) < len(given.X):
        return None
    network, truth = given.network, {tr("Class"): [given.classes[each] for each in given.labels]}

    def solution() -> Content:
        verdicts = [class_name(given.classes, each) for each in given.verdicts]
        worked = {str(Z): list(map(vector, given.passes[-1].z)), tr("Predicted class"): verdicts}
        n, rows = len(wrong), listed(wrong)
        said = tr_plural("It gets row {rows} wrong.", "It gets rows {rows} wrong.", n, rows=rows)
        return say.rows_table(network, given.X, {**worked, **truth}), say.paragraph(said)

    def count(given: Given) -> list[Part]:
        return [number(tr("Mistakes"), len(wrong_rows(given)))]

    setting = sentences(say.model(network), say.predicts(network, given.classes))
    ask = tr("How many of the rows does it get wrong?")
    said = say.statement([setting], rows=say.rows_table(network, given.X, truth), ask=ask)
    find_slips = partial(given.slips, count, in_the_sum)
    return Question("mistakes", said, count(given), solution, find_slips, given=given)


def _check_trainable(small: SmallModel) -> None:
    if small.kernel:
        raise SpecError((), "A `kernel` has counts, not weights. Ask for `forward` or `mistakes`.")
    if any(ACTIVATIONS[layer.activation].decides for layer in small.original.hidden):
        raise SpecError((), "No gradient passes its hidden units, so no rule can train it.")


def _steps_of(given: Given) -> list[Step]:
    """Every step, or none if training blew up."""
    steps = list(given.training.steps)
    return steps if len(steps) == len(given.X) * given.options.epochs else []


def _is_clear(given: Given) -> bool:
    """Whether it trains to the end, and no step rests on rounding or on a ReLU's corner."""
    steps, rule = _steps_of(given), given.training.learning_rule
    has_corner = any(layer.activation == "relu" for layer in given.network.layers)
    is_sure = given.network.exact and not has_corner and given.options.decay == "none"
    for step in () if is_sure else steps:  # Sums are measured from where the rule measures them.
        z, y = step.passes[-1].z, step.target.argmax()
        nets = np.delete(z - z[y], y) if rule.against_true_class else z - step.before.threshold
        if not all(min(net, abs(net - (rule.margin or 0))) > 0.01 for net in abs(nets)):
            return False
    return bool(steps)


def _statement(
    small: SmallModel, given: Given, ask: str, parts: Sequence[Part], *example: str
) -> Markup:
    """The model, the rule, and one `example` or else the rows, with the rule's own targets."""
    network, training = given.network, given.training
    rule = sentences(the_rule(training, len(given.X)), simpler(small.results))
    targets = [target_text(network, step.target) for step in training.steps[: len(given.X)]]
    rows = None if example else say.rows_table(network, given.X, {Y: targets})
    ask = say.with_precision(ask, parts, significant=not training.hyper.optimizer.takes_step)
    return say.statement([say.model(network), rule], *example, rows=rows, ask=ask)


def _learnt(given: Given, network: Network, *, one_by_one: bool) -> Iterator[tuple[Symbol, Array]]:
    """All that training may change, by name. A neuron's weights come `one_by_one` or together."""
    for neuron in neurons(network, -1):
        layer, k = neuron.layer, neuron.index
        if one_by_one:
            yield from ((neuron.weight(i), w) for i, w in enumerate(layer.weights[k, :, None]))
        else:
            yield neuron.weights, layer.weights[k]
        if layer.bias is not None and given.options.learn_bias:
            yield neuron.bias, layer.bias[k, None]
    if network.learns_threshold:
        yield THETA, np.array([network.threshold])


def _steps_table(given: Given, note: str = "") -> Markup:
    """The whole training, one step to a row."""
    heads, rows = [tr("Step"), tr("Row"), Z, Y, DELTA], []
    for step in given.training.steps:
        weights = dict(_learnt(given, step.after, one_by_one=False))
        seen = [vector(step.passes[-1].z), target_text(given.network, step.target)]
        learnt = map(vector, [printed_deltas(step)[-1], *weights.values()])
        rows.append(Row([str(step.number), str(step.row + 1), *seen, *learnt]))
    columns = [Column(str(each)) for each in heads]
    columns += [Column(str(name), divided=not n) for n, name in enumerate(weights)]
    return table(tr("The steps of training"), columns, rows) + say.paragraph(note)
