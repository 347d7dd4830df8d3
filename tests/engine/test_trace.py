"""The record of training is true, and bounded."""

from fractions import Fraction as F
from itertools import pairwise

SLOW = "{data: [[20, 0], [21, 1]], train: {epochs: 1000}}"


def test_a_long_run_leaves_a_short_record(ran):
    training = ran(SLOW).training
    assert (training.outcome, training.epochs) == ("converged", 443)
    assert [step.number for step in training.steps] == list(range(1, 201))
    assert len(training.later_updates) == 200
    epochs = [snapshot.epoch for snapshot in training.snapshots]
    assert epochs == [*range(0, 443, 8), 443]


def test_each_recorded_update_follows_from_the_one_before(ran):
    training = ran(SLOW).training
    steps = [*training.steps, *training.later_updates]
    for earlier, step in pairwise(steps):
        before, error = earlier.after.top, step.target[0] - step.passes[-1].output[0]
        assert step.x[0] == 20 + step.row and step.epoch == (step.number + 1) // 2
        assert step.deltas[0][0] == error and step.mistake == step.updated == (error != 0)
        assert step.after.top.weights[0, 0] == before.weights[0, 0] + error * step.x[0]
        assert step.after.top.bias[0] == before.bias[0] + error


def test_a_snapshot_is_what_stopping_at_its_epoch_gives(ran):
    snapshot = ran(SLOW).training.snapshots[30]
    stopped = ran(SLOW, train={"epochs": snapshot.epoch}).network
    assert snapshot.network.top.weights.tolist() == stopped.top.weights.tolist()


def test_a_shuffle_is_a_new_order_each_epoch_and_the_same_in_any_arithmetic(ran):
    def order(seed, arithmetic):
        train = {"shuffle": True, "seed": seed, "epochs": 3, "stop": "never"}
        results = ran(
            data=[[str(x), "ab"[x % 2]] for x in range(9)], train=train, arithmetic=arithmetic
        )
        return [step.row for step in results.training.steps]

    rows = order(1, "exact")
    epochs = [tuple(rows[start : start + 9]) for start in (0, 9, 18)]
    assert len(set(epochs)) == 3 and all(sorted(each) == list(range(9)) for each in epochs)
    assert rows == order(1, "float") != order(2, "float")


def test_the_signed_rule_reads_its_targets_as_plus_and_minus_one(ran):
    steps = ran("{data: and, train: {rule: signed, rate: 1/2}}").training.steps
    assert [step.target[0] for step in steps[:4]] == [-1, -1, -1, 1]
    assert steps[0].after.top.bias[0] == F(-1, 2)
