from fractions import Fraction
from random import Random

import pencil
import pytest

from perceptron.render.numbers import percent, show
from perceptron.render.worked import minus, over, plus, times, work


@pytest.mark.parametrize(
    ("number", "text"),
    [
        *[(Fraction(-3, 10), "−0.3"), (Fraction(2, 3), "2/3"), (Fraction(1, 113), "≈ 0.00885")],
        *[(0.1 + 0.2, "≈ 0.3"), (-0.0, "0"), (1e-7, "1×10⁻⁷"), (1234567.5, "≈ 1234568")],
    ],
)
def test_a_number_is_in_full_or_marked_as_rounded(number, text):
    assert str(show(number)).split() == text.split()


def test_nearly_all_is_never_shown_as_all():
    assert percent(Fraction(99_999, 100_000)).text == "99.999%"


@pytest.mark.parametrize("number", [Fraction, float])
def test_any_worked_line_comes_out_right_by_hand(number):
    dice = Random(0)
    for _ in range(300):
        a, b, c, d = (
            number(Fraction(dice.randint(-999, 999) or 1, dice.choice([1, 3, 10, 997, 10**9])))
            for _ in range(4)
        )
        d = dice.choice([d, c * d, d])
        line = work("z", "= f", plus(times(a, minus(b, c)), over(c, d)), a * (b - c) + c / d)
        cancelling = work("z", "= f", plus(times(a, b), -a * b, c / 10**6), c / 10**6)
        assert pencil.redo(str(line))
        assert pencil.redo(str(cancelling))
