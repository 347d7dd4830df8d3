"""What a forward pass decided, and why, in words."""

from collections.abc import Sequence

import numpy as np

from perceptron.engine.network import Network, Pass
from perceptron.render.forward import worked_neurons, z_digits
from perceptron.render.numbers import equals, show, vector
from perceptron.render.symbols import class_name, neurons
from perceptron.render.text import listed


def is_tie(network: Network, top: Pass) -> bool:
    """Whether the verdict rests on a convention, and not on the sums."""
    if network.outputs > 1:
        return int((top.z == max(top.z)).sum()) > 1
    return network.band is None and bool(top.z[0] == network.threshold)


def conventions(network: Network, passes: Sequence[Pass], *, judged: bool) -> str:
    """The ties and bands that settled an output. If `judged`, a verdict tells of the last layer."""
    notes = []
    for depth, done in enumerate(passes[: -1 if judged and network.outputs == 1 else None]):
        if network.layers[depth].activation not in ("step", "sign"):
            continue
        for neuron in worked_neurons(network, depth, done):
            bar = network.threshold if neuron.is_output else 0
            if neuron.is_output and network.band is not None:
                inside = f"{neuron.sum} is within {show(network.band)} of {show(bar)}"
                if not done.output[neuron.index]:
                    notes.append(f"{inside}, so the output is 0.")
            elif done.z[neuron.index] == bar:
                notes.append(f"{neuron.sum} is exactly {show(bar)}, and a tie {_ruling(network)}.")
    return " ".join(notes)


def _ruling(network: Network) -> str:
    return "fires" if network.tie == "positive" else "does not fire"


def reason(network: Network, top: Pass) -> str:
    """Why the output layer chose the class that it did, as the start of a sentence."""
    first = neurons(network, -1)[0]
    if network.outputs > 1:
        best = [n for n in neurons(network, -1) if top.z[n.index] == max(top.z)]
        if len(best) > 1:
            return f"{listed(n.sum for n in best)} tie for the largest, and the first wins a tie"
        return f"{equals(best[0].sum, max(top.z), z_digits(best[0], top))} is the largest sum"
    z, digits = top.z[0], z_digits(first, top)
    subject, bar = equals("z", z, digits), str(show(network.threshold, digits))
    bar = f"the threshold {bar}" if network.threshold else bar
    if network.band is not None:
        inside = top.output[0] == 0
        side = "above" if z > network.threshold else "below"
        distance = show(network.band)
        where = f"within {distance} of" if inside else f"more than {distance} {side}"
        return f"{subject} is {where} {bar}"
    if z == network.threshold:
        return (
            f"The sum lands exactly on {bar}. By this model's convention a tie {_ruling(network)}"
        )
    return f"{subject} is {'above' if z > network.threshold else 'below'} {bar}"


def verdict(
    network: Network, top: Pass, classes: tuple[str, ...], output: str | None = None
) -> tuple[str, str]:
    """A sentence that leads up to the answer, and the answer."""
    if classes:
        answer = class_name(classes, network.classify(top.z[np.newaxis])[0])
        return f"{reason(network, top)}, so the verdict is", answer
    if len(top.output) > 1:
        return "The outputs are", vector(top.output)
    return (f"The prediction for {output} is" if output else "The output is"), vector(top.output)
