"""Runs a student's code, in their browser or their notebook, and finds where it goes wrong."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from io import StringIO
from math import log
from time import monotonic
from types import FrameType
from typing import Any, get_args

import numpy as np

from perceptron.engine.gradient import backward
from perceptron.engine.model import product_in_order
from perceptron.language import cited, sentences, tr
from perceptron.lesson.programs.task import Task
from perceptron.lesson.programs.trial import Function, Plain, Trial, agree, described, flat
from perceptron.lesson.questions.given import in_the_activation, in_the_sum, in_the_update

SECONDS = 2  # for one call
_TYPED = "<your code>"
_FIRST_PRINTED, _LAST_PRINTED, _WIDEST = 8, 16, 200
_WITNESSES = 4  # further trials, to choose between slips that explain the first alike


class Failure(Exception):
    """The program gave no answer. The message is for its author."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


class _OutOfTime(BaseException):
    """Not an Exception, which the program might catch."""


class Program:
    def __init__(self, name: Function, code: str | Callable[..., Any]) -> None:
        """`code` is the text that defines the function, or else the function itself."""
        self._name, self._code, self._printed = name, code, StringIO()
        self._file = _TYPED if isinstance(code, str) else code.__code__.co_filename
        self.last: Trial | None = None  # that it was called on

    def __call__(self, trial: Trial) -> Plain:
        self._function()  # an error in defining it belongs to no trial
        self.last = trial
        return self.returns(trial.arguments(), trial.answer)

    def returns(self, arguments: dict[str, Plain], like: Plain) -> Plain:
        """It must be shaped `like` the answer."""
        function = self._function()
        with self._watched():
            value = function(*arguments.values())
        if value is None:
            raise Failure(tr("It returned nothing. Is a {word} missing?", word=cited("return")))
        try:
            return _shaped(value, like)
        except (TypeError, ValueError, OverflowError):
            shapes = {"found": described(value), "wanted": described(like)}
            raise Failure(tr("It returned {found} in place of {wanted}.", **shapes)) from None

    @property
    def printed(self) -> str:
        """Of a long output, its start and its end, which is where a trial failed."""
        lines = self._printed.getvalue().splitlines()
        if len(lines) > _FIRST_PRINTED + _LAST_PRINTED:
            lines = [*lines[:_FIRST_PRINTED], "…", *lines[-_LAST_PRINTED:]]
        return "\n".join(line[:_WIDEST] for line in lines)

    def _function(self) -> Callable[..., Any]:
        if isinstance(self._code, str):
            names: dict[str, Any] = {"__name__": "__main__", "np": np}
            with self._watched():
                exec(compile(self._code, _TYPED, "exec"), names)
            if not callable(found := names.get(self._name)):
                raise Failure(tr("There is no function named {name}.", name=self._name))
            self._code = found
        return self._code

    @contextmanager
    def _watched(self) -> Iterator[None]:
        deadline, tracer = monotonic() + SECONDS, sys.gettrace()

        def on_line(frame: FrameType, *_: object) -> Any:
            if frame.f_code.co_filename != self._file:
                return None
            if monotonic() > deadline:
                raise _OutOfTime
            return on_line

        with redirect_stdout(self._printed), np.errstate(all="ignore"):
            try:
                sys.settrace(on_line)
                yield
            except (Exception, SystemExit, _OutOfTime) as error:
                raise self._failure(error) from None
            finally:
                sys.settrace(tracer)

    def _failure(self, error: BaseException) -> Failure:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == self._file]
        line = lines[-1] if lines else getattr(error, "lineno", None)
        if isinstance(error, _OutOfTime):
            endless = tr("It was still running after {count} seconds.", count=SECONDS)
            return Failure(sentences(endless, tr("Does every loop end?")), line)
        cause = error.msg if isinstance(error, SyntaxError) else str(error)[:_WIDEST]
        message = f"{type(error).__name__}: {cause}".rstrip(": ")
        if isinstance(error, NameError) and error.name in get_args(Function):
            message += ". " + tr("Each box stands alone, so copy that function into this one.")
        return Failure(message, line)


def _shaped(value: Any, like: Plain) -> Plain:
    """What a student returned, as a copy in our own types. Lists pass for arrays."""
    if isinstance(like, list | tuple):
        if not isinstance(value, list | tuple):
            raise TypeError
        return type(like)(_shaped(*pair) for pair in zip(value, like, strict=True))
    array = np.asarray(value)
    if array.dtype.kind not in "biuf":  # such as fractions; but not None, or text
        array = np.array([each + 0.0 for each in array.flat], float).reshape(array.shape)
    if array.squeeze().shape != np.squeeze(like).shape:
        raise ValueError
    return array.astype(float).reshape(like.shape) if np.ndim(like) else float(array.item())


def first_difference(trial: Trial, program: Program) -> tuple[Trial, Plain] | None:
    """The trial and its answer, unless that is the engine's. `train` is cut to where they part."""

    def differs(trial: Trial) -> tuple[Trial, Plain] | None:
        return None if agree(theirs := program(trial), trial.answer) else (trial, theirs)

    if (found := differs(trial)) and trial.function == "train":
        return next(filter(None, map(differs, trial.beginnings())), found)
    return found


def hint(task: Task, program: Program, trial: Trial, theirs: Plain) -> str | None:
    """Of the slips that give the student's very numbers, the one that does so most often."""
    hints = _explaining(trial, theirs)
    for other in task.others[:_WITNESSES] if hints[1:] else ():
        with suppress(Failure):
            also = _explaining(other, program(other))
            hints = [each for each in hints if each in also] or hints
    return next(iter(hints), None)


def _explaining(trial: Trial, theirs: Plain) -> list[str]:
    slips = [*_of_the_model(trial), *_of_the_answer(trial)]
    if trial.function == "train":  # all went well until its last step
        slips += _of_the_answer(trial.at(trial.step))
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
            yield said, Trial(function, slip).answer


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
        yield tr("The weights came back as they went in."), trial.start
        yield tr("That is the change. Did you add it to the weights?"), right - trial.start
        if network.single and network.top.bias is not None:
            unbiased = network.with_top(network.top.weights, 0 * network.top.bias)
            slip = Trial(trial.function, replace(trial.given, network=unbiased))
            answer = trial.start + flat(slip.answer) - slip.start
            yield tr("Did you leave the bias out of the sum?"), answer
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
