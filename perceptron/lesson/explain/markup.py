"""HTML, Markdown and spreadsheets' cells in which users' text stays text, and HTML read as text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from html import escape as escaped_text
from html import unescape

from markupsafe import Markup, escape

Content = str | Iterable["Content"] | None
"""Plain text is escaped; Markup is trusted."""

# Where a formula could start, even in a spreadsheet that splits at another separator; and before
# digits that would lose their leading zeros or their end.
_NOT_TEXT = re.compile(r"(?:^|(?<=[;,|\t\n]))(?=[\s\"]*[-+=@＝＋－＠])|^(?=0\d+$|\d{16,}$)")
_MATHS = re.compile(r"<math\b.*?</math>", re.DOTALL)
_MATHML = re.compile(r"<(/?)(\w+)[^>]*?(/?)>|([^<]+)")
_TAG = re.compile(r"<[^>]*>")
_SPACED = frozenset("=≈≠←→≥≤<>+−×·⋅÷")
_LONE_SIGN = re.compile(r"(^|[(\[]|[,=≈≠←→≥≤<>×·⋅÷] ) ([−+]) ")
_SUBSCRIPTS = str.maketrans("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ")
_SUPERSCRIPTS = str.maketrans("0123456789−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def html(content: Content) -> Markup:
    if isinstance(content, str):
        return escape(content)
    return Markup("".join([it if type(it) is Markup else html(it) for it in content or ()]))


def tag(element: str, /, *content: Content, **attributes: object) -> Markup:
    """`class_` is class, `data_x` is data-x, True is a bare name and None is nothing."""
    pairs = ""
    for name, value in attributes.items():
        if value is not None and value is not False:
            pairs += " " + name.rstrip("_").replace("_", "-")
            pairs += "" if value is True else f'="{escape(value)}"'
    closing = "" if element == "input" else f"{html(content)}</{element}>"
    return Markup(f"<{element}{pairs}>{closing}")


def literal(text: str) -> str:
    """Text that no Markdown extension can take for markup."""
    marks = r"[^\w\s,;?%.'()/-]|_|[^\S ]|^[-/]|(?<=\d)[.)](?= )|(?<=www)\.|(?<=\()\w(?=\))|-(?=-)"
    return re.sub(rf"(?=[\x00-\x7f])(?:{marks})", lambda match: f"&#{ord(match[0])};", text)


def without_tags(markdown: str) -> str:
    """For a message that is Markdown, and that a site may have reworded."""
    return markdown.replace("<", "&lt;")


def inert(markup: str) -> str:
    """HTML to put in Markdown, which reads the text between tags and must find no marks there."""
    return re.sub(r"(?<=>)[^<]+", lambda text: literal(unescape(text[0])), markup)


def as_cell(text: str) -> str:
    """Text that no spreadsheet can take for a formula."""
    return _NOT_TEXT.sub("'", text)


def fence_for(code: str) -> str:
    """A fence longer than any run of backticks inside it."""
    return "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])


def classes(*names: str | bool) -> str | None:
    """A class attribute, from those of the names that are not false."""
    return " ".join(name for name in names if name and isinstance(name, str)) or None


def title_of(name: str) -> str:
    """A file's or a folder's name as a title: "2-how_it-learns" is "How it learns"."""
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d+[-_. ]+(?=\S)", "", name)).strip() or name
    return words[:1].upper() + words[1:]


@dataclass(frozen=True)
class Column:
    head: Content
    words: bool = False  # set from the left, where numbers are set from the right
    divided: bool = False  # has a rule before it
    quantity: str | None = None  # the keys of what its cells hold, less the moment


@dataclass(frozen=True)
class Row:
    cells: Sequence[Content]
    look: str | None = None  # a CSS class
    moment: str | None = None


def table(
    name: str, columns: Sequence[Column], rows: Iterable[Row], *, ends_in_results: bool = True
) -> Markup:
    """Where a phone is too narrow, it scrolls between its label and its results.

    The label is the first column that has something for every row. The results are those after the
    last rule, such as the weights or the verdict, or else the last one.
    """
    rows, indices = list(rows), range(len(columns))
    label = next((i for i in indices if all(row.cells[i] for row in rows)), 0)
    results = max((i for i in indices if columns[i].divided), default=indices[-1])
    pinned = indices[max(results, label) :] if ends_in_results else ()
    keys = dict.fromkeys(pinned, "result") | {label: "label"}
    looks = [classes(c.words and "pc-words", c.divided and "pc-divided") for c in columns]
    heads = [
        tag("th", column.head, class_=looks[i], data_key=keys.get(i), data_q=column.quantity)
        for i, column in enumerate(columns)
    ]
    body = []
    for row in rows:
        cells = [tag("td", cell, class_=look) for cell, look in zip(row.cells, looks, strict=True)]
        body.append(tag("tr", cells, class_=row.look, data_at=row.moment))
    whole = tag("table", tag("thead", tag("tr", heads)), tag("tbody", body), class_="pc-table")
    scrolls = {"class_": "pc-scroll", "tabindex": 0, "role": "group", "aria_label": name}
    return tag("div", tag("pc-columns", whole), **scrolls)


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
    return escaped_text(" ".join("".join(stack[0]).split()), quote=False)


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
