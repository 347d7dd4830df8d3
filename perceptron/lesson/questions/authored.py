"""A teacher's answer, as a part of a question: a result, a formula, a literal or a choice."""

import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from difflib import get_close_matches
from functools import partial
from html import unescape
from itertools import pairwise
from string import ascii_lowercase
from typing import Any

import numpy as np
from markupsafe import Markup

from perceptron.experiment.paths.formulas import NoResult, Tree, evaluate, opened
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results
from perceptron.faults import SpecError, counted, quoted, suggestion
from perceptron.language import listed, tr, tr_in
from perceptron.lesson.explain.markup import plain
from perceptron.lesson.explain.numbers import meaning
from perceptron.lesson.explain.training_claims import outcome_word
from perceptron.lesson.prose.formulas_and_values import Inserts
from perceptron.lesson.questions.answer_paths import ResultPath
from perceptron.lesson.questions.question import ChoicePart, ListPart, NumberPart, Part, WordPart
from perceptron.read.spec.scalars import read_at
from perceptron.read.spec.schema import NOTHING_TO_WORK_OUT

_NAMES_A_PATH = re.compile(r"[^\W\d]{2}\.\w")
_MOST_ITEMS, _MOST_CELLS = 30, 64
_OUTCOMES = ("converged", "stopped", "diverged")
_WORDS = re.compile(r"(?=.*[^\W\d_])(?:[^\W_]|[-'’,] ?| )+[.!?]?")
_CLOSE = 0.85  # as difflib measures it: about one slip in seven letters
_AS_WORDS = "If you mean the words themselves, write '\"{}\"'."
_LETTERS = r"\b[a-e]\)?(?:,| and| or| &) \(?[a-e]\b"  # as in "A and C"
_NUMBER = r"\d*\.?\d+"


def part_of(results: Results, tree: Tree, label: str, answer: str, places: int | None) -> Part:
    """`tree` has those of the results that may be asked. Its faults have no key."""
    if in_quotes := re.fullmatch(r'"\s*(\S.*?)\s*"', answer):
        return WordPart(label, in_quotes[1])
    if (word := answer.casefold()) in ("true", "false"):
        return ChoicePart(label, (tr("true"), tr("false")), int(word == "false"))
    try:
        value = word == "yes" if word in ("yes", "no") else evaluate(tree, _in_square(answer))
    except SpecError as error:
        is_unknown = isinstance(error, NoResult)
        if not _NAMES_A_PATH.search(answer) and (is_unknown or _WORDS.fullmatch(answer)):
            return _word(tree, label, answer)
        cause = error.cause
        if is_unknown and results.spec.is_bare and not results.spec.values:
            cause = f"There is no result {quoted(answer)}. {NOTHING_TO_WORK_OUT}"
        private = " Results that give private rows away cannot be asked." * bool(results.private)
        raise SpecError((), cause + private) from None
    if isinstance(value, bool):
        return ChoicePart(label, (tr("yes"), tr("no")), int(not value))
    if isinstance(value, str):
        return _class_or_outcome(label, ResultPath.of(results, answer), value)
    return _numbers(label, answer, value, places)


def _in_square(text: str) -> str:
    """A list of numbers may be typed in round brackets, as a page prints it."""
    is_list = "," in text and re.fullmatch(r"\([-−+\d./,()\s]+\)", text)
    return text.replace("(", "[").replace(")", "]") if is_list else text


def _numbers(label: str, answer: str, value: Any, places: int | None) -> NumberPart | ListPart:
    if not isinstance(value, list | dict):
        return NumberPart(label, value, places)
    if isinstance(value, list) and value:
        is_matrix = all(isinstance(row, list) and len(row) == len(value[0]) for row in value)
        items = [each for row in value for each in row] if is_matrix else value
        are_numbers = not any(isinstance(each, bool | str | list | dict) for each in items)
        if are_numbers and 0 < len(items) <= (_MOST_CELLS if is_matrix else _MOST_ITEMS):
            parts = tuple(NumberPart(label, each, places) for each in items)
            return ListPart(label, parts, len(value[0]) if is_matrix else 0)
    if isinstance(value, dict):
        holds = f"holds {listed(value, 16)}"
    else:
        holds = f"has {counted(len(value), 'item')}, counted from 1"
    kinds = f"a number, a list of up to {_MOST_ITEMS}, a matrix of up to {_MOST_CELLS}, or a word"
    fix = _AS_WORDS.format(answer) * answer.isalpha()
    raise SpecError((), f"An answer is {kinds}. {quoted(answer, 120)} {holds}. {fix}".strip())


def _class_or_outcome(label: str, path: ResultPath, value: str) -> ChoicePart:
    """The choices are the classes of the experiment that the path leads into."""
    if (path.branch, *path.rest) == ("train", "outcome"):
        return ChoicePart(label, tuple(map(outcome_word, _OUTCOMES)), _OUTCOMES.index(value))
    if not (path.rest[-1:] == ["class"] or path.branch == "classes"):
        cause = f"{quoted(path.text, 120)} is a word, and no class."
        raise SpecError((), f"{cause} Write that word as the answer, or give `choices`.")
    choices = (*path.owner.classes, *[tr("undecided")] * (path.owner.network.band is not None))
    right = [*path.owner.typed_classes, value].index(value)  # past the classes, it is undecided
    return ChoicePart(label, choices, right)


def _word(tree: Tree, label: str, word: str) -> WordPart:
    """Unless it may be a slip for a path, such as `train updates` or `updates`."""
    paths = {"outputs": "outputs"} if "outputs" in tree else {}
    for branch in ("values", "cases", "data", "test", "score", "start", "model", "train"):
        for name in if_published(lambda: opened(tree.get(branch))) or ():  # noqa: B023
            paths |= dict.fromkeys([_letters(name), _letters(branch + name)], f"{branch}.{name}")
    if close := get_close_matches(_letters(word)[:100], paths, 1, _CLOSE):
        cause = f"There is no result {quoted(word)}. Did you mean {quoted(paths[close[0]])}?"
        raise SpecError((), f"{cause} {_AS_WORDS.format(word)}")
    if not _WORDS.fullmatch(word):
        cause = f"{quoted(word)} is no result, formula or number. Write a number as 0.5 or 1/3."
        raise SpecError((), f"{cause} {_AS_WORDS.format(word)}")
    return WordPart(label, word.rstrip(".!?"))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def in_a_line(typed: str, tree: Tree) -> tuple[Markup, str]:
    """Text with maths and values: as HTML, and plain for a menu or a spreadsheet."""
    written = Inserts().caption(typed, partial(evaluate, tree))
    return written, " ".join(unescape(plain(written)).split())


def named(typed: Sequence[str], answer: str) -> int | None:
    """The choice whose text the answer is."""
    for fold in (str, str.casefold):
        if fold(answer) in (texts := list(map(fold, typed))):
            return texts.index(fold(answer))
    return None


class Choices:
    def __init__(self, results: Results, tree: Tree, typed: Sequence[str]) -> None:
        self._results, self._tree, self._typed = results, tree, typed
        self._written: dict[str, Markup] = {}  # by its plain text
        for at, each in enumerate(typed):
            written, text = read_at(("choices", at), partial(in_a_line, tree=tree), each)
            if text in self._written:
                raise SpecError(("choices", at), f"Two choices read {quoted(text)}.")
            self._written[text] = written
        self._texts, self._values = tuple(self._written), list(map(self._value, typed))

    def part(self, label: str, answer: str, shuffles: bool | None) -> ChoicePart:
        """Its faults have no key."""
        right = named(self._typed, answer)
        right = self._given_by(answer) if right is None else right
        shuffles = not self._is_ordered() if shuffles is None else shuffles
        return ChoicePart(label, self._texts, right, tuple(self._written.values()), shuffles)

    def _value(self, typed: str) -> Any:
        """Of a choice that is a number or a list, typed or filled in."""
        bare = re.sub(r"^\{\{(.*)\}\}$", r"\1", typed.strip("$ ")).replace("%", "/100")
        if "{{" in typed or not re.search(r"[^\W\d]", bare):
            with suppress(SpecError):
                return evaluate(self._tree, _in_square(bare.strip()))
        return None

    def _given_by(self, answer: str) -> int:
        try:
            value = evaluate(self._tree, _in_square(answer))
        except SpecError as error:
            is_path = _NAMES_A_PATH.search(answer)
            cause = f"{quoted(answer)} is none of the choices. {suggestion(answer, self._typed)}"
            raise SpecError((), error.cause if is_path else cause) from None
        words = [value] if isinstance(value, str) else []
        if isinstance(value, bool):
            words = ["yes", "true", tr("true")] if value else ["no", "false", tr("false")]
        key = value
        with suppress(*[SpecError] * bool(words)):  # a word that is no class may still be a choice
            key = part_of(self._results, self._tree, "", answer, None).key
            words.append(key)  # as the page calls it
        folded = [word.casefold() for word in words]
        fits = [
            text.casefold() in folded or own == value
            for text, own in zip(self._texts, self._values, strict=True)
        ]
        if not (any(fits) or isinstance(value, bool | str)):
            fits = [self._rounds(at, value) for at in range(len(fits))]
        if sum(fits) != 1:
            which = "several" if any(fits) else "none"
            cause = f"{quoted(answer, 120)} gives {quoted(key)}, which fits {which} of the choices."
            raise SpecError((), cause)
        return fits.index(True)

    def _rounds(self, index: int, value: Any) -> bool:
        """Whether a choice is this number or list, to the decimal places that it has."""
        own, typed = self._values[index], self._typed[index]
        items, numbers = own if isinstance(own, list) else [own], np.array(value, object).ravel()
        digits = re.findall(_NUMBER, typed)
        if own is None or "." not in typed or not len(items) == len(digits) == len(numbers):
            return False
        share = Decimal("0.005" if "%" in typed else "0.5")
        halves = (share.scaleb(int(Decimal(each).as_tuple().exponent)) for each in digits)
        pairs = zip(items, numbers, halves, strict=True)
        is_flat = not any(isinstance(each, list) for each in (*items, *numbers))
        return is_flat and all(abs(meaning(a) - meaning(b)) <= half for a, b, half in pairs)

    def _is_ordered(self) -> bool:
        """Numbers that rise or fall, A to D, yes before no, or a choice that speaks of others."""
        texts = [text.casefold() for text in self._texts]
        if texts[:2] in (["yes", "no"], ["true", "false"], [tr("yes"), tr("no")]):
            return True
        if texts == list(ascii_lowercase[: len(texts)]):
            return True
        # Values that are filled in might always put the right one in the same place.
        typed = (it for it, text in zip(self._values, self._typed, strict=True) if "{{" not in text)
        numbers = [value for value in typed if not isinstance(value, list | None)]
        rises = {a < b for a, b in pairwise(numbers)}
        if len(rises) == 1 and len(numbers) >= len(texts) - 1:
            return True
        english = "the above|all above|of these|of them|both|neither"
        own = tr_in(
            "words in a choice that speaks of the others", "the above|of these|both|neither"
        )
        words = "|".join(map(re.escape, f"{english}|{own}".split("|")))
        pattern = rf"(?<![a-zà-ÿ])(?:{words})(?![a-zà-ÿ])|{_LETTERS}"
        return any(re.search(pattern, text) for text in texts)
