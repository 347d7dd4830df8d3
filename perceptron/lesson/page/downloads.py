"""What a reader can take away from a lesson."""

import io
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from pprint import pformat
from typing import Any, get_args
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from perceptron.experiment.paths.formulas import Tree
from perceptron.experiment.paths.result_tree import json_number
from perceptron.faults import Refusal
from perceptron.language import sentences, tr
from perceptron.lesson.blocks.assessment.code import Code, starter, statement
from perceptron.lesson.blocks.output import Figure
from perceptron.lesson.explain.markup import inert, literal, plain, without_tags
from perceptron.lesson.figures import svg
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.links import Links
from perceptron.lesson.page.page_items import Placed
from perceptron.lesson.page.training_csv import training_tables
from perceptron.lesson.page.uncommented_source import prose_for_readers, spec_for_readers
from perceptron.read.spec.schema import DownloadKind

_MOST_CHECKS, _MOST_WEIGHTS = 24, 100

Download = tuple[str, str, bytes]
"""The ending of a file's name, which begins with the lesson's; its label; and its content."""


def downloads(
    experiment: CachedRun,
    sources: Sequence[Path],
    links: Links,
    figures: Sequence[Figure],
    hides_answers: bool,
) -> Iterator[Download]:
    """`sources` are the spec, its prose and the pictures beside them."""
    if (kinds := experiment.spec.downloads) and hides_answers:
        cause = f"The `{kinds[0]}` download would give away what `answers: no` hides."
        raise Refusal(experiment.source.fault(("downloads",), f"{cause} Remove `downloads`."))
    if hides_answers:  # each kind holds the results, or yields them
        return
    if kinds is None:  # a notebook runs the lesson, which takes its data
        kinds = [k for k in get_args(DownloadKind) if k != "notebook" or not experiment.withheld]
    needed = [*sources, *links.borrowed, *experiment.data_files.values()]
    withheld, attachments = experiment.withheld, links.attachments
    paths = {file: Path(os.path.abspath(file)) for file in [*needed, *attachments]}  # noqa: PTH100
    top = os.path.commonpath([path.parent for path in paths.values()])
    names = {file: path.relative_to(top).as_posix() for file, path in paths.items()}
    files = {
        names[file]: _for_readers(links.borrowed.get(file, file), experiment)
        for file in paths
        if file not in withheld
    }

    if "spec" in kinds and len(files) > 1:
        whole, part = tr("The spec and its files (zip)"), tr("The spec, without its data (zip)")
        yield ".zip", part if withheld else whole, zipped(files)
    elif "spec" in kinds:
        label = tr("The spec, without its data") if withheld else tr("The spec")
        yield ".yaml", label, files[names[experiment.file]]
    if "results" in kinds:
        yield "-results.json", tr("Results (JSON)"), results_json(experiment.public_tree).encode()
    if "csv" in kinds and experiment.spec.train:
        tables = experiment.remembered("csv", lambda: training_tables(experiment.results))
        for name, label, text in tables:
            content = text.encode("utf-8-sig")  # Excel needs the byte-order mark
            yield f"-{name}.csv", tr("{table} (CSV)", table=label), content
    if "notebook" in kinds:
        carried = {names[file]: files[names[file]] for file in needed if file not in withheld}
        lacking = [names[file] for file in withheld]
        book = _notebook(experiment, names[experiment.file], carried, lacking)
        yield ".ipynb", tr("Notebook"), book.encode()
    if "figures" in kinds:
        for number, figure in enumerate(figures, start=1):
            drawing = svg.standalone(figure.svg, figure.alt).encode()
            yield f"-figure-{number}.svg", tr("Figure {number} (SVG)", number=number), drawing


def results_json(tree: Tree) -> str:
    return json.dumps(tree, default=json_number, ensure_ascii=False, allow_nan=False)


def _for_readers(file: Path, experiment: CachedRun) -> bytes:
    if file == experiment.file:
        return spec_for_readers(experiment.source.text).encode()
    if file.suffix.lower() in (".md", ".markdown") and file not in experiment.data_files.values():
        return prose_for_readers(experiment.reader.read_text(file)).encode()
    return experiment.reader.read_bytes(file)


def zipped(files: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with ZipFile(out, "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)  # undated, so always the same
    return out.getvalue()


def _notebook(
    experiment: CachedRun, spec: str, files: Mapping[str, bytes], withheld: Sequence[str]
) -> str:
    """It runs the lesson again and checks the page's numbers. It lacks the `withheld` files."""
    needs = tr(
        "This notebook runs the lesson. It needs the package `mkdocs-perceptron`, which is not on "
        "PyPI: `pip install perceptron` gets another project. Ask the lesson's author for its "
        "wheel or the address of its repository, then run `%pip install WHEEL` or "
        "`%pip install git+ADDRESS` in a cell."
    )
    for name in map(literal, withheld):
        needs = sentences(needs, tr("It also needs the data file {file} beside it.", file=name))
    paths = tr("Each number has a path. These are the page's, worked out again.")
    cells = [
        ("markdown", f"# {literal(experiment.title)}\n\n{without_tags(needs)}"),
        ("code", _set_up_code(files, withheld)),
        ("code", f"results = perceptron.run(folder / {spec!r})\nresults"),
        ("markdown", without_tags(paths)),
        ("code", _checking_code(experiment.public_tree)),
        *_tasks(experiment),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    book = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}}
    unrun: dict[str, Any] = {"markdown": {}, "code": {"execution_count": None, "outputs": []}}
    listed = [
        {"id": f"cell-{index}", "cell_type": kind, "metadata": {}, "source": source} | unrun[kind]
        for index, (kind, source) in enumerate(cells)
    ]
    return json.dumps(book | {"cells": listed}, indent=1, ensure_ascii=False)


def _tasks(experiment: CachedRun) -> Iterator[tuple[str, str]]:
    """The cells of each `code` block: its words, its starter, and the same checks."""

    def posed(block: Code) -> list[str]:
        task = block.task(block.subject(experiment.results))
        words = re.sub("(?s)<math.*?</math>", lambda found: plain(found[0]), statement(task))
        return [inert(words), starter(task)]  # Jupyter removes MathML

    for item in experiment.page()[0]:
        if isinstance(item, Placed) and isinstance(block := item.block, Code):
            words, code = experiment.remembered(["task", repr(block)], partial(posed, block))
            of = f", of={block.of!r}" if block.of else ""
            yield "markdown", f"## `{block.write}`\n\n{words}"
            yield "code", f"{code}\n\nresults.check({block.write}{of})"


def _set_up_code(files: Mapping[str, bytes], withheld: Sequence[str]) -> str:
    written = {name: _text_if_possible(content) for name, content in files.items()}
    lacking = [f"files[{name!r}] = Path({name!r}).read_bytes()\n" for name in withheld]
    return (
        "import tempfile\nfrom pathlib import Path\n\nimport numpy as np\n\nimport perceptron\n\n"
        f"files = {pformat(written, width=96, sort_dicts=False)}\n{''.join(lacking)}\n"
        "folder = Path(tempfile.mkdtemp())\n"
        "for name, content in files.items():\n"
        "    (folder / name).parent.mkdir(parents=True, exist_ok=True)\n"
        "    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)"
    )


def _checking_code(tree: Mapping[str, Any]) -> str:
    numbers = json.loads(json.dumps(dict(_numbers(tree)), default=json_number))
    return (
        f"on_the_page = {pformat(numbers, width=96, sort_dicts=False, compact=True)}\n"
        "for path, number in on_the_page.items():\n"
        "    here = np.array(results[path], dtype=float)\n"
        "    assert np.allclose(here, number, rtol=1e-9, atol=1e-12), path\n"
        "    print(path, '=', here)"
    )


def _text_if_possible(content: bytes) -> str | bytes:
    text = content.decode(errors="replace")
    return text if text.encode() == content else content


def _numbers(tree: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    if model := tree.get("model"):
        if len(tree["inputs"]) <= _MOST_WEIGHTS:
            yield "model.weights", model["weights"]
        yield "model.bias", model["bias"]
    for name, case in list(tree.get("cases", {}).items())[:_MOST_CHECKS]:
        yield from ((f"cases.{name}.{key}", case[key]) for key in ("z", "output"))
    for branch in ("train", "score", "test"):
        for key in ("epochs", "updates", "correct", "mse"):
            if key in tree.get(branch, ()):
                yield f"{branch}.{key}", tree[branch][key]
