"""A learning rule, and those that descend no loss. Each is w ← w + rate · δ · x."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from perceptron.language import tr, tr_later

DECISIONS = ("step", "sign", "argmax")
CURVES = ("identity", "relu", "sigmoid", "tanh")


def squared_error(y: Any, y_hat: Any, z: Any, maths: Any) -> Any:
    error = y - y_hat
    return error * error / 2


def signed(y: Any) -> Any:
    """A target as −1 or 1."""
    return 2 * (y > 0) - 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Rule:
    descends: ClassVar[bool] = False

    name: str  # as `train.rule` spells it
    title: str  # what a page calls it
    delta: Callable[..., Any]  # an output neuron's δ, from (y, y_hat)
    formula: str  # the same δ for the page to print, in Python's syntax
    where: str | None = None  # a comparison, such as "y * z <= 1", outside which δ is 0
    suits: tuple[str, ...] = DECISIONS
    """The activations that it can train. Where none is named, the first that fits the classes."""
    default_for: tuple[str, ...] = ()
    """The activations that it trains unasked. Where several entries could, the first does."""
    same_as: Mapping[str, str] = field(default_factory=dict)
    """For some activations, the rule that makes the same updates and takes over."""
    epochs: int = 100  # where no number is given
    learns_from_mistakes: bool = False  # a row that is right changes nothing
    signed_targets: bool = False  # y is read as −1 or 1, whatever the activation's own labels
    one_against_rest: bool = False  # under `argmax` too, each neuron is right or wrong by itself
    whole_delta: bool = True  # δ is always a small whole number, so fractions stay short

    # A rule that descends no loss is judged by the squared error of its decisions.
    loss: Callable[[Any, Any, Any, Any], Any] = squared_error
    loss_formula: str = "(y - y_hat) ** 2 / 2"
    loss_title: str = tr_later("half the squared error")
    loss_name: str | None = None

    rational: bool = True  # it has no exp, log or root, so it can be worked in fractions
    curvature: float | None = None
    """Where δ stays within ±1: the most that it changes as z does, which sets a stable rate."""
    margin: int | None = None
    """How far past the boundary a row must lie to have no loss. δ jumps there."""
    against_true_class: bool = False
    """Only the wrong classes have a loss, and their z is measured from the true class's."""

    @property
    def label(self) -> str:
        """In a menu or a key."""
        name = tr(self.loss_title if self.descends else self.title)
        return name[0].upper() + name[1:]

    @property
    def may_converge(self) -> bool:
        """Whether an epoch without a mistake leaves nothing more to learn."""
        return self.learns_from_mistakes

    @property
    def fits_numbers(self) -> bool:
        """Whether a target can be any number, and not only a class."""
        return "identity" in self.suits

    @property
    def normalises(self) -> bool:
        """Whether the outputs are a softmax. Its loss is then given log ŷ for z."""
        return "softmax" in self.suits


WITHOUT_A_LOSS = (
    Rule(
        name="perceptron",
        title=tr_later("The perceptron rule"),
        delta=lambda y, y_hat: y - y_hat,
        formula="y - y_hat",
        default_for=DECISIONS,
        same_as={"identity": "delta"},
        learns_from_mistakes=True,
    ),
    Rule(
        name="signed",
        title=tr_later("The perceptron rule, with signed targets"),
        delta=lambda y, y_hat: y,
        formula="y",
        learns_from_mistakes=True,
        signed_targets=True,
        one_against_rest=True,
    ),
    Rule(
        name="hebb",
        title=tr_later("Hebb's rule"),
        delta=lambda y, y_hat: y,
        formula="y",
        epochs=1,
        signed_targets=True,
        one_against_rest=True,
    ),
)
