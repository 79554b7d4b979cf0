"""Honest business that comes near a pattern. Without it, a month could raise no false alarm."""

from datetime import timedelta
from random import Random

from ledger.simulation.schemes.papers import Papers

CASHIERS = ("Ada", "Ben", "Cleo", "Dev", "Eli")
_HIGH_ROLLERS = 20
_KEPT_PERCENTS = (0, 0, 25, 50, 75, 100, 125, 150, 225)  # as for the table's other players
_PROMOTIONS = (25, 50, 50, 100, 100, 200, 250, 500, 550)
_PROMOTIONS_A_DAY = 4


def add_honest_business(papers: Papers, rng: Random) -> None:
    for count in papers.cage_counts:
        count["counted_by"] = rng.choice(CASHIERS)
    for number in range(_HIGH_ROLLERS):
        usual = rng.lognormvariate(8, 0.6)  # about 3,000
        for day in rng.sample(papers.days, rng.randint(1, 8)):
            stake = round(usual * rng.lognormvariate(0, 0.5) / 500) * 500 or 500
            _visit(papers, rng, f"H{number}", day, stake)
    regulars = [f"P{101 + number}" for number in range(60)]
    keenness = [rng.lognormvariate(0, 0.7) for _ in regulars]
    for day in papers.days:
        for player in rng.choices(regulars, keenness, k=_PROMOTIONS_A_DAY):
            moment = papers.at(day, rng.uniform(0, 23))
            papers.slip(moment, "promotion", player, rng.choice(_PROMOTIONS), "cash")
    for number in range(6):
        _settle_last_trip(papers, rng, f"C{number}")


def _visit(papers: Papers, rng: Random, player: str, day: str, stake: int) -> None:
    """A high roller plays at a counted table, at any hour, and now and then is paid by check."""
    comes, table = papers.at(day, rng.uniform(0, 20)), rng.choice(papers.counted)
    kept = stake * rng.choice(_KEPT_PERCENTS) * rng.randint(85, 115) // 100_00
    if rng.random() < 0.1 and kept <= stake:  # with chips from the cage, so the table has no slip
        papers.slip(comes, "buy-in", player, stake, "cash")
        [count] = (one for one in papers.counts_of(table.name) if papers.shift_of(one).holds(comes))
        papers.take_from_tray(count, kept - stake)
    else:
        papers.buy_at(comes, table, player, stake, kept)
    if kept:
        goes = comes + timedelta(minutes=rng.randint(20, 230))
        papers.slip(goes, "cash-out", player, kept, "check" if rng.random() < 0.25 else "cash")


def _settle_last_trip(papers: Papers, rng: Random, player: str) -> None:
    """A credit player brings a check for the last trip's marker, and may draw another."""
    comes, dollars = papers.at(rng.choice(papers.days), 12), rng.choice((1000, 2500, 5000))
    issued = min(comes - timedelta(days=rng.randint(20, 55)), papers.at(papers.days[0], -12))
    papers.slip(issued, "opening-marker", player, dollars)
    papers.slip(comes, "marker-payment", player, dollars, "check")
    if rng.random() < 0.5:
        papers.slip(comes + timedelta(minutes=10), "marker", player, dollars)
