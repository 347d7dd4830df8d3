"""A lesson's figures as files, or its tables and worked lines as LaTeX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from perceptron.faults import Fault, Note, Refusal, quoted
from perceptron.lesson.blocks.output import Figure, Output, Panel, Player, on_paper
from perceptron.lesson.explain.typesetting import keeping_latex
from perceptron.lesson.figures import svg
from perceptron.lesson.page.build import Page
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.publish.export import latex_files
from perceptron.publish.site.config_file import site_wording

_LONGEST_PHRASE = 48  # characters in a name that come from a caption

T = TypeVar("T")


def figure_files(file: Path, kind: str, *, frames: bool) -> tuple[dict[str, bytes], list[Note]]:
    """The files by name, and what the author should know of them."""
    experiment = CachedRun(file, wording=site_wording(file))
    with experiment.wording.applied(), keeping_latex():
        page = Page(experiment, file.stem)
        page.fill(experiment.page()[0])
        groups = [
            (_name(block.name(), block.of), group)
            for block, output in page.outputs
            for group in _groups(output, kind, frames)
            if group
        ]
    panels = {
        f"{file.stem}-{number}-{block}-{name}".rstrip("-") + f".{kind}": panel
        for number, (block, group) in _numbered(groups, 1)
        for name, panel in group
    }
    if not panels:
        wanted = "table or worked line" if kind == "tex" else "figure"
        raise Refusal(Fault(file, 1, f"This lesson has no {wanted}, so nothing was written."))
    with experiment.wording.applied():  # the language has a say in the font
        files = {name: _content(panel, kind, file) for name, panel in panels.items()}
    if kind == "tex":
        files[f"{file.stem}.tex"] = latex_files.document(experiment.title, files).encode()
    return files, page.notes


def _groups(output: Output, kind: str, frames: bool) -> Iterator[list[tuple[str, Panel]]]:
    """Named panels that share a number: a still one alone, or all the steps of a moving one."""

    def wanted(panels: Iterable[Panel]) -> list[Panel]:
        if kind == "tex":
            return [p for p in panels if isinstance(p, str) and latex_files.is_worth_setting(p)]
        return [panel for panel in panels if isinstance(panel, Figure)]

    if isinstance(output, Player) and frames:
        yield [
            (_name(number, name, str(place) * (len(wanted(panels)) > 1)), panel)
            for number, (name, panels) in _numbered(list(output.steps), 0)
            for place, panel in enumerate(wanted(panels), start=1)
        ]
    for panel in wanted(on_paper(output)):
        said = panel.caption if isinstance(panel, Figure) else latex_files.title(panel)
        yield [(_name(re.split(r"[.:;,]\s|[。：；，]", said)[0]), panel)]


def _content(panel: Panel, kind: str, spec: Path) -> bytes:
    if not isinstance(panel, Figure):
        return latex_files.fragment(panel).encode()
    if kind == "svg":
        return svg.standalone(panel.svg, panel.alt).encode()
    from perceptron.lesson.figures.matplotlib_painter import MissingFont, paint  # slow to import

    try:
        assert panel.chart
        return paint(panel.chart, kind, panel.alt)
    except MissingFont as missing:
        cause = f"No font here can draw {quoted(missing.args[0])} in a {kind.upper()}."
        fix = "Install one that can, such as Noto Sans for that script, or use `--format svg`."
        raise Refusal(Fault(spec, 1, f"{cause} {fix}")) from None


def _numbered(things: Sequence[T], first: int) -> Iterator[tuple[str, T]]:
    """With numbers of one length, which sort as text."""
    width = max(2, len(str(len(things))))
    return ((f"{number:0{width}}", thing) for number, thing in enumerate(things, first))


def _name(*phrases: str | None) -> str:
    words = "-".join(re.findall(r"[^\W_]+", " ".join(filter(None, phrases)).lower()))
    return words if len(words) <= _LONGEST_PHRASE else words[:_LONGEST_PHRASE].rsplit("-", 1)[0]
