from dataclasses import replace

from pydantic import Field

from perceptron import limits
from perceptron.experiment.results import Results
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.block import SomeOf
from perceptron.lesson.questions import kinds
from perceptron.lesson.questions.answer_paths import paths_of
from perceptron.lesson.questions.question import Question
from perceptron.read.spec.scalars import Whole


class Exercise(Assessment):
    """Seeded questions on the lesson's own model and rule, with hints and worked solutions."""

    shorthand = "ask"

    ask: SomeOf[kinds.KindName] = Field(
        [], description="The kinds of question, which take turns. Omitted: some that suit the spec."
    )
    count: Whole | None = Field(None, ge=1, description="Omitted: one of each kind, or at least 3.")
    seed: Whole = Field(0, description="Another seed gives other numbers.")

    def check(self, results: Results) -> None:
        limits.QUESTIONS.check(self.count or len(self.ask), ("count",))
        if not results.is_dry_run:
            kinds.check(results, self.ask)

    def questions(self, results: Results, sheet: str | None = None) -> list[Question]:
        is_sheet = sheet is not None  # which shows no answer at all
        # On a page, hidden questions never follow the same draws as those whose answers are shown.
        seed = f"{sheet} {self.seed} {self.ask}" + " hidden" * (self.hides_answers and not is_sheet)
        hidden = paths_of(results, self._asked if is_sheet else self._hidden)
        secret = any(path.follows_from_weights(results) for path in hidden)
        asked = kinds.generated(results, self.ask, self.count, seed, fresh=is_sheet, secret=secret)
        return [replace(each, marks=self.marks) for each in asked]
