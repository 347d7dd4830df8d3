"""A case or an update worked through, as one card."""

from collections.abc import Sequence

from markupsafe import Markup

from perceptron.data.dataset import Feature
from perceptron.engine.activations import Number
from perceptron.engine.network import Network
from perceptron.engine.trace import Step, Training
from perceptron.render import style
from perceptron.render.forward import forward_lines, omissions
from perceptron.render.maths import worked_lines
from perceptron.render.numbers import equals, vector
from perceptron.render.symbols import input_labels
from perceptron.render.text import Content, cited, elided, tag
from perceptron.render.update import (
    MOST_IN_BATCH,
    MOST_WEIGHTS,
    delta_note,
    target_text,
    update_lines,
)
from perceptron.render.verdicts import conventions, is_tie, reason, verdict
from perceptron.results.results import Case, Results

_MOST_GIVEN = 12


def card(title: Content, *content: Content) -> Markup:
    heading = tag("p", title, class_="pc-title") if title else None
    return tag("div", heading, content, class_="pc-worked")


def badge(text: str, index: int | None) -> Markup:
    colour = "ink" if index is None or index < 0 else style.class_colour(index)
    return tag("b", text, class_=f"pc-badge pc-{colour}")


def aside(text: str) -> Markup | None:
    return tag("p", text, class_="pc-aside") if text else None


def given(results: Results, case: Case) -> str:
    """A case's inputs in words."""
    if case.message is not None:
        return cited(case.message)
    facts = [
        _fact(feature, label, value)
        for feature, label, value in zip(
            results.features, input_labels(results), case.x, strict=True
        )
        if value or feature.category is None
    ]
    return "; ".join(elided(facts[:_MOST_GIVEN], len(facts)))


def _fact(feature: Feature, label: str, value: Number) -> str:
    if not (feature.binary and value in (0, 1) and len(label) > 3):
        return equals(label, value)
    if feature.category is not None:
        return label
    return f"{label}: {'yes' if value else 'no'}"


def working(results: Results, case: Case, network: Network) -> list[Content]:
    lead, answer = verdict(network, case.passes[-1], results.classes, results.spec.output)
    return [
        worked_lines(forward_lines(network, case.passes)),
        aside(conventions(network, case.passes, judged=bool(results.classes))),
        aside(omissions(network)),
        tag("p", f"{lead} ", badge(answer, case.verdict), "."),
    ]


def step_title(step: Step) -> str:
    return f"Step {step.number:,} (epoch {step.epoch:,})"


def step_working(step: Step, training: Training) -> list[Content]:
    """The forward pass, the judgement on it, and the update that follows."""
    top = step.passes[-1]
    batch = _batch(step, training.steps) if training.rule == "delta" else [step]
    target = target_text(step.before, step.target)
    wanted = f"The row is {equals('x', step.passes[0].x)}, and its target is y = {target}."
    content: list[Content] = [aside(wanted), worked_lines(forward_lines(step.before, step.passes))]
    content.append(aside(conventions(step.before, step.passes, judged=False)))
    tie = any(top.z == step.before.threshold) and step.before.band is None
    if step.before.top.activation == "argmax":
        content.append(tag("p", f"{reason(step.before, top)}, so ŷ = {vector(top.output)}."))
        tie = is_tie(step.before, top)
    if training.rule != "delta" and not step.updated:
        return [*content, tag("p", badge("Right", 3), ", so the weights stay as they are.")]
    if training.rule != "delta":
        fault = "A tie" if tie and step.before.tie == "mistake" else "Wrong"
        judgement = badge(fault, 0), ", so the weights move. "
        content.append(tag("p", judgement, delta_note(step, training.rule)))
    else:
        content.append(tag("p", _descent(step, batch)))
    content.append(worked_lines(update_lines(step, training.rule, training.rate, batch)))
    if step.updated and any(layer.weights.shape[1] > MOST_WEIGHTS for layer in step.after.layers):
        content.append(aside("The other weights change in the same way."))
    return content


def _descent(step: Step, batch: Sequence[Step]) -> str:
    if not step.updated:
        return "This row's δ is put aside until its batch is complete."
    if len(batch) > MOST_IN_BATCH:
        return "This row completes a batch: each weight moves by α times the batch's mean of δx."
    if len(batch) > 1:
        return f"This row completes a batch of n = {len(batch)}, and the weights move by its mean."
    if step.before.hidden:
        return "The error gives δ at the output. Passed back, it gives each hidden unit its ε."
    return "Each weight moves in proportion to the error and to its own input."


def _batch(step: Step, steps: Sequence[Step]) -> Sequence[Step]:
    """The rows since the last update, where the delta rule averages over them."""
    start = step.number - 1
    while start and not steps[start - 1].updated:
        start -= 1
    return steps[start : step.number]
