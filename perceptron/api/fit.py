"""`perceptron.fit`: the engine on arrays, with a spec's `model` and `train` keys as keywords.

The faults in X and y use the phrases that scikit-learn's `check_estimator` looks for.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache, partial
from itertools import count
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from perceptron import limits
from perceptron.cores import meanwhile
from perceptron.engine import fast
from perceptron.engine.arrays import Array, finite
from perceptron.engine.model import ACTIVATIONS, UNDECIDED
from perceptron.engine.trace import History
from perceptron.experiment.analysis.metrics import gives_probabilities
from perceptron.experiment.learning.start import build, mapped, parse_features
from perceptron.experiment.learning.task import Target, folds, split, task_of
from perceptron.experiment.learning.training import learn
from perceptron.faults import counted, quoted, suggestion
from perceptron.read.data.target import is_measurement
from perceptron.read.spec.model import Features, Model
from perceptron.read.spec.section import causes
from perceptron.read.spec.train import Train

_MODEL_KEYS = tuple(Model.model_fields)
OPTIONS = (*_MODEL_KEYS, *Train.model_fields, "features")

_calls = count()


def _is_habit() -> bool | None:
    """One small job is not worth loading numba for, but whoever asks twice will ask many times."""
    return True if next(_calls) else None


@dataclass(frozen=True, eq=False)
class Fitted(History):
    """A trained model, in the data's own units."""

    classes: Array | None  # the labels of y, sorted; None where it predicts numbers or patterns
    inputs: tuple[Any, ...] | None  # the names of a data frame's columns
    rate: float
    held_out: Array = field(repr=False)  # the rows that `test` kept out of training
    runs: tuple["Fitted", ...] = field(default=(), repr=False)  # one for each seed
    folds: tuple["Fitted", ...] = field(default=(), repr=False)  # each with its fold held out

    @property
    def weights(self) -> Array:
        """One for each input, or a row of them for each of several output neurons."""
        weights = self.network.top.weights
        return weights[0] if self.network.outputs == 1 else weights

    @property
    def bias(self) -> Any:
        """A number, or one for each of several output neurons. Without a bias it is 0."""
        bias = self.network.top.bias
        bias = np.zeros(self.network.outputs) if bias is None else bias
        return float(bias[0]) if self.network.outputs == 1 else bias

    @property
    def threshold(self) -> float:
        return float(self.network.threshold)

    def predict(self, X: Any) -> Array:
        """Each row's label as y had it, or its numbers. Inside a `band` the label is None."""
        if (classes := self.classes) is None:
            output = self._outputs(X)
            return output[:, 0] if self.network.outputs == 1 else output
        if self.network.band is None:
            return self._forward(X, lambda z: classes.take(self.network.classify(z)))
        predicted = self._forward(X, self.network.classify)
        if (predicted == UNDECIDED).any():
            return np.array([*classes.tolist(), None], dtype=object).take(predicted)
        return classes.take(predicted)

    def predict_proba(self, X: Any) -> Array:
        """Each row's probability of each of the `classes`."""
        if self.classes is None or not gives_probabilities(self.network):
            fix = 'Fit labels with loss="cross-entropy".'
            raise ValueError(f"This model has no probabilities. {fix}")
        output = self._outputs(X)
        if self.network.outputs > 1:
            return output
        low = (self.network.activation.labels or (0, 1))[0]
        return np.asarray(np.hstack([1 - output, output - low]) / (1 - low))

    def decision_function(self, X: Any) -> Array:
        """Each row's z − threshold, or one for each of several output neurons."""
        net = self._forward(X, lambda z: z - self.threshold)
        return net[:, 0] if self.network.outputs == 1 else net

    def _outputs(self, X: Any) -> Array:
        return self._forward(X, partial(self.network.activate, self.network.top))

    def _forward(self, X: Any, finish: Callable[[Array], Array]) -> Array:
        if self.inputs and (names := column_names(X)) and names != self.inputs:
            for name in self.inputs:
                if name not in names:
                    raise ValueError(f"X has no column {quoted(name)}. {suggestion(name, names)}")
            X = X[list(self.inputs)]
        X = matrix(X)
        if X.shape[1] != self.network.inputs:
            columns = counted(X.shape[1], "column")
            raise ValueError(f"X has {columns}, but the model learnt from {self.network.inputs}.")
        if self.network.feature_map:  # otherwise a gap shows in z, which is less to look through
            all_finite(X, "X")

        def checked(z: Array) -> Array:
            if not finite(z):
                all_finite(X, "X")
                raise ValueError("The sums grow past 1e308, which no float holds. Scale X down.")
            return finish(z)

        return fast.forward(self.network, X, checked, _is_habit())


def fit(X: Any, y: Any, **options: Any) -> Fitted:
    """Train in floats on the rows of X: lists, an array or a data frame.

    >>> fit([[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "no", "no", "yes"]).weights
    array([2., 1.])

    y holds two labels or more, or with `activation="identity"` the numbers to predict.
    """
    check_names(options)
    model, train, features = _read(options)
    inputs, X = column_names(X), matrix(X)
    # Looking for gaps takes as long as an epoch or two, so a brief fit does not wait for it.
    is_brief = train.epochs * train.runs <= 20 and not (model.hidden or train.folds)
    with meanwhile(partial(all_finite, X, "X"), side_by_side=is_brief and X.size > 5_000_000):
        return _fit(X, y, inputs, features, model, train)


def _fit(
    X: Array, y: Any, inputs: tuple[Any, ...] | None, features: Any, model: Model, train: Train
) -> Fitted:
    if features is not None and model.kernel:
        raise ValueError("A `kernel` stands for features of its own. Remove it, or `features`.")
    target, classes = target_of(y, len(X), model.activation)
    task = task_of(model, target, train)
    names = list(map(str, inputs)) if inputs else _numbered(X.shape[1])
    formulas = None if features is None else parse_features(features, names)
    if formulas:
        X, names = mapped(formulas, X, lambda row: f"X[{row}]"), list(formulas.names)

    def trained(train: Train, index: Array | slice, held_out: Array | None) -> Fitted:
        start = build(model, task, names, train.seed, exact=False)
        job = partial(learn, model, train, task, start, X, index, held_out=held_out)
        training = job(traced=False, compiled=_is_habit(), any_order=True).training
        if not training.network.finite:
            raise ValueError("The weights grew past 1e308, which no float holds. Scale X down.")
        history = {each.name: getattr(training, each.name) for each in fields(History)}
        if formulas:
            history["network"] = replace(training.network, feature_map=formulas)
        return Fitted(
            **history,
            classes=classes if task.classes else None,
            inputs=inputs,
            rate=float(training.rate),
            held_out=np.arange(0) if held_out is None else held_out,
        )

    rows, held_out = split(task, train)
    first = trained(train, rows, held_out)
    if train.runs > 1:
        later = (train.replace(seed=train.seed + n) for n in range(1, train.runs))
        others = [trained(each, *split(task, each)) for each in later]
        first = replace(first, runs=(first, *others))
    if train.folds:
        index = np.arange(len(X))[rows]
        if train.folds > len(index):
            raise ValueError(f"{counted(len(index), 'training row')} cannot make so many `folds`.")
        fold_of = folds(task.strata[index], train.folds, train.seed)
        parts = (fold_of == fold for fold in range(train.folds))
        first = replace(first, folds=tuple(trained(train, index[~p], index[p]) for p in parts))
    return first


@lru_cache(maxsize=1)
def _numbered(inputs: int) -> Sequence[str]:
    return [f"x{j + 1}" for j in range(inputs)]


def check_names(options: Iterable[str]) -> None:
    for name in options:
        if name not in OPTIONS:
            raise ValueError(f"Unknown option {quoted(name)}. {suggestion(name, OPTIONS)}")


def _read(options: dict[str, Any]) -> tuple[Model, Train, Features | None]:
    train = _plain(options)
    features = train.pop("features", None)
    model = {name: train.pop(name) for name in options if name in _MODEL_KEYS}
    if "bias" in model and model["bias"] is None:
        model["bias"] = "none"
    try:
        if features is not None:
            features = TypeAdapter(Features).validate_python(features)
        return Model.model_validate(model), Train.model_validate(train), features
    except ValidationError as error:
        raise ValueError(" ".join(cause for _, cause in causes(error))) from None


def _plain(value: Any) -> Any:
    """Arrays as lists, wherever in a value they are."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


class NotNumbers(TypeError, ValueError):
    """Both, since `fit` promises a ValueError and scikit-learn expects a TypeError."""


def column_names(X: Any) -> tuple[Any, ...] | None:
    if not hasattr(X, "columns"):
        return None
    return tuple(X.columns.tolist() if hasattr(X.columns, "tolist") else X.columns)


def matrix(X: Any) -> Array:
    """X as C-ordered floats. One that already is so is not copied."""
    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix. Pass X.toarray().")
    values = _array(X, "X")
    if values.ndim != 2:
        fix = "Reshape your data: write one input as [[1], [2]], and one row as [[1, 2]]."
        raise ValueError(f"X must be rows of inputs, but its shape is {values.shape}. {fix}")
    if not values.size:
        none = f"0 {'feature' if len(values) else 'sample'}(s) (shape={values.shape})"
        raise ValueError(f"X is empty: it has {none} while a minimum of 1 is required.")
    return _floats(values, "X")


def target_of(y: Any, rows: int, activation: str | None) -> tuple[Target, Array | None]:
    """How y can be read, and its labels in order if it can be classes."""
    given, y = y, _array(y, "y")
    if y.dtype.kind == "U" and isinstance(given, list | tuple) and (y == "nan").any():
        y = np.array(given, dtype=object)  # among texts, NumPy spells a NaN out
    if y.ndim not in (1, 2) or not y.size:
        wanted = "y should be a 1d array, with one target for each row"
        raise ValueError(f"{wanted}, but its shape is {y.shape}.")
    if len(y) != rows:
        raise ValueError(f"X has {counted(rows, 'row')}, but y has {len(y):,}.")
    kind = ACTIVATIONS[activation] if activation else None
    y, are_numbers = y.reshape(rows, -1), y.size > rows or (kind and kind.labels is None)
    values = all_finite(_floats(y, "y"), "y") if are_numbers or y.dtype.kind == "f" else None
    if are_numbers:
        return Target((), None, values), None

    classes, labels = _distinct(y.ravel())
    if len(classes) == 1:
        raise ValueError(f"y has only one class, {classes[0]}. It needs two labels or more.")
    if values is not None and len(classes) > 2 and (classes % 1).any():
        are_labels = len(classes) < rows and not is_measurement(classes, rows)
        if not are_labels or (kind and not (kind.decides or kind.normalises)):
            return Target((), None, values), None
    if excess := limits.CLASSES.excess(len(classes)):
        raise ValueError(f"{excess} To predict a number, use perceptron.Regressor.")
    return Target(tuple(map(str, classes.tolist())), labels, values), classes


def _array(given: Any, name: str) -> Array:
    try:
        return np.asarray(given.to_numpy() if hasattr(given, "to_numpy") else given)
    except ValueError:
        raise ValueError(f"The rows of {name} are not all of one length.") from None


def _floats(values: Array, name: str) -> Array:
    try:
        if values.dtype.kind == "c":
            raise TypeError("Complex data not supported")
        if values.dtype.kind in "mM":
            raise TypeError(f"its type is {values.dtype}")
        return np.ascontiguousarray(values, dtype=float)
    except (TypeError, ValueError, OverflowError) as error:
        raise NotNumbers(f"{name} must hold only numbers, with none missing: {error}.") from None


def all_finite(values: Array, name: str) -> Array:
    # One quick pass clears nearly all data: a sum is finite only if all of its terms are.
    if not np.isfinite(np.einsum("ij->", values)) and not (good := np.isfinite(values)).all():
        row, column = np.unravel_index(good.argmin(), good.shape)
        what = "NaN" if np.isnan(values[row, column]) else "infinite"
        place = f"{row}, {column}" if name == "X" or values.shape[1] > 1 else row
        raise ValueError(f"{name}[{place}] is {what}. Drop that row, or fill the value in.")
    return values


def _distinct(y: Array) -> tuple[Array, Array]:
    """The labels in order, and each row's index among them. Sorting all of y would be slow."""
    if y.dtype == object:
        with suppress(TypeError):
            classes = np.array(sorted(set(y.tolist())), dtype=object)
            if not any(label is None or label != label for label in classes):
                index = {label: k for k, label in enumerate(classes)}
                return classes, np.fromiter(map(index.__getitem__, y.tolist()), np.int64, len(y))
        raise ValueError("y has missing labels (None or NaN), or mixes kinds of label.")
    if y.dtype.kind in "biuf":
        low, high = y.min(), y.max()
        is_high = y == high
        if low != high and (is_high | (y == low)).all():
            return np.array([low, high]), is_high.astype(np.int64)
    classes = np.unique(y)
    return classes, np.searchsorted(classes, y)
