"""Whatever has happened to what was handed in, marking gives marks or says what is wrong."""

import io
import json
import zipfile
from collections import Counter
from random import Random

import openpyxl
import pytest
from long_form import long
from publish.marking.classroom import NAMES, Classroom, read_csv, write_csv
from sites import write

from perceptron.faults import Refusal
from perceptron.publish.homework.roster import read_roster
from perceptron.publish.marking.gradebook import MARKS, RECORD
from perceptron.publish.marking.mark import mark

SPEC = """\
data: and
train: {}
page:
  - question: {ask: A, answer: {w: model.weights, word: tie}, marks: 3}
  - question: {ask: B, choices: [up, down], answer: up}
  - exercise: {ask: [table, weights], count: 2}
  - code: predict
"""
TEXTS = ["", " ", "\0", '"', "'", ",", ";", "\n", "\r", "=A1", "<b>", "\x1b[2J", "\u202e", "²", "٣"]
TEXTS += ["nan", "inf", "1e999", "1e-999", "1/0", "0/0", "-", "9" * 400, "1.0E+99", "[1]", "[2]"]
TEXTS += ["007", "1002", "Pupil Two", "Name", "ID", "Sheet", "own", "page", "2027-01-08 12:00"]
VALUES = [None, True, 0, 2, -1, 1.5, 10**30, [], {}, [[]], [""] * 99, "\ud800", *TEXTS]


def with_other_bytes(content, dice):
    content = bytearray(content)
    for _ in range(dice.randint(1, 3)):
        at = dice.randrange(len(content) + 1)
        new = dice.choice([b"", dice.randbytes(1), dice.randbytes(1), dice.choice(TEXTS).encode()])
        content[at : at + dice.choice([len(new), len(new), 0, 20, 10**6])] = new
    return bytes(content)


def with_other_values(tree, dice, values):
    """An item of these lists and mappings is replaced, left out or repeated."""
    if not (tree and isinstance(tree, list | dict)):
        return dice.choice(values)
    tree, roll = tree.copy(), dice.random()
    key = dice.choice(list(tree)) if isinstance(tree, dict) else dice.randrange(len(tree))
    if roll < 0.1:
        del tree[key]
    elif roll < 0.15 and isinstance(tree, list):
        tree.insert(key, tree[key])
    else:
        tree[key] = with_other_values(tree[key], dice, values)
    return tree


def damaged_file(room, dice):
    tree = json.loads(room.files[dice.choice(list(NAMES))])
    if dice.random() < 0.3:
        return with_other_bytes(json.dumps(tree).encode(), dice)
    values = dice.choice(tree["questions"])["values"]
    values[dice.randrange(len(values))] = dice.choice(TEXTS)
    return json.dumps(dice.choice([tree, with_other_values(tree, dice, VALUES)])).encode()


def damaged_zip(room, dice):
    with zipfile.ZipFile(out := io.BytesIO(), "w", dice.choice([0, 8])) as archive:
        for id_ in dice.sample(list(NAMES), 2):
            folder = dice.choice(
                [f"{NAMES[id_]}_1_assignsubmission_file", "a" + dice.choice(TEXTS)]
            )
            archive.writestr(f"{folder}/{id_}.json", room.files[id_])
    cut = dice.choice([0, -250])  # where its directory is
    return out.getvalue()[:cut] + with_other_bytes(out.getvalue()[cut:], dice)


def damaged_rows(room, dice):
    header = dice.choice([room.headings, ["Name", "ID", *["Answer"] * len(room.key("007"))]])
    rows = [list(header), *([name, id_, *room.key(id_)] for id_, name in list(NAMES.items())[:2])]
    for _ in range(dice.randint(0, 4)):
        rows = with_other_values(rows, dice, TEXTS)
    for _ in range(dice.randint(0, 2)):  # most doubts are about who it is
        row, at = dice.choice(rows or [[]]), dice.randrange(2)
        row[at : at + 1] = [dice.choice(TEXTS)]
    return rows


def damaged_csv(room, dice):
    how = dice.choice(",;\t"), dice.choice(["utf-8", "utf-8-sig", "utf-16"])
    content = write_csv(room.root / "whole.csv", damaged_rows(room, dice), *how).read_bytes()
    return with_other_bytes(content, dice) if dice.random() < 0.5 else content


def damaged_xlsx(room, dice):
    book = openpyxl.Workbook()
    for row in damaged_rows(room, dice):
        book.active.append([cell if cell.isprintable() else 0.5 for cell in row])
    book.save(out := io.BytesIO())
    return with_other_bytes(out.getvalue(), dice) if dice.random() < 0.3 else out.getvalue()


DAMAGE = {"json": damaged_file, "zip": damaged_zip, "csv": damaged_csv, "xlsx": damaged_xlsx}


def outcomes(root, ending, seeds):
    room, found = Classroom(root, SPEC), Counter()
    room.files = {id_: room.handed_in(id_) for id_ in NAMES}
    students, file = read_roster(room.roster)[0], root / f"answers.{ending}"
    for seed in seeds:
        file.write_bytes(DAMAGE[ending](room, dice := Random(seed)))
        roster = dice.choice([students, []])
        try:
            files, said, _ = mark(room.spec, [file], room.out, roster, 0)
        except Refusal as refusal:
            files, said = {}, refusal.faults
        found["marked" if files else "refused"] += 1
        if files:  # and what it wrote must be read again, with nothing changed
            kept = write(root / "kept", {name: files[name].decode() for name in (MARKS, RECORD)})
            assert all(0 <= float(row[-1] or 0) <= 6 for row in read_csv(kept / MARKS)[1:]), seed
            assert mark(room.spec, [file], kept, roster, 0).files[MARKS] == files[MARKS], seed
        for fault in said:
            assert str(fault).isprintable() and fault.line and fault.cause[-1] in ".?", seed
    return found


@pytest.mark.parametrize("ending", DAMAGE)
@pytest.mark.parametrize("count", [12, long(200)])
def test_it_is_marked_or_refused_in_plain_words(tmp_path, ending, count):
    assert set(outcomes(tmp_path, ending, range(count))) == {"marked", "refused"}
