"""A Chromium that fails any test whose page logs an error or asks for anything."""

from contextlib import ExitStack
from itertools import count

import pytest

from tests.browser import chromium

_VISITS = count()


@pytest.fixture(scope="package")
def browser():
    with chromium() as running:
        yield running


def _listening_tab(browser, complaints, **settings):
    tab = browser.new_page(**settings)
    tab.on("console", lambda message: complaints.append(message.text))
    tab.on("pageerror", complaints.append)
    tab.on("request", lambda each: each.is_navigation_request() or complaints.append(each.url))
    return tab


@pytest.fixture(scope="package")
def shared_tab(browser):
    """A new tab costs a second, so the tests take turns with one."""
    complaints = []
    return _listening_tab(browser, complaints), complaints


@pytest.fixture
def visit(browser, shared_tab):
    """Opens a file, as an attachment is opened, in place of the last one."""
    tab, complaints = shared_tab
    complaints.clear()

    def open_file(path, width=1280, **settings):
        page = (
            tabs.enter_context(_listening_tab(browser, complaints, **settings)) if settings else tab
        )
        page.set_viewport_size({"width": width, "height": 720})
        page.goto(f"{path.as_uri()}?{next(_VISITS)}")  # a new address forgets the filters
        return page

    with ExitStack() as tabs:
        yield open_file
    assert complaints == []
