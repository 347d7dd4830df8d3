"""The lab, driven natively as a page would drive it, and some lessons to open it on."""

import json

import numpy as np
import pages
from bs4 import BeautifulSoup
from specs import AND, saved
from svg_reader import Graph, drawings

import perceptron
from perceptron.lab.live.requests import answer
from perceptron.lesson.page.build import build

NETWORK = """\
data: {generate: {shape: moons, rows: 40}}
model: {hidden: [{units: 3, activation: tanh}], weights: random}
train: {loss: cross-entropy, rate: 0.3, batch: 5, shuffle: yes, test: 0.25, epochs: 12}
"""
FITTING = """\
output: Marks
data: [[2, 29], [6, 58], [1, 27], [4, 47], [7, 62], [3, 36]]
model: {activation: identity}
train: {rate: 0.01, epochs: 9}
"""
SURFACE = """\
data: [[0, 0, -2], [1, 0, 0], [0, 1, 0], [1, 1, 2]]
model: {activation: identity, weights: [2, 2], bias: -2}
train: {rate: 0.1, epochs: 3}
"""
THRESHOLD = "data: and\nmodel: {threshold: 0}\ntrain: {learn_threshold: yes}\n"
TABLE = (
    "name,a,b,ok\nP,41.207,33.517,no\nQ,52.117,47.907,yes\nR,38.007,29.707,no\nS,60.007,51.007,yes"
)
LESSONS = [
    AND,
    NETWORK,
    FITTING,
    "data: xor\nfeatures: {degree: 2}\nmodel: {threshold: 1/3}\ntrain: {learn_threshold: yes}\n",
    "data: xor\nmodel: {kernel: rbf}\ntrain: {rule: signed, order: [4, 2, 3, 1]}\n",
    "classes: [A, B, C]\ndata: {generate: {shape: blobs, rows: 21, noise: 2}}\n"
    "train: {keep: best, epochs: 7, test: 0.2}\n",
    "data: {file: rows.csv, ignore: name, publish: rows}\ntrain: {rule: delta, keep: average}\n",
    "classes: [A, B]\ndata: [[0, 1, 0.1], [1, 0, 0.9]]\n"
    "model: {activation: sigmoid}\ntrain: {batch: all}\n",
    "data: or\nmodel: {weights: [1, 1], bias: -1.5}\n",
    SURFACE,
]


class Lab:
    def __init__(self, folder, spec, block="all", **files):
        self.folder = folder
        self.file = saved(folder, f"{spec}page:\n- lab: {block}\n", rows_csv=TABLE, **files)
        self.lesson = build(self.file, "lesson", folder)
        self.still = BeautifulSoup(self.lesson.markdown, "html.parser").find("pc-live")
        self.options, self.wording, self.state = (
            json.loads(self.still[f"data-{n}"]) for n in ("options", "wording", "start")
        )
        self.epoch, self.parts = 0, {}
        self.do("show")

    def do(self, name, value="", state=None, **more):
        act = {"name": name, "value": value, "epoch": self.epoch, "sees_weights": True, **more}
        state = json.dumps(state, ensure_ascii=False) if name == "link" else state
        asked = {"options": self.options, "state": self.state if state is None else state}
        made = json.loads(
            answer("lab", json.dumps(asked | {"act": act, "wording": self.wording}), {})
        )
        if "refused" not in made:
            self.state, self.epoch, self.made = made["state"], made["epoch"], made
            self.parts |= made["parts"]
            if made["behind"]:
                return self.do("show")
        return made

    def part(self, name):
        return BeautifulSoup(self.parts[name], "html.parser")

    def says(self, name):
        return self.part(name).get_text(" ", strip=True).replace("\xa0", " ")

    @property
    def tiles(self):
        return [each.text for each in self.part("scores").select("dd")]

    @property
    def graph(self):
        return Graph(drawings(pages.parsed(self.parts["plane"]))[0])

    @property
    def rows(self):
        return self.state["spec"]["data"]["rows"]

    def place(self, grip):
        return next(np.array(at, float) for name, *at in self.made["grips"] if name == grip)

    def downloaded(self):
        (file := self.folder / "downloaded.yaml").write_text(self.do("save")["file"], "utf-8")
        return perceptron.run(file)

    def anything(self, random):
        """Something that the page lets a student do."""
        page = BeautifulSoup(self.parts["settings"] + self.parts["bar"], "html.parser")
        menus = page.select("select:not([disabled]) option:not([selected])")
        acts = [
            (each.parent["name"], each["value"]) for each in random.sample(menus, len(menus))[:9]
        ]
        pressed = page.select(
            ":is(button, input):not([disabled], [name=undo], [name=redo], [name=restart])"
        )
        acts += [(each["name"], each.get("value", "")) for each in pressed]
        grip = random.choice(self.made["grips"])[0]
        acts += [("move", grip), ("tap", grip), ("tap", ""), ("remove", grip), ("add", "")]
        acts += [("line", "")] * ('name="line"' in self.parts["tools"])
        fields = self.part("weights").select("input") if "weights" in self.parts else []
        acts += [(each["name"], "-0.7") for each in random.sample(fields, len(fields))[:3]]
        name, value = random.choice(acts)
        x, y = (random.uniform(*(-40, 40) if name == "move" else (80, 380)) for _ in "xy")
        return self.do(name, value, x=x, y=y)
