"""A part of a page that the engine can bring to life, in the reader's browser."""

import json
from collections.abc import Mapping
from typing import Any
from zlib import crc32

from markupsafe import Markup

from perceptron.language import current_language, tr
from perceptron.lesson.explain.markup import Content, tag
from perceptron.lesson.explain.notation import Wording, current_notation

LIVE = "pc-live"  # a site gets the engine only if one of its pages has this element

# For what wakes it. Only our own styles show that, so a page without them has no dead control.
NEEDS_ENGINE = {"class_": "pc-opening pc-needs-engine", "style": "display:none"}


def live(module: str, name: str, *content: Content, **attributes: object) -> Markup:
    """Finished, still content. Nothing more is loaded until it wakes.

    It wakes on an event within any part that lists it, as in `data-wakes="click"`, or when the
    address holds `name=`. Then assets/lab/`module`.js is imported, and its default export is given
    the element. The content needs a `status`, where the engine's progress and failures are told.
    A part with the class `pc-needs-engine` is hidden in a site that has none.
    """
    own, spoken = current_notation().chosen, current_language()
    said = {
        "data_wording": as_json(vars(Wording(spoken.code, own, {spoken.code: spoken.own}))),
        "data_loading": tr("Starting the engine. The first visit downloads about 15 MB."),
        "data_working": tr("Working…"),
        "data_failed": tr("The engine could not be loaded. Check the connection and try again."),
        "data_broken": tr("This site's copy of the engine is missing or damaged. Tell its author."),
        "data_overran": tr("That took too long, so it was stopped. Try fewer epochs or examples."),
        "data_crashed": tr("The engine failed on this. Undo your last change, or reload the page."),
    }
    element = tag(LIVE, content, id=name, data_module=module, **said | attributes)
    return tag("div", element)  # Markdown would take an element that it does not know for a span


def live_name(kind: str, options: Mapping[str, object]) -> str:
    """A page's other blocks of this kind have other options, and each needs a name of its own."""
    return f"{kind}-{crc32(json.dumps(options).encode()) % 16**3:03x}" if options else kind


def status(*content: Content, **said: object) -> Markup:
    """Where a script shows one of the sentences in its attributes, or else what Python `said`."""
    return tag("p", content, role="status", data_said="{}", **said)


def button(name: str, text: Content, **attributes: object) -> Markup:
    return tag("button", text, type="button", name=name, **attributes)


def as_json(value: object, **options: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), **options)
