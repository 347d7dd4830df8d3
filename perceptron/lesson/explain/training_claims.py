"""What can truly be said of the data and of training. Each sentence stands beside its condition."""

from perceptron.engine.gradient import is_adaline
from perceptron.engine.trace import Training
from perceptron.experiment.results import Results
from perceptron.language import cited, grouped, sentences, tr, tr_later, tr_plural
from perceptron.lesson.explain.names import alternatives
from perceptron.lesson.explain.numbers import joined, show
from perceptron.read.data.dataset import Dataset, LeftOut

_REASONS = {
    "missing": tr_later("No value for {column}"),
    "other_class": tr_later("{column} is not one of the classes"),
    "summary": tr_later("Totals and other summaries"),
    "header": tr_later("The header again"),
    "units": tr_later("Headings or units"),
    "note": tr_later("Notes"),
}
# For one input, two, three, and more.
_SEPARABLE = (
    tr_later("One cut can separate the two classes."),
    tr_later("A line can separate the two classes."),
    tr_later("A plane can separate the two classes."),
    tr_later("A hyperplane can separate the two classes."),
)
_INSEPARABLE = (
    tr_later("No single cut can separate the two classes."),
    tr_later("No line can separate the two classes."),
    tr_later("No plane can separate the two classes."),
    tr_later("No hyperplane can separate the two classes."),
)
_SCALINGS = {  # by its kind, and whether it shifts the inputs
    ("minmax", True): tr_later(
        "For training, each input had its lowest value subtracted and was divided by its range."
    ),
    ("minmax", False): tr_later("For training, each input was divided by its largest size."),
    ("standard", True): tr_later(
        "For training, each input had its mean subtracted and was divided by its standard "
        "deviation."
    ),
    ("standard", False): tr_later("For training, each input was divided by its root mean square."),
}


def origin(data: Dataset, count: int) -> str:
    kind, name = data.provenance.kind, data.provenance.name
    if kind == "gate":
        gate = {"gate": name.upper(), "count": count}
        return tr("The data is the {gate} gate, which has {count} examples.", **gate)
    if test_file := data.provenance.test_file:
        return tr(
            "The data has {count} examples: those of {file}, and those of {test_file} as a test.",
            count=count,
            file=name,
            test_file=test_file,
        )
    if kind == "file":
        return tr_plural(
            "The data comes from {file} and has {count} example.",
            "The data comes from {file} and has {count} examples.",
            count,
            file=name,
        )
    if kind == "rows":
        return tr_plural("The data has {count} example.", "The data has {count} examples.", count)
    made_up = tr("The data is {count} made-up points.", count=count)
    line = tr("They lie near a line of slope 2 and intercept 1.")
    flipped = data.provenance.flipped
    flips = tr_plural(
        "{count} label is flipped at random.", "{count} labels are flipped at random.", flipped
    )
    return sentences(made_up, line if kind == "noisy_line" else flips if flipped else None)


def left_out(rows: LeftOut) -> str:
    reason, count = tr(_REASONS[rows.kind], column=cited(rows.column or "")), rows.count
    if rows.file:
        reason = tr("{reason}, in {file}", reason=reason, file=rows.file)
    if not rows.lines:
        return tr_plural("{reason}: {count} row", "{reason}: {count} rows", count, reason=reason)
    return tr_plural(
        "{reason}: {count} row (line {lines})",
        "{reason}: {count} rows (lines {lines})",
        count,
        reason=reason,
        lines=joined(list(map(grouped, rows.lines)), count),
    )


def rule_title(training: Training) -> str:
    if training.hyper.dual:
        return tr("The kernel perceptron")
    rule, optimizer = training.learning_rule, training.hyper.optimizer
    title = tr("Backpropagation") if training.network.hidden else tr(rule.title)
    if is_adaline(training.network, rule) and not training.network.hidden:
        title = f"{title} (Adaline)"
    return title if optimizer.name == "sgd" else f"{title} ({tr(optimizer.title)})"


def outcome_word(outcome: str) -> str:
    words = {"converged": tr("converged"), "stopped": tr("stopped"), "diverged": tr("diverged")}
    return words[outcome]


def outcome(results: Results) -> str:
    training = results.training
    assert training
    if training.outcome == "diverged":
        return tr(
            "Training diverged in epoch {epoch}: at a rate of {rate}, the updates overshot.",
            epoch=training.epochs,
            rate=show(training.rate),
        )
    is_fitted = results.spec.model.weights == "least-squares"
    if not training.hyper.epochs:
        untrained = tr("No training was run: this is the starting model.")
        fitted = tr("The weights are the least-squares fit.")
        return sentences(fitted if is_fitted else untrained, _cost(results))
    start = tr("The starting weights are the least-squares fit.") * is_fitted
    unfinished = tr("Descent had not finished: another step downhill would still lower the loss.")
    ending = _ending(training), kept(results), _cost(results), unfinished * training.unfinished
    return sentences(start, *ending)


def ends_elsewhere(results: Results) -> bool:
    """Whether the model is other than the weights at which training stopped."""
    training, train = results.training, results.spec.train
    assert training and train
    is_average = train.keep == "average" and training.presented > 0
    return is_average or training.kept_epoch not in (None, training.epochs)


def kept(results: Results) -> str | None:
    assert results.training
    if (epoch := results.training.kept_epoch) is not None:
        return tr("The model is the best one, from the end of epoch {epoch}.", epoch=epoch)
    average = tr("The model is the average of those after each step.")
    return average if ends_elsewhere(results) else None


def _cost(results: Results) -> str:
    assert results.training and results.rows
    score = results.rows.score
    if not results.training.learning_rule.descends or score.loss is None:
        return ""
    values = {"loss": show(score.loss), "objective": show(score.objective or 0)}
    if score.objective == score.loss:
        return tr("The final mean loss is {loss}.", **values)
    return tr("The final mean loss is {loss}, or {objective} with the penalty added.", **values)


def _ending(training: Training) -> str:
    epochs, is_converged = training.epochs, training.outcome == "converged"
    had_no_mistake = training.learning_rule.may_converge and 0 in training.mistakes
    if is_converged and training.hyper.tolerance and not had_no_mistake:
        return tr(
            "Training stopped in epoch {epoch}, which moved the weights by less than {distance}.",
            epoch=epochs,
            distance=show(training.hyper.tolerance),
        )
    if training.hyper.picks_mistakes and is_converged:
        return tr_plural(
            "Training converged after {count} update: no example was left wrong.",
            "Training converged after {count} updates: no example was left wrong.",
            training.updates,
        )
    if training.hyper.picks_mistakes:
        return tr_plural(
            "Training stopped at its cap of {count} update without converging.",
            "Training stopped at its cap of {count} updates without converging.",
            training.updates,
        )
    if is_converged:
        return tr_plural(
            "Training converged after {count} update: epoch {epoch} was the first with no mistake.",
            "Training converged after {count} updates: epoch {epoch} was the first with no "
            "mistake.",
            training.updates,
            epoch=list(training.mistakes).index(0) + 1,
        )
    if not (training.learning_rule.may_converge and len(training.mistakes)):
        return tr_plural("Training ran for one epoch.", "Training ran for {count} epochs.", epochs)
    stopped = tr_plural(
        "Training stopped at its cap of {count} epoch without converging.",
        "Training stopped at its cap of {count} epochs without converging.",
        epochs,
    )
    still_wrong = tr_plural(
        "The last epoch still had {count} mistake.",
        "The last epoch still had {count} mistakes.",
        int(training.mistakes[-1]),
    )
    return sentences(stopped, still_wrong)


def separability(results: Results) -> str:
    if (geometry := results.geometry) is None:
        return ""
    training, seen = results.training, results.as_seen
    space = tr("Take each example as the point that its features give.")
    which = tr("Take the training examples alone.") if results.held_out_count else None
    claim = tr((_SEPARABLE if geometry.separable else _INSEPARABLE)[len(seen.features[:4]) - 1])
    is_capped = training and training.outcome == "stopped" and training.epochs
    if not (training and is_capped and training.learning_rule.may_converge):
        so = None
    elif not geometry.separable:
        so = tr("So the rule would never settle, however long it ran.")
    elif not (geometry.through_origin and geometry.mistake_bound is None):
        so = tr("So the rule just needs more epochs.")
    elif (seen.network.work(seen.network.top.weights[0] * 0)[-1].z != seen.network.threshold).any():
        # A fixed threshold or bias holds the boundary off the origin, and may yet let it separate.
        so = tr("But no bias is learnt, so this neuron cannot draw every boundary.")
    else:
        so = tr("But no bias is learnt, and no boundary through the origin clears every example.")
    return sentences(which, space if results.feature_space else None, claim, so)


def scaling(results: Results) -> str:
    own = results.scaling
    units = tr("Training steps are in those units, and the finished model is in the data's own.")
    return sentences(tr(_SCALINGS[own.kind, bool(own.shift.any())]), units) if own else ""


def arithmetic(results: Results) -> str:
    exact = {run.network.exact for _, run in alternatives(results, any_inputs=True)}
    if exact == {True}:
        return tr("The numbers here are worked in exact fractions, and ≈ marks rounding.")
    if exact == {False}:
        return tr("The numbers here are worked in floating point, and ≈ marks rounding.")
    return tr("Some numbers here are exact and some are in floating point, and ≈ marks rounding.")
