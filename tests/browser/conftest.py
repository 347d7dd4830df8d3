"""Chromium, and this repository's own site served on loopback."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from browser.hosting import REPOSITORY, built, served
from browser.visitor import Visitor
from playwright.sync_api import Browser, sync_playwright


@pytest.fixture(scope="session", autouse=True)
def chromium() -> str:
    if path := shutil.which("chromium") or shutil.which("chromium-browser"):
        return path
    reason = "The browser tests need `chromium` on PATH."
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


# Not for the session: Playwright's event loop would get in the way of tests that run notebooks.
@pytest.fixture(scope="module")
def browser(chromium: str) -> Iterator[Browser]:
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture(scope="session")
def site(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return built(REPOSITORY, tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="session")
def course(site: Path) -> Iterator[str]:
    with served(site) as url:
        yield url


@pytest.fixture
def visitor(browser: Browser) -> Iterator[Visitor]:
    """Whatever else a test checks, it fails on a script error or a stray request."""
    visitor = Visitor(browser)
    yield visitor
    visitor.leave()
    assert visitor.faults == []
