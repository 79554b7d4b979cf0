import pytest

from tests.ledger.nightly.nights import COUNTS, PLAY, buy_in


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"


@pytest.fixture
def three_days(inbox):
    """Clean days, in files whose names are not in time order."""
    for number, name in enumerate("cba", 1):
        (inbox / f"{name}.csv").write_text(PLAY + buy_in(f"2026-03-0{number}", 100, f"B{number}"))
    counts = (f"2026-03-0{n},CD1,{2100 - 100 * n},{2000 - 100 * n},100,0,\n" for n in (1, 2, 3))
    idle = (f"2026-03-0{n},DY1,5000,5000,0,0,250\n" for n in (1, 2, 3))
    (inbox / "0-counts.csv").write_text(COUNTS + "".join((*counts, *idle)))
    return inbox
