"""LaTeX as MathML. No other module knows which converter does it, or what that one lacks."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from perceptron import limits
from perceptron.lesson.explain.latex_macros import LatexError, Macro, Macros

if TYPE_CHECKING:
    from math_core import LatexToMathML

__all__ = ["TEXT", "Formulas", "LatexError", "latex", "word"]

TEXT = (
    r"\\(?:text[a-z]{0,6}|[fhm]box) ?\{(?:\\.|\$[^$]{1,300}\$|\{[^{}]{0,300}\}|[^{}$\\]){0,500}+\}"
)
"""Words in a formula. They may hold maths of their own, between dollar signs."""

_FIRST_WORD = 0xF0000  # private-use characters hold the places of users' words
_REFERENCE = r"\\(eq)?ref\{([^{}]*)\}"
_NUMBER = r"\\(?:tag\*?|label)\{[^{}]*\}"
_MISSING_COMMANDS = {
    "mbox hbox textnormal": r"\text",
    "pmb": r"\boldsymbol",
    "mathbbm mathds": r"\mathbb",
    "sgn": r"\operatorname{sgn}",
    "sign": r"\operatorname{sign}",
    "norm": r"\left\lVert#1\right\rVert",
    "abs": r"\left\lvert#1\right\rvert",
    "dv": r"\frac{\mathrm{d}#1}{\mathrm{d}#2}",
    "pdv": r"\frac{\partial#1}{\partial#2}",
    "nicefrac sfrac": r"{{}^{#1}\!/_{#2}}",
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "cancelto": r"\cancel{#2}^{#1}",
    "colorbox": r"\fbox{#2}",
    "intertext": r"\text{#1}\notag\\",
    "textsuperscript": r"{}^{\text{#1}}",
    "smash mathclap mathllap mathrlap ensuremath": "{#1}",
    "dotsc dotso": r"\ldots",
    "dotsb dotsm dotsi": r"\cdots",
    "qed": r"\quad\square",
    "euro": r"\text{€}",
    "LaTeX": r"\text{LaTeX}",
    "hfill": r"\quad",
    "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge": "",
}
_PREDEFINED = {
    f"\\{name}": Macro.of(body)
    for names, body in _MISSING_COMMANDS.items()
    for name in names.split()
} | dict.fromkeys([r"\require", r"\vspace"], Macro([], arguments=1))
_MISSING_ENVIRONMENTS = {
    **dict.fromkeys(["split", "alignedat"], "aligned"),
    **dict.fromkeys(["alignat", "flalign", "eqnarray"], "align"),
    **dict.fromkeys(["alignat*", "flalign*", "eqnarray*"], "align*"),
    **{f"{bracket}matrix*": f"{bracket}matrix" for bracket in ("", *"pbBvV")},
    "smallmatrix": "matrix",
    "displaymath": "equation*",
}
_ENVIRONMENT = r"\\(begin|end)\{([\w*]+)\}(?:(?:(?<=at\})|(?<=at\*\}))\{\d+\}|(?<=x\*\})\[[lcr]\])?"
_STRIKE = "linear-gradient(to {},#0000 calc(50% - .05em),currentColor,#0000 calc(50% + .05em))"
_STRIKES = {"updiagonalstrike": "top left", "downdiagonalstrike": "top right"}


class Formulas:
    """One document's formulas, in order. Macros, labels and equation numbers carry on.

    `every` has them all, each with its `display`. It is read only if one cites a later one.
    """

    def __init__(self, every: Iterable[tuple[str, bool]] = ()) -> None:
        self._every = iter(every)
        self._macros = Macros(_PREDEFINED)
        self._labels: dict[str, str] = {}
        self._converter: LatexToMathML | None = None

    def mathml(self, source: str, *, display: bool = False, words: Sequence[str] = ()) -> Markup:
        """Nothing, if it only defines commands. Each `word(i)` in it becomes words[i], as text."""
        source = re.sub(r"(?<=\d)%", r"\\%", source)  # 50% is no comment
        source = self._macros.expand(re.sub(r"(?<!\\)\\[()]", "$", source))
        if not source.strip():
            return Markup()
        source = re.sub(_REFERENCE, self._reference, source)
        if excess := limits.MATHS_NESTING.excess(_depth(source)):
            raise LatexError(excess)
        mathml = self._converted(_repaired(source, display), display)
        if re.search(r"<a\b|href=|url\(", mathml):
            raise LatexError("A formula cannot hold a link.")
        self._labels |= re.findall(r' id="([^"]*)"><mtext>\(?([^<]*?)\)?<', mathml)
        mathml = re.sub(r'(<mtd\b[^>]*?) id="[^"]*"', r"\1", mathml)
        mathml = re.sub(r'<menclose notation="([^"]*)"', _enclosure, mathml)
        mathml = mathml.replace("</menclose>", "</mrow>")
        return Markup(mathml.translate(dict(enumerate(map(escape, words), _FIRST_WORD))))

    def _converted(self, source: str, display: bool) -> str:
        import math_core

        self._converter = self._converter or math_core.LatexToMathML(
            fancy_error=False, allow_unreliable_rendering=True
        )
        try:
            return self._converter.convert_with_global_state(source, displaystyle=display)
        except math_core.LatexError as error:
            raise LatexError(str(error).partition(": ")[2] or str(error)) from None

    def _reference(self, found: re.Match[str]) -> str:
        if found[2] not in self._labels:
            rehearsal = Formulas()
            for source, display in self._every:
                with suppress(LatexError):  # it is told when its own turn comes
                    rehearsal.mathml(re.sub(_REFERENCE, "0", source), display=display)
            self._labels |= rehearsal._labels
        if (number := self._labels.get(found[2])) is None:
            raise LatexError(f"No numbered equation has \\label{{{found[2]}}}.")
        return rf"\text{{({number})}}" if found[1] else rf"\text{{{number}}}"


def latex(source: str, *, display: bool = False) -> Markup:
    """One formula by itself. Raises LatexError on a typo."""
    return Formulas().mathml(source, display=display)


def word(index: int) -> str:
    return rf"\text{{{chr(_FIRST_WORD + index)}}}"


def _depth(source: str) -> int:
    marks = re.findall(r"\\(?:left|right)\b|\\.|[{}]", source)
    moves = ((mark in ("{", r"\left")) - (mark in ("}", r"\right")) for mark in marks)
    return max(accumulate(moves), default=0)


def _repaired(source: str, display: bool) -> str:
    """Everyday LaTeX, put in the words that the converter knows."""
    if "$" in source:
        source = re.sub(TEXT, _maths_outside_text, source)
    source = source.replace(r"\hspace*", r"\hspace").replace(r"}\limits", "}")
    if r"\begin{eqnarray" in source:
        source = re.sub(r"&([^&\n]{1,12})(?<!\\\\)&", r"&\1 ", source)
    if r"\begin" in source:
        source = re.sub(
            _ENVIRONMENT, lambda e: rf"\{e[1]}{{{_MISSING_ENVIRONMENTS.get(e[2], e[2])}}}", source
        )
    if not display:
        return source
    if r"\\" in re.sub(r"(?s)\\begin\{([\w*]+)\}.*?\\end\{\1\}", "", source):
        lines = "aligned" if "&" in source else "gathered"
        source = rf"\begin{{{lines}}}{source}\end{{{lines}}}"
    numbered = re.search(r"\\begin\{(?:equation|align|gather|multline)\*?\}", source)
    if not numbered and (marks := re.findall(_NUMBER, source)):
        source = rf"\begin{{equation}}{re.sub(_NUMBER, '', source)}{''.join(marks)}\end{{equation}}"
    return source


def _maths_outside_text(text: re.Match[str]) -> str:
    opening = text[0][: text[0].index("{") + 1]
    return "{" + re.sub(r"(?<!\\)\$([^$]+)\$", lambda m: f"}}{{{m[1]}}}{opening}", text[0]) + "}"


def _enclosure(found: re.Match[str]) -> str:
    """Chromium draws no <menclose>, so a style draws the box or the stroke in every browser."""
    strikes = [_STRIKE.format(_STRIKES[name]) for name in found[1].split() if name in _STRIKES]
    if strikes:
        return f'<mrow style="background:{",".join(strikes)};print-color-adjust:exact"'
    return '<mrow style="border:.05em solid;padding:.25em"'
