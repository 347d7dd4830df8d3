"""Sentences with holes in them, each beside the check that it must pass."""

import re
from fractions import Fraction as F

import pencil

_NUMERAL = r"−?[\d./]*\d(?:×10[⁻⁰¹²³⁴-⁹]+)?"
_HOLES = {
    "<n>": r"(\d[\d,]*)",
    "<number>": rf"((?:≈ )?{_NUMERAL}%?)",
    "<equals>": rf"([=≈] {_NUMERAL})",
    "<name>": r"“([^”]*)”",
    "<text>": r"(.+?)",
}
CLAIMS = {}


def claim(*sentences):
    """Registers a check, which is given the oracle and what stood in each of the holes."""

    def register(check):
        for sentence in sentences:
            pattern = re.sub("<\\w+>", lambda hole: _HOLES[hole[0]], re.escape(sentence))
            CLAIMS[sentence] = re.compile(pattern), check
        return check

    return register


def agrees(o, printed, true):
    """A number is marked ≈ if, and only if, what is printed is not its value on paper."""
    shown = pencil.value(printed.strip("=≈ %")) / (100 if "%" in printed else 1)
    if not (o.is_exact and isinstance(true, F | int)):
        return abs(shown - true) <= abs(true) / 1000 + 1e-9 or "%" in printed
    if "≈" not in printed:
        return shown == true
    return shown != true and abs(shown - true) <= abs(true) / (20 if "%" in printed else 1999)
