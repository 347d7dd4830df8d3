import numpy as np
import pytest

from perceptron.read.data.screening import gives_a_class_away, stands_out


@pytest.mark.parametrize(
    ("odd", "usual", "expected"),
    [
        ([1], [0], True),
        ([0, 0], [1], True),
        ([1, 1, 1], [0], False),
        ([19], [15, 16], True),
        ([19, 21], [15, 16], True),
        ([13, 17], [15], True),
        ([17], [15, 16], False),
        ([5], [40, 65, 90], False),
        ([], [15], False),
    ],
)
def test_one_or_two_values_far_from_the_rest_stand_out(odd, usual, expected):
    assert stands_out([*usual * 6, *odd, *usual * 6]) == expected


def test_in_a_tiny_table_only_a_category_stands_out():
    assert stands_out([0, 0, 1, 0, 0], is_category=True)
    assert not stands_out([0, 0, 1, 0, 0])
    assert not stands_out([0, 0, 1, 1, 0, 1], is_category=True)


@pytest.mark.parametrize(("odd", "usual"), [(1, 0), (0, 1), (2, 1), (19, 15)])
@pytest.mark.parametrize(
    ("classes", "expected"),
    [([0] * 3, True), ([1] * 9, True), ([1] * 10, False), ([0, 0, 1], False)],
)
def test_a_small_group_of_one_class_gives_it_away(odd, usual, classes, expected):
    column, labels = [odd] * len(classes) + [usual] * 30, classes + [0, 1] * 15
    for way in (1, -1):
        assert gives_a_class_away(np.array(column[::way]), np.array(labels[::way])) == expected


def test_among_few_rows_only_a_very_far_value_stands_out():
    assert stands_out(np.array([30, 42, 35, 51, 38, 1_000_000]))
    assert not stands_out(np.array([30, 42, 35, 51, 38, 90]))
