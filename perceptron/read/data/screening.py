"""Which columns and rows of a table are used: one reading for a spec and for `perceptron new`.

Columns that name, number or describe single people teach nothing, and give people away. A heading
counts only with values that fit it, so that "Student" over yes and no is an input.
"""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array
from perceptron.faults import counted, quoted
from perceptron.read.data.cells import BAND, FEW_CATEGORIES, CellColumn, numeral
from perceptron.read.data.table import CellTable
from perceptron.read.data.words import are_common_names, heading_kind, heading_words, listed
from perceptron.read.spec.schema import Spec

# What a column holds when its heading and its cells cannot settle it.
_NAMES_OR_CATEGORIES = "either names or categories"
_NUMBERING = "either row numbers or quantities"

FEWEST_FOR_AVERAGE, FEWEST_FOR_SPREAD = 3, 5
"""The average of fewer rows, or their average and spread together, could be worked back."""

_SMALL_GROUP = 10  # of fewer rows, what all have in common is told of each
_FEW_ROWS = 8  # among so few, some value is nearly always far, so it must be very far
_ENDS = [(1, 0), (2, 0), (0, 1), (0, 2), (1, 1)]  # how many of the lowest and the highest rows
_ROWS_TO_KEEP = 2 / 3  # a column is not worth its gaps if fewer rows would stay complete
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


def findings(spec: Spec, table: CellTable, candidates: Collection[int]) -> dict[int, str]:
    """The candidates that are no inputs, each with what completes "It holds …"."""
    columns = {index: table[index] for index in table.columns}
    gap_rows = {index: table.source.gaps.rows(column) for index, column in columns.items()}
    complete, found = table.kept.copy(), {}
    for index in gap_rows.keys() - candidates:
        complete[gap_rows[index]] = False
    least, has_input = _ROWS_TO_KEEP * np.count_nonzero(complete), False
    # The fullest column is taken whatever it lacks, and a gap or two never costs a column.
    for index in sorted(candidates, key=lambda index: len(gap_rows[index])):
        filled, empty = table.kept.copy(), len(gap_rows[index])
        filled[gap_rows[index]] = False
        held = _no_input(columns[index].within(filled) if empty else columns[index], filled)
        if held == _NAMES_OR_CATEGORIES and not table.source.data.is_private:
            held = ""
        if (lost := np.count_nonzero(complete[gap_rows[index]])) and (not held or "either" in held):
            is_costly = has_input and np.count_nonzero(complete) - lost < least
            if _loses_a_class(spec, table, complete, filled):
                held = "no value for one of the classes"
            elif is_costly and (lost > 2 or 2 * empty > len(table)):
                held = f"no value in {empty:,} of {counted(len(table), 'row')}"
        if held:
            found[index] = held
        else:
            complete[gap_rows[index]], has_input = False, True
    # With nothing else to learn from, 1, 2, 3, … is the input.
    return {i: found[i] for i in sorted(found) if has_input or found[i] != _NUMBERING}


def leave_out_columns(spec: Spec, table: CellTable, candidates: Collection[int]) -> None:
    """Before rows with gaps go, so that an unused column costs none."""
    for index, held in findings(spec, table, candidates).items():
        name = quoted(table.columns.pop(index).name)
        if "either" in held:
            fix = f"add `categories: [{name}]`" if "names" in held else "list the `inputs`"
            raise table.fault(
                int(np.argmax(table.kept)),
                f"The column {name} holds {held}, and its heading does not say which. To leave "
                f"it out, add `ignore: [{name}]` under `data`. To use it, {fix}.",
            )
        fixes = {"no values": "", "free text": " To use its words, give inputs a `contains`."}
        fix = fixes.get(held, " To use it, list it under `inputs`, or under `data.categories`.")
        table.notes.append(f"The column {name} is left out: it seems to hold {held}.{fix}")
    for column in (table.columns[index] for index in candidates if index in table.columns):
        if _is_like_ids(column):
            doubt = "though no two rows share its number. If it holds ids, leave it out."
            table.notes.append(f"The column {quoted(column.name)} is an input, {doubt}")


def leave_out_gaps(table: CellTable, spec: Spec | None = None) -> None:
    """Leave out each row that lacks a value. Some must stay, and of each of a `spec`'s classes."""
    target = table.source.targets[0]
    for index in dict.fromkeys([target, *table.columns]):
        if not len(rows := table.source.gaps.rows(column := table[index])):
            continue
        before = table.kept.copy()
        table.leave_out(rows, "missing", column.name)
        gap = f"{quoted(column.name)} is missing in {counted(len(rows), 'row')}"
        cause, row = f"all of its values: {gap}. Fill it in, or list other `inputs`.", rows.min()
        if not len(table):
            raise table.fault(int(row), f"No row has {cause}")
        if spec and index != target and _loses_a_class(spec, table, before, table.kept):
            raise table.fault(int(row), f"One class has no row with {cause}")


def _loses_a_class(spec: Spec, table: CellTable, rows: Array, stays: Array) -> bool:
    """Whether a class has none of these rows that stay. A value in a row or two is no class."""
    if not (table.source.file and table.source.data.others == "error"):
        return False
    column = table.columns[table.source.targets[0]]
    if (floats := column.floats) is None:
        labels = column.as_categories().codes_by_row(len(rows))
    else:
        labels = np.searchsorted(np.unique(floats), floats)
    before = np.bincount(labels[rows])
    after = np.bincount(labels[rows & stays], minlength=len(before))
    count = np.count_nonzero(before)
    is_numeric = floats is not None or any(map(numeral, column.texts[:20]))
    if wants_numbers(spec, np.arange(count) if is_numeric else None):
        return False
    is_lost = np.count_nonzero(after) == 1 < count or ((before > 2) & (after == 0)).any()
    return bool(is_lost and after.any() and count <= limits.CLASSES.most)


def wants_numbers(spec: Spec, distinct: Array | None) -> bool:
    """Whether a model predicts the target's value, given its `distinct` values if it has any."""
    activation = spec.model.activation
    if activation in ("identity", "relu"):
        return True
    if distinct is None or spec.classes:
        return False
    if activation in ("sigmoid", "tanh"):
        values = set(distinct[:3].tolist())
        return not (values <= {0, 1} or values <= {-1, 1})
    return activation is None and spec.output is not None and len(distinct) > 2


def may_be_name(category: str) -> bool:
    """Whatever its heading, only familiar words clear it, or one Latin letter, as in 9A or Aa."""
    if numeral(category) or BAND.fullmatch(category):
        return False
    familiar = listed("categories", "negative", "positive", "negation")
    rest = " ".join(word for word in heading_words(category) if word not in familiar)
    return len(set(filter(str.isalpha, rest))) > 1 or bool(re.search(r"\d{3}|[^\0-\x7f]", rest))


def names_people(column: CellColumn) -> bool:
    """For a target, which is meant to have few rows to a value: only the plainest signs count."""
    texts = column.texts[:200]
    is_sparse = len(column.texts) > 2 and len(column.rows) <= 6 * len(column.texts)
    is_headed = heading_kind(column.name) in (*_NAMES, "person", "id", "login")
    are_names = are_common_names(texts) or (is_sparse and is_headed)
    return are_names or _mostly(_CONTACT.fullmatch, texts)


def holds_dates(column: CellColumn) -> bool:
    return _mostly(_DATE.fullmatch, column.texts[:100], 0.51)


def too_varied(column: CellColumn, chosen: bool) -> str:
    """What a text column holds, where that is not categories. A `chosen` one gets more trust."""
    distinct, rows = len(set(map(str.casefold, column.texts))), len(column.rows)
    is_mostly_unique = 2 * distinct > rows and distinct > FEW_CATEGORIES
    if not is_mostly_unique and (chosen or distinct < max(rows, 5)):
        return ""
    sample = column.texts[:100]
    is_prose = sum(len(text.split()) for text in sample) > 3 * len(sample)
    return "free text" if is_prose else "ids or names"


def stands_out(column: Array, *, is_category: bool = False) -> bool:
    """Whether one or two values lie further from the rest than the rest lie from each other.

    So does the only 1 among 0s, or a 19 among 15s and 16s. A category is a column of 0s and 1s.
    """
    values = np.asarray(column, dtype=float)
    if is_category:
        ones = int(np.count_nonzero(values))
        return 0 < min(ones, len(values) - ones) < FEWEST_FOR_AVERAGE
    if len(values) < FEWEST_FOR_SPREAD:
        return False
    values = np.partition(values, [0, 1, 2, -3, -2, -1])
    for low, high in _ENDS:
        least, most = values[low], values[-1 - high]
        gaps = [least - values[low - 1]] if low else []
        gaps += [values[-high] - most] if high else []
        gap, rest = min(gaps), most - least
        if gap > rest and (len(values) > _FEW_ROWS or gap > 20 * rest > 0):
            return True
    return False


def gives_a_class_away(column: Array, labels: Array) -> bool:
    """Whether the few rows that lack the usual value are all of one class, as three girls may be.

    The other classes' averages are then just that value, which tells the class of each of the few.
    """
    head = column[: 2 * _SMALL_GROUP]
    usual = (x for x in {head.min(), head.max()} if np.count_nonzero(head != x) < _SMALL_GROUP)
    groups = (labels[column != value] for value in usual)
    return any(0 < len(few) < _SMALL_GROUP and few.min() == few.max() for few in groups)


def _no_input(column: CellColumn, filled: Array) -> str:
    """What completes "It holds …", or nothing if the column can be an input."""
    if not filled.any():
        return "no values"
    texts = column.texts[:: 1 + len(column.texts) // 200]
    if column.floats is None:
        if holds_dates(column):
            return "dates or times"
        if _mostly(_CONTACT.fullmatch, texts):
            return "contact details"
        is_numeric = len(column.texts) < 200 and column.holds_numbers()
        if not (is_numeric or _mostly(numeral, texts, 1 / 3)):
            return _among_words(column, texts)
        if not _mostly(_DIGITS.fullmatch, texts):
            return "ids" if heading_kind(column.name) == "id" else ""  # 1042 and A1043
    elif (column.floats[:200] % 1 > 0).any():
        return ""
    typed = [float(bare[1]) if (bare := _DIGITS.fullmatch(t)) else np.nan for t in column.texts]
    values = np.full(len(filled), np.nan) if column.floats is None else column.floats.copy()
    values[column.rows] = np.array(typed)[column.codes]
    values = values[filled & ~np.isnan(values)]
    are_whole = len(values) and values.min() >= 0 and not (values % 1).any()
    return _among_whole_numbers(column.name, values) if are_whole else ""


def _among_words(column: CellColumn, texts: Sequence[str]) -> str:
    if (varied := too_varied(column, chosen=False)) == "free text":
        return varied
    kind, distinct = heading_kind(column.name), len(set(map(str.casefold, column.texts)))
    familiar = listed("categories")
    known = np.mean([len(text) == 1 or bool(familiar & {*heading_words(text)}) for text in texts])
    if kind in ("id", "login") and known < 1:
        return "ids"
    if listed("remarks") & {*heading_words(column.name)}:
        return "remarks"
    if kind in _NAMES or (kind == "person" and known < 0.6):
        return "names"
    if _is_ordinary(column.name):  # Robin may be a species. A private site numbers him anyway.
        return varied
    if are_common_names(texts):
        return "names"
    once = [text for text, count in zip(column.texts, column.counts, strict=True) if count == 1]
    phrases = sum(text.count(" ") > 1 and not text.istitle() for text in once[:200])
    if phrases > 1 and 2 * phrases >= min(distinct, 200):
        return "remarks"
    if known > 1 / 3 or max(column.counts) > _ROWS_OF_A_PERSON:
        return varied
    are_codes = _mostly(_CODE.fullmatch, texts)
    are_names = _mostly(lambda text: _NAME.fullmatch(text) and not text.islower(), texts)
    is_sparse = distinct > 2 and len(column.rows) <= (4 if distinct > 7 else 1) * distinct
    if is_sparse and (are_codes or are_names):
        return "ids" if are_codes else "names"
    are_words = _mostly(lambda text: len(text) > 2 and _NAME.fullmatch(text), texts)
    is_doubtful = distinct > _FEW_VALUES and (are_codes or are_names or are_words)
    return varied or (_NAMES_OR_CATEGORIES if is_doubtful else "")


def _among_whole_numbers(heading: str, values: Array) -> str:
    kind, words = heading_kind(heading), heading_words(heading) or [""]
    low, high, last = values.min(), values.max(), words[-1]
    distinct = len(set(values[:_ROWS_OF_A_PERSON].tolist()))
    is_varied = 2 * distinct > len(values) or distinct > FEW_CATEGORIES
    counts_up = len(values) > 2 and bool((np.diff(values) == 1).all())
    if kind == "numbering" and (counts_up or len(set(values)) == len(values) > FEW_CATEGORIES):
        return "row numbers"
    # "Student" over 1 to 30, or over numbers of one length, is an id. "Students" is a count.
    is_one_length = len(f"{low:.0f}") == len(f"{high:.0f}")
    are_people = kind == "person" and (low <= 1 or is_one_length) and not last.endswith("s")
    is_numbered = last in listed("number") or last.endswith(("nummer", "numero", "号"))
    if (
        (high > 1 and (kind == "id" or (is_varied and (are_people or listed("id") & {*words}))))
        or (counts_up and low <= 1 and (kind == "person" or last in listed("subjects")))
        or (low >= 100 and kind in ("login", "numbering"))
        or (is_numbered and low >= (100 if is_varied else 1000))
    ):
        return "ids"
    if low >= 10_000 and (listed("birth") & {*words} or (distinct > 4 and _are_dates(values))):
        return "dates or times"
    if distinct < 3 or _is_ordinary(heading):
        return ""
    if counts_up and len(values) >= 10 and (low == 0 or low % 100 == 1) and not 1800 < low < 2100:
        return "row numbers" if heading.isdecimal() or low > 100 else _NUMBERING
    # Quantities spread widely, or are round. Ids are handed out from one block.
    is_first = heading == "1" and is_varied and np.mean(values >= 100_000) > 0.9
    is_block = high - low < low / 20 and low >= (10_000 if is_varied else 100_000)
    if (is_first or is_block) and np.mean(values % 10 == 0) < 0.7:
        return "ids" if is_first else "either ids or quantities"
    return ""


def _is_like_ids(column: CellColumn) -> bool:
    """Whole numbers that count up, though not as years do, or long ones of one length."""
    if column.floats is None:
        texts = [column.texts[code] for code in column.codes[:_ROWS_OF_A_PERSON]]
        values = np.array([float(it[1]) if (it := _DIGITS.fullmatch(t)) else np.nan for t in texts])
    else:
        values = column.floats[:_ROWS_OF_A_PERSON]
    distinct = len(set(values[values % 1 == 0].tolist()))
    if distinct < max(len(values), 10) or _is_ordinary(column.name):
        return False
    low, high = int(values.min()), int(values.max())
    counts_up = (np.diff(values) == 1).all() and not 1800 <= low <= 2100
    return bool(counts_up or (low >= 100_000 and len(str(low)) == len(str(high))))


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
