"""A spec and its prose as readers download them: without the author's comments, of either kind."""

import json
import re
from itertools import pairwise
from textwrap import indent
from typing import Any

import yaml

from perceptron.read.spec.source import folded_key, without_comments


def holds_blocks(token: Any) -> bool:
    """Whether a token of Markdown is a `perceptron` fence."""
    return bool(token.type == "fence" and token.info.strip().casefold() == "perceptron")


def spec_for_readers(text: str) -> str:
    text = without_comments(text)
    if "<!--" not in text:
        return text
    from perceptron.lesson.prose.document import uncommented

    scalars = [t for t in yaml.scan(text, yaml.CBaseLoader) if isinstance(t, yaml.ScalarToken)]
    kept, done = [], 0
    for key, value in pairwise(scalars):
        is_prose = folded_key(key.value) in ("text", "markdown") and "<!--" in value.value
        if is_prose and value.start_mark and value.end_mark:
            start, end = value.start_mark.index, value.end_mark.index
            kept += [text[done:start], _retyped(uncommented(value.value).text, text[start:end])]
            done = end
    return "".join([*kept, text[done:]])


def prose_for_readers(text: str) -> str:
    from perceptron.lesson.prose.document import fences, uncommented

    lines = (text := uncommented(text).text).split("\n")
    for fence in reversed(fences(text)):
        if holds_blocks(fence) and fence.map and fence.content.strip():
            first = fence.map[0] + 1
            # What keeps it inside its list or quote: all that leads up to the fence, less bullets.
            margin = re.sub(r"[^>\t]", " ", lines[first - 1].partition(fence.markup)[0])
            blocks = spec_for_readers(fence.content).splitlines()
            count = len(fence.content.removesuffix("\n").split("\n"))
            lines[first : first + count] = [(margin + line).rstrip() for line in blocks]
    return "\n".join(lines)


def _retyped(prose: str, typed: str) -> str:
    """YAML for `prose`, to take the place of the value that was typed."""
    below = re.match(r"[|>].*\n+( +)", typed)
    if below and prose.strip():
        return "|\n" + indent(prose.strip(), below[1]) + "\n"
    # A line break is written by its number, or one before a u would be taken for LaTeX's \nu.
    lines = [json.dumps(line, ensure_ascii=False)[1:-1] for line in (prose or " ").split("\n")]
    return '"' + r"\x0A".join(lines) + '"' + "\n" * typed.endswith("\n")
