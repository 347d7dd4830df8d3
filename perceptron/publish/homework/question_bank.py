"""What Moodle's files and Canvas's have in common."""

import re
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from hashlib import sha256
from typing import NamedTuple

from markupsafe import Markup

from perceptron.engine.arrays import Number
from perceptron.language import tr
from perceptron.lesson.blocks.assessment.assessment import picture
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.figures import svg
from perceptron.lesson.questions.layout import laid_out
from perceptron.lesson.questions.question import NumberPart, Question, Single, passes_for, singles
from perceptron.publish.homework.sheets import Problem, Sheet

_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Neither platform has our stylesheet, so what a class did is written into the element.
_INLINE = {
    r"</?pc-[\w-]+[^<>]*>": "",
    r"<table\b[^<>]*>": '<table style="border-collapse: collapse; margin: 0.5em 0">',
    r"<(t[dh])\b[^<>]*>": r'<\1 style="border: 1px solid #999; padding: 0.1em 0.6em">',
    r'<div class="pc-rows">': '<div style="display: flex; flex-wrap: wrap; gap: 1em">',
    r'<div class="pc-lines"[^<>]*>': (
        '<div style="display: grid; grid-template-columns: auto 1fr; align-items: baseline">'
    ),
    r'<span class="pc-matrix">': (
        '<span style="display: inline-block; vertical-align: middle; padding: 0 0.4em; '
        'border-left: 2px solid; border-right: 2px solid">'
    ),
}
_PICTURE = re.compile(
    r'<svg role="img" aria-label="(?P<alt>[^"]*)".*?</svg>'
    r'|(?<= src=")data:image/(?P<kind>\w+)[^,]*,(?P<data>[^"]*)',
    re.DOTALL,
)


class Blank(NamedTuple):
    part: Single
    slips: list[tuple[Single, str]]  # wrong answers, each with its hint


def blanks(question: Question) -> list[Blank]:
    """A quiz judges each blank by itself, so a slip is named only where it first goes wrong.

    There are none where many answers are right, since a quiz must leave those to a person.
    """
    if question.is_open or question.conditions:
        return []
    found = [Blank(part, []) for part in question.blanks]
    for hint, parts in question.find_slips():
        for blank, answer in zip(found, singles(parts), strict=True):
            if not passes_for(answer, blank.part):
                if not any(passes_for(answer, known) for known, _ in blank.slips):
                    blank.slips.append((answer, hint))
                break
    return found


def decimal(number: Number) -> Decimal:
    """Without the noise in a float's last digits."""
    return Decimal(f"{float(number) + 0:.13g}")


def accepted(part: NumberPart) -> list[tuple[Decimal, Decimal]]:
    """Numbers, each with its tolerance, that together cover what is right. The key is first."""
    value, tolerance = decimal(part.value), decimal(part.tolerance)
    if not part.roundings:
        return [(value, tolerance)]
    first, *finer = part.roundings
    beyond = [each for each in finer if abs(each - value) > tolerance and each != first]
    return [(first, Decimal(0)), (value, tolerance), *((each, Decimal(0)) for each in beyond)]


def statement(problem: Problem) -> Content:
    """All that stands above the blanks."""
    question = problem.question
    unknowns = laid_out(question, lambda *_: "…") if question.conditions else None
    return problem.givens, question.statement, picture(question, "figure"), unknowns


def feedback(question: Question) -> Content:
    return question.rubric and tag("p", question.rubric), question.solution


def variant_name(number: int, index: int) -> str:
    return tr("Question {number}, variant {index}", number=number, index=index)


def instructions(sheets: Sequence[Sheet]) -> Markup:
    """For the head of a quiz. Any that hold a sheet's own numbers go with its questions instead."""
    first, *others = {sheet.instructions for sheet in sheets}
    return Markup() if others else first


def variants(sheets: Sequence[Sheet]) -> list[list[Problem]]:
    """For each question, its different forms."""
    has_head = bool(instructions(sheets))
    found: list[dict[str, Problem]] = [{} for _ in sheets[0].problems]
    for sheet in sheets:
        for forms, it in zip(found, sheet.problems, strict=True):
            problem = it if has_head else replace(it, givens=sheet.instructions + it.givens)
            forms[problem.text] = problem
    return [list(each.values()) for each in found]


def unstyled(content: Content) -> str:
    text = str(html(content))
    for pattern, replacement in _INLINE.items():
        text = re.sub(pattern, replacement, text)
    return text


def with_files(text: str, folder: str) -> tuple[str, dict[str, bytes]]:
    """Neither platform keeps a picture that is inside the text, so each is a file in `folder`."""
    files = {}

    def linked(found: re.Match[str]) -> str:
        content = b64decode(found["data"]) if found["kind"] else svg.lifted(found[0]).encode()
        name = f"picture-{sha256(content).hexdigest()[:12]}.{found['kind'] or 'svg'}"
        files[name] = content
        if found["kind"]:
            return f"{folder}/{name}"
        return f'<img src="{folder}/{name}" alt="{found["alt"]}" width="420">'

    return _PICTURE.sub(linked, text), files


def cdata(text: str) -> Markup:
    """In place of entities, between two of which Moodle's importer would drop a space."""
    return Markup(f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>")


def xml_file(root: str) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub(" ", root)}\n'.encode()
