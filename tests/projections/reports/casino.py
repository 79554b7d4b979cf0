"""A small house, and hands whose money is easy to work out."""

from tests.support import as_json, hand

HOUSE = """
[casino]
name = "Test Room"
timezone = "America/Los_Angeles"

[tables.CD1]
game = "china-dragon"
ante = 5
opening_tray = 2000

[tables.DY1]
game = "dynamite"
ante = 5
opening_tray = 5000
opening_jackpot = 700
"""


def lost(number, began, player="P2", table="DY1"):
    """The player loses 6: 5 to the tray and 1 to the jackpot."""
    script = f"""jackpot-bet {player} 1; ante {player} 5; deal {player} [9 J K]
        deal dealer [2 4 5]; fold {player}; end"""
    return hand(table, number, began, script)


def dynamite(number, began, player="P1", table="DY1"):
    """The player adds 1 to the jackpot and takes it all, with 55 from the tray."""
    script = f"""jackpot-bet {player} 1; ante {player} 5; deal {player} [A 2 3]
        deal dealer [2 4 5]; bet {player} 10; end"""
    return hand(table, number, began, script)


def paid(number, began, amount, player="P1", bet=1):
    """A logged jackpot payout of any amount, and nothing from the tray but what it must cover."""
    script = f"""jackpot-bet {player} {bet}; ante {player} 5; payout {player} 5
        jackpot-payout {player} {amount}; end"""
    return hand("DY1", number, began, script)


def walkover(number, began, table="CD1"):
    """P3 takes P4's ante of 5, and each pays a fee of 0.50."""
    script = """ante P3 5; fee P3 0.50; ante P4 5; fee P4 0.50
        deal P3 [3 3 3]; deal P4 [A 2 2]; bet P3 5; fold P4; end"""
    return hand(table, number, began, script)


def count(day, table, opener="", closer="", drop="", fees="", jackpot=""):
    cells = {"opener": opener, "closer": closer, "drop": drop, "fees": fees, "jackpot": jackpot}
    return {"day": day, "table": table, **{name: str(cell) for name, cell in cells.items()}}


def columns(report, names):
    """Some columns of each row, as JSON gives them."""
    return [tuple(row[name] for name in names.split()) for row in as_json(report)]
