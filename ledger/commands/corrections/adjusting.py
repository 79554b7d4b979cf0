"""Adjustments: real movements of chips that no play log shows."""

from datetime import datetime, timedelta

from domain import events as ev
from domain.accounting.accounts import CAGE, TIPS, places, player_account, split_account
from domain.calendar import Period
from domain.commands import command_line
from domain.entries.identity import digest
from domain.ids import ANONYMOUS, MOST_ID_CHARACTERS, entry_id, id_key, is_anonymous, label_key
from domain.jackpot import play_order
from domain.money import dollars
from domain.problems import refusal, suggestion
from ledger.commands.corrections.making_good import making_good, settle_finding
from ledger.commands.writing.writer import Writer
from ledger.signoff import Signoff, storable
from projections.models.days import COUNTED_PLACES
from projections.models.register import Subject, look_up, was_ever_booked
from projections.models.totals import account_change, spellings

_TABLE_PLACES = ("tray", "jackpot", "fee-box", "drop-box", "over-short")
_ACCOUNTS = "Use cage, cash:cage, tips, player:ID, or " + ", ".join(
    f"{place}:TABLE" for place in _TABLE_PLACES
)


def adjust(
    writer: Writer,
    signoff: Signoff,
    *,
    source: str,
    target: str,
    cents: int,
    ref: str,
    day: str | None,
    at: str | None,
    finding: str | None = None,
) -> tuple[str, str]:
    """The chips moved at a time, or after a gaming day's last hand, or else now."""
    if day is not None and at is not None:
        raise refusal("a day and a time were both given", "Give --day or --at.")
    when = day if at is None else writer.house.casino.calendar.parse_time(at)
    move = _checked(writer, ev.ChipsMoved(source=source, target=target, amount=cents))
    if finding is not None:
        move = making_good(writer, move, finding)
    return _book(writer, move, ref, when, signoff)


def _book(
    writer: Writer, move: ev.ChipsMoved, ref: str, when: datetime | str | None, signoff: Signoff
) -> tuple[str, str]:
    label = storable(ref, "--ref")
    if len(label) > MOST_ID_CHARACTERS:
        raise refusal("--ref is too long", f"Keep it to {MOST_ID_CHARACTERS} characters.")
    subject = _subject(writer, move, label, when)
    # The time is content only if it was given, so that a retry tomorrow is still a repeat.
    made_good = f"\0{move.finding}" if isinstance(move, ev.HandMadeGood) else ""
    content = digest(
        f"{move.source}\0{move.target}\0{move.amount}\0{when and subject.at}{made_good}"
    )
    if known := look_up(writer.db, [subject.entry]).get(subject.entry):
        if was_ever_booked(writer.db, subject.entry, content):
            if known.status == "live" and known.fingerprint == content:
                return f"{subject.entry} is already booked.", subject.entry
            writer.warnings.append("to book it again, use a new --ref")
            return f"This version of {subject.entry} was reversed, and stays so.", subject.entry
        if known.status != "reversed":
            raise refusal(
                f"{subject.entry} is already booked with other accounts, amount or time",
                "Use a new --ref, or first run:"
                f" {command_line('reverse', '--entry', subject.entry)}",
            )
    _refuse_the_impossible(writer, move, subject)
    _seek_jackpots(writer, move, subject)
    if split_account(move.source)[0] in ("tray", "fee-box", "drop-box"):
        left = account_change(writer.db, move.source, Period()) - move.amount
        if left < 0:  # not refused, since its fill may be yet to come
            writer.warnings.append(
                f"{move.source} now stands at {dollars(left):,}; check the amount"
            )
    booking = writer.journal.append(ev.EntryBooked, subject, [move], signoff, fingerprint=content)
    writer.jackpots.booked(booking)
    settled = ""
    if isinstance(move, ev.HandMadeGood):
        settled = settle_finding(writer, move, subject.day, signoff)
    writer.warnings += [
        f"the closed count of {event.counted_on} already showed this in {event.account}, so that"
        " side went to over/short. If the chips moved after it, reverse this and give an open day"
        for event in booking.events
        if isinstance(event, ev.LegAbsorbed)
    ]
    late = " as a prior-period item" if booking.is_late else ""
    summary = (
        f"Moved {dollars(move.amount):,} from {move.source} to {move.target}{late}"
        f" on {booking.heading.posting_day}, as {subject.entry}.{settled}"
    )
    return summary, subject.entry


def _checked(writer: Writer, move: ev.ChipsMoved) -> ev.ChipsMoved:
    source, target = _account(writer, move.source), _account(writer, move.target)
    if source == target:
        raise refusal(f"both accounts are {source}", "Name two different accounts.")
    if not move.amount:
        raise refusal("the amount is 0", "Give the value of the chips that moved.")
    return ev.ChipsMoved(source=source, target=target, amount=move.amount)


def _account(writer: Writer, name: str) -> str:
    place, owner = split_account(name)
    place = id_key(place)
    if place in (CAGE, TIPS) and not owner:
        return place
    if (
        place in ("cash", "checks", "over-short")
        and id_key(owner) == CAGE
        and writer.house.casino.cage
    ):
        return f"{place}:{CAGE}"
    if place in ("cash", "checks") and id_key(owner) == CAGE:
        raise refusal(f"{name} needs a [cage] in the house file", "Add it, or use: cage")
    if place == "player" and owner:
        key = id_key(owner)
        player = ANONYMOUS if is_anonymous(key) else spellings(writer.db, [key]).get(key)
        if player is None:
            raise refusal(f"the ledger has no player {owner}", "Check pitledger balances players.")
        return player_account(player)
    if place not in _TABLE_PLACES or not owner:
        near = suggestion(place, (CAGE, TIPS, "player", *_TABLE_PLACES)) if owner else ""
        raise refusal(f"'{name}' is not an account{near}", f"{_ACCOUNTS}.")
    table = writer.house.table(owner)
    if not {"jackpot": table.has_jackpot, "fee-box": table.has_fee_box}.get(place, True):
        raise refusal(f"table {table.name} has no {place}", "Check the table's name.")
    account: str = getattr(places(table.name), place.replace("-", "_"))
    return account


def _subject(
    writer: Writer, move: ev.ChipsMoved, label: str, when: datetime | str | None
) -> Subject:
    calendar = writer.house.casino.calendar
    if isinstance(when, str):
        moment = calendar.end_of(when) - timedelta(microseconds=1)
    elif when is None and writer.today < writer.journal.first_open_day:
        moment = calendar.start_of(writer.journal.first_open_day)  # today's count did not hold them
    else:
        moment = when or writer.journal.now
    ends = (split_account(account) for account in (move.target, move.source))
    table = next((owner for place, owner in ends if place in _TABLE_PLACES), None)
    entry, day = entry_id("adjustment", label_key(label)), calendar.gaming_day(moment)
    return Subject(entry, "adjustment", day, table, label, calendar.local_text(moment))


def _refuse_the_impossible(writer: Writer, move: ev.ChipsMoved, subject: Subject) -> None:
    if subject.day > max(writer.today, writer.journal.first_open_day):
        raise refusal(f"{subject.day} has not begun", "Give the day on which the chips moved.")
    for place, owner in map(split_account, (move.source, move.target)):
        table = writer.house.tables.get(id_key(owner))
        if place in COUNTED_PLACES and table and table.retired_on:
            raise refusal(f"table {owner} is retired", "Reverse its retirement first.")


def _seek_jackpots(writer: Writer, move: ev.ChipsMoved, subject: Subject) -> None:
    for account in (move.source, move.target):
        place, table = split_account(account)
        if place != "jackpot":
            continue
        held = writer.jackpots.seek(table, play_order(subject.entry, subject.day, subject.at or ""))
        if account == move.source and move.amount > held:
            raise refusal(
                f"{account} held only {dollars(held):,} on {subject.day}",
                "Check the amount and the day against pitledger balances jackpots.",
            )
