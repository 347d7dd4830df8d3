from typing import ClassVar

from pydantic import Field

from perceptron.blocks.assessment.assessment import Assessment
from perceptron.experiment.analysis.worked_cases import named
from perceptron.experiment.by_path.result_tree import public_tree
from perceptron.experiment.privacy import withholds_weights
from perceptron.experiment.results import Results
from perceptron.questions import question
from perceptron.questions.authored import authored
from perceptron.spec.scalars import Line, Text, Whole


class Question(Assessment):
    """A question in your own words, which a result answers."""

    shows_weights: ClassVar = False

    ask: Text = Field(description="Prose, with `$maths$` and `{{ path }}` values.")
    answer: Line = Field(description="The path of a number, a list of numbers, a class or yes/no.")
    places: Whole | None = Field(
        None,
        ge=0,
        le=8,
        description="Decimal places to round to. Omitted: a long answer needs four digits.",
    )

    def subject(self, results: Results) -> Results:
        if results.is_dry_run:
            return results
        shown = super().subject(results)
        if withholds_weights(results):  # which cannot be told once the rows are taken out
            tree = public_tree(results)
            if self.of is not None:
                tree = list(tree["compare"].values())[named(results.compare, self.of, "", ())]
            authored(shown, tree, self.ask, self.answer, self.places)
        return shown

    def check(self, results: Results) -> None:
        self.questions(results)

    def questions(self, results: Results, sheet: str | None = None) -> list[question.Question]:
        return [authored(results, public_tree(results), self.ask, self.answer, self.places)]
