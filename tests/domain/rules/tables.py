"""Tables and their days, as plain facts."""

from collections import Counter
from datetime import UTC, datetime

from domain.house.house import Table
from domain.house.shifts import Shift
from domain.rules.takings import TableDay

DAY = "2026-03-01"
BLACKJACK = Table("BJ1", "blackjack", {}, is_banked=True, opens_logged=False)
POKER = Table("P1", "poker", {}, has_fee_box=True, opens_logged=False)
LOGGED = Table("DY1", "dynamite", {}, is_banked=True)


def shift(name=None, day=DAY):
    return Shift(day, name, datetime(2026, 3, 1, 6, tzinfo=UTC), datetime(2026, 3, 2, tzinfo=UTC))


def line(table=BLACKJACK, name=None, day=DAY, booked=(), **counted):
    return TableDay(table, shift(name, day), counted, Counter(dict(booked)))
