"""A site's own messages, in locale/CODE.po: our messages reworded, or a language that we lack."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from io import BytesIO, StringIO
from pathlib import Path

from babel import UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, read_po, write_po

from perceptron.faults import Fault, Note, Refusal, quoted
from perceptron.language import (
    PLACEHOLDER,
    compiled,
    language_codes,
    main_code,
    number_marks,
    our_catalogue,
)
from perceptron.read.spec.files import DISK

_ANY = "de"  # English has no catalogue, but every other lists all of its messages


def read_catalogue(file: Path, tell: Callable[[Note], None]) -> str:
    """The messages that the file gives, as `Wording` holds them."""
    code = main_code(file.stem)
    try:
        catalogue = read_po(StringIO(DISK.read_text(file)), abort_invalid=True)
    except PoFileError as error:
        cause = 'This line cannot be read. A message is `msgid "…"` and then `msgstr "…"`.'
        raise Refusal(Fault(file, error.lineno + 1, cause)) from None
    known, own = our_catalogue(_ANY), _empty(code)
    for message in catalogue:
        if not (message.id and any(_forms(message.string))):
            continue
        if (english := known.get(_forms(message.id)[0], message.context)) is None:
            cause = f"There is no message {quoted(_forms(message.id)[0])}, so this is not used."
            tell(Note(file, message.lineno or 1, cause))
            continue
        if faults := [Fault(file, message.lineno or 1, c) for c in _causes(message, english, own)]:
            raise Refusal(*faults)
        own.add(english.id, message.string, context=message.context)
    if code not in language_codes():
        for message in number_marks(code):
            own[message.id] = own.get(message.id, message.context) or message
    return b64encode(compiled(own)).decode()


def blank_catalogue(code: str) -> bytes:
    """Every message, with ours beside it. One that is left empty stays as it is."""
    is_ours, blank = code in language_codes()[1:], _empty(code)
    for message in filter(lambda message: message.id, our_catalogue(code if is_ours else _ANY)):
        said = [form for form in _forms(message.string) if form and is_ours]
        blank.add(message.id, context=message.context, auto_comments=said).flags.clear()
    write_po(written := BytesIO(), blank, 100, no_location=True)
    return written.getvalue()


def _causes(message: Message, english: Message, catalogue: Catalog) -> Iterator[str]:
    forms, wanted = _forms(message.string), catalogue.num_plurals if english.pluralizable else 1
    if len(forms) != wanted or not all(forms):
        yield f"Give this message in all {wanted} of its forms." if wanted > 1 else "Give one form."
    names = {*PLACEHOLDER.findall(" ".join(_forms(english.id))), *["count"] * english.pluralizable}
    for name in sorted({*PLACEHOLDER.findall(" ".join(forms))} - names):
        has = ", ".join(f"{{{each}}}" for each in sorted(names)) or "none"
        yield f"This message has no value `{{{name}}}`. It has: {has}."


def _empty(code: str) -> Catalog:
    """With the language's own plural forms, if Babel knows them."""
    header = "# Fill in a msgstr to use your own words. Keep any {value} as it is."
    try:
        return Catalog(code, header_comment=header, fuzzy=False)
    except (UnknownLocaleError, ValueError):
        return Catalog(header_comment=header, fuzzy=False)


def _forms(text: object) -> list[str]:
    return [str(form or "") for form in (text if isinstance(text, tuple | list) else [text])]
