"""How figures, days and cards are written on the page. Each function is a template filter."""

import re
from datetime import date, datetime
from decimal import Decimal
from typing import NamedTuple

from markupsafe import Markup

from domain.calendar import BEGINNING, FOREVER, Period
from domain.cards import JOKER
from domain.steps import parts_of, words
from ledger.formats.command_line import as_typed
from ledger.formats.text import plain
from projections.report import Column, Report

MINUS = "\N{MINUS SIGN}"
UNKNOWN = "\N{EN DASH}"
_SUITS = {"c": ("♣", "clubs"), "d": ("♦", "diamonds"), "h": ("♥", "hearts"), "s": ("♠", "spades")}
_HEADINGS = {"p_value": "p-value", "mistake_percent": "Mistake rate", "over_short": "Over/short"}
_WRONG_ACTIONS = {"wrong-card-price": "draw"}  # the other kinds are named for their action


class Face(NamedTuple):
    rank: str
    pip: str
    suit: str


def harmless(value: object) -> object:
    """Escaping stops markup. This also shows characters that would hide or reorder text."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return plain(as_typed(value))
    return value


def phrases(text: str) -> list[tuple[str, bool]]:
    """A text in parts, each with whether it is a command or an option to type."""
    return [
        (with_minus_signs(part), False) if isinstance(part, str) else (as_typed(words(part)), True)
        for part in parts_of(text)
    ]


def figure(value: object) -> str:
    """Any value of a report. Text is left as it is, even if it looks like a number."""
    if value is None:
        return UNKNOWN
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | Decimal):
        return f"{value:,}".replace("-", MINUS)
    return str(value)


def cell(value: object, kind: str) -> str:
    if value is None and kind == "text":  # no name or reason is not an unknown figure
        return ""
    if isinstance(value, str) and kind == "text":
        return as_typed(value)
    if kind == "percent" and isinstance(value, Decimal):
        return percentage(value)
    return moment(value) if kind == "time" and isinstance(value, str) else figure(value)


def columns_named(report: Report, names: str) -> list[Column]:
    """All of them if none is named. One marked ? is left out unless some row has a value in it."""
    columns = {column.name: column for column in report.columns}
    return [
        columns[name]
        for word in names.split() or columns
        if (name := word.removesuffix("?")) == word or any(row.get(name) for row in report)
    ]


def sentence(text: str, player: str | None = None) -> str:
    """Gives a text a capital and a full stop. A player's id at its start keeps its spelling."""
    is_named = player is not None and text.startswith((f"{player} ", f"{player}'"))
    return f"{text}." if is_named else f"{text[:1].upper()}{text[1:]}."


def with_minus_signs(text: str) -> str:
    return re.sub(r"(?<= )-(?=[0-9,]+\.[0-9])", MINUS, text)


def action_in(kind: str) -> str:
    """The action whose amount a finding of this kind is about."""
    return _WRONG_ACTIONS.get(kind) or kind.removeprefix("wrong-")


def signed(amount: Decimal) -> str:
    return f"+{amount:,}" if amount > 0 else figure(amount)


def percentage(value: Decimal | None) -> str:
    return UNKNOWN if value is None else f"{figure(value)}%"


def heading(name: str) -> str:
    words = name.removesuffix("_percent").replace("_", " ").replace("-", " ").capitalize()
    return _HEADINGS.get(name) or words


def long_day(day: str, month: str = "%B") -> str:
    """A day, or a month given as its first seven characters."""
    text = f"{date.fromisoformat(day[:7] + '-01'):{month}} {day[:4]}"
    return f"{int(day[8:])} {text}" if day[8:] else text


def short_day(day: str) -> str:
    return " ".join(long_day(day, "%b").split()[:2])


def weekday(day: str) -> str:
    return "MTWTFSS"[date.fromisoformat(day).weekday()]


def long_period(period: Period) -> str:
    first, last = period.first, period.last
    if first == BEGINNING:
        return "All days" if last == FOREVER else f"Up to {long_day(last)}"
    if last == FOREVER:
        return f"From {long_day(first)}"
    if first == last:
        return long_day(first)
    return f"{int(first[8:]) if first[:7] == last[:7] else long_day(first)} to {long_day(last)}"


def moment(time: str) -> str:
    parsed = datetime.fromisoformat(time)
    return f"{parsed:%Y-%m-%d %H:%M} {parsed.tzname()}".replace("UTC-", f"UTC{MINUS}")


def face(card: str) -> Face:
    if card[0] == JOKER:
        return Face("★", "joker", "joker")
    return Face(card[0].replace("T", "10"), *_SUITS.get(card[1:], ("", "")))
