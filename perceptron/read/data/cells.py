"""What a cell says, and a column of cells.

Numbers are read as people and spreadsheets write them: 1,234.5, 1.234,5, −3, (3), 45% and $12.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Literal, NamedTuple, Self

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.read.data.words import category_key, cleaned, folded

DecimalMark = Literal["point", "comma"]
FEW_CATEGORIES = 12  # so few are categories, however few the rows

_SPELLINGS = str.maketrans("−–‒‐－＋，．％’\u00a0\u202f\u2009", "-----+,.%'   ")
_PLAIN = re.compile(r"[-+]?(?:([0-9]+)|(?![1-9][0-9]{0,2}\.[0-9]{3}$)[0-9]+\.[0-9]+)")
_FRACTION = re.compile(
    r"([-+]?[0-9]{1,40}(?:[.,][0-9]{1,2})?)(?: ?/ ?| (?i:out of|of|von|sur|de|sobre|su|van) )"
    r"([1-9][0-9]{0,39}(?:[.,][0-9]{1,2})?)"
)
_CURRENCY = r"(?:[A-Z]{0,2}[$¢£¥\u20a0-\u20bf]|USD|EUR|GBP|CHF|INR|Rs\.?)"
# Any short word after a space is a unit. These are too, however long and with no space. A lone
# Latin letter is not among them, since 7g and 7h may be classes.
_UNIT = (
    "[kcm]m|[km]g|[mc][lL]|lbs?|oz|ft|mins?|hrs?|yrs?|ms|secs?|pts?|k?cal|mph|km/h|m/s|ans"
    "|minut[eo]s|seconde?s|segundos|months|points|puntos|heures|(?:Stunde|Minute|Sekunde)n?|Punkte"
    "|个?小时|分钟?|秒|天|岁|元|次|[厘毫千]?米|公里|公斤|千?克"
)
_PLURAL_ENDING = re.compile(r"(?<=\w\w)s$|(?<=\w{4}e)n$")  # 1 hour and 2 hours have one unit
_NUMERAL = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?[.,]?)(?P<exponent>[eE][-+]?\d+)?"
    rf"(?P<after> ?%| ?{_CURRENCY}| ?°[CF]?| ?(?:{_UNIT})| [^\W\d_]{{1,5}})?"
)
# Whole digits, bare or in groups of three (or the Indian two), and then the decimals.
_POINT = re.compile(
    r"(\d*|(?!0)\d{1,3}([,' ])\d{3}(?:\2\d{3})*|(?!0)\d\d?(?:,\d\d)+,\d{3})(?:\.(\d*))?"
)
_COMMA = re.compile(r"(\d*|(?!0)\d{1,3}([.' ])\d{3}(?:\2\d{3})*)(?:,(\d*))?")
BAND = re.compile(  # <5, 3+ and 2-4, with any unit; and 3小时以上, "3 hours or more"
    r"([<>≤≥]=? ?\d[\d.,]*|\d[\d.,]* ?(\+|[-–] ?\d[\d.,]*)) ?[^\W\d_]*"
    r"|\d[\d.,]* ?[^\W\d_]+(\+|以[上下内])"
)
_UNGROUPED = str.maketrans("", "", ",.' ")
_MISTYPED = re.compile(r"(?=.*\d)[-+]?[\d.,OoIl]+")
_SPREADSHEET_ERROR = re.compile(r"#(n/a|nv|div/0!|name\?|null!|num!|ref!|value!|spill!|calc!)")
_DASHES = {"-", "--", "---", "–", "—", "−", "."}


class Numeral(NamedTuple):
    """What a cell means under each decimal mark, in Python's spelling; "" where it means none."""

    point: str
    comma: str
    unit: str = ""

    def under(self, mark: DecimalMark) -> str:
        return self.point if mark == "point" else self.comma

    @property
    def grouped(self) -> DecimalMark | None:
        """For 1,234 and 1.234, which read both ways: the mark under which they are thousands."""
        if self.point == self.comma or not (self.point and self.comma):
            return None
        return "point" if self.point.index(".") > self.comma.index(".") else "comma"


def numeral(text: str) -> Numeral | None:
    if plain := _PLAIN.fullmatch(text):
        return Numeral(text, text if plain[1] else "")
    text = text.translate(_SPELLINGS).strip("'")
    if fraction := _FRACTION.fullmatch(text):  # 1/3, or a score such as 8.50 / 10 or 8 out of 20
        top, bottom = (Fraction(part.replace(",", ".")) for part in fraction.groups())
        return Numeral(str(top / bottom), str(top / bottom), "/")
    if text.startswith("(") and text.endswith(")"):  # as accountants write a loss
        text = f"-{text[1:-1]}"
    if not (parts := _NUMERAL.fullmatch(text)) or (parts["sign"] and parts["late_sign"]):
        return None
    sign, exponent = parts["sign"] or parts["late_sign"], parts["exponent"] or ""
    unit = (parts["before"] or "") + _PLURAL_ENDING.sub("", parts["after"] or "").strip()
    if unit == "%" and exponent:
        return None
    scale = "e-2" if unit == "%" else exponent
    point, comma = (
        f"{sign}{digits[1].translate(_UNGROUPED)}.{digits[3] or ''}{scale}" if digits else ""
        for digits in (_POINT.fullmatch(parts["digits"]), _COMMA.fullmatch(parts["digits"]))
    )
    return Numeral(point, comma, unit) if point or comma else None


def shown_marks(numerals: Iterable[Numeral | None]) -> Counter[DecimalMark]:
    """How many of these can be read with only a decimal point, and with only a decimal comma."""
    telling = (each for each in numerals if each and not (each.point and each.comma))
    return Counter("point" if each.point else "comma" for each in telling)


@dataclass(frozen=True, eq=False)
class CellColumn:
    """Each text is kept once, so it is judged once however many rows hold it."""

    name: str
    texts: list[str]
    rows: Array  # the rows that hold text
    codes: Array  # for each of those, its index into `texts`
    floats: Array | None = None  # one for every row; it counts where the row holds no text

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> Self:
        index = {text: code for code, text in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(index.__getitem__, cells), np.int32, len(cells))
        return cls(name, list(map(cleaned, index)), np.arange(len(cells)), codes)

    @cached_property
    def counts(self) -> list[int]:
        """How many rows hold each text."""
        return list(np.bincount(self.codes, minlength=len(self.texts)).tolist())

    @cached_property
    def messages(self) -> list[str]:
        """The texts, folded once for all the words that are sought in them."""
        return list(map(folded, self.texts))

    def where(self, flags: Sequence[bool]) -> Array:
        """The rows whose text is flagged."""
        return self.rows.compress(np.array(flags)[self.codes]) if any(flags) else self.rows[:0]

    def followed_by(self, other: "CellColumn", own_rows: int, other_rows: int) -> "CellColumn":
        floats = None
        if self.floats is not None or other.floats is not None:
            parts = (self.floats, own_rows), (other.floats, other_rows)
            floats = np.concatenate([np.zeros(n) if part is None else part for part, n in parts])
        rows = np.concatenate([self.rows, other.rows + own_rows])
        codes = np.concatenate([self.codes, other.codes + len(self.texts)])
        return CellColumn(self.name, self.texts + other.texts, rows, codes, floats)

    def within(self, kept: Array) -> Self:
        """The column without the texts that only unused rows hold."""
        stays = kept[self.rows]
        codes = self.codes[stays]
        used = np.bincount(codes, minlength=len(self.texts)) > 0
        if len(codes) == len(stays) and used.all():
            return self
        texts = [text for text, is_used in zip(self.texts, used, strict=True) if is_used]
        renumbered = np.cumsum(used, dtype=np.int32) - 1
        return replace(self, texts=texts, rows=self.rows[stays], codes=renumbered[codes])

    def as_categories(self) -> Self:
        """The column with one text for each category, in its commonest spelling and sorted."""
        keys, spellings = list(map(category_key, self.texts)), Counter[str]()
        for text, count in zip(self.texts, self.counts, strict=True):
            spellings[text] += count
        names = {category_key(text): text for text, _ in reversed(spellings.most_common())}
        ordered = sorted(names, key=lambda key: (key.casefold(), key))
        order = {key: code for code, key in enumerate(ordered)}
        codes = np.array([order[key] for key in keys], np.int32)[self.codes]
        return replace(self, texts=[names[key] for key in order], codes=codes)

    def codes_by_row(self, rows: int) -> Array:
        """For each of a table's rows, with −1 where it holds no text."""
        codes = np.full(rows, -1, np.int32)
        codes[self.rows] = self.codes
        return codes

    def holds_numbers(self) -> bool:
        """Judged by its rows or by its distinct texts, so that many an "absent" does not decide."""
        words = [not (numeral(text) or _MISTYPED.fullmatch(text[:50])) for text in self.texts]
        numbers = len(words) - sum(words)
        by_rows = self.floats is not None or 2 * len(self.where(words)) <= len(self.rows)
        return by_rows or (numbers > 1 and 3 * numbers >= len(words))


class Gaps:
    """The cells that have no value: empty ones, a spreadsheet's errors and the given markers."""

    def __init__(self, markers: Sequence[str]) -> None:
        self.words = {"", *map(folded, markers)}
        self.numbers = {number for number in map(_value, markers) if number is not None}

    def __contains__(self, text: str) -> bool:
        if (word := text.casefold()) in self.words:
            return True
        if word.startswith("#"):
            return _SPREADSHEET_ERROR.fullmatch(word) is not None
        return bool(self.numbers) and _value(text) in self.numbers  # −999.0 is −999

    def rows(self, column: CellColumn) -> Array:
        """The rows without a value. A dash is a gap among numbers, and a category among words."""
        is_dash_a_gap = not _DASHES.isdisjoint(column.texts)
        if is_dash_a_gap and column.floats is None:
            rest = [text for text in column.texts if not (text in self or text in _DASHES)][:200]
            is_dash_a_gap = 2 * sum(map(bool, map(numeral, rest))) > len(rest)
        return column.where([t in self or (is_dash_a_gap and t in _DASHES) for t in column.texts])


def _value(text: str) -> float | None:
    found = numeral(text)
    return float(found.point or found.comma) if found and not found.unit else None
