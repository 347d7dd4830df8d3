"""LaTeX as MathML. No other module knows which converter does it, or what that one lacks."""

import re
from collections.abc import Iterable
from contextlib import suppress
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup, escape

from perceptron import limits

if TYPE_CHECKING:
    from math_core import LatexToMathML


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
_COMMAND = re.compile(r"\\[A-Za-z]+")
_TOKEN = re.compile(rf"%[^\n]*|({_COMMAND.pattern}|\\.|#\d|.)", re.DOTALL)
_DEFINER = re.compile(r"\\(?:(?:new|renew|provide)command|DeclareMathOperator|def|let)(?![A-Za-z])")
_BUILT_IN = "\0"  # before a command: the converter's own, whatever the author has made of its name
_MOST_IN_A_FORMULA, _MOST_IN_A_DOCUMENT = 10_000, 1_000_000  # tokens that macros may add


class LatexError(ValueError):
    """What is wrong with a formula."""


class Macro(NamedTuple):
    body: list[str]  # as tokens
    arguments: int = 0
    default: list[str] | None = None  # of the first argument, which is then optional


_PREDEFINED = {
    f"\\{name}": Macro(_TOKEN.findall(body), int(max(re.findall(r"#(\d)", body), default=0)))
    for names, body in _MISSING_COMMANDS.items()
    for name in names.split()
} | dict.fromkeys([r"\require", r"\vspace"], Macro([], arguments=1))


class Formulas:
    """One document's formulas, in order. Macros, labels and equation numbers carry on.

    `every` has them all, each with its `display`. It is read only if one cites a later one.
    """

    def __init__(self, every: Iterable[tuple[str, bool]] = ()) -> None:
        self._every = iter(every)
        self._macros, self._added = dict(_PREDEFINED), 0
        self._labels: dict[str, str] = {}
        self._words: dict[str, int] = {}
        self._converter: LatexToMathML | None = None

    def word(self, text: str) -> str:
        """LaTeX that holds the place of a user's word, which then stays text."""
        return rf"\text{{{chr(self._words.setdefault(text, _FIRST_WORD + len(self._words)))}}}"

    def mathml(self, source: str, *, display: bool = False) -> Markup:
        """Nothing, if it only defines commands."""
        source = re.sub(r"(?<=\d)%", r"\\%", source)  # 50% is no comment
        source = self._expanded(re.sub(r"(?<!\\)\\[()]", "$", source))
        if not source.strip():
            return Markup()
        source = re.sub(_REFERENCE, self._reference, source)
        marks = re.findall(r"\\(?:left|right)\b|\\.|[{}]", source)
        depths = accumulate((it in ("{", r"\left")) - (it in ("}", r"\right")) for it in marks)
        if excess := limits.MATHS_NESTING.excess(max(depths, default=0)):
            raise LatexError(excess)
        mathml = self._converted(_repaired(source, display), display)
        if re.search(r"<a\b|href=|url\(", mathml):
            raise LatexError("A formula cannot hold a link.")
        self._labels |= re.findall(r' id="([^"]*)"><mtext>\(?([^<]*?)\)?<', mathml)
        mathml = re.sub(r'(<mtd\b[^>]*?) id="[^"]*"', r"\1", mathml)
        mathml = re.sub(r'<menclose notation="([^"]*)"', _enclosure, mathml)
        mathml = mathml.replace("</menclose>", "</mrow>")
        return Markup(mathml.translate({place: escape(it) for it, place in self._words.items()}))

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

    def _expanded(self, source: str) -> str:
        """With the commands that the author defines, and those the converter lacks, written out."""
        if not (_DEFINER.search(source) or self._macros.keys() & _COMMAND.findall(source)):
            return source
        ahead = [*filter(None, _TOKEN.findall(source))][::-1]  # a stack: the next token is on top
        done: list[str] = []
        most = min(self._added + _MOST_IN_A_FORMULA, _MOST_IN_A_DOCUMENT)
        while ahead:
            token = ahead.pop()
            if _DEFINER.fullmatch(token):
                self._define(token, ahead)
            elif macro := self._macros.get(token):
                for part in reversed(_applied(macro, ahead)):
                    self._added += len(part)
                    if self._added > most:
                        raise LatexError(f"{token} grows too long. Is it defined by itself?")
                    ahead += reversed(part)
            else:
                if token.isalpha() and done and _COMMAND.fullmatch(done[-1]):
                    done.append(" ")
                done.append(token.removeprefix(_BUILT_IN))
        return "".join(done)

    def _define(self, definer: str, ahead: list[str]) -> None:
        star = "*" * _took("*", ahead)
        name = "".join(_argument(ahead)).strip()
        if not name.startswith("\\"):
            raise LatexError(f"{definer} needs the name of a command, such as \\w.")
        if definer == r"\let":
            _took("=", ahead)
            other = "".join(_argument(ahead))
            macro = self._macros.get(other, Macro([_BUILT_IN + other]))
        elif definer == r"\DeclareMathOperator":
            macro = Macro([r"\operatorname", *star, "{", *_argument(ahead), "}"])
        elif definer == r"\def":
            count = 0
            while _took(f"#{count + 1}", ahead):
                count += 1
            macro = Macro(_argument(ahead), count)
        else:
            number, default = (_up_to("]", ahead) if _took("[", ahead) else None for _ in (1, 2))
            if not re.fullmatch("[0-9]", typed := "".join(number or "0").strip()):
                raise LatexError(f"{name} can take from 0 to 9 arguments.")
            macro = Macro(_argument(ahead), int(typed), default)
        if definer != r"\providecommand" or name not in self._macros:
            self._macros[name] = macro


def latex(source: str, *, display: bool = False) -> Markup:
    """One formula by itself. Raises LatexError on a typo."""
    return Formulas().mathml(source, display=display)


def _repaired(source: str, display: bool) -> str:
    """Everyday LaTeX, put in the words that the converter knows."""
    if "$" in source:
        source = re.sub(TEXT, _maths_outside_text, source)
    source = source.replace(r"\hspace*", r"\hspace").replace(r"}\limits", "}")
    if r"\begin{eqnarray" in source:
        source = re.sub(r"&([^&\n]{1,12})(?<!\\\\)&", r"&\1 ", source)
    known = _MISSING_ENVIRONMENTS.get
    source = re.sub(_ENVIRONMENT, lambda it: rf"\{it[1]}{{{known(it[2], it[2])}}}", source)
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


def _applied(macro: Macro, ahead: list[str]) -> list[list[str]]:
    """What each token of the body becomes, given the arguments that lie ahead."""
    arguments = []
    if macro.default is not None:
        arguments.append(_up_to("]", ahead) if _took("[", ahead) else macro.default)
    arguments += [_argument(ahead) for _ in range(macro.arguments - len(arguments))]
    by_name = {f"#{number}": tokens for number, tokens in enumerate(arguments, start=1)}
    return [by_name.get(token, [token]) for token in macro.body]


def _took(token: str, ahead: list[str]) -> bool:
    while ahead and ahead[-1].isspace():
        ahead.pop()
    return ahead[-1:] == [token] and bool(ahead.pop())


def _argument(ahead: list[str]) -> list[str]:
    if _took("{", ahead):
        return _up_to("}", ahead)
    if not ahead:
        raise LatexError("A command at the end lacks an argument.")
    return [ahead.pop()]


def _up_to(closer: str, ahead: list[str]) -> list[str]:
    taken: list[str] = []
    depth = 0
    while ahead:
        if (token := ahead.pop()) == closer and not depth:
            return taken
        depth += (token == "{") - (token == "}")
        taken.append(token)
    raise LatexError(f'A "{closer}" is missing.')
