"""The losses. A new one is one more entry."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from perceptron.engine.rules.rule import CURVES, DECISIONS, Rule, squared_error
from perceptron.language import tr_later


@dataclass(frozen=True, eq=False, kw_only=True)
class Loss(Rule):
    """Gradient descent on a loss, which for a row is the sum of one term for each output neuron.

    In its functions, z is measured from any threshold. Where the activation is a decision, which
    has no slope, y_hat is z too. `maths` has NumPy's exp, log, log1p, sqrt, tanh and maximum.
    """

    descends: ClassVar[bool] = True

    loss_name: str = field()  # as `train.loss` spells it
    loss_title: str = field()  # what a sentence calls it
    loss: Callable[[Any, Any, Any, Any], Any] = field()
    """One neuron's term, from (y, y_hat, z, maths)."""
    loss_formula: str = field()
    delta: Callable[[Any, Any, Any, Any, Any], Any]
    """−∂loss/∂z, from (y, y_hat, z, slope, maths), where the slope is the activation's."""
    suits: tuple[str, ...] = field()
    refusal: str  # why it suits no other `{activation}`; it follows "The loss"
    rational: bool = field()

    name: str = "delta"
    title: str = tr_later("Gradient descent")
    whole_delta: bool = False


def _cross_entropy(y: Any, y_hat: Any, z: Any, maths: Any) -> Any:
    """Worked from z as a softplus, since a ŷ that rounds to 0 or 1 has no logarithm."""
    return maths.maximum(z, 0) - y * z + maths.log1p(maths.exp(-abs(z)))


WITH_A_LOSS = (
    Loss(
        loss_name="squared",
        loss_title=tr_later("half the squared error"),
        title=tr_later("The delta rule"),
        loss=squared_error,
        loss_formula="(y - y_hat) ** 2 / 2",
        delta=lambda y, y_hat, z, slope, maths: (y - y_hat) * slope,
        formula="(y - y_hat) * slope",
        suits=DECISIONS + CURVES,
        default_for=DECISIONS + CURVES,
        refusal="judges each output by itself, and those of `{activation}` depend on each other",
        rational=True,
    ),
    Loss(
        loss_name="cross-entropy",
        loss_title=tr_later("the cross-entropy"),
        title=tr_later("Logistic regression"),
        loss=_cross_entropy,
        loss_formula="-(y * log(y_hat)) - (1 - y) * log(1 - y_hat)",
        delta=lambda y, y_hat, z, slope, maths: y - y_hat,
        formula="y - y_hat",
        suits=("sigmoid",),
        refusal="judges probabilities, and `{activation}` gives none",
        rational=False,
        curvature=1 / 4,
    ),
    Loss(
        loss_name="cross-entropy",
        loss_title=tr_later("the cross-entropy"),
        title=tr_later("Softmax regression"),
        loss=lambda y, y_hat, z, maths: -y * z,
        loss_formula="-(y * log(y_hat))",
        delta=lambda y, y_hat, z, slope, maths: y - y_hat,
        formula="y - y_hat",
        suits=("softmax",),
        default_for=("softmax",),
        refusal="judges probabilities, and `{activation}` gives none",
        rational=False,
        curvature=1 / 2,
    ),
    Loss(
        loss_name="hinge",
        loss_title=tr_later("the hinge loss"),
        title=tr_later("Descent on the hinge loss"),
        loss=lambda y, y_hat, z, maths: maths.maximum(1 - y * z, 0),
        loss_formula="max(0, 1 - y * z)",
        delta=lambda y, y_hat, z, slope, maths: y * (y * z <= 1),
        formula="y",
        where="y * z <= 1",
        suits=("sign", "step", "argmax"),
        refusal="judges decisions by their margin, and `{activation}` makes none",
        rational=True,
        curvature=1,
        margin=1,
        signed_targets=True,
        one_against_rest=True,
        whole_delta=True,
    ),
    Loss(
        loss_name="multiclass-hinge",
        loss_title=tr_later("the multiclass hinge loss"),
        loss=lambda y, y_hat, z, maths: maths.maximum(z + 1, 0),
        loss_formula="max(0, z + 1)",
        delta=lambda y, y_hat, z, slope, maths: (y - 1) * (z + 1 > 0),
        formula="-1",
        where="z + 1 > 0",
        suits=("argmax",),
        refusal="compares the sums of all the classes, and `{activation}` does not",
        rational=True,
        curvature=2,
        margin=1,
        against_true_class=True,
        whole_delta=True,
    ),
)
