"""A teacher's prose in a question, a solution or instructions, whose blocks may tell an answer."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from zlib import crc32

from markupsafe import Markup
from pydantic import BeforeValidator

from perceptron.experiment.paths.formulas import evaluate
from perceptron.experiment.paths.result_tree import tree
from perceptron.experiment.privacy.withheld import Withheld
from perceptron.experiment.results import Results
from perceptron.faults import Key, SpecError
from perceptron.language import tr
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.block import Block, FigureBlock
from perceptron.lesson.blocks.output import Figure, Output, Outputs, on_paper
from perceptron.lesson.explain.markup import Content, html, tag
from perceptron.lesson.explain.notation import current_notation
from perceptron.lesson.prose.formulas_and_values import Inserts
from perceptron.lesson.prose.writer import HtmlWriter
from perceptron.lesson.questions.answer_paths import ResultPath, asked_as_they_are, paths_of
from perceptron.read.spec.scalars import as_text
from perceptron.read.spec.source import Source

if TYPE_CHECKING:
    from markdown_it.token import Token

ON_THE_WEB = re.compile("https?://|mailto:", re.IGNORECASE)

Draw = Callable[[Block, Results], Sequence[Output]]
_SAFE = "`points`, `table: {predictions: no}` and `diagram: {symbols: yes}` show the problem alone."


TypedProse = Annotated[
    Any, BeforeValidator(lambda typed: typed if isinstance(typed, list | dict) else as_text(typed))
]
"""Markdown with blocks in `perceptron` fences, or a list of blocks, as a page is."""


@dataclass(frozen=True)
class Prose:
    """A block's own options hold what was typed, so the cache needs only the pictures from here."""

    pieces: Sequence["list[Token] | tuple[Block, Source, Key]"] = field(default=(), repr=False)
    file: Path = field(default=Path(), repr=False)
    line: int = field(default=1, repr=False)
    pictures: Mapping[str, str] = field(default_factory=dict)  # as typed → a data URL

    def html(self, results: Results, draw: Draw = Block.within) -> Markup:
        """`results` come from `subject`."""
        if not self.pieces:
            return Markup()
        known = tree(results, as_gradient=current_notation().gradient, for_prose=True)
        find = partial(evaluate, known)
        passages = [piece for piece in self.pieces if isinstance(piece, list)]
        inserts = Inserts(token for passage in passages for token in passage)
        writer = HtmlWriter(self.file, inserts, lambda line: find, self._address)
        written: list[Content] = []
        for piece in self.pieces:
            if isinstance(piece, list):
                written.append(writer.html(piece, self.line))
                continue
            block, source, key = piece
            typed = getattr(block, "caption", None)
            with source.locating(*key), suppress(Withheld):
                caption = inserts.caption(typed, find) if typed else None
                written += still(draw(block, results), caption)
        return html(written)

    def _address(self, typed: str, line: int, is_picture: bool) -> str:
        if is_picture and typed in self.pictures:
            return self.pictures[typed]
        if not ON_THE_WEB.match(typed):
            cause = "A question goes on sheets and into quizzes, so it can link only to the web."
            raise SpecError((), f"{cause} Put this link in prose above it.")
        return typed


def still(outputs: Sequence[Output], caption: Markup | None = None) -> Iterator[Markup]:
    """As HTML that needs no script."""
    for panel in chain.from_iterable(map(on_paper, outputs)):
        if isinstance(panel, Figure):
            yield panel.html(f"f{crc32(panel.svg.encode()):x}", caption)
            caption = None
        else:
            yield panel


class Instructions(Block):
    """`homework.instructions`, which a page shows above its first question."""

    needs_model = False

    typed: Any
    prose: Any  # a `Prose`

    @property
    def public_pictures(self) -> Sequence[str]:
        return list(self.prose.pictures)

    def render(self, results: Results) -> Outputs:
        yield tag("div", self.prose.html(results), class_="pc-instructions")


def posed(results: Results, formulas: Sequence[str]) -> Draw:
    """`formulas` answer the questions of the whole page."""

    def draw(block: Block, _: Results) -> list[Output]:
        block = block.replace(compare=block.compare or [])
        if _shows_the_problem(block):
            return block.within(results)
        if path := given_away(block, results, formulas):
            cause = f"In `ask`, `{block.name()}` could give `{path}` away."
            raise SpecError((), f"{cause} Move it to `solution`. {_SAFE}")
        # A figure marks each case with its class, and its words tell what the model gets right.
        bare = results if getattr(block, "case", None) else replace(results, cases={})
        alt = getattr(block, "caption", None) or tr("A figure for this question.")
        drawn = block.within(bare if isinstance(block, FigureBlock) else results)
        return [Figure(it.svg, "", alt) if isinstance(it, Figure) else it for it in drawn]

    return draw


def given_away(block: Block, results: Results, formulas: Sequence[str]) -> str | None:
    """The first of their paths that the block could tell, or any that its `prose` holds."""
    blocks = [block] if block.needs_model and not isinstance(block, Assessment) else []
    pieces = getattr(block, "prose", Prose()).pieces
    inner = (piece[0] for piece in pieces if isinstance(piece, tuple))
    blocks += [each.model_copy(update={"of": each.of or block.of}) for each in inner]
    bare = set(asked_as_they_are(results, formulas))
    for each, path in product(blocks, paths_of(results, formulas)):
        if _tells(each, results, path, is_printed=path.is_given and path in bare):
            return path.text
    return None


def _shows_the_problem(block: Block) -> bool:
    options = dict(block)
    is_bare = options.get("symbols") or options.get("predictions") is False
    return bool(is_bare or options.get("start") or block.name() in ("points", "rule"))


def _tells(block: Block, results: Results, path: ResultPath, *, is_printed: bool) -> bool:
    """`is_printed`: the answer is itself one of the problem's numbers, such as the rate."""
    if _shows_the_problem(block):
        prints = {"rule": ("rate", "threshold"), "formula": ("threshold",)}.get(block.name(), ())
        prints = ("start", "model") if getattr(block, "start", False) else prints
        return is_printed and path.has(*prints)
    if (shown := block.chosen(results)).training:
        return True
    if shown.spec is not path.owner.spec:  # such as an alternative that holds the start
        return not path.owner.training
    # A picture of a model that is given leaves its cases, and formulas of its weights, to do.
    is_plain = isinstance(block, FigureBlock) and not getattr(block, "case", None)
    return is_printed or not is_plain or path.branch not in ("cases", "model")
