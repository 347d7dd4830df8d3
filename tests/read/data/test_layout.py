"""Finding the header and the rows among titles, comments and stray quotes."""

import pytest

from perceptron.read.data.survey import survey
from perceptron.read.data.table import DataFile


def test_a_last_row_that_only_sounds_like_a_total_is_used(dataset):
    assert len(dataset("data: t.csv", "a,y\naverage,0\ngood,1\naverage,1\n").X) == 3
    assert len(dataset("data: t.csv", "a,y\nAda,0\nMax,1\n").X) == 2


def test_aligned_names_may_hold_single_spaces(dataset):
    table = """\
passed  hours studied  town
no      1.5            Bern
yes     4              Le Locle
yes     3              Bern
no      2              Bern
"""
    data = dataset("data: {file: t.csv, target: passed}", table)
    assert [each.name for each in data.features] == ["hours studied", "town=Bern", "town=Le Locle"]
    assert data.X.tolist() == [[1.5, 1, 0], [4, 0, 1], [3, 1, 0], [2, 1, 0]]


def test_the_hash_before_a_header_is_no_column(dataset):
    data = dataset("data: {file: t.csv, target: y}", "# y a b\n0 5 7\n1 6 8\n1 9 2\n")
    assert (data.X.tolist(), data.labels.tolist()) == ([[5, 7], [6, 8], [9, 2]], [0, 1, 1])


def test_a_first_row_that_counts_its_columns_is_pointed_out(dataset):
    data = dataset("data: {file: t.csv}", "0,1,2\n0.5,1.5,0\n2.5,3.5,1\n")
    assert any("If it is a header" in note for note in data.notes)


@pytest.mark.parametrize(
    ("table", "holds_money"),
    [
        ('y\ttext\nham\t"Ok\nspam\tmoney\n\nham\t5 nails"\nham\tfine\n', [0, 1, 0, 0]),
        ('n,text,y\n1,"Ok,ham\n2,money,spam\n3,nails",ham\n4,fine,ham\n', [0, 1, 0, 0]),
        ('n,text,y\n1,"Ok, so\nmoney, then",spam\n2,hi,ham\n3,fine,ham\n', [1, 0, 0]),
        ('y,text\nham,"Ok\nspam,money\nham,nails"\nham,hi\nspam,money\n', [0, 1, 0, 0, 1]),
        ('n,text,y\n1,"Ok,ham\n,money,spam\n3,nails",ham\n4,fine,ham\n', [0, 1, 0, 0]),
        ('y,text\nspam,"Ok\nmoney, then"\nham,hi\nham,fine\n', [1, 0, 0]),
    ],
)
def test_two_stray_quotes_swallow_no_rows_and_prose_keeps_its_lines(dataset, table, holds_money):
    spec = "data: {file: t.csv, target: y}\ninputs: {money: {column: text, contains: money}}"
    data = dataset(spec, table)
    assert data.X[:, 0].tolist() == data.labels.tolist() == holds_money


@pytest.mark.parametrize("mark", ["# ", "#", "% "])
def test_comments_above_a_table_without_a_header(dataset, mark):
    data = dataset(
        "data: {file: t.csv, target: 3}", f"{mark}made by hand\n{mark}x y label\n1 2 0\n6 5 1\n"
    )
    assert data.X.tolist() == [[1, 2], [6, 5]]


@pytest.mark.parametrize("name", ["# of rooms", "% present"])
def test_a_header_may_start_like_a_comment(dataset, name):
    assert dataset("data: t.csv", f"{name},y\n2,0\n5,1\n").features[0].name == name


def test_a_title_above_a_table_of_words(dataset):
    text = "Play, by outlook\n\noutlook,play\nsun,no\nrain,yes\nsun,no\n"
    assert dataset("data: {file: t.csv, target: play}", text).labels.tolist() == [0, 1, 0]


def test_headings_tell_columns_of_one_name_apart(dataset):
    data = dataset(
        "data: {file: t.csv, target: y}", "May,,June,,\nA,B,A,B,y\n1,2,3,4,0\n5,1,7,2,1\n"
    )
    assert [each.name for each in data.features] == ["May A", "May B", "June A", "June B"]


def test_each_row_knows_its_line_and_its_number(dataset):
    data = dataset("data: t.csv", "Marks\n\na,b,y\n(h),(kg),\n1,2,0\n,3,1\n\n4,9,1\n")
    assert (data.lines.tolist(), data.numbers.tolist()) == ([5, 8], [1, 3])
    assert [(each.kind, each.column) for each in data.left_out] == [
        ("units", None),
        ("missing", "a"),
    ]


@pytest.mark.parametrize("above", ["1,2,dry\n", "1,2,a\n3,4,b\n5,6,c\n\nSouth\n"])
def test_rows_of_data_above_the_header_are_no_title(refused, above):
    fault = refused("data: {file: t.csv, target: day}", f"{above}a,b,day\n7,1,dry\n2,9,wet\n")
    assert fault.startswith("t.csv:1: This row looks like data, but stands above the header")


def test_full_marks_above_the_header_are_a_title(dataset):
    text = "Out of,10,20\nName,quiz,y\nAda,7,1\nBen,2,0\n"
    assert dataset("data: {file: t.csv, target: y}", text).X.tolist() == [[7], [2]]


def test_spaces_between_numbers_and_a_tab_before_a_name(dataset):
    rows = (f'{n % 2}   {n * 7 % 5}.0      4{n * n}.\t"model number {n} wagon"\n' for n in range(6))
    data = dataset("data: {file: t.csv, target: 1}", "".join(rows))
    assert data.X.tolist() == [[n * 7 % 5, int(f"4{n * n}")] for n in range(6)]


@pytest.mark.parametrize(
    "rows",
    [
        ",,Manual Posting,\n    Points Possible,,10.00,(read only)\n",
        ",,Manuelle Veröffentlichung,Manuelle Veröffentlichung\nMögliche Punkte,,10,100\n",
        "Date,,3-Sep-2026,10-Sep-2026\nPoints,,10,100\nClass average,,5.25,57\n",
    ],
)
def test_a_grade_book_s_own_rows_are_no_pupils(dataset, tmp_path, rows):
    pupils = "Ada,71,4,49\nBen,75,6,73\nCy,72,9,66\nDi,78,2,40\n"
    spec = "data: {file: t.csv, target: Exam}\nmodel: {activation: identity}"
    assert dataset(spec, f"Student,ID,Lab,Exam\n{rows}{pupils}").X.tolist() == [[4], [6], [9], [2]]
    assert list(survey(DataFile(tmp_path / "t.csv"), "Exam").inputs) == ["Lab"]
