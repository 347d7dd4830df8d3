"""Finds where a student's function first parts from the engine, and which slip would explain it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from math import log

import numpy as np

from perceptron.engine.gradient import backward
from perceptron.engine.model import product_in_order
from perceptron.language import tr
from perceptron.lesson.programs.program import Failure, Program
from perceptron.lesson.programs.signature import Plain, flat, parameters
from perceptron.lesson.programs.task import Task
from perceptron.lesson.programs.trial import Trial, agree, of_a_step
from perceptron.lesson.questions.slips import in_the_activation, in_the_sum, in_the_update

_WITNESSES = 4  # further trials, to choose between slips that explain the first alike


@dataclass(frozen=True)
class Finding:
    trial: Trial
    theirs: Plain = None
    failure: Failure | None = None
    is_excused: bool = False  # a right program may differ here


def findings(task: Task, program: Program) -> Iterator[Finding]:
    """Each trial whose answer is not the engine's. One of `train` is cut to where they part."""
    for whole in task.trials:
        if not (found := _differs(whole, program)):
            continue
        if task.function == "train" and not found.failure:
            shorter = (_differs(each, program) for each in whole.beginnings())
            found = next(filter(None, shorter), found)
        is_excused = not found.failure and found.trial.is_open
        yield Finding(found.trial, found.theirs, found.failure, is_excused)


def _differs(trial: Trial, program: Program) -> Finding | None:
    try:
        theirs = program(trial.arguments(), trial.answer)
    except Failure as failure:
        return Finding(trial, failure=failure)
    return None if agree(theirs, trial.answer) else Finding(trial, theirs)


def hint(task: Task, program: Program, found: Finding) -> str | None:
    """Of the slips that give the student's very numbers, the one that does so most often."""
    hints = _explaining(found.trial, found.theirs)
    for other in task.others[:_WITNESSES] if hints[1:] else ():
        with suppress(Failure):
            also = _explaining(other, program(other.arguments(), other.answer))
            hints = [each for each in hints if each in also] or hints
    return next(iter(hints), None)


def _explaining(trial: Trial, theirs: Plain) -> list[str]:
    slips = [*_of_the_model(trial), *_of_the_answer(trial)]
    if trial.function == "train":  # all went well until its last step
        slips += _of_the_answer(Trial("update", of_a_step(trial.given, trial.step)))
    return [hint for hint, answer in slips if agree(theirs, answer)]


def _of_the_model(trial: Trial) -> Iterator[tuple[str, Plain]]:
    """Each hint, and the answer that its slip leads to. These amount to another model or rule."""
    given, function = trial.given, trial.function
    changed = list(in_the_sum(given))
    if function == "predict":
        changed += in_the_activation(given)
    elif function != "loss":
        changed = [*in_the_update(given), *changed]
    if function in ("update", "train") and given.training.learning_rule.name == "signed":
        said = tr("Did you update on every example, and not only on a mistake?")
        changed.append((said, given.with_options(rule="hebb")))
    if given.network.activation.takes_band:
        said = tr("NumPy's sign gives 0 at a tie, and this model does not.")
        changed.append((said, given.with_network(band=given.network.band or 0)))
    if function == "train":
        changed.append((tr("Did you make only one pass?"), given.with_options(epochs=1)))
        said = tr("Did you go on after the last of the epochs?")
        changed.append((said, given.with_options(epochs=given.options.epochs + 1)))
        changed.append((said, given.with_options(epochs=100, stop="converged")))
        said = tr("Did you update after every example, and not after each batch?")
        changed.append((said, given.with_options(batch=1)))
    for said, slip in changed:
        if function == "predict" or slip.training.outcome != "diverged":
            yield said, trial.but(slip).answer


def _of_the_answer(trial: Trial) -> Iterator[tuple[str, Plain]]:
    """Those that no other model or rule would make."""
    network, right, top = trial.given.network, flat(trial.answer), trial.given.first[-1]
    for answer in trial.nudged:
        yield tr("There is a tie. Did you use the other rule for one?"), answer
    if trial.function == "predict":
        low, _ = network.activation.labels or (0, 1)
        yield tr("That is the sum. Did you forget the activation?"), top.z.astype(float)
        if network.activation.picks_winner:
            yield tr("Did you count the neurons from 0? They are counted from 1."), right - 1
        elif network.decides:
            said = tr("The lower of the two outputs is {label}.", label=str(low).replace("-", "−"))
            yield said, np.where(right == low, -1 - low, right)
    elif trial.function in ("update", "train"):
        start = flat(parameters(network))
        yield tr("The weights came back as they went in."), start
        yield tr("That is the change. Did you add it to the weights?"), right - start
        if network.single and network.top.bias is not None:
            unbiased = network.with_top(network.top.weights, 0 * network.top.bias)
            answer = flat(trial.but(replace(trial.given, network=unbiased)).answer)
            yield (
                tr("Did you leave the bias out of the sum?"),
                answer + start - flat(parameters(unbiased)),
            )
    else:
        formula = trial.training.learning_rule.loss_formula
        if formula.endswith("** 2 / 2"):
            yield tr("Did you forget to halve the square?"), 2 * right
        if "log(" in formula:
            yield tr("Did you take logarithms to base 10?"), right / log(10)
        if trial.function == "loss":
            yield tr("Did you lose the minus sign?"), -right
            return
        yield tr("That is the way downhill. The gradient has the other sign."), -right
        weights, slopes = [each.weights for each in network.layers], [1] * len(network.hidden)
        deltas = backward(trial.step.deltas[-1][np.newaxis], weights, slopes, product_in_order)
        yield tr("Did you leave out the slope of the hidden units?"), trial.gradient(deltas)
