"""The students of a class, from a list as a registry or a learning platform saves it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from perceptron import limits
from perceptron.faults import Note, counted, quoted, suggestion
from perceptron.publish.homework.cells import IN_POWERS, id_in, saved_rows
from perceptron.read.data.columns.cells import Gaps, refusal
from perceptron.read.data.files.data_file import Record
from perceptron.read.data.text_matching import cleaned, folded
from perceptron.read.data.vocabulary import (
    are_common_names,
    heading_kind,
    heading_words,
    is_label,
    listed,
    words_of,
)

_AN_ID = re.compile(r"\S+@\S+|'?[\w/-]*\d{4}[\w/.+-]*")  # shorter numbers are marks, or count rows
_NO_ID = Gaps(["?", "-", "–", "—", "NA", "N/A", "NaN", "null", "none"])
_NO_STUDENT = re.compile(
    r"(due )?date|deadline|datum|fecha|日期|out of"
    r"|weight(s|ing)?|gewicht(ung)?|coefficients?|ponderation|peso|ponderacion|权重"
    r"|student test|test ?student|etudiant test|estudiante de prueba"
)
_HEADINGS = ("headings", "person", "first", "last", "name")  # lists of words
_MOST_BYTES = 10_000_000
_NOBODY = "No student is listed. Write a name on each line, below `Name`."
_ROUNDED = "A spreadsheet has rounded this id. Format the column as text, and save again."
_NAME_THEM = "Give their headings, or their numbers if there is no header, with --name and --id."
_UNCLEAR = f"It is not clear which columns hold the names. {_NAME_THEM}"


@dataclass(frozen=True)
class Student:
    name: str
    id: str
    other_ids: tuple[str, ...] = field(default=(), compare=False)  # such as an email address

    @property
    def identity(self) -> str:
        """What the student's sheet follows from. It owes nothing to the rest of the class."""
        return folded(self.id.lstrip("0") or self.name)  # A spreadsheet drops leading zeros.

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.id else self.name


class _Columns(NamedTuple):
    header: Record
    names: list[int]
    ids: list[int]  # a student's id is the first of these that has a value

    def title(self, place: int) -> str:
        heading = _cell(self.header[1], place)
        return quoted(heading) if heading else f"column {place + 1}"


def read_roster(
    file: Path, names: Sequence[str] = (), id_column: str | None = None
) -> tuple[list[Student], list[Note]]:
    """The students, and notes of which the last says how the file was read."""
    if file.stat().st_size > _MOST_BYTES:
        raise refusal(file, 1, "This is too large for a roster. Keep only the names and ids.")
    rows = [(line, list(map(cleaned, cells))) for line, cells in saved_rows(file)]
    rows = [row for row in rows if re.match(r"(?!#[# ]).*[^\W_]", ",".join(row[1]))]
    if not rows:
        raise refusal(file, 1, _NOBODY)
    columns = _columns(file, rows, names, id_column)
    students: dict[str, Student] = {}
    namesakes, notes, skipped = Counter[str](), [], []
    for line, student in _listed(file, rows, columns):
        if not student:
            skipped.append(str(line))
            continue
        earlier = students.get(student.identity)
        if earlier and student.id:
            if folded(earlier.name) != folded(student.name):
                cause = f"{quoted(student.name)} has the same id as {quoted(earlier.name)}."
                raise refusal(file, line, f"{cause} Give each student an id of their own.")
            notes.append(Note(file, line, f"{quoted(student)} is listed twice, and has one sheet."))
            continue
        if earlier:
            namesakes[student.identity] += 1
            student = replace(student, name=f"{student.name} ({namesakes[student.identity] + 1})")
            cause = f"This name is taken, so its sheet says {quoted(student)}."
            notes.append(Note(file, line, f"{cause} A column of ids would tell them apart."))
        students[student.identity] = student
        if excess := limits.SHEETS.excess(len(students)):
            raise refusal(file, line, f"{excess} Split the roster.")
    if not students:
        raise refusal(file, 1, _NOBODY)
    if 3 * namesakes.total() > max(len(students), 6):
        cause = "Too many of these names repeat for this to be a list of students."
        raise refusal(file, 1, f"{cause} Which columns hold them? {_NAME_THEM}")
    name = " and ".join(map(columns.title, columns.names))
    ids = " or else ".join(map(columns.title, columns.ids))
    reading = (
        f"Read {counted(len(students), 'student')}, from {quoted(next(iter(students.values())))} "
        f"on. Names: {name}. Ids: {ids or 'none'}. Lines without a student: "
        f"{', '.join(skipped) or 'none'}. --name and --id choose other columns."
    )
    return list(students.values()), [*notes, Note(file, rows[0][0], reading)]


def _columns(file: Path, rows: list[Record], names: Sequence[str], id_name: str | None) -> _Columns:
    """Those that were asked for, or else those that the headings name, or else the only ones."""
    line, cells = header = _header(file, rows, [*names, *filter(None, [id_name])])
    body = [row for number, row in rows if number > line]
    places = range(max(map(len, [cells, *body])))

    def place(name: str) -> int:
        known = {str(at + 1): at for at in places}
        known |= {folded(cell): at for at, cell in reversed(list(enumerate(cells)))}
        if folded(name) not in known:
            hint = suggestion(name, filter(None, cells)) if cells else _NAME_THEM
            raise refusal(file, line or 1, f"There is no column {quoted(name)}. {hint}")
        return known[folded(name)]

    headed: dict[str, list[int]] = defaultdict(list)
    for at, cell in enumerate(cells):
        if listed("adults").isdisjoint(words_of(cell)):
            headed[heading_kind(cell)].append(at)
    first, whole = headed["first"][:1], headed["name"][:1]
    # A Spanish name has two surnames. Elsewhere a second such column is the same name again.
    spanish = {cells[at]: at for at in headed["last"] if "apellido" in words_of(cells[at])}
    last = list(spanish.values()) or headed["last"][:1]
    named = first + last if first and last else first + (whole or headed["person"][:1]) + last
    if "github_username" in cells:  # Its `name` is whatever a student calls themselves on GitHub.
        named = [at for at, cell in enumerate(cells) if cell.endswith("identifier")]
    # Of several, the shortest heading wins, so that the columns' order changes no sheet.
    ids = [at for it in ("id", "login") for at in sorted(headed[it], key=lambda n: len(cells[n]))]
    ids = [place(id_name)] if id_name else ids
    if not (named := list(map(place, names)) or named):
        texts = [[_cell(row, at) for row in body if _cell(row, at) not in _NO_ID] for at in places]
        ids = ids or [at for at in places if texts[at] and all(map(_AN_ID.fullmatch, texts[at]))]
        named = [at for at in places if at not in ids and _are_words(texts[at])]
        if not (len(named) == 1 or (ids and not named) or _are_parts([texts[at] for at in named])):
            raise refusal(file, line or 1, _UNCLEAR)
    # Beside a whole name, "Course name" raises no doubt. Beside half of one, "Chosen name" does.
    kinds = ["first", "last"] + ["name"] * (named in (first, last))
    unused = set(cells) - {cells[at] for at in named if at < len(cells)}
    if not names and any(_may_be_a_name(heading, kinds) for heading in unused):
        raise refusal(file, line, _UNCLEAR)
    return _Columns(header, named, ids)


def _may_be_a_name(heading: str, kinds: Sequence[str]) -> bool:
    """Whether an unknown heading holds such a word: "Own last name" does, "Last access" not."""
    words = heading_words(heading)
    if heading_kind(heading) or listed("adults").intersection(words):
        return False
    terms = {*words, *map("".join, pairwise(words))} - {"first", "last"}
    return not listed(*kinds).isdisjoint([*terms, *words[-1:]])


def _header(file: Path, rows: list[Record], asked: Sequence[str]) -> Record:
    """The row of headings. Without one, the line above the first student, and no cells."""
    headings = {folded(each) for each in asked if not each.isdecimal()}

    def known(row: Record) -> int:
        kinds = set(map(heading_kind, row[1])) - {"", "numbering"}
        is_alone = len(row[1]) == 1 and row is not rows[0] and "name" not in kinds  # a Sid, say
        return len(kinds) - is_alone + 100 * len(headings.intersection(map(folded, row[1])))

    if known(header := max(rows[:20], key=known)) > 0:
        return header
    filled = [list(filter(None, cells)) for _, cells in rows]
    start = next((at for at, cells in enumerate(filled) if len(cells) > 1), 0)
    start = 0 if start > 3 or are_common_names([cells[0] for cells in filled[:start]]) else start
    first, *others = (bool(re.search(r"\d|@", "".join(cells))) for cells in filled[start:])
    if others and set(others) == {not first} and (not first or len(filled[start]) == 1):
        return rows[start]  # Only it has no number, or it is a title with one.
    if first or (asked and not headings) or any(map(_is_name, filled[start])):
        return rows[start][0] - 1, []
    cause = "This line could be a header or a student. Which columns hold the names?"
    raise refusal(file, rows[start][0], f"{cause} {_NAME_THEM}")


def _is_name(text: str) -> bool:
    words = words_of(text)
    is_full = len(words) > 1 and text.istitle() and listed(*_HEADINGS).isdisjoint(words)
    return is_full or are_common_names([text]) or text[0] in listed("surnames")


def _are_words(texts: Sequence[str]) -> bool:
    return 2 * sum(not re.search(r"\d|@", text) for text in texts) >= len(texts) > 0


def _are_parts(columns: Sequence[Sequence[str]]) -> bool:
    """Whether they are a first and a last name. A status or a class repeats, or has more words."""
    return len(columns) == 2 and all(
        4 * len(set(texts)) >= 3 * len(texts) and 2 * sum(" " in t for t in texts) < len(texts)
        for texts in columns
    )


def _listed(
    file: Path, rows: list[Record], columns: _Columns
) -> Iterator[tuple[int, Student | None]]:
    """The rows below the header. Those of totals, dates or a test account hold no student."""
    (top, headings), has_begun = columns.header, False
    rows = [row for row in rows if row[0] > top]
    known = {at: _ids({_cell(cells, at) for _, cells in rows}, columns) for at in columns.ids}
    for line, cells in rows:
        if len(headings) == 1:  # The comma of "Okafor, Ada" divides nothing.
            cells = [", ".join(filter(None, cells))]
        parts = list(filter(None, (_cell(cells, at) for at in columns.names)))
        ids = [_cell(cells, at) for at in columns.ids if _cell(cells, at) in known[at]]
        name, own = " ".join(parts), "".join(ids[:1])
        if re.fullmatch(r"[\u3400-\u9fff ]+", name):  # In Chinese the family name comes first.
            is_reversed = headings and heading_kind(_cell(headings, columns.names[0])) == "first"
            name = "".join(parts[::-1] if is_reversed else parts)
        # A Min Sum has an id, but the id beside a lone "Total" is only the sum of that column.
        label = name if len(words_of(name)) == 1 else f"{name} {own}".strip()
        words = words_of(label or next(filter(None, cells)))
        is_heading = not (own or has_begun) and columns.ids and len(parts) < len(columns.names)
        is_heading = is_heading or cells == headings or heading_kind(name) == "name"
        is_remark = _is_head_count(name) or _NO_STUDENT.fullmatch(" ".join(words_of(name)))
        if is_heading or is_label(words) or is_remark:
            yield line, None
        elif name or own:
            has_begun, own = True, id_in(own)
            if IN_POWERS.fullmatch(own):
                raise refusal(file, line, _ROUNDED)
            yield line, Student(name, own, tuple(ids[1:])) if name else Student(own, "")
        elif has_begun:
            raise refusal(file, line, "This row has neither a name nor an id. Add one.")


def _ids(texts: set[str], columns: _Columns) -> set[str]:
    """Those in a column that are ids. Among numbers or addresses, a word such as TBC is none."""
    given = {text for text in texts if text not in _NO_ID}
    usual = {text for text in given if re.search(r"\d|@", text)}
    return usual if columns.names and 2 * len(usual) >= len(given) else given


def _is_head_count(name: str) -> bool:
    """As "Total: 24 pupils" and "24 students" are. "Pupil 24" is a student."""
    words = words_of(name)
    numbers = set(filter(str.isdecimal, words))
    if not numbers or numbers.issuperset(words):
        return False
    rest = list(set(words) - numbers - listed("person", "number", "fillers"))
    return is_label(rest) if rest else words[0].isdecimal() or ":" in name


def _cell(cells: Sequence[str], place: int) -> str:
    return " ".join(cells[place].split()) if place < len(cells) else ""
