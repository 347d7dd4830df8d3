"""Reads `page`: a list of blocks, or a Markdown file with blocks in `perceptron` fences."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from perceptron import limits
from perceptron.faults import Fault, Key, Refusal, SpecError, quoted, suggestion
from perceptron.lesson.blocks import BLOCKS, Block
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.exercise import Exercise
from perceptron.lesson.blocks.assessment.prose import ON_THE_WEB, Prose
from perceptron.lesson.blocks.assessment.question import Question
from perceptron.lesson.blocks.block import Fold, Text
from perceptron.lesson.blocks.model.table import Table
from perceptron.lesson.blocks.practice import BLOCKS as LIVE_BLOCKS
from perceptron.lesson.blocks.practice.explore import Explore
from perceptron.lesson.blocks.training.replay import Replay
from perceptron.lesson.blocks.training.steps import Steps
from perceptron.lesson.page.links import PICTURES
from perceptron.lesson.page.uncommented_source import holds_blocks
from perceptron.lesson.prose.writer import is_plain
from perceptron.read.spec.files import DISK, Reader, beside
from perceptron.read.spec.source import Source, folded_key, parse

if TYPE_CHECKING:
    from markdown_it.token import Token

    from perceptron.lesson.prose.document import Document


@dataclass(frozen=True)
class Typed:
    """Prose that is not parsed. Unless all of a page's is plain, each becomes a `Passage`."""

    markdown: str
    line: int


@dataclass(frozen=True)
class Passage:
    """Parsed prose, up to the next block. It may end inside a list or a box."""

    tokens: list["Token"]
    file: Path


@dataclass(frozen=True)
class Placed:
    """A block, and where it was typed."""

    block: Block
    source: Source
    key: Key


class FoldEnd:
    """Follows the blocks that a `fold` holds."""


Item = Typed | Passage | Placed | FoldEnd | Fault
"""A fault takes its item's place, so that one reading finds them all."""


def read_page(
    page: Any, source: Source, root: Path | None, reader: Reader = DISK
) -> tuple[list[Item], Path | None]:
    """The page's items, and its Markdown file if it has one."""
    with source.locating("page"):
        if not isinstance(page, str) or page.strip().casefold() in BLOCKS:
            items = _with_questions_read(_blocks(page, source, ("page",)), root, reader)
            if all(is_plain(item.markdown) for item in items if isinstance(item, Typed)):
                return items, None
            return _parsed(items, _document(source.file)), None
        if not page.strip().casefold().endswith((".md", ".markdown")):
            cause = f"`page` is a list of blocks or a .md file, not {quoted(page)}."
            raise SpecError((), f"{cause} For prose alone, write `- text: …`.")
        document = _document(file := beside(source.file, page.strip(), (), root, reader))
        found = _markdown(document.blocks(reader.read_text(file), 1), file)
        return _parsed(_with_questions_read(found, root, reader), document), file


def read_prose(typed: Any, source: Source, key: Key, root: Path | None, reader: Reader) -> Prose:
    """A small page inside a question, or the instructions above one."""
    if not typed:
        return Prose()
    file, line, document = source.file, source.text_line(key), _document(source.file)
    with source.locating(*key):
        if isinstance(typed, str):
            found = _markdown(document.blocks(typed, line), file)
        else:
            found = _blocks(typed, source, key)
        pieces: list[Any] = []
        for item in _parsed(_within_limit(found), document):
            if isinstance(item, Fault):
                raise Refusal(item)
            if isinstance(item, Passage):
                pieces.append(item.tokens)
            elif isinstance(item, Placed):
                if isinstance(item.block, (Assessment, Fold, *LIVE_BLOCKS)):
                    cause = f"`{item.block.name()}` cannot go inside `{key[-1]}`."
                    raise Refusal(item.source.fault(item.key, cause))
                pieces.append((item.block, item.source, item.key))
        tokens = (token for piece in pieces if isinstance(piece, list) for token in piece)
        spans = (span for token in tokens for span in token.children or ())
        names = (str(span.attrs["src"]) for span in spans if span.type == "image")
        own = [name for name in names if not ON_THE_WEB.match(name)]
        return Prose(pieces, file, line, {name: _picture(file, name, root, reader) for name in own})


def _picture(prose: Path, typed: str, root: Path | None, reader: Reader) -> str:
    """As a data URL, so that a sheet or a quiz is whole in one file."""
    file = beside(prose, unquote(typed), (), root, reader)
    if (suffix := file.suffix.lower()) not in PICTURES:
        raise SpecError((), f"{quoted(typed)} is not a picture ({', '.join(PICTURES)}).")
    limits.QUESTION_PICTURE.check(len(content := reader.read_bytes(file)), (), "Make it smaller.")
    kind = {".jpg": "jpeg", ".svg": "svg+xml"}.get(suffix, suffix[1:])
    return f"data:image/{kind};base64,{b64encode(content).decode()}"


def titled(items: list[Item], title: str | None) -> tuple[str | None, list[Item]]:
    """A page's first line, as `# Title`, stands in for the spec's title and never repeats it."""
    first = items[0] if items else None
    if not (isinstance(first, Passage) and first.tokens):
        return title, items
    heading = first.tokens[0].meta.get("title")
    if not heading or heading.casefold() != (title or heading).casefold():
        return title, items
    return title or heading, [replace(first, tokens=first.tokens[3:]), *items[1:]]


def _document(file: Path) -> "Document":
    from perceptron.lesson.prose.document import Document  # a plain page never loads the parser

    return Document(file)


def _within_limit(found: Iterator[Item]) -> list[Item]:
    items = list(islice(found, limits.BLOCKS.most + 1))
    limits.BLOCKS.check(len(items), (), "Split the lesson.")
    return items


def _with_questions_read(found: Iterator[Item], root: Path | None, reader: Reader) -> list[Item]:
    """No question's statement, and no exercise, may give away another question of its page."""

    def read(item: Item) -> Iterable[Item]:
        if not (isinstance(item, Placed) and isinstance(block := item.block, Question)):
            return [item]
        try:
            ask, solution = (
                read_prose(getattr(block, name), item.source, (*item.key, name), root, reader)
                for name in ("ask", "solution")
            )
        except Refusal as refusal:
            return refusal.faults
        return [replace(item, block=block.with_prose(ask, solution))]

    items = [each for item in _within_limit(found) for each in read(item)]
    asking, above = [at.block for at in placed(items) if isinstance(at.block, Assessment)], None
    for index, item in enumerate(items):
        if isinstance(item, Placed) and isinstance(item.block, Assessment):
            items[index] = item = replace(item, block=item.block.among(asking, above))
        if isinstance(item, Placed | FoldEnd):
            above = getattr(item, "block", None)
    return items


def placed(items: Iterable[Item]) -> list[Placed]:
    return [item for item in items if isinstance(item, Placed)]


def amounts(block: Block, frames: Callable[[Explore], int]) -> Iterator[tuple[limits.Limit, int]]:
    """What a block counts for, against the limits on a whole page."""
    match block:
        case Explore():
            yield limits.PAGE_RUNS if block.retrains else limits.PAGE_FRAMES, frames(block)
        case Replay():
            yield limits.PAGE_REPLAYS, 1
        case Steps():
            yield limits.PAGE_WORKED_STEPS, len(block.step) or block.worked
            yield limits.PAGE_ROWS, block.most_rows
        case Table():
            yield limits.PAGE_ROWS, block.limit
        case Exercise():
            yield limits.PAGE_QUESTIONS, min(block.count or len(block.ask), limits.QUESTIONS.most)


def _parsed(items: list[Item], document: "Document") -> list[Item]:
    items = [
        Passage(document.blocks(item.markdown, item.line), document.file)
        if isinstance(item, Typed)
        else item
        for item in items
    ]
    footnotes = document.finish([item.tokens for item in items if isinstance(item, Passage)])
    return [*items, Passage(footnotes, document.file)]


def _blocks(tree: Any, source: Source, key: Key) -> Iterator[Item]:
    if isinstance(tree, list):
        for index, item in enumerate(tree):
            yield from _blocks(item, source, (*key, index))
        return
    for name, options in (tree if isinstance(tree, dict) else {tree: {}}).items():
        kind, at = BLOCKS.get(folded_key(name)), (*key, name)
        if kind is None:
            hint = suggestion(name, BLOCKS)
            if isinstance(tree, dict) and name != next(iter(tree)):
                hint = "If it is an option of the block above, indent it further."
            yield source.fault(at, f"Unknown block {quoted(name)}. {hint}")
        elif kind is Text:
            yield _typed(options, source, at)
        else:
            try:
                block = kind.read(source, options, *at)
            except Refusal as refusal:
                yield from refusal.faults
                continue
            yield Placed(block, source, at)
            if isinstance(block, Fold):
                yield from _folded(block, source, at)


def _folded(fold: Fold, source: Source, key: Key) -> Iterator[Item]:
    for item in _blocks(fold.blocks, source, (*key, "blocks")):
        yield replace(item, block=fold.around(item.block)) if isinstance(item, Placed) else item
    yield FoldEnd()


def _typed(prose: Any, source: Source, key: Key) -> Typed | Fault:
    if isinstance(prose, dict) and list(prose) == [Text.shorthand]:
        prose, key = prose[Text.shorthand], (*key, Text.shorthand)
    if prose and isinstance(prose, str):
        return Typed(prose, source.text_line(key))
    cause = "`text` takes prose, and a # outside quotes starts a comment."
    return source.fault(key, f"{cause} Write `text: |` with the prose indented below it.")


def _markdown(tokens: list["Token"], file: Path) -> Iterator[Item]:
    for are_fences, run in groupby(tokens, holds_blocks):
        if not are_fences:
            yield Passage(list(run), file)
            continue
        for fence in run:
            try:
                source = parse(fence.content, file, fence.meta["lines"][0] + 1)
                yield from _blocks(source.tree, source, ())
            except Refusal as refusal:
                yield from refusal.faults
