"""Which letter stands for what, and how an update and a layer are written. An author chooses each.

Hidden units are numbered on through the layers, with sums s, outputs h and errors ε. After them,
the output layer has weights v and biases c. In matrix form the layers share their letters, and each
has its number above: z⁽¹⁾, a⁽¹⁾, δ⁽¹⁾.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import lru_cache
from html import unescape
from typing import NamedTuple, TypeVar

from perceptron.faults import SpecError, quoted, suggestion
from perceptron.language import Language, language, language_codes, main_code, speaking
from perceptron.lesson.explain.algebra import Expression
from perceptron.lesson.explain.latex import LatexError, latex

_LETTERS = {
    "inputs": "xu",
    "weights": "wβ",
    "bias": "bd",
    "threshold": "θτΘ",
    "sum": "zsu",
    "output": "ŷo",
    "target": "ytd",
    "error": "δeΔ",
    "rate": "αηρ",
    "hidden_sum": "sru",
    "hidden_output": "hgq",
    "hidden_error": "εζξ",
    "output_weights": "vuω",
    "output_bias": "cdκ",
    "input features": "φψf",
    "penalty size": "λΛ",
    "momentum share": "μγ",
}
"""Each role's usual letter, then those to use if the author has taken it for another."""

_ROLES = [role for role in _LETTERS if " " not in role]  # those that an author can choose
_FORMS = {"update": ("delta", "gradient"), "layers": ("units", "matrix")}
_IN_MATRICES = {"hidden_output": "ahg", "weight matrix": "WM"}
_SHARED_IN_MATRICES = {"hidden_sum", "hidden_error", "output_weights", "output_bias"}

_FIXED = {"t": "τT", "n": "N", "L": "ℓ", "J": "C", "K": "κ", "i": "j", "k": "c", "e": "E"}
"""The letters of counts, losses and kernels, and those to use if a role has taken them.

Euler's number has no other letter, so its powers are then written with exp.
"""

_T = TypeVar("_T")
_SPARE_LETTERS = "pmjlχνπσι"
HAT = "\u0302"
_OVER = {HAT: ("ˆ", r"\hat"), "\u0304": ("¯", r"\bar")}
_SCRIPTS = (  # how MathML, LaTeX and text put something below, and above
    ("sub", "_", str.maketrans("0123456789aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,")),
    ("sup", "^", str.maketrans("0123456789()+−iln∗′⊤", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁺⁻ⁱˡⁿ*′ᵀ")),
)
_ACCENTS = str.maketrans("ˆ^¯˜~˙", "\u0302\u0302\u0304\u0303\u0303\u0307")
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})*\}|\\[a-zA-Z]+(?:\{[^{}]*\})?|[^\\{}]"
_SCRIPTED = re.compile(rf"(?P<base>.+?)(?:_(?P<below>{_SCRIPT})|\^(?P<above>{_SCRIPT}))*")


class Glyph(NamedTuple):
    """A symbol or a part of one, in each of the ways that it is printed."""

    text: str
    mathml: str
    latex: str


class Letter(NamedTuple):
    base: Glyph
    below: Glyph | None = None
    above: Glyph | None = None

    @property
    def glyph(self) -> Glyph:
        (text, mathml, source), element = self.base, "m"
        for script, (name, mark, small) in zip((self.below, self.above), _SCRIPTS, strict=True):
            if script:
                fits = all(ord(character) in small for character in script.text)
                text += script.text.translate(small) if fits else mark + script.text
                mathml += script.mathml
                source += f"{mark}{{{script.latex}}}"
                element += name
        return Glyph(text, mathml if element == "m" else f"<{element}>{mathml}</{element}>", source)


@dataclass(frozen=True, eq=False)
class Notation:
    chosen: Mapping[str, str]  # as the author wrote it
    letters: Mapping[str, Letter]
    gradient: bool  # δ is ∂L/∂z, and an update subtracts
    matrix: bool


def _of_letter(letter: str) -> Glyph:
    parts = unicodedata.normalize("NFD", letter)
    base, accent = parts[0], parts[1:]
    if found := _OVER.get(accent):
        mark, command = found
        over = f'<mover accent="true"><mi>{base}</mi><mo stretchy="false">{mark}</mo></mover>'
        return Glyph(letter, over, f"{command}{{{base}}}")
    element = "mn" if letter[0].isdigit() else "mi"
    return Glyph(letter, f"<{element}>{letter}</{element}>", letter)


def _of_latex(source: str) -> Glyph:
    mathml = re.sub(r"</?math[^>]*>", "", str(latex(f"{{{source}}}")))
    text = unescape(re.sub(r"<[^>]*>", "", mathml)).translate(_ACCENTS)
    # A bold letter is a character of its own, which few text fonts have.
    plain = (unicodedata.normalize("NFKC", c) if ord(c) > 0xFFFF else c for c in text)
    return Glyph(unicodedata.normalize("NFC", "".join(plain)), f"<mrow>{mathml}</mrow>", source)


def _row(*glyphs: Glyph | None) -> Glyph:
    text, mathml, source = map("".join, zip(*filter(None, glyphs), strict=True))
    return Glyph(text, f"<mrow>{mathml}</mrow>", source)


def notation(chosen: Mapping[str, str]) -> Notation:
    """A letter for every role, given the LaTeX for some. No two roles share one by accident."""
    gradient, matrix = (chosen.get(key, "").casefold() == it[1] for key, it in _FORMS.items())
    letters: dict[str, Letter] = {}
    for role, source in chosen.items():
        if known := _FORMS.get(role):
            if source.casefold() not in known:
                raise SpecError(("notation", role), f"`{role}` is `{known[0]}` or `{known[1]}`.")
            continue
        if role not in _ROLES:
            cause = f"Unknown key {quoted(role)}. {suggestion(role, [*_ROLES, *_FORMS])}"
            raise SpecError(("notation", role), cause)
        letter = _read(source, role)
        if twins := [r for r, each in letters.items() if each.glyph.latex == letter.glyph.latex]:
            cause = f"`{twins[0]}` and `{role}` are both {quoted(source)}. Change one."
            raise SpecError(("notation", role), cause)
        letters[role] = letter
    taken = {_plain(letter) for letter in letters.values()}

    def give(role: str, wanted: str) -> None:
        free = next(each for each in wanted + _SPARE_LETTERS if each not in taken)
        letters[role] = Letter(_of_letter(free))
        taken.add(free)

    usual, shared = (_LETTERS | _IN_MATRICES, _SHARED_IN_MATRICES) if matrix else (_LETTERS, set())
    # Those whose usual letter is free go first, so that no spare letter displaces one.
    rest = usual.keys() - letters.keys() - shared
    for role in sorted(rest, key=lambda r: (r == "hidden_sum", usual[r][0] in taken, r)):
        give(role, usual[role])
    for fixed in sorted(_FIXED.keys() & taken):
        give(fixed, _FIXED[fixed])
    letters = {role: letters[role.partition("_")[2]] for role in shared} | letters
    return Notation(chosen, letters, gradient, matrix)


def _plain(letter: Letter) -> str:
    """ϵ and ε, like ϑ and θ, are one letter to a reader."""
    scripts = letter.glyph.text.removeprefix(letter.base.text)
    return unicodedata.normalize("NFKC", letter.base.text) + scripts


_USUAL = notation({})
_current = ContextVar("notation", default=_USUAL)
current_notation = _current.get


def writing(chosen: Notation) -> AbstractContextManager[None]:
    return holding(_current, chosen)


@contextmanager
def holding(variable: ContextVar[_T], value: _T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def roles_alone() -> Notation:
    """The notation in use, but with no count, loss or kernel giving up its letter."""
    own = _current.get()
    return replace(own, letters={r: each for r, each in own.letters.items() if r not in _FIXED})


@dataclass(frozen=True)
class Symbol(Expression):
    name: str  # a role, or else a letter that is the same in every notation
    indices: tuple[int | str, ...] = ()
    row: int | str | None = None  # of the data, as in x⁽²⁾
    layer: int | str | None = None  # in matrix form, as in z⁽²⁾
    is_transposed: bool = False

    def sub(self, *indices: int | str) -> "Symbol":
        return Symbol(self.name, (*self.indices, *indices), layer=self.layer)

    @property
    def whole(self) -> "Symbol":
        """The vector or matrix that this is an entry of. Entries are counted from 1."""
        name, own = self.name, _current.get()
        if own.matrix and name in (W.name, V.name) and not {name, W.name} & own.chosen.keys():
            name = "weight matrix"
        kept = tuple(index for index in self.indices if isinstance(index, str) or not index)
        return Symbol(name, kept, self.row, self.layer, self.is_transposed)

    @property
    def glyph(self) -> Glyph:
        return _printed(self, _current.get())

    def __str__(self) -> str:
        return self.glyph.text


X, W, B, THETA, Z, Y_HAT, Y, DELTA, ALPHA, A, H, EPSILON, V, C, PHI, LAMBDA, MU = map(
    Symbol, _LETTERS
)
E, K, M, COUNT = Symbol("e"), Symbol("K"), Symbol("m"), Symbol("α")
LOSS, MEAN_LOSS, OBJECTIVE = Symbol("L"), Symbol("L̄"), Symbol("J")


def unused_letters(wanted: Sequence[str], has_hidden: bool) -> list[str]:
    """Each of these, or another where it already stands for something."""
    idle = ("hidden", "output_") * (not has_hidden)
    letters = _current.get().letters
    taken = {_plain(each) for role, each in letters.items() if not role.startswith(idle)}
    others = (each for each in "msurq" + _SPARE_LETTERS if each not in {*taken, *wanted})
    return [next(others) if letter in taken else letter for letter in wanted]


@lru_cache(maxsize=4096)
def _printed(symbol: Symbol, own: Notation) -> Glyph:
    """An index may name a role or a count, and is then whichever letter that has."""

    def written(index: int | str) -> str:
        return own.letters[str(index)].glyph.text if index in own.letters else str(index)

    base, below, above = own.letters.get(symbol.name) or Letter(_of_letter(symbol.name))
    if row := written(symbol.row or symbol.layer or ""):
        left, right = (Glyph(bracket, f"<mtext>{bracket}</mtext>", bracket) for bracket in "()")
        above = _row(left, *map(_of_letter, re.split("([+−])", row)), right)
    if indices := list(map(written, symbol.indices)):
        index = _of_letter(("," if max(map(len, indices)) > 1 else "").join(indices))
        below = _row(below, Glyph(",", "<mo>,</mo>", ","), index) if below else index
    if symbol.is_transposed:
        above = _row(above, Glyph("⊤", "<mtext>⊤</mtext>", r"\top"))
    return Letter(base, below, above).glyph


def _read(source: str, role: str) -> Letter:
    source = source.strip().strip("$").strip()
    try:
        latex(source)
        parts = _SCRIPTED.fullmatch(source)
        glyphs = [_of_latex(each) if each else None for each in parts.groups()] if parts else []
    except LatexError as error:
        raise SpecError(("notation", role), f"`{role}` cannot be read: {error}") from None
    if not glyphs or glyphs[0] is None or not 0 < len(glyphs[0].text) <= 12:
        raise SpecError(("notation", role), f"`{role}` takes one symbol, such as \\theta_0.")
    return Letter(glyphs[0], *glyphs[1:])


@dataclass(frozen=True)
class Wording:
    """A lesson's language and notation: the site's, less whatever its spec chooses for itself."""

    language: str = "en"
    notation: Mapping[str, str] = field(default_factory=dict)  # as a spec's `notation`
    catalogues: Mapping[str, str] = field(default_factory=dict)  # the site's own, by language

    def choosing(self, code: str | None, symbols: Mapping[str, str]) -> "Wording":
        if code and not self.speaks(code):
            known = ", ".join(dict.fromkeys([*language_codes(), *self.catalogues]))
            cause = f"There are no messages in the language {quoted(code)}. Choose from: {known}."
            raise SpecError(("language",), f"{cause} Or add it with `perceptron messages`.")
        # A symbol that the spec gives to one role is no longer the site's for another.
        kept = {role: each for role, each in self.notation.items() if each not in symbols.values()}
        notation(chosen := kept | {**symbols})
        return Wording(main_code(code or self.language), chosen, self.catalogues)

    def speaks(self, code: str) -> bool:
        return main_code(code) in (*language_codes(), *self.catalogues)

    @property
    def spoken(self) -> Language:
        return language(self.language, self.catalogues.get(self.language, ""))

    @contextmanager
    def applied(self) -> Iterator[None]:
        with speaking(self.spoken), writing(notation(self.notation)):
            yield
