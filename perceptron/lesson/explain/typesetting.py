"""An expression laid out as tokens, with only the brackets it needs, and those printed in a row."""

import re
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache

from markupsafe import Markup, escape

from perceptron.language import current_language, times_sign
from perceptron.lesson.explain.algebra import SUMS, Call, Expression, Matrix, Value
from perceptron.lesson.explain.notation import E, Glyph, Symbol, holding
from perceptron.lesson.explain.numbers import DIGITS, Shown, show, superscript

_TEXT, _MATHML, _LATEX = range(3)  # the fields of a Glyph
_INFIX = ("+", "−", "÷", "⊙", "=", "≈", "←", "<", ">", "≤", "≥")  # with a space on each side
_SIGNS_IN_TEXT = {"-": "−", ",": ", ", ";": "; "} | {sign: f" {sign} " for sign in _INFIX}
_SIGNS_IN_MATHML = {
    "-": '<mo form="prefix">−</mo>',
    "…": "<mi>⋯</mi>",
    "∂": "<mi>∂</mi>",
    "∑": '<mo largeop="false">∑</mo>',
    **{bracket: f'<mo stretchy="false">{bracket}</mo>' for bracket in "()"},
    **{bar: f'<mo stretchy="false" lspace="0" rspace="0">{bar}</mo>' for bar in "|‖"},
}
_SIGNS_IN_LATEX = {
    "−": "-",
    "×": r"\times",
    "·": r"\cdot",
    "÷": r"\div",
    "⊙": r"\odot",
    "∑": r"\sum",
    "≈": r"\approx",
    "←": r"\leftarrow",
    "≤": r"\le",
    "≥": r"\ge",
    "…": r"\cdots",
    "∂": r"\partial",
    "‖": r"\|",
}
_TEXT_IN_LATEX = str.maketrans(
    {mark: rf"\{mark}" for mark in "#$%&_{}"}
    | {mark: f"{{{mark}}}" for mark in "[]*"}  # which a line's closing \\ would take as its own
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"}
)
_RAISED = Glyph("%s^(%s)", "<msup><mrow>%s</mrow><mrow>%s</mrow></msup>", "{%s}^{%s}")
_POWER_OF_TEN = Glyph("", "%s<msup><mrow><mn>10</mn></mrow><mrow>%s</mrow></msup>", "%s 10^{%s}")
_RATIO = Glyph("", '<mfrac displaystyle="false">%s<mn>%s</mn></mfrac>', r"\tfrac{%s}{%s}")
_FENCED = Glyph("(%s)", "<mrow><mo>(</mo>%s<mo>)</mo></mrow>", r"\left( %s \right)")
_MATRIX = Glyph("[%s]", "<mrow><mo>[</mo>%s<mo>]</mo></mrow>", r"\begin{bmatrix} %s \end{bmatrix}")
_CASES = Glyph("{%s", "<mrow><mo>{</mo>%s</mrow>", r"\begin{cases} %s \end{cases}")
_LEFT = ' style="text-align:left;justify-items:start;padding:0.15em 1em 0.15em 0"'


@dataclass(frozen=True, kw_only=True)
class Quantity(Shown):
    """A printed number that knows what it stands for."""

    of: Value
    made_by: str | None = None  # = or ←, if it is the result of its line
    is_subtracted: bool = False  # its minus sign has become the token before it


@dataclass(frozen=True)
class Form:
    """Such as a fraction or a matrix. Its template has a %s for each of its parts."""

    template: Glyph
    parts: Sequence["Tokens"]
    is_tall: bool = False


Token = Shown | Symbol | Glyph | Form | str
"""A string is an operator, a relation or a bracket. "-" negates, and "−" subtracts."""

Tokens = list[Token]

_keeps_latex = ContextVar("keeps_latex", default=False)
namer = ContextVar[Callable[[Quantity], str] | None]("namer", default=None)
"""Gives the attributes by which a number in MathML says which quantity it is."""


def laid_out(expression: Expression, digits: int | None = None) -> Tokens:
    """As a formula or, given `digits`, with its numbers in."""
    match expression:
        case Symbol():
            return [expression]
        case Call(sign, []) if sign:
            return [sign]
        case Value(_, symbol) | Matrix(_, symbol) if symbol and not digits:
            return laid_out(symbol)
        case Value(number, symbol):
            shown = show(number, digits or DIGITS)
            return [Quantity(**vars(shown), of=expression) if symbol else shown]
        case Matrix(rows):
            return matrix([[laid_out(entry, digits) for entry in row] for row in rows])
        case Call(name, terms) if name in SUMS:
            return _sum(terms, digits)
        case Call("×", factors):
            return _product(factors, digits)
        case Call("-", [term]):
            return ["-", *_operand(term, digits)]
        case Call("/", [top, bottom]):
            return [fraction(laid_out(top, digits), laid_out(bottom, digits))]
        case Call("÷", [top, bottom]):
            divisor = _operand(bottom, digits)
            divisor = bracketed(divisor) if _is_ratio(divisor[0]) else divisor
            return [*_operand(top, digits), "÷", *divisor]
        case Call("e^", parts):  # unless the author has taken e for something else
            return laid_out(E ** parts[0] if str(E) == E.name else Call("exp", parts), digits)
        case Call("^", [base, exponent]):
            own = _operand(base, digits)
            if (_is_ratio(own[0]) or base.is_a("×", "^", "e^", "/")) and own[0] != "(":
                own = bracketed(own)
            return [Form(_RAISED, [own, laid_out(exponent, digits)])]
        case Call("√", [square]):
            return [square_root(laid_out(square, digits))]
        case Call("@" | "⊙" as sign, [left, right]):
            is_product = left.is_a("×", "@", "⊙")
            own = bracketed(laid_out(left, digits)) if is_product else _operand(left, digits)
            return [*own, *sign.strip("@"), *_operand(right, digits)]
        case Call("row", parts):
            return [token for part in parts for token in laid_out(part)]
    assert isinstance(expression, Call)
    comma = current_language().list_mark
    inside = [token for part in expression.parts for token in (comma, *laid_out(part, digits))]
    return [word(expression.name, is_function=True), *bracketed(inside[1:])]


def _sum(terms: tuple[Expression, ...], digits: int | None) -> Tokens:
    row: Tokens = []
    for term in terms:
        own = laid_out(term, digits)
        is_product = term.is_a("×") and "×" in own and digits and not is_tall(own)
        if is_product or term.is_a("+"):
            own = bracketed(own)
        first, *rest = own
        if row and isinstance(first, Shown) and first.is_negative:  # … − 1, and not … + (−1)
            size = replace(first, value=-first.value, digits=first.digits[1:])
            size = replace(size, is_subtracted=True) if isinstance(size, Quantity) else size
            row += ["−", size, *rest]
        else:
            row += own if not row else ["−", *rest] if first == "-" else ["+", *own]
    return row


def _product(factors: tuple[Expression, ...], digits: int | None) -> Tokens:
    """Symbols stand side by side, after any coefficient. Numbers have × between them."""
    if digits:
        return [token for factor in factors for token in ("×", *_operand(factor, digits))][1:]
    first, *rest = factors
    row = laid_out(first) if isinstance(first, Value) and not first.symbol else _operand(first)
    for own in map(_operand, rest):
        stacked = (isinstance(it, Form) and "/" in it.template.text for it in (row[-1], *own))
        if isinstance(own[0], Shown) or all(stacked):
            row.append("×")
        elif _is_ratio(row[-1]) and isinstance(own[0], Symbol):  # 1/3 x, which is not 1/(3x)
            row.append(Glyph(" ", "", ""))
        row += own
    return row


def _operand(expression: Expression, digits: int | None = None) -> Tokens:
    """Safe beside × or after −."""
    own = laid_out(expression, digits)
    if len(own) == 1:
        return bracketed(own) if isinstance(own[0], Shown) and own[0].needs_brackets else own
    is_product = "×" in own and expression.is_a("×", "@", "⊙")
    return bracketed(own) if is_product or expression.is_a(*SUMS, "-", "÷") else own


def _is_ratio(token: Token) -> bool:
    return isinstance(token, Shown) and token.denominator != 1


def is_tall(tokens: Tokens) -> bool:
    return any(isinstance(token, Form) and token.is_tall for token in tokens)


def bracketed(tokens: Tokens) -> Tokens:
    return [Form(_FENCED, [tokens], is_tall=True)] if is_tall(tokens) else ["(", *tokens, ")"]


def fraction(top: Tokens, bottom: Tokens) -> Form:
    text = "/".join("%s" if len(it) == 1 or it[0] == "∂" else "(%s)" for it in (top, bottom))
    mathml = '<mfrac displaystyle="true"><mrow>%s</mrow><mrow>%s</mrow></mfrac>'
    return Form(Glyph(text, mathml, r"\dfrac{%s}{%s}"), [top, bottom])


def square_root(square: Tokens) -> Form:
    return Form(Glyph("√(%s)", "<msqrt>%s</msqrt>", r"\sqrt{%s}"), [square])


def word(text: str, is_function: bool = False) -> Glyph:
    element = "mi" if is_function else "mtext"
    mathml = f"<{element}>{escape(text.replace(' ', chr(0xA0)))}</{element}>"
    command = r"\operatorname" if is_function and text[1:] else r"\text"
    return Glyph(text, mathml, f"{command}{{{text_in_latex(text)}}}")


def matrix(rows: Sequence[Sequence[Tokens]]) -> Tokens:
    """One entry stands alone."""
    return [_table(_MATRIX, rows)] if rows[1:] or rows[0][1:] else rows[0][0]


def _table(around: Glyph, rows: Sequence[Sequence[Tokens]], style: str = "") -> Form:
    height, width = len(rows), len(rows[0])
    text = "; ".join(["  ".join(["%s"] * width)] * height)
    cells = f"<mtd{style}>%s</mtd>" * width
    mathml = f"<mtable>{f'<mtr>{cells}</mtr>' * height}</mtable>"
    latex = r" \\ ".join([" & ".join(["%s"] * width)] * height)
    template = Glyph(around.text % text, around.mathml % mathml, around.latex % latex)
    return Form(template, [entry for row in rows for entry in row], is_tall=True)


def as_text(tokens: Tokens) -> str:
    text = "".join([_printed(token, _TEXT) for token in tokens]).strip()
    return re.sub(r"\^\((\d+)\)", lambda it: superscript(int(it[1])), text) if "^" in text else text


def as_latex(tokens: Tokens) -> str:
    return " ".join([_printed(token, _LATEX) for token in tokens])


def as_mathml(tokens: Tokens, attributes: str = "") -> Markup:
    # An operator at the very start would lose the space round it.
    opening = "<mrow></mrow>" if isinstance(tokens[0], str) and tokens[0] in (*_INFIX, "×") else ""
    source = f' alttext="{escape(as_latex(tokens))}"' if _keeps_latex.get() else ""
    return Markup(f"<math{attributes}{source}>{opening}{_elements(tokens)}</math>")


def displayed(tokens: Tokens, cases: Sequence[tuple[Tokens, Tokens]] = ()) -> Markup:
    """A formula on a line of its own, ending in any cases: each a value and its condition."""
    table = [_table(_CASES, cases, _LEFT)] if cases else []
    return as_mathml([*tokens, *table], ' display="block"')


def spelt(expression: Expression) -> str:
    return str(expression) if isinstance(expression, Symbol) else as_text(laid_out(expression))


def maths(expression: Expression) -> Markup:
    return as_mathml(laid_out(expression))


def text_in_latex(text: str) -> str:
    return text.translate(_TEXT_IN_LATEX)


def keeping_latex() -> AbstractContextManager[None]:
    """Meanwhile each <math> holds the same formula as LaTeX, in its `alttext`."""
    return holding(_keeps_latex, True)


def _elements(tokens: Tokens) -> str:
    parts: list[str] = []
    name = namer.get()
    for token in tokens:
        own = _printed(token, _MATHML)
        if name and isinstance(token, Quantity) and (attributes := name(token)):
            if token.is_subtracted:  # in … − 1, the bias is −1
                own = parts.pop().replace("<mo", '<mo form="infix"') + own
            own = f"<mrow {attributes}>{own}</mrow>"
        parts.append(own)
    return "".join(parts)


def _printed(token: Token, medium: int) -> str:
    match token:
        case str():
            return _sign(times_sign() if token == "×" else token)[medium]
        case Symbol():
            return token.glyph[medium]
        case Shown():
            return token.text if medium == _TEXT else _number(token, medium)
        case Form(template, parts):
            return template[medium] % tuple(map((as_text, _elements, as_latex)[medium], parts))
    return token[medium]


@cache
def _sign(sign: str) -> Glyph:
    mathml = _SIGNS_IN_MATHML.get(sign) or f"<mo>{escape(sign)}</mo>"
    return Glyph(_SIGNS_IN_TEXT.get(sign, sign), mathml, _SIGNS_IN_LATEX.get(sign, sign))


def _number(number: Shown, medium: int) -> str:
    digits = number.numeral.lstrip("−")
    size = f"<mn>{digits}</mn>" if medium == _MATHML else digits.replace(",", "{,}")
    if number.denominator != 1:
        size = _RATIO[medium] % (size, number.denominator)
    if number.power:
        size += _POWER_OF_TEN[medium] % (_printed("×", medium), _number(show(number.power), medium))
    percent = r"\%" * (number.is_percentage and medium == _LATEX)
    return _sign("-")[medium] * number.is_negative + size + percent
