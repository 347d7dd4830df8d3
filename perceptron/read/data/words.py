"""When two texts are one name, and what a heading or a label says by the lists in words.toml."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_WORD = re.compile(r"[^\W\d_]+|\d+|#")
# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")
_DEBRIS = re.compile("[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff\ufffe\uffff]")


def cleaned(cell: str) -> str:
    """A cell without what exports leave round it: spaces, control codes, an unpaired quote."""
    if not cell.isprintable():
        cell = " ".join(_DEBRIS.sub("", cell).split())
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell)
    return cell.strip('" ' if cell.count('"') == 1 else " ")


def folded(text: str) -> str:
    """Text without what does not tell names apart: letter case, spacing and unseen marks."""
    text = unicodedata.normalize("NFKC", _DEBRIS.sub("", text))
    return " ".join(text.casefold().replace("’", "'").split())


def category_key(text: str) -> str:
    """What tells categories apart: no last full stop, and letter case only in a genotype, as Aa."""
    return text if _GENOTYPE.fullmatch(key := folded(text)) else key.removesuffix(".") or key


def holds(messages: list[str], word: str) -> list[bool]:
    """Which folded messages have this whole word: "free money!" does, "moneylender" does not."""
    word = folded(word)
    return [word in message and _stands_alone(word, message) for message in messages]


def _stands_alone(word: str, message: str) -> bool:
    start = -1
    while (start := message.find(word, start + 1)) >= 0:
        end = start + len(word)
        if not (_runs_on(message[start - 1 : start + 1]) or _runs_on(message[end - 1 : end + 1])):
            return True
    return False


@cache
def _runs_on(pair: str) -> bool:
    """Letters, digits and marks make one word. A regex's \\b would break at the marks."""
    are_letters = all(unicodedata.category(each)[0] in "LNM" for each in pair)
    return len(pair) == 2 and are_letters and not (_UNSPACED.search(pair) or "\ufe0f" in pair)


@cache
def _lists() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@cache
def listed(*kinds: str) -> frozenset[str]:
    return frozenset(word for kind in kinds for word in _lists()[kind].split())


def words_of(text: str) -> list[str]:
    """In lower case and without accents: "N°Élève" gives n and eleve."""
    if not (text := text[:80]).isascii():
        letters = unicodedata.normalize("NFKD", text.replace("º", "°"))
        bare = "".join(each for each in letters if not unicodedata.combining(each))
        text = unicodedata.normalize("NFC", bare)
    return _WORD.findall(text.casefold())


def heading_words(text: str) -> list[str]:
    """StudentID is two words."""
    return words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:80]))


def heading_kind(text: str) -> str:
    """What a heading says of people: the name of its list in words.toml, or nothing."""
    words = [word for word in heading_words(text) if word not in listed("fillers")]
    whole = "".join(words)
    # The word for a person may be joined on, as in Schülernummer.
    rests = ["".join(word for word in words if word not in listed("person"))]
    rests += [whole[end:] for end in range(len(whole)) if whole[:end] in listed("person")]
    rests = [rest for rest in rests if rest != whole]
    for kind in ("login", "id", "first", "last", "name"):
        if not listed(kind).isdisjoint([whole, *rests]):
            return kind
    if not listed("number").isdisjoint(rests) and "of" not in heading_words(text):
        return "id"
    if words and listed("first", "last", "name", "person").issuperset(words):
        return "person" if "" in rests else "name"
    return "numbering" if whole in listed("number", "numbering") else ""


def are_common_names(texts: Sequence[str]) -> bool:
    """Whether a fifth of them hold a given name or are a surname, as "Smith J." is."""

    def is_name(words: list[str]) -> bool:
        surnames = {" ".join(words), " ".join(word for word in words if len(word) > 3)}
        return bool(listed("given_names") & {*words} or listed("surnames") & surnames)

    count = sum(len(words := words_of(text)) < 5 and is_name(words) for text in texts)
    return count >= max(min(2, len(texts)), len(texts) / 5) > 0


def negative_first(one: str, other: str) -> list[str]:
    """Two classes, in this order unless the second says "no" more plainly than the first."""

    def says_no(name: str, rival: str) -> tuple[bool, ...]:
        words, opposite = words_of(name), "".join(words_of(rival))
        whole = "".join(words)
        is_prefixed = whole.endswith(opposite) and whole.removesuffix(opposite) in listed("prefix")
        is_negated = bool(listed("negation") & {*words}) or whole.startswith(("不", "未", "非"))
        is_negative = whole in listed("negative") or name in ("-", "−")
        has_word_in_front = len(words) > 1 and words[1:] == words_of(rival)
        is_other_positive = opposite in listed("positive")
        return is_prefixed or is_negated, is_negative, is_other_positive, has_word_in_front

    return [other, one] if says_no(other, one) > says_no(one, other) else [one, other]


def is_label(words: Sequence[str]) -> bool:
    """Whether they only label a total, as "Class average" does. "Mean Girls" and "Max" do not."""
    own = set(words) - listed("qualifiers")
    is_name = len(words) == 1 and own <= listed("ambiguous")
    return bool(own) and own <= listed("sums", "statistics", "ambiguous") and not is_name
