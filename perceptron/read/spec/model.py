"""The `model` and `features` keys."""

import re
from fractions import Fraction
from itertools import pairwise
from typing import Annotated, ClassVar, Literal, Self, get_args

from pydantic import Field, PlainValidator, model_validator

from perceptron import limits
from perceptron.faults import Key, SpecError, quoted, suggestion
from perceptron.read.spec import scalars
from perceptron.read.spec.scalars import AnyCase, Number, OneOrMore, Whole, as_number, read_at
from perceptron.read.spec.section import Section

Row = list[Fraction] | dict[str, Fraction]
"""One neuron's weights, in order or by input name."""


def _row(value: object, key: Key = ()) -> Row:
    if isinstance(value, dict):
        return {name: read_at((*key, name), as_number, item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [read_at((*key, index), as_number, item) for index, item in enumerate(value)]
    return [read_at(key, as_number, value)]


def _word(value: object, *words: str) -> str | None:
    if not isinstance(value, str) or not re.sub(r"[-_ ]", "", value).isalpha():
        return None
    if scalars.as_word(value) not in words:
        raise ValueError(f"Expected numbers, not {quoted(value)}. {suggestion(value, words)}")
    return scalars.as_word(value)


def _weights(value: object) -> str | list[Row]:
    if word := _word(value, *get_args(_Start)):
        return word
    if isinstance(value, list | tuple) and value and isinstance(value[0], list | tuple | dict):
        return [_row(row, (index,)) for index, row in enumerate(value)]
    return [_row(value)]


def _bias(value: object) -> str | list[Fraction]:
    if word := _word(value, "none", "random"):
        return word
    if isinstance(row := _row(value), dict):
        raise ValueError("Expected a number, or a list with one number for each neuron.")
    return row


# A validator's second argument is what the JSON Schema says that it takes.
_Start = Literal["zeros", "random", "least-squares"]
_Row = list[Number] | dict[str, Number]
_Rows = list[_Row]
_Word = Literal["none", "random"]
Weights = Annotated[_Start | list[Row], PlainValidator(_weights, _Start | Number | _Row | _Rows)]
Bias = Annotated[_Word | list[Fraction], PlainValidator(_bias, _Word | Number | list[Number])]
Degree = Annotated[Whole, scalars.at_most(limits.DEGREE)]
HiddenActivation = Literal["step", "sign", "identity", "relu", "sigmoid", "tanh"]
Activation = Literal[HiddenActivation, "argmax", "softmax"]


class Polynomial(Section):
    """Every product of the inputs, up to a degree."""

    degree: Degree = Field(ge=1, description="The highest.")


def _features(value: object) -> list[str] | Polynomial:
    if isinstance(value, dict | Polynomial):
        return Polynomial.model_validate(value)
    if not (listed := value if isinstance(value, list | tuple) else [value]):
        raise ValueError("List at least one, such as [x1, x2, x1*x2].")
    return list(map(scalars.as_line, listed))


Features = Annotated[list[str] | Polynomial, PlainValidator(_features, list | str | Polynomial)]


class Hidden(Section):
    """A hidden layer: its weights, or how many units to start at random."""

    units: Whole | None = Field(None, ge=1)
    """How many units, for a random start."""
    weights: Weights = "random"
    """One list for each unit, `zeros` or `random`."""
    bias: Bias | None = None
    """One for each unit, `random` or `none`. Omitted: `none` when there is a `threshold`, `random`
    if the weights are, and otherwise 0."""
    threshold: Annotated[list[Number], OneOrMore] | None = None
    """What a unit's sum must reach: one for all, or one each."""
    activation: Annotated[HiddenActivation, AnyCase] = "sigmoid"
    """What each unit does with its sum."""

    @model_validator(mode="after")
    def _has_size(self) -> Self:
        if self.weights == "least-squares":
            cause = "Hidden units have no targets for `least-squares` to fit."
            raise SpecError(("weights",), cause)
        if isinstance(self.weights, str) and self.units is None:
            raise ValueError("A layer needs `units`, or one list of `weights` for each unit.")
        if isinstance(self.weights, list) and self.units not in (None, len(self.weights)):
            cause = f"`units` is {self.units}, but `weights` describes {len(self.weights)}."
            raise SpecError(("units",), cause)
        return self


class KernelChoice(Section):
    """The dual perceptron, z = Σ αᵢ yᵢ K(xᵢ, x) + b, where αᵢ counts the mistakes on row i."""

    shorthand: ClassVar = "kind"

    kind: Annotated[Literal["polynomial", "rbf"], AnyCase]
    """K is (x·x′ + offset)^degree, or for `rbf` exp(−gamma ‖x − x′‖²)."""
    degree: Degree = Field(2, ge=1)
    """Of `polynomial`."""
    offset: Number = Fraction(1)
    """Of `polynomial`."""
    gamma: Number = Fraction(1)
    """Of `rbf`. The larger, the shorter a row's reach."""

    @model_validator(mode="after")
    def _is_a_kernel(self) -> Self:
        self.refuse_negative("offset")
        if self.gamma <= 0:
            raise SpecError(("gamma",), "`gamma` must be above 0.")
        return self


class Model(Section):
    """z = Σ wᵢxᵢ + bias × bias_input, and the activation receives z − threshold."""

    weights: Weights = "zeros"
    """A list, a mapping by input name, one list for each output neuron, `zeros`, `random` (seeded)
    or `least-squares` (classes as −1 and 1). With `train`, the start."""
    bias: Bias | None = None
    """A number, one for each output neuron, `random` or `none`. Omitted: 0, or `none` when there is
    a `threshold`."""
    threshold: Number | None = None
    """What z must reach. It is learnt only with `train.learn_threshold`."""
    bias_input: Number = Fraction(1)
    """The constant that the bias multiplies."""
    activation: Annotated[Activation, AnyCase] | None = None
    """`step` gives 0 or 1 and `sign` −1 or 1. With `argmax` the largest z wins, and the first class
    wins a tie. `softmax` makes the sums into probabilities. Omitted: `step`, or `argmax` for three
    or more classes, or `identity` for a named `output`, unless `train.loss` calls for another."""
    tie: Annotated[Literal["positive", "negative", "mistake"], AnyCase] = "positive"
    """The verdict exactly at the threshold. `mistake` always updates in training, and predicts
    negative."""
    band: Number | None = None
    """With `sign`: the output is 0, which is always wrong, this near the threshold."""
    hidden: list[Hidden] = Field([])
    """Layers between the inputs and the output."""
    kernel: Annotated[KernelChoice | None, scalars.none_for("none", KernelChoice)] = None
    """Weighs a case's likeness to each training row, in place of its inputs."""

    @property
    def units(self) -> list[int]:
        """In each hidden layer."""
        return [layer.units or len(layer.weights) for layer in self.hidden]

    def weight_count(self, inputs: int, outputs: int) -> int:
        return sum(a * b for a, b in pairwise([inputs, *self.units, outputs]))

    @model_validator(mode="after")
    def _in_range(self) -> Self:
        self.refuse_negative("band")
        limits.LAYERS.check(len(self.hidden), ("hidden",))
        limits.UNITS.check(sum(self.units), ("hidden",))
        return self
