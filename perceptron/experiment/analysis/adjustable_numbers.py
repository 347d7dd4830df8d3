"""The numbers that a slider or a family of curves can vary."""

from dataclasses import dataclass, replace
from typing import Literal

from perceptron.engine.arrays import Array, Number
from perceptron.engine.model import Network
from perceptron.experiment.analysis.worked_cases import in_arithmetic
from perceptron.experiment.results import Results
from perceptron.faults import Key, SpecError, quoted, suggestion


@dataclass(frozen=True)
class Setting:
    """One number that can be varied. Weights and bias are those of the first output neuron."""

    kind: Literal["bias", "threshold", "weights", "inputs"]
    index: int = 0

    def value(self, network: Network, x: Array) -> Number:
        if self.kind == "threshold":
            return network.threshold
        if self.kind == "bias":
            return 0 if network.top.bias is None else network.top.bias.item(0)
        value: Number = (x if self.kind == "inputs" else network.top.weights[0]).item(self.index)
        return value

    def set(self, network: Network, x: Array, value: Number) -> tuple[Network, Array]:
        number, top = in_arithmetic(network, [value]).item(), network.top
        if self.kind == "threshold":
            return replace(network, threshold=number), x
        if self.kind == "inputs":
            x = x.copy()
            x[self.index] = number
            return network, x
        weights = top.weights.copy()
        bias = None if top.bias is None else top.bias.copy()
        if self.kind == "bias":
            bias = in_arithmetic(network, [0] * network.outputs) if bias is None else bias
            bias[0] = number
        else:
            weights[0, self.index] = number
        return network.with_top(weights, bias), x


def setting(results: Results, name: str, key: Key) -> Setting:
    """The setting that a name such as `bias`, `weights.hours` or `inputs.2` stands for."""
    inputs = [feature.name for feature in results.features]
    seen = [feature.name for feature in results.as_seen.features]
    units = [f"h{unit + 1}" for unit in range(results.network.top.weights.shape[1])]
    known = {"bias": Setting("bias"), "threshold": Setting("threshold")}
    numbered = {}
    for index, source in enumerate(units if results.network.hidden else seen):
        known[f"weights.{source}"] = numbered[f"weights.{index + 1}"] = Setting("weights", index)
    for index, source in enumerate(inputs):
        known[f"inputs.{source}"] = numbered[f"inputs.{index + 1}"] = Setting("inputs", index)
    found = {path.casefold(): each for path, each in (numbered | known).items()}
    if name.casefold() not in found:
        raise SpecError(key, f"{quoted(name)} cannot be varied. {suggestion(name, known)}")
    return found[name.casefold()]
