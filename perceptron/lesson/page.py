"""Reads `page`: a list of blocks, or a Markdown file with blocks in `perceptron` fences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from perceptron import limits
from perceptron.blocks import BLOCKS, Block
from perceptron.blocks.text import Text
from perceptron.faults import Fault, Key, Refusal, SpecError, quoted, suggestion
from perceptron.render.prose import FENCE
from perceptron.spec.files import beside
from perceptron.spec.source import Source, parse, read_text


@dataclass(frozen=True)
class Passage:
    markdown: str
    file: Path
    line: int


@dataclass(frozen=True)
class Placed:
    block: Block
    source: Source
    key: Key


Item = Passage | Placed | Fault
"""A fault takes its item's place, so that one reading finds them all."""


def read_page(page: Any, source: Source, root: Path | None) -> tuple[list[Item], Path | None]:
    """The page's items, and its Markdown file if it has one."""
    file = None
    with source.locating("page"):
        if isinstance(page, str) and page.strip().casefold() not in BLOCKS:
            if not page.strip().casefold().endswith((".md", ".markdown")):
                cause = f"`page` is a list of blocks or a .md file, not {quoted(page)}."
                raise SpecError((), f"{cause} For prose alone, write `- text: …`.")
            file = beside(source.file, page.strip(), (), root)
        items = list(_markdown(file) if file else _blocks(page, source, ("page",)))
        limits.BLOCKS.check(len(items), ())
    return items, file


def _blocks(tree: Any, source: Source, key: Key) -> Iterator[Item]:
    if isinstance(tree, list):
        for index, item in enumerate(tree):
            yield from _blocks(item, source, (*key, index))
        return
    for name, options in (tree if isinstance(tree, dict) else {tree: {}}).items():
        kind, at = BLOCKS.get(name.strip().casefold()), (*key, name)
        if kind is None:
            hint = suggestion(name, BLOCKS)
            if isinstance(tree, dict) and name != next(iter(tree)):
                hint = "If it is an option of the block above, indent it further."
            yield source.fault(at, f"Unknown block {quoted(name)}. {hint}")
        elif kind is Text and isinstance(options, str):
            yield Passage(options, source.file, source.text_line(at))
        elif kind is Text:
            yield source.fault(at, "`text` takes prose. Write `text: |` with the prose below it.")
        else:
            try:
                yield Placed(kind.read(source, options, *at), source, at)
            except Refusal as refusal:
                yield from refusal.faults


def _markdown(file: Path) -> Iterator[Item]:
    text = re.sub(r"\A(\s*)# ", r"\1## ", read_text(file))  # the spec's title is the heading
    start, line = 0, 1
    for fence in FENCE.finditer(text):
        if fence["info"].strip().casefold() != "perceptron":
            continue
        yield Passage(text[start : fence.start()], file, line)
        line += text.count("\n", start, fence.start())
        try:
            source = parse(fence["code"], file, line + 1)
            yield from _blocks(source.tree, source, ())
        except Refusal as refusal:
            yield from refusal.faults
        start, line = fence.end(), line + fence[0].count("\n")
    yield Passage(text[start:], file, line)
