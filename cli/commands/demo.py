"""A casino in a new folder, with the main job run on it."""

import re
import sys
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from cli.options import PATH, command
from cli.output import counted, say, show_report
from cli.render.screen import screen_of
from cli.shell_setup import THEN, setup_lines
from ledger import Column, Ledger, Problem, Refused, Report
from ledger.frontend import Value, create_folder, make_folder, money, wrap, write_whole

_FOLDER = "pitledger-demo"
_SEED = 41  # one that plants an overpayment, and one shortage
_MONTH = "2026-01"
_FIRST_DAY = f"{_MONTH}-29"
_A_BUY_IN = re.compile(rb"(,DY1,,buy-in,P[0-9]+,[1-9]0)0(\.00,)")
_CHECK_COLUMNS = "table shift check expected counted variance status"
_HOUSE = """\
[casino]
name = "Demo Card Room"
timezone = "America/Los_Angeles"
day_starts = "06:00"
shifts = { day = "06:00", swing = "14:00", grave = "22:00" }

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 3000

[tables.DY1]
game = "dynamite"
ante = 5
max_ante = 100
opening_tray = 5000
fund = "Big"

[tables.DY2]
game = "dynamite"
ante = 10
opening_tray = 5000
fund = "Big"

[funds.Big]
opening = 250
opening_reserve = 200
reserve_percent = 20
reseed = 50

[tables.BJ1]
game = "blackjack"
log = "none"
opening_tray = 10000

[tables.PG1]
game = "pai gow"
log = "none"
banked = false
fee_box = true
opening_tray = 10000

[cage]
opening_cash = 200000
opening_chips = 500000

[tax]
brackets = [[0, 3.5], [50000, 4.5], [134000, 6.75]]  # Nevada's monthly fee
"""

Finding = Mapping[str, Value]


@command("demo", "")
@click.argument("folder", metavar="[DIR]", type=PATH, required=False)
def demo(folder: Path | None) -> None:
    """Build a small casino and run the main job on it.

    It goes in DIR, or else in pitledger-demo. Nothing is overwritten: if DIR has files in it, the
    demo makes a new folder inside. No other ledger is touched, whatever --db says.
    """
    folder = _new_folder(folder)
    with Ledger(folder / "pitledger.db", by="demo") as ledger:
        _book(ledger, folder)
        _show_balances(ledger)
        finding = _show_a_mistake(ledger)
        _show_a_cause(ledger)
        _show_proof(ledger, folder)
        _show_the_month(ledger)
    _suggest(folder, finding)


def _new_folder(asked: Path | None) -> Path:
    if asked is not None:
        if asked.exists() and not asked.is_dir():
            raise Refused(Problem("this is a file", "Name a folder for the demo.", str(asked)))
        make_folder(asked)
        if not any(asked.iterdir()):
            return asked
    numbers = count(2)
    folder = Path(asked or ".", _FOLDER)
    while True:
        try:
            create_folder(folder)
        except FileExistsError:
            folder = folder.with_name(f"{_FOLDER}-{next(numbers)}")
        else:
            return folder


def _book(ledger: Ledger, folder: Path) -> None:
    house, play, counts = (folder / name for name in ("house.toml", "play.csv", "counts.csv"))
    write_whole(house, _HOUSE.encode())
    ledger.setup(house)
    dealt = ledger.simulate(
        play,
        hands=600,
        seed=_SEED,
        start=_FIRST_DAY,
        days=3,
        counts=counts,
        mistakes=0.004,
        variances=0.02,
        planted=folder / "planted.csv",
    )
    write_whole(play, _A_BUY_IN.sub(rb"\1\2", play.read_bytes(), count=1))  # a zero too few
    _heading("1. Three nights at a card room", first=True)
    planted = (
        f"Dealt {counted(dealt.hands, 'hand')} of China Dragon and Dynamite into play.csv. The"
        " Dynamite tables share a jackpot, two more tables have only slips, and everything is"
        " counted in three shifts."
        f" Hidden in the files are {counted(dealt.mistakes, 'dealer mistake')},"
        f" {counted(dealt.variances, 'shortage')} and a mistyped slip."
    )
    booked = ledger.import_files([play, counts, *filter(None, [dealt.cage_counts])])
    _prose(
        f"{planted} The import booked it all, ruled on every hand and raised"
        f" {counted(booked.findings, 'finding')}."
    )


def _show_balances(ledger: Ledger) -> None:
    _heading("2. The balances")
    tables = _only(ledger.balances("tables"), "table game hands fees win tray")
    _show(_in_house_order(tables))
    say()
    jackpots = _only(
        ledger.balances("jackpots"), "table opening contributed paid house_won balance reserve"
    )
    _show(_renamed(jackpots, "table", "jackpot"))


def _show_a_mistake(ledger: Ledger) -> Finding:
    finding = ledger.findings(kind="wrong-payout").rows[0]
    table, hand, day = (str(finding[name]) for name in ("table", "hand", "day"))
    play = ledger.hand(table, hand, day).play
    _heading("3. A mistake that was caught")
    _prose(f"Hand {hand} at {table} on {day}, dealt by {play.dealer}. {play.why}")
    say()
    columns = (
        *map(Column, ("player", "cards", "worth", "outcome")),
        *(money(name, totalled=False) for name in ("due", "paid")),
    )
    seats = [
        {column.name: getattr(seat, column.name) for column in columns} for seat in play.verdicts
    ]
    _show(Report("", columns, seats))
    say()
    _prose(
        f"For {finding['player']}, {finding['detail']}. The chips are booked as they really"
        f" moved, and finding {finding['id']} stays open until someone resolves it."
    )
    return finding


def _show_a_cause(ledger: Ledger) -> None:
    _heading(f"4. The books against the count, {_FIRST_DAY}")
    _show(_only(ledger.reconcile(_FIRST_DAY, problems=True).report, _CHECK_COLUMNS))
    say()
    _prose(str(ledger.investigate(_FIRST_DAY).rows[0]["detail"]))


def _show_the_month(ledger: Ledger) -> None:
    _heading("6. What needs a person")
    status = ledger.status(month=_MONTH)
    _show(_only(status, "kind day table amount"))
    _heading("7. The month so far")
    revenue = ledger.report("revenue", month=_MONTH)
    _show(_in_house_order(_only(revenue, "table counted_drop gross_revenue counted_hold")))
    tax = {row["line"]: row["amount"] for row in ledger.report("tax", month=_MONTH)}
    say()
    _prose(
        f"The tax on {tax['taxable']:,} of taxable revenue is {tax['tax']:,}, which is"
        " provisional until the days are closed."
    )


def _show_proof(ledger: Ledger, folder: Path) -> None:
    from ledger.frontend import page_bytes

    verified = ledger.verify()
    write_whole(folder / "audit.html", page_bytes(ledger.audit_page(month=_MONTH)))
    _heading("5. The proof")
    _prose(
        f"Verified: all {counted(verified.events, 'event')} match their hashes, and replaying them"
        f" gives the same balances. The log's root is {verified.root[:16]}..."
    )


def _suggest(folder: Path, finding: Finding) -> None:
    _heading("What to try next")
    say(f"Open {folder / 'audit.html'} in a browser for the audit report. {THEN}")
    say()
    hand = f"{finding['table']} {finding['hand']} --day {finding['day']}"
    for line in setup_lines(folder):
        say(f"  {line}")
    for arguments, purpose in (
        (f"status --month {_MONTH}", "each with its next command"),
        (f"investigate --day {_FIRST_DAY}", "why the count is out"),
        (f"hand {hand}", "that hand, step by step"),
        (f"report master --month {_MONTH}", "the master game report"),
        ("report cage", "the cage's cash and chips"),
        ("odds DY1", "what the table should earn"),
        ("--help", "every command"),
    ):
        say(f"  pitledger {arguments:<31} # {purpose}")
    say()
    say("To do all of this in a browser, open the address that this command prints:")
    say("  pitledger serve")


def _only(report: Report, names: str) -> Report:
    columns = {column.name: column for column in report.columns}
    kept = [replace(columns[name], minor=0) for name in names.split()]
    return Report(report.title, kept, report.rows)


def _in_house_order(report: Report) -> Report:
    return replace(report, rows=sorted(report, key=lambda row: _HOUSE.index(f".{row['table']}]")))


def _renamed(report: Report, old: str, new: str) -> Report:
    columns = [
        replace(column, name=new) if column.name == old else column for column in report.columns
    ]
    return replace(report, columns=columns, rows=[{**row, new: row[old]} for row in report])


def _show(report: Report) -> None:
    """A report under the demo's own heading, and without totals, to save lines."""
    columns = [replace(column, totalled=False, ratio=None) for column in report.columns]
    show_report(replace(report, title="", columns=columns), "table", None)


def _heading(text: str, *, first: bool = False) -> None:
    click.echo(("" if first else "\n") + screen_of(sys.stdout).bold(text) + "\n")


def _prose(text: str) -> None:
    for line in wrap(text, min(screen_of(sys.stdout).width, 80)):
        say(line)
