"""Tokens written out afresh, so that no host can read them differently from us.

Headings, links and code are Markdown, for the host to list, rewrite and highlight. Whatever holds
other blocks is HTML with Markdown inside, so no indent matters. Every mark in the text is escaped.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from perceptron import limits
from perceptron.faults import MOST_FAULTS, Fault, Refusal, SpecError
from perceptron.lesson.explain.latex import latex
from perceptron.lesson.explain.markup import fence_for, literal, tag
from perceptron.lesson.prose.delimiters import never_closed
from perceptron.lesson.prose.formulas_and_values import STOP, Inserts, LookUp, in_text, unbroken

if TYPE_CHECKING:
    from markdown_it.token import Token

_WORDS = ("text", "text_special", "softbreak", "value")
# The snippets extension would read a file into a fence, and the macros plugin would run Jinja.
_ACTIVE_IN_A_FENCE = re.compile(r"8<|\{[{%#]")
_TAGS = ("p", "ul", "ol", "li", "blockquote", "table", "thead", "tbody", "tr", "th", "td")
_ELSEWHERE = "A question holds no heading, rule, box or footnote. Put those in prose above it."
_LONGEST = 2_000  # characters; too few to pass any limit on prose
_LETTER = r"[^\W\d_]"
_SYMBOL = r"(?<= )\$([A-Za-z])\$(?=[ ,.])"
_SENTENCES = (
    rf"{_LETTER}(?:[^\W_]|[ ,.;?'()]|[^\x00-\x7f\s]|[-/](?={_LETTER})|:(?= )"
    rf"|(?<= )\*{_LETTER}+\*(?=[ ,.])|{_SYMBOL})*"
)
_PLAIN = re.compile(rf"(?>(?:#{{2,6}} )?(?>{_SENTENCES})(?:\n+|\Z))*")


@dataclass
class Writer:
    """Writes one passage, which may open a list or a box that a later one closes."""

    file: Path
    inserts: Inserts
    look_up_at: Callable[[int], LookUp]  # from a line
    address: Callable[[str, int, bool], str]  # from a target as typed, its line and "is a picture"
    _faults: list[Fault] = field(default_factory=list)
    _inserted: int = 0
    _line: int = 0

    def markdown(self, tokens: list["Token"]) -> str:
        written = "\n".join(self._blocks(tokens))
        if self._faults:
            raise Refusal(*self._faults)
        return written.strip("\n")

    def _blocks(self, tokens: list["Token"]) -> Iterator[str]:
        compact = _compact_items(tokens)
        for index, (token, following) in enumerate(pairwise(tokens + tokens[-1:])):
            text = self._inline(following) if token.nesting == 1 and following.children else ""
            match token.type:
                case "inline" | "heading_close" | "paragraph_close" | "th_close" | "td_close":
                    pass
                case "heading_open":
                    marks = "#" * int(token.tag[1])
                    yield f"\n{marks} {text} {_attribute_list(token.attrs)}".rstrip() + "\n"
                case "paragraph_open" if index in compact:
                    yield text
                case "paragraph_open":
                    yield f"\n{text}\n{_attribute_list(token.attrs)}".rstrip() + "\n"
                case "th_open" | "td_open":
                    yield f"{_start_tag(token, markdown='span')}{text}</{token.tag}>"
                case "box_open":
                    yield "\n" + token.meta["box"].opening(text)
                case "box_close":
                    yield token.meta["box"].closing + "\n"
                case "fence" | "code_block":
                    yield f"\n{_code(token)}\n"
                case "hr":
                    yield "\n***\n"
                case "abbreviation":
                    yield f"\n*[{literal(token.info)}]: {literal(token.content)}\n"
                case _ if token.nesting == 1:
                    yield _start_tag(token, markdown="span" if index in compact else "block")
                case _:
                    yield f"</{token.tag}>" + "\n" * (not token.level)

    def _inline(self, inline: "Token") -> str:
        breaks = [found.start() for found in re.finditer("\n", inline.content)]
        links: list[str] = []  # the ends of those that are open

        def written(token: "Token") -> str:
            if "offset" in token.meta:
                self._line = inline.meta["lines"][bisect_left(breaks, token.meta["offset"])]
            try:
                self._inserted += token.type in ("maths", "value", "image")
                limits.INSERTS.check(self._inserted, ())
                return self._span(token, links)
            except SpecError as error:
                self._faults.append(Fault(self.file, self._line, error.cause))
            if len(self._faults) == MOST_FAULTS or self._inserted > limits.INSERTS.most:
                raise Refusal(*self._faults)
            return ""

        parts: list[str] = []
        for are_words, run in groupby(inline.children or [], lambda token: token.type in _WORDS):
            if not are_words:
                parts += map(written, run)
                continue
            text = "".join(map(written, run))
            after_maths = parts and parts[-1].startswith('<span class="pc-maths"')
            if after_maths and (stop := re.match(STOP, text)):
                parts[-1], text = unbroken(parts[-1], stop[0]), text[stop.end() :]
            parts.append(literal(text))
        return "".join(parts).strip(" ")

    def _span(self, token: "Token", links: list[str]) -> str:
        """Words are returned as they are, for the caller to escape together."""
        match token.type:
            case "text" | "text_special":
                return token.content
            case "softbreak":
                return " "
            case "hardbreak":
                return "<br> "
            case "value":
                return in_text(token.content, self.look_up_at(self._line), token.meta["before"])
            case "maths":
                return self.inserts.maths(token.content, token.block, self.look_up_at(self._line))
            case "unclosed":
                raise never_closed(token.content)
            case "code_inline":
                return f"{_start_tag(token)}{literal(token.content)}</code>"
            case "image":
                return f"![{literal(self._alt(token))}{self._target(token, 'src')}"
            case "link_open":
                links.append(self._target(token, "href"))
                return "["
            case "link_close":
                return links.pop() if links else ""  # none if its target was a fault
            case "footnote_ref":
                number = token.meta["id"] + 1
                name = "" if token.meta["subId"] else f' id="fnref:{number}"'
                return f'<sup{name}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'
            case "footnote_return":
                return f' <a class="footnote-backref" href="#fnref:{token.meta["id"] + 1}">↩</a>'
        return f"</{token.tag}>" if token.nesting < 0 else _start_tag(token)

    def _alt(self, picture: "Token") -> str:
        spans = picture.children or []
        return "".join(self._span(it, []) if it.type in _WORDS else it.content for it in spans)

    def _target(self, token: "Token", key: str) -> str:
        others = {name: value for name, value in token.attrs.items() if name != "alt"}
        address = self.address(str(others.pop(key)), self._line, key == "src")
        address = quote(address, safe="%/:?#=&+,;@~!").replace("&", "&amp;")
        title = f' "{literal(str(others.pop("title")))}"' if "title" in others else ""
        return f"]({address}{title}){_attribute_list(others)}"


class HtmlWriter(Writer):
    """For a question, which must travel to where no Markdown is read.

    Within a line, all that a `Writer` gives is HTML already, but for links and pictures.
    """

    def html(self, tokens: list["Token"], line: int) -> Markup:
        """`line` is where the prose begins."""
        parts = []
        for token in tokens:
            if token.type == "inline":
                parts.append(self._inline(token))
            elif token.type in ("fence", "code_block"):
                parts.append(tag("pre", tag("code", token.content)))
            elif token.tag not in _TAGS:
                raise Refusal(Fault(self.file, line, _ELSEWHERE))
            elif not token.hidden:
                parts.append(f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>")
        if self._faults:
            raise Refusal(*self._faults)
        return Markup("".join(parts))

    def _span(self, token: "Token", links: list[str]) -> str:
        match token.type:
            case "image":
                source = self.address(str(token.attrs["src"]), self._line, True)
                width = token.attrs.get("width")
                return tag("img", src=source, alt=self._alt(token), width=width)
            case "link_open":
                address = self.address(str(token.attrs["href"]), self._line, False)
                return Markup('<a href="{}">').format(address)
            case "link_close":
                return "</a>"
        return super()._span(token, links)


def _start_tag(token: "Token", **more: str) -> str:
    pairs = "".join(f' {name}="{value}"' for name, value in (token.attrs | more).items())
    return f"<{token.tag}{pairs}>"


def _attribute_list(attributes: Mapping[str, Any]) -> str:
    pairs = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return pairs and f"{{ {pairs} }}"


def _compact_items(tokens: list["Token"]) -> set[int]:
    """Where the items are that hold only a line and such items, and where those lines are."""
    compact: set[int] = set()
    items: list[list[int]] = []  # those that are open, and compact so far
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            items.append([index])
        elif token.type == "list_item_close" and items:
            compact.update(items.pop())
        elif token.hidden and items and not token.attrs:
            items[-1].append(index)
        elif token.type != "inline" and token.tag not in ("ul", "ol"):
            items.clear()
    return compact


def _code(token: "Token") -> str:
    code, named = token.content.removesuffix("\n"), re.match(r"[\w+-]*", token.info.strip())
    language = named[0] if named else ""
    if _ACTIVE_IN_A_FENCE.search(code):
        kind = language and f' class="language-{language}"'
        return f'<div class="highlight">\n<pre><code{kind}>{literal(code)}</code></pre>\n</div>'
    fence = fence_for(code)
    return f"{fence}{language}\n{code}\n{fence}"


class Box(NamedTuple):
    """The HTML round a box, as MkDocs' themes expect it. The host reads the Markdown inside."""

    kind: str = "note"  # its classes, by which a theme picks the colour and the icon
    folds: bool = False
    is_open: bool = False

    def opening(self, title: str) -> str:
        """`title` is already safe as Markdown."""
        if self.folds:
            state = ' open="open"' * self.is_open
            summary = f'<summary markdown="span">{title}</summary>'
            return f'<details class="{self.kind} pc-fold"{state} markdown="block">\n{summary}'
        heading = title and f'\n<p class="admonition-title" markdown="span">{title}</p>'
        return f'<div class="admonition {self.kind}" markdown="block">{heading}'

    @property
    def closing(self) -> str:
        return "</details>" if self.folds else "</div>"


def is_plain(text: str) -> bool:
    """Whether it has only headings, sentences, emphasised words and formulas of one letter.

    Every Markdown reads that alike, so a page of it need not load the parser.
    """
    return len(text) <= _LONGEST and bool(_PLAIN.fullmatch(text))


def plain_markdown(text: str) -> str:
    def symbol(found: re.Match[str]) -> str:
        return unbroken(str(tag("span", latex(found[1]), class_="pc-maths")), found[2] or "")

    return re.sub(rf"{_SYMBOL}({STOP})?", symbol, text).strip()
