"""What a game's rules say of one hand. Booking it needs only this, and so no pydantic."""

from typing import NamedTuple

from domain.events import Verdict
from domain.findings import Finding
from domain.jackpot import Claim


class Ruling(NamedTuple):
    why: str
    verdicts: list[Verdict]  # a due of None means that the log does not say
    findings: list[Finding]
    claim: Claim | None = None  # only if the jackpot was due or paid
