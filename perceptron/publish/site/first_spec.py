"""A good first spec for a table. `perceptron new` and the editor both start from it."""

import re
from pathlib import Path
from typing import NamedTuple

from perceptron.faults import counted, quoted
from perceptron.language import tr
from perceptron.lesson.explain.markup import title_of
from perceptron.lesson.explain.training_claims import left_out
from perceptron.read.data.survey import Survey, survey
from perceptron.read.data.table import DataFile

ENOUGH_TO_HOLD_OUT = 40
"""With fewer rows, a score on a fifth of them would be mostly luck."""


class FirstSpec(NamedTuple):
    text: str
    file: str  # the name of the table that it reads
    table: bytes  # the table itself, or a copy of only the columns in use
    report: list[str]  # paragraphs for the author


def first_spec(name: str, content: bytes, target: str | None = None) -> FirstSpec:
    """For a table in memory. The spec's own words are in the language that is applied."""
    found, stem = survey(DataFile(Path(name), content), target), Path(name).stem
    file = f"{stem}-columns.csv" if found.extract else name
    text = f"title: {scalar(title_of(stem))}\n{learner(found, file)}"
    return FirstSpec(text, file, found.extract or content, what_was_used(found, Path(name)))


def what_was_used(found: Survey, data: Path) -> list[str]:
    some = [*map(quoted, list(found.inputs)[:8]), *["…"] * (len(found.inputs) > 8)]
    inputs = f"{counted(len(found.inputs), 'column')} ({', '.join(some)})"
    report = [f"The lesson predicts {quoted(found.target)} from {inputs}.", *found.notes]
    shown = {**found.inputs, found.target: list(found.classes)}
    if found.left_out:
        columns = [f"  {quoted(name)} holds {held}." for name, held in found.left_out.items()]
        advice = "To use one, add it to the copy of the table and to `inputs`."
        report.append("\n".join(["These columns are left out:", *columns, advice]))
    if named := [f"  {name}: {', '.join(each)}" for name, each in shown.items() if each]:
        warning = "If any is a person's name, delete that column from the copy and from `inputs`."
        report.append("\n".join(["The site will show these categories:", *named, warning]))
    if found.lost:
        total = found.rows + sum(each.count for each in found.lost)
        rows = [f"  {left_out(each)}" for each in found.lost]
        used = f"It uses {found.rows:,} of the {counted(total, 'row')} in {data.name}, and loses:"
        report.append("\n".join([used, *rows]))
    return report


def learner(found: Survey, file: str) -> str:
    is_large = found.rows >= ENOUGH_TO_HOLD_OUT
    goal = tr("column {number}", number=found.target) if found.target.isdecimal() else found.target
    lines = [
        "summary: " + scalar(tr("A neuron learns to predict {target}.", target=goal)),
        "",
        "data:",
        f"  file: {scalar(file)}",
        f"  target: {scalar(found.target)}  # the column to predict",
        *([f"  decimal: {found.decimal}"] if found.decimal else []),
        "  # publish: rows  # shows every row as a point, so only for data that is not private",
        "  # source: Who made this data",
        "",
        "# The columns to learn from. Delete any that should play no part.",
        "inputs:",
        *(f"  - {scalar(name)}" for name in found.inputs),
        "",
    ]
    if not found.classes:
        lines += ["model:", "  activation: identity  # the output is a number, not a class"]
    else:
        lines.append("# To rename or reorder the classes, negative first:")
        lines.append("# classes: {value in the table: Name on the page, other value: Other name}")
    average = "average  # steadier than the last weights, when no line is perfect"
    keep = average if is_large else "best  # the weights with the fewest wrong rows"
    lines += [
        "",
        "train:",
        f"  epochs: {20 if is_large else 100}  # the most passes through the rows",
        "  scale: standard  # so that a column of large numbers cannot drown the others",
        "  shuffle: yes  # in case the rows are sorted",
        *([f"  keep: {keep}"] if found.classes else []),
        f"  {'' if is_large else '# '}test: 0.2  # the share of rows held out, for an honest score",
        "  seed: 0  # another number gives another shuffle",
    ]
    return "\n".join(lines) + "\n"


def scalar(text: str) -> str:
    """Text as YAML, in quotes only where it needs them."""
    line = " ".join(text.split())
    return line if re.fullmatch(r"[\w.][\w ./()-]*", line) else "'" + line.replace("'", "''") + "'"
