"""When two pieces of text are the same name, and when a message holds a word."""

import re
import unicodedata
from functools import cache

# Scripts that put no spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def folded(text: str) -> str:
    """Text without what does not tell names apart: letter case, spacing and Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def holds(message: str, word: str) -> bool:
    """Whether the message has this whole word or phrase: "Free MONEY!" does, "moneylender" not."""
    message, word = folded(message), folded(word)
    start = -1
    while (start := message.find(word, start + 1)) >= 0:
        end = start + len(word)
        before, after = message[start - 1 : start], message[end : end + 1]
        if not ((_joins(before) and _joins(word[0])) or (_joins(word[-1]) and _joins(after))):
            return True
    return False


@cache
def _joins(character: str) -> bool:
    """Letters, digits and marks run on into one word. A regex's \\b would break at the marks."""
    if not character or _UNSPACED.match(character):
        return False
    return unicodedata.category(character)[0] in "LNM" and character != "\ufe0f"
