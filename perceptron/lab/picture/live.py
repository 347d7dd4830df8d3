"""A part of a page that the engine can bring to life, in the reader's browser."""

from markupsafe import Markup

from perceptron.language import tr
from perceptron.lesson.explain.markup import Content, tag

LIVE = "pc-live"
"""A site gets the engine only if one of its pages has this element."""


def live(module: str, name: str, *content: Content, **attributes: object) -> Markup:
    """Finished, still content. Nothing more is loaded until it wakes.

    It wakes on an event within any part that lists it, as in `data-wakes="click"`, or when the
    address holds `name=`. Then assets/lab/`module`.js is imported, and its default export is given
    the element. The content needs a `role="status"` of its own, where the engine's progress and
    failures are told. A part with the class `pc-needs-engine` is hidden in a site that has none.
    """
    said = {
        "data_loading": tr("Starting the engine. The first visit downloads about 15 MB."),
        "data_working": tr("Working…"),
        "data_failed": tr("The engine could not be loaded. Check the connection and try again."),
        "data_broken": tr("This site's copy of the engine is missing or damaged. Tell its author."),
        "data_overran": tr("That took too long, so it was stopped. Try fewer epochs or examples."),
        "data_crashed": tr("The engine failed on this. Undo your last change, or reload the page."),
    }
    element = tag(LIVE, content, id=name, data_module=module, **said | attributes)
    return tag("div", element)  # Markdown would take an element that it does not know for a span
