"""The language of what we generate. Each message is whole, and its English is its key."""

import gettext
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from io import BytesIO
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:  # Babel is slow to load, and a browser does without it
    from babel.messages import Catalog, Message

CATALOGUES = files("perceptron") / "locale"

_MARKS = "in a number"
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    messages: gettext.NullTranslations
    decimal_mark: str
    group_mark: str
    own: str = ""  # as `language` was given it

    @property
    def list_mark(self) -> str:
        """Between numbers, where a comma could be taken for part of one."""
        return ";" if self.decimal_mark == "," else ","


ENGLISH = Language("en", gettext.NullTranslations(), ".", ",")

_current = ContextVar("language", default=ENGLISH)
current_language = _current.get


def language_codes() -> list[str]:
    names = (file.name for file in CATALOGUES.iterdir())
    return ["en", *sorted({name[:-3] for name in names if name.endswith((".po", ".mo"))})]


def main_code(code: str) -> str:
    """That of the language itself, given one such as de-CH or de_AT."""
    return re.split("[-_]", code)[0].casefold()


@lru_cache(maxsize=32)
def language(code: str, own: str = "") -> Language:
    """`own` is a site's own catalogue, compiled and in base 64. Its messages win."""
    messages = gettext.NullTranslations()
    if own:
        messages.add_fallback(gettext.GNUTranslations(BytesIO(b64decode(own))))
    if code in language_codes()[1:]:
        ready = CATALOGUES / f"{code}.mo"  # as a browser gets it
        ours = ready.read_bytes() if ready.is_file() else compiled_catalogue(code)
        messages.add_fallback(gettext.GNUTranslations(BytesIO(ours)))
    decimal, group = (messages.pgettext(_MARKS, each) for each in ".,")
    return Language(code, messages, decimal, group, own)


def compiled_catalogue(code: str) -> bytes:
    return compiled(our_catalogue(code))


def our_catalogue(code: str) -> "Catalog":
    from babel.messages.pofile import read_po

    catalogue = read_po(BytesIO((CATALOGUES / f"{code}.po").read_bytes()))
    for message in number_marks(code):
        catalogue[message.id] = message
    return catalogue


def compiled(catalogue: "Catalog") -> bytes:
    from babel.messages.mofile import write_mo

    write_mo(written := BytesIO(), catalogue)
    return written.getvalue()


def number_marks(code: str) -> list["Message"]:
    """The decimal mark and the one between thousands, as messages, so that a site can set them."""
    from babel import localedata, numbers
    from babel.messages import Message

    code = code if localedata.exists(code) else "en"
    marks = {".": numbers.get_decimal_symbol(code), ",": numbers.get_group_symbol(code)}
    return [Message(english, own, context=_MARKS) for english, own in marks.items()]


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


def tr(message: str, /, **values: object) -> str:
    """The message, translated and filled in. It is Markup if any of its values is."""
    return _filled(_current.get().messages.gettext(message), values)


def tr_plural(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which is also a value."""
    return _filled(_current.get().messages.ngettext(one, many, count), {"count": count, **values})


def tr_in(context: str, message: str, /, **values: object) -> str:
    """For a word that is too short to translate without knowing where it stands."""
    return _filled(_current.get().messages.pgettext(context, message), values)


def tr_later(message: str) -> str:
    """Marks a message in a table for the catalogue. Whoever uses it calls `tr`."""
    return message


def sentences(*each: str | None) -> str:
    """Those that there are, one after another."""
    # A translation cannot be empty, so a zero-width space stands for no gap.
    gap = tr_in("between sentences", " ").strip("\N{ZERO WIDTH SPACE}")
    return _joined(gap, list(filter(None, each)))


def listed(items: Iterable[object], most: int = 6) -> str:
    """The items as a sentence lists them: a, b and c. It is Markup if any of them is."""
    names = [each if isinstance(each, Markup) else str(each) for each in items]
    comma = tr_in("between the items of a list", ", ")
    if _current.get().list_mark == ";" and any(re.search(r"\d", name) for name in names[:most]):
        comma = semicolon()
    if len(names) > most:
        first, rest = _joined(comma, names[: most - 1]), len(names) - most + 1
        return tr_plural("{first} and {count} more", "{first} and {count} more", rest, first=first)
    if len(names) > 1:
        return tr("{first} and {last}", first=_joined(comma, names[:-1]), last=names[-1])
    return _joined(comma, names)


def semicolon() -> str:
    """With the spaces that the language puts round it."""
    return tr_in("between items that may hold commas", "; ")


def times_sign() -> str:
    """Between two numbers. German schools write a dot."""
    return tr_in("multiplication sign", "×")


def labelled(label: object, value: object) -> str:
    return tr("{label}: {value}", label=label, value=value)


def cited(name: str) -> str:
    """A user's name for something, inside one of our sentences."""
    return tr("“{name}”", name=name if len(name) <= 300 else name[:299] + "…")


def grouped(count: int) -> str:
    return f"{count:,}".replace(",", _current.get().group_mark)


def _joined(gap: str, texts: list[str]) -> str:
    is_markup = any(isinstance(text, Markup) for text in texts)
    return escape(gap).join(texts) if is_markup else gap.join(texts)


def _filled(message: str, values: Mapping[str, object]) -> str:
    if not values:
        return message
    # Not str.format, which would let a catalogue reach into a value's attributes.
    texts = {name: grouped(each) if type(each) is int else each for name, each in values.items()}
    if any(isinstance(text, Markup) for text in texts.values()):
        return Markup(PLACEHOLDER.sub(lambda found: escape(texts[found[1]]), escape(message)))
    return PLACEHOLDER.sub(lambda found: str(texts[found[1]]), message)
