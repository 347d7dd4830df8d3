"""The results by name: one tree serves `expect`, `{{ path }}`, `--json` and Python."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.gradient import deltas_of, gradient_from
from perceptron.engine.model import UNDECIDED, Layer, Network, product_in_order
from perceptron.engine.trace import Step
from perceptron.experiment.analysis.metrics import baseline, class_counts, midpoint
from perceptron.experiment.learning.task import Rows
from perceptron.experiment.paths.formulas import Saturated, Tree, grown, norm, with_values
from perceptron.experiment.privacy.withheld import Blank, if_published
from perceptron.experiment.results import Case, Results, Runs, Trained, has_data, is_trained
from perceptron.experiment.rounding_noise import shows_paper_values

ON_REQUEST = ("gradient", "losses", "progression")  # no build works these out unless its page asks

_MOST_OUTPUTS, _MOST_LOSSES = 1000, 10_000
_SCORED, _SPREAD = {"score", "test"}, ("values", "mean", "sd", "min", "max")
_NOISE = 1e-13  # as a share of the terms that were added
_MOST_IN_ORDER = 2_000  # rows; to add more of them left to right is slow
_UNSEEN = 1e-12  # a float this near to 1 prints as 1


def tree(results: Results, *, as_gradient: bool = False, for_prose: bool = False) -> Tree:
    """What a page quotes must agree with the worked lines beside it, and so must its `values`.

    There δ has the other sign `as_gradient`, and `for_prose` an output may be `Saturated`.
    """
    output = partial(_output, results.network) if for_prose else _per_neuron
    if results.spec.is_bare:
        return with_values({"inputs": []}, results.spec.values)
    branches: Tree = {
        "arithmetic": results.arithmetic,
        "inputs": [feature.name for feature in results.features],
        "classes": list(results.typed_classes),
        "model": cache(lambda: _model(results, results.network)),
        "cases": cache(lambda: {n: _case(c, results, output) for n, c in results.cases.items()}),
    }
    if results.feature_space:
        branches["features"] = [feature.name for feature in results.feature_space.features]
    if has_data(results):
        names = results.typed_classes
        branches["data"] = {
            "rows": results.statistics.count,
            "dropped": sum(reason.count for reason in results.data.left_out),
            "counts": lambda: dict(zip(names, class_counts(results).values(), strict=True)),
        }
        branches["outputs"] = cache(partial(_outputs, results.network, results.data.X, output))
        branches["score"] = _score(results, results.rows)
        if len(results.classes) == 2:
            branches["geometry"] = cache(lambda: _geometry(results))
        if not results.classes and results.network.outputs == 1:
            branches["least_squares"] = cache(lambda: _least_squares(results))
    if results.test:
        branches["test"] = _score(results, results.test)
    if is_trained(results):
        branches["start"] = cache(lambda: _model(results, results.start))
        branches["train"] = _train(results, output, -1 if as_gradient else 1)
    if runs := results.runs:
        branches["runs"] = cache(lambda: _runs(runs(), by_seed=not results.private))
    if folds := results.folds:
        branches["folds"] = cache(lambda: {k: _of(v, *_SPREAD) for k, v in folds().spreads.items()})
    if results.compare:
        same = partial(tree, as_gradient=as_gradient, for_prose=for_prose)
        branches["compare"] = {name: same(other) for name, other in results.compare.items()}
    return with_values(branches, results.spec.values)


def printed_tree(results: Results) -> Tree:
    """Every result, but only the first of many losses, or of a large model's steps."""

    def cut(branch: Tree, name: str, most: int) -> Tree:
        return branch | {name: branch[name]()[:most]} if name in branch else branch

    def shortened(whole: Tree, run: Results) -> Tree:
        own = {part: cut(whole[part], "losses", _MOST_LOSSES) for part in whole.keys() & _SCORED}
        if run.training:  # each step has every weight two or three times over
            most = run.most_steps // (2 + run.training.learning_rule.descends)
            own["train"] = cut(cut(whole["train"], "steps", most), "progression", most)
        if run.compare:
            own["compare"] = {n: shortened(whole["compare"][n], r) for n, r in run.compare.items()}
        return whole | own

    return dict(grown(shortened(tree(results), results)))


def json_number(number: Any) -> int | float:
    value = float(number)
    is_whole = value.is_integer() and abs(value) < 2**53 and number == int(value)
    return int(value) if is_whole else value


def _model(results: Results, network: Network) -> Tree:
    model: Tree = _weights_branch(network) | {"threshold": network.threshold}
    for branch, layer in zip(model.get("hidden", ()), network.hidden, strict=False):
        branch |= {} if layer.threshold is None else {"threshold": layer.threshold.tolist()}
    if is_trained(results) and results.training.learning_rule.descends:
        model["gradient"] = cache(partial(_over_rows, results, network))
    return model | _known(parameters=network.parameters, midpoint=midpoint(network))


def _gradient(results: Results, found: Network) -> Tree:
    """In the data's own units, though training may have seen others. It may have overflowed."""
    found = results.scaling.unscaled_gradient(found) if results.scaling else found
    return _weights_branch(found) if found.finite else {}


def _score(results: Results, rows: Rows) -> Tree:
    losses = rows.score.losses
    each = {} if losses is None else {"losses": cache(lambda: losses.tolist())}
    return score_branch(results, rows) | each


def _train(results: Trained, output: Callable[[Array], Any], sign: int) -> Tree:
    training = results.training

    def branch(step: Step) -> Tree:
        top = step.passes[-1]
        again = step.after.work(step.x)[-1] if step.updated else top
        gradient = cache(partial(_of_a_step, results, step))
        return _known(
            **_of(step, "epoch", "rate"),
            z_after=_per_neuron(again.z),
            z=_per_neuron(top.z),
            output=output(top.output),
            delta=_per_neuron(sign * step.deltas[-1] + 0),  # never −0
            **_weights_branch(step.after),
            gradient=gradient if training.learning_rule.descends else None,
        )

    def weights(step: Step) -> Any:
        return _per_neuron(results.whole(step.after).top.weights)

    return _known(
        **_of(training, "rule", "rate", "outcome", "epochs", "updates", "kept_epoch"),
        mistakes=np.asarray(training.mistakes).tolist(),
        loss=np.asarray(training.loss).tolist(),
        row_mistakes=if_published(lambda: training.row_mistakes.tolist() or None),
        test_wrong=list(training.test_wrong) or None,
        test_loss=list(training.test_loss) or None,
        steps=cache(lambda: [cache(partial(branch, step)) for step in training.steps]),
        progression=cache(lambda: [partial(weights, step) for step in training.recorded_updates]),
    )


def _case(case: Case, results: Results, output: Callable[[Array], Any]) -> Tree:
    *hidden, top = case.passes
    values = {"inputs": case.x.tolist(), "z": _per_neuron(top.z), "output": output(top.output)}
    values |= _known(hidden=[done.output.tolist() for done in hidden] or None)
    network = results.network
    has_line = network.single and network.activation.labels and not results.spec.model.kernel
    if has_line and (length := norm(network.top.weights[0].tolist())):
        distance = (top.z.item() - network.threshold) / length
        values |= {"distance": distance} if abs(distance) < 1e308 else {}
    if results.feature_space:
        values["features"] = case.passes[0].x.tolist()
    if case.verdict is not None:
        is_decided = case.verdict != UNDECIDED
        values["class"] = results.typed_classes[case.verdict] if is_decided else "undecided"
    return values


def _outputs(network: Network, X: Array, output: Callable[[Array], Any]) -> list[Any]:
    top = network.forward(X[:_MOST_OUTPUTS].astype(network.top.weights.dtype))[-1]
    return list(map(output, top.output))


def _output(network: Network, values: Array) -> Any:
    limits = () if network.activation.rational else network.activation.labels or (0, 1)
    marked = [
        Saturated(y) if any(abs(y - limit) <= _UNSEEN * abs(limit) for limit in limits) else y
        for y in values.tolist()
    ]
    return _per_neuron(np.array(marked, object))


def _runs(runs: Runs, *, by_seed: bool) -> Tree:
    branches, names = Tree(), _SPREAD if by_seed else _SPREAD[1:]
    for path, spread in runs.spreads.items():
        part, _, name = path.partition(".")
        branches.setdefault(part, {})[name] = partial(_of, spread, *names)
    return branches


def _of(source: object, *names: str) -> Tree:
    """Those of these attributes that it has, and that are published."""
    return _known(**{name: if_published(partial(getattr, source, name)) for name in names})


def _geometry(results: Results) -> Tree:
    if (found := results.geometry) is None:
        return {}
    it = found.widest_margin
    widest = it and {"weights": it.weights.tolist(), "bias": it.bias, "distance": it.distance}
    return _of(found, "separable", "margin", "radius", "mistake_bound") | _known(widest=widest)


def _least_squares(results: Results) -> Tree:
    if (best := results.least_squares) is None:
        return {}
    weights = if_published(lambda: _weights_branch(best.network)) or {}
    return weights | _of(best, "mse", "test_mse")


def _per_neuron(values: Array) -> Any:
    """One neuron's value stands alone, and several make a list."""
    return values.tolist()[0] if len(values) == 1 else values.tolist()


def _known(**values: Any) -> Tree:
    return {name: each for name, each in values.items() if not isinstance(each, Blank | None)}


def _weights_branch(network: Network) -> Tree:
    def bias(layer: Layer) -> Array:
        return np.zeros(len(layer.weights), dtype=int) if layer.bias is None else layer.bias

    hidden = [{"weights": it.weights.tolist(), "bias": bias(it).tolist()} for it in network.hidden]
    top = {"weights": _per_neuron(network.top.weights), "bias": _per_neuron(bias(network.top))}
    threshold = network.threshold if network.learns_threshold else None
    return top | _known(hidden=hidden or None, threshold=threshold)


def score_branch(results: Results, rows: Rows) -> Tree:
    score, guess = rows.score, baseline(results, rows)
    return _known(
        total=score.total,
        correct=score.correct,
        wrong=None if score.correct is None else score.total - score.correct,
        accuracy=score.accuracy,
        baseline=guess and guess[1],
        mse=score.mse,
        loss=score.loss,
        objective=None if rows is results.test else score.objective,
    )


@np.errstate(all="ignore")
def _over_rows(results: Trained, network: Network) -> Tree:
    """The objective's gradient."""
    X, targets = results.rows.X, results.rows.targets
    X = network.feature_map(X) if network.feature_map else X
    network, scaling = replace(network, feature_map=None), results.scaling
    if scaling:
        network, X = scaling.scaled(network), scaling.apply(X)
    product = product_in_order if len(X) <= _MOST_IN_ORDER or network.exact else np.matmul
    hyper, passes = results.training.hyper, network.forward(X, product)
    deltas = deltas_of(network, passes, targets, hyper.rule, product)
    found = gradient_from(network, [done.x for done in passes], deltas, hyper, product)
    if shows_paper_values(results):  # where the terms cancel, as at a minimum, it is 0
        terms = [-abs(each) for each in deltas]
        terms[-1] -= abs(targets) * (network.top.activation == "identity")
        sizes = gradient_from(network, [abs(done.x) for done in passes], terms, hyper, product)
        found = found.map(lambda g, size: np.where(abs(g) < _NOISE * abs(size), 0.0, g), sizes)
    return _gradient(results, found)


@np.errstate(all="ignore")
def _of_a_step(results: Trained, step: Step) -> Tree:
    """The same for that row's loss, and any penalty."""
    inputs = [done.x[np.newaxis] for done in step.passes]
    deltas = [delta[np.newaxis] for delta in step.deltas]
    return _gradient(results, gradient_from(step.before, inputs, deltas, results.training.hyper))
