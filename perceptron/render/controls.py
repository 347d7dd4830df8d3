"""A player's controls. Each has a place among its values; together they number the frame."""

from markupsafe import Markup

from perceptron.render.text import tag


def toggle(label: str, on: bool) -> Markup:
    box = tag("input", type="checkbox", checked=on, autocomplete="off")
    return tag("label", box, tag("span", label), class_="pc-toggle")


def slider(label: str, count: int, start: int, reading: str) -> Markup:
    track = tag(
        "input",
        type="range",
        min=0,
        max=count - 1,
        value=start,
        autocomplete="off",
        aria_label=label,
        aria_valuetext=reading,
    )
    return tag("label", tag("span", label), track, tag("b", reading), class_="pc-slider")


def transport() -> Markup:
    buttons = [("back", "Back"), ("play", "Play"), ("next", "Next")]
    return tag("div", [tag("button", text, type="button", name=name) for name, text in buttons])
