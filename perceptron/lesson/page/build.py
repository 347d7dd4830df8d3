"""From a spec to a finished lesson."""

from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from os.path import relpath
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from markupsafe import Markup

from perceptron.cache import Cache
from perceptron.experiment.privacy.withheld import Withheld
from perceptron.faults import Fault, Note, Refusal
from perceptron.lab.picture.live import LIVE
from perceptron.language import tr
from perceptron.lesson.blocks import Block
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.question import Question
from perceptron.lesson.blocks.block import Fold
from perceptron.lesson.blocks.model.boundary import Boundary
from perceptron.lesson.blocks.model.curve import Curve
from perceptron.lesson.blocks.model.diagram import Diagram
from perceptron.lesson.blocks.output import Figure, Output, Player, on_paper
from perceptron.lesson.explain.cards import aside
from perceptron.lesson.explain.markup import literal, tag
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.explain.training_claims import arithmetic
from perceptron.lesson.figures import svg
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.downloads import downloads
from perceptron.lesson.page.lesson import Chunk, Lesson
from perceptron.lesson.page.links import Links
from perceptron.lesson.page.page_items import FoldEnd, Item, Passage, Placed, Typed, placed, titled
from perceptron.lesson.prose.formulas_and_values import Inserts
from perceptron.lesson.prose.writer import Box, Writer, plain_markdown
from perceptron.read.spec.files import DISK, Reader

_PRIVATE = "the sake of private rows. If they may be seen, add `publish: rows` under `data`."


def build(
    file: Path,
    address: str,
    root: Path | None = None,
    store: Cache | None = None,
    wording: Wording | None = None,
    reader: Reader = DISK,
) -> Lesson:
    """`address` is the page's path in its site, without ".md"."""
    experiment = CachedRun(file, root, store, wording, reader)
    spec, page = experiment.spec, Page(experiment, address)
    with experiment.wording.applied():
        items, prose_file = experiment.page()
        title, items = titled(items, spec.title)
        title = title or experiment.title
        page.add_markdown(f"# {literal(title)}")
        if spec.summary:
            page.add(tag("p", spec.summary, class_="pc-summary"))
        page.fill(items)
        links, from_root = page.links, partial(relpath, start=root or file.parent)
        sources = [*filter(None, [file, prose_file]), *links.pictures]
        page.add_footer(sources)
        reads = [*sources, *links.attachments, *links.targets, *experiment.data_files.values()]
        return Lesson(
            title=title,
            summary=spec.summary or "",
            order=None if spec.order is None else float(spec.order),
            body=tuple(page.body),
            files=page.files | links.files() | {"thumbnail.svg": page.thumbnail()},
            thumbnail="thumbnail.svg",
            reads=tuple(dict.fromkeys(reads)),
            withheld=(*experiment.withheld, *[file] * page.hides_answers),
            notes=(*experiment.notes(), *page.notes, *links.notes),
            prose=from_root(prose_file or file),
            links={from_root(target): line for target, line in links.lines.items()},
            headings=links.headings,
            private_weights=experiment.private_weights,
            private_counts=experiment.private_counts,
            blocks=page.blocks,
        )


class Page:
    """A lesson as it is put together. With `draws` off it only finds the faults, quickly."""

    def __init__(self, experiment: CachedRun, address: str, *, draws: bool = True) -> None:
        self.experiment, self.address, self.draws = experiment, address, draws
        self.body: list[Chunk] = []
        self.files: dict[str, bytes] = {}
        self.notes: list[Note] = []
        self.blocks: dict[str, list[int]] = {}
        withheld = experiment.withheld
        self.links = Links(experiment.file, address, experiment.root, withheld, experiment.reader)
        self.outputs: list[tuple[Block, Output]] = []
        self.hides_answers = False
        self._hidden: list[str] = []  # the formulas of the answers that questions hide
        self._inserts = Inserts()
        self._depth = 0  # how many lists, quotes and boxes are open
        self._prefix = "pc" + sha256(address.encode()).hexdigest()[:4]

    def fill(self, items: Sequence[Item]) -> None:
        self.experiment.check_totals(items)
        passages = (item for item in items if isinstance(item, Passage))
        self._inserts = Inserts(token for passage in passages for token in passage.tokens)
        blocks = [item.block for item in placed(items)]
        self.hides_answers = any(block.hides_answers for block in blocks)
        self._hidden = [
            (f"compare.{block.of}.{formula}" if block.of else formula).casefold()
            for block in blocks
            if isinstance(block, Question) and block.hides_answers
            for formula in block.formulas
        ]
        faults = self.experiment.misses()
        for item in items:
            try:
                match item:
                    case Fault():
                        faults.append(item)
                    case Typed():
                        self.add_markdown(plain_markdown(item.markdown))
                    case FoldEnd():
                        self.add_markdown(Box(folds=True).closing)
                        self._depth -= 1
                    case Passage():
                        self._passage(item)
                    case Placed():
                        with item.source.locating(*item.key):
                            self._block(item)
            except Refusal as refusal:
                faults += refusal.faults
        if faults:
            raise Refusal(*faults)

    def add(self, html: Markup) -> None:
        chunk = Chunk(html, html=True)
        self.body.append(chunk.nested() if self._depth else chunk)

    def add_markdown(self, markdown: str) -> None:
        if markdown:
            self.body.append(Chunk(markdown, html=False))

    def add_footer(self, sources: list[Path]) -> None:
        """Say which arithmetic was used, and offer the downloads. `sources` are what it needs."""
        experiment = self.experiment
        figures = [figure for _, figure in self._figures()]
        # With its folders, so that two lessons' downloads never share a name.
        lesson, links = "-".join(PurePosixPath(self.address).parts[1:]) or self.address, []
        made = downloads(experiment, sources, self.links, figures, self.hides_answers)
        for ending, label, content in made:
            self.files[name := lesson + ending] = content
            links.append(f'- [{literal(label)}]({self.links.to_own(name)}){{ download="" }}')
        note = experiment.remembered("arithmetic", lambda: arithmetic(experiment.results))
        self.add(tag("div", _slide_controls(), tag("p", note), class_="pc-downloads"))
        if links:
            fold = Box("pc-files", folds=True)
            for part in (fold.opening(literal(tr("Downloads"))), "\n".join(links), fold.closing):
                self.add_markdown(part)

    def thumbnail(self) -> bytes:
        """The first plot of the model, or else the first figure, or else a diagram."""
        shown = sorted(self._figures(), key=lambda each: not isinstance(each[0], Boundary | Curve))
        drawn = (
            self.experiment.outputs(Diagram.model_construct(symbols=symbols))
            for symbols in (self.hides_answers or self.experiment.spec.is_bare, True)
        )
        chosen = shown[0][1] if shown else next(filter(None, drawn))[0]
        assert isinstance(chosen, Figure)
        return svg.thumbnail(chosen.svg).encode()

    def _figures(self) -> list[tuple[Block, Figure]]:
        panels = ((block, panel) for block, output in self.outputs for panel in on_paper(output))
        return [(block, panel) for block, panel in panels if isinstance(panel, Figure)]

    def _passage(self, passage: Passage) -> None:
        file = passage.file
        self._depth += sum(token.nesting for token in passage.tokens)
        follow = partial(self.links.follow, file)
        writer = Writer(file, self._inserts, lambda at: partial(self._look_up, file, at), follow)
        self.add_markdown(writer.markdown(passage.tokens))

    def _look_up(self, file: Path, line: int, path: str) -> Any:
        try:
            value = self.experiment.look_up(path)
        except Withheld:
            self.notes.append(Note(file, line, f"`{path}` is left out for {_PRIVATE}"))
            return tr("(private)")
        if path.casefold() in self._hidden:
            self.notes.append(Note(file, line, f"`{path}` is what a question hides."))
        return value

    def _block(self, item: Placed) -> None:
        block, place = item.block, (item.source.file, item.source.line(item.key))
        if self.experiment.is_private:
            for option, value in block.without_rows.items():
                if getattr(block, option) != value:
                    self.notes.append(Note(*place, f"`{option}` is ignored for {_PRIVATE}"))
        if isinstance(block, Fold):
            title = self._inserts.caption(block.title, partial(self._look_up, *place))
            self.add_markdown(Box(folds=True, is_open=block.open).opening(str(title)))
            self._depth += 1
            return
        for picture in block.public_pictures:
            self.links.follow(place[0], picture, place[1], is_picture=True)
        if caption := getattr(block, "caption", None):
            caption = self._inserts.caption(caption, partial(self._look_up, *place))
        outputs: list[Output] | None = []
        # Only drawing a block finds out whether it needs what a private table withholds.
        if self.draws or self.experiment.is_private:
            outputs = self.experiment.outputs(block)
        else:
            block.subject(self.experiment.results)
        if outputs is None:
            self.notes.append(Note(*place, f"`{block.name()}` is left out for {_PRIVATE}"))
            absent = tr("This part is not shown, since it would give a private example away.")
            self.add(aside(absent))
            return
        if self._hidden and (path := self.experiment.given_away(block, self._hidden)):
            cause = f"`{block.name()}` may give away `{path}`, which a question hides."
            self.notes.append(Note(*place, cause))
        self._add_outputs(item, outputs, caption)

    def _add_outputs(self, item: Placed, outputs: list[Output], caption: Markup | None) -> None:
        block, start = item.block, len(self.body)
        for output in outputs:
            name = f"{self._prefix}-{len(self.body)}"
            self.outputs.append((block, output))
            if isinstance(output, Player):
                count = sum(file.startswith(f"{output.kind}-") for file in self.files)
                key = f"{output.kind}-{count + 1}"
                self.files[f"{key}.js"] = output.frames.encode()
                self.add(output.html(name, key, quote(f"{self.address}/{key}.js"), caption))
            elif isinstance(output, Figure):
                self.add(output.html(name, caption))
                caption = None
            elif self.hides_answers and f"<{LIVE} " in output and not isinstance(block, Assessment):
                cause = f"`{block.name()}` would let a student work out what `answers: no` hides."
                raise Refusal(item.source.fault(item.key, f"{cause} Move it to another lesson."))
            else:
                self.add(output)
        self.blocks.setdefault(block.name(), [start, len(self.body)])


def _slide_controls() -> Markup:
    """The words that assets/slides.js needs. Without that script, the element shows nothing."""
    return tag(
        "pc-slides",
        data_present=tr("Present"),
        data_back=tr("Back"),
        data_next=tr("Next"),
        data_skip=tr("Next slide"),
        data_leave=tr("Leave the slides"),
        data_place=tr("Slide {number} of {count}", number="{number}", count="{count}"),
    )
