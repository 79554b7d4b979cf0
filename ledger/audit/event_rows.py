"""Events as flat rows: the usual fields in columns of their own, and the rest in `detail`."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from domain import events as ev
from domain.accounts import split_account
from domain.booking import Booking
from domain.ids import DEALER
from domain.money import dollars
from projections.report import Value

Wanted = Callable[[ev.Event], bool]
_IN_COLUMNS = frozenset(
    {"at", "player", "amount", "cards", "table", "day", "posting_day", "recorded_at", "by"}
    | {"kind", "label"}  # a heading's, which its entry's id holds
)
_CENTS = frozenset(
    {"balance", "covered", "expected", "actual", "counted", "opener", "closer", "drop", "fees"}
    | {"jackpot", "variance_threshold", "opening_tray", "opening_jackpot"}
    | {"ante", "max_ante", "fee", "chip", "jackpot_bet", "card_price"}
    | {"currency_report", "cash_log", "jackpot_record", "w2g_minimum", "w2g_minimum_before_2026"}
)
_OTHER_FIELDS = {
    kind: [
        name
        for name in kind.model_fields
        if name not in _IN_COLUMNS or (kind, name) == (ev.FindingRaised, "kind")
    ]
    for kind in ev.EVENT_TYPES
}


def event_rows(booking: Booking, wanted: Wanted | None) -> Iterator[dict[str, Value]]:
    heading = booking.heading
    hand = heading.label if heading.kind == "hand" else None
    for offset, event in enumerate((heading, *booking.events)):
        if wanted and not wanted(event):
            continue
        kind, fields = type(event), vars(event)
        cents = fields.get("amount")
        others = [name for name in _OTHER_FIELDS[kind] if fields[name] is not None]
        yield {
            "position": booking.position + offset,
            "type": kind.__name__,
            "time": fields.get("at"),
            "table": fields.get("table") or heading.table or _table_of(fields.get("account")),
            "hand": hand,
            "player": DEALER if kind is ev.DealerDrew else fields.get("player"),
            "amount": None if cents is None else dollars(cents),
            "cards": fields.get("cards"),
            "detail": "; ".join([_told(name, fields[name]) for name in others]) or None,
            "day": heading.day,
            "posting_day": heading.posting_day,
            "entry": booking.entry,
            "version": booking.version + offset,
            "recorded_at": heading.recorded_at,
            "by": heading.by,
        }


def _table_of(account: str | None) -> str | None:
    """A close is of every table, and its postings name theirs in the account."""
    return split_account(account)[1] if account else None


def _told(name: str, value: Any) -> str:
    if name == "verdicts":
        return "; ".join(map(_verdict, value))
    if isinstance(value, Mapping):
        inner = (_told(key, it) for key, it in value.items() if it not in (None, {}))
        return f"{name}=({', '.join(inner)})"
    if isinstance(value, bool):
        value = "true" if value else "false"
    elif isinstance(value, int) and name in _CENTS:
        value = dollars(value)
    elif isinstance(value, tuple):
        value = ", ".join(value)
    return f"{name}={value}"


def _verdict(verdict: ev.Verdict) -> str:
    due = None if verdict.due is None else f"due {dollars(verdict.due)}"
    parts = (verdict.cards, verdict.worth and f"worth {verdict.worth}", verdict.outcome, due)
    return f"{verdict.player}=({', '.join(filter(None, parts))})"
