"""The lesson's own blocks inside a question, where they must give no answer away."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from perceptron.experiment.results import Results
from perceptron.faults import SpecError
from perceptron.language import tr
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.prose import Draw, Prose
from perceptron.lesson.blocks.block import Block, FigureBlock
from perceptron.lesson.blocks.output import Figure, Output
from perceptron.lesson.questions.answer_paths import ResultPath, asked_as_they_are, paths_of

_SAFE = "`points`, `table: {predictions: no}` and `diagram: {symbols: yes}` show the problem alone."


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
