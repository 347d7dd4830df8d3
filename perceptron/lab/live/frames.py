"""The lab's request: a state and what the student did, to the next state and all that it shows."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from perceptron import limits
from perceptron.engine.trace import Training
from perceptron.faults import Refusal
from perceptron.lab.live import controls, gestures
from perceptron.lab.live.saving import spec_file
from perceptron.lab.live.settings import FIELD, changed, with_weight
from perceptron.lab.live.state import State, normalised, results_of
from perceptron.lab.picture.lab_spec import settled, takes_a_line
from perceptron.lab.picture.panels import Panels
from perceptron.lab.picture.plane import LabPlane
from perceptron.language import sentences, tr
from perceptron.lesson.explain.numbers import show, vector
from perceptron.lesson.explain.wording import Wording

_SLICE = 0.04  # seconds of training between two pictures
_WHOLE = 20  # seconds, for what must start from the very model that is on the screen
_USUAL_CAP = 100  # epochs
_MOVING = ("plane", "scores")
_IN_TURN = ("network", "curves", "goal")


@dataclass(frozen=True)
class Act:
    """What the student did."""

    name: str = "show"
    value: str = ""  # of a control; or what is held
    x: float = 0  # in pixels: where a tap was, or how far a move went
    y: float = 0
    tool: str = "0"
    epoch: int = 0  # the last that was shown
    chosen: str = ""  # what the keys move
    count: int = 0  # of the pictures so far, where more will follow at once
    sees_weights: bool = False  # their fields are unfolded, and so worth drawing


def frame(
    files: Mapping[str, bytes], *, options: dict[str, Any], state: Any, act: dict[str, Any]
) -> dict[str, Any]:
    """`options` are the block's, and a link's `state` is its text. The answer is `refused`, or:

    - `state`, and the `epoch` that training has reached. It is `behind` if that is not its end.
    - `parts`, the HTML of each part that may have changed, and `grips`, what can be held.
    - `wait`, the milliseconds after which Play goes on, if it can.
    - `said`, for a screen reader, and `file`, the spec, if that was asked for.
    """
    done = Act(**act)
    with Wording(**options["wording"]).applied():
        try:
            before = (
                normalised(State.from_link(state)) if done.name == "link" else State.read(state)
            )
            return _shown(_after(before, done, options), done, options)
        except (ValueError, Refusal):
            return {"refused": True}
        except Exception:
            if done.name != "link":  # whatever a link holds, the lab must go on
                raise
            return {"refused": True}


def _after(state: State, act: Act, options: dict[str, Any]) -> State:
    if act.name == "save" and "kernel" in state.spec["model"]:
        return replace(state, row=0)  # no spec holds its counts, so the epoch is finished first
    if act.name in ("show", "link", "save"):
        return state
    if act.name in ("play", "run", "pause", "row", "epoch", "reset"):
        return _trained(state, act) if "train" in state.spec else state
    view = _view(json.dumps(state.written()))
    if act.name.startswith(FIELD):
        shown = Panels("", results_of(state, _WHOLE), view, {}, row=state.row).model
        return with_weight(state, shown, act.name, act.value)
    after = _edited(state, view, act, options["controls"])
    if after.spec == state.spec or "train" not in after.spec:
        return after
    # New points or settings are trained to the end, wherever Reset or a step had stopped.
    epochs = max(int(after.spec["train"]["epochs"]), options["epochs"])
    return after.with_keys("train", epochs=str(epochs))


def _edited(state: State, view: LabPlane, act: Act, offered: list[str]) -> State:
    match act.name:
        case "tap" | "add" | "remove" if "points" not in offered:
            return state
        case "tap":
            return gestures.tapped(state, view, act.value, act.x, act.y, act.tool)
        case "add":
            x, y = view.plot.at(view.plot.window())[:4].mean(axis=0).tolist()
            return gestures.tapped(state, view, "", x, y, act.tool.replace(gestures.ERASER, "0"))
        case "remove":
            return gestures.tapped(state, view, act.value, 0, 0, gestures.ERASER)
        case "move":
            return gestures.moved(state, view, act.value, act.x, act.y)
        case "line":
            return replace(state, line=None if state.line else gestures.first_line(view))
    return changed(state, view.results, act.name, act.value)


@lru_cache(maxsize=1)  # every move of a drag starts from the same state
def _view(written: str) -> LabPlane:
    state = State.read(json.loads(written))
    return LabPlane(results_of(state, _SLICE), state.heights)


def _trained(state: State, act: Act) -> State:
    def until(epoch: int, row: int = 0) -> State:
        epochs = str(min(epoch, limits.LAB_EPOCHS.most))
        return replace(state.with_keys("train", epochs=epochs), row=row)

    match act.name:
        case "reset":
            return until(0)
        case "pause":
            return until(act.epoch, state.row)
        case "run":  # slowly at first, when most happens
            return until(act.epoch + 1 + act.epoch // 15)
    results = results_of(until(act.epoch, state.row), _SLICE)
    assert results.training
    in_epoch = [step for step in results.training.steps if step.epoch == act.epoch]
    if 0 < state.row < len(in_epoch):
        return until(act.epoch, state.row + 1 if act.name == "row" else 0)
    epoch = act.epoch + 1 if results.training.outcome == "stopped" else 1
    return until(epoch, int(act.name == "row"))


def _shown(state: State, act: Act, options: dict[str, Any]) -> dict[str, Any]:
    results = results_of(state, _WHOLE if act.name == "save" else _SLICE)
    training, view = results.training, LabPlane(results, state.heights)
    if state.line and (not takes_a_line(results) or state.line.start == state.line.end):
        raise ValueError
    if state.line and not results.classes and not state.line.weights[1]:
        raise ValueError  # it is upright, and so predicts nothing
    state = replace(state, spec=settled(state.spec, results), heights=view.heights)
    epoch, goes_on = (training.epochs, training.outcome == "stopped") if training else (0, False)
    cap = results.spec.train.epochs if results.spec.train else 0
    is_playing = act.name in ("play", "run")
    if is_playing:  # once it has converged, a moved point should get time to be learnt
        cap = epoch if goes_on else max(cap, _USUAL_CAP)
        state = state.with_keys("train", epochs=str(cap))
    behind = goes_on and epoch < cap
    plays_on = is_playing and goes_on and epoch < limits.LAB_EPOCHS.most

    task, offered = options["task"], options["controls"]
    held = gestures.grips(view, state.line, offered) if act.chosen else []
    ring = next(((x, y) for name, x, y in held if name == act.chosen), None)
    row = 0 if behind else state.row
    results = replace(results, spec=results.spec.replace(values=options["values"]))  # for the goal
    panels = Panels(options["name"], results, view, options["goal"], task, state.line, row, ring)
    answer: dict[str, Any] = {"state": state.written(), "epoch": epoch, "behind": behind}
    answer["wait"] = _wait(training) if training and plays_on else None
    has_fields = "weights" in offered and act.sees_weights
    fields = {"weights": controls.weight_fields(results, panels.model)} if has_fields else {}
    if act.count and act.name == "move":
        return answer | {"parts": panels.drawn(*_MOVING) | fields}
    if act.count and (behind or plays_on) and not answer["wait"]:
        turn = _IN_TURN[act.count % len(_IN_TURN)]
        return answer | {"parts": panels.drawn(*_MOVING, turn) | fields}
    # A link may have other inputs, which the lesson's features would not fit.
    features = options["features"] if list(state.spec["inputs"]) == options["inputs"] else []
    answer["parts"] = panels.drawn() | {
        **fields,
        "bar": controls.bar(offered, options["saves"]),
        "tools": controls.tools(state, view, offered),
        "settings": controls.settings(state, results, offered, features),
    }
    answer["grips"] = gestures.grips(view, state.line, offered)
    answer["said"] = sentences(ring and _place(view, act.chosen), panels.summary())
    if act.name == "save":
        answer["file"] = spec_file(state, panels, options["wording"])
    return answer


def _wait(training: Training) -> int:
    """A rule that learns from mistakes may be done in five epochs, which should be seen."""
    if training.learning_rule.descends or training.epochs > 30:
        return 0
    return 2400 // (training.epochs + 3)


def _place(view: LabPlane, chosen: str) -> str:
    if not chosen.isdecimal():
        return tr("A handle of your line.")
    results, place = view.results, vector(view.points[row := int(chosen)])
    assert results.data
    if results.data.labels is None or not results.classes:
        assert results.data.values is not None
        target = show(results.data.values.item(row))
        return sentences(
            tr("Example {number} is at {place}.", number=row + 1, place=place),
            tr("The data says {target}.", target=target) if view.heat else None,
        )
    name = results.classes[results.data.labels[row]]
    return tr(
        "Example {number} is at {place}, in class {name}.", number=row + 1, place=place, name=name
    )
