"""Columns that name, number or describe single people. They teach nothing, and give people away.

A heading counts only with values that fit it, so that "Student" over yes and no is an input.
"""

import re
from collections.abc import Callable, Sequence

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.read.data.columns.cells import FEW_CATEGORIES, CellColumn
from perceptron.read.data.columns.numerals import numeral
from perceptron.read.data.columns.numeric import holds_numbers
from perceptron.read.data.vocabulary import (
    are_common_names,
    heading_kind,
    heading_words,
    listed,
    words_of,
)

NAMES_OR_CATEGORIES = "either names or categories"
DOUBTS = (NAMES_OR_CATEGORIES, "either ids or quantities", "either row numbers or quantities")
"""What a column may hold when its heading and its cells cannot settle it."""

LIKE_IDS = "quantities that look like ids"
"""Such a column stays an input, and the author is told."""

MAY_BE_NAMES = "categories that may be names"
"""Such a column stays an input, and a private table's site numbers its categories."""

_FEW_VALUES = 4  # so few words are far more often categories than names
_ROWS_OF_A_PERSON = 366  # the most: one a day for a year
_NAMES = ("first", "last", "name")
_CONTACT = re.compile(
    r"[^@\s]+@[^@\s]+\.\w+"
    r"|(?!\W*\d*[.,]\d*\)?$)(?=(?:\D*\d){9})[+(0][\d ()./-]+"  # but not 0.123456789
    r"|(?:\d{3}[-. ]){1,2}\d{4}|\d{4} \d{4}"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d\d?:\d\d"
    r"|\d\d?/(?:19|20)\d\d"
    rf"|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d?,?)(?:[ T:.-].*)?",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"'?(\d{1,40})(?:[.,]00?)?")  # Exports write 1042 as 1042.0, or as '1042.
_CODE = re.compile(r"(?!\d+-\d{1,3}$)[^\W\d_]*[ ._/-]?(?=.*\d{3})[\w./-]+|[a-z]+\.[a-z]+")
_NAME = re.compile(r"[^\W\d_]{2}\D*|[^\W\d_]['’.]\D+")


def names_people(column: CellColumn) -> bool:
    """For a target, which is meant to have few rows to a value: only the plainest signs count."""
    texts = column.texts[:200]
    is_sparse = len(column.texts) > 2 and len(column.rows) <= 6 * len(column.texts)
    is_headed = heading_kind(column.name) in (*_NAMES, "person", "id", "login")
    are_names = is_headed or (are_common_names(texts) and not _is_ordinary(column.name))
    return _mostly(_CONTACT.fullmatch, texts) or (is_sparse and are_names)


def holds_dates(column: CellColumn) -> bool:
    sample = column.texts[:100]
    return 2 * sum(_DATE.fullmatch(text) is not None for text in sample) > len(sample)


def too_varied(column: CellColumn, chosen: bool) -> str:
    """What a text column holds, where that is not categories. A `chosen` one gets more trust."""
    distinct, rows = len(set(map(str.casefold, column.texts))), len(column.rows)
    is_mostly_unique = 2 * distinct > rows and distinct > FEW_CATEGORIES
    if not is_mostly_unique and (chosen or distinct < max(rows, 5)):
        return ""
    sample = column.texts[:100]
    is_prose = sum(len(text.split()) for text in sample) > 3 * len(sample)
    return "free text" if is_prose else "ids or names"


def no_input(column: CellColumn, filled: Array) -> str:
    """What completes "It holds …", or nothing if the column can be an input."""
    if not filled.any():
        return "no values"
    texts = column.texts[:: 1 + len(column.texts) // 200]
    if column.floats is None:
        if holds_dates(column):
            return "dates or times"
        if _mostly(_CONTACT.fullmatch, texts):
            return "contact details"
        is_numeric = len(column.texts) < 200 and holds_numbers(column, len(column.rows))
        if not (is_numeric or _mostly(numeral, texts, 1 / 3)):
            varied = too_varied(column, chosen=False)
            held = "" if varied == "free text" else _among_words(column, texts)
            if varied and held in ("", *DOUBTS):
                return varied
            is_few = held in DOUBTS and len(column.as_categories().texts) <= _FEW_VALUES
            return MAY_BE_NAMES if is_few else held
        if not _mostly(_DIGITS.fullmatch, texts):
            return "ids" if heading_kind(column.name) == "id" else ""  # 1042 and A1043
    values = _whole_numbers(column, filled)
    return "" if values is None else _among_numbers(column.name, values)


def _among_words(column: CellColumn, texts: Sequence[str]) -> str:
    kind, words = heading_kind(column.name), heading_words(column.name)
    distinct, rows = len(set(map(str.casefold, column.texts))), len(column.rows)
    known = [len(text) == 1 or bool(listed("categories") & {*words_of(text)}) for text in texts]
    if kind in _NAMES or (kind == "person" and sum(known) < 0.6 * len(known)):
        return "names"
    if kind in ("id", "login") and not all(known):
        return "ids"
    if not listed("remarks").isdisjoint(words):
        return "remarks"
    if _is_ordinary(column.name):
        return ""
    if are_common_names(texts) and distinct > 1:
        return "names"
    once = [text for text, count in zip(column.texts, column.counts, strict=True) if count == 1]
    phrases = sum(text.count(" ") > 1 and not text.istitle() for text in once[:200])
    if phrases > 1 and 2 * phrases >= min(distinct, 200):
        return "remarks"
    if 3 * sum(known) > len(known) or max(column.counts) > _ROWS_OF_A_PERSON:
        return ""
    is_sparse = distinct == rows > 2 or (distinct > 7 and rows <= 4 * distinct)
    if _mostly(_CODE.fullmatch, texts):
        return "ids" if is_sparse else NAMES_OR_CATEGORIES
    if _mostly(lambda text: _NAME.fullmatch(text) and not text.islower(), texts):
        return "names" if is_sparse else NAMES_OR_CATEGORIES
    are_words = _mostly(lambda text: len(text) > 2 and _NAME.fullmatch(text), texts)
    return NAMES_OR_CATEGORIES if are_words else ""


def _among_numbers(heading: str, values: Array) -> str:
    kind, words = heading_kind(heading), heading_words(heading) or [""]
    low, high = values.min(), values.max()
    distinct = 1 + np.count_nonzero(np.diff(np.sort(values[:_ROWS_OF_A_PERSON])))
    is_varied = 2 * distinct > len(values) or distinct > FEW_CATEGORIES
    counts_up = len(values) > 2 and bool((np.diff(values) == 1).all())
    if (high > 1 and kind == "id") or (low >= 100 and kind == "login"):
        return "ids"
    # "Student" over 1 to 30, or over numbers of one length, is an id. "Students" is a count.
    is_one_length = len(f"{low:.0f}") == len(f"{high:.0f}")
    are_people = kind == "person" and (low <= 1 or is_one_length) and not words[-1].endswith("s")
    if is_varied and high > 1 and (are_people or not listed("id").isdisjoint(words)):
        return "ids"
    if counts_up and low <= 1 and (kind == "person" or words[-1] in listed("subjects")):
        return "ids"
    if (
        kind == "numbering"
        and len(set(values.tolist())) == len(values)
        and (counts_up or len(values) > FEW_CATEGORIES)
    ):
        return "row numbers"
    is_numbered = words[-1] in listed("number") or words[-1].endswith(("nummer", "numero", "号"))
    if low >= 100 and (kind == "numbering" or (is_numbered and (is_varied or low >= 1000))):
        return "ids"
    if low >= 10_000 and (listed("birth") & {*words} or (distinct > 4 and _are_dates(values))):
        return "dates or times"
    if distinct < 3 or not (counts_up or high >= 10_000) or _is_ordinary(heading):
        return ""
    is_counter = counts_up and len(values) >= 10 and not 1800 <= low <= 2100
    if is_counter and (low == 0 or low % 100 == 1):
        return "row numbers" if heading.isdecimal() or low > 100 else DOUBTS[2]
    # Quantities spread widely, or are round. Ids are handed out from one block.
    is_block = high - low < low / 20 and low >= (10_000 if is_varied else 100_000)
    if (is_block or heading == "1") and np.mean(values % 10 == 0) < 0.7:
        is_first = heading == "1" and is_varied and np.mean(values >= 100_000) > 0.9
        if is_first or is_block:
            return "ids" if is_first else DOUBTS[1]
    is_unique = distinct == min(len(values), _ROWS_OF_A_PERSON) >= 10
    return LIKE_IDS if is_counter or (is_unique and is_one_length and low >= 100_000) else ""


def _whole_numbers(column: CellColumn, kept: Array) -> Array | None:
    """The column's values in the file's order, if all are whole and none is negative."""
    if column.floats is not None and (column.floats[:200] % 1 > 0).any():
        return None
    values = np.full(len(kept), np.nan) if column.floats is None else column.floats.copy()
    typed = [float(bare[1]) if (bare := _DIGITS.fullmatch(t)) else np.nan for t in column.texts]
    values[column.rows] = np.array(typed)[column.codes]
    values = values[kept & ~np.isnan(values)]
    return values if len(values) and values.min() >= 0 and not (values % 1).any() else None


def _are_dates(values: Array) -> bool:
    """Whether all are a day and a month, either way round, before a year or after it.

    Both must vary: pressures from 100500 to 102500 are not all days in October.
    """
    values = values[:200]
    year = 10_000 if values.max() >= 1e6 else 100
    return any(
        bool(((day >= 1) & (day <= 31) & (month >= 1) & (month <= 12)).all())
        and min(np.ptp(day), np.ptp(month)) > 0
        for pair in (divmod(values // year, 100), divmod(values % 10_000, 100))
        for day, month in (pair, pair[::-1])
    )


def _is_ordinary(heading: str) -> bool:
    """Whether it ends in the name of a quantity or a category, but for a unit or a "name"."""
    words = heading_words(re.sub(r"\(.*\)", "", heading))
    return any(word in listed("headings") for word in [w for w in words if w != "name"][-1:])


def _mostly(test: Callable[[str], object], texts: Sequence[str], share: float = 0.75) -> bool:
    return bool(texts) and sum(bool(test(text[:100])) for text in texts) >= share * len(texts)
