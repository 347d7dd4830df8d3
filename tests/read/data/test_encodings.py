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
        "Nº 1",
        "élève",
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


def test_prices_in_pounds_are_numbers(dataset):
    text = "price,y\n" + "".join(f"£{10 + n % 6},{n % 2}\n" for n in range(30))
    assert dataset("data: t.csv", text.encode("cp1252")).X[:3, 0].tolist() == [10, 11, 12]
