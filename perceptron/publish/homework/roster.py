"""The students of a class, from a list as a registry or a learning platform saves it.

Its columns are those that were asked for, or else those that the headings name, or the only ones.
Its cells, and those of a table of answers or marks, are read as they were meant, whatever a
spreadsheet has done to them.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from pathlib import Path

from perceptron import limits
from perceptron.faults import Note, SpecError, counted, quoted, suggestion
from perceptron.lesson.explain.markup import as_cell
from perceptron.read.data import words as vocabulary
from perceptron.read.data.cells import Gaps
from perceptron.read.data.files.file_source import all_rows
from perceptron.read.data.table import DataFile, Record, refusal
from perceptron.read.data.words import (
    are_common_names,
    cleaned,
    folded,
    heading_kind,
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
_NOBODY = "No student is listed. Write a name on each line, below `Name`."
_ROUNDED = "A spreadsheet has rounded this id. Format the column as text, and save again."
_NAME_THEM = "Give their headings, or their numbers if there is no header, with --name and --id."
_UNCLEAR = f"It is not clear which columns hold the names. {_NAME_THEM}"
_IN_POWERS = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")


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


def read_roster(
    file: Path, names: Sequence[str] = (), id_column: str | None = None
) -> tuple[list[Student], list[Note]]:
    """The students, and notes of which the last says how the file was read."""
    roster = _Roster(file, names, id_column)
    students: dict[str, Student] = {}
    namesakes, notes, skipped = Counter[str](), [], []
    for line, student in roster.rows():
        if not student:
            skipped.append(str(line))
        elif not (earlier := students.get(student.identity)):
            students[student.identity] = student
        elif not student.id:
            namesakes[student.identity] += 1
            student = replace(student, name=f"{student.name} ({namesakes[student.identity] + 1})")
            students[student.identity] = student
            cause = f"This name is taken, so its sheet says {quoted(student)}."
            notes.append(Note(file, line, f"{cause} A column of ids would tell them apart."))
        elif folded(earlier.name) == folded(student.name):
            notes.append(Note(file, line, f"{quoted(student)} is listed twice, and has one sheet."))
        else:
            cause = f"{quoted(student.name)} has the same id as {quoted(earlier.name)}."
            raise refusal(file, line, f"{cause} Give each student an id of their own.")
        if excess := limits.SHEETS.excess(len(students)):
            raise refusal(file, line, f"{excess} Split the roster.")
    if not (found := list(students.values())):
        raise refusal(file, 1, _NOBODY)
    if 3 * namesakes.total() > max(len(found), 6):
        cause = "Too many of these names repeat for this to be a list of students."
        raise refusal(file, 1, f"{cause} Which columns hold them? {_NAME_THEM}")
    reading = (
        f"Read {counted(len(found), 'student')}, from {quoted(found[0])} on. "
        f"Names: {roster.titles(roster.names, ' and ')}. "
        f"Ids: {roster.titles(roster.ids, ' or else ')}. "
        f"Lines without a student: {', '.join(skipped) or 'none'}."
    )
    return found, [*notes, Note(file, 1, f"{reading} --name and --id choose other columns.")]


class _Roster:
    def __init__(self, file: Path, names: Sequence[str], id_name: str | None) -> None:
        rows = [(line, list(map(cleaned, cells))) for line, cells in _saved_rows(file)]
        rows = [row for row in rows if re.match(r"(?!#[# ]).*[^\W_]", ",".join(row[1]))]
        if not rows:
            raise refusal(file, 1, _NOBODY)
        self.file, self.width = file, max(len(cells) for _, cells in rows)
        self.line, self.headings = _header(file, rows, [*names, *filter(None, [id_name])])
        self.body = [row for row in rows if row[0] > self.line]
        self.names, self.ids = _headed(self.headings)
        self.names = list(map(self._place, names)) or self.names
        self.ids = [self._place(id_name)] if id_name else self.ids
        if not self.names:
            self._go_by_contents()
        used = [_cell(self.headings, at) for at in self.names]
        if not names and any(_may_be_a_name(each, used) for each in self.headings):
            raise refusal(file, self.line, _UNCLEAR)

    def _go_by_contents(self) -> None:
        """Long numbers and addresses are ids, and one column of words or two are the name."""
        columns = ([_cell(cells, at) for _, cells in self.body] for at in range(self.width))
        texts = [[text for text in column if text not in _NO_ID] for column in columns]
        filled = {at: own for at, own in enumerate(texts) if own}
        self.ids = self.ids or [at for at, own in filled.items() if all(map(_AN_ID.fullmatch, own))]
        self.names = [at for at, own in filled.items() if at not in self.ids and _are_words(own)]
        are_parts = len(self.names) == 2 and all(_is_part(texts[at]) for at in self.names)
        if not (len(self.names) == 1 or are_parts or (self.ids and not self.names)):
            raise refusal(self.file, self.line or 1, _UNCLEAR)

    def _place(self, name: str) -> int:
        known = {str(at + 1): at for at in range(self.width)}
        known |= {folded(cell): at for at, cell in reversed(list(enumerate(self.headings)))}
        if folded(name) not in known:
            hint = suggestion(name, filter(None, self.headings)) if self.headings else _NAME_THEM
            raise refusal(self.file, self.line or 1, f"There is no column {quoted(name)}. {hint}")
        return known[folded(name)]

    def titles(self, places: Sequence[int], between: str) -> str:
        own = ((_cell(self.headings, at), f"column {at + 1}") for at in places)
        return between.join(quoted(it) if it else number for it, number in own) or "none"

    def rows(self) -> Iterator[tuple[int, Student | None]]:
        """Those of totals, dates or a test account hold no student."""
        known, has_begun = {at: self._ids_in(at) for at in self.ids}, False
        for line, cells in self.body:
            if len(self.headings) == 1:  # The comma of "Okafor, Ada" divides nothing.
                cells = [", ".join(filter(None, cells))]
            parts = list(filter(None, (_cell(cells, at) for at in self.names)))
            ids = [_cell(cells, at) for at in self.ids if _cell(cells, at) in known[at]]
            name, own = " ".join(parts), "".join(ids[:1])
            if re.fullmatch(r"[\u3400-\u9fff ]+", name):  # In Chinese the family name comes first.
                is_reversed = heading_kind(_cell(self.headings, self.names[0])) == "first"
                name = "".join(parts[::-1] if is_reversed else parts)
            is_heading = not (own or has_begun) and self.ids and len(parts) < len(self.names)
            if is_heading or cells == self.headings or _is_nobody(name, own, cells):
                yield line, None
            elif name or own:
                has_begun, own = True, id_in(own)
                if _IN_POWERS.fullmatch(own):
                    raise refusal(self.file, line, _ROUNDED)
                yield line, Student(name, own, tuple(ids[1:])) if name else Student(own, "")
            elif has_begun:
                raise refusal(self.file, line, "This row has neither a name nor an id. Add one.")

    def _ids_in(self, column: int) -> set[str]:
        """Among numbers or addresses, a word such as TBC is no id."""
        given = {text for _, cells in self.body if (text := _cell(cells, column)) not in _NO_ID}
        usual = {text for text in given if re.search(r"\d|@", text)}
        return usual if self.names and 2 * len(usual) >= len(given) else given


def _headed(headings: Sequence[str]) -> tuple[list[int], list[int]]:
    """The columns of a name's parts, and those of ids, of which the first with a value counts."""
    kinds: dict[str, list[int]] = defaultdict(list)
    for at, heading in enumerate(headings):
        if listed("adults").isdisjoint(words_of(heading)):
            kinds[heading_kind(heading)].append(at)
    first, whole = kinds["first"][:1], (kinds["name"] + kinds["person"])[:1]
    # A Spanish name has two surnames. Elsewhere a second such column is the same name again.
    spanish = {headings[at]: at for at in kinds["last"] if "apellido" in words_of(headings[at])}
    last = list(spanish.values()) or kinds["last"][:1]
    names = first + last if first and last else first + whole + last
    if "github_username" in headings:  # Its `name` is whatever a student chose on GitHub.
        names = [at for at, each in enumerate(headings) if each.endswith("identifier")]
    # Of several, the shortest heading wins, so that the columns' order changes no sheet.
    ids = (sorted(kinds[kind], key=lambda at: len(headings[at])) for kind in ("id", "login"))
    return names, list(chain(*ids))


def _may_be_a_name(heading: str, used: Sequence[str]) -> bool:
    """Whether an unknown heading holds such a word: "Own last name" does, "Last access" not."""
    words = vocabulary.heading_words(heading)
    if heading in used or heading_kind(heading) or listed("adults").intersection(words):
        return False
    # Beside a whole name, "Course name" raises no doubt. Beside half of one, "Chosen name" does.
    is_half = set(map(heading_kind, used)) in ({"first"}, {"last"})
    terms = {*words, *map("".join, pairwise(words))} - {"first", "last"}
    return not listed("first", "last", *["name"] * is_half).isdisjoint([*terms, *words[-1:]])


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
    if set(others) == {not first} and (not first or len(filled[start]) == 1):
        return rows[start]  # Only it has no number, or it is a title with one.
    if first or (asked and not headings) or any(map(_is_name, filled[start])):
        return rows[start][0] - 1, []
    cause = "This line could be a header or a student. Which columns hold the names?"
    raise refusal(file, rows[start][0], f"{cause} {_NAME_THEM}")


def _is_name(text: str) -> bool:
    words, known = words_of(text), listed("headings", "person", "first", "last", "name")
    is_full = len(words) > 1 and text.istitle() and known.isdisjoint(words)
    return is_full or are_common_names([text]) or text[0] in listed("surnames")


def _are_words(texts: Sequence[str]) -> bool:
    return 2 * sum(not re.search(r"\d|@", text) for text in texts) >= len(texts)


def _is_part(texts: Sequence[str]) -> bool:
    """Whether they are first or last names. A status or a class repeats, or has more words."""
    return 4 * len(set(texts)) >= 3 * len(texts) and 2 * sum(" " in t for t in texts) < len(texts)


def _is_nobody(name: str, id_: str, cells: Sequence[str]) -> bool:
    """As "Class average", "Total: 24 pupils" and "24 students" are. "Pupil 24" is a student."""
    words = words_of(name)
    # A Min Sum has an id, but the id beside a lone "Total" is only the sum of that column.
    label = name if len(words) == 1 else f"{name} {id_}".strip() or next(filter(None, cells))
    is_remark = heading_kind(name) == "name" or _NO_STUDENT.fullmatch(" ".join(words))
    if is_remark or vocabulary.is_label(words_of(label)):
        return True
    if len(set(map(str.isdecimal, words))) < 2:
        return False
    rest = list({it for it in words if not it.isdecimal()} - listed("person", "number", "fillers"))
    return vocabulary.is_label(rest) if rest else words[0].isdecimal() or ":" in name


def _cell(cells: Sequence[str], place: int) -> str:
    return " ".join(cells[place].split()) if place < len(cells) else ""


def _saved_rows(file: Path) -> list[Record]:
    """Those that hold something."""
    if file.stat().st_size > limits.ANSWER_TABLE.most:
        raise refusal(file, 1, "This is too large. Keep only the names, the ids and any answers.")
    try:
        saved = all_rows(DataFile(file, file.read_bytes()), split_at_spaces=False)
    except SpecError:
        raise refusal(file, 1, "This is not a table. Save it as CSV or xlsx.") from None
    return [(line, cells) for line, cells in saved if any(cells)]


def rows_of(file: Path, read: Callable[[str], str]) -> list[Record]:
    """All as wide as the widest. A cell of several lines, such as a program, stays as it is."""
    if not (rows := _saved_rows(file)):
        raise refusal(file, 1, "This file is empty.")
    width = max(len(cells) for _, cells in rows)
    if excess := limits.IRREGULAR_CELLS.excess(width * len(rows)):
        raise refusal(file, 1, excess)
    padded = ((line, cells + [""] * (width - len(cells))) for line, cells in rows)
    return [(n, [it if "\n" in it.strip() else read(it) for it in cells]) for n, cells in padded]


def text_in(cell: str) -> str:
    """Less the apostrophes that kept it from being a formula."""
    bare = re.sub("(?:^|(?<=[;,|]))'", "", cell := cleaned(cell))
    return bare if as_cell(bare) == cell else cell


def id_in(text: str) -> str:
    """Spreadsheets save the id 20240117 as 20240117.0, '20240117, 20,240,117 or 2.0240117E+07.

    One that they have rounded stays `_IN_POWERS` of ten, and so is nobody's.
    """
    if parts := _IN_POWERS.fullmatch(text):
        digits, size = parts[1] + parts[2], int(parts[3]) + 1
        return text if size - len(digits) > 2 else digits.ljust(size, "0")[:size]
    if re.fullmatch(r"\d{1,3}([,. ])\d{3}(\1\d{3})*", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^'|(?<=\d)[.,]00?$", "", text)
