"""Events as flat rows: the usual fields in columns of their own, and the rest in `detail`."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any, get_args, get_type_hints

from msgspec.structs import asdict

from domain import events as ev
from domain.accounting.accounts import split_account
from domain.booking import Booking
from domain.entries.rows import player_of
from domain.games import is_whole_number
from domain.money import Cents, dollars
from projections.report import Value

Wanted = Callable[[ev.Event], bool]
_IN_COLUMNS = frozenset(
    {"at", "player", "amount", "cards", "table", "day", "posting_day", "recorded_at", "by"}
    | {"kind", "label"}  # a heading's, which its entry's id holds
)
_SHOWN_AS_STORED = ("hold_alert_points", "base_hold")


@cache
def _other_fields(kind: type[ev.Event]) -> dict[str, bool]:
    """Those that go in `detail`, and whether each is money."""
    in_columns = _IN_COLUMNS if issubclass(kind, ev.Heading) else _IN_COLUMNS - {"kind", "label"}
    return {name: is_money for name, is_money in _fields(kind).items() if name not in in_columns}


@cache
def _fields(kind: type[ev.Event]) -> dict[str, bool]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: Cents in (hints[name], *get_args(hints[name])) for name in kind.__struct_fields__}


def in_words(event: ev.Event) -> str | None:
    """Any event, by its name and fields. Of a row, only what a story's step does not show."""
    kind = type(event)
    fields = _other_fields(kind) if isinstance(event, ev.Played) else _fields(kind)
    told = "; ".join(
        _told(name, value, is_money)
        for name, is_money in fields.items()
        if (value := getattr(event, name)) is not None
    )
    words = re.sub(r"\B(?=[A-Z])", " ", kind.topic.partition("/")[0]).capitalize()
    if told:
        return f"{words}: {told}"
    return None if isinstance(event, ev.Played) else words


def event_rows(booking: Booking, wanted: Wanted | None) -> Iterator[dict[str, Value]]:
    heading = booking.heading
    hand = heading.label if heading.kind == "hand" else None
    for offset, event in enumerate((heading, *booking.events)):
        if wanted and not wanted(event):
            continue
        kind, fields = type(event), asdict(event)
        cents = fields.get("amount")
        others = [(name, fields[name], is_money) for name, is_money in _other_fields(kind).items()]
        yield {
            "position": booking.position + offset,
            "type": kind.topic.partition("/")[0],
            "time": fields.get("at"),
            "table": fields.get("table") or heading.table or _table_of(fields.get("account")),
            "hand": hand,
            "player": player_of(event),
            "amount": None if cents is None else dollars(cents),
            "cards": fields.get("cards"),
            "detail": "; ".join([_told(*field) for field in others if field[1] is not None])
            or None,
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


def _told(name: str, value: Any, is_money: bool) -> str:
    if name == "verdicts":
        return "; ".join(map(_verdict, value))
    if isinstance(value, ev.Member):
        value = asdict(value)
    if isinstance(value, Mapping):
        is_money |= name in ("settings", "rules")  # unless a key says otherwise
        inner = (
            _told(key, held, is_money and not is_whole_number(key) and key not in _SHOWN_AS_STORED)
            for key, held in value.items()
            if held not in (None, {})
        )
        return f"{name}=({', '.join(inner)})"
    if isinstance(value, bool):
        value = "true" if value else "false"
    elif isinstance(value, int) and is_money:
        value = dollars(value)
    elif isinstance(value, tuple):
        value = ", ".join(value)
    return f"{name}={value}"


def _verdict(verdict: ev.Verdict) -> str:
    due = None if verdict.due is None else f"due {dollars(verdict.due)}"
    parts = (verdict.cards, verdict.worth and f"worth {verdict.worth}", verdict.outcome, due)
    return f"{verdict.player}=({', '.join(filter(None, parts))})"
