"""Imports: all or nothing, each entry once, and every error named."""

from pathlib import Path

import pytest

from tests.support import EXAMPLE, ON_BOTH, figures, hand, refused, run_sql, slip

PLAY = (EXAMPLE / "play.csv").read_text()
DAY = "2026-03-01"
FOLDS = "ante {0} 5; fee {0} 0.50; ante {1} 5; fee {1} 0.50; fold {1}; end"


def saved(text, name="play.csv"):
    Path(name).write_text(text)
    return name


def spoiled():
    text = PLAY.replace("CD1,1,bet,P1,5.00", "CD1,1,bet,P1,five", 1)
    text = text.replace("CD1,3,bet,P1", "CD1,3,bet,P9").replace("DY1,,fill", "DY01,,fill")
    return saved(text)


def test_one_run_lists_every_error_in_line_order_and_stores_nothing(ledger, cli):
    before = ledger.position
    ran = cli("import", spoiled(), "missing.csv", EXAMPLE / "counts.csv")
    errors = [line for line in ran.err.splitlines() if line.startswith("error:")]
    assert [error.split(": ")[1] for error in errors] == [
        *("missing.csv", "play.csv, line 15", "play.csv, line 58", "play.csv, line 110")
    ]
    assert "P9 has no ante" in errors[2]
    assert "did you mean DY1?" in errors[3]
    assert (ran.code, ran.out, ledger.position) == (2, "", before)


def test_past_a_hundred_errors_the_rest_are_counted(ledger, cli):
    rows = "".join(f"{DAY} 20:00,CD1,{number},end,,,\n" for number in range(130))
    ran = cli("import", saved("time,table,hand,action,player,amount,cards\n" + rows))
    assert ran.err.count("error:") == 100
    assert ran.err.endswith("and 30 more\n")


def test_a_dry_run_says_what_would_happen_and_stores_nothing(ledger, cli):
    before = ledger.position
    tried = cli("import", "--dry-run", saved(PLAY), "--format", "json").json
    assert ledger.position == before
    assert cli("import", "play.csv", "--format", "json").json == tried | {"dry_run": False}


def test_rejects_can_be_mended_and_imported(ledger, cli):
    ran = cli("import", spoiled(), "--keep-going", "--rejects", "bad.csv", "--format", "json")
    assert (ran.code, ran.json["hands"], ran.json["rejected"]) == (1, 8, 3)
    mended = Path("bad.csv").read_text().replace("five", "5").replace("P9", "P1")
    assert cli("import", saved(mended.replace("DY01", "DY1"), "bad.csv")).code == 0
    assert ledger.import_files(EXAMPLE / "play.csv").duplicates == 17
    assert len(ledger.findings()) == 1  # the gap that the rejected hand left has closed


@pytest.mark.parametrize(
    "options", [["--keep-going"], ["--rejects", "x.csv"], ["--keep-going", "--rejects", "play.csv"]]
)
def test_rejects_need_a_file_of_their_own(ledger, cli, options):
    assert cli("import", saved(PLAY), *options).code == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("CD1,3,payout,P1,15.00", "CD1,3,payout,P1,16.00", "line 60: hand/cd1/2026-03-01/3"),
        ("CD1,3,payout,P1,15.00", "CD1,3,payout,P2,15.00", "player is P2 here and was P1"),
        ("3 3 3", "3 3 2", "cards is 3 3 2 here"),
        ("20:06:14,CD1,3,end,,,,,D7", "20:06:15,CD1,3,end,,,,,D7", "time is"),
        ("20:06:14,CD1,3,end,,,,,D7", "20:06:14,CD1,3,end,,,,,D8", "dealer is D8 here"),
        ("DY1,,fill", "CD1,,fill", "table is CD1 here and was DY1"),
    ],
)
def test_a_conflict_names_the_field(example, cli, old, new, message):
    with refused(example, message):
        example.import_files(saved(PLAY.replace(old, new, 1)))


def test_two_versions_of_a_hand_in_one_import_conflict(sqlite_ledger):
    began = f"{DAY} 20:00"
    rows = hand("CD1", 1, began, FOLDS.format("A", "B")) + hand(
        "CD1", 1, began, FOLDS.format("A", "C")
    )
    with refused(sqlite_ledger, "comes twice in this import, with other content: player is C here"):
        sqlite_ledger.book(rows)


def test_notes_are_not_content(sqlite_ledger):
    rows = hand("CD1", 1, f"{DAY} 20:00", FOLDS.format("A", "B"))
    sqlite_ledger.book([row | {"note": "first"} for row in rows])
    assert sqlite_ledger.book([row | {"note": "second"} for row in rows]).duplicates == 1


@ON_BOTH
def test_like_slips_without_refs_are_counted_within_their_file(ledger):
    twin = slip(f"{DAY} 20:00", "buy-in", "100", "CD1", "P1")
    assert ledger.book([twin, twin]).slips == 2
    assert ledger.book([twin]).slips == 0
    assert ledger.book([twin, twin, twin]).slips == 1


@ON_BOTH
def test_a_player_keeps_their_first_spelling_and_anons_are_pooled(ledger):
    script = "ante José 5; fee JOSÉ 0.50; ante anon:1 5; fee ANON:1 0.50; fold jose\u0301; end"
    assert ledger.book(hand("CD1", 1, f"{DAY} 20:00", script)).findings == 0
    ledger.book(hand("cd1", 2, f"{DAY} 20:05", FOLDS.format("anon:2", "JOSÉ")))
    assert figures(ledger.balances("players"), "hands", "net") == {
        "anon": "2 9.00",
        "José": "2 -11.00",
    }


@ON_BOTH
def test_ids_stay_text_in_sql_and_in_entry_ids(ledger):
    player = "x'); DROP TABLE entries; --%s?"
    refs = ["a/b", "a%2fb", "a\tb"]
    ledger.book([slip(f"{DAY} 20:00", "buy-in", "1", "CD1", player, ref) for ref in refs])
    assert figures(ledger.balances("players"), "buy_ins") == {player: "3.00"}
    for row in ledger.entries():
        assert ledger.reverse(row["entry"], reason="test", approved_by="Lee").events
    assert len(ledger.balances("players")) == 0


def test_a_hand_across_the_cut_belongs_to_the_day_it_began(sqlite_ledger):
    sqlite_ledger.book(hand("CD1", 1, "2026-03-02 05:59:58", FOLDS.format("A", "B")))
    sqlite_ledger.book(hand("CD1", 1, "2026-03-02 06:01:00", FOLDS.format("A", "B")))
    for day in (DAY, "2026-03-02"):
        assert (
            figures(sqlite_ledger.balances("tables", day=day), "hands", "fees")["CD1"] == "1 1.00"
        )


def test_a_lost_end_does_not_join_two_days_hands(sqlite_ledger):
    first = hand("CD1", 1, f"{DAY} 20:00", FOLDS.format("A", "B"))[:-1]
    with refused(sqlite_ledger, "line 11: this hand ends over 12 hours from its start, on line 1"):
        sqlite_ledger.book(first + hand("CD1", 1, "2026-03-02 19:00", FOLDS.format("C", "D")))


def test_an_entry_from_the_future_gets_a_notice(sqlite_ledger):
    [notice] = sqlite_ledger.book([slip("2162-03-01 20:00", "fill", "1", "CD1")]).notices
    assert notice.startswith("2162-03-01 has entries and has not begun")


@ON_BOTH
def test_stale_read_models_are_refused_until_rebuilt(example, cli, target):
    run_sql(target, "UPDATE projected SET position = position - 1")
    assert cli("import", saved(PLAY)).code == cli("balances", "players").code == 3
    assert cli("rebuild").code == cli("import", "play.csv").code == 0


@ON_BOTH
def test_a_stray_library_setting_changes_nothing(monkeypatch, ledger):
    monkeypatch.setenv("CIPHER_KEY", "x")
    monkeypatch.setenv("PERSISTENCE_MODULE", "eventsourcing.popo")
    assert ledger.import_files(EXAMPLE / "play.csv").hands == 10
    assert ledger.reverse("fill/F1", reason="test", approved_by="Lee").events == 2
