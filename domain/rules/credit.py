"""Credit: what each player owes, which debt a payment pays, and when a debt may be written off.

A debt is a marker or a returned check. Payments are shared among a player's debts only when the
books are read, so the files may come in any order.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import takewhile
from typing import NamedTuple

from domain import events as ev
from domain.calendar import BEGINNING
from domain.ids import id_key, label_key
from domain.money import dollars
from domain.problems import refusal
from domain.steps import parameter, step, words

RETURNED_CHECK, WRITE_OFF = "returned-check", "write-off"
DEBT_KINDS = ("marker", "opening-marker", RETURNED_CHECK)
OVERPAID, OVER_LIMIT, AFTER_RETURNED_CHECK = "overpaid", "over-limit", "after-returned-check"
UNKNOWN_MARKER = "unknown-marker"
AGES = {"0-30": 30, "31-60": 60, "61-90": 90, "over 90": None}  # and the most days in each
_MOST_ENTRIES_NAMED = 5


class DebtMove(NamedTuple):
    """What one booking lent to a player, or took off their debt."""

    position: int  # of the booking, in the log
    entry: str
    kind: str  # one of DEBT_KINDS, marker-payment or write-off
    player: str
    folded: str  # the player's id_key
    ref: str | None
    day: str  # the gaming day
    posting_day: str
    played_at: str
    cents: int  # added to what the player owes
    pays: str | None = None  # the ref that a payment names, or ""; None if this is not its slip
    debt_key: str | None = None  # the label_key of a debt's own ref, or of a payment's `pays`


class Debt(NamedTuple):
    """One marker or returned check, and what has become of it."""

    issue: DebtMove
    paid: int
    written_off: int

    @property
    def outstanding(self) -> int:
        return self.issue.cents - self.paid - self.written_off


class Share(NamedTuple):
    """The part of one payment that went to one debt."""

    payment: DebtMove
    issue: DebtMove
    cents: int


class Debtor(NamedTuple):
    """One player's debts, payments and write-offs that stand, oldest first."""

    moves: Sequence[DebtMove]

    @property
    def player(self) -> str:
        return self.moves[0].player

    @property
    def owes(self) -> int:
        return sum(move.cents for move in self.moves)

    @property
    def debts(self) -> list[Debt]:
        paid: Counter[str] = Counter()
        written_off: Counter[str] = Counter()
        for payment, issue, cents in self.shares():
            (written_off if _writes_off(payment, issue) else paid)[issue.entry] += cents
        issues = (move for move in self.moves if move.kind in DEBT_KINDS)
        return [Debt(issue, paid[issue.entry], written_off[issue.entry]) for issue in issues]

    def shares(self) -> Iterator[Share]:
        """A payment goes first to the debt that it names, and then to the oldest debts.

        A payment names a debt in `pays`, or else by having that debt's ref as its own. A write-off
        goes to its own debt before any payment does.
        """
        issues = [move for move in self.moves if move.kind in DEBT_KINDS]
        unpaid = {issue: issue.cents for issue in issues}
        unused = {move: -move.cents for move in self.moves if move.kind not in DEBT_KINDS}
        oldest_first = deque(issues)
        by_write_off = {write_off_entry(issue.entry): issue for issue in issues}
        by_ref = defaultdict(list)
        for issue in issues:
            by_ref[label_key(issue.ref or "")].append(issue)

        def share(payment: DebtMove, issue: DebtMove) -> Iterator[Share]:
            if cents := min(unused[payment], unpaid[issue]):
                unused[payment] -= cents
                unpaid[issue] -= cents
                yield Share(payment, issue, cents)

        for move in unused:
            if move.kind == WRITE_OFF and move.entry in by_write_off:
                yield from share(move, by_write_off[move.entry])
        for move in unused:
            for issue in by_ref.get(label_key(move.pays or move.ref or ""), ()):
                if _names(move, issue):
                    yield from share(move, issue)
            while unused[move] and oldest_first:
                yield from share(move, oldest_first[0])
                if not unpaid[oldest_first[0]]:
                    oldest_first.popleft()


def _writes_off(move: DebtMove, issue: DebtMove) -> bool:
    return move.kind == WRITE_OFF and move.entry == write_off_entry(issue.entry)


def _names(payment: DebtMove, issue: DebtMove) -> bool:
    named = payment.pays or payment.ref
    if not named or label_key(named) != label_key(issue.ref or ""):
        return False
    # A payment's own number may happen to be that of a marker which was signed after it.
    return bool(payment.pays) or _in_time(issue) < _in_time(payment)


def write_off_entry(debt_entry: str) -> str:
    """marker/7 is written off as write-off/7, and any other debt under its whole id."""
    return f"{WRITE_OFF}/{debt_entry.removeprefix('marker/')}"


def debtors_of(moves: Iterable[DebtMove]) -> list[Debtor]:
    """`moves` are in the log's order. A reversal is a move of its own, which cancels another."""
    versions: dict[tuple[str, str], list[DebtMove]] = defaultdict(list)
    for move in moves:
        versions[move.folded, move.entry].append(move)
    standing: dict[str, list[DebtMove]] = defaultdict(list)
    for (folded, _), of_entry in sorted(versions.items()):
        if cents := sum(move.cents for move in of_entry):
            alike = [move for move in of_entry if move.cents * cents > 0]
            # A booking that a reopening moved has its postings only, and not the debt that it pays.
            pays = next((move.pays for move in reversed(alike) if move.pays is not None), None)
            standing[folded].append(alike[-1]._replace(cents=cents, pays=pays or None))
    return [Debtor(sorted(of_player, key=_in_time)) for of_player in standing.values()]


def _in_time(move: DebtMove) -> tuple[datetime, bool, str]:
    """A debt comes before a payment that has the same time."""
    return datetime.fromisoformat(move.played_at), move.kind not in DEBT_KINDS, move.entry


class OlderMoves(NamedTuple):
    """What a player's moves before some day come to, when those moves were not loaded."""

    cents: int = 0
    latest: str | None = None  # the time of the last of them
    is_tangled: bool = False  # one is a write-off, or a payment that names a newer debt


def since_settled(newer: Debtor, older: OlderMoves, day: str) -> Debtor | None:
    """A player's moves since the last time before `day` that they owed nothing.

    What came earlier has no bearing on those moves, so a regular's years of markers need not be
    read. Gives None if that cannot be shown, and then the player's whole history is needed.
    """
    moves, owes = newer.moves, older.cents
    start = None if owes else 0
    for number, move in enumerate(takewhile(lambda move: move.day < day, moves), 1):
        owes += move.cents
        start = start if owes else number
    if older.latest is None:
        return newer  # this is their whole history
    is_in_order = datetime.fromisoformat(older.latest) < _in_time(moves[0])[0]
    if start is None or older.is_tangled or not is_in_order:
        return None
    settled, kept = moves[:start], moves[start:]
    debts = [move for move in kept if move.kind in DEBT_KINDS]
    refs = {label_key(debt.ref or "") for debt in debts}
    write_offs = {write_off_entry(debt.entry) for debt in debts}

    def names_kept_debt(move: DebtMove) -> bool:
        return move.entry in write_offs or bool(move.pays and label_key(move.pays) in refs)

    # A debt that was written off still counts as unpaid, for tax and for further credit.
    if any(move.kind == WRITE_OFF or names_kept_debt(move) for move in settled):
        return None
    naming = (move for move in kept if move.pays or move.kind == WRITE_OFF)
    return Debtor(kept) if all(map(names_kept_debt, naming)) else None


def age_of(days: int) -> str:
    return next(age for age, most in AGES.items() if most is None or days <= most)


class Breach(NamedTuple):
    """Something that should not have happened. It did, so it is booked and flagged."""

    kind: str  # such as OVER_LIMIT
    entry: str
    player: str
    ref: str | None
    day: str
    posting_day: str
    position: int
    excess: int  # the cents that are at fault
    detail: str
    advice: str = "look for a missing slip"

    @property
    def seen(self) -> tuple[object, ...]:
        """What its status id covers. The two kinds that release 2 had keep their ids."""
        kind = () if self.kind in (OVERPAID, OVER_LIMIT) else (self.kind,)
        return self.entry, self.excess, *kind


def credit_breaches(
    debtor: Debtor, limit_on: Callable[[str], int | None], since: str = BEGINNING
) -> Iterator[Breach]:
    """Those posted `since` a day. `limit_on` gives the player's limit on a posting day, if any."""
    owes, has_returned_check = 0, False
    refs = {label_key(move.ref or "") for move in debtor.moves if move.kind in DEBT_KINDS}
    for number, move in enumerate(debtor.moves):
        owes += move.cents
        has_returned_check |= move.kind == RETURNED_CHECK
        if move.posting_day < since:
            continue
        about = move.entry, move.player, move.ref, move.day, move.posting_day, move.position
        if move.kind not in DEBT_KINDS and owes < 0:
            detail = f"{move.player} has paid {dollars(-owes):,} more than was owed"
            yield Breach(OVERPAID, *about, -owes, detail)
        if move.pays and label_key(move.pays) not in refs:
            detail = f"a payment by {move.player} names {move.pays}, which is not their marker"
            advice = "import that marker, or correct the payment; until then it pays the oldest"
            yield Breach(UNKNOWN_MARKER, *about, -move.cents, detail, advice)
        if move.kind != "marker":
            continue
        if (limit := limit_on(move.posting_day)) is not None and owes > limit:
            detail = (
                f"marker {move.ref} takes {move.player} to {dollars(owes):,},"
                f" over a limit of {dollars(limit):,}"
            )
            yield Breach(OVER_LIMIT, *about, owes - limit, detail)
        earlier = Debtor(debtor.moves[:number]).debts if has_returned_check else []
        unpaid = (debt.issue for debt in earlier if debt.paid < debt.issue.cents)
        if check := next((issue for issue in unpaid if issue.kind == RETURNED_CHECK), None):
            detail = (
                f"{move.player} was given marker {move.ref}"
                f" while their returned check {check.ref} was unpaid"
            )
            advice = "look for a missing payment, or find out who allowed the credit"
            yield Breach(AFTER_RETURNED_CHECK, *about, move.cents, detail, advice)


def debt_named(debtors: Iterable[Debtor], ref: str) -> Debt:
    """By its ref, or by its entry's id, which is needed where two debts have one ref."""
    found = [
        debt
        for debtor in debtors
        for debt in debtor.debts
        if label_key(debt.issue.ref or "") == label_key(ref) or debt.issue.entry == id_key(ref)
    ]
    if not found:
        raise refusal(
            f"there is no marker {ref}", words("List them with: ", step("report markers"))
        )
    if found[1:]:
        entries = ", ".join(debt.issue.entry for debt in found[:_MOST_ENTRIES_NAMED])
        raise refusal(
            f"{len(found)} markers have the ref {ref}", f"Give its entry, such as {entries}."
        )
    return found[0]


def named(issue: DebtMove) -> str:
    return f"{'returned check' if issue.kind == RETURNED_CHECK else 'marker'} {issue.ref}"


def write_off(
    debt: Debt, player: str, day: str | None, open_day: str
) -> tuple[str, ev.MarkerWrittenOff]:
    """Give up all that is outstanding on a debt. Returns the gaming day, and the event.

    `player` is spelt as on the debt's own slip, since a merge of players may yet be reversed.
    `open_day` is today, or the first open day if today has been closed.
    """
    issue, latest = debt.issue, max(open_day, debt.issue.posting_day)
    if not debt.outstanding:
        remedy = words("See what is still owed with: ", step("report markers"))
        raise refusal(f"{named(issue)} is paid in full", remedy)
    day = day or latest
    if day < issue.day:
        remedy = words("Give a later ", parameter("day"), ".")
        raise refusal(f"{named(issue)} was not issued until {issue.day}", remedy)
    if day > latest:
        raise refusal(f"{day} has not begun", "Give the day on which the debt was given up.")
    event = ev.CheckWrittenOff if issue.kind == RETURNED_CHECK else ev.MarkerWrittenOff
    return day, event(marker=issue.entry, player=player, amount=debt.outstanding)


def paid_on_returned_checks(debtors: Iterable[Debtor]) -> Iterator[Share]:
    """These parts of payments took no marker out of the cage, so its count must not expect it."""
    for debtor in debtors:
        for share in debtor.shares():
            if share.issue.kind == RETURNED_CHECK and not _writes_off(share.payment, share.issue):
                yield share
