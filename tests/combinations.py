"""Specs that mix any key with any other, whether or not the mixture makes sense."""

from typing import Any

from specs import RandomSpec

from perceptron.lesson.blocks import BLOCKS

_FEATURES = ["{a}", "{b}", "{a}*{b}", "{a}^2", "{a} - {b}/3", "1", "sin({a})", "abs({b})"]
_FEATURES += ["exp(-{a}^2)", "sqrt(abs({a}))", "1/({b} + 5)", "log({a} + 4)"]
_NOTATION = {"weights": r"\theta", "bias": r"\theta_0", "rate": r"\eta", "target": "t", "sum": "a"}
_SHAPES = ["blobs", "circles", "moons", "spiral", "checker", "random-line"]
_ALTERNATIVES: list[dict[str, Any]] = [
    {"features": "none"},
    {"features": {"degree": 2}},
    {"data": "or"},
    {"data": {"generate": {"shape": "checker", "rows": 12}}},
    {"data": {"rows": [[1, 0], [2, 1], [4, 1]]}},
    {"train": {"loss": "hinge", "l2": "0.1"}},
    {"train": {"rate": "0.5", "epochs": 0}},
    {"train": {"runs": 2, "folds": 2}},
    {"model": {"kernel": "none"}},
]
_OPTIONS: dict[str, dict[str, list[Any]]] = {
    "boundary": {"margin": ["yes"], "arrow": ["yes"], "shade": ["yes"]},
    "calculation": {"row": [1, 2]},
    "chain_rule": {"parameter": ["bias.1", "weights.1.1"], "row": [2], "at": ["end"]},
    "confusion": {"rows": ["training", "test"]},
    "diagram": {"bias": ["inside"], "symbols": ["yes"]},
    "explore": {
        "controls": [["weights.1"], {"train.rate": ["0.1", 1]}, {"train.epochs": [0, 1, 3]}],
        "arrow": ["yes"],
        "shade": ["yes"],
    },
    "hidden_space": {"units": ["no"]},
    "history": {"show": ["mistakes", "loss", "weights"]},
    "images": {"show": ["rows", "weights", "mistakes"], "count": [1, 3]},
    "loss_surface": {"over": [["weights.1", "bias"], ["weights.2", "weights.1"]]},
    "losses": {"rows": ["yes"], "show": [["hinge", "logistic"]]},
    "replay": {"by": ["step", "update", "epoch"]},
    "runs": {"show": ["train.updates", "score.loss"], "curve": ["mistakes", "loss", "none"]},
    "steps": {"show": ["updates"], "worked": [0, 5], "step": [1, 2]},
    "table": {"rows": ["data", "cases"], "limit": [3]},
    "update": {"number": [1, 2]},
    "weight_space": {"over": [["weights.1", "bias"], ["weights.2", "weights.1"]]},
}


class Combination(RandomSpec):
    """Always trained, and small. Its page is the default or a single block."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed, further=True)
        while not self.trains or self.inputs > 5 or (self._is_tiny() and self.chance(0.7)):
            super().__init__(self.dice.getrandbits(40), further=True)
        spec = self.spec
        spec.pop("page", None)
        spec |= self.some(0.2, language=["de"], notation=[_NOTATION])
        forms = self.some(0.2, update=["gradient"], layers=["matrix"])
        spec |= {"notation": spec.get("notation", {}) | forms}
        spec["train"] |= self.some(0.15, runs=[2, 6], folds=[2, 3], seed=[3])
        spec["train"] |= self.some(
            0.01,
            loss=["squared", "cross-entropy", "hinge"],
            rule=["hebb", "signed"],
            l2=["0.5"],
            momentum=["0.5"],
            pick=["mistake"],
            learn_threshold=["yes"],
            order=[[2, 1, 4, 3]],
            batch=[2],
        )
        self._other_data()
        if self.chance(0.03 if "kernel" in spec["model"] else 0.25):
            self._features()
        if self.chance(0.25):
            spec["compare"] = {"other": self.pick(*_ALTERNATIVES)}
            if "data" in spec["compare"]["other"] and not spec.get("features"):
                del spec["inputs"], spec["cases"]
        if self.chance(0.7):
            spec["page"] = [self._block()]

    def _is_tiny(self) -> bool:
        if self.files:
            return self.files["rows_csv"].count("\n") < 8
        return self.origin == "rows" and len(self.spec["data"]["rows"]) < 4

    def _other_data(self) -> None:
        data = self.spec["data"]
        if self.origin == "generate":
            data["generate"] = {"shape": self.pick(*_SHAPES), "rows": self.pick(6, 14, 30)}
        if self.origin in ("rows", "file") and self.chance(0.15):
            data["image"] = [1, self.inputs]
        if self.origin == "file" and "test" not in self.spec["train"] and self.chance(0.4):
            header, *rows = self.files["rows_csv"].splitlines(keepends=True)
            self.files["held_csv"] = "".join([header, *rows[:: self.pick(1, 3)]])
            data["test_file"] = "held.csv"

    def _features(self) -> None:
        chosen = self.dice.sample(_FEATURES, self.pick(1, 2, 2, 3, 4))
        listed = [feature.format(a="in0", b=f"in{self.inputs - 1}") for feature in chosen]
        self.spec["features"] = self.pick([*dict.fromkeys(listed)], {"degree": 2})
        model = self.spec["model"]
        if hidden := model.get("hidden"):
            units = hidden[0].get("units") or len(hidden[0]["weights"])
            hidden[0] = {"units": units, "activation": hidden[0]["activation"]}
        elif not isinstance(model.get("weights"), str):
            model["weights"] = "random"

    def _block(self) -> dict[str, Any]:
        name = self.pick(*sorted(BLOCKS.keys() - {"text", "fold", "question", "lab"}), *_OPTIONS)
        if name in ("runs", "folds"):
            self.spec["train"].setdefault(name, 3)
        if name == "images" and isinstance(self.spec["data"], dict):
            self.spec["data"]["image"] = [1, self.inputs]
        of = self.some(of=["other"], compare=[[]]) if "compare" in self.spec else {}
        return {name: self.some(0.4, **_OPTIONS.get(name, {})) | of}


_VALUES = ["norm(model.weights)", "model.weights / 2", "ln(1 + train.epochs)", "[1/3, data.rows]"]
_VALUES += ["max(model.weights) - min(model.weights)", "1 - score.accuracy", "sum(outputs)"]
_ANSWERS = ["model.weights", "model.bias", "train.updates", "train.epochs", "score.accuracy", "26"]
_ANSWERS += ["values.v", "2 * values.v", "outputs", "score.loss", "[1, -2]"]
_TARGETS = ["x1 - x2", "x1^2 + x2^2 - 0.6", "x1*x2", "sin(3*x1) - x2", "ln(x1 + 2) - 0.5", "1/x1"]


class Course(Combination):
    """A mixture with other ways to descend, named values, and blocks that ask or take a case."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        spec, model, train = self.spec, self.spec["model"], self.spec["train"]
        if train["rule"] == "delta" or self.chance(0.05):
            train |= self.some(0.4, optimizer=["adam"], tolerance=["0.001", "0.1"])
            for key, rival in (("optimizer", "momentum"), ("tolerance", "stop")):
                if key in train and self.chance(0.9):
                    train.pop(rival, None)
        if self.activation == "argmax" and self.chance(0.5):
            train |= {"rule": "delta", "loss": "multiclass-hinge"}
        if self.chance(0.03 if {"hidden", "kernel"} & model.keys() else 0.2):
            model["weights"] = "least-squares"
            model.pop("bias", None)
        if self.origin == "generate":
            asked = spec["data"]["generate"]
            asked |= self.some(0.4, flip=["0.1", "0.5", 1], decimals=[0, 1], range=[[-3, 3]])
            if self.chance(0.5):
                del asked["shape"]
                asked["target"] = self.pick(*_TARGETS)
        spec["values"] = {"v": self.pick(*_VALUES)}
        spec["page"] = [self._asking() for _ in range(self.pick(1, 1, 2))]

    def _asking(self) -> Any:
        question = {"ask": self.pick("What is it?", [{"text": "Train it."}, "points", "rule"])}
        question |= self.some(0.9, answer=_ANSWERS) | self.some(places=[2], answers=["no"])
        code = {"write": self.pick("predict", "update", "train", "loss", "gradient")}
        return self.pick(
            {"question": question},
            {"code": code | self.some(0.15, answers=["no"])},
            {"code": code},
            {"try": self.some(fit=["yes", "no"])},
            {"chain_rule": self.some(0.4, mean=["yes"], **_OPTIONS["chain_rule"])},
            {"text": "It is {{ values.v }}, or {{ 100 * values.v | 2 }}."},
            self.pick("points", "rule", "exercise", "outcome", "steps"),
            self._block(),
        )
