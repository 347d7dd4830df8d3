"""What a reader must know about a figure whose axes are two of the model's numbers."""

from collections.abc import Sequence

from perceptron.experiment.analysis.weight_plane import WeightPlane
from perceptron.experiment.results import Results
from perceptron.explain.notation import B
from perceptron.explain.numbers import equals
from perceptron.language import sentences, tr


def caveats(plane: WeightPlane, runs: Sequence[Results]) -> str:
    said = []
    if plane.results.scaling:
        said.append(tr("These are the weights of the scaled inputs."))
    top = plane.network.top
    are_weights = all(each.kind == "weights" for each in plane.axes)
    if top.bias is not None and plane.network.single and top.weights.size == 2 and are_weights:
        said.append(tr("This is the slice at {bias}.", bias=equals(B, top.bias[0])))
    elif plane.is_slice:
        said.append(tr("This is a slice: the model's other numbers are held where it has them."))
    if any(map(plane.leaves_the_plane, runs)):
        said.append(
            tr("Training also moved other numbers, so its path is projected onto this plane.")
        )
    if any(run.training and len(plane.course(run)) <= run.training.updates for run in runs):
        said.append(tr("After its first updates, a long path joins only the ends of epochs."))
    return sentences(*said)
