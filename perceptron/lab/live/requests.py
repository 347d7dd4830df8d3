"""What a page may ask of the engine.

To add a request, write a function and list it in `REQUESTS`. A page's module then calls
`await ask("name", { spec, step }, files)` (assets/lab/engine.js), and gets back what it returns.

- It is called in the page's `wording`. If it names that or `files` (bytes by name), it gets them.
- Its arguments and its result are what JSON holds. Fractions go as text.
- Its arguments may come from a stranger's link, so it checks them as it would a spec.
- It may keep things for speed, but not for correctness: the worker is restarted if it overruns.
- A fault in the input is part of the result. Any exception is a failure of ours.

Tests call `answer` natively, with no browser.
"""

import json
from collections.abc import Mapping
from inspect import signature
from pkgutil import resolve_name

from perceptron.lesson.explain.notation import Wording

REQUESTS = {
    "code": "perceptron.lab.live.verdict:run",
    "lab": "perceptron.lab.live.frames:frame",
    "lesson": "perceptron.lab.live.preview:lesson",
    "open": "perceptron.lab.live.preview:opened",
    "table": "perceptron.lab.live.preview:table",
    "try": "perceptron.lab.picture.own_case:tried",
}
"""By their dotted names, so that a page imports only what it asks for."""


def answer(name: str, arguments: str, files: Mapping[str, bytes]) -> str:
    request, asked = resolve_name(REQUESTS[name]), json.loads(arguments)
    wording = Wording(**asked.pop("wording", {}))
    named = signature(request).parameters
    asked |= {"files": files, "wording": wording}
    with wording.applied():
        result = request(**{key: each for key, each in asked.items() if key in named})
    return json.dumps(result, allow_nan=False)
