"""The same tokens as plain text, as MathML or as LaTeX."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar

from markupsafe import Markup, escape

from perceptron.language import times_sign
from perceptron.lesson.explain.expressions import Expression
from perceptron.lesson.explain.notation import Symbol, holding
from perceptron.lesson.explain.numbers import Shown, show, superscript
from perceptron.lesson.explain.tokens import (
    MINUS_SIGN,
    Fenced,
    Quantity,
    Raised,
    Root,
    Stacked,
    Table,
    Token,
    Tokens,
    Word,
    laid_out,
)

INFIX = ("+", "−", "÷", "⊙", "=", "≈", "←", "<", ">", "≤", "≥")
"""The signs that have a space on each side."""

_SIGNS_IN_TEXT = {MINUS_SIGN: "−", ",": ", ", ";": "; "} | {sign: f" {sign} " for sign in INFIX}
_SIGNS_IN_MATHML = {
    **{sign: f"<mo>{escape(sign)}</mo>" for sign in (*INFIX, "×")},
    MINUS_SIGN: '<mo form="prefix">−</mo>',
    "…": "<mi>⋯</mi>",
    "∂": "<mi>∂</mi>",
    "∑": '<mo largeop="false">∑</mo>',
    **{bracket: f'<mo stretchy="false">{bracket}</mo>' for bracket in "()"},
    **{bar: f'<mo stretchy="false" lspace="0" rspace="0">{bar}</mo>' for bar in "|‖"},
}
_SIGNS_IN_LATEX = {
    "−": "-",
    "×": r"\times",
    "÷": r"\div",
    "≈": r"\approx",
    "←": r"\leftarrow",
    "≤": r"\le",
    "≥": r"\ge",
    "…": r"\cdots",
    "·": r"\cdot",
    "‖": r"\|",
    "∑": r"\sum",
    "∂": r"\partial",
    "⊙": r"\odot",
}
_LEFT = 'style="text-align:left;justify-items:start;padding:0.15em 1em 0.15em 0"'
_TEXT_IN_LATEX = str.maketrans(
    {mark: rf"\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # which a line's closing \\ would take as its own
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
)
_keeps_latex = ContextVar("keeps_latex", default=False)

namer = ContextVar[Callable[[Quantity], str] | None]("namer", default=None)
"""Gives the attributes by which a number in MathML says which quantity it is."""


def keeping_latex() -> AbstractContextManager[None]:
    """Meanwhile each <math> holds the same formula as LaTeX, in its `alttext`."""
    return holding(_keeps_latex, True)


def as_text(tokens: Tokens) -> str:
    return "".join(map(_text, tokens, [*tokens[1:], ""])).strip()


def as_mathml(tokens: Tokens) -> Markup:
    # An operator at the very start would lose the space round it.
    opening = "<mrow></mrow>" if isinstance(tokens[0], str) and tokens[0] in (*INFIX, "×") else ""
    source = f' alttext="{escape(as_latex(tokens))}"' if _keeps_latex.get() else ""
    return Markup(f"<math{source}>{opening}{_row(tokens)}</math>")


def as_latex(tokens: Tokens) -> str:
    return " ".join(map(_latex, tokens))


def text_in_latex(text: str) -> str:
    return text.translate(_TEXT_IN_LATEX)


def spelt(expression: Expression) -> str:
    return as_text(laid_out(expression))


def maths(expression: Expression) -> Markup:
    return as_mathml(laid_out(expression))


def displayed(tokens: Tokens, cases: Sequence[tuple[Tokens, Tokens]] = ()) -> Markup:
    """A formula on a line of its own, ending in any cases: each a value and its condition."""
    rows = "".join(
        f"<mtr><mtd {_LEFT}>{_row(value)}</mtd><mtd {_LEFT}>{_row(condition)}</mtd></mtr>"
        for value, condition in cases
    )
    table = f"<mrow><mo>{{</mo><mtable>{rows}</mtable></mrow>" if cases else ""
    lines = r" \\ ".join(" & ".join(map(as_latex, case)) for case in cases)
    latex = as_latex(tokens) + rf" \begin{{cases}} {lines} \end{{cases}}" * bool(cases)
    source = f' alttext="{escape(latex)}"' if _keeps_latex.get() else ""
    return Markup(f'<math display="block"{source}>{_row(tokens)}{table}</math>')


def _text(token: Token, following: Token) -> str:
    match token:
        case str():
            return times_sign() if token == "×" else _SIGNS_IN_TEXT.get(token, token)
        case Symbol():
            return token.glyph.text
        case Shown():  # 1/3 x, which is not 1/(3x)
            return token.text + " " * (token.denominator != 1 and isinstance(following, Symbol))
        case Word(text):
            return text
        case Stacked(top, bottom):
            return f"{_enclosed(top)}/{_enclosed(bottom)}"
        case Raised(base, [Shown(digits=digits, power=0, denominator=1)]) if digits.isdigit():
            return as_text(base) + superscript(int(digits))
        case Table(rows):
            return f"[{'; '.join('  '.join(map(as_text, row)) for row in rows)}]"
        case Fenced(inside):
            return f"({as_text(inside)})"
        case Raised(base, exponent):
            return f"{as_text(base)}^({as_text(exponent)})"
        case Root(inside):
            return f"√({as_text(inside)})"


def _enclosed(tokens: Tokens) -> str:
    return as_text(tokens) if len(tokens) == 1 or tokens[0] == "∂" else f"({as_text(tokens)})"


def _row(tokens: Tokens) -> str:
    parts: list[str] = []
    name = namer.get()
    for token in tokens:
        own = _mathml(token)
        if name and isinstance(token, Quantity) and (attributes := name(token)):
            if token.is_subtracted:  # in … − 1, the bias is −1
                own = parts.pop().replace("<mo", '<mo form="infix"') + own
            own = f"<mrow {attributes}>{own}</mrow>"
        parts.append(own)
    return "".join(parts)


def _mathml(token: Token) -> str:
    match token:
        case str():
            sign = times_sign() if token == "×" else token
            return _SIGNS_IN_MATHML.get(sign) or f"<mo>{escape(sign)}</mo>"
        case Symbol():
            return token.glyph.mathml
        case Shown():
            return _SIGNS_IN_MATHML[MINUS_SIGN] * token.is_negative + _magnitude(token)
        case Word(text, is_function=True):
            return f"<mi>{escape(text)}</mi>"
        case Word(text):
            return f"<mtext>{escape(text.replace(' ', chr(0xA0)))}</mtext>"
        case Stacked(top, bottom):
            parts = f"<mrow>{_row(top)}</mrow><mrow>{_row(bottom)}</mrow>"
            return f'<mfrac displaystyle="true">{parts}</mfrac>'
        case Raised(base, exponent):
            return f"<msup><mrow>{_row(base)}</mrow><mrow>{_row(exponent)}</mrow></msup>"
        case Root(inside):
            return f"<msqrt>{_row(inside)}</msqrt>"
        case Table(rows):
            cells = ("".join(f"<mtd>{_row(entry)}</mtd>" for entry in row) for row in rows)
            table = "".join(f"<mtr>{row}</mtr>" for row in cells)
            return f"<mrow><mo>[</mo><mtable>{table}</mtable><mo>]</mo></mrow>"
        case Fenced(inside):
            return f"<mrow><mo>(</mo>{_row(inside)}<mo>)</mo></mrow>"


def _magnitude(number: Shown) -> str:
    digits = f"<mn>{number.numeral.lstrip('−')}</mn>"
    if number.denominator != 1:
        return f'<mfrac displaystyle="false">{digits}<mn>{number.denominator}</mn></mfrac>'
    if number.power:
        return digits + _row(["×", Raised([show(10)], [show(number.power)])])
    return digits


def _latex(token: Token) -> str:
    match token:
        case "×":
            return _SIGNS_IN_LATEX.get(times_sign()) or _latex(Word(times_sign()))
        case Symbol():
            return token.glyph.latex
        case Shown():
            numeral = token.numeral.replace("−", "-").replace(",", "{,}")
            if token.denominator != 1:
                sign = "-" * token.is_negative
                return rf"{sign}\tfrac{{{numeral.lstrip('-')}}}{{{token.denominator}}}"
            power = f"{_latex('×')} 10^{{{token.power}}}" if token.power else ""
            return numeral + power + r"\%" * token.is_percentage
        case Word(text, is_function):
            word = text_in_latex(text)
            return rf"\operatorname{{{word}}}" if is_function and text[1:] else rf"\text{{{word}}}"
        case Stacked(top, bottom):
            return rf"\dfrac{{{as_latex(top)}}}{{{as_latex(bottom)}}}"
        case Raised(base, exponent):
            return f"{{{as_latex(base)}}}^{{{as_latex(exponent)}}}"
        case Root(inside):
            return rf"\sqrt{{{as_latex(inside)}}}"
        case Table(rows):
            table = r" \\ ".join(" & ".join(map(as_latex, row)) for row in rows)
            return rf"\begin{{bmatrix}} {table} \end{{bmatrix}}"
        case Fenced(inside):
            return rf"\left( {as_latex(inside)} \right)"
    return _SIGNS_IN_LATEX.get(token, token)
