"""A casino in a new folder, with the main job run on it."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path

import click

from cli.options import PATH, command
from cli.output import counted, say, show_report
from cli.render.screen import screen_of
from cli.render.text import wrap
from cli.shell_setup import THEN, setup_lines
from ledger import Column, Ledger, Problem, Refused, Report
from ledger.frontend import Value, money, write_whole

_FOLDER = "pitledger-demo"
_SEED = 311  # one that plants an overpayment and a short tray
_HOUSE = """\
[casino]
name = "Demo Card Room"
timezone = "America/Los_Angeles"
day_starts = "06:00"

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 3000

[tables.DY1]
game = "dynamite"
ante = 5
max_ante = 100
opening_tray = 5000
opening_jackpot = 250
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
        day = _show_a_reconciliation(ledger)
        _show_proof(ledger, folder)
    _suggest(folder, finding, day)


def _new_folder(asked: Path | None) -> Path:
    if asked is not None:
        if asked.exists() and not asked.is_dir():
            raise Refused(Problem("this is a file", "Name a folder for the demo.", str(asked)))
        asked.mkdir(parents=True, exist_ok=True)
        if not any(asked.iterdir()):
            return asked
    numbers = count(2)
    folder = Path(asked or ".", _FOLDER)
    while True:
        try:
            folder.mkdir()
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
        days=3,
        counts=counts,
        mistakes=0.008,
        variances=0.2,
        planted=folder / "planted.csv",
    )
    _heading("1. Three nights at a card room", first=True)
    planted = (
        f"Dealt {counted(dealt.hands, 'hand')} of China Dragon and Dynamite into play.csv, and"
        f" wrote the nightly counts into counts.csv. Hidden in them are"
        f" {counted(dealt.mistakes, 'dealer mistake')} and {counted(dealt.variances, 'variance')}."
    )
    booked = ledger.import_files([play, counts])
    _prose(
        f"{planted} The import booked it all, ruled on every hand and raised"
        f" {counted(booked.findings, 'finding')}."
    )


def _show_balances(ledger: Ledger) -> None:
    _heading("2. The balances")
    tables = _only(ledger.balances("tables"), "table game hands fees win drop tray")
    _show(tables)
    say()
    jackpots = _only(
        ledger.balances("jackpots"), "table opening contributed paid house_won balance"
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


def _show_a_reconciliation(ledger: Ledger) -> str:
    nights = [ledger.reconcile(str(row["day"])) for row in ledger.days()]
    night = max(nights, key=lambda state: state.variances)
    _heading(f"4. The books against the count, {night.day}")
    _show(night.report)
    return night.day


def _show_proof(ledger: Ledger, folder: Path) -> None:
    from cli.html import page_bytes

    verified = ledger.verify()
    write_whole(folder / "audit.html", page_bytes(ledger.audit_page()))
    _heading("5. The proof")
    _prose(
        f"Verified: all {counted(verified.events, 'event')} match their hashes, and replaying them"
        f" gives the same balances. The log's root is {verified.root[:16]}..."
    )


def _suggest(folder: Path, finding: Finding, day: str) -> None:
    _heading("What to try next")
    say(f"Open {folder / 'audit.html'} in a browser for the audit report. {THEN}")
    say()
    hand = f"{finding['table']} {finding['hand']} --day {finding['day']}"
    for line in setup_lines(folder):
        say(f"  {line}")
    for arguments, purpose in (
        ("findings", "compare with planted.csv"),
        (f"hand {hand}", "that hand, step by step"),
        ("balances players", "who won and who lost"),
        (f"report master --day {day}", "the master game report"),
        ("odds DY1", "what the table should earn"),
        ("--help", "every command"),
    ):
        say(f"  pitledger {arguments:<31} # {purpose}")


def _only(report: Report, names: str) -> Report:
    return replace(
        report, columns=[column for column in report.columns if column.name in names.split()]
    )


def _renamed(report: Report, old: str, new: str) -> Report:
    columns = [
        replace(column, name=new) if column.name == old else column for column in report.columns
    ]
    return replace(report, columns=columns, rows=[{**row, new: row[old]} for row in report])


def _show(report: Report) -> None:
    """A report under the demo's own heading, and without totals, to save lines."""
    columns = [replace(column, totalled=False) for column in report.columns]
    show_report(replace(report, title="", columns=columns), "table", None)


def _heading(text: str, *, first: bool = False) -> None:
    click.echo(("" if first else "\n") + screen_of(sys.stdout).bold(text) + "\n")


def _prose(text: str) -> None:
    for line in wrap(text, min(screen_of(sys.stdout).width, 80)):
        say(line)
