"""China Dragon as releases 1 and 2 worded its rulings. The rules themselves have not changed."""

import re
from collections.abc import Mapping, Sequence

from domain.entries.entries import Row
from domain.games.china_dragon import rules
from domain.games.ruling import Ruling
from domain.games.seats import Seat

_JOKER = "A joker Fury kills nothing"
_TIE = re.compile(r"\. .* tie with (\d+), and split the (\S+) pot")


class FirstChinaDragonRules(rules.ChinaDragonRules):
    def rule(self, rows: Sequence[Row], seats: Mapping[str, Seat]) -> Ruling:
        ruling = super().rule(rows, seats)
        winners = sum(verdict.outcome == "splits" for verdict in ruling.verdicts)
        why = ruling.why.replace("The Fury is a joker, so every card counts", _JOKER)
        why = re.sub(
            r"^The Fury is (.), so every . counts nothing", r"The Fury kills every \1", why
        )
        return ruling._replace(why=_TIE.sub(rf". {winners} tie at \1 and split \2", why))
