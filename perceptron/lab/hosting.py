"""Gives a site the editor, and the engine if any of its pages can use it."""

import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from urllib.parse import quote

from perceptron.explain.live import LIVE
from perceptron.explain.markup import literal
from perceptron.faults import Note
from perceptron.lab.editor import ID, editor, spec_download
from perceptron.language import speaking, tr
from perceptron.lesson.lesson import Chunk
from perceptron.site.directives import directives_in
from perceptron.site.gallery import link
from perceptron.site.site import ASSETS, Site


def equip(
    site: Site, docs: Mapping[str, Path], config: Path, announce: Callable[[str], None]
) -> dict[str, Path]:
    """The engine's files, by their paths in the site. `docs` are the pages written by hand."""
    editors = [page for page, file in docs.items() if _has_editor(file)]
    labs = [
        place.page
        for place, lesson in site.lessons.items()
        if any(chunk.html and f"<{LIVE} " in chunk.text for chunk in lesson.body)
    ]
    files: dict[str, Path] = {}
    if pages := editors + labs:
        from perceptron.lab.download import Unavailable
        from perceptron.lab.runtime import engine_files

        try:
            files = engine_files(announce)
        except Unavailable as reason:
            cause = f"Labs and the editor stay as still pictures in this build, because {reason}."
            site.notes.setdefault(pages[0], []).append(Note(config, _line_of_option(config), cause))
    site.has_engine = bool(files)
    site.editor = lambda: Chunk(editor(site, has_engine=site.has_engine), html=True)
    if editors and files:
        with speaking(site.language):
            _offer_editing(site, editors[0])
    return {f"{ASSETS}/lab/{path}": file for path, file in files.items()}


def publish(files: Mapping[str, Path], site: Path) -> None:
    """Linked where the disk allows it, since a server empties its folder at every rebuild."""
    for path, file in files.items():
        target = site / path
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists() and target.stat().st_mtime == file.stat().st_mtime:
            continue
        target.unlink(missing_ok=True)
        try:
            target.hardlink_to(file)
        except OSError:
            shutil.copy2(file, target)


def _has_editor(file: Path) -> bool:
    return any(found.name == "editor" for found in directives_in(file))


def _line_of_option(config: Path) -> int:
    text = config.read_text("utf-8-sig", "replace") if config.is_file() else ""
    return 1 + re.split(r"\blab:", text)[0].count("\n") * ("lab:" in text)


def _offer_editing(site: Site, page: str) -> None:
    for place, lesson in site.lessons.items():
        if spec_download(place, lesson):
            target = f"{link(page, place.page)}?{ID}={quote(place.address)}"
            offer = f"[{literal(tr('Edit this lesson'))}]({target}){{ .pc-edit }}"
            site.feet[place.page] = [Chunk(offer, html=False)]
