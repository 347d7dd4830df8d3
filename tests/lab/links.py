"""States as a careless or a curious student might put them into a link."""

from copy import deepcopy

MARKUP = "\"'></svg><x-hit onclick=hit>&lt;"
ODD = [
    *(None, True, False, 0, -1, 0.5, 1e308, 5e-324, 10**30, [], {}, [[]], {"": {}}, ["a", "b"]),
    *("", " ", "0", "1", "-1", "2", "3", "7", "500", "100001", "0.999", "1/3", "1/0", "1,5", "50%"),
    *("nan", "inf", "1e15", "1e150", "1e308", "1e-15", "1e-320", "1e999999999", "9" * 5000, "٣"),
    *("yes", "no", "none", "all", "random", "sign", "softmax", "relu", "line", "x1^99", "1/x1"),
    *("\0", "\ud800", "\u202e", "\n", "a" * 20_000, "{0}", "*a", "rows.csv", MARKUP),
]
KEYS = {
    (): {
        "row": [1, 3, 10**9],
        "line": [[[0, 0], [1, 1]], [[0, 0], [0, 1]], [[0, 0], ["1e-300", "1e300"]]],
        "heights": [[0, 1], [1, 1], [1, 0], [0, "1e-300"]],
        "surface": [{"shape": "hills"}, {"shape": "plane", "noise": "1e300"}],
    },
    ("spec",): {
        "arithmetic": ["exact", "float"],
        "output": ["y"],
        "classes": [["a", "b"], {"0": "a", "1": "a"}],
        "inputs": [["a", "b"], 2, {"a": "A", "b": "B"}, {"a": {"range": [0, 1]}, "b": {}}],
        "features": [["x1"], ["x1^9", "x2^9"], ["log(x1)"], ["exp(exp(x1))"]],
        "train": [{}],
        "model": [{}],
    },
    ("spec", "model"): {
        "kernel": ["rbf", {"kind": "polynomial", "degree": 9}],
        "hidden": [[{"units": 8}] * 6, 2, [2], {"units": 2}],
        **{key: ["1"] for key in ("threshold", "band", "bias", "bias_input", "weights", "tie")},
    },
    ("spec", "train"): {
        "rule": ["hebb", "delta", "signed"],
        "loss": ["hinge", "cross-entropy"],
        "decay": ["1/t"],
        "pick": ["mistake"],
        "keep": ["best", "average"],
        "stop": ["never"],
        "scale": ["standard"],
        "order": [[1, 1], [2, 1, 3, 4]],
        **{key: ["0.5"] for key in ("rate", "l1", "l2", "momentum", "test")},
        **{key: ["2", "150"] for key in ("epochs", "batch", "seed")},
    },
}


def places(tree):
    """Each value, as what holds it and its key there. Of a long list, only the first few."""
    indices = range(len(tree))[:3] if isinstance(tree, list) else ()
    for key in tree if isinstance(tree, dict) else indices:
        yield tree, key
        yield from places(tree[key])


def mutated(state, random):
    state = deepcopy(state)
    for _ in range(random.choice([1, 1, 2])):
        if found := list(places(state)):
            _mutate(state, *random.choice(found), random)
    return state


def _mutate(state, holder, key, random):
    value = holder[key]
    match random.choice(["replace"] * 3 + ["add"] * 3 + ["drop", "rename", "wrap", "grow", "cut"]):
        case "add":
            path, holder = random.choice(list(KEYS)), state
            for name in path:
                holder = holder.get(name) if isinstance(holder, dict) else None
            key, likely = random.choice(list(KEYS[path].items()))
            if isinstance(holder, dict):
                holder[key] = deepcopy(random.choice(random.choice([likely, likely, ODD])))
        case "drop":
            del holder[key]
        case "rename" if isinstance(holder, dict):
            holder[random.choice([key.upper(), f" {key}", MARKUP, ""])] = holder.pop(key)
        case "wrap":
            for _ in range(random.choice([1, 200])):
                holder[key] = [holder[key]]
        case "grow" if isinstance(value, str | list):
            holder[key] = deepcopy(value * random.choice([2, 100, 10_000]))
        case "cut" if isinstance(value, str | list):
            holder[key] = value[: len(value) // 2]
        case _:
            holder[key] = deepcopy(random.choice(ODD))
