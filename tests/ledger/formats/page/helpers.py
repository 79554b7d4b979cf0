"""Small floors, written hand by hand, and a way to read the page without a browser."""

import html
import re
from datetime import datetime, timedelta
from decimal import Decimal

from ledger.formats.page import page_bytes
from tests.model.log import COLUMNS, write_csv
from tests.support import hand

COUNTED = '[casino]\ntimezone = "UTC"\n[tables.BJ1]\ngame = "blackjack"\nlog = "none"\n'
CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent.trim()))"


def book(ledger, folder, rows):
    play = folder / "rows.csv"
    play.write_text(write_csv(COLUMNS, rows), encoding="utf-8")
    return ledger.import_files([play])


def dealt(number, dealer, script, table="DY1", day="2026-03-01"):
    began = datetime.fromisoformat(f"{day} 07:00") + timedelta(seconds=40 * number)
    return [{**row, "dealer": dealer} for row in hand(table, number, str(began), script)]


def all_fold(players, overpaid=None, amount=5):
    """A Dynamite hand in which everyone folds, so that any payout is an overpayment."""
    seats = "".join(f"jackpot-bet {each} 1; ante {each} 5; fold {each}; " for each in players)
    return f"{seats} payout {overpaid or players[0]} {amount if overpaid else 0}; end"


def page_text(ledger, **scope):
    """The words of the page's body, on one line."""
    body = page_bytes(ledger.audit_page(**scope)).decode().partition("<main>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body.partition("</main>")[0])).split())


def as_in_json(text):
    if text in ("–", ""):
        return None
    return text.replace(",", "").replace("−", "-").removesuffix("%")


def number(page, selector):
    return Decimal(as_in_json(page.inner_text(selector)))


def table(page, name):
    """A table's rows, keyed as in JSON, without its total. `prose` is what stands under one."""
    keys = page.eval_on_selector_all(f"#{name} thead th", "all => all.map(th => th.dataset.name)")
    rows = []
    for cells in page.eval_on_selector_all(f"#{name} tbody tr:not(.total)", CELLS):
        if len(cells) == 1:
            rows[-1]["prose"] = " ".join(cells[0].split())
        else:
            rows.append(dict(zip(keys, map(as_in_json, cells), strict=True)))
    return rows


def findings_shown(page):
    return page.eval_on_selector_all(".finding:visible", "all => all.map(row => row.id)")
