import pytest
import yaml
from specs import EXPERIMENTS

from perceptron.read.spec.source import without_comments


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        ("# draft\n# two\ndata: and\n", "data: and\n"),
        ("data: and  # ask Ms É 😀\ntrain: {} # x", "data: and\ntrain: {}"),
        ("title: 'É 😀 #1'  # é\n  # aside\ndata: or\n", "title: 'É 😀 #1'\ndata: or\n"),
        ("title: C# notes\n", "title: C# notes\n"),
        ("rows: [\n  [0, 1],  # twin\n  # left\n  [1, 0]]\n", "rows: [\n  [0, 1],\n  [1, 0]]\n"),
        ("text: |  # todo\n  # Heading\n# gone\nb: 1\n", "text: |\n  # Heading\nb: 1\n"),
        ("text: |\n  Words\n# gone", "text: |\n  Words\n"),
    ],
)
def test_comments_go_and_values_stay(typed, published):
    assert without_comments(typed) == published


def test_every_lesson_means_the_same_without_its_comments():
    for file in EXPERIMENTS:
        text = file.read_text(encoding="utf-8")
        commented = without_comments(f"# secret\n{text}# secret\n")
        assert yaml.load(commented, yaml.BaseLoader) == yaml.load(text, yaml.BaseLoader)
        assert "secret\n" not in commented
