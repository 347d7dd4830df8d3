"""`fit` as scikit-learn's estimators. Nothing here imports scikit-learn until it asks for tags."""

import sys
import warnings
from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any, ClassVar, Self

import numpy as np

from perceptron.api.fit import OPTIONS, Fitted, check_names, fit, matrix, target_of
from perceptron.engine.arrays import Array
from perceptron.experiment.analysis.metrics import gives_probabilities
from perceptron.faults import counted


def _sklearn_class(name: str, otherwise: type[Any]) -> type[Any]:
    """Whoever could catch one of scikit-learn's exceptions has imported it."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, otherwise)


class Estimator:
    """Its parameters are the keywords of `fit`. Once fitted, `model_` is what that returned."""

    _defaults: ClassVar[dict[str, Any]] = {}
    model_: Fitted

    def __init__(self, **options: Any) -> None:
        self.set_params(**options)

    # scikit-learn, `help` and editors read the parameters from the signature.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter("self", Parameter.POSITIONAL_OR_KEYWORD)]
        + [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in OPTIONS]
    )

    def __repr__(self) -> str:
        given = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({given})"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Only those that were given, since some defaults depend on the data."""
        return {name: value for name, value in vars(self).items() if name in OPTIONS}

    def set_params(self, **options: Any) -> Self:
        check_names(options)
        vars(self).update(options)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        model = fit(X, y, **self._defaults | self.get_params())
        self._check(model.classes)
        self.model_, self.n_features_in_, self.n_iter_ = model, model.network.inputs, model.epochs
        return self

    def predict(self, X: Any) -> Array:
        return self._model_for(X).predict(X)

    @property
    def feature_names_in_(self) -> Array:
        if not (names := self.model_.inputs) or not all(isinstance(name, str) for name in names):
            raise AttributeError("The columns of X had no names.")
        return np.array(names, dtype=object)

    @property
    def coef_(self) -> Array:
        return self._linear.weights

    @property
    def intercept_(self) -> Array:
        """With `coef_`, it gives X @ coef_.T + intercept_ = z − threshold."""
        model = self._linear
        return np.atleast_1d(model.bias * model.network.bias_input - model.threshold)

    @property
    def _linear(self) -> Fitted:
        if not self.model_.network.linear:
            raise AttributeError("Hidden layers, features or a kernel leave no weight per column.")
        return self.model_

    def _model_for(self, X: Any) -> Fitted:
        """With the faults that scikit-learn expects, in its words."""
        name, shape = type(self).__name__, list(getattr(X, "shape", ()))
        if not hasattr(self, "model_"):
            kind = _sklearn_class("NotFittedError", ValueError)
            raise kind(f"This {name} is not fitted yet. Call `fit` first.")
        if len(shape) == 2 and shape[1] != self.n_features_in_ and not self.model_.inputs:
            expected = f"{name} is expecting {self.n_features_in_} features as input"
            raise ValueError(f"X has {shape[1]} features, but {expected}.")
        return self.model_

    def _check(self, classes: Array | None) -> None:
        """Refuse a target of the other kind."""
        if classes is None and isinstance(self, Classifier):
            cause = "A Classifier needs one label for each row, but y was read as continuous."
            raise ValueError(f"{cause} To predict numbers, use perceptron.Regressor.")
        if classes is not None and isinstance(self, Regressor):
            cause = "With this `activation`, y was read as classes."
            raise ValueError(f"{cause} Remove it, or use perceptron.Classifier.")

    def _beside_predictions(self, X: Any, y: Any) -> tuple[Array, Array]:
        """Both as columns."""
        predicted, y = (it.reshape(len(it), -1) for it in (self.predict(X), np.asarray(y)))
        if y.shape != predicted.shape:
            raise ValueError(f"X has {counted(len(predicted), 'row')}, but y's shape is {y.shape}.")
        return predicted, y


class Classifier(Estimator):
    _estimator_type = "classifier"  # where scikit-learn looks before version 1.6

    def fit(self, X: Any, y: Any) -> Self:
        self._check(target_of(y, len(matrix(X)), None)[1])  # before `fit` gives other advice
        if np.asarray(y).ndim == 2:
            text = "A column-vector y was passed when a 1d array was expected. Pass y.ravel()."
            warnings.warn(text, _sklearn_class("DataConversionWarning", UserWarning), stacklevel=2)
        return super().fit(X, y)

    @property
    def classes_(self) -> Array:
        return np.asarray(self.model_.classes)

    @property
    def coef_(self) -> Array:
        return np.atleast_2d(super().coef_)

    @property
    def predict_proba(self) -> Callable[[Any], Array]:
        """scikit-learn tells whether a model has probabilities by whether it has this."""
        if hasattr(self, "model_"):
            has_them = gives_probabilities(self.model_.network)
        else:
            asked = self.get_params()
            has_them = asked.get("loss") == "cross-entropy"
            has_them |= asked.get("activation") in ("sigmoid", "tanh", "softmax")
        if not has_them:
            raise AttributeError('This model has no probabilities. Pass loss="cross-entropy".')
        return self._predict_proba

    def _predict_proba(self, X: Any) -> Array:
        return self._model_for(X).predict_proba(X)

    _predict_proba.__name__ = "predict_proba"  # scikit-learn's scorers go by the name

    def decision_function(self, X: Any) -> Array:
        return self._model_for(X).decision_function(X)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of rows that are right."""
        predicted, y = self._beside_predictions(X, y)
        return float(np.average((predicted == y)[:, 0], weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils  # type: ignore[import-untyped]

        targets = utils.TargetTags(required=True)
        return utils.Tags("classifier", targets, classifier_tags=utils.ClassifierTags())


class Regressor(Estimator):
    _estimator_type = "regressor"
    _defaults: ClassVar[dict[str, Any]] = {"activation": "identity"}

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², averaged over the outputs. For a constant y it is 1 if that is met, and else 0."""
        predicted, y = self._beside_predictions(X, y)
        error, spread = (
            np.average((y - guess) ** 2, axis=0, weights=sample_weight)
            for guess in (predicted, np.average(y, axis=0, weights=sample_weight))
        )
        scores = [1 - e / s if s else not e for e, s in zip(error, spread, strict=True)]
        return float(np.mean(scores))

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        targets = utils.TargetTags(required=True, multi_output=True)
        return utils.Tags("regressor", targets, regressor_tags=utils.RegressorTags())
