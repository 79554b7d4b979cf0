"""A small room with a cage, and the figures that the cage's tests compare."""

from decimal import Decimal

from tests.support import as_json, sign_off

NO_CAGE = """
[casino]
timezone = "UTC"
[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 5000
"""
CAGE = "[cage]\nopening_cash = 20000\nopening_chips = 50000\n"
HOUSE = NO_CAGE + CAGE
ACCOUNTS = {
    "cash": ["Assets:CageCash"],
    "chips": ["Assets:CageChips"],
    "checks": ["Assets:CageChecks"],
    "markers": ["Assets:Receivables", "Assets:CageCountDifference"],
}


def day(number):
    return f"2026-03-{number:02}"


def slip(number, action, amount, player="", at="12:00:00", **cells):
    blank = {"table": "", "ref": "", "tender": ""}
    row = {"time": f"{day(number)} {at}", "action": action, "player": player, "amount": amount}
    return row | blank | cells


def cage_count(number, cash, chips, checks=0, markers=0, **cells):
    held = {"cash": cash, "chips": chips, "checks": checks, "markers": markers}
    return {"day": day(number), **held, **cells}


def table_count(number, opener, closer, drop):
    cells = {"opener": opener, "closer": closer, "drop": drop, "fees": 0}
    return {"day": day(number), "table": "CD1", **cells}


def close(ledger, *days):
    for closing in days:
        sign_off(ledger, closing)


def trial(ledger, **scope):
    balances = ledger.report("trial-balance", **scope)
    assert balances.totals["debit"] == balances.totals["credit"]
    return {row["account"]: row["balance"] for row in balances if row["balance"]}


def in_trial_balance(ledger, **scope):
    balances = trial(ledger, **scope)
    return {
        holding: sum((balances.get(name, 0) for name in names), Decimal(0))
        for holding, names in ACCOUNTS.items()
    }


def cage(ledger, field, **scope):
    return {row["holding"]: row[field] for row in ledger.report("cage", **scope)}


def problems(ledger, *days):
    """Every check that is out or missing."""
    return [
        (checked, row["shift"], row["table"], row["check"], row["variance"])
        for checked in days
        for row in as_json(ledger.reconcile(checked).report)
        if row["status"] not in ("ok", "unchecked")
    ]


def write_csv(path, rows):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines), encoding="utf-8")
    return path
