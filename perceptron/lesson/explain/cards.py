"""A case or an update worked through, as one card or, for a network's step, in stages."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal
from unicodedata import east_asian_width

from markupsafe import Markup

from perceptron.engine.model import Network
from perceptron.engine.rules import Rule
from perceptron.engine.trace import Hyperparameters, Step, Training
from perceptron.experiment.results import Case, Results
from perceptron.experiment.rounding_noise import PaperStep
from perceptron.language import cited, semicolon, sentences, tr
from perceptron.lesson.explain import deltas, forward_pass
from perceptron.lesson.explain.algebra import Expression
from perceptron.lesson.explain.forward_pass import conventions, forward_lines, forward_notes
from perceptron.lesson.explain.loss import loss_line
from perceptron.lesson.explain.markup import Content, classes, tag
from perceptron.lesson.explain.names import input_labels
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import DELTA, PHI, THETA, Symbol, X, Y
from perceptron.lesson.explain.numbers import Number, equals, show
from perceptron.lesson.explain.style import class_colour
from perceptron.lesson.explain.typesetting import Form, Quantity, namer
from perceptron.lesson.explain.updates import MOST_IN_BATCH, most_weights, update_lines
from perceptron.lesson.explain.worked_lines import Disagreement, WorkedLine, worked_lines
from perceptron.read.data.dataset import Feature

Part = Markup | WorkedLine
Phase = Literal["start", "forwards", "backwards", "update"]

_MOST_GIVEN = 12
_ENOUGH, _MOST = 5, 10  # results in a stage: for the next neuron to begin another, and at all
_MOST_WEIGHTS = 8  # of one neuron: no more are ever worked


def card(title: Content, *content: Content, kind: str = "") -> Markup:
    heading = tag("p", title, class_="pc-title") if title else None
    keys = tr("The arrow keys go from number to number.")
    name = tag("pc-name", data_keys=keys) if namer.get() else None
    return tag("div", heading, content, name, class_=classes("pc-worked", kind))


def badge(text: str, colour: str) -> Markup:
    return tag("b", text, class_=f"pc-badge pc-{colour}")


def class_badge(text: str, index: int | None) -> Markup:
    return badge(text, "ink" if index is None or index < 0 else class_colour(index))


def aside(*notes: str | None) -> Markup:
    return tag("p", sentences(*notes), class_="pc-aside") if any(notes) else Markup()


def given(results: Results, case: Case) -> str:
    """A case's inputs in words."""
    if case.message is not None:
        return cited(case.message)
    inputs = zip(results.features, input_labels(results), case.x, strict=True)
    shown = [(feature, label, x) for feature, label, x in inputs if x or feature.category is None]
    more = ["…"] * (len(shown) > _MOST_GIVEN)
    return semicolon().join([*(_input(*each) for each in shown[:_MOST_GIVEN]), *more])


def _input(feature: Feature, label: str, value: Number) -> str:
    is_word = len(label) > 3 or "W" in map(east_asian_width, label)  # and not a symbol, such as x₁
    if not (feature.binary and value in (0, 1) and is_word):
        return equals(label, value)
    if feature.category is not None:
        return label
    return tr("{input}: yes", input=label) if value else tr("{input}: no", input=label)


def working(results: Results, case: Case, network: Network) -> list[Content]:
    top = case.passes[-1]
    shown = class_badge(forward_pass.answer(results, network, top), case.verdict)
    return [
        worked_lines(forward_lines(network, case.passes, case.x)),
        aside(conventions(network, case.passes, before_verdict=bool(results.classes))),
        aside(forward_notes(network, top), forward_pass.omissions(network)),
        tag("p", forward_pass.verdict(results, network, top, shown)),
    ]


def step_card(step: Step, training: Training, ending: Content = None) -> Markup:
    return card(step_title(step), step_working(step, training), ending)


def step_title(step: Step) -> str:
    return tr("Step {step} (epoch {epoch})", step=step.number, epoch=step.epoch)


def step_working(step: Step, training: Training) -> list[Content]:
    return typeset(step_parts(step, training))


def typeset(parts: Iterable[Part]) -> list[Content]:
    """Lines that follow one another are aligned."""
    runs: Iterable[tuple[type, Any]] = groupby(parts, type)
    return [worked_lines(run) if kind is WorkedLine else list(run) for kind, run in runs]


def step_parts(step: Step, training: Training) -> list[Part]:
    """The forward pass, the judgement on it, and the update that follows."""
    try:
        return _step_parts(step, training)
    except Disagreement:
        if not isinstance(step, PaperStep):
            raise
    # The noise that was taken out of the numbers has had an effect, so it has to be shown.
    raw = [each.in_floats if isinstance(each, PaperStep) else each for each in training.steps]
    return _step_parts(step.in_floats, replace(training, steps=raw))


def _step_parts(step: Step, training: Training) -> list[Part]:
    rule, network, top = training.learning_rule, step.before, step.passes[-1]
    hyper, start = training.hyper, step.number - 1
    while rule.descends and start and not training.steps[start - 1].updated:
        start -= 1
    batch = [*training.steps[start : step.number - 1], step]  # the rows that are averaged
    row = equals(PHI if network.sees_features else X, step.x)
    target = f"{Y} = {deltas.target_text(network, step.target)}"
    which = tr("This is training example {number}.", number=step.row + 1) if hyper.dual else None
    content: list[Part] = [
        aside(which, tr("The input is {row}, and the target is {target}.", row=row, target=target))
    ]
    if rule.descends or rule.learns_from_mistakes:  # Hebb's rule never looks at the output
        notes = forward_notes(network, top), conventions(network, step.passes, before_verdict=False)
        content += [*forward_lines(network, step.passes, step.x), aside(*notes)]
    if network.hidden and not rule.where:
        content += loss_line(rule, network, step.target, top)
    if network.activation.picks_winner and not (rule.one_against_rest or rule.where):
        content.append(tag("p", forward_pass.winner(network, top)))
    if rule.where:
        content += [*deltas.margin_lines(step, rule), tag("p", _margin_test(step, rule))]
        if hyper.along_input and hyper.batch == 1 and not step.deltas[-1].any():
            return [*content, tag("p", tr("The weights stay as they are."))]
    why = _judgement(step, hyper) if rule.learns_from_mistakes else _reason(step, batch, hyper)
    content.append(tag("p", why))
    if rule.learns_from_mistakes and not step.updated:
        return content
    content += update_lines(step, hyper, batch)
    is_long = any(each.weights.shape[1] > most_weights(hyper, network) for each in network.layers)
    if step.updated and is_long and not hyper.dual:
        content.append(aside(tr("The other weights change in the same way.")))
    return content


def _margin_test(step: Step, rule: Rule) -> str:
    values = {"delta": DELTA, "margin": show(rule.margin or 0)}
    if step.before.outputs > 1:
        alone = tr("Each neuron learns its own class against the rest, and is judged by itself.")
        return sentences(alone * rule.one_against_rest, deltas.margin_rule(rule, step.before))
    if step.deltas[-1].any():
        return tr("That is at most {margin}, so the example does not clear the margin.", **values)
    return tr("That is above {margin}, so the example clears the margin and {delta} = 0.", **values)


def _judgement(step: Step, hyper: Hyperparameters) -> str:
    network, top, rule = step.before, step.passes[-1], hyper.rule
    right = badge(tr("Right"), "green")
    if not step.updated and hyper.dual:
        return tr("{right}, so the counts stay as they are.", right=right)
    if not step.updated:
        return tr("{right}, so the weights stay as they are.", right=right)
    if deltas.is_contest(rule, network):
        is_tied = forward_pass.is_tie(network, top) and top.z[step.target.argmax()] == max(top.z)
    else:
        is_tied = network.band is None and all(top.z[step.deltas[-1] != 0] == network.threshold)
    wrong = badge(tr("A tie") if is_tied and network.tie == "mistake" else tr("Wrong"), "red")
    counted = tr("{wrong}, so this example's count goes up.", wrong=wrong)
    moved = tr("{wrong}, so the weights move.", wrong=wrong)
    return sentences(counted if hyper.dual else moved, deltas.delta_note(step, rule))


def _reason(step: Step, batch: Sequence[Step], hyper: Hyperparameters) -> str:
    if not hyper.rule.descends:
        return tr("The rule learns from every example, and never asks what the output was.")
    if not step.updated:
        return tr("The weights stay as they are until the batch is complete.")
    mean = tr(
        "This example completes a batch of {rows} examples, and each gradient is the mean over "
        "them.",
        rows=len(batch),
    )
    counted = tr("This is update {count}.", count=equals(Symbol("t"), step.t))
    return sentences(
        mean if batch[1:] else tr("Now find the gradient, and move the weights."),
        tr("So long a sum is not worked here.") if batch[MOST_IN_BATCH:] else None,
        None if hyper.optimizer.takes_step else counted,
    )


@dataclass(frozen=True)
class Stage:
    phase: Phase
    depth: int
    neurons: set[int] = field(default_factory=set)
    parts: list[Part] = field(default_factory=list)

    @property
    def results(self) -> dict[Expression, Number]:
        return _results(self.parts)

    def title(self, network: Network) -> str:
        layer = tr("hidden layer {number}", number=self.depth + 1)
        layer = tr("output layer") if self.depth == len(network.hidden) else layer
        return {
            "forwards": tr("Forward pass: {layer}", layer=layer),
            "backwards": tr("Backward pass: {layer}", layer=layer),
            "update": tr("Update: {layer}", layer=layer),
        }[self.phase]


def stages(network: Network, parts: Sequence[Part]) -> list[Stage]:
    """A line belongs to the neuron whose number it works out. Whatever has no neuron leads up to
    the next line that has, except an aside, which is about what came before it.
    """
    owners, found = _owners(network), [Stage("start", 0)]
    waiting: list[Part] = []
    for part in parts:
        waiting.append(part)
        if isinstance(part, WorkedLine):
            if not (own := [owners[symbol] for symbol in _results([part]) if symbol in owners]):
                continue
            (phase, first), last = own[0], found[-1]
            count, more = len(last.results), len(_results(waiting))
            is_full = count + more > _MOST or (count >= _ENOUGH and first.index not in last.neurons)
            if is_full or (phase, first.depth) != (last.phase, last.depth):
                found.append(Stage(phase, first.depth))
            found[-1].neurons.update(neuron.index for _, neuron in own)
        elif "pc-aside" not in part:
            continue
        found[-1].parts.extend(waiting)
        waiting = []
    found[-1].parts.extend(waiting)
    return found


def _results(parts: Sequence[Part]) -> dict[Expression, Number]:
    """What the lines end in: a number each, or a matrix of them."""
    ends = [part.steps[-1][-1] for part in parts if isinstance(part, WorkedLine)]
    ends += [entry[0] for end in ends if isinstance(end, Form) for entry in end.parts]
    made = (end.of for end in ends if isinstance(end, Quantity) and end.made_by)
    return {value.symbol: value.number for value in made if value.symbol}


def _owners(network: Network) -> dict[Expression, tuple[Phase, Neuron]]:
    owners: dict[Expression, tuple[Phase, Neuron]] = {}
    for depth, layer in enumerate(network.layers):
        sources = range(min(layer.weights.shape[1], _MOST_WEIGHTS))
        for own in neurons(network, depth):
            owners |= dict.fromkeys((own.sum, own.output), ("forwards", own))
            owners |= dict.fromkeys((own.bias, THETA, *map(own.weight, sources)), ("update", own))
            owners[own.delta] = "backwards", own
    return owners
