"""A quick look at the days that were asked about, before a rule and its window are loaded.

A glance may say yes needlessly. It must never say no where its rule would see something.
"""

from domain.calendar import Period, add_days
from domain.entries.actions import ACTIONS
from domain.house.staff import STAFF
from domain.ids import id_key, is_anonymous
from domain.rules.patterns.sightings import DAYS_OF_GRACE, OLD_DAYS, large_sum
from projections.facts.patterns.search import Search, each_day
from projections.models.queries import evidence


def large_in_cash(search: Search) -> set[str]:
    """The day before counts too, since cash may be split across its end."""
    kinds = [action.name for action in ACTIONS.values() if action.goes]
    days = {near for day in search.fresh_days for near in (add_days(day, -1), day)}
    days.update(add_days(day, 1) for day in search.late_days)
    return _named(search, _moved_large_sums(search, sorted(days), kinds))


def paid_by_bank(search: Search) -> set[str]:
    """A slip that came late may be the cash that went with an earlier check."""
    first = min([search.asked.first, *search.late_days])
    return _named(search, evidence.paid_by_bank(search.db, Period(first, search.asked.last)))


def large_buyers(search: Search) -> set[str]:
    bought = Period(add_days(search.asked.first, -DAYS_OF_GRACE), search.asked.last)
    days = sorted({*each_day(bought), *search.late_days})
    return _named(search, _moved_large_sums(search, days, ["buy-in"]))


def _moved_large_sums(search: Search, days: list[str], kinds: list[str]) -> set[str]:
    least = min((large_sum(search.controls_on(day)) for day in days), default=0)
    return evidence.busy_players(search.db, days, kinds, least) if days else set()


def _named(search: Search, players: set[str]) -> set[str]:
    """Whoever has just been merged is looked at too."""
    return {player for player in players if not is_anonymous(player)} | search.once(newly_merged)


def newly_merged(search: Search) -> set[str]:
    books = search.books
    if not (books.merges and search.days.holds(search.first_open_day)):
        return set()
    return set(map(books.person, evidence.merged_since_last_close(books.as_logged)))


def may_have_rolled(search: Search) -> set[str]:
    """The id_key of each player who both paid and borrowed, and may have cleared an old debt."""
    if not search.fresh_days:
        return set()
    near = Period(add_days(search.fresh_days[0], -1), search.asked.last)
    moves = evidence.debt_moves_posted_in(search.db, near)
    borrowed = {key for kind, key, _, _ in moves if kind == "marker"}

    def may_clear_old_debt(key: str, day: str, paid: int) -> bool:
        """Known without reading the player's whole history."""
        old = Period(add_days(day, -2 * OLD_DAYS), add_days(day, -OLD_DAYS - 1))
        is_old_debtor = evidence.owed_before(search.db, key, add_days(day, -OLD_DAYS))
        return is_old_debtor and evidence.lent_less_paid_since(search.db, key, old) <= paid

    return {
        key
        for kind, key, day, cents in moves
        if kind == "marker-payment" and key in borrowed and may_clear_old_debt(key, day, -cents)
    }


def borrowed_after_loss(search: Search) -> set[str]:
    moves = evidence.debt_moves_posted_in(search.db, search.asked)
    borrowed = {key for kind, key, _, _ in moves if kind == "marker"}
    return borrowed and borrowed & evidence.those_with_losses(search.db)


def places_short(search: Search) -> set[str]:
    checks = (check for day in search.busy_days for check in search.checks(day))
    return {check.table for check in checks if check.own_over_short < 0}


def has_wins(search: Search) -> bool:
    return bool(
        evidence.jackpots_won(search.db, search.asked)
        or evidence.promotions_given(search.db, search.fresh_days)
    )


def has_counted_tables(search: Search) -> bool:
    return any(table.is_ever_unlogged for table in search.books.house.tables.values())


def has_doubtful_signers(search: Search) -> bool:
    if not (pairs := evidence.counters_and_verifiers(search.db, search.fresh_days)):
        return False
    is_alone = any(one and other and id_key(one) == id_key(other) for one, other in pairs)
    return is_alone or len(search.books.history(STAFF)) > 1  # somebody may have left


def has_overpayments(search: Search) -> bool:
    days = search.fresh_days
    return bool(days and evidence.overpaid_hands(search.db, Period(days[0], days[-1])))
