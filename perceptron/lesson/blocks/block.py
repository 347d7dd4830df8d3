"""What every block is, and the two that only hold an author's words and other blocks."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import Field

from perceptron.experiment.analysis.worked_cases import example, named
from perceptron.experiment.privacy.public import for_page
from perceptron.experiment.privacy.withheld import Withheld
from perceptron.experiment.results import Case, Results
from perceptron.faults import Key, SpecError
from perceptron.lesson.blocks.output import Output
from perceptron.read.spec import scalars
from perceptron.read.spec.scalars import AnyCase, Flag, Line, OneOrMore
from perceptron.read.spec.schema import NOTHING_TO_WORK_OUT
from perceptron.read.spec.section import Section

_Word = TypeVar("_Word")

Lines = Annotated[list[Line], OneOrMore]
OneOf = Annotated[_Word, AnyCase]
SomeOf = Annotated[list[OneOf[_Word]], OneOrMore]


class Block(Section):
    """The fields are the block's options, and the docstring is its entry in the manual."""

    needs: ClassVar[Literal["data", "train"] | None] = None
    """A key that the spec must have. `check` and `render` then get `WithData`, or `Trained`."""

    needs_model: ClassVar[bool] = True
    without_rows: ClassVar[Mapping[str, object]] = {}  # what options become for a private table

    of: Line | None = Field(None, description="Show this alternative from `compare` instead.")
    compare: Lines | None = Field(
        None, description="Which alternatives go beside it; `[]` for none. Omitted: all."
    )

    @classmethod
    def name(cls) -> str:
        """As a page writes it: `WeightSpace` is `weight_space`."""
        return re.sub(r"\B([A-Z])", r"_\1", cls.__name__).lower()

    @property
    def hides_answers(self) -> bool:
        """Whether the block asks something whose answer must not reach the site."""
        return False

    @property
    def public_pictures(self) -> Sequence[str]:
        """The image files that it shows on a page, as they were typed."""
        return ()

    def subject(self, results: Results) -> Results:
        """The experiment to show, once it is known that this block can show it."""
        self.check(shown := self.chosen(for_page(results)))
        return shown

    def chosen(self, results: Results) -> Results:
        """From results that are as a page shows them already."""
        if results.spec.is_bare and self.needs_model and not getattr(self, "symbols", False):
            raise SpecError((), NOTHING_TO_WORK_OUT)
        shown = results if self.of is None else _alternative(results, self.of, "of")[1]
        if self.compare is not None:
            kept = dict(_alternative(results, name, "compare") for name in self.compare)
            shown = replace(shown, compare=kept)
        if self.needs and getattr(shown.spec, self.needs) is None:
            raise SpecError((), f"`{self.name()}` needs `{self.needs}` in the spec.")
        return shown

    def outputs(self, results: Results) -> list[Output]:
        """Raises `Withheld` if it needs more than a private table publishes."""
        return self.within(for_page(results))

    def within(self, results: Results) -> list[Output]:
        """Its outputs inside another block, from the results that that one was given."""
        self.check(shown := self.chosen(results))
        block = self.model_copy(update=self.without_rows) if shown.private else self
        try:
            return list(block.render(shown))
        except Withheld:  # perhaps only the weights of the alternatives beside it
            return list(block.render(replace(shown, compare={})))

    def check(self, results: Any) -> None:
        """Raise a SpecError if the options do not suit these results. This must be quick."""

    def render(self, results: Any) -> Iterable[Output]:
        raise NotImplementedError


class FigureBlock(Block):
    caption: Line | None = Field(
        None, description="Replaces the caption made from the results. It may hold `{{ path }}`."
    )


class Text(Block):
    """Prose in Markdown, with `$maths$` and `{{ path }}` values."""

    shorthand = "markdown"

    markdown: scalars.Text = Field(description="The prose. `text: …` is short for this.")


class Fold(Block):
    """A box that a reader opens, as `???` makes in prose."""

    needs_model = False

    title: Line = Field(description="What it says while closed. It may hold maths and values.")
    blocks: Any = Field(description="The blocks inside it, written as under `page`.")
    open: Flag = Field(False, description="Whether it starts open.")

    def around(self, block: Block) -> Block:
        """A block inside it takes the fold's `of` and `compare`, unless it has its own."""
        lacking = [key for key in Block.model_fields if getattr(block, key) is None]
        return block.model_copy(update={key: getattr(self, key) for key in lacking})


def find_case(results: Results, name: str | None) -> Case:
    if name is None:
        return example(results)
    return list(results.cases.values())[named(results.cases, name, "case", ("case",))]


def _alternative(results: Results, name: str, key: str) -> tuple[str, Results]:
    return list(results.compare.items())[named(results.compare, name, "alternative", (key,))]


def refuse_if_private(results: Results, why: str, key: Key = ()) -> None:
    """For a figure that is made of the rows themselves."""
    if results.private:
        fix = "If the rows may be seen, add `publish: rows` under `data`."
        raise SpecError(key, f"{why}, and these rows are private. {fix}")
