import os

import pytest

from domain.problems import Refused
from ledger.reading import ReadOptions, follow
from tests.ledger.reading.helpers import HOUSE, buy_in, hand, log

pytestmark = pytest.mark.usefixtures("quick_polls")


class Writer:
    """A stop() that does the next piece of writing every few polls, and stops after the last."""

    def __init__(self, *steps):
        self.steps, self.polls = list(steps), 0

    def __call__(self):
        self.polls += 1
        if self.polls % 6 == 0 and self.steps:
            self.steps.pop(0)()
            self.polls = 0
        return self.polls >= 6


def appending(path, text):
    def append():
        with path.open("a") as stream:
            stream.write(text)

    return append


def followed(path, *steps):
    return list(follow(path, HOUSE, ReadOptions(), Writer(*steps)))


@pytest.fixture
def pipe(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as source, os.fdopen(writing, "wb", buffering=0) as sink:
        monkeypatch.setattr("sys.stdin", source)
        yield sink


def test_a_half_written_line_waits_and_an_open_hand_is_no_error(tmp_path):
    path = tmp_path / "feed.csv"
    path.touch()
    text = log(buy_in("200.00"), hand()[0])
    cut = text.index("0.00")
    steps = (appending(path, part) for part in (text[:cut], text[cut:], buy_in()))
    [slip] = followed(path, *steps)
    assert (slip.row.amount, slip.source) == (20_000, ("feed.csv", None))


@pytest.mark.parametrize("how", ["rewritten", "replaced"])
def test_a_new_file_is_read_from_its_top(tmp_path, how):
    path = tmp_path / "feed.csv"
    path.write_text(log(buy_in("1")))

    def renew():
        if how == "replaced":
            path.rename(tmp_path / "old.csv")
        path.write_text(log(buy_in("2"), buy_in("3")))

    assert [slip.row.amount for slip in followed(path, renew, lambda: None)] == [100, 200, 300]


def test_a_hand_comes_as_soon_as_it_ends_and_stop_ends_the_wait(pipe):
    pipe.write(log(*hand()).replace("\n", "\r").encode())
    assert [entry.label for entry in followed("-")] == ["1"]


def test_a_hand_left_open_at_the_end_of_a_pipe_is_rejected(pipe):
    pipe.write(log(hand()[0]).encode())
    pipe.close()
    [entry] = followed("-")
    assert "has no end" in entry.problems[0].cause


def test_a_json_feed_survives_a_bad_first_line(pipe):
    pipe.write(b'5}\n{"time": "2026-03-01 20:00", "table": "CD1", "action": "fill", "amount": 5}\n')
    bad, good = followed("-")
    assert (bad.problems[0].line, good.row.amount) == (1, 500)


@pytest.mark.parametrize("hole", ["", "\0" * 300], ids=["appending", "keeping its place"])
def test_a_file_that_is_emptied_goes_on_under_its_header(tmp_path, hole):
    path = tmp_path / "feed.csv"
    ante, end = hand()
    path.write_text(log(buy_in("1"), ante))
    rows = "".join(f"{line}\n" for line in (end, buy_in("1"), buy_in("2")))
    first, whole, *slips = followed(path, lambda: path.write_text(hole + rows), *[lambda: None] * 2)
    assert len(whole.rows) == 2
    assert [(slip.row.amount, slip.repeat) for slip in (first, *slips)] == [
        (100, 1),
        (100, 2),
        (200, 1),
    ]


def test_a_line_that_the_emptying_cut_is_set_aside(tmp_path):
    path = tmp_path / "feed.csv"
    path.write_text(log() + buy_in("200.00")[:-8])
    steps = (lambda: path.write_text(f"0.00,,,,\n{buy_in()}\n"), lambda: None, lambda: None)
    start, rest, slip = followed(path, *steps)
    assert ("cut when" in start.problems[0].cause, rest.problems[0].line) == (True, 1)
    assert slip.row.amount == 2000


def test_rows_under_no_header_are_not_waited_on(tmp_path):
    path = tmp_path / "feed.csv"
    path.write_text(f"{buy_in()}\n")
    with pytest.raises(Refused, match="found no header"):
        followed(path)
