"""What goes in the place of a formula or a value, in prose and in a caption."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from perceptron.experiment.paths.formulas import Saturated
from perceptron.experiment.results import with_minus_sign
from perceptron.faults import SpecError, quoted
from perceptron.language import listed, tr, tr_in
from perceptron.lesson.explain import numbers
from perceptron.lesson.explain.latex import Formulas, LatexError
from perceptron.lesson.explain.markup import inert, literal
from perceptron.lesson.explain.numbers import ABOUT, Shown, joined, show
from perceptron.lesson.explain.training_claims import outcome_word
from perceptron.lesson.explain.typesetting import as_latex
from perceptron.lesson.prose import delimiters
from perceptron.lesson.prose.delimiters import MATHS, PLACEHOLDER, UNCLOSED, VALUE

if TYPE_CHECKING:
    from markdown_it.token import Token

STOP = r"[.,;:?!)]+"
# LaTeX has double braces of its own, so in maths a path needs a dot, or spaces round it.
_IN_MATHS = re.compile(
    r"(=\s{0,20})?(\{\{(?:\s[a-z][^{}\n]*\s|(?=[^{}\n\\]{0,300}?\w[a-z_]\.)[^{}\n]+)\}\})"
)
_STYLED = re.compile(r"(?P<path>.*?)(?P<percent>\|\s*percent\s*)?(?:\|\s*(?P<digits>[1-9]\d?))?")
_MEAN_COUNT = re.compile(r"\.(updates|epochs|total|correct|wrong)\.(mean|sd)$")
_MOST_ITEMS = 30
LOOK_BACK = 20  # characters before a value in which to look for "about"

LookUp = Callable[[str], Any]


def unbroken(maths: str, stop: str) -> str:
    """A formula and the punctuation after it, which must not wrap onto a line of its own."""
    return f'<span class="pc-unbroken">{maths}{literal(stop)}</span>' if stop else maths


class Inserts:
    """One lesson's, so that a command defined in one formula serves those after it."""

    def __init__(self, prose: Iterable["Token"] = ()) -> None:
        maths = (span for token in prose for span in token.children or [] if span.type == "maths")
        every = ((re.sub(PLACEHOLDER, "{0}", span.content), span.block) for span in maths)
        self._formulas = Formulas(every)

    def maths(self, source: str, display: bool, look_up: LookUp) -> str:
        """HTML in which Markdown finds no marks."""
        source = _IN_MATHS.sub(lambda found: self._in_latex(found, look_up), source)
        try:
            mathml = inert(str(self._formulas.mathml(source, display=display)))
        except LatexError as error:
            raise SpecError((), f"This maths cannot be read: {error}") from None
        attributes = 'class="pc-display" tabindex="0"' if display else 'class="pc-maths"'
        return mathml and f"<span {attributes}>{mathml}</span>"

    def _in_latex(self, found: re.Match[str], look_up: LookUp) -> str:
        value, relation = _value(found[2], look_up, groups=False), found[1] or ""
        text, is_exact = _written(value, lambda number: as_latex([number]), self._formulas.word)
        before = found.string[: found.start()].rstrip()[-LOOK_BACK:]
        if not (is_exact or relation or _is_hedged(before)):
            return rf"{{(\approx {text})}}" if isinstance(value, Shown) else rf"{{\approx {text}}}"
        follows = not relation and re.search(r"(?:[-+−×·/\d]|\\times|\\cdot|\\div)$", before)
        is_operand = follows or found.string[found.end() :].lstrip().startswith("^")
        if is_operand and isinstance(value, Shown) and value.needs_brackets:
            text = f"({text})"
        return f"{relation if is_exact else relation.replace('=', '≈')}{{{text}}}"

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
                raise delimiters.never_closed(found[0])
            elif found["escaped"]:
                parts.append(literal(found["escaped"]))
            else:
                parts.append(self.maths(*delimiters.formula(found), look_up))
            done = found.end()
        return Markup("".join([*parts, literal(text[done:])]))


def in_text(typed: str, look_up: LookUp, before: str) -> str:
    """`typed` is one placeholder with any = before it, and `before` is what leads up to that."""
    start = typed.index("{")
    value, relation = _value(typed[start:], look_up, groups=True), typed[:start]
    text, is_exact = _written(value, lambda number: number.text, str)
    if is_exact:
        return relation + text
    if relation or _is_hedged(before[-LOOK_BACK:]):
        return relation.replace("=", "≈") + text
    return ABOUT + text


def _is_hedged(before: str) -> bool:
    """Whether the author has said "about" already."""
    words = tr_in("words that mean ≈", "about|roughly|approximately|around|near|nearly").split("|")
    # Whole words, in the scripts that have spaces between them.
    hedges = [*(rf"(?<![a-zà-ÿ]){re.escape(word)}" for word in words), "≈", r"\\approx"]
    return bool(re.search(f"({'|'.join(hedges)})$", before.rstrip(" \n*_").casefold()))


def _value(placeholder: str, look_up: LookUp, *, groups: bool) -> Any:
    """`{{ path | percent }}` is a percentage, and `{{ path | 2 }}` has two significant digits.

    With `groups`, a lone count or round figure is grouped in thousands, as in our own sentences.
    """
    parts = _STYLED.fullmatch(" ".join(placeholder[2:-2].split()))
    assert parts
    path, digits = parts["path"].strip(), int(parts["digits"] or 0)

    def shown(item: Any) -> Any:
        if isinstance(item, dict):
            raise SpecError((), f"{quoted(path)} is not one value. It holds: {listed(item, 16)}.")
        if isinstance(item, list):
            return [*map(shown, item[:_MOST_ITEMS]), *["…"] * (len(item) > _MOST_ITEMS)]
        if isinstance(item, Saturated):
            return replace(shown(item.value), exact=False)
        if isinstance(item, bool):
            return tr("yes") if item else tr("no")
        if isinstance(item, str):
            is_outcome = path.casefold().endswith("train.outcome")
            return outcome_word(item) if is_outcome else with_minus_sign(item)
        if parts["percent"]:
            return numbers.percent(item, digits)
        return numbers.significant(item, digits) if digits else show(item)

    printed = shown(value := look_up(path))
    is_count = groups and (digits or isinstance(value, int) or _MEAN_COUNT.search(path))
    return numbers.as_count(printed) if is_count and isinstance(printed, Shown) else printed


def _written(value: Any, number: Callable[..., str], word: Callable[..., str]) -> tuple[str, bool]:
    """With whether it is exact. One ≈ goes before a list, however many numbers are rounded."""
    if not isinstance(value, list):
        return (number(value), value.exact) if isinstance(value, Shown) else (word(value), True)
    items = [_written(item, number, word) for item in value]
    text = joined([text for text, _ in items])
    return text if len(items) == 1 else f"({text})", all(is_exact for _, is_exact in items)
