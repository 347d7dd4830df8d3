"""Tells whether a question is still the one that a student answered, and gives no answer away.

A checksum has two halves: one of all that the student read, and one that leaves out the teacher's
prose. If the first holds, a key may have been corrected. If the second does, a typo may have been.
Handed-in files hold these, so a change here needs a new format of file.
"""

import json
import re
from collections.abc import Iterable
from hashlib import sha256

from markupsafe import Markup

from perceptron.lesson.explain.markup import tag
from perceptron.lesson.questions.question import Question
from perceptron.read.spec.schema import Spec

PATTERN = "[0-9a-f]{8}-[0-9a-f]{8}"
_EXPERIMENT = {"inputs", "features", "model", "data", "train", "cases", "compare"}
_NOT_PROSE = re.compile(r"<math.*?</math>|<img[^>]*>|[-−]?\d+", re.DOTALL)


def checksum(question: Question, givens: str = "") -> str:
    blanks = [[each.label, *getattr(each, "choices", ())] for each in question.blanks]
    statement = essence = _without_looks(question.as_released or question.statement)
    # Only its words tell what a literal is the answer to.
    if question.source or question.is_open:
        essence = " ".join([question.source, *_NOT_PROSE.findall(statement)])
    return "-".join(_hash([_without_looks(givens), each, blanks]) for each in (statement, essence))


def of_givens(givens: str) -> str:
    """A page states them once for several questions, so there they have their own checksum."""
    return _hash(_without_looks(givens))


def in_place_of_givens(spec: Spec) -> Markup:
    """Where they are too many to state, this unseen element changes when the spec's do."""
    settings = spec.model_dump(include=_EXPERIMENT, exclude_defaults=True, warnings=False)
    return tag("data", value=_hash(json.dumps(settings, default=str)), hidden=True)


def combined(checksums: Iterable[str], terms: str) -> str:
    """Of a whole paper, and the terms on which its variants are drawn."""
    halves = zip(*(each.split("-") for each in checksums), strict=True)
    return "-".join(_hash([*half, terms]) for half in halves)


def agree(one: str, other: str) -> bool:
    return one[:8] == other[:8] or one[-8:] == other[-8:]


def _without_looks(html: str) -> str:
    bare = re.sub(r"<(?!img|data)([\w-]+)[^>]*>", r"<\1>", str(html))
    return " ".join(re.sub("</?(span|mrow|div)>", "", bare).split())


def _hash(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()[:8]
