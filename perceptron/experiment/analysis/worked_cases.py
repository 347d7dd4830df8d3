"""A lesson's model, asked about other inputs than the spec's own cases."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np

from perceptron import limits
from perceptron.engine.arrays import Array, Number
from perceptron.engine.feature_map import Formulas
from perceptron.engine.model import Network
from perceptron.experiment.learning.start import mapped
from perceptron.experiment.results import Case, Results
from perceptron.experiment.rounding_noise import passes_on_paper, shows_paper_values
from perceptron.faults import Key, SpecError, quoted, suggestion


def named(names: Iterable[str], name: str, what: str, key: Key) -> int:
    """Where a name stands among the known ones, whatever its letter case."""
    known = list(names)
    folded = [each.casefold() for each in known]
    if name.casefold() not in folded:
        raise SpecError(key, f"There is no {what} {quoted(name)}. {suggestion(name, known)}")
    return folded.index(name.casefold())


def in_arithmetic(network: Network, numbers: Sequence[Number] | Array) -> Array:
    if not network.exact:
        return np.array(numbers, dtype=float)
    return np.array([Fraction(str(number)) for number in numbers], dtype=object)


def worked(results: Results, x: Array, network: Network | None = None) -> Case:
    return worked_rows(results, x[np.newaxis], network)[0]


def worked_rows(results: Results, X: Array, network: Network | None = None) -> list[Case]:
    network = network or results.network
    if isinstance(network.feature_map, Formulas):
        mapped(network.feature_map, X, lambda _: "an input that the page shows")
    every, cases = network.forward(X), []
    verdicts = network.classify(every[-1].z).tolist() if results.classes else [None] * len(X)
    for row, verdict in enumerate(verdicts):
        passes = [each.row(row) for each in every]
        passes = passes_on_paper(network, passes) if shows_paper_values(results) else passes
        cases.append(Case("", passes, verdict, raw=X[row]))
    return cases


def row_case(results: Results, row: int) -> Case:
    """A row of the data, counted from 0, worked through."""
    assert results.data
    return replace(worked(results, in_arithmetic(results.network, results.data.X[row])), row=row)


def example(results: Results) -> Case:
    """The first case; or else a row, held out if any is; or else an input that is made up."""
    if results.cases:
        return next(iter(results.cases.values()))
    if results.private:
        return _made_up(results)
    if rows := results.test or results.rows:
        telling = np.flatnonzero((rows.take(slice(50)) != 0).all(axis=1))  # zeros hide the weights
        return row_case(results, int(rows.index[telling[0] if len(telling) else 0]))
    x = [sum(feature.range) / 2 if feature.range else 1 for feature in results.features]
    return worked(results, in_arithmetic(results.network, x))


def _made_up(results: Results) -> Case:
    """In place of a private row: the rounded average of a class, the positive one of two.

    Each yes/no input takes its commoner value, and each column one category.
    """
    summary = results.statistics.inputs_by_class[-1 if len(results.classes) == 2 else 0]
    x, categories = summary.mean.copy(), dict[str, list[int]]()
    for index, feature in enumerate(results.features):
        if feature.group:
            categories.setdefault(feature.group, []).append(index)
        elif feature.binary:
            x[index] = round(x[index])
    for group in categories.values():
        x[group] = np.eye(len(group), dtype=int)[np.argmax(x[group])]
    return replace(worked(results, in_arithmetic(results.network, x)), average_of=summary.group)


def truth_table(results: Results, key: Key = ()) -> Array:
    limits.TRUTH_TABLE.check(2 ** min(len(results.features), 64), key)
    rows = product([0, 1], repeat=len(results.features))
    return np.array([in_arithmetic(results.network, row) for row in rows])


def all_binary(results: Results) -> bool:
    return all(feature.binary for feature in results.features)


def span(results: Results, index: int) -> tuple[float, float]:
    """The stretch of an input that is worth showing: its range, its data and its cases."""
    feature = results.features[index]
    values = [float(case.x[index]) for case in results.cases.values()]
    values += map(float, feature.range or ((0, 1) if feature.binary else ()))
    if results.private:
        values += results.private.bounds(index)
    elif results.data:
        values += [float(end[index]) for end in results.data.extremes]
    elif not feature.range and not feature.binary:
        # With nothing to go by, take in the origin and the place where the decision changes.
        turn = _nearest_turn(results.network)[index]
        values += [0, 2 * turn] if results.cases and results.classes else [0]
        if not results.cases or max(values) == min(values):
            reach = max(5, 1.5 * abs(turn))
            values += [turn - reach, turn + reach]
    low, high = min(values), max(values)
    return (low, high) if low < high else (low - max(1, abs(low)), high + max(1, abs(high)))


def _nearest_turn(network: Network) -> Array:
    network = network.in_floats()
    weights = network.top.weights[0]
    has_line = network.single and network.linear and network.top.activation != "identity"
    if not (has_line and weights @ weights):
        return np.zeros(network.inputs)
    at_origin = network.work(np.zeros(network.inputs))[-1].z[0] - network.threshold
    return np.asarray(-at_origin * weights / (weights @ weights))
