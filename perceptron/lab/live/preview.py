"""The editor's requests: a spec that is typed, or sent by a stranger, as a lesson."""

import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from posixpath import basename, dirname, join, normpath
from typing import Any
from zipfile import BadZipFile, ZipFile

from markupsafe import Markup, escape

from perceptron import limits
from perceptron.faults import Fault, Refusal, guarded
from perceptron.language import tr
from perceptron.lesson.explain.markup import tag
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.page.build import build
from perceptron.lesson.page.lesson import Lesson
from perceptron.lesson.page.standalone import standalone
from perceptron.publish.site.fault_page import cause_html, excerpted, with_banner
from perceptron.publish.site.first_spec import first_spec, scalar
from perceptron.publish.site.folder import SPEC_SUFFIXES
from perceptron.read.spec.files import Memory
from perceptron.read.spec.source import folded_key, parse

Files = Mapping[str, bytes]

_SPEC = "lesson.yaml"
_ADDRESS = "lesson"
_MOST_UNPACKED = 200_000_000  # bytes


def opened(files: Files, *, name: str) -> dict[str, str]:
    """The texts in `files["lesson"]`, a site's download: of the spec `name`, or else the first."""
    held = _unpacked(files, name)
    specs = [path for path in held if path.lower().endswith(SPEC_SUFFIXES)]
    if not (path := next((each for each in specs if basename(each) == name), "".join(specs[:1]))):
        return {}
    spec = held[path].decode("utf-8-sig", "replace")
    prose = held.get(_prose_name(spec, path), b"").decode("utf-8-sig", "replace")
    return {"name": path, "spec": spec, "prose": prose}


def table(files: Files, *, name: str) -> dict[str, Any]:
    """The spec that `perceptron new` would write for `files["table"]`, and the HTML of its report.

    If that spec reads a `copy` of some columns, this is its name and its text.
    """
    try:
        with guarded(Path(name)):
            spec, file, content, report = first_spec(name, files["table"])
    except Refusal as refusal:
        spec, file = f"data:\n  file: {scalar(name)}\n", name
        report = [fault.cause for fault in refusal.faults]
    paragraphs = [tag("p", cause_html(Fault(Path(name), 1, each))) for each in report]
    html = tag("aside", paragraphs, class_="pc-notes pc-report")
    return {"spec": spec, "html": html, "copy": None if file == name else [file, content.decode()]}


def lesson(files: Files, wording: Wording, spec: str, prose: str = "", name: str = _SPEC) -> Any:
    """Its `html` or that of its faults, and the name of the Markdown file that `prose` stands for.

    `files` lie beside the spec, but for "lesson", which is as in `opened`.
    """
    texts = {_prose_name(spec, name): prose, name: spec}
    beside = {join(dirname(name), basename(it)): files[it] for it in files if it != "lesson"}
    held = _unpacked(files, name) | beside
    held |= {path: text.encode(errors="replace") for path, text in texts.items() if path}
    reader, file = Memory(held), Path(name)
    faults: tuple[Fault, ...] = ()
    try:
        with guarded(file):
            if excess := limits.SPEC_BYTES.excess(max(len(held[path]) for path in texts if path)):
                raise Refusal(Fault(file, 1, excess))
            html = _html(build(file, _ADDRESS, wording=wording, reader=reader))
            if excess := limits.EDITOR_ELEMENTS.excess(html.count("</")):
                raise Refusal(Fault(file, 1, f"{excess} Build this one as a site."))
    except Refusal as refusal:
        faults = refusal.faults
        html = tag("div", [_fault(fault, reader) for fault in faults], class_="pc-faults")
    return {"html": html, "faults": len(faults), "prose": basename(_prose_name(spec, name))}


def _unpacked(files: Files, name: str) -> dict[str, bytes]:
    content = files.get("lesson", b"")
    with suppress(BadZipFile, zlib.error), ZipFile(BytesIO(content)) as archive:
        if sum(each.file_size for each in archive.infolist()) <= _MOST_UNPACKED:
            return {normpath(path): archive.read(path) for path in archive.namelist()}
    return {name: content}


def _prose_name(spec: str, name: str) -> str:
    with suppress(Refusal):
        tree = parse(spec, Path(name)).tree
        for key, page in tree.items() if isinstance(tree, dict) else ():
            is_file = isinstance(page, str) and re.search(r"(?i)\.(md|markdown)\s*$", page)
            if folded_key(key) == "page" and is_file:
                return normpath(join(dirname(name), page.strip().replace("\\", "/")))
    return ""


def _html(made: Lesson) -> str:
    """The lesson with all its files inside it, so that showing it makes no request."""

    def frames(found: re.Match[str]) -> str:
        return f'data-held-frames="{escape(made.files[found[1]].decode().partition("=")[2])}"'

    html = standalone(made.body, {f"{_ADDRESS}/{n}": held for n, held in made.files.items()})
    html = re.sub(rf'data-frames="{_ADDRESS}/([\w.-]+)\?v=\w+"', frames, html)
    absent = tag("span", tr("The editor shows no picture from another site."), class_="pc-aside")
    html = re.sub(r'<img\b(?![^>]* src="data:)[^>]*>', lambda _: absent, html)
    html = re.sub(r'(<a\b[^>]*?) href="(?!data:|#|https?://|mailto:)[^"]*"', r"\1", html)
    html = re.sub(r'<a\b(?=[^>]* href="http)', '<a target="_blank" rel="noreferrer"', html)
    html = with_banner(html, made.notes, Path())
    # The page that holds the editor has the one heading of the first level.
    return re.sub(r"<h1>(.*?)</h1>", r'<h2 class="pc-lesson-title">\1</h2>', html, count=1)


def _fault(fault: Fault, reader: Memory) -> Markup:
    content = reader.read_bytes(fault.file) if reader.is_file(fault.file) else b""
    lines = content.decode("utf-8-sig", "replace").split("\n")
    return excerpted(fault, f"{fault.file.name}:{fault.line}", lines)
