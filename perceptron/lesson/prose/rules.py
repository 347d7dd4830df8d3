"""What MkDocs' authors type and CommonMark lacks, as rules for markdown-it."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from markdown_it import MarkdownIt, helpers, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from perceptron.lesson.prose.delimiters import CODE_SPAN, MATHS, UNCLOSED, VALUE, formula
from perceptron.lesson.prose.formulas_and_values import LOOK_BACK
from perceptron.lesson.prose.writer import Box

_BOX = re.compile(
    r"(?P<marker>!!!|\?\?\?\+?) ?"
    r"(?P<kind>[\w-]+(?: +[\w-]+)*(?= +[\"“])|[\w-]+(?: inline(?: end)?)?)?"
    r" *(?:[\"“](?P<quoted>.*)[\"”]|(?P<unquoted>.*))"
)
_UNSPACED_HEADING = re.compile(r"(#{2,6}(?=[^#\s])|#(?=[^#\s\d]))(.*)")
_ABBREVIATION = re.compile(r"\*\[([^\]]+)\] ?: *(.*)")
_ENDS = ["paragraph", "reference", "blockquote"]
_TAKE_ATTRIBUTES = ("image", "code_inline", "link_open", "em_open", "strong_open")
_MATHS_OR_CODE = re.compile(rf"{MATHS}|{CODE_SPAN}|\\.", re.MULTILINE)
_FILE_NAME = re.compile(
    r"(?:[^()\n\"<]|\([^()\n]{0,100}\)){1,500}?\.[A-Za-z]\w{0,7}(?:#[\w-]*)?(?= *(?:[)\"']|$))",
    re.MULTILINE,
)
_SAFE_ATTRIBUTES = "width|height|align|title|lang|loading|target|download"  # none runs or fetches
_ATTRIBUTE = (
    r"#(?P<id>[-\w]+)|\.(?P<class>[^\W\d][-\w]*)"
    rf"|(?P<name>{_SAFE_ATTRIBUTES})=(?P<value>\"[-\w %.,]*\"|'[-\w %.,]*'|[-\w%.]+)"
)
_LIST = r"\{:? *(?:(?:" + re.sub(r"\?P<\w+>", "?:", _ATTRIBUTE) + r") *){1,20}+\}"
_INSERT = re.compile(rf"{VALUE}|{MATHS}|{UNCLOSED}|(?P<attributes>{_LIST})", re.MULTILINE)


def rules(parser: MarkdownIt) -> None:
    block, inline = parser.block.ruler, parser.inline.ruler
    block.before("table", "narrow_item", _narrow_item)
    block.before("code", "indented_fence", _indented_fence)
    block.before("fence", "comment", _comment, {"alt": ["paragraph"]})
    block.before("fence", "box", _box, {"alt": [*_ENDS, "list"]})
    block.before("fence", "abbreviation", _abbreviation, {"alt": _ENDS})
    block.after("heading", "unspaced_heading", _unspaced_heading, {"alt": _ENDS})
    block.before("lheading", "long_formulas", _long_formulas)
    inline.before("escape", "insert", _located(_insert))
    inline.at("emphasis", _emphasis)
    for name in ("link", "image", "autolink"):
        inline.at(name, _located(getattr(rules_inline, name)))
    lenient: Any = SimpleNamespace(**vars(helpers) | {"parseLinkDestination": _destination})
    parser.helpers = lenient


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def _push_inline(state: StateBlock, text: str, line: int) -> None:
    token = state.push("inline", "", 0)
    token.content, token.map = text, [line, line + 1]


def _first_outdented(state: StateBlock, start: int, end: int, indent: int) -> int:
    outdented = (n for n in range(start, end) if state.sCount[n] < indent and not state.isEmpty(n))
    return next(outdented, end)


def _box(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`!!! note "Title"`, or `???` for one that folds, with its contents indented below it."""
    found = _BOX.fullmatch(_text_of(state, line))
    if not found or not (found["kind"] or found["quoted"]) or state.is_code_block(line):
        return False
    end = _first_outdented(state, line + 1, end, state.sCount[line] + 2)
    indents = [state.sCount[n] for n in range(line + 1, end) if not state.isEmpty(n)]
    if found["unquoted"] and not indents:  # "??? who knows" is a sentence
        return False
    if silent:
        return True
    kind, marker = " ".join((found["kind"] or "note").lower().split()), found["marker"]
    unquoted = found["unquoted"] or kind.split()[0].capitalize()
    box = Box(kind, folds=marker != "!!!", is_open=marker.endswith("+"))
    state.push("box_open", "", 1).meta = {"box": box}
    _push_inline(state, unquoted if found["quoted"] is None else found["quoted"], line)
    outside = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = min([state.sCount[line] + 4, *indents]), end
    state.md.block.tokenize(state, line + 1, end)
    state.blkIndent, state.lineMax = outside
    state.push("box_close", "", -1).meta = {"box": box}
    state.line = end
    return True


def _unspaced_heading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`#Heading`, though not "#1"."""
    found = _UNSPACED_HEADING.fullmatch(_text_of(state, line))
    if not found or state.is_code_block(line):
        return False
    if not silent:
        name = f"h{len(found[1])}"
        state.push("heading_open", name, 1)
        _push_inline(state, found[2].rstrip("# "), line)
        state.push("heading_close", name, -1)
        state.line = line + 1
    return True


def _abbreviation(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """`*[MLP]: Multilayer perceptron`"""
    found = _ABBREVIATION.fullmatch(_text_of(state, line))
    if found and not silent:
        token = state.push("abbreviation", "", 0)
        token.info, token.content = found.groups()
        state.line = line + 1
    return bool(found)


def _narrow_item(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Two spaces are enough to stay under "1.", as they are under "-". It never matches."""
    item = state.tokens[-1] if state.tokens else None
    if item and item.type == "list_item_open" and item.info:
        below = _first_outdented(state, line + 1, end, state.blkIndent)
        narrow = below < end and state.sCount[below] >= state.blkIndent - len(item.info)
        if narrow and not re.match(r"\d+[.)] ", _text_of(state, below)):
            state.blkIndent = state.sCount[below]  # the list puts it back after the item
    return False


def _indented_fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A fence or a displayed formula is one however far it is indented, and not indented code."""
    if not state.is_code_block(line):
        return False
    outside, state.blkIndent = state.blkIndent, state.sCount[line]
    if _text_of(state, line).startswith(("$$", "\\[", "\\begin{")):
        _long_formulas(state, line, end, silent)
        found = rules_block.paragraph(state, line, end, silent)
    else:
        found = rules_block.fence(state, line, end, silent)
    state.blkIndent = outside
    return found


def _long_formulas(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A formula's line that starts with + or = starts no list or heading. It never matches."""
    enders = state.md.block.ruler.getRules("paragraph")
    at = state.bMarks[line] + state.tShift[line]
    while True:
        for mark in re.compile(r"[$\\`]").finditer(state.src, at, state.eMarks[line]):
            if mark.start() >= at and (found := _MATHS_OR_CODE.match(state.src, mark.start())):
                at = found.end()
        line += 1
        if line >= end or state.isEmpty(line) or state.sCount[line] < state.blkIndent:
            return False
        if at > state.bMarks[line]:
            state.sCount[line] += 4  # so far in, it can only continue the paragraph
        elif any(ends(state, line, end, True) for ends in enders):
            return False
        else:
            at = state.bMarks[line]


def _comment(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Passes over a comment's lines, where a fence may close that was never seen to open."""
    if not (state.env.get("has_comments") and _text_of(state, line).startswith("<!--")):
        return False
    if not silent:
        state.line = next((n + 1 for n in range(line, end) if "-->" in _text_of(state, n)), end)
    return True


def _located(rule: Callable[..., bool]) -> Callable[..., bool]:
    """The rule, with each token told where it began, so that a fault can name its line."""

    def locating(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        matched = rule(state, silent)
        for token in state.tokens[count:]:
            token.meta.setdefault("offset", start)
        return matched

    return locating


def _insert(state: StateInline, silent: bool) -> bool:
    """A value, a formula, or `{ #id .class width="100" }`. Any other list in braces stays text."""
    if not (found := _INSERT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        kind = next((name for name in ("value", "unclosed", "attributes") if found[name]), "maths")
        token = state.push(kind, "", 0)
        token.content, token.block = formula(found) if kind == "maths" else (found[0], False)
        token.meta["before"] = state.src[max(0, state.pos - LOOK_BACK) : state.pos]
    state.pos = found.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """`**` works between punctuation and a letter too, as in **$n$**th and in Chinese."""
    start = state.pos
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    if state.src[start : state.pos] == "**":
        for delimiter in state.delimiters[-2:]:
            delimiter.open = bool(state.src[state.pos : state.pos + 1].strip())
            delimiter.close = bool(state.src[start - 1 : start].strip())
    return True


def _destination(source: str, start: int, end: int) -> Any:
    """A file's name may hold spaces, as `Screenshot (12).png` does."""
    result = helpers.parseLinkDestination(source, start, end)
    if (name := _FILE_NAME.match(source, start, end)) and " " in name[0]:
        result.ok, result.pos, result.str = True, name.end(), name[0]
    return result


def apply_attributes(block: Token, inline: Token) -> None:
    """Give each list in `inline` to what it follows, or, at the very end, to its block."""
    children = [each for each in inline.children or [] if each.type != "text" or each.content]
    opened: list[Token] = []
    previous = None  # the token that opens whatever has just ended
    for token in children:
        if token.type == "attributes":
            if previous and previous.type in _TAKE_ATTRIBUTES:
                _apply(token, previous)
            elif token is children[-1] and previous and _belongs_to_block(block, previous):
                _apply(token, block)
            token.type = "text"
        if token.nesting == 1:
            opened.append(token)
            previous = None
        else:
            previous = opened.pop() if token.nesting else token
    inline.children = children


def _belongs_to_block(block: Token, previous: Token) -> bool:
    if block.type == "paragraph_open":
        return previous.type == "softbreak"
    return block.type in ("heading_open", "th_open", "td_open") and previous.content.endswith(" ")


def _apply(attributes: Token, target: Token) -> None:
    for found in re.finditer(_ATTRIBUTE, attributes.content):
        if found["class"]:
            target.attrJoin("class", found["class"])
        else:
            target.attrSet(found["name"] or "id", found["id"] or found["value"].strip("\"'"))
    attributes.content = ""
