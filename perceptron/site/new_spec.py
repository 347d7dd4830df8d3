"""A first spec to edit: a small neuron, or one that learns from a teacher's own table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from perceptron.data.survey import Survey, survey
from perceptron.explain.data_claims import left_out
from perceptron.explain.markup import title_of
from perceptron.faults import Fault, Refusal, counted, quoted
from perceptron.language import tr, tr_in
from perceptron.site.config_file import read
from perceptron.site.folder import EXPERIMENTS, SPEC_SUFFIXES, config_file, inside
from perceptron.site.language_settings import around
from perceptron.site.scaffold import SCHEMA, schema_text

ENOUGH_TO_HOLD_OUT = 40
"""With fewer rows, a score on a fifth of them would be mostly luck."""

NEURON = """\
summary: {summary}

# Each input's name, and what the page calls it.
inputs:
  cloudy: {cloudy}
  forecast: {forecast}
classes: [{leave}, {take}]  # the negative class first

model:
  weights: [0.4, 0.7]  # one for each input
  bias: -0.5
  activation: step  # or sign, sigmoid, tanh, relu, identity

# Each case is worked through on the page.
cases:
  {clouds_only}: [1, 0]
  {both}: [1, 1]

# To let the neuron learn, starting from the weights above, take the # off these two lines.
# data: {{rows: [[0, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]]}}
# train: {{rate: 0.1}}
"""


def spec_path(root: Path, name: str) -> Path | None:
    """Where a spec of this name goes, unless that is no place for a lesson."""
    parts = name.replace("\\", "/").removeprefix(f"{EXPERIMENTS}/").split("/")
    if not all(part.strip() and not re.search(r'^\.|[<>:"|?*\x00-\x1f]', part) for part in parts):
        return None
    spec = root.joinpath(EXPERIMENTS, *parts)
    if spec.suffix.lower() not in SPEC_SUFFIXES:
        spec = spec.with_name(f"{spec.name}.yaml")
    return None if spec.stem.casefold() in ("index", "readme", "mkdocs") else spec


def new_spec(
    spec: Path, root: Path, data: Path | None, target: str | None
) -> tuple[dict[str, bytes], list[str]]:
    """The files to write, by their paths from `root`, and what to tell the author about them."""
    files = {}
    report, wording = [], around(spec)
    with wording.applied():
        body = _neuron()
    if data:
        _refuse_if_published(data, root)
        found = survey(data, target)
        table = _place_of_table(data, spec, root, found)
        content = found.extract or data.read_bytes()
        if not (table.is_file() and table.read_bytes() == content):
            files[table] = content
        with wording.applied():
            body = _learner(found, _path(table, spec.parent))
        report = [*_what_was_used(found, data), *_what_is_shared(found, data, table, root)]
    if not (root / SCHEMA).exists():
        files[root / SCHEMA] = schema_text().encode()
    schema = f"# yaml-language-server: $schema={_path(root / SCHEMA, spec.parent)}"
    files[spec] = f"{schema}\ntitle: {_scalar(title_of(spec.stem))}\n{body}".encode()
    return {_path(file, root): content for file, content in files.items()}, report


def _refuse_if_published(data: Path, root: Path) -> None:
    """The spec would read a copy, and then nothing would keep the original off the site."""
    config = config_file(root)
    docs = root / (read(config).get("docs_dir", "docs") if config else "docs")
    if inside(data, docs) or inside(data.parent, docs):
        cause = f"A file in {_path(docs, root)}/ is published whole, as soon as a page links to it."
        fix = "Move it out of the site's folder, and run this again."
        raise Refusal(Fault(data, 1, f"{cause} {fix}"))


def _place_of_table(data: Path, spec: Path, root: Path, found: Survey) -> Path:
    """The file that the spec will read. A site reads nothing outside its folder."""
    if found.extract:
        table = spec.with_suffix(".csv")
        return table.with_stem(f"{spec.stem}-columns") if table.exists() else table
    return data.parent.resolve() / data.name if inside(data, root) else spec.with_name(data.name)


def _what_was_used(found: Survey, data: Path) -> list[str]:
    inputs = f"{counted(len(found.inputs), 'column')} ({_some(found.inputs)})"
    report = [f"The lesson predicts {quoted(found.target)} from {inputs}.", *found.notes]
    if found.left_out:
        columns = [f"  {quoted(name)} holds {held}." for name, held in found.left_out.items()]
        advice = "To use one, mend it and run this again, or add it to the copy and to `inputs`."
        report.append("\n".join(["These columns are left out:", *columns, advice]))
    if found.lost:
        total = found.rows + sum(each.count for each in found.lost)
        rows = [f"  {left_out(each)}" for each in found.lost]
        used = f"It uses {found.rows:,} of the {counted(total, 'row')} in {data.name}, and loses:"
        report.append("\n".join([used, *rows]))
    return report


def _what_is_shared(found: Survey, data: Path, table: Path, root: Path) -> list[str]:
    repository = (
        f"{_path(table, root)} goes into your repository. It holds every row of the columns "
        "in use, and no other column. Anyone who can read the repository can read it."
    )
    if inside(data, root) and data.resolve() != table.resolve():
        repository += (
            f" {_path(data, root)} lies inside the site's folder, so it would be pushed too. "
            "The lesson does not need it: move it out."
        )
    target = "the target's name" if found.predicts_number else "the classes' names and counts"
    return [
        repository,
        f"The site will show the names of the inputs and of their categories, {target}, averages "
        "and spreads, weights and scores, but no row. To show the rows as points, add "
        "`publish: rows` under `data`.",
    ]


def _some(names: Sequence[str]) -> str:
    return ", ".join([*map(quoted, names[:8]), *["…"] * (len(names) > 8)])


def _neuron() -> str:
    words = {
        "summary": tr("One neuron weighs two clues and decides."),
        "cloudy": tr("The sky is cloudy"),
        "forecast": tr("Rain is forecast"),
        "leave": tr("Leave the umbrella"),
        "take": tr("Take the umbrella"),
        "clouds_only": tr_in("the name of a case", "clouds_only"),
        "both": tr_in("the name of a case", "both"),
    }
    return NEURON.format_map({key: _scalar(text) for key, text in words.items()})


def _learner(found: Survey, file: str) -> str:
    is_large = found.rows >= ENOUGH_TO_HOLD_OUT
    goal = tr("column {number}", number=found.target) if found.target.isdecimal() else found.target
    lines = [
        "summary: " + _scalar(tr("A neuron learns to predict {target}.", target=goal)),
        "",
        "data:",
        f"  file: {_scalar(file)}",
        f"  target: {_scalar(found.target)}  # the column to predict",
        *([f"  decimal: {found.decimal}"] if found.decimal else []),
        "  # publish: rows  # shows every row as a point, so only for data that is not private",
        "  # source: Who made this data",
        "",
        "# The columns to learn from. Delete any that should play no part.",
        "inputs:",
        *(f"  - {_scalar(name)}" for name in found.inputs),
        "",
    ]
    if found.predicts_number:
        lines += ["model:", "  activation: identity  # the output is a number, not a class"]
        keep = []
    else:
        lines += [
            "# To rename or reorder the classes, negative first:",
            "# classes: {value in the table: Name on the page, other value: Other name}",
        ]
        keep = [
            "  keep: average  # steadier than the last weights, when no line is perfect"
            if is_large
            else "  keep: best  # the weights with the fewest wrong rows"
        ]
    lines += [
        "",
        "train:",
        f"  epochs: {20 if is_large else 100}  # the most passes through the rows",
        "  scale: standard  # so that a column of large numbers cannot drown the others",
        "  shuffle: yes  # in case the rows are sorted",
        *keep,
        f"  {'' if is_large else '# '}test: 0.2  # the share of rows held out, for an honest score",
        "  seed: 0  # another number gives another shuffle",
    ]
    return "\n".join(lines) + "\n"


def _scalar(text: str) -> str:
    """Text as YAML, in quotes only where it needs them."""
    line = " ".join(text.split())
    return line if re.fullmatch(r"[\w.][\w ./()-]*", line) else "'" + line.replace("'", "''") + "'"


def _path(file: Path, folder: Path) -> str:
    return Path(os.path.relpath(file, folder)).as_posix()
