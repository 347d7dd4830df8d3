"""Draws a lesson's questions once for each student, or for each of so many sheets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

from markupsafe import Markup

from perceptron.experiment.privacy.public import for_page
from perceptron.experiment.results import Results
from perceptron.faults import Fault, Note, Refusal, counted
from perceptron.lesson.blocks.assessment import question as own
from perceptron.lesson.blocks.assessment.assessment import Assessment
from perceptron.lesson.blocks.assessment.exercise import Exercise
from perceptron.lesson.blocks.assessment.prose import still
from perceptron.lesson.explain.markup import html
from perceptron.lesson.page.cached_run import CachedRun
from perceptron.lesson.page.page_items import Placed
from perceptron.lesson.questions.answer_paths import ResultPath, paths_of
from perceptron.lesson.questions.checksums import checksum, combined
from perceptron.lesson.questions.kinds import KINDS
from perceptron.lesson.questions.question import Question
from perceptron.publish.homework.roster import Student
from perceptron.publish.homework.variants import Variants, has_random_parts

_USUAL_QUESTIONS = 4
_MOST_REPEATS = 200
_MOST_REDRAWS = 50


@dataclass(frozen=True)
class Problem:
    question: Question
    givens: Markup  # the model and the data, where the statement does not hold them
    asked_by: Placed | None = None
    paths: Sequence[ResultPath] = ()  # the results that answer a teacher's own question

    @property
    def text(self) -> str:
        return self.givens + self.question.text

    @property
    def checksum(self) -> str:
        return checksum(self.question, self.givens)


@dataclass(frozen=True)
class Sheet:
    number: int
    student: Student | None
    problems: Sequence[Problem]
    instructions: Markup = Markup()  # noqa: RUF009

    @property
    def texts(self) -> frozenset[str]:
        return frozenset(each.text for each in self.problems)


class Homework:
    """Every block of a page that asks, in order. Use it in the lesson's wording."""

    def __init__(self, experiment: CachedRun, seed: int) -> None:
        self.experiment, self.seed = experiment, seed
        self.notes: list[Note] = []
        items = (item for item in experiment.page()[0] if isinstance(item, Placed))
        asking = [item for item in items if isinstance(item.block, Assessment)]
        self._placed = asking or [Placed(Exercise(), experiment.source, ())]
        # Generated questions draw their own numbers. Many models of one private table would
        # together give its rows away.
        has_own = any(isinstance(each.block, own.Question) for each in self._placed)
        is_random = any(map(has_random_parts, experiment.spec.experiments().values()))
        self._redraws = has_own and is_random and not experiment.is_private
        self._variants = Variants(experiment)
        if not (self._redraws or self._variants.meets_requirements(experiment.results)):
            raise self._variants.refusal()
        self._shown = for_page(experiment.results)
        for each in self._placed:
            with each.source.locating(*each.key):
                each.block.check(each.block.chosen(self._shown))
        self._fixed: dict[int, list[Problem]] = {}
        self.hides_answers = any(each.block.hides_answers for each in self._placed)
        formulas = [it for each in self._placed for it in getattr(each.block, "formulas", ())]
        for each in experiment.instructions:
            if path := experiment.given_away(each.block, formulas):
                self.note(each, f"A block of the instructions may give away `{path}`.")

    def specimen(self) -> Sheet:
        """A sheet that is nobody's, and so stands for the paper whoever is in the class."""
        return self.for_students([Student("", "")])[0]

    def checksum(self, specimen: Sheet) -> str:
        terms = repr(self.experiment.spec.homework.require)
        return combined((each.checksum for each in specimen.problems), terms)

    def for_students(self, students: Sequence[Student]) -> list[Sheet]:
        seeds = ((n, it, f"{self.seed} for {it.identity}") for n, it in enumerate(students, 1))
        return self._with_repeats_noted([self._sheet(*each) for each in seeds])

    def numbered(self, wanted: int, *, exactly: bool) -> list[Sheet]:
        """None comes again until the fair ones have run out. Unless `exactly`, they end there."""
        found: dict[frozenset[str], Sheet] = {}
        draws, repeats = count(1), 0
        while len(found) < wanted and repeats < _MOST_REPEATS:
            sheet = self._sheet(len(found) + 1, None, f"{self.seed} {next(draws)}")
            repeats = 0 if found.setdefault(sheet.texts, sheet) is sheet else repeats + 1
        sheets = list(found.values())
        if not exactly or len(sheets) == wanted:
            return sheets
        is_worked_out = any(it.paths or it.question.kind in KINDS for it in sheets[0].problems)
        if is_worked_out and not self._redraws:
            cause = f"This lesson gives only {counted(len(sheets), 'different worksheet')}."
            fix = "Ask for fewer, or add an `exercise` or raise its `count`."
            raise Refusal(Fault(self.experiment.file, 1, f"{cause} {fix}"))
        again = [replace(sheets[at % len(sheets)], number=at + 1) for at in range(wanted)]
        return self._with_repeats_noted(again)

    def _with_repeats_noted(self, sheets: list[Sheet]) -> list[Sheet]:
        if repeats := len(sheets) - len({sheet.texts for sheet in sheets}):
            cause = f"{counted(repeats, 'student')} would have the same sheet as another."
            self.note(None, f"{cause} Add an `exercise`, or raise its `count`.")
        return sheets

    def note(self, about: Placed | None, cause: str) -> None:
        """Unless it is about one block, it stands at the first question."""
        about = about or self._placed[0]
        self.notes.append(Note(about.source.file, about.source.line(about.key), cause))

    def _sheet(self, number: int, student: Student | None, seed: str) -> Sheet:
        """A variant may lack what a question asks for, such as a seventh step. Another is taken."""
        variants = self._variants.for_seed(seed) if self._redraws else [self.experiment.results]
        for results in islice(variants, _MOST_REDRAWS):
            try:
                shown = for_page(results) if self._redraws else self._shown
                problems = [
                    replace(each, question=each.question.shuffled(f"{seed} {index}"))
                    for index in range(len(self._placed))
                    for each in self._asked(index, shown, seed)
                ]
                head = (still(each.block.within(shown)) for each in self.experiment.instructions)
                return Sheet(number, student, problems, html(head))
            except Refusal as refusal:
                if not self._redraws:
                    raise
                fault = refusal.faults[0]
        cause = f"With other seeds, this failed {_MOST_REDRAWS} times in a row. {fault.cause}"
        raise Refusal(Fault(fault.file, fault.line, cause))

    def _asked(self, index: int, results: Results, seed: str) -> list[Problem]:
        if index in self._fixed:
            return self._fixed[index]
        placed = self._placed[index]
        block, givens, paths = placed.block, Markup(), []
        assert isinstance(block, Assessment)
        with placed.source.locating(*placed.key):
            subject = block.chosen(results)
            if isinstance(block, Exercise) and len(self._placed) == 1 and not block.count:
                block = block.model_copy(update={"count": max(_USUAL_QUESTIONS, len(block.ask))})
            questions = block.questions(subject, f"{seed} {index}" if index else seed)
            if isinstance(block, own.Question):
                givens, paths = block.givens(subject), paths_of(subject, block.formulas)
        problems = [Problem(each, givens, placed, paths) for each in questions]
        if not (self._redraws or isinstance(block, Exercise)):
            self._fixed[index] = problems
        return problems
