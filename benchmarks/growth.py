"""What happens to time and memory as the log grows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.floor import HANDS, HANDS_A_DAY, Floor, simulate
from benchmarks.measure import Cost, medians, pitledger, print_table
from ledger import Ledger

_HANDS_FOR_TEN_MILLION_EVENTS = 120 * HANDS_A_DAY


def tenfold(folder: Path, rounds: int) -> None:
    small, large = simulate(folder, "small", HANDS), simulate(folder, "large", 10 * HANDS)
    before = medians(rounds, _whole_log_jobs(small, folder))
    after = medians(1, _whole_log_jobs(large, folder))
    growth = large.count_rows() / small.count_rows()
    print_table(
        f"At ten times the size: {large.count_rows():,} rows",
        ("", "Seconds", "Time a row, over the smaller log's", "Peak MB"),
        *(
            (
                *(f"`{name}`", f"{cost.seconds:.1f}"),
                *(f"{cost.seconds / growth / before[name].seconds:.2f}", f"{cost.megabytes:.0f}"),
            )
            for name, cost in after.items()
        ),
    )


def _whole_log_jobs(floor: Floor, folder: Path) -> dict[str, Callable[[], Cost]]:
    db, archive = folder / "whole.db", folder / "whole.archive"

    def fresh_import() -> Cost:
        floor.set_up(db)
        archive.unlink(missing_ok=True)
        return pitledger(db, "import", floor.play)

    return {
        "import": fresh_import,
        "rebuild": partial(pitledger, db, "rebuild"),
        "verify": partial(pitledger, db, "verify"),
        "events": partial(pitledger, db, "events", "--format", "jsonl"),
        "archive": partial(pitledger, db, "archive", archive),
    }


def ten_million(folder: Path, rounds: int) -> None:
    jobs: dict[str, Callable[[], Cost]] = {}
    sizes = {}
    for size, hands in (("small", HANDS), ("large", _HANDS_FOR_TEN_MILLION_EVENTS)):
        floor, db = simulate(folder, size, hands), folder / f"{size}.db"
        floor.set_up(db)
        pitledger(db, "import", floor.play, floor.counts)
        floor.play.unlink()
        with Ledger(db) as ledger:
            sizes[size] = ledger.position
        jobs |= {f"{name}|{size}": job for name, job in _everyday_jobs(db, folder).items()}
    costs = medians(rounds, dict(sorted(jobs.items())))
    rows = []
    for name in dict.fromkeys(job.partition("|")[0] for job in jobs):
        small, large = (costs[f"{name}|{size}"].seconds for size in sizes)
        rows.append((name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}"))
    header = ("", *(f"Seconds at {events:,} events" for events in sizes.values()), "Ratio")
    print_table("On a large ledger", header, *rows)


def _everyday_jobs(db: Path, folder: Path) -> dict[str, Callable[[], Cost]]:
    with Ledger(db) as ledger:
        days = ledger.days().rows
        day = str(days[len(days) // 2]["day"])
        player = max(
            ledger.balances("players", day=day), key=lambda row: str(row["hands"]).zfill(9)
        )

    def one_more_day() -> Cost:
        return pitledger(db, "import", simulate(folder, "next", HANDS_A_DAY, following=db).play)

    ask = partial(partial, pitledger, db)
    return {
        "`balances players`": ask("balances", "players"),
        "`balances players --day`": ask("balances", "players", "--day", day),
        "`balances tables`": ask("balances", "tables"),
        "`reconcile`": ask("reconcile", "--day", day),
        "`hand`": ask("hand", "DY1", 7, "--day", day),
        "a player's statement for a day": ask(
            "report", "statement", "--player", player["player"], "--day", day
        ),
        "booking one more day": one_more_day,
    }
