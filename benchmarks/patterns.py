"""How many planted schemes the patterns catch, and how often they cry wolf."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random
from time import process_time

from benchmarks.measure import Bench, print_table
from ledger import Ledger
from ledger.simulation.schemes.honest import add_honest_business
from ledger.simulation.schemes.papers import Files, Papers
from ledger.simulation.schemes.planting import COLLUSION, SCHEMES, STRENGTHS, plant_schemes

FIRST_DAY = "2026-04-01"
_FIRST_SEED = 7000  # the rules were tuned on lower seeds; move on again after any more tuning
_PLANTED_MONTHS = {"faint": 3, "plain": 7, "blatant": 2}
_HONEST_MONTHS = 12
_HANDS_A_DAY = 27
_FAVOURED = f"overpaid in {' / '.join(f'{rate * 100:.0f}' for rate in COLLUSION)}% of hands"
HOUSE = (
    '[casino]\ntimezone = "UTC"\nshifts = { day = "06:00", swing = "14:00", grave = "22:00" }\n'
    "[controls]\nvariance_threshold = 25\nbase_hold = { blackjack = 17 }\n"
    "[cage]\nopening_cash = 3000000\nopening_chips = 9000000\n"
    + "".join(
        f'[tables.BJ{number}]\ngame = "blackjack"\nlog = "none"\nopening_tray = 20000\n'
        for number in range(1, 10)
    )
    + "".join(
        f'[tables.{name}]\ngame = "{game}"\nante = 5\nopening_tray = 10000\n'
        for name, game in (("CD1", "china-dragon"), ("DY1", "dynamite"), ("DY2", "dynamite"))
    )
)
_Case = tuple[str, str, str]  # the pattern, the scheme in words, and its subject


def book_month(
    ledger: Ledger,
    folder: Path,
    seed: int,
    strength: str | None,
    *,
    days: int = 30,
    is_whole: bool = False,
) -> list[_Case]:
    """Simulate and import the ledger's next days, with schemes of one strength or with none."""
    files = Files(folder / "play.csv", folder / "counts.csv", folder / "counts-cage.csv")
    files.cage_counts.unlink(missing_ok=True)
    dealt = ledger.simulate(
        files.play,
        hands=_HANDS_A_DAY * days,
        seed=seed,
        start=None if ledger.days() else FIRST_DAY,
        days=days,
        counts=files.counts,
        mistakes=0.01,
        variances=0.15,
        collusion=COLLUSION[STRENGTHS.index(strength)] if strength else 0,
    )
    with ledger._session.books() as books:
        papers, rng = Papers(books.house, files), Random(seed)
    if not is_whole:
        papers.leave_out_small_change()
    add_honest_business(papers, rng)
    planted = plant_schemes(papers, rng, strength) if strength else ()
    cases = [(scheme.pattern, scheme.told, subject) for scheme, subject in planted]
    if dealt.colluding_dealer:
        cases.append(("favoured-player", _FAVOURED, dealt.colluding_dealer))
    ledger.import_files(papers.save(folder / "slips.csv"))
    return cases


def new_room(folder: Path, name: str) -> Ledger:
    (folder / "house.toml").write_text(HOUSE)
    ledger = Ledger(folder / f"{name}.db", by="bench")
    ledger.setup(folder / "house.toml")
    return ledger


def month_seen(
    folder: Path, seed: int, strength: str | None
) -> tuple[list[_Case], list[tuple[str, str]]]:
    """What was planted, and the pattern and subject of each row that was raised."""
    with new_room(folder, f"{seed}-{strength}") as ledger:
        cases = book_month(ledger, folder, seed, strength)
        rows = [(str(row["pattern"]), str(row["subject"])) for row in ledger.report("patterns")]
    (folder / f"{seed}-{strength}.db").unlink()
    return cases, rows


def caught_and_missed(bench: Bench) -> None:
    seeds, started = iter(range(_FIRST_SEED, 2 * _FIRST_SEED)), process_time()
    planted: Counter[tuple[str, str]] = Counter()
    caught: Counter[tuple[str, str]] = Counter()
    bystanders: Counter[str] = Counter()
    for strength, months in _PLANTED_MONTHS.items():
        for _ in range(bench.scaled(months)):
            cases, rows = month_seen(bench.folder, next(seeds), strength)
            guilty = {(pattern, subject) for pattern, _, subject in cases}
            bystanders.update(pattern for pattern, _ in set(rows) - guilty)
            for pattern, what, subject in cases:
                for key in ((what, strength), ("", strength)):
                    planted[key] += 1
                    caught[key] += (pattern, subject) in rows

    def scores(what: str) -> Iterator[str]:
        return (f"{caught[what, each]} of {planted[what, each]}" for each in STRENGTHS)

    schemes = [*((one.pattern, one.told) for one in SCHEMES), ("favoured-player", _FAVOURED)]
    lines = [(f"`{pattern}`", what, *scores(what)) for pattern, what in schemes]
    header = ("Pattern", "Scheme", *map(str.capitalize, STRENGTHS))
    print_table("Cases caught", header, *lines, ("All", "", *scores("")))
    print(f"\nOthers who were named in those months: {dict(bystanders)}")
    honest = (next(seeds) for _ in range(bench.scaled(_HONEST_MONTHS)))
    alarms = [month_seen(bench.folder, seed, None)[1] for seed in honest]
    by_pattern = Counter(pattern for rows in alarms for pattern, _ in rows)
    print(f"\nFalse alarms in each honest month: {[len(rows) for rows in alarms]}")
    print(f"By pattern: {dict(by_pattern)}\nCPU seconds: {process_time() - started:.0f}")
