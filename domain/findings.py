"""Findings: what should have happened, beside what did."""

from base64 import b32encode
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Literal, NamedTuple

from domain.ids import id_key
from domain.money import dollars
from domain.registry import Registry


class FindingKind(NamedTuple):
    name: str
    # Whether its amounts are a payment by the house, or a charge that it should have collected.
    # A wrong ante or bet is neither: the player staked it, and won or lost it.
    cost: Literal["payment", "charge"] | None = None


FINDING_KINDS = Registry(
    FindingKind("wrong-ante"),
    FindingKind("wrong-fee", "charge"),
    FindingKind("wrong-jackpot-bet", "charge"),
    FindingKind("wrong-bet"),
    FindingKind("wrong-card-price", "charge"),
    FindingKind("wrong-payout", "payment"),
    FindingKind("wrong-jackpot-payout", "payment"),
    FindingKind("wrong-dealer-draw"),
    FindingKind("impossible-cards"),
    FindingKind("player-count"),
    FindingKind("out-of-order"),
    FindingKind("hand-gap"),
)


class Finding(NamedTuple):
    kind: str
    player: str | None
    expected: int | str  # cents, or text
    actual: int | str
    detail: str


def wrong_amount(kind: str, player: str | None, what: str, expected: int, actual: int) -> Finding:
    detail = f"{what} should be {dollars(expected)} and was {dollars(actual)}"
    return Finding(kind, player, expected, actual, detail)


def finding_ids(entry: str, findings: Iterable[Finding]) -> Iterator[tuple[str, Finding]]:
    """Pair each finding with its id. Booking the same hand again gives the same ids."""
    repeats: Counter[str] = Counter()
    for finding in findings:
        subject = f"{entry}\0{finding.kind}\0{id_key(finding.player or '')}"
        repeats[subject] += 1
        code = b32encode(sha256(f"{subject}\0{repeats[subject]}".encode()).digest())[:13]  # 65 bits
        yield f"F{code.decode()}", finding
