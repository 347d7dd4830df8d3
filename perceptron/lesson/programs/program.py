"""Runs a student's own code, in their browser or their notebook."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from io import StringIO
from time import monotonic
from types import FrameType
from typing import Any, get_args

import numpy as np

from perceptron.language import cited, sentences, tr
from perceptron.lesson.programs.signature import Misshapen, Plain, described, shaped
from perceptron.lesson.programs.task_spec import Function

SECONDS = 2  # for one call
_TYPED = "<your code>"
_FIRST_PRINTED, _LAST_PRINTED, _WIDEST = 8, 16, 200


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

    def __call__(self, arguments: dict[str, Plain], like: Plain) -> Plain:
        """What it returns, which must be shaped `like` the answer."""
        function = self._function()
        with self._watched():
            value = function(*arguments.values())
        if value is None:
            raise Failure(tr("It returned nothing. Is a {word} missing?", word=cited("return")))
        try:
            return shaped(value, like)
        except Misshapen:
            shapes = {"found": described(value), "wanted": described(like)}
            raise Failure(tr("It returned {found} in place of {wanted}.", **shapes)) from None

    @property
    def is_defined(self) -> bool:
        return not isinstance(self._code, str)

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
