"""Events that a worker has encoded reach the writer unchanged."""

import pickle

import pytest

from domain import events as ev
from domain.accounting.accounts import Transfer
from ledger.log.encoded import Encoded

AT = "2026-03-01T20:00:00-08:00"
ANTE = ev.AntePlaced(at=AT, player="P1", amount=5_00, note="one\ntwo\r\x0b\x85\u2028")
ENDED = ev.HandEnded(at=AT)
STAKE = Transfer("ante", "player:P1", "pot:CD1", 5_00)


@pytest.mark.parametrize(
    ("events", "transfers"), [([], []), ([ENDED], []), ([ANTE, ENDED], [STAKE])]
)
def test_they_pass_between_processes_whole(events, transfers):
    arrived = pickle.loads(pickle.dumps(Encoded.of(events, transfers)))
    assert (list(arrived), arrived[:1], arrived.transfers) == (events, events[:1], transfers)
    assert arrived.classes == [type(event) for event in events]


def test_further_events_bring_their_own_postings():
    whole = Encoded.of([ANTE], [STAKE]).followed_by([ev.PotCleared(amount=5_00)], "CD1")
    assert whole[-1] == ev.PotCleared(amount=5_00)
    assert whole.transfers == [STAKE, Transfer("pot-cleared", "pot:CD1", "tray:CD1", 5_00)]
