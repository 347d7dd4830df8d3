"""One page's Markdown as markdown-it's tokens. Its texts share their footnotes and references."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from perceptron import limits
from perceptron.faults import Fault, Refusal
from perceptron.lesson.prose.delimiters import CODE_SPAN, MATHS, PLACEHOLDER
from perceptron.lesson.prose.rules import apply_attributes, rules

_IN_A_TITLE = ("text", "text_special", "code_inline", "em_open", "em_close")
_BAR = "\x01"  # stands for a | that divides no cells; control characters are gone by then
_FRONT_MATTER = r"\s*--- *\n(?:#.*\n|\n)*[\w-]+:.*\n(?:.*\n)*?(?:---|\.\.\.) *(?:\n|\Z)"
_COMMENT = re.compile(rf"\\.|{CODE_SPAN}|(?P<comment><!--)")


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return url.replace(_BAR, "|")  # as typed, to be looked for as a file

    def validateLink(self, url: str) -> bool:
        """A link to any scheme but the web's stays text."""
        return not re.match(r"(?i)(?!https?:|mailto:)[^/?#]*:", url)


_PARSER = _Parser("js-default").use(rules)  # raw HTML is text
_PARSER.use(footnote_plugin, inline=False, move_to_end=False)


class Document:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._shared: dict[str, Any] = {}
        self._notes: dict[str, list[Token]] = {}

    def blocks(self, text: str, first_line: int) -> list[Token]:
        """Each token's `meta["lines"]` are the lines of the file on which it was typed."""
        text, lines = uncommented(re.sub(r"[\x00-\x08\x0b-\x1f]", "", text.expandtabs(4)))
        tokens: list[Token] = []
        _PARSER.block.parse(_with_bars_hidden(text), _PARSER, self._shared, tokens)
        places: list[list[Token]] = [[]]  # the body, and then any footnotes that are open
        for token in tokens:
            token.content, token.info = (s.replace(_BAR, "|") for s in (token.content, token.info))
            if token.map and not token.nesting:
                token.meta["lines"] = [first_line + n for n in lines[slice(*token.map)]]
            if token.map and (excess := limits.PROSE_NESTING.excess(token.level)):
                raise Refusal(Fault(self.file, first_line + lines[token.map[0]], excess))
            if token.type == "footnote_reference_open":
                places.append(self._notes.setdefault(token.meta["label"], []))
            elif token.type == "footnote_reference_close":
                places.pop()
            else:
                places[-1].append(token)
        return places[0]

    def finish(self, passages: Sequence[list[Token]]) -> list[Token]:
        """Read the text inside all the page's blocks. Returns the footnotes, to go last."""
        body = [token for tokens in passages for token in tokens]
        for tokens in (body, *self._notes.values()):
            for block, token in pairwise(tokens):
                if token.type == "inline":
                    token.children = []
                    _PARSER.inline.parse(token.content, _PARSER, self._shared, token.children)
                    apply_attributes(block, token)
        _lower_headings(body)
        return list(self._footnotes())

    def _footnotes(self) -> Iterator[Token]:
        """In the order in which they are cited, and then any that are not."""
        if not self._notes:
            return
        cited = [note["label"] for note in self._shared["footnotes"]["list"].values()]
        yield Token("footnotes_open", "div", 1, attrs={"class": "footnote pc-footnotes"})
        yield Token("ordered_list_open", "ol", 1)
        for number, label in enumerate(dict.fromkeys([*cited, *self._notes]), start=1):
            yield Token("list_item_open", "li", 1, attrs={"id": f"fn:{number}"})
            note = self._notes[label]
            last = next((token for token in reversed(note) if token.type == "inline"), None)
            if last and last.children and number <= len(cited):
                last.children.append(Token("footnote_return", "", 0, meta={"id": number - 1}))
            yield from note
            yield Token("list_item_close", "li", -1)
        yield from (Token("ordered_list_close", "ol", -1), Token("footnotes_close", "div", -1))


def _with_bars_hidden(text: str) -> str:
    """The | in `$|x|$` or `{{ path | percent }}` belongs to it, even in a table."""
    if not re.search(r"-[ :]*\||\|[ :]*-", text):
        return text
    whole = re.compile(rf"{MATHS}|{PLACEHOLDER}|{CODE_SPAN}|\\[^|]", re.MULTILINE)
    return "\n".join(
        whole.sub(lambda found: found[0].replace("|", _BAR), line) if "|" in line else line
        for line in text.split("\n")
    )


def _lower_headings(tokens: list[Token]) -> None:
    """A page has one first-level heading, its title. Themes list only what comes under that."""
    if tokens and tokens[0].tag == "h1":
        tokens[0].tag, words = "h2", tokens[1].children or []
        if not tokens[0].attrs and all(word.type in _IN_A_TITLE for word in words):
            tokens[0].meta["title"] = "".join(word.content for word in words).strip()
        tokens = tokens[3:]
    headings = [token for token in tokens if token.type == "heading_open"]
    if any(heading.tag == "h1" for heading in headings):
        for heading in headings:
            heading.tag = f"h{min(int(heading.tag[1]) + 1, 6)}"


class Uncommented(NamedTuple):
    text: str
    lines: list[int]  # where each of its lines was typed, counted from 0


def uncommented(text: str) -> Uncommented:
    """Front matter and `<!-- comments -->` are the author's own, and readers never get them.

    A comment that has its lines to itself takes them with it, and so splits no paragraph.
    """
    kept, lines = [""], [0]
    done = line = 0
    for start, end in [*_comments(text), (len(text), len(text))]:
        first, *others = text[done:start].split("\n")
        kept[-1] += first
        kept += others
        lines += range(line + 1, line + 1 + len(others))
        line += text.count("\n", done, end)
        done = end
        if not kept[-1].strip() and (rest := re.compile(r" *\n").match(text, end)):
            kept[-1], done, line = "", rest.end(), line + 1
        if not kept[-1].strip():
            lines[-1] = line
    return Uncommented("\n".join(kept), lines)


def _comments(text: str) -> list[tuple[int, int]]:
    front = re.match(_FRONT_MATTER, text)
    found, at = ([(0, len(front[0].rstrip()))], front.end()) if front else ([], 0)
    if "<!--" not in text:
        return found
    starts = [0, *(line.end() for line in re.finditer("\n", text)), len(text)]
    fenced = [(starts[fence.map[0]], starts[fence.map[1]]) for fence in fences(text) if fence.map]
    for code_start, code_end in [*fenced, (len(text), len(text))]:
        while mark := _COMMENT.search(text, at, max(at, code_start)):
            at = mark.end()
            if mark["comment"]:
                if (end := text.find("-->", mark.start() + 2)) < 0:
                    return found
                found.append((mark.start(), at := end + 3))
        if at <= code_start:  # or else the fence began inside a comment
            at = code_end
    return found


def fences(text: str) -> list[Token]:
    tokens: list[Token] = []
    _PARSER.block.parse(text.replace("\r\n", "\n"), _PARSER, {"has_comments": True}, tokens)
    return [token for token in tokens if token.type == "fence"]
