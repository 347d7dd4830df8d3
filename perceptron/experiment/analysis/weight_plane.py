"""Two of the output neuron's numbers as a plane, in the learner's units, and the loss over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from perceptron.engine.arrays import Array
from perceptron.engine.model import Layer, Network
from perceptron.engine.score import row_losses
from perceptron.experiment.analysis.sliders import Setting, setting
from perceptron.experiment.results import Results
from perceptron.faults import SpecError

_NO_INPUT = np.empty(0)
_SUMS_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class WeightPlane:
    """Every other number is held where the model has it."""

    results: Results
    axes: tuple[Setting, Setting]

    @classmethod
    def over(cls, results: Results, names: Sequence[str]) -> "WeightPlane":
        """Without names, the first two weights; or the one weight and the bias."""
        if results.spec.model.kernel:
            raise SpecError((), "A model with a `kernel` has a count for each row, and no weights.")
        top = results.network.top
        axes = [setting(results, name, ("over", index)) for index, name in enumerate(names)]
        if not names:
            axes = [Setting("weights", index) for index in range(min(top.weights.shape[1], 2))]
            axes = [*axes, Setting("threshold" if top.bias is None else "bias")][:2]
        if len(axes) != 2 or axes[0] == axes[1] or any(each.kind == "inputs" for each in axes):
            cause = "`over` takes two of the model's own numbers, such as [weights.1, bias]."
            raise SpecError(("over",), cause)
        return cls(results, (axes[0], axes[1]))

    @cached_property
    def network(self) -> Network:
        return self.as_learnt(self.results.network)

    @cached_property
    def model(self) -> Array:
        return self.place(self.network)

    def as_learnt(self, network: Network) -> Network:
        """One that takes the raw inputs, as the learner saw it."""
        network, scaling = replace(network, feature_map=None), self.results.scaling
        return (scaling.scaled(network) if scaling else network).in_floats()

    def place(self, network: Network) -> Array:
        return np.array([each.value(network, _NO_INPUT) for each in self.axes], dtype=float)

    def at(self, place: Array) -> Network:
        network = self.network
        for each, value in zip(self.axes, place.tolist(), strict=True):
            network, _ = each.set(network, _NO_INPUT, value)
        return network

    @cached_property
    def sums(self) -> tuple[Array, Array]:
        """A and c, such that each training row's z − threshold at a place p is A p + c."""
        rows, network = self.results.as_seen.rows, self.at(np.zeros(2))
        assert rows
        top = network.forward(learners_inputs(self.results, rows.X))[-1]
        constant = {"bias": float(network.bias_input), "threshold": -1.0}
        columns = [
            np.full(rows.count, constant[it.kind]) if it.kind in constant else top.x[:, it.index]
            for it in self.axes
        ]
        return np.column_stack(columns), top.z[:, 0] - network.threshold

    def half_planes(self) -> tuple[Array, Array]:
        """A and c, such that each training row is right where A p + c is positive."""
        rows, (A, c) = self.results.rows, self.sums
        assert rows and rows.labels is not None and rows.score.right is not None
        signs = 2.0 * rows.labels - 1
        offsets = signs * c - float(self.network.band or 0)
        # A row that neither number touches is right everywhere or nowhere, ties included.
        offsets = np.where(A.any(axis=1), offsets, 2.0 * rows.score.right - 1)
        return A * signs[:, np.newaxis], offsets

    def course(self, run: Results) -> list[Network]:
        """From the start, through each update on record, and then the ends of later epochs."""
        if not ((training := run.training) and run.rows):
            return []
        updates = training.recorded_updates
        networks = [run.start, *(run.whole(step.after) for step in updates)]
        if len(updates) < training.updates:
            done = updates[-1].number // run.rows.count if updates else 0
            networks += [each.network for each in training.snapshots if each.epoch > done]
        return [self.as_learnt(network) for network in networks if network.finite]

    def path(self, run: Results) -> Array:
        return np.array([self.place(network) for network in self.course(run)]).reshape(-1, 2)

    @property
    def is_slice(self) -> bool:
        """Whether the model has numbers besides these two."""
        has = {"weights": True, "bias": self.network.top.bias is not None, "threshold": False}
        return sum(part.size for part in self.network.parts) > sum(has[it.kind] for it in self.axes)

    def leaves_the_plane(self, run: Results) -> bool:
        """Whether any of the other numbers is ever not where this plane holds it."""
        return not all(
            np.allclose(_numbers(network), _numbers(self.at(self.place(network))), 1e-9, 0)
            for network in self.course(run)
        )

    def holds(self, run: Results) -> bool:
        """Whether another run's weights mean what these do."""

        def meaning(it: Results) -> object:
            layers = [(layer.weights.shape, layer.bias is None) for layer in it.network.layers]
            return [feature.name for feature in it.as_seen.features], layers, it.network.bias_input

        return meaning(run) == meaning(self.results)


def learners_inputs(results: Results, X: Array) -> Array:
    """Rows of `results.as_seen`, scaled if training scaled them."""
    return (results.scaling.apply(X) if results.scaling else X).astype(float)


def _numbers(network: Network) -> Array:
    biases = (0 * own.weights[:, 0] if own.bias is None else own.bias for own in network.layers)
    weights = (layer.weights.ravel() for layer in network.layers)
    return np.concatenate([*weights, *biases, [float(network.threshold)]])


@np.errstate(all="ignore")  # far from the model a loss may overflow, and then has no contour
def objectives(plane: WeightPlane, places: Array) -> Array:
    """At each place: the mean loss of the training rows, plus any penalty."""
    results, (A, c) = plane.results, plane.sums
    rows, training = results.as_seen.rows, results.training
    assert rows and training
    hyper, network = training.hyper.in_floats(), plane.network
    sums = network.forward(learners_inputs(results, rows.X))[-1].z
    # Only the first output's sum depends on the place. This layer passes sums on as they are.
    outputs = Layer(np.eye(network.outputs), None, network.top.activation)
    top, targets = replace(network, layers=(outputs,)), rows.targets.astype(float)
    means, batches = [], min(len(places), 1 + len(places) * sums.size // _SUMS_AT_ONCE)
    for some in np.array_split(places, batches):
        z = np.tile(sums, (len(some), 1))
        z[:, 0] = (some @ A.T + c).ravel() + network.threshold
        losses = row_losses(top, hyper.rule, np.tile(targets, (len(some), 1)), top.forward(z)[-1])
        means.append(losses.reshape(len(some), -1).mean(axis=1))
    penalties = [hyper.penalty(plane.at(each)) for each in places] if hyper.l1 or hyper.l2 else 0
    return np.asarray(np.concatenate(means) + np.array(penalties))
