"""Specs for tests: written by hand into a folder, or drawn at random from a seed."""

from pathlib import Path
from random import Random
from typing import Any

import pytest
import yaml

from perceptron import Refusal
from perceptron.lesson.blocks import BLOCKS
from perceptron.lesson.page.build import build

EXPERIMENTS = sorted((Path(__file__).parents[1] / "experiments").rglob("*.yaml"))
SPAM = """\
inputs: {money: Says money, link: Has a link, stranger: Unknown sender}
classes: [Ham, Spam]
model: {weights: [0.5, 0.8, 0.3], bias: -1}
cases: {all_three: [1, 1, 1], no_link: [1, 0, 1]}
"""
AND = "data: and\ntrain: {rate: 0.1}\n"
MAZUR = """\
data: {rows: [[0.05, 0.10, [0.01, 0.99]]]}
model:
  hidden: [{weights: [[0.15, 0.20], [0.25, 0.30]], bias: [0.35, 0.35], activation: sigmoid}]
  weights: [[0.40, 0.45], [0.50, 0.55]]
  bias: [0.6, 0.6]
  activation: sigmoid
train: {rate: 0.5, epochs: 1, learn_bias: no}
"""

_NUMBERS = {
    "whole": ["0", "1", "-1", "2", "-2", "3"],
    "decimal": ["0", "0.1", "-0.1", "0.2", "-0.3", "0.5", "1.5", "-2.25", "0.7"],
    "fraction": ["1/3", "-2/3", "1/7", "0", "1", "-5/113", "0.123456789"],
    "wild": ["1e-9", "-3e12", "123456.789", "1e40", "-1e-40", "0", "1", "0.99999999"],
}
_LABELS = ["Age", "A rather long label that goes on and on for ever", "年齢と収入の比率", "Доход"]
_CURVES = ["identity", "relu", "sigmoid", "tanh"]


def saved(folder: Path, text: str, **files: str) -> Path:
    """`page_md="…"` is saved as page.md."""
    for name, content in {"spec_yaml": text, **files}.items():
        (folder / name.replace("_", ".")).write_bytes(content.encode())
    return folder / "spec.yaml"


def refusal(folder: Path, text: str, **files: str) -> str:
    """The faults, without their folder."""
    with pytest.raises(Refusal) as caught:
        build(saved(folder, text, **files), "lesson", folder)
    return "\n".join(f"{f.file.name}:{f.line}: {f.cause}" for f in caught.value.faults)


class RandomSpec:
    """Nearly always valid, and with every key in play. Odd seeds go `further` than the basics."""

    def __init__(self, seed: int, further: bool | None = None) -> None:
        self.dice = Random(seed)
        self.numbers = _NUMBERS[self.pick(*_NUMBERS, "whole", "decimal")]
        self.activation = self.pick("step", "step", "sign", "argmax", *_CURVES)
        self.origin = self.pick(None, None, "gate", "rows", "rows", "generate", "file")
        planar = self.origin in ("gate", "generate")
        self.inputs = 2 if planar else self.pick(1, 1, 2, 2, 2, 3, 3, 5, 12, 25)
        self.outputs = 1 if planar else self.pick(1, 1, 1, 1, 2, 3)
        self.outputs = max(self.outputs, 2 if self.activation == "argmax" else 1)
        self.has_classes = self.activation == "argmax" or (
            self.activation not in ("identity", "relu")
            and self.outputs != 2
            and (self.origin == "file" or self.chance(0.7))
        )
        self.trains = bool(self.origin) and self.chance(0.8)
        self.binary = self.chance(0.3)
        self.files: dict[str, str] = {}
        self.spec = self._spec()
        if seed % 2 if further is None else further:
            self._further()

    def save(self, folder: Path) -> Path:
        text = yaml.safe_dump(self.spec, allow_unicode=True, sort_keys=False)
        return saved(folder, text, **self.files)

    def pick(self, *choices: Any) -> Any:
        return self.dice.choice(choices)

    def chance(self, share: float) -> bool:
        return self.dice.random() < share

    def some(self, share: float = 0.25, /, **choices: list[Any]) -> dict[str, Any]:
        return {key: self.pick(*values) for key, values in choices.items() if self.chance(share)}

    def row(self, size: int) -> list[str]:
        return [self.pick(*self.numbers) for _ in range(size)]

    def x(self) -> list[str]:
        flags = [self.pick("0", "1") for _ in range(self.inputs)]
        return flags if self.binary else self.row(self.inputs)

    def _spec(self) -> dict[str, Any]:
        names = [f"in{index}" for index in range(self.inputs)]
        labels = [{"label": f"{self.pick(*_LABELS)} {name}"} for name in names]
        options = [self.pick({}, label, label | {"range": [-3, 4]}) for label in labels]
        spec: dict[str, Any] = {"inputs": dict(zip(names, options, strict=True))}
        classes = ["Low", "High", "Neither of the two, but something else"][: max(self.outputs, 2)]
        spec |= {"classes": classes} if self.has_classes else {}
        spec["model"] = self._model()
        spec |= {"data": self._data(names, classes)} if self.origin else {}
        spec |= {"train": self._train(spec["model"])} if self.trains else {}
        spec["cases"] = {f"case_{k}": self.x() for k in range(self.pick(0, 0, 1, 2, 8))}
        if self.files and self.chance(0.4):
            words = {"win": {"column": "note", "contains": "win"}}
            spec |= {"inputs": spec["inputs"] | {"colour": {}} | words, "cases": {}}
            spec["model"] = {"activation": self.activation, "weights": "random"}
        spec |= self.some(0.15, arithmetic=["float"], label=["Ours"])
        if self.chance(0.3):
            changes = [
                {"model": {"activation": self.pick("step", "sign", *_CURVES)}},
                {"model": {"tie": "negative", "bias": "1/3"}},
                {"arithmetic": "float"},
                *[{"train": "none"}, {"train": {"keep": "average"}}] * self.trains,
            ]
            spec["compare"] = {name: self.pick(*changes) for name in ("other", "third_way")}
        return spec | ({"page": self._page(spec)} if self.chance(0.5) else {})

    def _model(self) -> dict[str, Any]:
        model: dict[str, Any] = {"activation": self.activation}
        width = self.inputs
        for _ in range(self.pick(0, 0, 0, 0, 0, 1, 1, 2)):
            units, kinds = self.pick(1, 2, 2, 3, 9), _CURVES + ["step", "sign"] * (not self.trains)
            given = {"weights": [self.row(width) for _ in range(units)], "bias": self.row(units)}
            layer = self.pick(given, {"units": units}) | {"activation": self.pick(*kinds)}
            model["hidden"], width = [*model.get("hidden", []), layer], units
        rows = [self.row(width) for _ in range(self.outputs)]
        sized = self.origin or self.has_classes or self.outputs == 1
        model["weights"] = self.pick(rows, rows, "zeros", "random") if sized else rows
        model |= self.some(0.6, bias=[self.row(self.outputs), "none", "random", *self.row(2)])
        model |= self.some(tie=["negative", "mistake"], bias_input=["-1", "-1", "0.5", "0"])
        if self.activation != "argmax":
            model |= self.some(threshold=self.numbers)
        return model | (self.some(0.4, band=["0", "0.2", "1"]) if self.activation == "sign" else {})

    def _data(self, names: list[str], classes: list[str]) -> Any:
        if self.origin == "gate":
            return self.pick("and", "or", "nand", "nor", "xor")
        if self.origin == "generate":
            shapes = ["blobs", "circles", "moons", "line"]
            return {"generate": {"shape": self.pick(*shapes), "rows": self.pick(6, 30, 450)}}

        def target() -> Any:
            if self.has_classes:
                return self.pick(*classes)
            numeric = self.activation in ("identity", "relu")
            values = self.row(self.outputs) if numeric else self.dice.choices("01", k=self.outputs)
            return values if self.outputs > 1 else values[0]

        rows = [[*self.x(), target()] for _ in range(self.pick(1, 2, 4, 4, 7, 24, 60))]
        for column in (0, -1):  # a constant column, or one class
            for row in rows * self.chance(0.1):
                row[column] = rows[0][column]
        if self.origin == "rows" or isinstance(rows[0][-1], list):
            self.origin = "rows"
            return {"rows": rows}
        lines = [["colour", "note", *names, "y"]]
        lines += [[self.pick("red", "blue"), self.pick("win big", "hi"), *row] for row in rows]
        self.files["rows_csv"] = "".join(";".join(line) + "\n" for line in lines)
        return {"file": "rows.csv", "target": "y", "publish": self.pick("no", "rows", "yes")}

    def _train(self, model: dict[str, Any]) -> dict[str, Any]:
        decides = self.activation not in _CURVES and "hidden" not in model
        rule = self.pick("perceptron", "perceptron", "signed", "delta") if decides else "delta"
        train = {"rule": rule, "epochs": self.pick(1, 2, 5, 30)} | self.some(
            stop=["never"],
            learn_bias=["no"],
            shuffle=["yes"],
            keep=["best", "average"],
            scale=["minmax", "standard"],
            test=["0.3"],
        )
        if rule == "delta" and self.activation not in _CURVES:
            model.pop("threshold", None)
        train |= self.some(0.5, rate=["0.1", "1/3", "0.01", "50"])
        return train | (self.some(batch=[2, 3, "all"]) if rule == "delta" else {})

    def _further(self) -> None:
        """Other losses and rules, their options, features and kernels."""
        spec, model = self.spec, self.spec["model"]
        if self.activation == "argmax" and self.chance(0.4):
            model["activation"] = self.activation = "softmax"
        if "colour" not in spec["inputs"] and self.inputs <= 3 and self.chance(0.2):
            spec["features"] = [f"{name}{self.pick('', '^2', '*in0')}" for name in spec["inputs"]]
        if not self.trains:
            return
        train, decides = spec["train"], self.activation in ("step", "sign", "argmax")
        if self.activation == "softmax" or (self.activation == "sigmoid" and self.has_classes):
            train |= {"rule": "delta", "loss": "cross-entropy"}
        elif decides and self.chance(0.35):
            train |= {"rule": "delta", "loss": "hinge"}
        elif train["rule"] != "delta" and self.chance(0.25):
            train["rule"] = "hebb"
        train |= self.some(decay=["1/t", "1/sqrt(t)"]) | self.some(0.07, epochs=[0])
        if train["rule"] == "delta":
            train |= self.some(0.4, l2=["0.1", "0.01"], l1=["0.05"], momentum=["0.5", "0.9"])
        elif train["rule"] != "hebb":
            if self.chance(0.3) and not {"shuffle", "stop"} & train.keys():
                train["pick"] = "mistake"
            is_public = not self.files or spec["data"]["publish"] != "no"
            if self.chance(0.5) and is_public and "features" not in spec:
                kernel = self.pick({"kind": "rbf", "gamma": "0.5"}, {"kind": "polynomial"})
                model |= {
                    "kernel": kernel | self.some(offset=[0], degree=[1, 3]),
                    "weights": "zeros",
                }
        if self.outputs == 1 and self.activation not in ("argmax", "softmax") and self.chance(0.3):
            train["learn_threshold"] = "yes"
            spec["model"] = {key: model[key] for key in model if not key.startswith("bias")}
        if self.origin == "rows" and not {"shuffle", "pick"} & train.keys() and self.chance(0.3):
            count = len(spec["data"]["rows"])
            train["order"] = self.dice.sample(range(1, count + 1), count)

    def _page(self, spec: dict[str, Any]) -> list[Any]:
        cases = {"case": list(spec["cases"])} if spec["cases"] else {}
        sliders = [["bias"], ["threshold", "inputs.1"], {"weights.1": self.row(3)}]
        views = ["calculation", "diagram", "boundary", "curve", "contributions"]
        options: dict[str, dict[str, list[Any]]] = {
            "formula": {"key": ["no"]},
            "diagram": {"bias": ["inside"], "symbols": ["yes"], **cases},
            "calculation": {"row": [1]} if self.origin else cases,
            "table": {"rows": ["data" if self.origin else "truth"], "limit": [3]},
            "contributions": cases,
            "curve": {"vary": [{"bias": self.row(2)}, {"weights.1": self.row(2)}], **cases},
            "steps": {"show": ["updates"], "worked": [0, 5], "rows": [0, 5], "step": [1]},
            "history": {"show": ["loss", "weights"]},
            "weights": {"top": [1, 30]},
            "explore": {"controls": sliders, "show": views, **cases},
            "replay": {"by": ["step", "update", "epoch"]},
            "exercise": {"ask": ["z", "classify", "update", "flip"], "seed": [1, 2]},
        }
        options["curve"] |= {"slope": ["yes"]} if self.activation == "identity" else {}
        options["boundary"] = {"margin": ["yes"]} if self.inputs == 2 and self.origin else {}
        has = {None: True, "data": self.origin, "train": self.trains}
        names = [
            name
            for name, block in BLOCKS.items()
            if name not in ("text", "fold") and has[block.needs]
        ]
        names = [n for n in names if n != ("residuals" if self.has_classes else "confusion")]
        of = {"of": ["other"], "compare": [[]]} if "compare" in spec else {}
        names = [n for n in self.dice.sample(names, 3) if n != "question"]  # it needs an `ask`
        for name in {"runs", "folds"}.intersection(names):
            spec["train"][name] = 2
        if "images" in names and isinstance(spec["data"], dict):
            spec["data"]["image"] = [1, self.inputs]
        return [
            {"text": "Есть $w = {{ model.weights }}$ и b = {{ model.bias }}."},
            *({name: self.some(0.6, **options.get(name, {})) | self.some(**of)} for name in names),
        ]
