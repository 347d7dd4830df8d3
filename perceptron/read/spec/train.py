"""The `train` keys. Each setting is declared here, and menus, sliders and refusals read it."""

from fractions import Fraction
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from perceptron import limits
from perceptron.engine.rules import LOSSES, OPTIMIZER_TABLE, OPTIMIZERS, RULES, Rule, optimizer_for
from perceptron.faults import SpecError
from perceptron.language import tr_later
from perceptron.read.spec.formula import Calculated
from perceptron.read.spec.scalars import AnyCase, Flag, Number, Whole, as_word, at_most, none_for
from perceptron.read.spec.section import Section

if TYPE_CHECKING:
    RuleName = str
    LossName = str
    OptimizerName = str
else:
    RuleName, LossName, OptimizerName = Literal[*RULES], Literal[*LOSSES], Literal[*OPTIMIZERS]


def _decay(value: object) -> object:
    if not isinstance(value, str):
        return "none" if value is None else value
    return "".join(value.lower().split()).replace("√t", "sqrt(t)")


def _described(rule: Rule) -> str:
    if rule.descends:
        return f"`{rule.name}`: gradient descent on the `loss`."
    delta = rule.formula.replace("y_hat", "ŷ").replace("-", "−")
    when = "a mistake" if rule.learns_from_mistakes else "every row"
    return f"`{rule.name}`: δ = {delta} on {when}{', with y = ±1' * rule.signed_targets}."


class Setting(NamedTuple):
    """What menus, sliders and refusals need to know of a key under `train`."""

    title: str
    usual: str = ""  # the values to offer, with spaces between
    needs_loss: bool = False


_PENALTIES = "0 0.001 0.003 0.01 0.03 0.1 0.3 1"
_MOMENTA = "0 0.3 0.5 0.7 0.8 0.9 0.95"
_TOLERANCES = "0 0.0001 0.001 0.01 0.1"
_OPTIMIZER = Setting(tr_later("Optimizer"), " ".join(OPTIMIZERS), True)
_Size = Annotated[Whole | None, none_for("all", int)]


class Train(Section):
    """`train: {}` is the textbook rule, on the rows in the order given."""

    short_forms: ClassVar = [{"enum": [True, "yes"]}]

    rule: Annotated[RuleName, AnyCase] | None = Field(
        None,
        description=f"Each is w += rate · δ · x. {' '.join(map(_described, RULES.values()))} "
        "Omitted: `perceptron` for `step`, `sign` and `argmax` with no `loss` or hidden layer, "
        "else `delta`.",
    )
    loss: Annotated[LossName, AnyCase] | None = None
    """What is descended, so it implies `rule: delta`. Omitted: `squared`, or `cross-entropy` for
    `softmax`."""
    optimizer: Annotated[OptimizerName, AnyCase, _OPTIMIZER] = "sgd"
    """For `delta`: how a gradient becomes a change of the weights."""
    rate: Annotated[Calculated | None, Setting(tr_later("Rate"))] = None
    """The learning rate. Like `l1` and `l2`, it may be arithmetic, as in `2*0.01`. Omitted: 1, or
    for `delta` the optimizer's usual rate or else one that is stable."""
    decay: Annotated[Literal["none", "1/t", "1/sqrt(t)"], BeforeValidator(_decay)] = "none"
    """Multiplies the rate, where t counts rows or batches from 1."""
    l2: Annotated[Calculated, Setting(tr_later("L2 penalty"), _PENALTIES, True)] = Fraction(0)
    """For `delta`: λ in the penalty ½λΣw²."""
    l1: Annotated[Calculated, Setting(tr_later("L1 penalty"), _PENALTIES, True)] = Fraction(0)
    """For `delta`: λ in the penalty λΣ abs(w)."""
    momentum: Annotated[Number, Setting(tr_later("Momentum"), _MOMENTA, True)] = Fraction(0)
    """For `sgd`: μ in v ← μv + the step, then w ← w + v."""
    tolerance: Annotated[Number, Setting(tr_later("Tolerance"), _TOLERANCES, True)] = Fraction(0)
    """For `delta`: it has converged once an epoch moves all weights and biases together by less
    than this distance."""
    epochs: Annotated[Whole, at_most(limits.EPOCHS), Setting(tr_later("Epochs"))] = Field(100, ge=0)
    """The most passes through the rows; 1 for `hebb`. 0 scores the start."""
    stop: Annotated[Literal["converged", "never"], AnyCase] = "converged"
    """`converged` stops after the first epoch without a mistake, which is counted. `hebb` runs
    every epoch, and so does `delta` unless it has a `tolerance`."""
    learn_bias: Flag = True
    """Whether training moves the bias."""
    learn_threshold: Flag = False
    """Learns the threshold in place of a bias: θ ← θ − rate · δ."""
    batch: Annotated[_Size, Setting(tr_later("Batch size"), needs_loss=True)] = 1
    """For `delta`: rows for each update, or `all`. Gradients are averaged."""
    shuffle: Flag = False
    """Whether each epoch takes the rows in a new order."""
    order: list[Annotated[Whole, Field(ge=1)]] = Field([])
    """Each row's number, from 1, in the order presented. Omitted: as given."""
    pick: Annotated[Literal["next", "mistake"], AnyCase] = "next"
    """With `mistake`, each step takes a random row among those now wrong."""
    seed: Annotated[Whole, Setting(tr_later("Seed"), "0 1 2 3 4 5 6 7")] = Field(0, ge=0)
    """Fixes random starts, shuffles, picks, folds and the held-out rows."""
    keep: Annotated[Literal["last", "best", "average"], AnyCase] = "last"
    """Which weights become the model. `best` is the pocket: those with the fewest wrong rows, or
    for numbers the least error, at an epoch's end."""
    scale: Annotated[Literal["none", "minmax", "standard"], AnyCase] = "none"
    """Rescales the inputs for training, fitted on the training rows. Cases, figures and `model.*`
    stay in the data's own units. Given neither `scale` nor `rate`, `delta` standardises inputs on
    which no rate would do."""
    test: Number | None = None
    """The share of rows held out, such as 0.2."""
    runs: Annotated[Whole, at_most(limits.RUNS)] = Field(1, ge=1)
    """Repeats training with `seed`, `seed` + 1 and so on. Generated data moves its seed too. The
    page's other results are the first run's."""
    folds: Annotated[Whole, Field(ge=2), at_most(limits.FOLDS)] | None = None
    """Also cross-validates on the training rows, in this many parts. Each has the classes in the
    same shares."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {} if isinstance(value, str) and as_word(value) in ("yes", "true") else value

    def descent_only(self) -> list[str]:
        """The keys in use here that mean nothing without a loss."""
        return [
            key for key in DESCENT_ONLY if getattr(self, key) != Train.model_fields[key].default
        ]

    def unread_by_optimizer(self) -> list[str]:
        """The keys in use here that belong to other optimizers."""
        own = optimizer_for(self.optimizer, self).settings
        every = {key for each in OPTIMIZER_TABLE for key in each.settings}
        return [key for key in self.descent_only() if key in every and key not in own]

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        if self.rule and "epochs" not in self.model_fields_set:
            object.__setattr__(self, "epochs", RULES[self.rule].epochs)
        self.refuse_negative("l1", "l2", "tolerance")
        if self.tolerance and self.stop == "never":
            raise SpecError(("tolerance",), "`stop: never` would ignore `tolerance`. Remove one.")
        if self.rate is not None and self.rate <= 0:
            raise SpecError(("rate",), "`rate` must be above 0.")
        if self.batch is not None and self.batch < 1:
            raise SpecError(("batch",), "`batch` must be at least 1, or `all`.")
        for key, usual in (("momentum", 0.9), ("test", 0.2)):
            if not 0 <= (getattr(self, key) or 0) < 1:
                raise SpecError((key,), f"`{key}` is a share from 0 to below 1, such as {usual}.")
        return self


SETTINGS = {
    key: each
    for key, field in Train.model_fields.items()
    for each in field.metadata
    if isinstance(each, Setting)
}
DESCENT_ONLY = tuple(key for key, setting in SETTINGS.items() if setting.needs_loss)
