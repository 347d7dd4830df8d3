"""The page that a spec gets when it has no `page` of its own.

It goes in a lecturer's order: the data, the model, the rule, the run and the result.
"""

from collections.abc import Iterator
from typing import Any

from perceptron.engine.feature_map import Formulas
from perceptron.experiment.analysis.decision_regions import decision_regions
from perceptron.experiment.analysis.worked_cases import all_binary
from perceptron.experiment.privacy.public import published, too_revealing
from perceptron.experiment.privacy.withheld import if_published
from perceptron.experiment.results import Results, Trained, has_data, is_trained
from perceptron.language import tr
from perceptron.lesson.blocks.evaluation.data import Points
from perceptron.lesson.blocks.evaluation.images import has_pixel_weights, is_image
from perceptron.lesson.blocks.model.boundary import usual_boundary
from perceptron.lesson.blocks.practice.lab import Lab
from perceptron.lesson.blocks.practice.try_case import Try
from perceptron.lesson.blocks.training.replay import usual_frame
from perceptron.lesson.explain.score_claims import FEW_ROWS

Blocks = Iterator[Any]

_FEW_INPUTS = 6
_MOST_CASES = 2  # worked in view
_MOST_FOLDED_CASES = 6
_MOST_TRIED = 20  # inputs


def default_page(results: Results) -> list[Any]:
    if too_revealing(results):
        return list(_counts_and_scores(published(results)))
    results = published(results)
    if results.data is None:
        blocks = [*_model(results), *_without_data(results)]
    else:
        training = _training(results) if is_trained(results) else _worked(results)
        blocks = [*_data(results), *_model(results), *training, *_result(results)]
    blocks += [{"try": {"still": "no"}}] * Try.suits(results)
    return [*blocks, _section(tr("Check your understanding")), {"exercise": {"count": "3"}}]


def _section(heading: str, prose: str = "") -> dict[str, str]:
    return {"text": f"## {heading}\n\n{prose}".strip()}


def _fold(title: str, *blocks: Any) -> dict[str, Any]:
    return {"fold": {"title": title, "blocks": list(blocks)}}


def _is_by_hand(results: Results) -> bool:
    """Whether the data is a textbook's table, which a student can work through."""
    is_small = results.statistics.count <= FEW_ROWS and results.network.inputs <= _FEW_INPUTS
    return is_small and not (results.private or is_image(results))


def _counts_and_scores(results: Results) -> Blocks:
    yield from (_section(tr("The data")), "data")
    withheld = tr("Its weights are not shown, since they would give a private example away.")
    yield _section(tr("The model"), withheld if results.training else "")
    yield {"diagram": {"symbols": "yes" if results.training else "no"}}
    if results.training:
        yield from (_section(tr("The learning rule")), "rule")
    # Mistakes are mere counts, where the losses of so few rows are equations in their values.
    if results.classes and results.training and len(results.training.mistakes) > 1:
        yield from (_section(tr("The run")), {"history": "mistakes"})
    yield from (_section(tr("The result")), "outcome", *["scores"] * bool(results.compare))
    yield from _repeats(results)


def _data(results: Results) -> Blocks:
    yield from (_section(tr("The data")), "data")
    if _is_by_hand(results):
        yield {"table": {"predictions": "no"}}
    if is_image(results):
        yield from [{"images": "rows"}] * bool(results.classes and not results.private)
    elif has_data(results) and Points.suits(results) and len(results.features) <= 2:
        yield "points"


def _model(results: Results) -> Blocks:
    network = results.network
    yield _section(tr("The model"))
    if not results.training:
        yield "diagram"
    elif not results.spec.model.kernel:  # which starts with no weights to draw
        has_start = if_published(lambda: results.start.top.weights.any()) is not None
        yield {"diagram": {"start" if has_start else "symbols": "yes"}}
    diagram_names_inputs = network.single and network.linear and network.inputs <= _FEW_INPUTS
    options = {"key": "no"} if diagram_names_inputs or is_image(results) else {}
    options |= {"symbols": "yes"} if results.training else {}
    yield {"formula": options} if options else "formula"


def _without_data(results: Results) -> Blocks:
    network = results.network
    yield from _worked(results)
    if all_binary(results) and len(results.features) <= _FEW_INPUTS:
        yield from (_section(tr("Every possible input")), "table")
    elif len(results.cases) > 1 or len(results.features) == 1:
        yield from (_section(tr("Side by side")), "table")
    if results.compare:
        yield "scores"
    if picture := _picture(results):
        is_curve = "curve" in picture
        yield _section(tr("From input to output") if is_curve else tr("The decision boundary"))
        yield picture
    is_total = not isinstance(network.feature_map, Formulas) or network.feature_map.total
    if len(results.features) <= _MOST_TRIED and network.outputs <= _FEW_INPUTS and is_total:
        prose = tr("Change something, and predict the result before you look.")
        yield _section(tr("Try it yourself"), prose)
        yield {"explore": {"show": ["calculation", "contributions"]}}


def _training(results: Trained) -> Blocks:
    training = results.training
    yield from (_section(tr("The learning rule")), "rule")
    if not training.presented:
        return
    is_by_hand = _is_by_hand(results)
    # A replay works each step out, unless it goes by epochs.
    is_workable = not results.private and results.network.inputs <= _FEW_INPUTS
    if is_workable and (results.network.hidden or usual_frame(results) == "epoch"):
        yield from (_section(tr("The first update")), {"steps": {"rule": "no", "rows": "0"}})
    snapshots = if_published(lambda: training.snapshots) or ()
    has_replay = is_by_hand or (results.network.inputs <= 2 and len(snapshots) > 2)
    if has_replay or training.epochs > 1:
        replay = {"replay": "epoch"} if results.network.hidden else "replay"
        yield from (_section(tr("The run")), *[replay] * has_replay)
    if is_by_hand:
        yield _fold(tr("Training, step by step"), {"steps": {"rule": "no", "worked": "0"}})
    if training.epochs > 1:
        yield "history"


def _result(results: Results) -> Blocks:
    yield from (_section(tr("The result")), {"outcome": {"separability": "no"}})
    if results.compare:
        yield "scores"
    if picture := _picture(results):
        yield picture
    if Lab.suits(results):
        yield {"lab": {"figure": "no"}}
    if _is_by_hand(results):
        yield "table"
    elif results.classes:
        yield "confusion"
        if is_image(results) and not results.private:
            yield {"images": "mistakes"}
    if results.training:
        yield from _learnt(results)
    yield from _repeats(results)


def _learnt(results: Results) -> Blocks:
    network, is_by_hand = results.network, _is_by_hand(results)
    assert results.rows
    # Novikoff's bound, the evidence where a line does separate, is for pages that ask for it.
    has_mistakes = results.rows.score.correct != results.rows.count
    if has_mistakes and not (network.hidden or results.solving_is_slow) and results.geometry:
        evidence = "no" if results.geometry.separable else "yes"
        title = tr("Could any neuron get every example right?")
        yield _fold(title, {"outcome": {"training": "no", "evidence": evidence}})
    if results.spec.model.kernel:
        yield from (_section(tr("What it learnt")), {"formula": {"key": "no"}})
    elif network.hidden and not has_pixel_weights(results):
        yield from (_section(tr("What it learnt")), "diagram")
    elif not (network.single and (is_by_hand or len(results.as_seen.features) <= 3)):
        yield from (_section(tr("What it learnt")), "weights")
    if results.cases or (not is_by_hand and network.single and network.inputs <= _FEW_INPUTS):
        yield from _worked(results)
    elif not is_by_hand:
        yield _fold(tr("A worked example"), "calculation")


def _repeats(results: Results) -> Blocks:
    """Each block is of the first experiment that has the repeats, with the later ones beside it."""
    headings = {"runs": tr("How much is luck?"), "folds": tr("Cross-validation")}
    for block, heading in headings.items():
        names = [name for name, run in results.compare.items() if getattr(run, block)]
        if getattr(results, block):
            yield from (_section(heading), block)
        elif names:
            yield from (_section(heading), {block: {"of": names[0], "compare": names[1:]}})


def _worked(results: Results) -> Blocks:
    yield _section(tr("Worked examples") if len(results.cases) > 1 else tr("A worked example"))
    names = list(results.cases)
    if len(names) <= _MOST_CASES:
        yield "calculation"
        return
    yield {"calculation": {"case": names[:_MOST_CASES]}}
    folded = names[_MOST_CASES:][:_MOST_FOLDED_CASES]
    yield _fold(tr("More worked examples"), {"calculation": {"case": folded}})


def _picture(results: Results) -> Any:
    """The one plot that shows most, or None."""
    inputs, network = len(results.features), results.network
    if is_image(results) and results.classes:
        return None
    if inputs == 1 and not (results.classes and network.decides):
        return "curve"
    has_points = results.data or len(results.cases) > 1 or (all_binary(results) and inputs <= 8)
    if decision_regions(results) and (
        inputs <= (3 if network.single and network.linear else 2) or has_points
    ):
        return usual_boundary(results)
    if results.data:
        return "residuals" if network.outputs == 1 and not results.classes else None
    # Along the input with the heaviest weight, as one with none would give a flat line.
    index = 0 if network.feature_map else abs(network.layers[0].weights).max(axis=0).argmax()
    return {"curve": {"input": results.features[index].name}} if index else "curve"
