"""Reads typed answers as answers.js does. The tests hold both to one table, spellings.yaml."""

import math
import re
import unicodedata
from itertools import product

from perceptron import limits
from perceptron.language import current_language
from perceptron.lesson.questions.question import ListPart, NumberPart

_DECIMAL = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
_POWER = re.compile(
    r"(?:([\d.])\s*[xX×*·⋅]\s*|(?<![\d.]))10\s*(?:\^|\*\*)\s*[({]?\s*([-+]?\d+)(?:\s*[)}])?"
)
_LABEL = re.compile(r"[^\W\d_]+[\s_{[(]*(\d*)[\]})]?\s*[=≈←:]\s*")  # of an item, as in w1 =
_WORD_GAP = re.compile(r"(?<=[^\W\d_]{2})[- ](?=[^\W\d_]{2})")  # and not a minus, as in w-b
_MOST_GAPS = 4  # between words that are tried both ways, which doubles the spellings each time
_DIVIDERS = ("[;、]", ",", r",\s+", r",?\s+")


def readings(typed: str, *, is_list: bool = False) -> list[list[float]]:
    """Every way to read a box, each as a list of numbers."""
    if _DECIMAL.fullmatch(typed) and len(typed) < 5:  # too short to have thousands
        return [[float(typed)]]
    if limits.TYPED.excess(len(typed)):
        return []
    text = _plain(typed)
    last = re.sub(r"^[^<>!]*[=≈~←]", "", text)  # of a chain, such as z = 1 − 0.4 = 0.6
    texts = (each for whole in [text] * is_list + [last] for each in _ungrouped(whole))
    lists = (items for each in texts for items in (_items(each) if is_list else [[each]]))
    found = (list(map(_quotient, items)) for items in lists)
    return [numbers for numbers in found if not any(map(math.isnan, numbers))]


def items_of(part: ListPart, text: str) -> list[str]:
    """The numbers of a list that was typed in one box, in the reading that does it most credit."""
    lists = [each for each in readings(text, is_list=True) if len(each) == len(part.items)]
    if not lists:  # its brackets keep it from being read as any one of them
        return [f"[{text}]" if text.strip() else ""] * len(part.items)
    best = max(lists, key=lambda numbers: sum(map(NumberPart.takes, part.items, numbers)))
    mark = current_language().decimal_mark
    return [repr(number).removesuffix(".0").replace(".", mark) for number in best]


def _plain(text: str) -> str:
    text = re.sub("[⁺⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)
    text = re.sub(r"\d(?=[¼-¾⅐-⅞])", r"\g<0> ", text)  # or 1½ would become 11/2
    text = re.sub("[−–—‐‑]", "-", unicodedata.normalize("NFKC", text))
    text = _POWER.sub(lambda found: f"{found[1] or 1}e{found[2]}", text)
    return re.sub(r"\.\s*$", "", text)


def words(text: str) -> list[str]:
    return _WORD_GAP.sub(" ", _plain(text[: limits.TYPED.most])).lower().split()


def ways_to_write(word: str) -> list[str]:
    """A quiz matches text, so it is told the other ways to write a word that `words` takes."""
    bare = word.removesuffix(".")
    first, *rest = _WORD_GAP.split(bare, maxsplit=_MOST_GAPS)
    ways = [bare, *map("".join, product([first], *([f"-{it}", f" {it}"] for it in rest)))]
    ways += [each.replace("−", "-") for each in ways]
    return list(dict.fromkeys([word, *ways, *(f"{each}." for each in ways)]))


def _quotient(text: str) -> float:
    text = re.sub("[,。]", ".", re.sub(r"%\s*$", "/100", text))
    bare = r"^[\s(]*([-+]?)[\s(]*|[\s)]+$"
    parts = [re.sub(bare, r"\1", part) for part in re.split("[/⁄÷]", text)]
    if len(parts) > 2 or not all(map(_DECIMAL.fullmatch, parts)):
        return math.nan
    above, below = map(float, [*parts, "1"][:2])
    return above / below if below else above * math.inf


def _ungrouped(text: str) -> list[str]:
    """As it is, and without each mark that may stand between thousands: 1,200 means two things."""
    has_points = current_language().decimal_mark == "," or re.search(r"\..*[.,]", text)
    found = [text]
    for mark in [",", " ", "['’]", *[r"\."] * bool(has_points)]:
        grouped = rf"(?<![\d.,])[1-9]\d{{0,2}}({mark}\d{{3}})+(?!\d|{mark}\d)"
        found.append(re.sub(grouped, lambda digits: re.sub(r"\D", "", digits[0]), text))
    return list(dict.fromkeys(found))


def _items(text: str) -> list[list[str]]:
    """A list's items, for each mark that may divide them. Numbered labels put them in order."""
    places = [int(place) for place in _LABEL.findall(text) if place]
    order = sorted(range(len(places)), key=places.__getitem__)
    inside = re.sub(r"^[\s([{]+|[\s)\]}]+$", "", _LABEL.sub("", text))
    lists = (re.split(divider, inside) for divider in _DIVIDERS)
    return [[items[at] for at in order] if len(order) == len(items) else items for items in lists]
