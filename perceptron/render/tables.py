"""Tables that scroll by themselves when a phone is too narrow for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from perceptron.render.text import Content, classes, tag


@dataclass(frozen=True)
class Column:
    head: Content
    words: bool = False  # set from the left, where numbers are set from the right
    divided: bool = False  # has a rule before it


@dataclass(frozen=True)
class Row:
    cells: Sequence[Content]
    look: str | None = None  # a CSS class


def table(name: str, columns: Sequence[Column], rows: Iterable[Row]) -> Markup:
    looks = [classes(c.words and "pc-words", c.divided and "pc-divided") for c in columns]

    def cells(element: str, contents: Sequence[Content]) -> list[Markup]:
        pairs = zip(contents, looks, strict=True)
        return [tag(element, content, class_=look) for content, look in pairs]

    head = tag("thead", tag("tr", cells("th", [column.head for column in columns])))
    body = tag("tbody", [tag("tr", cells("td", row.cells), class_=row.look) for row in rows])
    whole = tag("table", head, body, class_="pc-table")
    return tag("div", whole, class_="pc-scroll", tabindex=0, role="group", aria_label=name)
