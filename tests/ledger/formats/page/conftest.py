"""A Chromium that fails any test whose page logs an error or asks for anything."""

import shutil
from contextlib import ExitStack

import pytest

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH (on Debian: apt-get install chromium)")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def visit(browser):
    """Opens a file, as an attachment is opened."""
    complaints = []

    def open_file(path, **settings):
        page = contexts.enter_context(browser.new_context(**settings)).new_page()
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda each: each.url == path.as_uri() or complaints.append(each.url))
        page.goto(path.as_uri())
        return page

    with ExitStack() as contexts:
        yield open_file
    assert complaints == []
