"""What a game gives the ledger."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from domain.entries import Row
from domain.events import Verdict
from domain.findings import Finding
from domain.games.seats import Seat
from domain.house import Settings
from domain.jackpot import Claim
from domain.settings import Section


class Ruling(NamedTuple):
    why: str
    verdicts: list[Verdict]  # a due of None means that the log does not say
    findings: list[Finding]
    claim: Claim | None = None  # only if the jackpot was due or paid


class Game(NamedTuple):
    name: str
    title: str
    actions: frozenset[str]  # besides end and void
    dealer_actions: frozenset[str]  # those that the house hand may take
    player_counts: range
    read_rules: Callable[[Section], Settings]  # a table's settings, with defaults resolved
    rule: Callable[[Sequence[Row], Mapping[str, Seat], Settings], Ruling]
    has_fee_box: bool = False
    has_jackpot: bool = False
