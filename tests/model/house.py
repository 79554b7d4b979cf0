"""The house file, with its defaults filled in."""

import tomllib
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from fractions import Fraction
from zoneinfo import ZoneInfo

from tests.model.money import cents

CHINA_DRAGON = "china-dragon"
DYNAMITE = "dynamite"
DEFAULT_PAYTABLE = {"dynamite": 5, "four_high": 3, "five_high": 2, "six_high": 1, "other": 0}


@dataclass(frozen=True)
class Table:
    """One table's settings, in cents. Those of the other game keep their defaults, unused."""

    name: str
    game: str
    ante: int
    opening_tray: int
    fee: int
    chip: int
    max_ante: int | None
    opening_jackpot: int
    jackpot_bet: int
    card_price: int
    dealer_keeps: int
    ties: str
    dealer_jackpot: str
    paytable: dict


class House:
    def __init__(self, toml_text):
        document = tomllib.loads(toml_text)
        self.timezone = ZoneInfo(document["casino"]["timezone"])
        cut = time.fromisoformat(document["casino"].get("day_starts", "06:00"))
        self.day_starts = timedelta(hours=cut.hour, minutes=cut.minute)
        self.tables = {name: _table(name, given) for name, given in document["tables"].items()}

    def local_time(self, text):
        moment = datetime.fromisoformat(text)
        if moment.tzinfo is None:
            return moment.replace(tzinfo=self.timezone)
        return moment.astimezone(self.timezone)

    def instant(self, row):
        return self.local_time(row["time"]).timestamp()

    def gaming_day(self, row):
        return (self.local_time(row["time"]) - self.day_starts).date().isoformat()


def _table(name, given):
    def amount(key, default):
        return cents(given[key]) if key in given else default

    ante = cents(given["ante"])
    paytable = DEFAULT_PAYTABLE | given.get("paytable", {})
    return Table(
        name=name,
        game=given["game"],
        ante=ante,
        opening_tray=amount("opening_tray", 0),
        fee=amount("fee", 50 if ante < 1000 else 100),
        chip=amount("chip", 50),
        max_ante=amount("max_ante", None),
        opening_jackpot=amount("opening_jackpot", 0),
        jackpot_bet=amount("jackpot_bet", 100),
        card_price=amount("card_price", max(100, ante // 500 * 100)),
        dealer_keeps=int(given.get("dealer_keeps", 5)),
        ties=given.get("ties", "push"),
        dealer_jackpot=given.get("dealer_jackpot", "house"),
        paytable={tier: Fraction(str(odds)) for tier, odds in paytable.items()},
    )
