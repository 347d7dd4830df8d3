"""What a forward pass decided, and why, in words."""

from collections.abc import Sequence

import numpy as np

from perceptron.engine.model import Network, Pass
from perceptron.experiment.results import Results
from perceptron.language import listed, sentences, tr, tr_later
from perceptron.lesson.explain.forward_pass import outputs_text, worked_neurons, z_digits
from perceptron.lesson.explain.names import class_name, mentioned
from perceptron.lesson.explain.neurons import Neuron, neurons
from perceptron.lesson.explain.notation import Y_HAT, Z
from perceptron.lesson.explain.numbers import equals, show, vector


def is_tie(network: Network, top: Pass) -> bool:
    """Whether the verdict rests on a convention, and not on the sums."""
    if network.outputs > 1:
        return int((top.z == max(top.z)).sum()) > 1
    return network.band is None and bool(top.z[0] == network.threshold)


def conventions(network: Network, passes: Sequence[Pass], *, before_verdict: bool) -> str:
    """Notes on each tie or band that settled an output, unless the verdict will say the same."""
    shown = enumerate(passes[: -1 if before_verdict and network.outputs == 1 else None])
    worked = ((n, done) for depth, done in shown for n in worked_neurons(network, depth, done))
    return sentences(*(_convention(n, done) for n, done in worked if n.decides_alone))


def _convention(neuron: Neuron, done: Pass) -> str | None:
    network, values = neuron.network, {"sum": neuron.sum, "threshold": show(neuron.threshold)}
    if neuron.is_output and network.band is not None:
        within = tr_later("{sum} is within {band} of {threshold}, so the output is 0.")
        return None if done.output[neuron.index] else tr(within, band=show(network.band), **values)
    if done.z[neuron.index] != neuron.threshold:
        return None
    if network.tie_fires:
        return tr("{sum} is exactly {threshold}, and a tie fires.", **values)
    return tr("{sum} is exactly {threshold}, and a tie does not fire.", **values)


def answer(results: Results, network: Network, top: Pass) -> str:
    """The class, or else the outputs."""
    if results.classes:
        return class_name(results.classes, network.classify(top.z[np.newaxis])[0])
    return outputs_text(network, -1, top)


def verdict(results: Results, network: Network, top: Pass, answer: str) -> str:
    """The sentence that ends in the answer, which may be plain or marked up."""
    if not results.classes and len(top.output) > 1:
        return tr("The outputs are {answer}.", answer=answer)
    if not results.classes and (name := results.spec.output):
        return tr("The prediction for {name} is {answer}.", name=mentioned(name), answer=answer)
    if not results.classes:
        return tr("The output is {answer}.", answer=answer)
    neuron, starts_at_0 = neurons(network, -1)[0], results.classes[0] == "0"
    said = tr("The prediction is {answer}.", answer=answer)
    if network.outputs > 1:  # neurons count from 1, so z₈ may be the sum for the digit 7
        numbered = tr("That neuron stands for {answer}, which is the prediction.", answer=answer)
        return sentences(_largest(network, top), numbered if starts_at_0 else said)
    if not (reason := _convention(neuron, top)):
        z, digits, band = top.z[0], z_digits(neuron, top), network.band or 0
        above = tr_later("{sum} is above {threshold}, so the prediction is {answer}.")
        below = tr_later("{sum} is below {threshold}, so the prediction is {answer}.")
        said, band = (above, band) if z > network.threshold else (below, -band)
        edge = show(network.threshold + band, digits)
        said = tr(said, sum=equals(Z, z, digits), threshold=edge, answer=answer)
    is_signed = starts_at_0 and network.decides and top.output[0] == -1
    return sentences(reason, said, tr("An output of −1 stands for that class.") * bool(is_signed))


def winner(network: Network, top: Pass) -> str:
    """Which neuron's number is the output."""
    output = tr("So {output} = {number}.", output=Y_HAT, number=vector(top.output))
    return sentences(_largest(network, top), output)


def _largest(network: Network, top: Pass) -> str:
    most = max(top.z)
    best = [neuron for neuron in neurons(network, -1) if top.z[neuron.index] == most]
    if len(best) > 1:
        sums = listed(neuron.sum for neuron in best)
        return tr("{sums} tie for the largest, and the first wins a tie.", sums=sums)
    largest = equals(best[0].sum, most, z_digits(best[0], top))
    return tr("{sum} is the largest sum.", sum=largest)
