"""A column of text as categories, unless it is ids, dates or prose."""

import re
from collections import Counter

import numpy as np

from perceptron.data.numbers import Numbers
from perceptron.data.table import Column, Table
from perceptron.data.words import folded

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d\d?:\d\d"
    r"|\d\d?/(?:19|20)\d\d"
    rf"|\d\d?[-. ]+{_MONTH}|{_MONTH}[- ]\d\d?,?)(?:[ T:.-].*)?",
    re.IGNORECASE,
)
_ID = re.compile(r"(.*[ _.])?id|index|row|no\.?|nr\.?|#|roll([ _]?(no\.?|number))?|unnamed: 0")
_FEW = 12  # No column explodes with so few categories.


def as_categories(column: Column) -> Column:
    """The column with one text for each category, in its commonest spelling and sorted."""
    keys = list(map(folded, column.texts))
    spellings: Counter[tuple[str, str]] = Counter()
    for key, text, count in zip(keys, column.texts, column.counts, strict=True):
        spellings[key, text] += count
    names = dict(reversed([pair for pair, _ in spellings.most_common()]))
    order = {key: code for code, key in enumerate(sorted(names))}
    codes = np.array([order[key] for key in keys], np.int32)[column.codes]
    return Column(column.name, [names[key] for key in order], column.rows, codes)


def holds_dates(column: Column) -> bool:
    sample = column.texts[:100]
    return 2 * sum(_DATE.fullmatch(text) is not None for text in sample) > len(sample)


def holds_ids(column: Column, numbers: Numbers, table: Table) -> bool:
    """Whether a column of numbers is named like an id, and tells every row apart."""
    is_named = _ID.fullmatch(folded(column.name)) is not None
    return is_named and len(numbers.distinct(table.kept)) == len(table)


def unfit(column: Column, chosen: bool) -> str:
    """What a text column holds, where that is not categories. A `chosen` one gets more trust."""
    distinct, rows = len(set(map(str.casefold, column.texts))), len(column.rows)
    if not (2 * distinct > rows and distinct > _FEW) and (chosen or distinct < max(rows, 5)):
        return ""
    sample = column.texts[:100]
    is_prose = sum(len(text.split()) for text in sample) > 3 * len(sample)
    return "free text" if is_prose else "ids or names"
