"""`perceptron check` finds the dead links to headings that a build would, and no others."""

import re

import pytest
from sites import NEURON, command, make_site

PROSE = """\
## Größe

[a](#groe) [b](#top) [c](../guide.md#part) [d](b.yaml#feet) [e](../guide.md#own) [f](#lab=1)

[a](#grosse)
[b](b.yaml#beak)
[c](../guide.md#prat)
"""
FILES = {
    "docs/guide.md": "# Guide\n\n## Part\n\nA line\n{ #own }\n",
    "experiments/a.yaml": f"{NEURON}page: a.md",
    "experiments/a.md": PROSE,
    "experiments/b.yaml": f"{NEURON}page: [text: '## Feet']",
}


def dead(root, *line):
    done = command(root, *line)
    found = re.findall(r'a.md:(\d): .* no heading "#(\w+)"', done.stderr)
    assert done.returncode == bool(found), done.stderr
    return sorted(found)


def test_check_and_a_build_agree(tmp_path):
    make_site(tmp_path, FILES, "markdown_extensions: [attr_list]\n")
    expected = [("5", "grosse"), ("6", "beak"), ("7", "prat")]
    assert dead(tmp_path, "perceptron", "check", "experiments/a.yaml") == expected
    assert dead(tmp_path, "mkdocs", "build") == expected


@pytest.mark.parametrize(
    ("settings", "guide", "lines"),
    [
        ("markdown_extensions: [toc: {slugify: !!python/name:os.fspath ''}]\n", "", []),
        ("", '--8<-- "more.md"', ["5", "6"]),
    ],
)
def test_headings_that_only_the_host_can_know_are_left_to_it(tmp_path, settings, guide, lines):
    make_site(tmp_path, FILES | {"docs/guide.md": guide}, settings)
    assert [line for line, _ in dead(tmp_path, "perceptron", "check")] == lines
