"""Compute the lesson's loss on a few rows, and add any penalty to its mean."""

from math import log

from perceptron.engine.arrays import Array, Number
from perceptron.engine.rules import Rule, signed
from perceptron.engine.score import row_losses
from perceptron.faults import SpecError
from perceptron.language import tr
from perceptron.lesson.explain.cards import card
from perceptron.lesson.explain.expressions import Quotient, Value, plus
from perceptron.lesson.explain.forward_pass import forward_lines
from perceptron.lesson.explain.loss import loss_terms, objective
from perceptron.lesson.explain.markup import Content
from perceptron.lesson.explain.notation import LOSS, MEAN_LOSS, OBJECTIVE, Y
from perceptron.lesson.explain.update import target_text
from perceptron.lesson.explain.worked_lines import work, worked_lines
from perceptron.lesson.questions.given import Given
from perceptron.lesson.questions.question import Part, Question, Slip, number, with_precision
from perceptron.lesson.questions.rule import own_targets, the_loss, the_penalty, unscaled
from perceptron.lesson.questions.slips import in_the_sum, slips
from perceptron.lesson.questions.small_model import SmallModel
from perceptron.lesson.questions.statements import model, rows_table, statement


def pose(small: SmallModel) -> Question | None:
    rule = small.rule
    if not rule.descends:
        raise SpecError((), f"The `{rule.name}` rule descends no loss. Add a `loss` under `train`.")
    if small.original.decides and not small.results.training:
        raise SpecError((), "It is not trained, and its decisions have no loss of their own.")
    if not (given := small.draw(3 if small.original.single else 2, learning=True)):
        return None
    network, losses = given.network, _losses(rule, given)
    # A loss of 0 is worth asking only under the hinge, and then not of every row.
    is_faint = (losses < 0.01) & ((losses != 0) | (rule.margin is None))
    if is_faint.any() or not 0 < losses.max() < 100:
        return None
    hyper, targets = given.training.hyper, _targets(rule, given)
    penalty = hyper.penalty(network)

    def answer(losses: Array, penalty: Number = penalty, rows: int = len(losses)) -> list[Part]:
        mean = losses.sum() / rows
        parts: list[Part] = [number(LOSS.sub(n), loss, 3) for n, loss in enumerate(losses, 1)]
        parts.append(number(tr("Mean"), mean, 3))
        return [*parts, number(OBJECTIVE, mean + penalty, 3)] if hyper.l1 or hyper.l2 else parts

    facts = [the_loss(rule, network), own_targets(network, rule), unscaled(small.results)]
    ask = tr("Find each row's loss, and their mean.")
    if hyper.l1 or hyper.l2:
        ask = tr("Find each row's loss, their mean, and {objective}.", objective=OBJECTIVE)
        facts.append(the_penalty(hyper, network))
    parts = answer(losses)
    rows = rows_table(network, given.X, {Y: [target_text(network, y) for y in targets]})

    def find_slips() -> list[Slip]:
        found = [
            Slip(tr("That is the total. Did you forget to divide?"), answer(losses, rows=1)),
            Slip(tr("Did you leave out the penalty?"), answer(losses, penalty=0)),
        ]
        if rule.loss_formula.endswith("** 2 / 2"):
            found.append(Slip(tr("Did you forget to halve the square?"), answer(2 * losses)))
        if "log(" in rule.loss_formula:
            found.append(Slip(tr("Did you take logarithms to base 10?"), answer(losses / log(10))))
            found.append(Slip(tr("Did you lose the minus sign?"), answer(-losses)))
        return found + slips(lambda slip: answer(_losses(rule, slip)), given, in_the_sum)

    said = statement([model(network)], *facts, rows=rows, ask=with_precision(ask, parts))
    return Question("loss", said, parts, lambda: _solution(rule, given), find_slips, given=given)


def _targets(rule: Rule, given: Given) -> Array:
    assert given.targets is not None
    return 0 * given.targets + signed(given.targets) if rule.signed_targets else given.targets


def _losses(rule: Rule, given: Given) -> Array:
    return row_losses(given.network, rule, _targets(rule, given), given.passes[-1])


def _solution(rule: Rule, given: Given) -> Content:
    losses, cards = _losses(rule, given), []
    for row, x in enumerate(given.X):
        lines = forward_lines(given.network, [each.row(row) for each in given.passes], x)
        y, top = _targets(rule, given)[row], given.passes[-1].row(row)
        formula = plus(*loss_terms(rule, given.network, y, top))
        lines.append(work(LOSS.sub(row + 1), formula, losses[row]))
        cards.append(card(tr("Row {number}", number=row + 1), worked_lines(lines)))
    total = plus(*(Value(loss, LOSS.sub(row)) for row, loss in enumerate(losses, 1)))
    mean, hyper = losses.sum() / len(losses), given.training.hyper
    lines = [work(MEAN_LOSS, Quotient(total, Value(len(losses))), mean)]
    if hyper.l1 or hyper.l2:
        formula = objective(hyper, given.network, mean)
        lines.append(work(OBJECTIVE, formula, mean + hyper.penalty(given.network)))
    return cards, worked_lines(lines)
