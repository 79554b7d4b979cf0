"""A clerk's day, an approver's and an auditor's, in Chromium. The books are checked afterwards."""

import threading
from contextlib import ExitStack
from decimal import Decimal
from functools import partial

import pytest

from cli.web.server import Listening, running
from ledger import Ledger
from tests.browser import chromium
from tests.cli.web.helpers import DAY, PASSPHRASE
from tests.support import EXAMPLE


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def sit_down(browser):
    """Opens a desk in a tab. The test fails if a page logs an error, or asks anyone else."""
    complaints = []

    def open_tab(target, width=1280, **settings):
        desk = cleanup.enter_context(running(partial(Ledger, target), Listening(), **settings))
        threading.Thread(target=desk.serve, daemon=True).start()
        tab = cleanup.enter_context(browser.new_page(viewport={"width": width, "height": 800}))
        own = desk.address.partition("?")[0]
        tab.set_default_timeout(90_000)
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.on("request", lambda each: each.url.startswith(own) or complaints.append(each.url))
        tab.goto(desk.address)
        return tab

    with ExitStack() as cleanup:
        yield open_tab
    assert complaints == []


def press(tab, label):
    with tab.expect_navigation():
        tab.locator(f":is(a, button):text-is('{label}')").first.click()


def test_a_clerks_day(sit_down, books, tmp_path):
    books.setup(EXAMPLE / "house.toml")
    tab = sit_down(tmp_path / "books.db")
    assert "token" not in tab.url
    press(tab, "Files")
    tab.set_input_files("[type=file]", EXAMPLE / "play.csv")
    press(tab, "See how they are read")
    tab.fill("[name=by]", "Ana")
    press(tab, "Book it")

    tab.goto(tab.url.replace("files", f"counts?day={DAY}"))
    keys = tab.keyboard
    keys.type("\n\n\n80")  # CD1's opener, as 25s; Enter must not save
    assert tab.locator("output").first.inner_text().startswith("2,000.00")
    keys.press("ArrowDown")
    keys.type("60" + "\n" * 6)  # its closer, and on to the column of totals
    for total in ("500", "4", "5000", "5355", "300", "0"):
        keys.press("ArrowDown")
        keys.type(total)
    with tab.expect_navigation():
        keys.press("Control+Enter")
    assert "4.50" in tab.inner_text("#saved .out")

    press(tab, "Today")
    press(tab, "Accept all and close")
    tab.fill("[name=reason]", "recounted, and seen on tape")
    tab.fill("[name=approved_by]", "Lee")
    with tab.expect_navigation():
        keys.press("Enter")
    tab.reload()

    [day] = books.days(day=DAY)
    assert (day["status"], day["closed_by"], day["approved_by"]) == ("closed", "Ana", "Lee")
    master = books.report("master", day=DAY)
    assert [row["closer"] for row in master] == [1500, 5355]
    assert master.totals["over_short"] == Decimal("-0.50")
    assert not books.verify().needs_person


def test_an_approvers_day_on_a_phone(sit_down, staffed, books, made):
    variance, finding = (row["id"] for row in books.status(day=DAY))
    with Ledger(staffed, sign_with=made / "ana.key") as ana:
        ana.resolve(finding, reason="seen on tape")
        ana.accept(variance, reason="recounted")
        ana.close_day(DAY)
    tab = sit_down(staffed, width=360)
    tab.set_input_files("[name=key]", made / "kim.key")
    tab.fill("[name=passphrase]", PASSPHRASE)
    press(tab, "Sign in")
    press(tab, "Approvals")
    assert "0.50 SHORT" in tab.inner_text("#R3")
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.check("#tick-all")
    tab.press("[name=reason]", "Enter")  # which must decide nothing
    assert len(books.requests()) == 3
    press(tab, "Approve ticked")
    press(tab, "Sign out")

    [day] = books.days(day=DAY)
    assert (day["status"], day["closed_by"], day["approved_by"]) == ("closed", "Ana", "Kim")
    assert books.verify().signatures == 6


def test_an_auditors_day(sit_down, staffed, books):
    before = books.verify()
    tab = sit_down(staffed, is_read_only=True)
    for label in ("−341.00", "−345.00", "Revenue:Win:DY1", f"hand/dy1/{DAY}/3"):
        press(tab, label)
    story = books.hand("DY1", 3, DAY)
    assert f"play.csv, line {story.play.line}" in tab.inner_text(".source")
    assert tab.locator(".cards b").count() > 5
    assert tab.inner_text("mark") == "30.00"

    tab.go_back()
    tab.click(".as-of summary")
    tab.fill(".as-of [name=as_of]", str(story.play.position - 1))
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert "This is the past" in tab.inner_text(".then")
    assert f"hand/dy1/{DAY}/2" in tab.inner_text("main")
    assert f"hand/dy1/{DAY}/3" not in tab.inner_text("main")

    for label in ("What has changed since", "Verify", "Verify the ledger"):
        press(tab, label)
    tab.wait_for_selector(f"text={before.root}")
    assert books.verify().root == before.root
