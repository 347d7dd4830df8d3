"""A lesson's questions as files to hand out, and what a teacher should know of them first."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from perceptron.faults import Fault, Note, Refusal, counted
from perceptron.publish.export.terminal_report import checked
from perceptron.publish.homework import paper
from perceptron.publish.homework.moodle import moodle_xml
from perceptron.publish.homework.qti import qti_zip
from perceptron.publish.homework.roster import read_roster
from perceptron.publish.homework.sheets import Homework, Problem, Sheet

_BANKS = {"moodle": ("moodle.xml", moodle_xml), "qti": ("qti.zip", qti_zip)}
_USUAL_VARIANTS = 20
_MOST_PRODUCTS = 250  # which is about an hour with a pencil
_FEWEST_TO_COMPARE = 8


class Handouts(NamedTuple):
    files: dict[str, bytes]
    sheets: int
    hides_answers: bool  # the site must not hold these files
    notes: list[Note]
    work: str  # its spread over the sheets, if each asks for training


def handouts(
    file: Path,
    kind: str = "html",
    count: int | None = None,
    seed: int = 0,
    roster: Path | None = None,
    names: Sequence[str] = (),
    id_column: str | None = None,
) -> Handouts:
    students, notes = read_roster(roster, names, id_column) if roster else ([], [])
    experiment = checked(file)
    offered = (each for each in experiment.data_files.values() if each not in experiment.withheld)
    if roster and any(map(roster.samefile, offered)):
        cause = "This lesson publishes the roster as its data. Remove `publish`, or use another."
        raise Refusal(Fault(file, experiment.source.line(("data", "publish")), cause))
    with experiment.wording.applied():
        homework, title = Homework(experiment, seed), experiment.title
        if students:
            sheets = homework.for_students(students)
        elif kind in _BANKS:
            sheets = homework.numbered(count or _USUAL_VARIANTS, exactly=False)
        else:
            sheets = homework.numbered(count or 1, exactly=True)
        for number, variants in enumerate(zip(*(it.problems for it in sheets), strict=True), 1):
            for doubt in _doubts(variants, is_quiz=kind in _BANKS):
                homework.note(variants[0].asked_by, f"Question {number} {doubt}")
        if kind == "moodle" and any(each.question.marks != 1 for each in sheets[0].problems):
            fix = "In the quiz, give each the marks that its category's name says."
            homework.note(None, f"Moodle gives 1 mark to any random question. {fix}")
        files = {}
        if kind in _BANKS:
            ending, write = _BANKS[kind]
            files[f"{file.stem}-{ending}"] = write(title, sheets)
        if kind == "html":
            files = paper.handed_out(title, sheets, homework.checksum(homework.specimen()))
        if kind == "csv" or (kind == "html" and students):
            files["answer-key.csv"] = paper.key_csv(sheets).encode()
    notes = homework.notes + notes
    return Handouts(files, len(sheets), homework.hides_answers, notes, _work(sheets))


def _work(sheets: Sequence[Sheet]) -> str:
    """Of the longest training that each sheet asks for."""

    def spread(counts: Sequence[int], noun: str) -> str:
        if min(counts) == max(counts):
            return counted(counts[0], noun)
        return f"{min(counts):,} to {max(counts):,} {noun}s (median {median_low(counts):,})"

    efforts = [[it for each in sheet.problems for it in _efforts(each)] for sheet in sheets]
    if not all(efforts):
        return ""
    steps, updates, *_ = zip(*map(max, efforts), strict=True)
    return f"Training by hand takes {spread(updates, 'update')} in {spread(steps, 'step')}."


def _doubts(variants: Sequence[Problem], *, is_quiz: bool) -> Iterator[str]:
    """About one question, as it stands on each sheet."""
    efforts = [max(own) for each in variants if (own := list(_efforts(each)))]
    steps, _, products, _ = max(efforts, default=(0, 0, 0, False))
    count, trivial = len(variants), sum(is_trivial for *_, is_trivial in efforts)
    keys = Counter(each.question.key for each in variants if each.paths)
    if products > _MOST_PRODUCTS:
        takes = f"{counted(steps, 'step')} and {products:,} multiplications"
        cure = "Use fewer rows or `epochs`, or bound `train.updates` under `homework.require`."
        yield f"is too long for a pencil: it takes up to {takes}. {cure}"
    elif 4 * trivial > len(efforts):
        cure = "Use harder data, such as `random-line`, and `require` more `train.updates`."
        sheets = f"{trivial:,} of {counted(len(efforts), 'sheet')}"
        yield f"is trivial on {sheets}, where training makes one update or none. {cure}"
    elif count >= _FEWEST_TO_COMPARE and 4 * (alike := max(keys.values(), default=0)) > 3 * count:
        yield f"has the same answer on {alike:,} of {count:,} sheets, so it can be copied."
    if is_quiz and variants[0].question.conditions:
        yield "has many right answers, so it is an essay question for you to mark."


def _efforts(problem: Problem) -> Iterator[tuple[int, int, int, bool]]:
    """Of training by hand: its steps, updates and multiplications, and whether it is trivial."""
    for path in problem.paths:
        results, training = path.owner, path.owner.training
        if training and path.branch in ("model", "train") and path.follows_from_weights(results):
            steps, updates = training.presented, training.updates
            is_trivial = training.learning_rule.learns_from_mistakes and updates <= 1 < steps
            if path.step:
                steps, is_trivial = path.step, False
                updates = sum(step.updated for step in training.steps[:steps])
            # A step multiplies by every weight, and an update does so again.
            yield steps, updates, (steps + updates) * results.weight_count, is_trivial
