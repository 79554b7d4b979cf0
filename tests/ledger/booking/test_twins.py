"""The shortcuts through stand-in events give exactly what the models themselves give."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.entries import Row
from domain.postings import transfers_of
from domain.rows import events_of
from ledger import Damaged
from ledger.log.codec import encoded
from ledger.log.log import bookings_in
from ledger.log.twins import TwinDecoder, encode_rows

ids = st.sampled_from(["P1", 'a"\\b', "\\u0000cards", "\\u0000at", "é\n{x}"])
times = st.sampled_from(["2026-03-01T20:00:00-08:00", "2026-07-01T01:02:03.250000+05:30"])
cards = st.sampled_from(["Ah 2 X", "T"])
extras = dict.fromkeys(("dealer", "ref", "note"), st.sampled_from(["", "", "", "", "x"]))


def rows_like(actions, player=ids, amount=None, cards=None):
    absent = st.none() if amount is None else amount, st.just("") if cards is None else cards
    return st.builds(
        Row, times, st.sampled_from(actions), player, *absent, line=st.just(0), **extras
    )


rows = st.lists(
    rows_like(["ante", "bet", "payout", "draw", "buy-in"], amount=st.integers(0, 10**11))
    | rows_like(["draw"], amount=st.just(100), cards=cards)
    | rows_like(["deal", "discard"], cards=cards)
    | rows_like(["draw"], player=st.just("dealer"), cards=cards)
    | rows_like(["end"], player=st.just("")),
    max_size=4,
)


@given(rows)
def test_stand_ins_store_the_same_bytes_and_move_the_same_money(rows):
    exact = events_of(rows)
    stand_ins, states = encode_rows(rows)
    assert states == list(map(encoded, exact))
    decoded = TwinDecoder()([(0, "", 0, topic, state, b"") for topic, state in states * 2])
    assert transfers_of(stand_ins, "T") == transfers_of(exact, "T")
    assert transfers_of(decoded, "T") == transfers_of(exact * 2, "T")


def test_a_twin_does_not_vouch_for_a_malformed_event():
    good = b'{"at":"2026-03-01T20:00:00-08:00"}'
    page = [(1, "e", 1, "HandEnded/1", good, b""), (2, "e", 2, "HandEnded/1", good, b"")]
    page[1] = (*page[1][:4], good.replace(b"T", b'"'), b"")
    with pytest.raises(Damaged, match="position 2"):
        list(bookings_in([page], for_sums=True))
