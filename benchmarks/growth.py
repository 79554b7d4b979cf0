"""What happens to time and memory as the log grows."""

from functools import partial
from pathlib import Path

from benchmarks.floor import DAYS, HANDS_A_DAY, Floor, booked, simulate, simulate_more
from benchmarks.measure import Bench, Cost, Jobs, asking, compare, medians, pitledger, print_table
from ledger import Ledger
from projections.store.read_model import PART_EVENTS, part_of

DAYS_FOR_TEN_MILLION_EVENTS = 109
_EVENTS_IN_SHORT_CHANGES = 500


def tenfold(bench: Bench) -> None:
    small, large = (simulate(bench, bench.scaled(days)) for days in (DAYS, 10 * DAYS))
    before, after = (medians(1, _whole_log_jobs(floor, bench.folder)) for floor in (small, large))
    growth = large.count_rows() / small.count_rows()
    rows = []
    for name, cost in after.items():
        slowing = cost.seconds / growth / before[name].seconds
        rows.append((f"`{name}`", f"{cost.seconds:.1f}", f"{slowing:.2f}", f"{cost.megabytes:.0f}"))
    header = ("", "Seconds", "Time a row, over the smaller log's", "Peak MB")
    print_table(f"At ten times the size: {large.count_rows():,} rows", header, *rows)


def _whole_log_jobs(floor: Floor, folder: Path) -> Jobs:
    db, archive = folder / "whole.db", folder / "whole.archive"
    archive.unlink(missing_ok=True)
    return {
        "import": partial(floor.import_afresh, db),
        "rebuild": partial(pitledger, db, "rebuild"),
        "verify": partial(pitledger, db, "verify"),
        "archive": partial(pitledger, db, "archive", archive),
    }


def ten_million(bench: Bench) -> None:
    sizes = {}
    small = booked(bench._replace(keep=bench.folder), bench.scaled(DAYS))  # afresh, for it grows
    for db in (small, booked(bench, bench.scaled(DAYS_FOR_TEN_MILLION_EVENTS))):
        with Ledger(db) as ledger:
            sizes[f"Seconds at {ledger.position:,} events"] = _everyday_jobs(ledger, db)
    _past_moments(db, bench.rounds)
    compare("On a large ledger", bench.rounds, sizes)


def _past_moments(db: Path, rounds: int) -> None:
    with Ledger(db) as ledger:
        end, day = ledger.position, day_at(ledger, 1 / 4)
    reports = {
        "`balances players`": "balances players",
        "`balances tables`": "balances tables",
        "`reconcile --day`": f"reconcile --day {day}",
        "`report master --day`": f"report master --day {day}",
        "`report trial-balance`": "report trial-balance",
    }
    dearest = part_of(end // 2) + PART_EVENTS - 1  # the most events since totals were last stored
    present, past = asking(db, reports), asking(db, reports, "--as-of", dearest)
    # `changes` has no form for the present, so it is held to the chief report that it compares.
    changes = f"`changes` over {_EVENTS_IN_SHORT_CHANGES} events, beside `balances players`"
    present[changes] = present["`balances players`"]
    past[changes] = partial(pitledger, db, "changes", "--since", end - _EVENTS_IN_SHORT_CHANGES)
    columns = {"Seconds, now": present, "Seconds, `--as-of` the middle": past}
    compare(f"Past moments, on {end:,} events", rounds, columns)


def day_at(ledger: Ledger, fraction: float) -> str:
    days = ledger.days().rows
    return str(days[int(len(days) * fraction)]["day"])


def _everyday_jobs(ledger: Ledger, db: Path) -> Jobs:
    day = day_at(ledger, 1 / 2)
    player = max(ledger.balances("players", day=day), key=lambda row: str(row["hands"]).zfill(9))

    def one_more_day() -> Cost:
        return pitledger(db, "import", simulate_more(db, HANDS_A_DAY, days=1).play)

    commands = {
        "`balances players`": "balances players",
        "`balances players --day`": f"balances players --day {day}",
        "`balances tables`": "balances tables",
        "`reconcile --day`": f"reconcile --day {day}",
        "`status --day`": f"status --day {day}",
        "`hand`": f"hand DY1 7 --day {day}",
        "`report statement --day`": f"report statement --player {player['player']} --day {day}",
    }
    return asking(db, commands) | {"booking one more day": one_more_day}
