"""What a page says of how well a model did."""

from collections import Counter
from fractions import Fraction as F
from itertools import product

from claims.registry import agrees, claim


def scored(part):
    where = f"{part} " if part else ""

    @claim(f"The model gets <n> of <n> {where}examples right (<number>).")
    def some(o, correct, count, share):
        assert bool(part) == bool(o.held_out)
        right = [o.verdict(row.x) == row.y for row in o.part(part)]
        assert (int(correct), int(count)) == (sum(right), len(right))
        assert agrees(o, share, F(sum(right), len(right)))

    @claim(f"The model gets all <n> {where}examples right.")
    def every(o, count):
        assert int(count) > 2
        some(o, count, count, "100%")

    claim(f"The model gets <n> of 1 {where}example right (<number>).")(
        lambda o, correct, share: some(o, correct, 1, share)
    )

    @claim(f"The mean squared error {part and f'on the {part} set '}is <number>.")
    def error(o, printed):
        assert bool(part) == bool(o.held_out)
        squares = [(row.y - o.output(*o.sums(row.x))) ** 2 for row in o.part(part)]
        assert agrees(o, printed, sum(squares) / len(squares))


for each in ("", "training", "test"):
    scored(each)


@claim("Always guessing <name> would get <number> of them right.")
def baseline(o, name, share):
    counts, judged = Counter(row.y for row in o.training), o.held_out or o.training
    assert counts[name] == max(counts.values())
    assert agrees(o, share, F(sum(row.y == name for row in judged), len(judged)))


@claim("So small a test set says little about new data.")
def few_held_out(o):
    assert 0 < len(o.held_out) < 20


@claim("No test example is <name>, so that score says nothing of that class.")
def class_not_held_out(o, name):
    assert set(o.classes) - {row.y for row in o.held_out} == {name}


@claim("No test example is any of <name> and <name>, so")
def classes_not_held_out(o, *names):
    assert set(o.classes) - {row.y for row in o.held_out} == set(names)


def repeats_training(o):
    return any(new.x == old.x for new, old in product(o.held_out, o.training))


@claim("Some test examples have the same inputs as training examples")
def held_out_repeat(o):
    assert repeats_training(o)
