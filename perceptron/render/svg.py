"""One small SVG for each figure, and its three uses: in the page, on a slide, in the gallery."""

import re
from xml.etree import ElementTree

from markupsafe import Markup, escape

from perceptron.render import style

LIVE = "live"
_FONT = "system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif"
_NAMESPACES = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
_GEOMETRY = ("d", "x", "y", "width", "height", "viewBox")
_DEFAULTS = {("text-anchor", "start"), ("stroke-linejoin", "miter")}
_NAMES = {colour: name for name, colour in style.COLOURS.items()}


def tidy(drawn: str) -> str:
    """matplotlib's SVG without its wrappers, its page-wide style rule and its spare digits."""
    root = ElementTree.fromstring(drawn)
    body = "".join(_element(child, {}) for child in root)
    return f'<svg viewBox="{_short(root.attrib["viewBox"])}">{body}</svg>'


def inline(svg: str, name: str, alt: str) -> Markup:
    """For a page: colours follow the theme, and ids are the figure's own."""
    svg = re.sub(r'="(#[0-9a-f]{6})"', lambda match: f'="var(--pc-{_NAMES[match[1]]})"', svg)
    svg = re.sub(r'( id="|:href="#|="url\(#)', rf"\1{name}-", svg)
    return Markup(f'<svg role="img" aria-label="{escape(alt)}"{svg.removeprefix("<svg")}')


def standalone(svg: str, alt: str) -> str:
    opening, _, body = svg.partition(">")
    width, height = opening.split('"')[1].split()[2:]
    return (
        f'{opening} width="{width}pt" height="{height}pt" font-family="{_FONT}" '
        f"{_NAMESPACES}>"
        f'<title>{escape(alt)}</title><rect width="{width}" height="{height}" fill="#ffffff"/>'
        + body
    )


def thumbnail(svg: str) -> str:
    """Without its words, and of a plot only the part inside the axes."""
    bare = re.sub(r"<text.*?</text>", "", svg)
    if area := re.search(
        r'<clipPath[^>]*><rect x="(.*?)" y="(.*?)" width="(.*?)" height="(.*?)"', bare
    ):
        bare = re.sub('viewBox=".*?"', f'viewBox="{" ".join(area.groups())}"', bare, count=1)
    fit = ' preserveAspectRatio="none"' if area else ""
    return bare.replace("<svg", f"<svg {_NAMESPACES}{fit}", 1)


def _element(element: ElementTree.Element, inherited: dict[str, str]) -> str:
    name = element.tag.partition("}")[2]
    if name in ("metadata", "style"):
        return ""
    attributes = _attributes(element) | inherited
    if name == "g" and "id" in attributes:  # a wrapper, whose id is kept only on a live mark
        passed = {"id": attributes["id"]} if attributes["id"].startswith(LIVE) else {}
        return "".join(_element(child, passed) for child in element)
    if name == "g" and len(element):  # markers, which all look alike
        look = _attributes(element[0])
        # Not plain `href`: slide programs ignore that, and Material takes it for a link.
        places = [f'<use xlink:href="{look["href"]}" x="{_short(use.attrib["x"])}" '
                  f'y="{_short(use.attrib["y"])}"/>' for use in element]  # fmt: skip
        attributes |= {key: value for key, value in look.items() if key not in ("href", "x", "y")}
        return f"<g{_written(attributes)}>{''.join(places)}</g>"
    if name == "path" and attributes.get("id", "").startswith("m"):  # a marker's outline
        attributes = {key: attributes[key] for key in ("id", "d")}
    text = escape(element.text) if name == "text" else ""
    inside = f"{text}{''.join(_element(child, {}) for child in element)}"
    if inside:
        return f"<{name}{_written(attributes)}>{inside}</{name}>"
    return "" if name in ("g", "defs") else f"<{name}{_written(attributes)}/>"


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    found = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    for rule in filter(None, found.pop("style", "").split("; ")):
        key, _, value = rule.partition(": ")
        found[key] = value
    found.pop("font-family", None)
    found.pop("transform", None)  # a rotation by nothing, on every label
    return {
        key: _short(value) if key in _GEOMETRY else value
        for key, value in found.items()
        if (key, value) not in _DEFAULTS
    }


def _short(numbers: str) -> str:
    rounded = re.sub(r"\d+\.\d+", lambda match: f"{round(float(match[0]), 1):g}", numbers)
    return re.sub(r"\s*([A-Za-z])\s*", r"\1", rounded).strip()


def _written(attributes: dict[str, str]) -> str:
    return "".join(f' {key}="{value}"' for key, value in attributes.items())
