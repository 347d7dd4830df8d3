"""Where a formula or a value starts and ends. Prose, captions and notebooks agree on this."""

import re

from perceptron.faults import SpecError
from perceptron.lesson.explain.latex import TEXT

_SAME_PARAGRAPH = r"\n(?! *\n)"
_ENVIRONMENTS = (
    r"(?:equation|(?:fl)?align(?:ed)?(?:at)?|gather(?:ed)?|multline|eqnarray|displaymath|split"
    r"|d?cases|array|[pbBvV]?matrix)\*?"
)

PLACEHOLDER = r"\{\{(?!\{)[^{}\n]{0,300}\}\}"
VALUE = rf"(?P<value>(?:(?<![<>!=])= ?)?{PLACEHOLDER})"
"""With the = before it, which a rounded value changes."""

_NO_LATEX = r"[^$\\^_={]{0,1000}"
_WORDS = r"\b[^\W\d_]{2,} [\w(]|\b[A-Z]{2,3}\$|[\u3000-\u9fff]"
_AMOUNT_AND_WORDS = rf"(?:\d|{PLACEHOLDER})(?={_NO_LATEX}\$){_NO_LATEX}?(?:{_WORDS})"

INLINE_MATHS = (
    rf"\$(?![)\]/\"'”’][^$]|[,.;:?!]\s|\s|{_AMOUNT_AND_WORDS})"
    rf"(?P<inline>(?:{TEXT}|\\.|[^$`\\\n]|{_SAME_PARAGRAPH}){{1,1000}}+)"
    r"(?<!\s)(?<![^$\\]\()\$(?!\d)"
)
"""Money is left alone. As in Pandoc, no space lies just inside a formula and no digit just after.

Nor does one start as a phrase ends, or end as a bracket opens: "income ($) and debt ($)".
Nor is an amount followed by words a formula: "$500 (all sums in US$)".
"""

_IN_BRACKETS = rf"(?:(?!(?<!\\)\\[\[\]]).|{_SAME_PARAGRAPH})"
_SIGN_OF_LATEX = r"\\[A-Za-z]|(?<![\\\[])[\^_]"  # amid a sentence, \[1\] and \[^1\] are text

# Each gives up at the next opening mark, so that a text full of unclosed ones is still quick.
_FORMULAS = [
    rf"\$\$(?P<display>(?:{TEXT}|\\.|[^$\\\n]|{_SAME_PARAGRAPH}|\\\n){{1,5000}}+)\$\$",
    rf"(?<![^\s>])\\\[(?P<brackets>(?:(?!(?<!\\)\\\[).|{_SAME_PARAGRAPH}){{1,5000}}?)\\\](?= *$)",
    rf"(?<!\\)\\\[(?={_IN_BRACKETS}{{0,1000}}?(?:{_SIGN_OF_LATEX}))"
    rf"(?P<amid>(?>{_IN_BRACKETS}{{1,1000}}))\\\]",  # {m,n}+ would overrun in Python 3.11.2
    rf"(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}"
    rf"(?:(?!\\begin\{{(?P=name)\}})(?:.|{_SAME_PARAGRAPH})){{1,5000}}?\\end\{{(?P=name)\}})",
    r"\\\((?P<parentheses>(?:(?!\\\().){1,1000}?)\\\)",
    r"(?P<command>^ *\\(?:(?:re)?newcommand|DeclareMathOperator)\b.{1,1000}"
    r"|\\eqref\{[^{}\n]{1,100}\})",
    INLINE_MATHS,
]
MATHS = "|".join(_FORMULAS)

_COMMAND = r"\\[A-Za-z]{2,20}"
_SYMBOL = r"[-(|]?(?:[A-Za-z][a-z\d']?|\d{1,9}[a-z]{1,2})"
_STARTS_AS_MATHS = (
    rf" ?{_SYMBOL}(?:[\^_(]| ?[=+<>]| - | ?\$)|\d{{1,9}}\^"
    r"|[ac-jln-z][\s,.]"  # a lone letter, but for the k, m and b of thousands and more
    rf"|(?! )[^$\n]{{0,80}}?{_COMMAND}"
    rf"| [^$\n]{{0,40}}?{_COMMAND}(?:[{{^_]|[^$\n]{{0,40}}\$)"  # after a space, it takes more
)
_UNCLOSED_MATHS = [
    r"(?<!\$)\$\$(?![$,.;:)]| [a-z]{2,}\b)",
    rf"(?:\$|\\\()(?={_STARTS_AS_MATHS})",
    rf"\\\[(?= *$| ?{_COMMAND})",
    rf"\\begin\{{{_ENVIRONMENTS}\}}",
    rf"{_COMMAND}[^$\n]{{0,80}}(?<![\s(\\])\$(?![\w\\])",  # it is the opening $ that is missing
]
UNCLOSED = rf"(?P<unclosed>\{{\{{|<!--|{'|'.join(_UNCLOSED_MATHS)})"
"""What is left of a value, a comment or a formula that has no end. Try it after those."""

_ADVICE = {
    "{{": "This {{ is never closed. Write {{ path }}, or \\{{ for the braces.",
    "<!--": "This comment is never closed. End it with -->, or write \\<!-- to show it.",
}
_MATHS_ADVICE = (
    "This maths is never closed. A formula holds no blank line, and one between single $ signs has "
    "no space just inside them and no digit just after. For a dollar sign, write \\$."
)

CODE_SPAN = (
    rf"(?<!`)(?P<ticks>`{{1,9}})(?!`)(?:.|{_SAME_PARAGRAPH}){{1,2000}}?(?<!`)(?P=ticks)(?!`)"
)


def formula(found: re.Match[str]) -> tuple[str, bool]:
    """The LaTeX in a match of MATHS, and whether it is displayed on a line of its own."""
    if source := found["display"] or found["brackets"] or found["amid"] or found["environment"]:
        return source, True
    return found["inline"] or found["parentheses"] or found["command"], False


def never_closed(mark: str) -> SpecError:
    """The fault for a match of UNCLOSED."""
    return SpecError((), _ADVICE.get(mark, _MATHS_ADVICE))
