"""YAML as plain text, lists and mappings, with the line of every value."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any

import yaml

from perceptron import limits
from perceptron.faults import Fault, Key, Refusal, SpecError, quoted

_QUOTE_IT = 'Put quotes round text that is a bare sign, starts with one or holds ": ".'
_QUOTE_VALUE = "Put quotes round text that starts with {{, or write it below `text: |`."


@dataclass(frozen=True)
class Source:
    """A YAML document. Every scalar is the text that was typed; the schema gives it a meaning."""

    file: Path
    text: str
    tree: Any
    lines: dict[Key, int]

    def line(self, key: Key) -> int:
        """The line of a key, or of the nearest key above it that was written."""
        found: Key = ()
        for part in key:  # A shorthand leaves out a key on the way, as `data: [[…]]` does.
            deeper = (*found, folded_key(part) if isinstance(part, str) else part)
            found = deeper if deeper in self.lines else found
        return self.lines[found]

    def text_line(self, key: Key) -> int:
        """The line on which a value's text begins, which for `|` and `>` is below its key."""
        return self.line((*key, _TEXT))

    def fault(self, key: Key, cause: str) -> Fault:
        return Fault(self.file, self.line(key), cause)

    @contextmanager
    def locating(self, *under: str | int) -> Iterator[None]:
        """Give a line to whatever goes wrong inside, its key counted from `under`."""
        try:
            yield
        except SpecError as error:
            raise Refusal(self.fault((*under, *error.key), error.cause)) from None


def read_text(file: Path) -> str:
    """A spec or a Markdown file."""
    try:
        if excess := limits.SPEC_BYTES.excess(file.stat().st_size):
            raise Refusal(Fault(file, 1, excess))
        return decoded(file.read_bytes(), file)
    except OSError as error:
        raise Refusal(Fault(file, 1, f"Cannot read this file: {error.strerror}.")) from None


def decoded(content: bytes, file: Path) -> str:
    try:
        return TextIOWrapper(BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Refusal(Fault(file, line, "This is not UTF-8 text. Save it as UTF-8.")) from None


def parse(text: str, file: Path, first_line: int = 1) -> Source:
    """Read YAML that starts on `first_line` of `file`."""
    reader = _Reader(text, file, first_line)
    try:
        return Source(file, text, reader.document(), reader.lines)
    except yaml.MarkedYAMLError as error:
        raise Refusal(_syntax_fault(error, text, file, first_line)) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.partition(chr(error.character))[0].count("\n")
        raise Refusal(Fault(file, line, "This line holds a control character.")) from None


def _syntax_fault(error: yaml.MarkedYAMLError, text: str, file: Path, first_line: int) -> Fault:
    """From the parser's complaint to the slip that most likely caused it."""
    problem, context = error.problem or "", error.context or ""
    unclosed = "flow" in context or "quoted scalar" in context
    wants_colon = "simple key" in context
    mark = error.context_mark if unclosed or wants_colon else error.problem_mark
    lines = text.split("\n")
    index = min(mark.line if mark else 0, len(lines) - 1)
    line, above = lines[index], lines[max(index - 1, 0)]
    if "\t" in line[: len(line) - len(line.lstrip())]:
        fix = "Indent with spaces, not tabs."
    elif "\N{NO-BREAK SPACE}" in above + line:
        fix = "There is a no-break space here or just above. Type an ordinary space in its place."
    elif line.startswith("```"):
        fix = "Remove the ``` lines that came with the pasted text."
    elif "nesting depth" in problem:
        fix = f"It is past the limit of {limits.NESTING.most} {limits.NESTING.of}."
    elif "escape" in problem:
        fix = "Use single quotes round text that holds a backslash."
    elif "mapping values" in problem and line.count(": ") > 1:
        fix = 'Put quotes round text that holds ": ".'
    elif "'-' indicator" in problem or (wants_colon and above.lstrip().startswith("- ")):
        fix = "Start each item of a list with a dash, and indent an item's options further."
    elif unclosed:
        fix = f"Check that every bracket and quote is closed. {_QUOTE_IT}"
    else:
        fix = f"Check the indentation and the space after each colon. {_QUOTE_IT}"
    return Fault(file, first_line + index, f"This is not valid YAML ({problem}). {fix}")


_TEXT = -1  # ends the key under which `lines` holds the first line of a `|` or `>` block
# In double quotes YAML reads the start of \times, \frac or \beta as a control character.
_EATEN_COMMAND = re.compile(
    r"(?<!\\)(?:\\\\)*(\\(?:[abefv][a-z]+|(?:times|theta|text[a-z]*|tanh?|tau|top?|tfrac|tilde|"
    r"rho|right[a-z]*|rangle|ne[qg]?|nabla|not|nu)(?![a-z]|\.[a-z])))"
)
_DECIMAL_COMMA = re.compile(r"(?<![^\s,])([-+−]?\d+),(\d+)(?![^\s,])")
_COMMENT = re.compile(r"(?:\n[ \t]*|[ \t]*)#.*")
_NUMBER_SIGN = re.compile(r" #\d\S*")


def folded_key(key: str) -> str:
    """`Learn bias` and `learn-bias` are both `learn_bias`."""
    return key.strip().casefold().replace("-", "_").replace(" ", "_")


def without_comments(text: str) -> str:
    """A spec as readers get it: laid out as it was typed, and with any # inside a value."""

    def between_values(start: int, end: int) -> str:
        is_new_line = text[start - 1 : start] == "\n"  # A comment here goes with its whole line.
        return _COMMENT.sub("", text[start - is_new_line : end])[is_new_line:]

    kept, done = [], 0
    for token in yaml.scan(text, yaml.CBaseLoader):
        if isinstance(token, yaml.ScalarToken) and token.start_mark and token.end_mark:
            start, end = token.start_mark.index, token.end_mark.index
            value = text[start:end]
            if token.style in ("|", ">"):  # its first line may end in a comment
                header, newline, body = value.partition("\n")
                value = _COMMENT.sub("", header) + newline + body
            kept += [between_values(done, start), value]
            done = end
    return "".join([*kept, between_values(done, len(text))]).lstrip("\n")


class _Reader:
    """Builds from parser events, so that depth and aliases are refused before they cost time."""

    def __init__(self, text: str, file: Path, first_line: int) -> None:
        self.text, self.file, self.first_line = text, file, first_line
        self.events: Iterator[Any] = yaml.parse(text, yaml.CBaseLoader)
        self.lines: dict[Key, int] = {(): first_line}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.size = self.characters = 0

    def document(self) -> Any:
        starts = (event for event in self.events if isinstance(event, yaml.NodeEvent))
        tree: Any = next((it for event in starts if (it := self.value(event, ())) != ""), {})
        if second := next((event for event in starts if self.value(event, ()) != ""), None):
            raise self.refusal(second, "A second YAML document starts here. Split the file.")
        return tree

    def value(self, event: Any, key: Key) -> Any:
        self.lines.setdefault(key, self.line(event))
        size, characters = self.size, self.characters
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refusal(event, f"*{event.anchor} refers to nothing. {_QUOTE_IT}")
            value, more, longer = self.anchors[event.anchor]
            self.size, self.characters = size + more, characters + longer
        elif event.tag:
            raise self.refusal(event, f"YAML reads the ! here as a tag. {_QUOTE_IT}")
        else:
            self.size += 1
            value = self.node(event, key)
            if event.anchor:
                self.anchors[event.anchor] = value, self.size - size, self.characters - characters
        if excess := limits.VALUES.excess(self.size) or limits.CHARACTERS.excess(self.characters):
            raise self.refusal(event, excess)
        return value

    def node(self, event: Any, key: Key) -> Any:
        if isinstance(event, yaml.ScalarEvent):
            return self.scalar(event, key)
        if excess := limits.NESTING.excess(len(key) + 1):
            raise self.refusal(event, excess)
        if isinstance(event, yaml.MappingStartEvent):
            return self.mapping(key)
        items, scalars = [], []
        for index, item in enumerate(self.children()):
            items.append(self.value(item, (*key, index)))
            scalars += [item] * (isinstance(item, yaml.ScalarEvent) and not item.style)
        if event.flow_style and len(scalars) > 1:
            self.check_commas(scalars)
        return items

    def check_commas(self, scalars: list[Any]) -> None:
        """[0,5, 1,5] is two numbers, since only some commas have a space. [0,5,1,5] is four."""
        typed = self.text[scalars[0].start_mark.index : scalars[-1].end_mark.index]
        if not (pairs := list(_DECIMAL_COMMA.finditer(typed))):
            return
        bare = re.sub(r"#.*|\"[^\"]*\"|'[^']*'", "", typed)
        is_spaced = re.search(r", +\S", bare) and not re.search(r"\d\.\d|\d,\d+,\d", bare)
        starts = {each.start_mark.index - scalars[0].start_mark.index: each for each in scalars}
        for pair in pairs:
            if pair.start() in starts and (is_spaced or re.fullmatch(r"0\d+", pair[2])):
                cause = f"{pair[0]} reads as two numbers. Write {pair[1]}.{pair[2]} if it is one,"
                raise self.refusal(starts[pair.start()], f"{cause} or put a space after the comma.")

    def scalar(self, event: Any, key: Key) -> str:
        self.characters += len(event.value)
        if event.style in ("|", ">"):
            self.lines[(*key, _TEXT)] = self.line(event) + 1
        start, end = event.start_mark.index, event.end_mark.index
        if event.style == '"' and (eaten := _EATEN_COMMAND.search(self.text[start:end])):
            cause = f"Double quotes swallow the backslash of {eaten[1]}. Use single quotes."
            raise self.refusal(event, cause)
        cut = not event.style and _NUMBER_SIGN.match(self.text, end)
        if cut and event.value[-1:].isalpha():
            cause = f"YAML takes {quoted(cut[0])} for a comment. Put quotes round text with a #."
            raise self.refusal(event, cause)
        return str(event.value)

    def mapping(self, key: Key) -> dict[str, Any]:
        merged, pairs = dict[str, Any](), dict[str, Any]()
        for event in self.children():
            name, following = self.name(event)
            if name in pairs:
                raise self.refusal(event, f"The key {quoted(name)} is repeated. Keep one.")
            place = (*key, folded_key(name))
            self.lines[place] = self.line(event)
            value = self.value(following, place)
            if name == "<<" and isinstance(value, dict):
                merged |= value
            else:
                pairs[name] = value
        return merged | pairs

    def name(self, event: Any) -> tuple[str, Any]:
        """A key, and the event with which its value starts."""
        if isinstance(event, yaml.MappingStartEvent):
            raise self.refusal(event, _QUOTE_VALUE)
        if not isinstance(event, yaml.ScalarEvent):
            raise self.refusal(event, f"A key must be plain text. {_QUOTE_IT}")
        name, following = self.scalar(event, ()).strip(), next(self.events)
        if ":" in self.text[event.end_mark.index : following.end_mark.index]:  # type: ignore[union-attr]
            return name, following
        fix = "Put quotes round text that holds a comma."
        if not name:
            raise self.refusal(event, 'YAML reads a bare ? as the start of a key. Write "?".')
        if name.isdecimal():
            fix = "A decimal comma splits a number in two: write 0.5, not 0,5."
        elif ":" in name:
            fix = "Put a space after the colon."
        raise self.refusal(event, f"{quoted(name)} stands alone. {fix}")

    def children(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def line(self, event: Any) -> int:
        return self.first_line + int(event.start_mark.line)

    def refusal(self, event: Any, cause: str) -> Refusal:
        return Refusal(Fault(self.file, self.line(event), cause))
