"""The same few things done in Chromium, Firefox and WebKit, with real clicks and key presses.

Playwright drives only its own builds of the last two. So Mozilla's Marionette drives Firefox,
and WebKitGTK's WebDriver the engine of Safari.
"""

import json
import os
import signal
import socket
import subprocess
import time
from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import Any
from unittest.mock import patch

from browser.visitor import DESKTOP, Visitor
from marionette_driver.errors import JavascriptException
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

_PATIENCE = 60  # seconds
_NO_NETWORK = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "general.smoothScroll": False,
}


class Student:
    """Each browser supplies `open`, `evaluate`, `click`, `type`, `press`, `reload` and `go`.

    Those that can print supply `pdf`.
    """

    def sees(self, expression: str, wanted: Any = True) -> None:
        """Waits for a JavaScript expression to have a value. `$` is `querySelector`."""
        script = f"""(($) => {{
            try {{ return {expression}; }} catch (error) {{ return String(error); }}
        }})((selector) => document.querySelector(selector))"""
        deadline = time.monotonic() + _PATIENCE
        while (found := self.evaluate(script)) != wanted and time.monotonic() < deadline:
            time.sleep(0.02)
        assert found == wanted, f"{expression} is {found!r}"

    def scroll_to(self, selector: str) -> None:
        """Controls stick to the top of the screen, so it is their player that is sought."""
        target = f"($({selector!r}).closest('pc-player') ?? $({selector!r}))"
        self.sees(f"({target}.scrollIntoView({{block: 'center', behavior: 'instant'}}), true)")


class InChromium(Student):
    def __init__(self, visitor: Visitor) -> None:
        self._visitor = visitor

    def open(self, url: str) -> None:
        self._page = self._visitor.open(url)

    def evaluate(self, expression: str) -> Any:
        return self._page.wait_for_function(f"[{expression}]").json_value()[0]  # outlasts a load

    def click(self, selector: str) -> None:
        self._page.locator(selector).first.click()

    def type(self, text: str) -> None:
        self._page.keyboard.type(text)

    def press(self, key: str) -> None:
        self._page.keyboard.press(key)

    def reload(self) -> None:
        self._page.reload()

    def go(self, steps: int) -> None:
        (self._page.go_back if steps < 0 else self._page.go_forward)()

    def pdf(self) -> bytes:
        return self._page.pdf(format="A4")


class InFirefox(Student):
    def __init__(self, driver: Marionette) -> None:
        self._driver = driver

    def open(self, url: str) -> None:
        """In a new tab, which has no history and no typed answers."""
        tab = self._driver.open(type="tab", focus=True)["handle"]
        self._driver.close()
        self._driver.switch_to_window(tab)
        self._driver.navigate(url)
        if self.evaluate("localStorage.length"):
            self.evaluate("localStorage.clear()")
            self.reload()

    def evaluate(self, expression: str) -> Any:
        return self._driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector: str) -> None:
        self.scroll_to(selector)
        self._driver.find_element("css selector", selector).click()

    def type(self, text: str) -> None:
        self._driver.actions.sequence("key", "keyboard").send_keys(text).perform()
        # Firefox scrolls to the caret in the next frame, which would undo a scroll made now.
        frame = "requestAnimationFrame(() => setTimeout(arguments[0]))"
        with suppress(JavascriptException):  # the key may have turned the page
            self._driver.execute_async_script(frame)

    def press(self, key: str) -> None:
        self.type(getattr(Keys, key.replace("Backspace", "Back_space").upper()))

    def reload(self) -> None:
        self._driver.refresh()

    def go(self, steps: int) -> None:
        (self._driver.go_back if steps < 0 else self._driver.go_forward)()

    def pdf(self) -> bytes:
        paper = {"page": {"width": 21, "height": 29.7}}
        return b64decode(self._driver._send_message("WebDriver:Print", paper, key="value"))


class InWebKit(Student):
    def __init__(self, send: Callable[..., Any]) -> None:
        self._send = send

    def open(self, url: str) -> None:
        self._send("url", url="about:blank")
        self._send("url", url=url)
        if self.evaluate("localStorage.length + sessionStorage.length"):
            self.evaluate("localStorage.clear(), sessionStorage.clear()")
            self.reload()

    def evaluate(self, expression: str) -> Any:
        return self._send("execute/sync", script=f"return {expression}", args=[])

    def click(self, selector: str) -> None:
        self.scroll_to(selector)
        # Material notes a scroll 0.1 s later, and would return there after so quick a click.
        pause = "requestAnimationFrame(() => setTimeout(arguments[0], 200))"
        self._send("execute/async", script=pause, args=[])
        [element] = self._send("element", using="css selector", value=selector).values()
        self._send(f"element/{element}/click")

    def type(self, text: str) -> None:
        strokes = [{"type": move, "value": key} for key in text for move in ("keyDown", "keyUp")]
        self._send("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    press = InFirefox.press  # the keys' codes are WebDriver's

    def reload(self) -> None:
        self._send("refresh")

    def go(self, steps: int) -> None:
        self._send("back" if steps < 0 else "forward")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running_webkit(driver: str, xvfb_run: str, folder: Path) -> Iterator[Callable[..., Any]]:
    """Gives a function that sends a WebDriver command. It has no headless mode, hence Xvfb."""
    port = _free_port()

    def send(path: str, **body: Any) -> Any:
        with closing(HTTPConnection("127.0.0.1", port, timeout=3 * _PATIENCE)) as connection:
            connection.request("POST", path, json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def new_session() -> str:
        deadline = time.monotonic() + _PATIENCE
        while time.monotonic() < deadline:
            with suppress(ConnectionRefusedError):
                return send("/session", capabilities={})["sessionId"]
            time.sleep(0.05)
        raise TimeoutError(f"{driver} did not start. See {log.name}.")

    command = [xvfb_run, "--auto-servernum", "--server-args=-screen 0 1400x900x24"]
    with (folder / "webkit.log").open("wb") as log:
        process = subprocess.Popen(
            [*command, driver, f"--port={port}"],
            env=os.environ | {"HOME": str(folder), "TMPDIR": str(folder)},
            stdout=log,
            stderr=log,
            start_new_session=True,  # so that the screen and the browser end with it
        )
    try:
        session = f"/session/{new_session()}"
        send(f"{session}/window/rect", **DESKTOP)
        yield lambda path, **body: send(f"{session}/{path}", **body)
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def running_firefox(program: str, folder: Path) -> Iterator[Marionette]:
    # Firefox will not start as root in another user's home, which GitHub gives a container.
    with patch.dict(os.environ, HOME=str(folder)):
        driver = Marionette(
            bin=program,
            port=_free_port(),
            headless=True,
            prefs=_NO_NETWORK,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
        )
    try:
        driver.start_session()
        driver.set_window_rect(**DESKTOP)
        yield driver
    finally:
        driver.cleanup()
