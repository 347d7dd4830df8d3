"""No lesson's link may publish the data that another lesson keeps private."""

from collections.abc import Mapping

from perceptron.faults import Fault, Refusal
from perceptron.lesson.lesson import Lesson, private_link
from perceptron.site.build_lessons import Outcome
from perceptron.site.folder import Place
from perceptron.site.withheld import WithheldFiles


def without_private_links(outcomes: Mapping[Place, Outcome]) -> dict[Place, Outcome]:
    """A lesson knows only its own data, and a cached one may be older than the others."""
    built = {place: each for place, each in outcomes.items() if isinstance(each, Lesson)}
    withheld, checked = WithheldFiles(built), dict(outcomes)
    for place, lesson in built.items():
        faults = [
            Fault(place.root / prose, line, private_link(name))
            for prose, lines in lesson.links.items()
            for name, line in lines.items()
            if place.root and withheld.spec_of(place.root / name)
        ]
        if faults:
            checked[place] = Refusal(*faults)
    return checked
