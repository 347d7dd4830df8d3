"""Tags, tables, Markdown and spreadsheets' cells, in all of which users' text stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import unescape

from markupsafe import Markup, escape

Content = str | Iterable["Content"] | None
"""Plain text is escaped; Markup is trusted."""

# Where a formula could start, even in a spreadsheet that splits at another separator; and before
# digits that would lose their leading zeros or their end.
_NOT_TEXT = re.compile(r"(?:^|(?<=[;,|\t\n]))(?=[\s\"]*[-+=@＝＋－＠])|^(?=0\d+$|\d{16,}$)")


def html(content: Content) -> Markup:
    return Markup(_escaped(content))


def _escaped(content: Content) -> str:
    if isinstance(content, str):
        return content if isinstance(content, Markup) else escape(content)
    return "".join([it if type(it) is Markup else _escaped(it) for it in content or ()])


def tag(element: str, /, *content: Content, **attributes: object) -> Markup:
    """`class_` is class, `data_x` is data-x, True is a bare name and None is nothing."""
    pairs = ""
    for name, value in attributes.items():
        if value is not None and value is not False:
            pairs += _attribute(name) if value is True else f'{_attribute(name)}="{escape(value)}"'
    closing = "" if element == "input" else f"{_escaped(content)}</{element}>"
    return Markup(f"<{element}{pairs}>{closing}")


@cache
def _attribute(name: str) -> str:
    return f" {name.rstrip('_').replace('_', '-')}"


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
