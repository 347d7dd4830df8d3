"""What the author should know about a run. None of it is for students."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from perceptron.engine.model import ACTIVATIONS
from perceptron.experiment.analysis.metrics import baseline
from perceptron.experiment.privacy.public import too_revealing
from perceptron.experiment.privacy.statistics import standardised
from perceptron.experiment.results import Results, Trained, has_data, is_trained
from perceptron.experiment.single_run import train_on
from perceptron.faults import Key, SpecError, counted, quoted
from perceptron.lesson.explain.numbers import percent, show

_TEXTBOOK_ROWS = 20  # so small a table has whatever order and inputs its author chose
_SAMPLE = 2_000  # rows
_UNEQUAL_SPREAD = 30  # between two inputs' standard deviations
_MOST_RERUN_WORK = 3_000_000  # cells × epochs that a second run may cost


def advice(results: Results) -> Iterator[tuple[Key, str]]:
    """Each note, with the key that it is about."""
    if not (has_data(results) and (data := results.spec.data)):
        return
    yield from ((("data",), note) for note in results.data.notes)
    key, is_chosen = ("data", "publish"), "publish" in data.model_fields_set
    if cause := too_revealing(results):
        effect = "So the site has counts, but no averages and no weights."
        yield key, f"{cause} {effect} If the rows may be seen, add `publish: rows`."
    elif data.is_private and not is_chosen:
        fix = "`publish: rows` shows them, and `publish: no` ends this note."
        yield key, f"The rows are private, so the page shows averages and no points. {fix}"
    elif not data.file and data.publish == "no" and is_chosen:
        yield key, "These rows are public, as the spec is. `publish: no` covers only a `file`."
    if results.scaling and results.scaling.automatic:
        why = "That fits much better than any stable rate does on the raw numbers."
        yield ("train",), f"The inputs were standardised. {why} `scale: none` forbids it."
    # An author who pins the score knows how training went.
    pins = ("score", "test", "outputs", "train.outcome")
    is_pinned = any(path.casefold().startswith(pins) for path in results.spec.expect)
    seen = results if results.spec.model.kernel else results.as_seen
    if is_trained(seen) and seen.training.epochs and not is_pinned:
        yield from () if seen.training.outcome == "diverged" else _on_learning(seen)


def _on_learning(results: Trained) -> Iterator[tuple[Key, str]]:
    rows = results.rows
    sample = slice(None, None, 1 + rows.count // _SAMPLE)
    if cause := _why_nothing_was_learnt(results, sample):
        yield ("train",), cause
    if rows.count <= _TEXTBOOK_ROWS:
        return
    if results.training.unfinished and not cause:
        fix = "Try more `epochs`, another `rate`, no `decay`, or `scale: standard`."
        yield ("train",), f"Descent had not finished. {fix}"
    inputs, targets = standardised(rows.take(sample)), standardised(rows.targets[sample])
    correlations = abs(inputs.T @ targets).max(axis=1) / len(inputs)
    if len(correlations) > 1 and correlations.max() > 1 - 1e-9:
        name = quoted(results.features[correlations.argmax()].name)
        fix = "The scores mean little unless you leave it out."
        yield ("data",), f"The input {name} gives the target away. {fix}"
    if rows.score.correct != rows.count:
        yield from ((("train",), note) for note in _on_settings(results))


def _why_nothing_was_learnt(results: Trained, sample: slice) -> str:
    network, rows, score = results.network, results.rows, results.rows.score
    if score.correct == score.total or score.mse == 0:
        return ""
    name, (low, high) = network.top.activation, (rows.targets.min(), rows.targets.max())
    reach = ACTIVATIONS[name].labels
    if reach and not (reach[0] <= low and high <= reach[1]):
        cause = f"`{name}` gives only {reach[0]} to {reach[1]}, and the targets go beyond that."
        return f"The model cannot fit the data: {cause} Use `activation: identity`."
    passes = network.forward(rows.take(sample))
    for layer, done in zip(network.layers, passes, strict=True):
        dead = int((done.output == 0).all(axis=0).sum()) if layer.activation == "relu" else 0
        if 2 * dead >= len(layer.weights):
            units = f"{dead} of {counted(len(layer.weights), '`relu` unit')} in a layer"
            fix = "Start with a positive `bias`, or try a lower `rate` or another `seed`."
            return f"{units} ended at 0 on every row, where there is no slope to learn from. {fix}"
    if rows.count <= _TEXTBOOK_ROWS:
        if network.hidden and score.correct is not None:
            fix = "Try more `epochs`, more `units` or another `seed`."
            return f"The network gets only {score.correct} of {score.total} rows right. {fix}"
    elif (guess := baseline(results, rows)) and score.accuracy is not None:
        if score.accuracy <= guess[1]:
            return "The model does no better than always guessing the commonest class."
    elif score.right is None and (score.mse or 0) >= rows.targets.astype(float).var() > 0:
        return "The model does no better than always guessing the average."
    return ""


def _on_settings(results: Trained) -> Iterator[str]:
    train, rows, rule = results.spec.train, results.rows, results.training.hyper.rule
    assert train
    is_chosen = {"shuffle", "order", "pick"} & train.model_fields_set
    order_matters = train.batch and (rule.descends or rule.learns_from_mistakes)
    if rows.labels is not None and order_matters and not is_chosen:
        # Shuffled rows would change class this often.
        expected = (rows.count - 1) * (1 - ((rows.class_counts / rows.count) ** 2).sum())
        if np.count_nonzero(np.diff(rows.labels)) <= min(expected / 5, 3 * len(results.classes)):
            cause = "The rows come in long runs of one class, and the last run pulls the weights."
            yield from _suggestion(results, cause, "shuffle: yes", shuffle=True)
    if results.scaling is None and "scale" not in train.model_fields_set:
        spread = results.statistics.deviations
        widest, narrowest = spread.argmax(), np.where(spread > 0, spread, np.inf).argmin()
        if spread[widest] > _UNEQUAL_SPREAD * spread[narrowest]:
            wide, narrow = (quoted(results.features[i].name) for i in (widest, narrowest))
            cause = f"{wide} varies far more than {narrow}, and drowns it out in each update."
            yield from _suggestion(results, cause, "scale: standard", scale="standard")
            return
    if rule.may_converge and not {"keep", "scale"} & train.model_fields_set:
        cause = "Training never settled, so the last weights are partly luck."
        typed = "scale: standard` and `keep: average"
        yield from _suggestion(results, cause, typed, scale="standard", keep="average")


def _suggestion(results: Trained, cause: str, typed: str, **changes: object) -> Iterator[str]:
    """A change to `train`, unless a second run shows that it does not help."""
    if results.data.cells * results.training.hyper.epochs > _MOST_RERUN_WORK:
        yield f"{cause} Adding `{typed}` usually helps."
        return
    with suppress(SpecError):
        other = train_on(results.spec.with_train(**changes).replace(arithmetic=None), results.data)
        now, then = ((run.test or run.rows).score for run in (results, other))
        if now.accuracy is not None and then.accuracy is not None:
            name, helps = "accuracy", then.accuracy > now.accuracy
            old, new = percent(now.accuracy), percent(then.accuracy)
        else:
            name, helps = "mean squared error", (then.mse or 0) < (now.mse or 0)
            old, new = show(now.mse or 0), show(then.mse or 0)
        if helps and old != new:  # as printed: the second run may be in floats, or the gain slight
            yield f"{cause} Adding `{typed}` takes the {name} from {old} to {new}."
