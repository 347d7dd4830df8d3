"""A whole spec: one YAML file, one page."""

from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from perceptron import limits
from perceptron.engine.rules import RULES, activations_for, rule_for
from perceptron.faults import Key, SpecError
from perceptron.read.spec import scalars
from perceptron.read.spec.data import ORIGINS, Data, Generate
from perceptron.read.spec.model import Features, Model
from perceptron.read.spec.scalars import AnyCase, Line, Number, at_most, none_for
from perceptron.read.spec.section import Section, by_name
from perceptron.read.spec.source import folded_key
from perceptron.read.spec.train import DESCENT_ONLY, Train

Arithmetic = Annotated[Literal["exact", "float"], AnyCase]
NOTHING_TO_WORK_OUT = "There is nothing to work out yet. Add `inputs`, `model.weights` or `data`."
DownloadKind = Literal["spec", "results", "csv", "notebook", "figures"]
_Part = TypeVar("_Part", Model, Train)
_DISPLACED = {"order": "shuffle pick", "shuffle": "order pick", "pick": "order shuffle stop"}
"""Each way to choose the next row, and the keys that cannot go with it."""


class Input(Section):
    """One input. `name: text` is short for `name: {label: text}`."""

    shorthand: ClassVar = "label"

    label: Line | None = None
    """What the page calls it."""
    range: scalars.Range | None = None
    """The lowest and highest value, for axes and sliders."""
    column: Line | None = None
    """The column that it reads. Omitted: its name."""
    contains: Line | None = None
    """The input is 1 where its column holds this word, in any letter case."""


class Alternative(Section):
    """Changes to the main experiment, merged key by key."""

    label: Line | None = None
    """What the page calls it. Omitted: its name."""
    features: Annotated[Features | None, none_for("none", Features)] = None
    """Other features, or `none` for the inputs as they are."""
    model: Model | None = None
    """Keys of `model` to change."""
    data: Data | None = None
    """Keys of `data` to change. Another kind of origin replaces it all, and another `file` needs
    its own `publish` and `source`."""
    train: Annotated[Train | None, none_for("none", Train)] = None
    """Keys of `train` to change, or `none` for a model that is not trained."""
    arithmetic: Arithmetic | None = None
    """Another kind of arithmetic."""


class Notation(Section):
    """Each symbol's LaTeX, and the form of the lines. A symbol whose letter is taken moves."""

    inputs: Line | None = Field(None, description="Omitted: `x`.")
    weights: Line | None = Field(None, description="Omitted: `w`.")
    bias: Line | None = Field(None, description="Omitted: `b`.")
    threshold: Line | None = Field(None, description="Omitted: `\\theta`.")
    sum: Line | None = Field(None, description="Omitted: `z`.")
    output: Line | None = Field(None, description="Omitted: `\\hat{y}`.")
    target: Line | None = Field(None, description="Omitted: `y`.")
    error: Line | None = Field(None, description="Omitted: `\\delta`.")
    rate: Line | None = Field(None, description="Omitted: `\\alpha`.")
    hidden_sum: Line | None = Field(None, description="Omitted: `s`, or in matrix form `sum`.")
    hidden_output: Line | None = Field(None, description="Omitted: `h`, or in matrix form `a`.")
    hidden_error: Line | None = None
    r"""Omitted: `\varepsilon`, or in matrix form `error`."""
    output_weights: Line | None = None
    """After hidden layers. Omitted: `v`, or in matrix form `weights`."""
    output_bias: Line | None = None
    """After hidden layers. Omitted: `c`, or in matrix form `bias`."""
    update: Annotated[Literal["delta", "gradient"], AnyCase] | None = None
    """w ← w + αδx, or w ← w − α ∂L/∂w with δ = ∂L/∂z. Omitted: `delta`."""
    layers: Annotated[Literal["units", "matrix"], AnyCase] | None = None
    """A line for each neuron, or one for each layer. Omitted: `units`."""


def _inputs(value: Any) -> Any:
    if isinstance(value, str) and ("," in value or value.strip().isdigit()):
        raise ValueError("Write the names as a list in brackets, such as [age, income].")
    return by_name(value)


def _classes(value: Any) -> Any:
    if isinstance(value, str) and value:
        raise ValueError("Write the names as a list in brackets, such as [No, Yes].")
    return {name: shown or name for name, shown in by_name(value).items()}


def _negative_first(classes: dict[str, str]) -> dict[str, str]:
    """Naming the outputs, as in `{1: Spam, 0: Ham}`, does not swap what they stand for."""
    if len(set(classes.values())) == 1:
        raise ValueError("Name at least two classes, the negative one first.")
    limits.CLASSES.check(len(classes), ())
    values = [scalars.as_number(key) if scalars.is_number(key) else key for key in classes]
    is_swapped = values in ([1, 0], [1, -1]) and list(classes) != list(classes.values())
    return dict(reversed(classes.items())) if is_swapped else classes


def _mapping(value: Any) -> Any:
    items = value if isinstance(value, list) else [value] * bool(value)
    if not all(isinstance(item, dict) for item in items):
        raise ValueError("Give each one a name, as in `first: …`, with a space after the colon.")
    return by_name(value)


def _downloads(value: Any) -> Any:
    if (flag := scalars.FLAGS.get(str(value).strip().casefold())) is not None:
        return list(get_args(DownloadKind)) * flag
    return value if isinstance(value, list) else [value]


def or_names(schema: dict[str, Any]) -> None:
    """In the JSON Schema, lets a list of names stand for a mapping by name."""
    names = {"type": "array", "items": {"type": ["string", "number", "boolean", "object"]}}
    mapping = {key: schema.pop(key) for key in ("type", "additionalProperties")}
    schema["anyOf"] = [names, mapping, {"type": ["string", "null"]}]


def _formula(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_formula, value))}]"
    return scalars.as_line(value)


_Inputs = Annotated[dict[str, Input], BeforeValidator(_inputs)]
_Classes = Annotated[dict[str, Line], BeforeValidator(_classes), AfterValidator(_negative_first)]
_Kinds = list[Annotated[DownloadKind, AnyCase]]
Downloads = Annotated[_Kinds, BeforeValidator(_downloads, _Kinds | DownloadKind | scalars.Flag)]
Named = BeforeValidator(_mapping)
Formula = Annotated[str, BeforeValidator(_formula, str | float | list)]


class Homework(Section):
    """What the page's questions need when they are set as homework."""

    instructions: Any = None
    """Prose above the first question, and at the head of every sheet and quiz."""
    require: Annotated[dict[str, Any], Named] = Field({})
    """What every student's variant must meet, written as `expect` is. Unless it bounds the updates,
    epochs or mistakes, each takes about the work that this lesson does."""


class Spec(Section):
    """One YAML file under `experiments/` is one page, which follows from what the spec holds."""

    title: Line | None = None
    """The page's heading. Omitted: the file's name."""
    summary: Line | None = None
    """One line, for the gallery and the page's top."""
    order: Number | None = None
    """Its place in the navigation, lowest first."""
    language: Line | None = None
    """Of every generated word and number: `en`, `de`, `es`, `fr`, `zh` or one that the site adds.
    Omitted: the site's."""
    notation: Notation = Field(default_factory=Notation)
    """Your own symbols."""
    inputs: Annotated[_Inputs, at_most(limits.INPUTS)] = Field({}, json_schema_extra=or_names)
    """A list of names, or name → label, or name → options. Omitted: every column but the target and
    those of names, ids, dates, free text or many gaps; or x1…xn."""
    classes: _Classes = Field({}, json_schema_extra=or_names)
    """Class names, negative first; or target value → name. A list that matches none of a numeric
    target's values names them in ascending order. Omitted: the target's values."""
    output: Line | None = None
    """The name of a predicted number."""
    features: Features | None = None
    """What the model sees, in order: expressions in the inputs' names with numbers, `+ - * / ^` and
    `sin cos exp ln log abs sqrt`; or `{degree: 2}`. Omitted: the inputs."""
    model: Model = Field(default_factory=Model)
    """The neuron or network."""
    data: Data | None = None
    """Rows to score or to learn from."""
    train: Train | None = None
    """How the model learns from `data`."""
    cases: Annotated[dict[str, Any], Named, at_most(limits.CASES)] = Field({})
    """Name → values to work through: a list, a mapping by input, or a message."""
    compare: Annotated[dict[str, Alternative], Named] = Field({})
    """Name → changes, run and drawn beside the main experiment."""
    label: Line | None = None
    """What the main experiment is called beside them."""
    arithmetic: Arithmetic | None = None
    """Omitted: `exact` fractions, unless the data has more than 1,000 cells, something is
    irrational, such as a `sigmoid` or `scale: standard`, or training would make the fractions long
    or slow. The squared loss does; the hinge on a small table does not."""
    values: Annotated[dict[str, Formula], Named, at_most(limits.NAMED_VALUES)] = Field({})
    """Name → a formula of results, such as `2 / norm(model.weights)`, or a list of them. It is then
    the result `values.NAME`."""
    expect: Annotated[dict[str, Any], Named] = Field({})
    """Result path or formula → a value, `at most A`, `at least A` or `between A and B`. `~0.62`
    must round to the digits written. A miss fails the build."""
    page: Any = None
    """A list of blocks, or a Markdown file. Omitted: a full default page."""
    homework: Homework = Field(default_factory=Homework)
    """For sheets and quizzes."""
    downloads: Downloads | None = None
    """`no`, or those to offer. Omitted: all, or none if a block has `answers: no`."""

    @classmethod
    def expand(cls, value: Any) -> Any:
        """Write each alternative out in full, so that it is validated as the whole that it is."""
        typed = value if isinstance(value, dict) else {}
        main = {folded_key(key): item for key, item in typed.items()}
        try:
            named = _mapping(main.get("compare"))
        except ValueError:
            return value  # the field's own validation says why
        limits.ALTERNATIVES.check(len(named), ("compare",))
        shared = {key: main[key] for key in ("model", "train") if isinstance(main.get(key), dict)}
        full = {name: _merged(shared | {"data": main.get("data")}, named[name]) for name in named}
        return {k: full if folded_key(k) == "compare" else typed[k] for k in typed} or value

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        parts: dict[Key, Spec | Alternative] = {(): self}
        parts |= {("compare", name): other for name, other in self.compare.items()}
        for key, part in parts.items():
            train, data = part.train, part.data or self.data
            if train and not data:
                raise SpecError((*key, "train"), "`train` needs `data` to learn from.")
            if train and train.test and data and data.test_file:
                cause = "`data.test_file` holds the test rows. Remove `test`, or set it to 0."
                raise SpecError((*key, "train", "test"), cause)
        return self

    @property
    def is_bare(self) -> bool:
        """Whether it is only a page, of prose and of questions that bring their own answers."""
        parts = self.inputs, self.data, self.cases, self.features, self.compare
        return bool(self.page) and not any(parts) and not self.model.model_fields_set

    def with_train(self, **changes: Any) -> Self:
        """A copy with other values for some keys under `train`, if there is any training."""
        return self.replace(train=self.train and self.train.replace(**changes))

    def experiments(self) -> dict[str | None, "Spec"]:
        """The main one, which has no name, and then each alternative."""
        return {None: self} | {name: self.alternative(name) for name in self.compare}

    def alternative(self, name: str) -> "Spec":
        """The experiment that a name under `compare` stands for."""
        other = self.compare[name]
        changes = {key: getattr(other, key) for key in other.model_fields_set}
        spec = self.replace(label=None, compare={}, expect={}).replace(**changes)
        model, train = _without_leftovers(spec.model, spec.train, self.model, self.train)
        features = spec.features
        if model.kernel and features and self.features:  # they clash, so the inherited one goes
            features = None if features == self.features else features
        elif model.kernel and features and model.kernel == self.model.kernel:
            model = model.replace(kernel=None)
        return spec.replace(model=model, train=train, features=features)


def _merged(main: Any, own: Any, at: Key = ()) -> Any:
    """An alternative's keys over the main experiment's, both as they were typed."""
    if at in (("data",), ("data", "generate")):
        main, own = ((Generate if at[1:] else Data).expand(each or {}) for each in (main, own))
    if not isinstance(main, dict) or not isinstance(own := own or {}, dict):
        return own
    old, new = ({folded_key(key): item for key, item in each.items()} for each in (main, own))
    replaced = {*new, "data"} if not at else set(new)
    if at == ("data",) and any(origin in new and origin not in old for origin in ORIGINS):
        return own
    if at == ("data",) and new.get("file", old.get("file")) != old.get("file"):
        replaced |= {"publish", "source"}  # Permission for one file does not cover another.
    if at == ("data", "generate") and replaced & {"shape", "target"}:
        replaced |= {"shape", "target"}  # Each takes the other's place.
    whole = {key: item for key, item in main.items() if folded_key(key) not in replaced}
    for key, item in own.items():
        whole[key] = _merged(old.get(folded_key(key)), item, (*at, folded_key(key)))
    return whole


def _without_leftovers(
    model: Model, train: Train | None, main_model: Model, main: Train | None
) -> tuple[Model, Train | None]:
    """Drops what an alternative inherits, and its own changes make meaningless."""
    if model.kernel and not main_model.kernel:
        model = _without(model, main_model, "weights", "hidden")
    if model.weights == "least-squares" != main_model.weights:
        model = _without(model, main_model, "hidden", "kernel", *["bias"] * (model.bias != "none"))
    elif model.weights == "least-squares" and model.hidden:
        model = model.replace(weights="random")
    if train is None:
        model = _without(model, main_model, "kernel")
    elif main is not None:
        model, train = _by_rule(model, train, main_model, main)
    usual = activations_for(train.loss if train else None)[0]
    if (model.activation or usual) != "sign":
        model = _without(model, main_model, "band")
    if model.activation in ("argmax", "softmax"):
        model = _without(model, main_model, "threshold")
    return model, train


def _by_rule(model: Model, train: Train, main_model: Model, main: Train) -> tuple[Model, Train]:
    if train.rule not in (None, "delta"):
        train = _without(train, main, "rule" if train.loss != main.loss else "loss")
        if "epochs" not in train.model_fields_set:
            train = train.replace(epochs=RULES[train.rule or "delta"].epochs)
    if model.activation and (train.loss or train.rule):
        rule = rule_for(train.rule, model.activation, bool(model.hidden), train.loss)
        is_unsuited = model.activation not in rule.suits and (train.loss or main.loss)
        if is_unsuited and model.activation == main_model.activation:
            model = _without(model, main_model, "activation")
        elif is_unsuited:
            train = _without(train, main, "loss")
    # An omitted activation may yet be one that is trained by descent, so assume that it is.
    rule = rule_for(train.rule, model.activation or "sigmoid", bool(model.hidden), train.loss)
    if not (RULES[train.rule] if train.rule else rule).descends:
        train = _without(train, main, *DESCENT_ONLY)
    if train.optimizer != main.optimizer:
        train = _without(train, main, *train.unread_by_optimizer())
    elif train.unread_by_optimizer():
        train = _without(train, main, "optimizer")
    if (train.rule or train.loss or model.activation) and not rule.learns_from_mistakes:
        train = _without(train, main, "pick")
    for key, others in _DISPLACED.items():
        if getattr(train, key) not in (getattr(main, key), Train.model_fields[key].default):
            train = _without(train, main, *others.split())
    if train.learn_threshold and not main.learn_threshold:
        model = _without(model, main_model, "bias", "bias_input")
    return model, train


def _without(part: _Part, main: _Part, *keys: str) -> _Part:
    """Those of the keys that the alternative left as they were go back to their defaults."""
    fields = type(part).model_fields
    kept = [key for key in keys if getattr(part, key) == getattr(main, key) != fields[key].default]
    return part.replace(**{key: fields[key].default for key in kept})
