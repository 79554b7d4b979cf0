import csv

import pytest

from domain.entries.entries import Pile
from domain.problems import Problem, Refused
from ledger.reading import Rejects
from tests.ledger.reading.helpers import COUNT_HEADER, buy_in, content, hand, log, row

PROBLEM = Problem("it is wrong", "Mend it.", "play.csv", 3)
COUNTS = log("2026-03-01,CD1,1,,,,", header=COUNT_HEADER)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rejects.csv"


def set_aside(path, entries, **options):
    with Rejects(path, **options) as rejects:
        for entry in entries:
            rejects.add(entry, getattr(entry, "problems", [PROBLEM]))
    return rejects


def test_odd_ids_are_inert_and_read_back_the_same(read, path):
    players = ["=SUM(A1)", "'=x", "'q", "-1", "@a", "007", "1234567890123456789", '"a,""b\nc"']
    entries = read.entries(log(*hand("+1"), *(buy_in(player=player) for player in players)))
    assert set_aside(path, entries).count == 9
    rows = list(csv.DictReader(path.read_text().splitlines(keepends=True)))
    assert not [cell for r in rows for cell in r.values() if cell.startswith(("=", "+", "-", "@"))]
    assert [r["problem"] for r in rows[:2]] == ["", "play.csv, line 3: it is wrong. Mend it."]
    assert read.contents(path.read_bytes()) == [content(entry) for entry in entries]
    assert read.notices == []


def test_a_mended_hand_needs_none_of_the_first_options(read, path):
    when = {"time": "01/03/2026 20:00"}
    text = log(row("ante", "P1", "1.000", **when), row("bte", "P1", "2.000", **when), row("end"))
    set_aside(path, read.entries(text, decimal_mark=",", date_order="dmy"))
    [entry] = read.entries(path.read_text("utf-8").replace(",bte,", ",bet,"))
    assert [(step.at[:10], step.amount) for step in entry.rows[:2]] == [
        ("2026-03-01", 100_000),
        ("2026-03-01", 200_000),
    ]


def test_an_ambiguous_amount_stays_ambiguous(read, path):
    set_aside(
        path, read.entries(log(row("ante", "P1", "5"), row("bet", "P1", "1.000"), row("end")))
    )
    assert "--decimal-mark" in read.message(path.read_bytes())


def test_a_cut_row_does_not_come_back_whole(read, path):
    set_aside(path, read.entries(log() + buy_in("200.00")[:-8]))
    assert "the row has no action" in read.message(path.read_bytes())


def test_the_second_of_two_like_slips_stays_the_second(read, path):
    set_aside(path, read.entries(log(buy_in(), buy_in()))[1:])
    assert read.entries(path.read_bytes())[0].repeat == 2


def test_counts_go_beside_play_rows(read, path):
    entries = read.entries(log(buy_in())) + read.entries(COUNTS)
    paths = set_aside(path, entries).paths
    assert [each.name for each in paths] == ["rejects.csv", "rejects-counts.csv"]
    assert [read.contents(each.read_bytes()) for each in paths] == [[content(e)] for e in entries]


def test_no_file_when_nothing_is_added_or_the_run_fails(read, path):
    def failing():
        yield from read.entries(log(buy_in()))
        raise ConnectionError

    assert set_aside(path, []).paths == []
    with pytest.raises(ConnectionError):
        set_aside(path, failing())
    assert list(path.parent.iterdir()) == [read.path]


def test_a_live_file_is_written_at_once_and_doubles_nothing(read, path):
    entries = read.entries(log(*hand(), buy_in("x"), buy_in("x"), *hand("2")))
    with Rejects(path, live=True) as rejects:
        rejects.add(entries[0], [PROBLEM])
        assert len(path.read_text().splitlines()) == 3
    for _ in range(2):
        set_aside(path, entries, live=True)
    assert len(path.read_text().splitlines()) == 7


def test_a_live_file_is_never_someone_elses(read):
    with pytest.raises(Refused, match="not a file of rejects"):
        set_aside(read.path, read.entries(log(buy_in())), live=True)


def test_excel_is_told_the_encoding_and_given_no_formula(read, path):
    entries = read.entries(log(*(buy_in(player=name) for name in ("José", "x;=2+2", "＝1+1"))))
    set_aside(path, entries)
    assert path.read_bytes().startswith(b"\xef\xbb\xbftime,")
    players = [cells["player"] for cells in csv.DictReader(path.read_text("utf-8").splitlines())]
    assert players == ["José", "x;'=2+2", "'＝1+1"]
    assert read.contents(path.read_bytes()) == [content(entry) for entry in entries]


def test_a_live_file_of_an_earlier_release_is_carried_on(read, path):
    old = "2026-03-01T20:00:00-08:00,CD1,,buy-in,P1,20.00,wrong"
    path.write_text(f"time,table,hand,action,player,amount,problem\r\n{old}")
    entries = read.entries(log(buy_in(), buy_in(ref="7")))
    set_aside(path, entries, live=True)
    assert read.contents(path.read_bytes()) == [content(entry) for entry in entries]


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize(("table", "fives"), [("CD1", "20"), ("CD9", "20"), ("CD1", "2O")])
def test_a_count_keeps_its_denominations(read, path, live, table, fives):
    header = 'day,table,$5,"$1,000",closer,drop coin,drop 20,drop'
    line = f"2026-03-01,{table},{fives},2,2100,3.45,1200,24003.45"
    set_aside(path, read.entries(log(line, header=header)), live=live)
    [count] = read.entries(path.read_text("utf-8").replace("CD9", "CD1").replace("2O", "20"))
    assert count.cells == {"closer": 2100_00, "drop": 24003_45}
    assert count.piles == (
        *(Pile("closer", 5_00, 20), Pile("closer", 1000_00, 2)),
        *(Pile("drop", 1, 345), Pile("drop", 20_00, 1200)),
    )
    mangled = path.read_text("utf-8").replace("CD9", "CD1").replace("closer $5 =", "closer $5")
    assert "under denominations, 'closer $5 2" in read.message(mangled)
