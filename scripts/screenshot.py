"""Takes the README's picture from the home page that `scripts/serve` shows, or from another URL."""

import shutil
import sys
from io import BytesIO
from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo
from playwright.sync_api import expect, sync_playwright

PICTURE = Path(__file__).parents[1] / "docs/screenshot.png"


def main(url: str = "http://127.0.0.1:8000/") -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1100}, device_scale_factor=1.5)
        page.goto(url)
        page.add_style_tag(content=".pc-example { padding: 0 16px; margin: 0 -16px }")
        page.locator("[name=start]").click()
        expect(page.locator("pc-live")).to_have_attribute("data-state", "said", timeout=90_000)
        page.mouse.move(0, 0)
        page.evaluate("document.activeElement.blur()")
        picture = Image.open(BytesIO(page.locator(".pc-example").screenshot()))
        # A test compares this with the spec, to tell when the picture is stale.
        notes = PngInfo()
        notes.add_text("spec", page.locator(".pc-example-spec pre > code").inner_text())
    picture.save(PICTURE, optimize=True, pnginfo=notes)


if __name__ == "__main__":
    main(*sys.argv[1:])
