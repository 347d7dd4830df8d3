from fractions import Fraction
from random import Random
from statistics import fmean

import pencil
import pytest

from perceptron.lesson.explain.algebra import Value, divided, minus, plus, times
from perceptron.lesson.explain.notation import Z
from perceptron.lesson.explain.numbers import brief, percent, show, significant
from perceptron.lesson.explain.worked_lines import work


@pytest.mark.parametrize(
    ("number", "text"),
    [
        *[(Fraction(-3, 10), "−0.3"), (Fraction(2, 3), "2/3"), (Fraction(1, 113), "≈ 0.00885")],
        *[
            (0.1 + 0.2, "0.3"),
            (0.3 + 1e-11, "≈ 0.3"),
            (-0.0, "0"),
            (1e-7, "1×10⁻⁷"),
            (1234567.5, "≈ 1234568"),
        ],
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
        A, B, C, D = map(Value, (a, b, c, d))
        total = plus(times(A, minus(B, C)), divided(C, D))
        line = work(Z, Z, a * (b - c) + c / d, in_full=total)
        nearly_nothing = plus(times(A, B), Value(-a * b), Value(c / 10**6))
        cancelling = work(Z, Z, c / 10**6, in_full=nearly_nothing)
        assert pencil.redo(str(line))
        assert pencil.redo(str(cancelling))


def test_a_floats_own_error_earns_no_approximation_sign():
    mean = fmean([0.88, 0.96, 0.92, 0.96, 0.88, 0.92])
    assert str(percent(mean + 2e-16)) == "92%"
    assert (str(brief(0.1 + 0.2, 2)), str(significant(1.1 * 100, 2))) == ("0.3", "110")
    assert not percent(0.9201).exact and not brief(0.3001, 2).exact
