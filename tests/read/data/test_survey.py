import pytest

from perceptron.faults import Refusal
from perceptron.read.data.survey import survey
from perceptron.read.data.table import DataFile

TABLE = """\
ID,Name,Born,Hours,Club,Remark,Mark,Passed
1,Ada,2010-01-05,1.5,chess,,35,no
2,Ben,2010-03-02,2,choir,late,52,yes
3,Cy,2010-04-11,,chess,,61,yes
4,Di,2009-12-30,4,choir,,78,yes
5,Ed,2010-07-19,0.5,chess,,20,no
"""
UNUSABLE = {
    "ID": "ids",
    "Name": "names",
    "Born": "dates or times",
    "Club": "a value that singles out one or two rows",
    "Remark": "remarks",
}


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "t.csv").write_text(TABLE)
    return file


def test_classes(file):
    found = survey(DataFile(file), None)
    assert (list(found.inputs), found.left_out) == (["Hours", "Mark"], UNUSABLE)
    assert (found.target, found.classes, found.rows) == ("Passed", ("no", "yes"), 4)


def test_a_number(file):
    found = survey(DataFile(file), "mark")
    assert (found.target, found.classes) == ("Mark", ())


def test_an_unknown_target_is_a_fault_in_the_file(file):
    with pytest.raises(Refusal, match=r't\.csv:1: .*Did you mean "Passed"'):
        survey(DataFile(file), "pased")


def test_a_column_with_a_typo_is_left_out_with_its_line(file):
    file.write_text(TABLE.replace(",52,", ",5Z,"))
    assert 'line 3: "5Z"' in survey(DataFile(file), None).left_out["Mark"]
