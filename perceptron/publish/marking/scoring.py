"""Marks one student's answer to one question, and finds the slips behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from perceptron.lesson.questions.question import ChoicePart, NumberPart, Question, Single, singles
from perceptron.lesson.questions.spellings import readings, words
from perceptron.read.data.words import folded

State = Literal["right", "followed", "wrong", "unread", "empty", "open"]

_LARGEST = 10**6  # to follow through from
_DRIFT = 0.005  # how far a step may move when it starts from weights that were rounded to 3 places


@dataclass(frozen=True)
class Marked:
    question: Question  # after a slip in a table, as it follows from that
    typed: Sequence[str]
    states: Sequence[State]
    slips: Sequence[tuple[int, str]] = ()  # the blank where each begins, and any hint for it

    @property
    def marks(self) -> Fraction | None:
        """None where they are the teacher's to give."""
        earned = sum(state in ("right", "followed") for state in self.states)
        return None if self.question.is_open else self.question.marks * earned / len(self.states)


def marked(question: Question, typed: Sequence[str]) -> Marked:
    keys = question.blanks
    states: list[State] = ["open"] if question.is_open else list(map(state_of, keys, typed))
    answer = Marked(question, typed, states)
    if question.conditions:
        return _by_conditions(answer)
    if "wrong" not in states:
        return answer
    # One number all through a table is no working, though it may follow from itself.
    if question.follow and len(set(filter(None, typed))) > 1:
        own = question.follow(question, list(map(_to_go_on_with, keys, typed, states)))
        width = len(keys) * len(question.columns) // len(question.parts)
        return _with_slips(_followed_through(answer, own, width), width)
    return _with_slips(answer, len(keys))


def _followed_through(answer: Marked, own: Question, width: int) -> Marked:
    keys, states = answer.question.blanks, list(answer.states)
    drift = _DRIFT * any(isinstance(key, NumberPart) and key.slack for key in keys)
    for at, (key, part, text) in enumerate(zip(keys, own.blanks, answer.typed, strict=True)):
        # A step that was not worked, from its first column on, earns nothing for standing still.
        is_worked = not at % width or states[at - at % width] in ("right", "followed")
        if states[at] == "wrong" and is_worked and part != key:
            states[at] = "followed" if state_of(part, text, drift) == "right" else "wrong"
    return Marked(own, answer.typed, states)


def state_of(part: Single, text: str, leeway: float = 0) -> State:
    if not text:
        return "empty"
    if isinstance(part, NumberPart):
        verdicts = [part.takes(number, leeway) for [number] in readings(text)]
    elif isinstance(part, ChoicePart):
        chosen = choice_in(part, text)
        verdicts = [] if chosen is None else [chosen == part.right]
    else:
        verdicts = [words(text) == words(part.key)]
    return "right" if any(verdicts) else "wrong" if verdicts else "unread"


def choice_in(part: ChoicePart, text: str) -> int | None:
    """By its words or the number that it is, or else by the letter that stands before it."""
    for spelt in (str, lambda it: folded("".join(words(it))), lambda it: readings(it)[:1]):
        wanted, known = spelt(text), list(map(spelt, part.choices))
        if wanted and known.count(wanted) == 1:
            return known.index(wanted)
    letters = {letter: at for at, letter in enumerate(part.letters)}
    return letters.get(text.strip("().").upper())


def _to_go_on_with(key: Single, text: str, state: State) -> Fraction | None:
    """A right answer stands for the key's own number, which may have more digits."""
    assert isinstance(key, NumberPart)
    if state == "right":
        return Fraction(key.value)
    if state != "wrong" or abs(number := readings(text)[0][0]) > _LARGEST:
        return None
    return Fraction(number).limit_denominator(_LARGEST)


def _with_slips(answer: Marked, width: int) -> Marked:
    """A known slip is named where it accounts for every blank of a step that is filled in."""
    known = [(hint, singles(parts)) for hint, parts in answer.question.find_slips()]
    found, typed = [], answer.typed
    for step in (range(start, start + width) for start in range(0, len(typed), width)):
        if wrong := [at for at in step if answer.states[at] == "wrong"]:
            states = ((hint, {state_of(it[at], typed[at]) for at in step}) for hint, it in known)
            fitting = (hint for hint, own in states if own <= {"right", "empty"})
            found.append((wrong[0], next(fitting, "")))
    return replace(answer, slips=found)


def _by_conditions(answer: Marked) -> Marked:
    """Its blanks are right or wrong together."""
    if not {"right", "wrong"}.issuperset(answer.states):
        return replace(answer, states=[it if it != "right" else "wrong" for it in answer.states])
    numbers = [readings(text)[0][0] for text in answer.typed]
    for condition in answer.question.conditions:
        if not condition.holds(numbers):
            return replace(answer, states=["wrong"] * len(numbers), slips=[(0, condition.hint)])
    return replace(answer, states=["right"] * len(numbers))
