"""The lab's request: a state and what the student did, to the next state and all that it shows."""

from dataclasses import replace
from typing import Any

import numpy as np
import yaml

from perceptron import limits
from perceptron.faults import Refusal
from perceptron.lab.live import controls
from perceptron.lab.live.acts import SLICE, WHOLE, Act, after, grips, starting_from
from perceptron.lab.live.state import State, from_link, results_of
from perceptron.lab.picture.lab_spec import Typed, layers_of, settled, takes_a_line, typed
from perceptron.lab.picture.panels import Panels
from perceptron.lab.picture.plane import LabPlane
from perceptron.language import sentences, tr
from perceptron.lesson.explain.notation import Wording
from perceptron.lesson.explain.numbers import show, vector

_USUAL_CAP = 100  # epochs
_MOVING = ("plane", "scores")
_IN_TURN = ("network", "curves", "goal")
_NUDGE = 1e-12  # of the rate; thousands of times what two computers' rounding differs by
_TRIAL = 2  # seconds. Training that takes longer counts as sensitive.


def frame(*, options: Typed, wording: Wording, state: Any, act: Typed) -> dict[str, Any]:
    """`options` are the block's, and a link's `state` is its text. The answer is `refused`, or:

    - `state`, and the `epoch` that training has reached. It is `behind` if that is not its end.
    - `parts`, the HTML of each part that may have changed, and `grips`, what can be held.
    - `wait`, the milliseconds after which Play goes on, if it can.
    - `said`, for a screen reader, and `file`, the spec, if that was asked for.
    """
    done = Act(**act)
    try:
        before = from_link(state) if done.name == "link" else State.model_validate(state)
        return _shown(after(before, done, options), done, options, wording)
    except Exception as error:
        if done.name == "link" or isinstance(error, ValueError | Refusal):
            return {"refused": True}  # whatever a link holds, the lab must go on
        raise


def _shown(state: State, act: Act, options: Typed, wording: Wording) -> dict[str, Any]:
    results = results_of(state, WHOLE if act.name == "save" else SLICE)
    training, view = results.training, LabPlane(results, state.heights)
    if state.line and (not takes_a_line(results) or state.line.start == state.line.end):
        raise ValueError
    if state.line and not results.classes and not state.line.weights[1]:
        raise ValueError  # it is upright, and so predicts nothing
    state = state.replace(spec=settled(state.spec, results), heights=view.heights)
    epoch, goes_on = (training.epochs, training.outcome == "stopped") if training else (0, False)
    cap = results.spec.train.epochs if results.spec.train else 0
    is_playing = act.name in ("play", "run")
    if is_playing:  # once it has converged, a moved point should get time to be learnt
        cap = epoch if goes_on else max(cap, _USUAL_CAP)
        state = state.with_train(epochs=str(cap))
    behind = goes_on and epoch < cap
    plays_on = is_playing and goes_on and epoch < limits.LAB_EPOCHS.most

    task, offered = options["task"], options["controls"]
    held = grips(view, state.line, offered) if act.chosen else []
    ring = next(((x, y) for name, x, y in held if name == act.chosen), None)
    row = 0 if behind else state.row
    results = replace(results, spec=results.spec.replace(values=options["values"]))  # for the goal
    panels = Panels(options["name"], results, view, options["goal"], task, state.line, row, ring)
    answer: dict[str, Any] = {"state": state.written(), "epoch": epoch, "behind": behind}
    # A rule that learns from mistakes may be done in five epochs, which should be seen.
    is_paced = training and not training.learning_rule.descends and epoch <= 30
    answer["wait"] = (2400 // (epoch + 3) if is_paced else 0) if plays_on else None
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
    answer["grips"] = grips(view, state.line, offered)
    answer["said"] = sentences(ring and _place(view, act.chosen), panels.summary())
    if act.name == "save":
        answer["file"] = _spec_file(state, panels, wording)
    return answer


def _place(view: LabPlane, chosen: str) -> str:
    if not chosen.isdecimal():
        return tr("A handle of your line.")
    assert view.results.data
    data, classes, row = view.results.data, view.results.classes, int(chosen)
    values = {"number": row + 1, "place": vector(view.points[row])}
    if classes and data.labels is not None:
        name = classes[data.labels[row]]
        return tr("Example {number} is at {place}, in class {name}.", name=name, **values)
    assert data.values is not None
    target = tr("The data says {target}.", target=show(data.values.item(row)))
    return sentences(tr("Example {number} is at {place}.", **values), view.heat and target)


class _Dumper(yaml.SafeDumper):
    """A spec reads every value as text, so a number needs no quotes."""

    yaml_implicit_resolvers = {}  # noqa: RUF012


def _spec_file(state: State, shown: Panels, wording: Wording) -> str:
    training, comment = shown.results.training, ""
    if training and training.outcome != "converged":
        state = state.with_train(epochs=str(training.epochs))
    if training and (shown.steps or _is_sensitive(state, shown)):
        state = starting_from(state, shown.model, layers_of(shown.model))
        state = state.with_keys(arithmetic=None if shown.model.exact else "float")
        said = tr("These weights are the lab's, in epoch {epoch}.", epoch=training.epochs)
        comment = f"# {said} {tr('Training again might not reach them.')}\n"
    elif training and training.outcome == "diverged":
        state = state.with_keys(expect={"train.outcome": "diverged"})
    spec = typed({"language": wording.language, "notation": wording.notation or None}) | state.spec
    return comment + yaml.dump(
        spec, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def _is_sensitive(state: State, shown: Panels) -> bool:
    """Whether training magnifies rounding error, or meets a tie that rounding decides."""
    training = shown.results.training
    if not training or shown.model.exact or shown.results.spec.model.kernel:
        return False
    for factor in (1 - _NUDGE, 1 + _NUDGE):
        trial = results_of(state.with_train(rate=str(training.rate * factor)), _TRIAL)
        layers = zip(trial.network.layers, shown.model.layers, strict=True)
        if not all(np.allclose(a.weights, b.weights, rtol=1e-7, atol=1e-9) for a, b in layers):
            return True
    return False
