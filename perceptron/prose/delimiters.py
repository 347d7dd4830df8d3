"""Where a formula or a value starts and ends. Prose, captions and notebooks agree on this."""

import re

from perceptron.explain.latex import TEXT

_SAME_PARAGRAPH = r"\n(?! *\n)"
_ENVIRONMENTS = (
    r"(?:equation|(?:fl)?align(?:ed)?(?:at)?|gather(?:ed)?|multline|eqnarray|displaymath|split"
    r"|d?cases|array|[pbBvV]?matrix)\*?"
)

INLINE_MATHS = (
    r"\$(?![)\]/\"'”’][^$]|[,.;:?!]\s|\s)"
    rf"(?P<inline>(?:{TEXT}|\\.|[^$`\\\n]|{_SAME_PARAGRAPH}){{1,1000}}+)"
    r"(?<!\s)(?<![^$\\]\()\$(?!\d)"
)
"""Money is left alone. As in Pandoc, no space lies just inside a formula and no digit just after.

Nor does one start as a phrase ends, or end as a bracket opens: "income ($) and debt ($)".
"""

# Each gives up at the next opening mark, so that a text full of unclosed ones is still quick.
_FORMULAS = [
    rf"\$\$(?P<display>(?:{TEXT}|\\.|[^$\\\n]|{_SAME_PARAGRAPH}|\\\n){{1,5000}}+)\$\$",
    rf"(?<![^\s>])\\\[(?P<brackets>(?:(?!(?<!\\)\\\[).|{_SAME_PARAGRAPH}){{1,5000}}?)\\\](?= *$)",
    rf"(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}"
    rf"(?:(?!\\begin\{{(?P=name)\}})(?:.|{_SAME_PARAGRAPH})){{1,5000}}?\\end\{{(?P=name)\}})",
    r"\\\((?P<parentheses>(?:(?!\\\().){1,1000}?)\\\)",
    r"(?P<command>^ *\\(?:(?:re)?newcommand|DeclareMathOperator)\b.{1,1000}"
    r"|\\eqref\{[^{}\n]{1,100}\})",
    INLINE_MATHS,
]
MATHS = "|".join(_FORMULAS)
PLACEHOLDER = r"\{\{(?!\{)[^{}\n]{0,300}\}\}"
VALUE = rf"(?P<value>(?:(?<![<>!=])= ?)?{PLACEHOLDER})"
"""With the = before it, which a rounded value changes."""

CODE_SPAN = (
    rf"(?<!`)(?P<ticks>`{{1,9}})(?!`)(?:.|{_SAME_PARAGRAPH}){{1,2000}}?(?<!`)(?P=ticks)(?!`)"
)


def formula(found: re.Match[str]) -> tuple[str, bool]:
    """The LaTeX in a match of MATHS, and whether it is displayed on a line of its own."""
    if source := found["display"] or found["brackets"] or found["environment"]:
        return source, True
    return found["inline"] or found["parentheses"] or found["command"], False
