"""Two small casinos in one warehouse."""

from contextlib import contextmanager

from ledger import Ledger
from tests.support import EXAMPLE, sign_off, slip

PERIODS = [{}, {"day": "2026-02-01"}, {"day": "2026-03-02"}, {"first": "2026-03-06"}]
_FUND = """
[funds.Big]
opening = 1000
opening_reserve = 200
reserve_percent = 20
reseed = 500
[accounts]
"Revenue:Fees" = "4010"
""" + "".join(
    f'[tables.{table}]\ngame = "dynamite"\nante = 5\nopening_tray = 2000\nfund = "Big"\n'
    for table in ("DY2", "DY3")
)


@contextmanager
def two_casinos_in(folder):
    """Both are the example. South then adds a shared fund, an account code and a late slip."""
    house = (EXAMPLE / "house.toml").read_text()
    (folder / "south.toml").write_text(f'{house}fund = "Big"\n{_FUND}')
    with Ledger(folder / "n.db", by="Ana") as north, Ledger(folder / "s.db", by="Ana") as south:
        ledgers = {"North": north, "South's Café": south}
        for name, ledger in ledgers.items():
            ledger.setup(EXAMPLE / "house.toml")
            ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
            ledger.warehouse(folder, name)
        sign_off(south, "2026-03-01")
        south.setup(folder / "south.toml", applies_from="2026-03-03")
        south.import_files([EXAMPLE / "fund" / "dy2.csv", EXAMPLE / "fund" / "dy3.csv"])
        south.book([slip("2026-03-01 21:00", "fill", "100", "CD1", ref="802")])
        south.warehouse(folder, "South's Café")
        yield ledgers
