"""`{{ path }}` in prose and in maths. A rounded value turns the = before it into ≈."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from perceptron.experiment.paths.result_branches import Saturated
from perceptron.experiment.results import with_minus_sign
from perceptron.faults import SpecError, quoted
from perceptron.language import listed, tr, tr_in
from perceptron.lesson.explain import latex
from perceptron.lesson.explain.numbers import (
    ABOUT,
    Shown,
    as_count,
    joined,
    percent,
    show,
    significant,
)
from perceptron.lesson.explain.training_claims import outcome_word
from perceptron.lesson.explain.typesetting import as_latex, bracketed

# LaTeX has double braces of its own, so in maths a path needs a dot, or spaces round it.
_IN_MATHS = re.compile(
    r"(=\s{0,20})?(\{\{(?:\s[a-z][^{}\n]*\s|(?=[^{}\n\\]{0,300}?\w[a-z_]\.)[^{}\n]+)\}\})"
)
_STYLED = re.compile(r"(?P<path>.*?)(?P<percent>\|\s*percent\s*)?(?:\|\s*(?P<digits>[1-9]\d?))?")
_MEAN_COUNT = re.compile(r"\.(updates|epochs|total|correct|wrong)\.(mean|sd)$")
_MOST_ITEMS = 30
LOOK_BACK = 20  # characters before a value in which to look for "about"

LookUp = Callable[[str], Any]


def in_text(typed: str, look_up: LookUp, before: str) -> str:
    """`typed` is one placeholder with any = before it, and `before` is what leads up to that."""
    start = typed.index("{")
    value, relation = _value(typed[start:], look_up, groups=True), typed[:start]
    text = _written(value, lambda number: number.text, str)
    if _is_exact(value):
        return relation + text
    if relation or _is_hedged(before[-LOOK_BACK:]):
        return relation.replace("=", "≈") + text
    return ABOUT + text


def in_latex(source: str, look_up: LookUp, words: list[str]) -> str:
    """The LaTeX with its numbers in. Users' words go into `words`, and it holds their places."""

    def place(text: str) -> str:
        if text not in words:
            words.append(text)
        return latex.word(words.index(text))

    def filled(match: re.Match[str]) -> str:
        value, relation = _value(match[2], look_up, groups=False), match[1] or ""
        text = _written(value, lambda number: as_latex([number]), place)
        before = source[: match.start()].rstrip()[-LOOK_BACK:]
        after = source[match.end() :].lstrip()
        if not _is_exact(value):
            if not (relation or _is_hedged(before)):
                about = f"{as_latex(['≈'])} {text}"
                return f"{{({about})}}" if isinstance(value, Shown) else f"{{{about}}}"
            relation = relation.replace("=", "≈")
        follows = not match[1] and re.search(r"(?:[-+−×·/\d]|\\times|\\cdot|\\div)$", before)
        is_operand = follows or after.startswith("^")
        if is_operand and isinstance(value, Shown) and value.needs_brackets:
            text = as_latex(bracketed([value]))
        return f"{relation}{{{text}}}"

    return _IN_MATHS.sub(filled, source)


def _is_hedged(before: str) -> bool:
    """Whether the author has said "about" already."""
    words = tr_in("words that mean ≈", "about|roughly|approximately|around|near|nearly").split("|")
    # Whole words, in the scripts that have spaces between them.
    hedges = [*(rf"(?<![a-zà-ÿ]){re.escape(word)}" for word in words), "≈", r"\\approx"]
    return bool(re.search(f"({'|'.join(hedges)})$", before.rstrip(" \n*_").casefold()))


def _value(placeholder: str, look_up: LookUp, *, groups: bool) -> Any:
    """`{{ path | percent }}` is a percentage, and `{{ path | 2 }}` has two significant digits.

    With `groups`, a lone count or round figure is grouped in thousands, as in our own sentences.
    """
    parts = _STYLED.fullmatch(" ".join(placeholder[2:-2].split()))
    assert parts
    path, digits = parts["path"].strip(), int(parts["digits"] or 0)
    value = look_up(path)

    def shown(item: Any) -> Any:
        if isinstance(item, dict):
            raise SpecError((), f"{quoted(path)} is not one value. It holds: {listed(item, 16)}.")
        if isinstance(item, list):
            return [*map(shown, item[:_MOST_ITEMS]), *["…"] * (len(item) > _MOST_ITEMS)]
        if isinstance(item, Saturated):
            return replace(shown(item.value), exact=False)
        if isinstance(item, bool):
            return tr("yes") if item else tr("no")
        if isinstance(item, str):
            is_outcome = path.casefold().endswith("train.outcome")
            return outcome_word(item) if is_outcome else with_minus_sign(item)
        if parts["percent"]:
            return percent(item, digits)
        return significant(item, digits) if digits else show(item)

    printed = shown(value)
    is_count = digits or isinstance(value, int) or _MEAN_COUNT.search(path)
    return as_count(printed) if groups and is_count and isinstance(printed, Shown) else printed


def _written(value: Any, number: Callable[[Shown], str], word: Callable[[str], str]) -> str:
    """With no ≈: that goes once before the whole, however many of its numbers are rounded."""
    if isinstance(value, list):
        items = joined([_written(item, number, word) for item in value])
        return f"({items})" if len(value) != 1 else items
    return number(value) if isinstance(value, Shown) else word(value)


def _is_exact(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_exact, value))
    return not isinstance(value, Shown) or value.exact
