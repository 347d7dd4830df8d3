"""What is wrong with a user's input, and where."""

import os
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

Key = tuple[str | int, ...]
"""The way to a value in a spec, such as ("model", "weights", 0)."""

DEBUG = "PERCEPTRON_DEBUG"
MOST_FAULTS = 20
"""How many are told of one file at a time."""


@dataclass(frozen=True)
class Fault:
    file: Path
    line: int
    cause: str

    def __str__(self) -> str:
        return f"{shown(self.file)}:{self.line}: {self.cause}"


@dataclass(frozen=True)
class Note(Fault):
    """Something that the author should know. It stops nothing, and students never see it."""

    def __str__(self) -> str:
        return f"{shown(self.file)}:{self.line}: note: {self.cause}"


class Refusal(ValueError):
    """Input that cannot become a lesson, with every fault found in it."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = tuple(dict.fromkeys(faults))

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


class SpecError(ValueError):
    """A fault known by its key alone. Whoever holds the YAML turns the key into a line."""

    def __init__(self, key: Key, cause: str) -> None:
        super().__init__(key, cause)
        self.key = key
        self.cause = cause

    def __str__(self) -> str:
        return self.cause


@contextmanager
def guarded(file: Path, line: int = 1) -> Iterator[None]:
    """Turns a failure of ours into a fault, so that it stops one page and shows no traceback."""
    try:
        yield
    except (Refusal, KeyboardInterrupt, BrokenPipeError):
        raise
    except MemoryError:
        raise Refusal(Fault(file, line, "There is not enough memory for this.")) from None
    except BaseException as error:  # a panic in a Rust library is no Exception
        if os.environ.get(DEBUG):
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        cause = (
            f"perceptron itself failed here, in {Path(frame.filename).name} at line "
            f"{frame.lineno} ({type(error).__name__}: {error}). Please report it, with this file. "
            f"Set {DEBUG}=1 for the details."
        )
        raise Refusal(Fault(file, line, cause)) from None


def shown(file: Path) -> str:
    """A path as a message cites it: from the working folder, if it lies there."""
    whole, here = file.absolute(), Path.cwd()
    return str(whole.relative_to(here) if whole.is_relative_to(here) else file)


def quoted(text: object, longest: int = 60) -> str:
    """A user's text as a message cites it: on one line, and never at length."""
    line = " ".join(str(text).split())
    return f'"{line}"' if len(line) <= longest else f'"{line[: longest - 1]}…"'


def suggestion(word: object, known: Iterable[object]) -> str:
    """The sentence that follows "unknown …": the nearest known word, or else the choices."""
    names = {str(name).casefold(): str(name) for name in known}
    if close := get_close_matches(str(word).casefold()[:100], names, n=1):
        return f"Did you mean {quoted(names[close[0]])}?"
    if not names:
        return "There are none to choose from."
    choices = list(names.values())
    return f"Choose from: {', '.join(choices[:16])}{', …' if len(choices) > 16 else '.'}"


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
