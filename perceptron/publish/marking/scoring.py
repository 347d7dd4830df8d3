"""Marks one student's answer to one question, and finds the slips behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from perceptron import limits
from perceptron.language import current_language
from perceptron.lesson.questions.question import (
    NOISE,
    ChoicePart,
    ListPart,
    NumberPart,
    OpenPart,
    Question,
    Single,
    singles,
)
from perceptron.lesson.questions.spellings import plain, readings, words
from perceptron.read.data.text_matching import folded

State = Literal["right", "followed", "wrong", "unread", "empty", "open"]

_LARGEST = 10**6  # to follow through from
_DRIFT = 0.005  # how far a step may move when it starts from weights that were rounded to 3 places


@dataclass(frozen=True)
class Marked:
    question: Question  # after a slip in a table, as it follows from that
    typed: Sequence[str]
    keys: Sequence[Single]
    states: Sequence[State]
    slips: Sequence[tuple[int, str]] = ()  # the blank where each begins, and any hint for it

    @property
    def marks(self) -> Fraction | None:
        """None where they are the teacher's to give."""
        earned = sum(state in ("right", "followed") for state in self.states)
        return None if self.question.is_open else self.question.marks * earned / len(self.states)


def marked(question: Question, typed: Sequence[str]) -> Marked:
    keys = question.blanks
    answer = Marked(question, typed, keys, list(map(state_of, keys, typed)))
    if question.conditions:
        return _by_conditions(answer)
    if "wrong" not in answer.states:
        return answer
    # One number all through a table is no working, though it may follow from itself.
    if question.follow and len(set(filter(None, typed))) > 1:
        own = question.follow(question, list(map(_to_go_on_with, keys, typed, answer.states)))
        width = len(keys) * len(question.columns) // len(question.parts)
        return _with_slips(_followed_through(answer, own, width), width)
    return _with_slips(answer, len(keys))


def _followed_through(answer: Marked, own: Question, width: int) -> Marked:
    keys, states = own.blanks, list(answer.states)
    drift = _DRIFT * any(isinstance(key, NumberPart) and key.slack for key in answer.keys)
    for at, (key, part, text) in enumerate(zip(answer.keys, keys, answer.typed, strict=True)):
        # A step that was not worked, from its first column on, earns nothing for standing still.
        is_worked = not at % width or states[at - at % width] in ("right", "followed")
        if states[at] == "wrong" and is_worked and part != key:
            states[at] = "followed" if state_of(part, text, drift) == "right" else "wrong"
    return Marked(own, answer.typed, keys, states)


def state_of(part: Single, text: str, leeway: float = 0) -> State:
    if isinstance(part, OpenPart):
        return "open"
    if not text:
        return "empty"
    if isinstance(part, NumberPart):
        readings_are_right = [_is_near(part, number, leeway) for [number] in readings(text)]
    elif isinstance(part, ChoicePart):
        chosen = choice_in(part, text)
        readings_are_right = [] if chosen is None else [chosen == part.right]
    else:
        readings_are_right = [words(text) == words(part.key)]
    if not readings_are_right:
        return "unread"
    return "right" if any(readings_are_right) else "wrong"


def choice_in(part: ChoicePart, text: str) -> int | None:
    """By its words or the number that it is, or else by the letter that stands before it."""
    for spelt in (str, _bare_words, lambda each: readings(each)[:1]):
        wanted, known = spelt(text), list(map(spelt, part.choices))
        if wanted and known.count(wanted) == 1:
            return known.index(wanted)
    letters = {letter: at for at, letter in enumerate(part.letters)}
    return letters.get(text.strip("().").upper())


def _bare_words(text: str) -> str:
    return folded(plain(text[: limits.LABEL.most])).replace(" ", "")


def items_of(part: ListPart, text: str) -> list[str]:
    """The numbers of a list that was typed in one box, in the reading that does it most credit."""
    lists = [each for each in readings(text, is_list=True) if len(each) == len(part.items)]
    if not lists:  # its brackets keep it from being read as any one of them
        return [f"[{text}]" if text.strip() else ""] * len(part.items)
    best = max(lists, key=lambda numbers: sum(map(_is_near, part.items, numbers)))
    mark = current_language().decimal_mark
    return [repr(number).removesuffix(".0").replace(".", mark) for number in best]


def _is_near(part: NumberPart, number: float, leeway: float = 0) -> bool:
    value = float(part.value)
    within = max(part.tolerance, leeway) + NOISE * abs(value)
    return abs(number - value) <= within or number in map(float, part.roundings)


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
            fitting = (
                hint
                for hint, keys in known
                if all(state_of(keys[at], typed[at]) in ("right", "empty") for at in step)
            )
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
