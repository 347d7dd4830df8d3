"""A folder of specs as pages, files and navigation, for any host that takes Markdown."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from markupsafe import escape

from perceptron.cache import PACKAGE, Cache
from perceptron.faults import Fault, Note, Refusal, SpecError, guarded, quoted, suggestion
from perceptron.language import speaking, tr
from perceptron.lesson.explain.markup import literal
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.publish.site import directives
from perceptron.publish.site.build_lessons import lessons
from perceptron.publish.site.fault_page import fault_lesson, notice
from perceptron.publish.site.folder import EXPERIMENTS, GALLERY, Place, specs_under
from perceptron.publish.site.navigation import gallery, outline
from perceptron.publish.site.withheld import private_specs, stray_tables, without_leaks

ASSETS = "assets/perceptron"
STYLESHEET = f"{ASSETS}/perceptron.css"
SCRIPT = f"{ASSETS}/perceptron.js"
EXTENSIONS = ("admonition", "attr_list", "md_in_html", "tables")
"""What our Markdown needs beyond the standard."""

NO_MACROS = "render_macros: false"
"""In a page's front matter, it stops the macros plugin from running the text as Jinja."""

_WITHOUT_ENGINE = b".pc-needs-engine { display: none !important; }\n"
_NEEDS_LAB = "needs `lab: true` among the plugin's options, in mkdocs.yml."

Body = list[Chunk]


class Site:
    """One build. `docs` are the paths of the pages that are written by hand.

    `written` has their files, for the specs that are typed into them.
    """

    def __init__(
        self,
        root: Path,
        docs: Iterable[str] = (),
        wording: Wording | None = None,
        written: Mapping[str, Path] | None = None,
    ) -> None:
        self.wording = wording = wording or Wording()
        self.language = wording.spoken
        self.root = root
        self.docs = set(docs)
        self.cache = Cache(root)
        self.faults: list[Fault] = []
        self.lessons: dict[Place, Lesson] = {}
        places = [Place.of(spec, root) for spec in specs_under(root / EXPERIMENTS)]
        places += directives.typed_specs(written or {}, root)
        outcomes = lessons(places, self.docs, wording)
        for place, outcome in without_leaks(outcomes, self.cache).items():
            if isinstance(outcome, Refusal):
                self.faults += outcome.faults
                outcome = fault_lesson(place.spec, outcome.faults, root)
            self.lessons[place] = directives.embedded(outcome, place)
        taken = {GALLERY, *self.docs, *(place.page for place in places if place.text is not None)}
        self._by_page = {
            place.page: lesson for place, lesson in self.lessons.items() if place.page not in taken
        }
        with speaking(self.language):
            self.outline = outline(self._by_page)
        self.private_spec = private_specs(self.lessons, self.cache)
        self.notes = {place.page: list(lesson.notes) for place, lesson in self.lessons.items()}
        """What the author should know, by page."""
        self.left_out: set[str] = set()  # paths, to which no page may link
        self.strays: set[Path] = set()
        # What `lab.hosting.equip` adds, where the site has `lab: true`.
        self.has_engine = False
        self.editor: Callable[[], Chunk] | None = None
        self.feet: dict[str, Body] = {}  # what follows a lesson, by page

    def all_notes(self) -> list[Note]:
        return list(dict.fromkeys(note for notes in self.notes.values() for note in notes))

    def note_lack_of_lab(self) -> None:
        """Of the blocks that a reader would see and could not use."""
        for place, lesson in self.lessons.items():
            for name in filter(lesson.blocks.get, ("code", "try")):
                if "pc-needs-engine" not in lesson.body[lesson.blocks[name][0]].classes:
                    note = Note(place.spec, place.line, f"`{name}` {_NEEDS_LAB}")
                    self.notes[place.page].append(note)

    def leave_out(self, files: Mapping[str, Path]) -> set[str]:
        """Of some files that the host would publish, by path, those that it must not."""
        specs = {path: spec for path, file in files.items() if (spec := self.private_spec(file))}
        for path, spec in specs.items():
            cause = (
                f"The site leaves out {quoted(path)}, and any link to it, because it holds this "
                "lesson's data. To offer the file, put `publish: yes` under `data`."
            )
            if files[path].suffix == spec.suffix:
                cause = f"The site leaves out {quoted(path)}, a copy of a spec with `answers: no`."
            self.notes.setdefault(Place.of(spec, self.root).page, []).append(Note(spec, 1, cause))
        self.left_out |= specs.keys()
        return set(specs)

    def stray_tables(self, files: Mapping[str, Path], nav: object) -> set[str]:
        """Of all that the host would publish, by path, the tables that nothing links to."""
        strays = stray_tables(files, nav, self.reads()) - self.left_out
        for path in sorted(strays):
            cause = "No page links to this table, so the site leaves it out, in case it is private."
            self.notes.setdefault(GALLERY, []).append(Note(files[path], 1, cause))
        self.strays = {files[path] for path in strays}
        return strays

    def pages(self) -> dict[str, Body]:
        pages = {
            page: [_front_matter(each.title, each.summary), *each.body, *self.feet.get(page, [])]
            for page, each in self._by_page.items()
        }
        if GALLERY not in self.docs:
            with speaking(self.language):
                cards = f"# {literal(self.outline.title)}\n\n{gallery(self.outline, GALLERY)}"
                pages[GALLERY] = [_front_matter(tr("All lessons")), Chunk(cards, html=False)]
        return pages

    def files(self) -> dict[str, bytes]:
        """Everything to publish that is not a page."""
        folder = PACKAGE / "assets"
        whole = {".css": STYLESHEET, ".js": SCRIPT}  # so that each takes one request
        files: dict[str, bytes] = {}
        for file in sorted(folder.glob("[!._]*.*"), key=lambda f: (f.stem != "perceptron", f)):
            path = whole.get(file.suffix, f"{ASSETS}/{file.name}")
            files[path] = files.get(path, b"") + file.read_bytes()
        for file in sorted(folder.glob("lab/*.js")) if self.has_engine else ():
            files[f"{ASSETS}/lab/{file.name}"] = file.read_bytes()
        files[STYLESHEET] += b"" if self.has_engine else _WITHOUT_ENGINE
        for place, lesson in self.lessons.items():
            files |= {f"{place.address}/{name}": held for name, held in lesson.files.items()}
        return files

    def reads(self) -> set[Path]:
        return {file for lesson in self.lessons.values() for file in lesson.reads}

    def expand(
        self, markdown: str, page: str, file: Path, prepare: Callable[[Chunk], Chunk] = lambda c: c
    ) -> Body | None:
        """A hand-written page with its directives carried out, or nothing if it has none.

        `prepare` is applied to what they put in.
        """
        body: Body = []
        lines, done = markdown.split("\n"), 0
        for found in directives.directives(markdown):
            body.append(Chunk("\n".join(lines[done : found.lines.start]), html=False))
            done, line = found.lines.stop, directives.line_in(file, found)
            try:
                with guarded(file, line), speaking(self.language):
                    try:
                        body += map(prepare, self._directive(found, page, file))
                    except SpecError as error:
                        raise Refusal(Fault(file, line, error.cause)) from None
            except Refusal as refusal:
                body.append(self.refused(refusal))
        rest = Chunk("\n".join(lines[done:]), html=False)
        return [*directives.with_distinct_ids(body), rest] if body else None

    def refused(self, refusal: Refusal) -> Chunk:
        """Count faults against this build, and get what to show in their place."""
        self.faults += refusal.faults
        return notice(refusal.faults, self.root)

    def _directive(self, found: directives.Directive, page: str, file: Path) -> Body:
        match found.name:
            case "gallery":
                return [Chunk(gallery(self.outline, page), html=False)]
            case "limits" | "reference":
                return [Chunk(self._reference(found.name), html=False)]
            case "example" | "show":
                return directives.example(found, self.lessons, page, file)
            case "editor" if self.editor:
                return [self.editor()]
            case "editor":
                raise SpecError((), f"The editor {_NEEDS_LAB}")
        known = ["gallery", "limits", "reference", "editor", "example", "show"]
        hint = suggestion(found.name, known)
        raise SpecError((), f"Unknown directive {quoted(found.name)}. {hint}")

    def _reference(self, name: str) -> str:
        if not (text := self.cache.get(name)):
            from perceptron.publish.site.reference import limits_table, reference

            text = (limits_table() if name == "limits" else reference()).encode()
            self.cache.put(name, text)
        return text.decode()


def _front_matter(title: str, description: str = "") -> Chunk:
    """Themes print these as HTML, so they are escaped here."""
    keys = {"title": escape(title), "description": escape(description)}
    lines = [f"{key}: {json.dumps(text, ensure_ascii=False)}" for key, text in keys.items() if text]
    return Chunk("\n".join(["---", *lines, NO_MACROS, "---"]), html=False)


def with_own_frames(html: str, folder: str) -> str:
    """A player finds its frames from the site's root, where they are in the default language."""
    return re.sub('<pc-player [^>]*data-frames="', rf"\g<0>{folder}/", html) if folder else html
