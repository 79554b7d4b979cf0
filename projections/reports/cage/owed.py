"""What the house owes to others: front money, prize pools, tips, and the chips that are out."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from domain.accounting.accounts import TIPS, split_account
from domain.accounting.flows import FLOWS
from domain.accounting.general_ledger import CHIPS_OUTSTANDING, debits
from domain.accounting.holdings import FRONT_MONEY, PRIZE_POOL, TOURNAMENT_FEES
from domain.calendar import Period
from domain.ids import id_key
from domain.money import dollars
from domain.rules.cage import OVERDRAWN, SHORTFALL
from projections.books import Books
from projections.models.queries.cages import tips_by_dealer, totals_of_place
from projections.models.queries.daily_totals import after_openings, before
from projections.models.totals import account_change, up_to
from projections.report import Column, Report, money, tabulate
from projections.reports.accounts.ledger_totals import ledger_totals

_ByOwner = Mapping[str, Counter[str]]  # then by flow


def _owed(books: Books, place: str, period: Period) -> _ByOwner:
    """What each flow added to what the house owes, or has earned."""
    owed: dict[str, Counter[str]] = defaultdict(Counter)
    for account, flow, cents in totals_of_place(books.db, place, period):
        owner = split_account(account)[1]
        owed[books.person(owner) if place == FRONT_MONEY else owner][flow] -= cents
    return owed


def front_money_report(books: Books, period: Period) -> Report:
    """Show the front money that the house holds for each player."""
    moved = _owed(books, FRONT_MONEY, after_openings(period))
    rows = []
    for player, flows in _owed(books, FRONT_MONEY, up_to(period.last)).items():
        paid_in, paid_out = moved[player]["front-money"], -moved[player]["front-money-out"]
        if (balance := flows.total()) or paid_in or paid_out:
            opening, flag = balance - paid_in + paid_out, OVERDRAWN if balance < 0 else None
            rows.append((player, opening, paid_in, paid_out, balance, flag))
    amounts = map(money, ("opening", "deposits", "withdrawals", "balance"))
    columns = [Column("player"), *amounts, Column("flag")]
    return tabulate(f"Front money, {period}", columns, sorted(rows, key=lambda row: id_key(row[0])))


def tournaments_report(books: Books, period: Period) -> Report:
    """Show each tournament's entries, fees, prizes and pool.

    Fees are the house's revenue, and are never in the pool. The column added has what the house
    put toward prizes that the pool could not pay, which is a promotion.
    """
    moved, fees = (_owed(books, place, period) for place in (PRIZE_POOL, TOURNAMENT_FEES))
    pools = _owed(books, PRIZE_POOL, up_to(period.last))
    rows = []
    for name in sorted({*pools, *fees}, key=id_key):
        flows, balance = moved[name], pools[name].total()
        pool = flows["tournament-entry"], flows["prize-added"], -flows["tournament-prize"]
        if any(figures := (balance - flows.total(), *pool, balance, fees[name].total())):
            rows.append((name, *figures))
    amounts = map(money, ("opening", "entries", "added", "prizes", "balance", "fees"))
    return tabulate(f"Tournaments, {period}", [Column("tournament"), *amounts], rows)


def tips_report(books: Books, period: Period) -> Report:
    """Show the tips logged for each dealer, and what each was paid.

    The column unrated has what was paid beyond the tips that the toke box held by the books. Those
    chips came from unrated players. The last row has the slips that name no dealer.
    """
    columns = {"tip": "tips", SHORTFALL: "unrated", "tips-paid": "paid"}  # by kind of entry
    by_dealer: dict[str, Counter[str]] = defaultdict(Counter)
    names: dict[str, str | None] = {}
    for dealer, kind, cents in sorted(tips_by_dealer(books.db, TIPS, period), key=str):
        names.setdefault(key := id_key(dealer or ""), dealer)
        by_dealer[key][columns.get(kind, "adjustments")] += cents
    rows = [
        (names[key], one["tips"], one["unrated"], one["adjustments"], -one["paid"])
        for key, one in sorted(by_dealer.items(), key=lambda pair: (not pair[0], pair[0]))
        if any(one.values())
    ]
    amounts = money("tips"), money("unrated"), money("adjustments", minor=1), money("paid")
    unpaid = dollars(account_change(books.db, TIPS, up_to(period.last)))
    note = f"At the period's end, the toke box holds {unpaid:,} that has yet to be paid."
    if unpaid < 0:
        note = (
            f"The books have {-unpaid:,} more paid than was tipped, from an earlier release."
            " The next tip or tips-paid slip will put that down to unrated players."
        )
    return tabulate(f"Tips, {period}", [Column("dealer"), *amounts], rows, [note])


def chips_report(books: Books, period: Period) -> Report:
    """Roll forward the chips that are out with patrons.

    Outstanding is the trial balance's Liabilities:Players and Liabilities:OtherChips together.
    Chips in jackpots and in the toke box are owed too, and have reports of their own.
    """

    def went_out(span: Period) -> Counter[str]:
        by_line: Counter[str] = Counter()
        for account, flow, _, cents in ledger_totals(books, span):
            owed = (
                part for name, _, part in debits(account, flow, cents) if name in CHIPS_OUTSTANDING
            )
            by_line[_LINES.get(FLOWS[flow].journal, "other")] -= sum(owed)
        return by_line

    opening, moved = went_out(before(period)).total(), went_out(after_openings(period))
    lines = [*dict.fromkeys(_LINES.values()), "other"]
    row = (opening, *(moved[line] for line in lines), opening + moved.total())
    notes = ["Chips that went out to patrons are positive, and chips that came back are negative."]
    if any(table.is_ever_unlogged for table in books.house.tables.values()):
        notes.append("At a table with no hand log, play includes the chips bought with no slip.")
    columns = [
        money(name, totalled=False, minor=1 if name in lines else 0)
        for name in ("opening", *lines, "outstanding")
    ]
    return tabulate(f"Chips outstanding, {period}", columns, [row], notes)


_LINES = {  # by the journal's transaction
    "Buy-ins": "buy_ins",
    "Cash-outs": "cash_outs",
    "Markers": "markers",
    "Marker payments": "markers",
    "Play": "play",
    "Tips": "tips",
    "Front money": "front_money",
    "Tournaments": "tournaments",
    "Promotions": "promotions",
    "Over and short": "over_short",
}
