"""Columns that name, number or describe single people. They teach nothing, and give people away.

A category is something that many rows share. So text is about single people where few rows share
each value, or where the values are people's names. Numbers are quantities unless their header says
otherwise, or they are written as no quantity is. A header counts only with values that fit it, so
that "Student" over yes and no is an input.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np

from perceptron.data.columns.categories import FEW_CATEGORIES
from perceptron.data.columns.cells import CellColumn
from perceptron.data.columns.numerals import numeral
from perceptron.engine.arrays import Array

Identifier = Literal["names", "ids", "contact details", "row numbers", "dates or times", "remarks"]

_PERSON = (
    "student|pupil|learner|candidate|applicant|participant|person|patient|passenger|customer|client"
    "|employee|member|user|child|teacher|tutor|respondent|player|schuler(?:in)?|schueler|lehrer"
    "|studenten|teilnehmer|kunden?|eleve|etudiante?|candidat|alumn[oa]|estudiante|alun[oa]"
    "|studente|leerling|elev|uczen|ogrenci|ученик|студент|学生|生徒|학생"
)
_NAME = (
    "(?:sur|fore|first|last|full|nick|user|given|family|vor|nach|familien|benutzer)?names?|login"
    "|initials|(?:pre)?nom|nombres?|apellidos?|(?:cog|sobre)?nome|(?:voor|achter)?naam"
    "|(?:for|efter|etter)?na[vm]n|(?:etu|suku)?nimi|(?:vezetek|kereszt)?nev|nume|prezime"
    "|imie|nazwisko|jmeno|prijmeni|isim|soyadi?|имя|фамилия|фио|姓名|名前|氏名|이름|성명"
)
_FILLER = "first|last|full|given|family|middle|preferred|class|and|of|s|de|del|du|l|d|y|et|und"
_NUMBER = "number|no|nr|num|nummer|numero|n|code|codigo|ref|key|номер|番号|编号|#"
_ID = (
    r"u?u?id|guid|sid|identifier|identifiant|matrikel\w*|matricul[ae]|matricola|kennung|ssn|upn|dni"
    "|pesel|学号|学籍番号|학번"
)
# These match a header's words, in lower case and without accents.
_NAMES_PEOPLE = re.compile(
    rf"(?:(?:{_FILLER}) ?)*(?:{_PERSON}|{_NAME})(?: ?(?:{_PERSON}|{_NAME})| (?:{_FILLER}))*"
)
_HAS_NAME = re.compile(rf"(?:{_PERSON}|\b)(?:{_NAME})\b")
_NUMBERS_PEOPLE = re.compile(
    rf"(?:{_PERSON}|roll|seat|lfd) ?(?:{_NUMBER}|id)"
    rf"|(?:{_NUMBER}|id) (?:(?:de|del|d|do) )?(?:{_PERSON})|{_ID}"
)
_HAS_ID = re.compile(rf"\b(?:{_ID})\b|^(?:{_NUMBER}|{_PERSON}|index|row|roll|s no|unnamed 0)$")
_ENDS_IN_NUMBER = re.compile(r"(?:\bno|\bnum|nr|number|nummer|numero|#|номер|番号|编号)$")
_BIRTH = re.compile(r"\b(?:dob|d o b|born|birth(?:date|day)?|geb\w*|naissance|nacimiento)\b")
_REMARKS = re.compile(r"\b(?:[ck]omm?ent|remar[kq]|bemerk|anmerk|observacion|feedback|notes$)")
_INPUTS = re.compile(
    r"\b(?:colou?r|species|breed|type|kind|category|grade|level|rating|weather|outlook|day|month"
    "|season|city|town|country|state|region|island|subject|course|school|house|brand|farbe|art"
    "|stadt|land|fach|couleur|ville|pays|ciudad|pais|income|salary|price|population|pressure)\\b"
)

_WORD = re.compile(r"[^\W\d_]+|\d+|#")
_CONTACT = re.compile(
    r"[^@\s]+@[^@\s]+\.\w+|(?=(?:\D*\d){9})[+(0][\d ()./-]+|(?:\d{3}[-. ]){1,2}\d{4}|\d{4} \d{4}"
)
_DIGITS = re.compile(r"'?(\d{1,40})(?:[.,]00?)?")  # Exports write 1042 as 1042.0, or as '1042.
_CODE = re.compile(r"(?!\d{1,3}-\d{1,3}$)[^\W\d_]*[ ._/-]?\d[\w./-]*|[a-z]+[._][a-z]+")
_PARTICLES = {"de", "da", "del", "di", "van", "von", "der", "den", "la", "le", "bin", "al"}
_TITLES = {"mr", "mrs", "ms", "miss", "herr", "frau", "mme", "sr", "sra"}
# No ending that adjectives share, as -ski and -inen do.
_SURNAME = re.compile(
    r"mc ?\w{3,}|o [bcdghklmnrst]\w{3,}|\w{2,}(?:[^ie]sson|[kr]inson|[dt]erson|[lnr]sen|[aou]nen"
    r"|(?:ch|gu|qu|[dlnr])ez|[eo]wsk[ia]|wicz|czyk|[eo]vic|[eo]va?|enko|escu|eanu|oglu|poulos"
    r"|(?<!kauf)mann|strom|[kq]vist|gren|shvili|[ео]ва?|енко)"
)
# What sorts people into a few kinds, under a header such as "Customer".
_KINDS = re.compile(
    r"\b(?:new|old|returning|repeat|regular|existing|former|current|loyal|occasional|guest|vip"
    r"|non|member|premium|basic|standard|free|gold|silver|business|private|corporate|retail|adult"
    r"|child|junior|senior|(?:fe)?male|m[ae]n|wom[ae]n|boy|girl|time|home|local|domestic|overseas"
    r"|international|foreign|exchange|transfer|day|boarder|online|staff|temporary|permanent"
    r"|(?:in)?active|(?:in|out)patient|(?:under|post)?graduate|neu\w{0,6}|\w+kunde|\w+zeit|privat"
    r"|nouveau|ancien|fidele|(?:in|ex)terne?|nuev[oa]|habitual|antigu[oa])\b|^[新老男女]生?$|客户"
)
_ANSWERS = {"yes", "no", "true", "false", "ja", "nein", "nee", "oui", "non", "si", "sim", "nao"}


def identifier(column: CellColumn, kept: Array) -> Identifier | None:
    """What a column without gaps tells of single people, if it does."""
    header, texts = _plain(column.name), column.texts[:: 1 + len(column.texts) // 200]
    if column.floats is None:
        if _mostly(_is_contact, texts):
            return "contact details"
        if not _mostly(numeral, texts, 1 / 3):
            return _among_words(header, column, texts)
        if not _mostly(numeral, texts) and _HAS_ID.search(header):
            return "ids"  # 1042 beside A1043
    values = _whole_numbers(column, kept)
    return None if values is None else _among_numbers(header, values)


def names_people(column: CellColumn) -> bool:
    """For a target, which is meant to have few rows to a value: only the plainest signs count."""
    header, texts = _plain(column.name), column.texts[:200]
    is_sparse = len(column.texts) > 2 and len(column.rows) <= 6 * len(column.texts)
    is_headed = _NAMES_PEOPLE.fullmatch(header) or _NUMBERS_PEOPLE.fullmatch(header)
    are_names = is_headed or (_are_known_names(texts) and not _INPUTS.search(header))
    return _mostly(_is_contact, texts) or (is_sparse and bool(are_names))


def _among_words(header: str, column: CellColumn, texts: Sequence[str]) -> Identifier | None:
    distinct, rows = len(set(map(str.casefold, column.texts))), len(column.rows)
    if all(_plain(text) in _ANSWERS or len(text) == 1 for text in texts) and distinct <= 2:
        return None
    if _NUMBERS_PEOPLE.fullmatch(header):
        return "ids"
    are_capitalised = _mostly(_is_name, texts)
    if _NAMES_PEOPLE.fullmatch(header):
        are_kinds = _mostly(lambda text: _KINDS.search(_plain(text)), texts, 0.6)
        if _HAS_NAME.search(header) or ((distinct > 2 or are_capitalised) and not are_kinds):
            return "names"
    is_varied, is_sparse = distinct > FEW_CATEGORIES, rows <= 4 * distinct
    if _HAS_ID.search(header) and distinct > 2 and (is_sparse or is_varied):
        return "ids"
    if _INPUTS.search(header):
        return None
    if _are_known_names(texts) or (distinct > 2 and is_sparse and _HAS_NAME.search(header)):
        return "names"
    # Nearly every full name brings two new words. "Very Often" and "Quite Often" share theirs.
    words = set(" ".join(texts).split())
    is_wordy = is_varied or (distinct > 4 and len(words) >= 1.75 * len(texts))
    if are_capitalised and is_wordy and _mostly(lambda text: " " in text, texts, 0.9):
        return "names"
    # A register gives everyone the same few rows, such as one for each test, less any absences.
    is_even = max(column.counts) * len(column.counts) <= (1.25 if is_varied else 1) * rows
    is_register = distinct > 7 and is_even and rows <= 12 * distinct
    is_single = distinct == rows > 2 or (distinct > 7 and rows <= 2 * distinct)
    if is_register or is_single or (is_varied and is_sparse):
        if are_capitalised:
            return "names"
        if _mostly(lambda text: _CODE.fullmatch(text[:50]), texts):
            return "ids"
    once = [text for text, count in zip(column.texts, column.counts, strict=True) if count == 1]
    phrases = sum(text.count(" ") > 1 for text in once[:200])
    if _REMARKS.search(header) or (phrases > 1 and 2 * phrases >= min(distinct, 200)):
        return "remarks"
    return None


def _among_numbers(header: str, values: Array) -> Identifier | None:
    ordered = np.sort(values)
    low, high, rows = ordered[0], ordered[-1], len(values)
    distinct = 1 + np.count_nonzero(np.diff(ordered))
    is_varied = 2 * distinct > rows or distinct > FEW_CATEGORIES
    digits = len(f"{low:.0f}") if len(f"{low:.0f}") == len(f"{high:.0f}") else 0
    if high > 1 and (_NUMBERS_PEOPLE.fullmatch(header) or (is_varied and _HAS_ID.search(header))):
        return "ids"
    if _ENDS_IN_NUMBER.search(header) and low >= 100 and (is_varied or digits > 3):
        return "ids"
    if low >= 10_000 and (_BIRTH.search(header) or (distinct > 4 and _are_dates(values[:200]))):
        return "dates or times"
    if _INPUTS.search(header) or distinct < 3:
        return None
    # Quantities spread widely, or are round. Ids are handed out from one block, or are very long.
    is_block = high - low < low / 20 and digits >= (5 if is_varied else 6)
    is_unnamed = header.isdecimal()
    is_long = digits >= 8 or (is_unnamed and is_varied and ordered[rows // 10] >= 1e5)
    if (is_block or is_long) and np.mean(values % 10 == 0) < 0.7:
        return "ids"
    # 1, 2, 3, … may count lessons or days, so under any header it is kept as an input.
    counts_up = rows > FEW_CATEGORIES and not 1800 <= low <= 2100 and (np.diff(values) == 1).all()
    return "row numbers" if counts_up and (is_unnamed or low > 100) else None


def _whole_numbers(column: CellColumn, kept: Array) -> Array | None:
    """The column's values in the file's order, if nearly all are bare digits."""
    if column.floats is not None and (column.floats[:200] % 1 > 0).any():
        return None
    if column.floats is None and not _mostly(_DIGITS.fullmatch, column.texts[:200]):
        return None
    values = np.full(len(kept), np.nan) if column.floats is None else column.floats.copy()
    typed = [
        float(bare[1]) if (bare := _DIGITS.fullmatch(text)) else np.nan for text in column.texts
    ]
    values[column.rows] = np.array(typed)[column.codes]
    values = values[kept & ~np.isnan(values)]
    return values if len(values) and values.min() >= 0 and not (values % 1).any() else None


def _are_dates(values: Array) -> bool:
    """Whether all are a day and a month, either way round, before a year or after it."""
    year = 10_000 if values.max() >= 1e6 else 100
    return any(
        bool(((day >= 1) & (day <= 31) & (month >= 1) & (month <= 12)).all())
        for pair in (divmod(values // year, 100), divmod(values % 10_000, 100))
        for day, month in (pair, pair[::-1])
    )


def _plain(text: str) -> str:
    """Its words in lower case without accents: "N°Élève" is "n eleve"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:80])
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", bare)))


def _mostly(test: Callable[[str], object], texts: Sequence[str], share: float = 0.75) -> bool:
    return bool(texts) and sum(bool(test(text)) for text in texts) >= share * len(texts)


def _is_contact(text: str) -> bool:
    """A bare number may be a measurement such as 0.123456789, and is judged with the numbers."""
    is_match = len(text) < 100 and _CONTACT.fullmatch(text)
    return bool(is_match) and not re.fullmatch(r"[+(]?\d*[.,]\d*\)?", text)


def _is_name(text: str) -> bool:
    """Words that start with a capital, or are in a script that has none."""
    words = [word for word in text.replace(",", " ").split() if word not in _PARTICLES]
    is_capitalised = all(word[0].isalpha() and not word[0].islower() for word in words)
    return 0 < len(words) < 5 and len(text) > 1 and is_capitalised and not re.search(r"\d", text)


@cache
def _listed(file: str) -> set[str]:
    """Common names, as `_plain` writes them. No list holds all, but a class has several."""
    return set(Path(__file__).with_name(file).read_text("utf-8").split())


def _are_known_names(texts: Sequence[str]) -> bool:
    phrases = [words for text in texts if len(words := _plain(text).split()) < 5]
    given = _listed("given_names.txt") | _TITLES
    count = sum(not given.isdisjoint(words) or _is_surname(words) for words in phrases)
    return count >= max(2, len(texts) / 5)


def _is_surname(words: list[str]) -> bool:
    """Alone, or with an initial or a particle such as "van"."""
    names = [word for word in words if word not in _PARTICLES and not re.fullmatch("[a-z]", word)]
    return any(
        name in _listed("surnames.txt") or _SURNAME.fullmatch(name)
        for name in (" ".join(words), " ".join(names))
    )
