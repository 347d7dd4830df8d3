"""Gives a site the editor, and the engine if any of its pages can use it."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from perceptron.faults import Note
from perceptron.lab.picture.live import LIVE, button, live, status
from perceptron.language import speaking, tr
from perceptron.lesson.explain.markup import literal, tag
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.publish.site.directives import directives_in
from perceptron.publish.site.folder import Place
from perceptron.publish.site.navigation import link
from perceptron.publish.site.site import ASSETS, Site

Announce = Callable[[str], None]

ENGINE = f"{ASSETS}/lab/"
EDITOR = "editor"
"""Its name in an address: ?editor= starts from a lesson, and #editor= holds a shared one."""

_FIRST_SPEC = """
data: and
model:
  weights: [0, 0]
  bias: 0
train:
  rate: 0.1
page:
  - replay
  - outcome
  - exercise
"""


def equip(
    site: Site, docs: Mapping[str, Path], config: Path, announce: Announce, *, waits: bool = True
) -> Callable[[], dict[str, bytes]]:
    """`docs` are the pages written by hand. Unless it `waits`, the engine is made meanwhile.

    What it returns gives the engine's files by their paths in the site, once they are there.
    """
    editors = [page for page in docs if any(d.name == "editor" for d in directives_in(docs[page]))]
    labs = [
        place.page
        for place, lesson in site.lessons.items()
        if any(chunk.html and f"<{LIVE} " in chunk.text for chunk in lesson.body)
    ]
    site.editor = lambda: Chunk(_editor(site), html=True)
    if not (pages := editors + labs):
        return dict
    from perceptron.lab.hosting.runtime import engine

    made = engine(announce, in_background=not waits)
    reason = made.exception() if made.done() else None
    if reason and not isinstance(reason, OSError):
        raise reason
    site.has_engine = not reason
    if reason:
        cause = f"Labs and the editor stay as still pictures in this build, because {reason}."
        site.notes.setdefault(pages[0], []).append(Note(config, _line_of_option(config), cause))
    elif editors:
        with speaking(site.language):
            _offer_editing(site, editors[0])
    return lambda: {} if made.exception() else {ENGINE + p: f for p, f in made.result().items()}


def _line_of_option(config: Path) -> int:
    text = config.read_text("utf-8-sig", "replace") if config.is_file() else ""
    return 1 + re.split(r"\blab:", text)[0].count("\n") * ("lab:" in text)


def _offer_editing(site: Site, page: str) -> None:
    for place, lesson in site.lessons.items():
        if _spec_download(place, lesson):
            target = f"{link(page, place.page)}?{EDITOR}={quote(place.address)}"
            offer = f"[{literal(tr('Edit this lesson'))}]({target}){{ .pc-edit }}"
            site.feet[place.page] = [Chunk(offer, html=False)]


def _editor(site: Site) -> Markup:
    """As a page first shows it: a spec beside its finished lesson."""
    spec = f"title: {json.dumps(tr('Learning AND'), ensure_ascii=False)}{_FIRST_SPEC}"
    boxes = [
        _box("spec", tr("Spec"), spec, readonly=not site.has_engine),
        _box("prose", tr("Prose (Markdown)"), "", hidden=True),
    ]
    shown = Markup(_first_lesson(spec, site))
    preview = tag("section", shown, class_="pc-preview", aria_label=tr("The lesson"))
    if not site.has_engine:
        why = tag("p", tr("This site was built without its engine, so the spec cannot be edited."))
        return tag("div", tag("div", why, boxes, class_="pc-desk"), preview, class_="pc-editor")
    wakes, wording = "focusin click dragenter", json.dumps(asdict(site.wording))
    desk = tag("div", _tools(site), _status(), boxes, class_="pc-desk", data_wakes=wakes)
    return live("editor", EDITOR, desk, preview, class_="pc-editor", data_wording=wording)


def _spec_download(place: Place, lesson: Lesson) -> str | None:
    """Where the site offers a lesson's spec. The editor opens nothing that is not published."""
    stem = "-".join(place.address.split("/")[1:])
    names = (stem + ending for ending in (".yaml", ".zip") if stem + ending in lesson.files)
    return next((f"{place.address}/{name}" for name in names), None)


def _first_lesson(spec: str, site: Site) -> str:
    key = f"editor {site.wording}"
    if not (html := site.cache.get(key)):
        from perceptron.lab.live.preview import lesson

        whole = lesson({}, site.wording, spec)["html"]
        site.cache.put(key, html := whole.partition('<div class="pc-downloads">')[0].encode())
    return html.decode()


def _box(name: str, label: str, text: str, hidden: bool = False, **attributes: object) -> Markup:
    attributes |= {"spellcheck": "false", "autocapitalize": "off", "autocomplete": "off"}
    box = tag("textarea", text, name=name, aria_label=label, rows=14, **attributes)
    return tag("div", tag("span", label, aria_hidden="true"), box, class_="pc-box", hidden=hidden)


def _tools(site: Site) -> Markup:
    options = [
        tag("option", lesson.title, value=at.address, data_name=at.spec.name, data_path=quote(path))
        for at, lesson in site.lessons.items()
        if (path := _spec_download(at, lesson))
    ]

    def menu(name: str, label: str, *entries: Markup) -> Markup:
        heading = tag("option", f"{label}…", value="")
        return tag("select", heading, entries, name=name, aria_label=label, autocomplete="off")

    everything = tr("Delete all the specs, files and answers that this browser keeps of this site?")
    return tag(
        "div",
        menu("lessons", tr("Start from a lesson"), *options) if options else None,
        menu("drafts", tr("Your specs"), tag("option", tr("A new spec"), value="new")),
        button("choose", tr("Add a CSV")),
        button("open", tr("Open a spec")),
        button("share", tr("Copy a link")),
        button("save", tr("Download")),
        button(
            "remove", tr("Delete this spec"), data_confirm=tr("Delete this spec and its files?")
        ),
        button("clear", tr("Clear everything"), data_confirm=everything),
        tag("input", type="file", hidden=True, multiple=True),
        class_="pc-tools",
    )


def _status() -> Markup:
    return status(
        class_="pc-aside",
        data_done=tr("The lesson is up to date."),
        data_faulty=tr("The spec has a fault, shown in place of the lesson."),
        data_added=tr("{file} stays in this browser. Name it in the spec, under data.", file="{}"),
        data_unkept=tr("This browser cannot keep your work. Download it before you leave."),
        data_forked=tr("Another tab has changed this spec, so yours is now a copy of its own."),
        data_cleared=tr("This browser keeps nothing of this site any more."),
        data_unopened=tr("{file} is not UTF-8 text, or holds no spec.", file="{}"),
        data_large=tr("That file is too large for the editor. Use a sample of its rows."),
        data_copied=tr("The link is copied. It holds the text above, and none of your files."),
        data_linked=tr(
            "The link is in the address bar. It holds the text above, and none of your files."
        ),
        data_unread=tr("This link is cut short or too long. Ask for it again, or for the spec."),
        data_absent=tr(
            "That lesson could not be fetched. Check the connection and choose it again."
        ),
    )
