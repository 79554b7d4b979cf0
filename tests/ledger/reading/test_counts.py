import pytest

from tests.ledger.reading.helpers import COUNT_HEADER, log


def sheet(*lines):
    return log(*lines, header=COUNT_HEADER)


def test_only_what_was_counted_is_kept(read):
    text = sheet("2026-03-01,cd1,2000,,0,4.5,0", "1 Mar 2026,DY1,,,,0.00,3", "2026-03-02,DY1,,,,,")
    assert read.contents(text) == [
        ("CD1", "2026-03-01", {"opener": 200_000, "drop": 0, "fees": 450}),
        ("DY1", "2026-03-01", {"jackpot": 300}),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (sheet("2026-03-01,CD1,,,,,5"), "CD1 has no jackpot"),
        (sheet("2026-03-01,DY1,,,,5,"), "DY1 has no fee box"),
        (sheet("2026-03-01 05:00,DY1,1,,,,"), "is a time, not a gaming day"),
        (sheet("2026-03-01,CD1,2,500.00,1500.00,,,"), "8 cells where the header has 7"),
        (sheet("2026-03-01,CD1,2,000.00,1500.00"), "split an amount in two"),
        (sheet("Total,,1,2,3,,"), "totals row"),
        (sheet("2026-03-01,DY1,5.00,5.00,,,250.00")[:-5], "cut off"),
        (sheet().replace("closer", "closr"), "did you mean closer?"),
    ],
    ids=lambda value: value[-20:],
)
def test_refusals(read, text, words):
    assert words in read.message(text)


@pytest.mark.parametrize("loss", ["-500", "(500.00)", "$-500", "-$500.00", "500.00-", "($500)"])
def test_a_sheets_own_fills_credits_and_win_are_read(read, loss):
    header = "Date,Table,Closer,Fills,Fill #,Credits,Win/(Loss),Win %"
    text = log(f"2026-03-01,CD1,9000,2000,F7,0,{loss},14", "2026-03-01,DY1,,,,,0,", header=header)
    cells = {"closer": 900_000, "fills": 200_000, "credits": 0, "win": -50_000}
    assert read.contents(text) == [("CD1", "2026-03-01", cells)]
