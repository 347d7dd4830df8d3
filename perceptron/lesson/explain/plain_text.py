"""HTML as one line of text, with legible formulas."""

import re
import unicodedata
from functools import lru_cache
from html import escape, unescape

_MATHS = re.compile(r"<math\b.*?</math>", re.DOTALL)
_MATHML = re.compile(r"<(/?)(\w+)[^>]*?(/?)>|([^<]+)")
_TAG = re.compile(r"<[^>]*>")
_SPACED = frozenset("=≈≠←→≥≤<>+−×·⋅÷")
_LONE_SIGN = re.compile(r"(^|[(\[]|[,=≈≠←→≥≤<>×·⋅÷] ) ([−+]) ")
_SUBSCRIPTS = str.maketrans("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ")
_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def plain(html: str) -> str:
    """Without tags, and with each formula on one line. Entities stay as they are."""
    return _TAG.sub("", _MATHS.sub(lambda found: _formula(found[0]), html))


@lru_cache(maxsize=4096)
def _formula(mathml: str) -> str:
    stack: list[list[str]] = [[]]
    for closing, element, empty, text in _MATHML.findall(mathml):
        if text or empty:
            stack[-1].append(unescape(text) if text else " " * (element == "mspace"))
        elif not closing:
            stack.append([])
        elif len(stack) > 1:
            children = stack.pop()
            stack[-1].append(_element(element, children))
    return escape(" ".join("".join(stack[0]).split()), quote=False)


def _element(name: str, children: list[str]) -> str:
    match name, children:
        case "mi", [letter]:
            return unicodedata.normalize("NFKC", letter)  # bold ones have codes of their own
        case "mo", [sign] if sign in _SPACED:
            return f" {sign} "
        case "mo", [","]:
            return ", "
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msqrt", _:
            return f"√{_grouped(''.join(children))}"
        case "mover", [base, "^" | "ˆ" | "\u0302"]:
            return unicodedata.normalize("NFC", f"{base}\u0302")
        case "msub" | "munder", [base, below]:
            return base + _script(below, _SUBSCRIPTS, "_")
        case "msup" | "mover", [base, above]:
            return base + _script(above, _SUPERSCRIPTS, "^")
        case "msubsup" | "munderover", [base, below, above]:
            return f"{base}{_script(below, _SUBSCRIPTS, '_')}{_script(above, _SUPERSCRIPTS, '^')} "
        case "mtd" | "mtr" | "mtext" | "mspace", _:
            return f" {''.join(children)} "
        case ("annotation" | "mphantom", _) | ("mo", ["\N{FUNCTION APPLICATION}"]):
            return ""
    return _LONE_SIGN.sub(r"\1\2", "".join(children))  # with nothing to its left, it is a number's


def _script(text: str, small: dict[int, int], mark: str) -> str:
    text = text.replace(" ", "")
    fits = all(ord(character) in small for character in text)
    return text.translate(small) if fits else mark + _grouped(text)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.replace(".", "").isalnum() else f"({text})"
