"""The ruling on one hand. It is apart from the rules, so that using it loads no pydantic."""

from collections.abc import Mapping
from typing import NamedTuple

from domain.events import Verdict
from domain.findings import Finding


class Claim(NamedTuple):
    """What a hand says about the jackpot, whatever its balance."""

    winner: str | None
    logged: Mapping[str, int] | None  # payouts by party; None if the award is to be derived
    is_partial: bool = False  # each payout was due, as far as the jackpot reached
    undue: tuple[str, ...] = ()  # parties who were paid a part, and had no right to one


class Ruling(NamedTuple):
    why: str
    verdicts: list[Verdict]  # a due of None means that the log does not say
    findings: list[Finding]
    claim: Claim | None = None  # only if the jackpot was due or paid
