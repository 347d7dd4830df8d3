"""A student with a pencil, who has a question's words and nothing else."""

import math
import re
from copy import deepcopy

import pencil
from pages import parsed

NUMBERS = r"\([^)]*\)|−?[\d./]*\d"
PLAIN = str.maketrans("₀₁₂₃₄₅₆₇₈₉\xa0", "0123456789 ")
CURVES = {
    "identity": (lambda z: z, lambda z: 1),
    "relu": (lambda z: max(z, 0), lambda z: int(z > 0)),
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda z: 1 / (2 + 2 * math.cosh(z))),
    "tanh": (math.tanh, lambda z: 1 / math.cosh(z) ** 2),
}


def vector(text):
    return [pencil.value(each) for each in text.strip("()").split(",")]


def dot(a, b):
    return sum(i * j for i, j in zip(a, b, strict=True))


def sign(number):
    return (number > 0) - (number < 0)


class Student:
    def __init__(self, statement):
        page = parsed(statement)
        self.text = text = " ".join(map(pencil.read, page.iter("p"))).translate(PLAIN)
        heads, *rows = [[pencil.read(c) for c in row] for row in page.iter("tr")] or [[]]
        self.last_column = [row[-1] for row in rows]
        self.X = [list(map(pencil.value, row[1:-1])) for row in rows] or [self.given("(?:x|φ)")]
        if not heads and self.given("The target is y"):
            self.last_column = [re.search(rf"The target is y = ({NUMBERS})", text)[1]]
        self.threshold = sum(self.given("θ"))
        self.constant = self.after("bias input is", 1)
        self.band = self.after("sum is at most", None)
        self.learns_threshold = "θ←" in text or "The threshold moves" in text
        self.tie_fires = "A tie fires" in text
        self.layers = [
            self._layer(*found)
            for found in re.findall(r"Hidden layer \d has (.*?), and its activation is (\w+)", text)
        ]
        top = re.search(
            r"(?:output layer has|neurons? has|, with(?= α\d? = \())(.*?)\.(?: |$)", text
        )
        activation = re.search(r"Its activation is (\w+)", text)
        self.activation = activation[1] if activation else "identity"
        self.layers.append(self._layer(top[1] if top else "", self.activation))
        self.low = -1 if self.activation in ("sign", "tanh") else 0

    def given(self, name):
        found = re.search(rf"(?<!\w){name} = ({NUMBERS})", self.text)
        return vector(found[1]) if found else []

    def after(self, words, otherwise):
        found = re.search(rf"{words} ({NUMBERS})", self.text)
        return pencil.value(found[1]) if found else otherwise

    def _layer(self, text, activation):
        def each(letters):
            return list(map(vector, re.findall(rf"(?<!\w)[{letters}]\d* = ({NUMBERS})", text)))

        dual = zip(each("α"), each("y"), strict=True)
        weights = each("wv") or [[a * y for a, y in zip(*pair, strict=True)] for pair in dual]
        return {"w": weights, "b": [b for (b,) in each("bc")], "activation": activation}

    def features(self, x):
        if rows := list(map(vector, re.findall(rf"x⁽.⁾ = ({NUMBERS})", self.text))):
            if "‖" in self.text:
                return [math.exp(-(math.dist(row, x) ** 2) / 2) for row in rows]
            offset, power = re.search(r"·x(?:\+(\d))?\)?([²³]?)", self.text).groups()
            return [
                (dot(row, x) + int(offset or 0)) ** (1 + " ²³".index(power or " ")) for row in rows
            ]
        products = re.findall(r"φ_\d=(\S+?)[,.]?(?: |$)", self.text)
        factors = (re.findall(r"x_?(\d?)([²³]?)", each) for each in products)
        return [
            math.prod(x[int(i or 1) - 1] ** (1 + " ²³".index(p or " ")) for i, p in each)
            for each in factors
        ] or x

    def fires(self, net):
        return net > 0 or (net == 0 and self.tie_fires)

    def forward(self, x):
        """For each layer: what it takes, its sums and its outputs."""
        passes, x = [], self.features(x)
        for layer in self.layers:
            name, is_top = layer["activation"], layer is self.layers[-1]
            biases = layer["b"] or [0] * len(layer["w"])
            z = [dot(w, x) + b * self.constant for w, b in zip(layer["w"], biases, strict=True)]
            nets = [each - self.threshold * is_top for each in z]
            if name == "argmax":
                out = [z.index(max(z)) + 1]
            elif name == "softmax":
                out = [math.exp(each) / sum(map(math.exp, z)) for each in z]
            elif name in CURVES:
                out = list(map(CURVES[name][0], nets))
            elif is_top and self.band is not None:
                out = [sign(net) * (abs(net) > self.band) for net in nets]
            else:
                out = [1 if self.fires(net) else -(name == "sign") for net in nets]
            passes.append((x, z, out))
            x = out
        return passes

    def verdict(self, x):
        _, z, out = self.forward(x)[-1]
        if len(z) > 1:
            return z.index(max(z))
        return 2 if self.band is not None and not out[0] else int(self.fires(z[0] - self.threshold))

    def targets(self):
        if self.activation != "argmax":
            return list(map(vector, self.last_column))
        other, count = -1 if "−1 for the rest" in self.text else 0, len(self.layers[-1]["w"])
        return [[1 if k + 1 == int(y) else other for k in range(count)] for y in self.last_column]

    def deltas(self, y, z, out):
        text, nets = self.text, [each - self.threshold for each in z]
        if "the one that beat it" in text:
            tied = [k for k, each in enumerate(z) if each == max(z)]
            rivals = [k for k in tied if not y[k]] if "wrong output" in text else []
            winner = (rivals or tied)[0]
            return [target - (k == winner) for k, target in enumerate(y)]
        if "only after a mistake" in text:
            deltas = []
            for k, (target, net) in enumerate(zip(y, nets, strict=True)):
                wanted = 1 if target > 0 else self.low
                said = int(self.fires(net)) if self.activation == "argmax" else out[k]
                if net == 0 and "wrong output" in text:
                    said = self.low if target > 0 else 1
                deltas.append(target - said if "y−yˆ" in text else target * (said != wanted))
            return deltas
        if "and otherwise 0" in text:
            return [t * (t * net <= 1) for t, net in zip(y, nets, strict=True)]
        if "y−z" in text or "y−(z" in text or "gives its sums" in text:
            sums = nets if self.learns_threshold or "z−θ" in text else z
            return [t - each for t, each in zip(y, sums, strict=True)]
        if "y−yˆ" in text or "cross-entropy" in text:
            return [t - each for t, each in zip(y, out, strict=True)]
        if "squared error" in text:
            slope = CURVES[self.activation][1]
            return [(t - o) * slope(net) for t, o, net in zip(y, out, nets, strict=True)]
        assert re.search("α(_t)?y[xφ]", text), text
        return y

    def penalties(self):
        lone, is_l1 = sum(self.given("λ")), "sign(w)" in self.text or "|w|" in self.text
        return sum(self.given("λ1")) or lone * is_l1, sum(self.given("λ2")) or lone * (not is_l1)

    def train(self, epochs=1):
        """After each step: its forward pass, every layer's δ, the layers and the threshold."""
        text, speeds, steps = self.text, {}, []
        rate, momentum = self.given("α")[0], sum(self.given("μ"))
        l1, l2 = self.penalties()

        def change(name, gradient, t):
            slowing = 1 if "α_t" not in text else math.sqrt(t) if "√" in text else t
            speeds[name] = momentum * speeds.get(name, 0) + rate * gradient / slowing
            return speeds[name]

        for t, (x, y) in enumerate(list(zip(self.X, self.targets(), strict=True)) * epochs, 1):
            passes = self.forward(x)
            deltas = [self.deltas(y, *passes[-1][1:])]
            for depth in reversed(range(len(self.layers) - 1)):
                slope, above = CURVES[self.layers[depth]["activation"]][1], self.layers[depth + 1]
                blames = [dot(column, deltas[0]) for column in zip(*above["w"], strict=True)]
                deltas.insert(
                    0, [b * slope(a) for b, a in zip(blames, passes[depth][1], strict=True)]
                )
            for depth, layer in enumerate(self.layers):
                for k, (w, delta) in enumerate(zip(layer["w"], deltas[depth], strict=True)):
                    for i, seen in enumerate(passes[depth][0]):
                        w[i] += change((depth, k, i), delta * seen - l2 * w[i] - l1 * sign(w[i]), t)
                    if layer["b"] and "No bias changes" not in text:
                        layer["b"][k] += change((depth, k), delta * self.constant, t)
            if self.learns_threshold:
                self.threshold += change("θ", -deltas[-1][0], t)
            steps.append((passes, deltas, deepcopy(self.layers), self.threshold))
        return steps

    def loss(self, x, y):
        _, z, out = self.forward(x)[-1]
        formula = self.text.partition("loss is")[2].split(". ")[0]
        z = [each - self.threshold * ("θ" in formula) for each in z]
        if "max" in formula:
            return sum(max(0, 1 - t * each) for t, each in zip(y, z, strict=True))
        if "ln" in formula:
            pairs = list(zip(y, out, strict=True))
            pairs += [(1 - t, 1 - o) for t, o in pairs if "1−y" in formula]
            return -sum(t * math.log(o) for t, o in pairs)
        said = out if "yˆ" in formula else z
        return sum((t - each) ** 2 for t, each in zip(y, said, strict=True)) / 2

    def converges(self):
        """In whole numbers the weights stay bounded, so they either settle or come round again."""
        names = sorted(set(self.last_column))
        X = [[*map(int, x), int("learns its" in self.text)] for x in self.X]
        w, seen = [[0, 0, 0] for _ in names], set()
        while (state := str(w)) not in seen:
            seen.add(state)
            is_clean = True
            for x, name in zip(X, self.last_column, strict=True):
                true, z = names.index(name), [dot(each, x) for each in w]
                rival = max((k for k in range(len(w)) if k != true), key=z.__getitem__)
                if z[rival] >= z[true]:
                    is_clean = False
                    for k, step in ((true, 1), (rival, -1)):
                        w[k] = [old + step * each for old, each in zip(w[k], x, strict=True)]
            if is_clean:
                return True
        return False

    def works(self, numbers):
        """Whether these weights, then any bias or threshold, give the table."""
        trial, count = deepcopy(self), len(self.features(self.X[0]))
        trial.layers[0]["w"] = [numbers[:count]]
        if re.search(r"Find .*θ|find .*θ", self.text):
            trial.threshold = numbers[count]
        else:
            trial.layers[0]["b"] = numbers[count:]
        return [trial.verdict(x) for x in self.X] == [int(y == "1") for y in self.last_column]

    def answers(self, labels):
        """One for each label: a number, a list of numbers, or the index of a choice."""
        text, labels = self.text, [label.translate(PLAIN) for label in labels]
        if "does it converge" in text:
            return [int(not self.converges())]
        if "their mean" in text:
            losses = list(map(self.loss, self.X, self.targets()))
            mean, (l1, l2) = sum(losses) / len(losses), self.penalties()
            weights = [w for layer in self.layers for neuron in layer["w"] for w in neuron]
            penalty = sum(l1 * abs(w) + l2 * w**2 / 2 for w in weights)
            return [*losses, mean, *[mean + penalty] * ("and J" in text)]
        if "for two epochs" in text:
            wrong = [any(deltas[-1]) for _, deltas, _, _ in self.train(2)]
            return [sum(wrong[: len(self.X)]), sum(wrong[len(self.X) :])]
        if "does it get wrong" in text:
            return [sum(map(self._is_wrong, self.X, self.last_column))]
        if "What is the verdict" in text:
            return [self.verdict(self.X[0])]
        if "Which" in text:
            return [self._flip(labels[0])]
        steps = self.train() if "The rule is" in text else [(self.forward(self.X[0]), [], [], 0)]
        cells = (re.fullmatch(r"(?:Step (\d): )?(\D)(\d*)", label).groups() for label in labels)
        return [self._value(steps[int(n or 1) - 1], *name) for n, *name in cells]

    def _is_wrong(self, x, name):
        verdict = self.verdict(x)
        if len(self.layers[-1]["w"]) > 1:
            return name != (re.findall("“(.*?)”", self.text) or "123")[verdict]
        positive = (re.findall("Firing means “(.*?)”", self.text) or ["1"])[0]
        return verdict != (name == positive)

    def _flip(self, label):
        z = self.forward(self.X[0])[-1][1]
        if label == "θ":
            return z[0]
        k, biases = int(label[1:] or 1) - 1, self.layers[-1]["b"]
        gap = (max(z) if "largest" in self.text else self.threshold) - z[k]
        return biases[k] + gap / self.constant if biases else gap

    def _value(self, step, letter, digits):
        passes, deltas, layers, threshold = step
        if letter in "wv":
            weights, places = layers[-(letter == "v")]["w"], [int(each) - 1 for each in digits]
            found = weights[places.pop(0)] if len(weights) > 1 or len(places) == 2 else weights[0]
            earlier = sum(len(layer["w"]) for layer in layers[:-2]) * (letter == "v")
            return found[places[0] - earlier] if places else found
        every = {
            "θ": [threshold],
            "φ": passes[0][0],
            "K": passes[0][0],
            "h": [each for _, _, out in passes[:-1] for each in out],
            "z": passes[-1][1],
            "ŷ": passes[-1][2],
            "δ": deltas and deltas[-1],
            "ε": [each for layer in deltas[:-1] for each in layer],
            "b": layers and layers[0]["b"],
        }[letter]
        return every[int(digits) - 1] if digits else every
