"""Older encodings are told from a few letters."""

import pytest


@pytest.mark.parametrize(
    "name",
    [
        "Größe",
        "fee in €",
        "t °C",
        "Pupil’s mark",
        "Income (£)",
        "Søren",
        "año",
        "m²",
        "Åsa",
    ],
)
def test_one_windows_letter_is_enough(dataset, name):
    assert dataset("data: t.csv", f"{name},y\n1,0\n".encode("cp1252")).features[0].name == name


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("średnia ocena końcowa część 1", "cp1250"),
        ("výška příspěvku", "cp1250"),
        ("оценка за год", "cp1251"),
        ("başarı puanı", "cp1254"),
        ("勉強時間", "cp932"),
    ],
)
def test_other_code_pages(dataset, name, encoding):
    text = f"{name},attendance,y\n" + "1,high,yes\n2,low,no\n" * 200
    assert dataset("data: t.csv", text.encode(encoding)).features[0].name == name


def test_where_one_letter_is_too_little_a_note_names_the_key_that_settles_it(dataset):
    assert "`data.encoding`" in dataset("data: t.csv", "Nº 1,y\n1,0\n".encode("cp1252")).notes[0]
    assert dataset("data: {file: t.csv, encoding: windows-1252}").features[0].name == "Nº 1"
