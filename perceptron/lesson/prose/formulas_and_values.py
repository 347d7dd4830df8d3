"""What goes in the place of a formula or a value, in prose and in a caption."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from markupsafe import Markup

from perceptron.faults import SpecError
from perceptron.lesson.explain.latex import Formulas
from perceptron.lesson.explain.latex_macros import LatexError
from perceptron.lesson.explain.markup import inert, literal
from perceptron.lesson.prose.delimiters import (
    MATHS,
    PLACEHOLDER,
    UNCLOSED,
    VALUE,
    formula,
    never_closed,
)
from perceptron.lesson.prose.values import LookUp, in_latex, in_text

if TYPE_CHECKING:
    from markdown_it.token import Token

STOP = r"[.,;:?!)]+"


def unbroken(maths: str, stop: str) -> str:
    """A formula and the punctuation after it, which must not wrap onto a line of its own."""
    return f'<span class="pc-unbroken">{maths}{literal(stop)}</span>' if stop else maths


class Inserts:
    """One lesson's, so that a command defined in one formula serves those after it."""

    def __init__(self, prose: Iterable["Token"] = ()) -> None:
        spans = (span for token in prose for span in token.children or [])
        self._formulas = Formulas(
            (re.sub(PLACEHOLDER, "{0}", span.content), span.block)
            for span in spans
            if span.type == "maths"
        )
        self._words: list[str] = []

    def maths(self, source: str, display: bool, look_up: LookUp) -> str:
        """HTML in which Markdown finds no marks."""
        source = in_latex(source, look_up, self._words)
        try:
            mathml = inert(str(self._formulas.mathml(source, display=display, words=self._words)))
        except LatexError as error:
            raise SpecError((), f"This maths cannot be read: {error}") from None
        attributes = 'class="pc-display" tabindex="0"' if display else 'class="pc-maths"'
        return mathml and f"<span {attributes}>{mathml}</span>"

    def caption(self, text: str, look_up: LookUp) -> Markup:
        """Plain text but for its formulas and values."""
        parts, done = [], 0
        # Most captions have no maths, and need not compile the long pattern.
        has_maths = "$" in text or "\\" in text
        marks = rf"\\(?P<escaped>[${{<])|{MATHS}|{UNCLOSED}" if has_maths else r"(?P<unclosed>\{\{)"
        for found in re.finditer(f"{VALUE}|{marks}", text):
            parts.append(literal(text[done : found.start()]))
            if found["value"]:
                parts.append(literal(in_text(found[0], look_up, text[: found.start()])))
            elif found["unclosed"]:
                raise never_closed(found[0])
            elif found["escaped"]:
                parts.append(literal(found["escaped"]))
            else:
                parts.append(self.maths(*formula(found), look_up))
            done = found.end()
        return Markup("".join([*parts, literal(text[done:])]))
