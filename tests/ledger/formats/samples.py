"""Reports and streams that the rendering tests share."""

import io
from decimal import Decimal

from projections.report import Column, money, tabulate

HOSTILE = [
    "=SUM(A1)",
    "+1",
    "-2+3",
    "@cmd",
    " =1",
    "\t=1",
    "\r=1",
    "a;=1+1",
    'a;"=1+1',
    "a\n=1",
    "{=1+1}",
    "<r><t>b</t></r>",
    "\x1b[2Jgone",
    "\x9b31m",
    "abc\u202edef",
    "half\udc80",
]


class Terminal(io.TextIOWrapper):
    def __init__(self, encoding="utf-8"):
        super().__init__(io.BytesIO(), encoding=encoding)

    def isatty(self):
        return True

    def shown(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


def players(names=("P1", "P2"), cents=123_456_78, minor=()):
    amounts = ["wagered", "fees", "won", "net", "buy_ins", "cash_outs", "tips", "balance"]
    columns = [Column("player"), Column("hands", "count", totalled=True)]
    columns += [money(name, minor=name in minor) for name in amounts]
    figures = [cents, cents // 50, cents * 2, -cents, cents, cents // 2, cents // 99, -cents]
    return tabulate("Player balances", columns, [[name, 1200, *figures] for name in names])


def every_kind():
    columns = [
        Column("table"),
        Column("day", "day"),
        Column("at", "time"),
        money("win"),
        Column("hold", "percent"),
        Column("closed", "flag"),
    ]
    rows = [
        ["007", "2026-03-01", "2026-03-01T20:15:00-08:00", -1250, Decimal("18.25"), True],
        ["Zoë", "2026-03-02", None, 1_000_00, None, False],
    ]
    return tabulate("Win: March", columns, rows, ["Hold is win over drop."])


def by_day():
    """Two tables over two days, one of them not yet counted."""
    columns = [Column("day", "day"), Column("table"), money("win"), money("drop", label="counted")]
    columns.append(Column("hold", "percent", ratio=("win", "drop")))
    rows = [
        ["2026-03-01", "BJ1", 10_00, 100_00, Decimal("10.00")],
        ["2026-03-01", "BJ2", 50_00, 100_00, Decimal("50.00")],
        ["2026-03-02", "BJ1", 90_00, 300_00, Decimal("30.00")],
        ["2026-03-02", "BJ2", 7_00, None, None],
    ]
    return tabulate("Win & hold", columns, rows, subtotal_by="table")


def texts(values):
    return tabulate("Notes", [Column("note")], [[value] for value in values])
