"""Writing the play log: every table's rows, merged in time order, in bounded memory."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from operator import itemgetter
from typing import BinaryIO
from zoneinfo import ZoneInfo

from domain.money import dollars
from ledger.simulation.people import supervisor_at
from ledger.simulation.round import Step

_HEADER = "time,table,hand,action,player,amount,cards,ref,dealer"
_ROWS_A_WRITE = 5000
_SECOND = itemgetter(0)
_SECONDS = [f"{second:02d}" for second in range(60)]


@lru_cache(maxsize=4096)
def _amount(cents: int | None) -> str:
    return "" if cents is None else str(dollars(cents))


def _cell(text: str) -> str:
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text


def _minute_stamps(minute: int, zone: ZoneInfo) -> list[str]:
    """Each second of a minute in local time, with its offset only in the repeated autumn hour."""
    local = datetime.fromtimestamp(minute * 60, zone)
    text = local.isoformat(" ")
    is_repeated = local.utcoffset() != local.replace(fold=1 - local.fold).utcoffset()
    prefix, offset = text[:17], text[19:] if is_repeated else ""
    return [prefix + second + offset for second in _SECONDS]


def row_seconds(rows: int, begins: float, ends: float) -> list[int]:
    """The second of each of a hand's rows."""
    pause = (ends - begins) / rows
    return [int(begins + index * pause) for index in range(rows)]


class PlayLog:
    def __init__(
        self,
        stream: BinaryIO,
        zone: ZoneInfo,
        last_serials: Mapping[str, int],
        *,
        last_columns: Sequence[str],
    ) -> None:
        self.rows = 0
        self._stream = stream
        self._zone = zone
        self._serials = dict(last_serials)
        self._day = ""
        self._slips_today: Counter[str] = Counter()
        self._pending: list[tuple[int, str]] = []  # each row's second, and the rest of its line
        self._last_columns = last_columns
        self._line_end = self._last_cells()
        # Given a floor slip's moment, action, player and amount, names the cage that serves it.
        self.cage_for: Callable[[float, str, str, int], str] = lambda *_: ""
        stream.write(f"{','.join((_HEADER, *last_columns))}\n".encode())

    def _last_cells(self, **cells: str) -> str:
        return "".join(f",{_cell(cells.get(name, ''))}" for name in self._last_columns) + "\n"

    def begin_day(self, day: str) -> None:
        self._day = day.replace("-", "")
        self._slips_today.clear()

    def hand(
        self,
        table: str,
        number: int,
        dealer: str,
        steps: Sequence[Step],
        begins: float,
        ends: float,
    ) -> None:
        hand = f",{_cell(table)},{number}"
        self._pending += [
            (
                second,
                f"{hand},{step.action},{step.player},{_amount(step.cents)},{step.cards},,{dealer}{self._line_end}",
            )
            for second, step in zip(row_seconds(len(steps), begins, ends), steps, strict=True)
        ]

    def slip(self, moment: float, action: str, table: str, player: str, cents: int) -> None:
        line = f",{_cell(table)},,{action},{player},{_amount(cents)},,{self._ref(action)},"
        signer = supervisor_at(moment) if action in self._serials else ""
        cage = self.cage_for(moment, action, player, cents)
        cells = self._last_cells(signed_by=signer, cage="" if table else cage)
        self._pending.append((int(moment), line + cells))

    def window_slip(self, moment: float, action: str, cents: int, **cells: str) -> str:
        """Gives the slip's ref."""
        ref = self._ref(action)
        line = f",,,{action},{cells.get('player', '')},{_amount(cents)},,{ref},"
        self._pending.append((int(moment), line + self._last_cells(**cells)))
        return ref

    def _ref(self, action: str) -> str:
        """Numbered slips go on from the ledger's last number. Other refs include the day."""
        if action in self._serials:
            self._serials[action] += 1
            return str(self._serials[action])
        self._slips_today[action] += 1
        return f"{action[0].upper()}{self._day}-{self._slips_today[action]}"

    def reached(self, moment: float) -> None:
        """No row will be added before this moment."""
        if len(self._pending) >= _ROWS_A_WRITE:
            self._pending.sort(key=_SECOND)  # stable, so a table's rows keep their order
            self._write(bisect_left(self._pending, int(moment), key=_SECOND))

    def finish(self) -> None:
        self._pending.sort(key=_SECOND)
        self._write(len(self._pending))

    def _write(self, count: int) -> None:
        parts: list[str] = []
        minute, stamps = None, [""]
        for second, line in self._pending[:count]:
            if second // 60 != minute:
                minute = second // 60
                stamps = _minute_stamps(minute, self._zone)
            parts += stamps[second % 60], line
        self._stream.write("".join(parts).encode())
        del self._pending[:count]
        self.rows += count
