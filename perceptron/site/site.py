"""A folder of specs as pages, files and navigation, for any host that takes Markdown."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from markupsafe import escape

from perceptron import limits
from perceptron.faults import Fault, Refusal, quoted, suggestion
from perceptron.lesson.lesson import Chunk, Lesson
from perceptron.site.broken import notice, stand_in
from perceptron.site.cache import PACKAGE, Cache
from perceptron.site.example import example
from perceptron.site.folder import EXPERIMENTS, GALLERY, Place, specs_under
from perceptron.site.gallery import gallery
from perceptron.site.guard import guarded
from perceptron.site.lessons import lessons
from perceptron.site.navigation import TITLE, outline

ASSETS = "assets/perceptron"
STYLESHEET = f"{ASSETS}/perceptron.css"
SCRIPT = f"{ASSETS}/perceptron.js"
EXTENSIONS = ("admonition", "attr_list", "md_in_html", "tables")
"""What our Markdown needs beyond the standard."""

Body = list[Chunk]

# A fenced block is matched first, so that the manual can show a directive without running it.
_DIRECTIVE = re.compile(
    r"^ *(?P<fence>`{3,}|~{3,})[^`\n]*\n(?s:.*?)^ *(?P=fence)"
    r"|^<!-- *perceptron: *(?P<name>\S*) *(?P<argument>.*?) *--> *$",
    re.MULTILINE,
)


class Site:
    """One build. `docs` are the paths of the pages that are written by hand."""

    def __init__(self, root: Path, docs: Iterable[str] = ()) -> None:
        self.root = root
        self.docs = set(docs)
        self.cache = Cache(root)
        self.faults: list[Fault] = []
        self.lessons: dict[Place, Lesson] = {}
        places = [Place.of(spec, root) for spec in specs_under(root / EXPERIMENTS)]
        for place, outcome in lessons(places, self.docs).items():
            if isinstance(outcome, Refusal):
                self.faults += outcome.faults
                outcome = stand_in(place.spec, outcome.faults, root)
            self.lessons[place] = outcome
        taken = {GALLERY, *self.docs}
        self._by_page = {
            place.page: lesson for place, lesson in self.lessons.items() if place.page not in taken
        }
        self.outline = outline(self._by_page)

    def pages(self) -> dict[str, Body]:
        pages = {
            page: [_front_matter(lesson.title, description=lesson.summary), *lesson.body]
            for page, lesson in self._by_page.items()
        }
        if GALLERY not in self.docs:
            cards = Chunk(f"# {TITLE}\n\n{gallery(self.outline, GALLERY)}", html=False)
            pages[GALLERY] = [_front_matter("All lessons"), cards]
        return pages

    def files(self) -> dict[str, bytes]:
        """Everything to publish that is not a page."""
        assets = (PACKAGE / "assets").glob("[!._]*")
        files = {f"{ASSETS}/{file.name}": file.read_bytes() for file in sorted(assets)}
        files[STYLESHEET] += files.pop(f"{ASSETS}/site.css")
        for place, lesson in self.lessons.items():
            files |= {f"{place.address}/{name}": held for name, held in lesson.files.items()}
        return files

    def reads(self) -> set[Path]:
        return {file for lesson in self.lessons.values() for file in lesson.reads}

    def expand(self, markdown: str, page: str, file: Path) -> Body | None:
        """A hand-written page with its directives carried out, or nothing if it has none."""
        body: Body = []
        done = 0
        for found in _DIRECTIVE.finditer(markdown if "perceptron:" in markdown else ""):
            if found["fence"]:
                continue
            body.append(Chunk(markdown[done : found.start()], html=False))
            done = found.end()
            # Counted in the file, because a host takes the front matter off `markdown`.
            line = 1 + file.read_bytes().partition(found[0].encode())[0].count(b"\n")
            try:
                with guarded(file, line):
                    body += self._directive(found["name"], found["argument"], page, file, line)
            except Refusal as refusal:
                body.append(self.refused(refusal))
        return [*body, Chunk(markdown[done:], html=False)] if body else None

    def refused(self, refusal: Refusal) -> Chunk:
        """Count faults against this build, and get what to show in their place."""
        self.faults += refusal.faults
        return notice(refusal.faults, self.root)

    def _directive(self, name: str, argument: str, page: str, file: Path, line: int) -> Body:
        texts = {
            "gallery": lambda: gallery(self.outline, page),
            "limits": _limits,
            "reference": self._reference,
        }
        if name in texts:
            return [Chunk(texts[name](), html=False)]
        if name != "example":
            cause = f"Unknown directive {quoted(name)}. {suggestion(name, [*texts, 'example'])}"
            raise Refusal(Fault(file, line, cause))
        specs = {p.spec.relative_to(self.root / EXPERIMENTS).as_posix(): p for p in self.lessons}
        if not (place := specs.get(argument.removeprefix(f"{EXPERIMENTS}/"))):
            cause = f"There is no spec {quoted(argument)}. {suggestion(argument, specs)}"
            raise Refusal(Fault(file, line, cause))
        lesson = self.lessons[place]
        if not lesson.files:  # it stands in for a broken one
            return list(lesson.body[1:])
        return example(place.spec, lesson, place.page, page)

    def _reference(self) -> str:
        if not (text := self.cache.get("reference")):
            from perceptron.site.reference import reference

            self.cache.put("reference", text := reference().encode())
        return text.decode()


def _front_matter(title: str, description: str = "") -> Chunk:
    """Themes print these as HTML, so they are escaped here."""
    keys = {"title": title, "description": description}
    lines = [
        f"{key}: {json.dumps(escape(text), ensure_ascii=False)}"
        for key, text in keys.items()
        if text
    ]
    return Chunk("\n".join(["---", *lines, "---"]), html=False)


def _limits() -> str:
    every = [limit for limit in vars(limits).values() if isinstance(limit, limits.Limit)]
    rows = [f"| {limit.most:,} | {limit.of} |" for limit in every]
    return "\n".join(["| At most | Of what |", "| ---: | --- |", *rows])
