"""The request of a `code` block: what a student is told of their function, and its own boundary."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.lab.live.own_boundary import own_boundary
from perceptron.language import labelled, sentences, tr
from perceptron.lesson.explain.cards import aside, card, step_title, step_working
from perceptron.lesson.explain.chain_rule import Chain, parameter
from perceptron.lesson.explain.expressions import derivative, plus
from perceptron.lesson.explain.forward_pass import forward_lines, forward_notes
from perceptron.lesson.explain.loss import loss_terms
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import LOSS, THETA, Y_HAT, Symbol
from perceptron.lesson.explain.numbers import digits_to_tell, show
from perceptron.lesson.explain.tables import Column, Row, table
from perceptron.lesson.explain.tokens import laid_out
from perceptron.lesson.explain.typesetting import as_mathml, maths
from perceptron.lesson.explain.verdicts import conventions
from perceptron.lesson.explain.wording import Wording
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.programs.checking import Finding, findings, hint
from perceptron.lesson.programs.program import Failure, Program
from perceptron.lesson.programs.signature import Plain, flat, places
from perceptron.lesson.programs.task import Task, task_of
from perceptron.lesson.programs.trial import Trial, differing

_MOST_NUMBERS = 6
_LONGEST_CALL = 400  # characters


def run(
    files: Mapping[str, bytes], *, task: dict[str, Any], wording: Any, code: str | None = None
) -> dict[str, Any] | None:
    """Without `code`, it only gets the engine's answers ready."""
    own = task_of(task["function"], task["spec"], task["is_own"])
    if code is None:
        _ = [each.answer for each in own.trials]
        return None
    with Wording(**wording).applied():
        program = Program(own.function, code)
        return verdict(own, program) if task["is_marked"] else _unmarked(own, program)


def verdict(task: Task, program: Program) -> dict[str, Any]:
    """What is `said`, the `html` that shows it, and any `line` at fault."""
    excused = None
    shown: Content
    for found in findings(task, program):
        if found.failure:
            return _failed(found.failure, found.trial, program)
        if not found.is_excused:
            printed = _printed(program)
            said = sentences(f"✗ {_where(found.trial)}", hint(task, program, found))
            shown = [_call(found.trial), _comparison(found, printed), own_boundary(task, program)]
            return {"said": said, "html": html(shown)}
        excused = excused or (found.trial if found.trial.is_own else None)
    if task.is_own and task.trials[0].is_own:
        said = tr("✓ Right! It agrees with the engine on the lesson's examples, and on others.")
    else:
        said = tr("✓ Right! It agrees with the engine on every example that was tried.")
    rounding = tr(
        "Rounding settles one of the lesson's ties the other way, so your run may differ from "
        "the one on paper. That is no fault of your code."
    )
    note = aside(rounding) if excused and task.function in ("update", "train") else None
    shown = [note, _printed(program), own_boundary(task, program)]
    return {"said": said, "html": html(shown), "right": True}


def _unmarked(task: Task, program: Program) -> dict[str, Any]:
    trial = task.others[0]
    try:
        theirs = program(trial.arguments(), trial.answer)
    except Failure as failure:
        return _failed(failure, trial, program)
    said = tr("✓ It runs. This page does not say whether it is right.")
    return {"said": said, "html": html([_call(trial, theirs), _printed(program)])}


def _failed(failure: Failure, trial: Trial, program: Program) -> dict[str, Any]:
    line = failure.line
    said = labelled(tr("Line {number}", number=line), failure) if line else str(failure)
    shown = [_call(trial) if program.is_defined else None, _printed(program)]
    return {"said": f"✗ {said}", "html": html(shown), "line": line}


def _where(trial: Trial) -> str:
    if not trial.is_own:
        return tr("It differs from the engine on a made-up example.")
    if trial.row is not None:
        return tr("It first differs from the engine on example {number}.", number=trial.row + 1)
    if not trial.recorded:
        return tr("It differs from the engine by the end of training.")
    step = {"step": trial.step.number, "epoch": trial.step.epoch}
    return tr("It first differs from the engine at step {step}, in epoch {epoch}.", **step)


def _printed(program: Program) -> Content:
    text = program.printed
    return text and [tag("p", tr("It printed:"), class_="pc-aside"), tag("pre", text, tabindex=0)]


def _call(trial: Trial, returned: Plain = None) -> Markup:
    """As Python, so that a student can try it again."""
    given = (f"{name}={_python(value)}" for name, value in trial.arguments().items())
    call = f"{trial.function}({', '.join(given)})"
    call += "" if returned is None else f" → {_python(returned)}"
    return tag("p", tag("code", call), class_="pc-call")


def _python(value: Plain) -> str:
    if isinstance(value, list | tuple | np.ndarray):
        text = ", ".join(map(_python, value))
        text = text if len(text) < _LONGEST_CALL else text[:_LONGEST_CALL].rpartition(" ")[0] + " …"
        return f"({text})" if isinstance(value, tuple) else f"[{text}]"
    return f"{value + 0:.6g}"


def _comparison(found: Finding, printed: Content) -> Markup:
    """The student's numbers beside the engine's, and the worked lines that give those."""
    trial = found.trial
    theirs, ours = flat(found.theirs), flat(trial.answer)
    is_wrong, names = differing(found.theirs, trial.answer), _names(trial)
    order = sorted(range(len(ours)), key=lambda at: not is_wrong[at])
    if trial.function == "gradient":  # the chain rule carries a slip in the last layer to the rest
        depths = [each.depth for each, _ in places(trial.given.network)]
        order.sort(key=lambda at: (not is_wrong[at], -depths[at]))
    rows = []
    for at in order[:_MOST_NUMBERS] if order[_MOST_NUMBERS:] else sorted(order):
        is_finite = np.isfinite(theirs[at])
        digits = digits_to_tell(theirs[at], [ours[at]] * bool(is_wrong[at] and is_finite))
        own = str(show(theirs[at].item(), digits)) if is_finite else str(theirs[at])
        cells = [names[at], own, str(show(ours[at].item(), digits)), "✓✗"[int(is_wrong[at])]]
        rows.append(Row(cells, "pc-lit" if is_wrong[at] else None))
    heads = [Column(""), Column(tr("Yours")), Column(tr("Engine")), Column("")]
    numbers = table(tr("Your numbers and the engine's"), heads, rows, ends_in_results=False)
    title = step_title(trial.step) if trial.recorded else None
    working = card(title, _working(trial, order[0]))
    return tag("div", tag("div", numbers, printed), working, class_="pc-beside")


def _names(trial: Trial) -> list[str]:
    network = trial.given.network
    if trial.function == "loss":
        return [maths(LOSS)]
    if trial.function == "predict":
        outputs = [each.output for each in neurons(network, -1)]
        return list(map(maths, [Y_HAT] if network.activation.picks_winner else outputs))
    symbols = [_symbol(*place) for place in places(network)]
    if trial.function == "gradient":
        return [as_mathml(laid_out(derivative(LOSS, each))) for each in symbols]
    return list(map(maths, symbols))


def _symbol(neuron: Neuron, source: int | None) -> Symbol:
    is_theta = source is None and neuron.is_output and neuron.network.learns_threshold
    return THETA if is_theta else parameter(neuron, source)


def _working(trial: Trial, first_wrong: int) -> Content:
    given, network = trial.given, trial.given.network
    if trial.function in ("update", "train"):
        return step_working(trial.step, trial.training)
    lines, top = forward_lines(network, given.first, given.X[0]), given.first[-1]
    notes = [forward_notes(network, top), conventions(network, given.first, before_verdict=False)]
    if trial.function == "loss":
        terms = loss_terms(trial.training.learning_rule, network, trial.step.target, top)
        lines.append(work(LOSS, plus(*terms), trial.answer))
    elif trial.function == "gradient":
        neuron, source = places(network)[first_wrong]
        source = 0 if source is None and neuron.layer.bias is None else source
        chain = Chain(neuron, source, trial.training.hyper, given.first, trial.step.target)
        lines += chain.worked(None)[1]
    return worked_lines(lines), aside(*notes)
