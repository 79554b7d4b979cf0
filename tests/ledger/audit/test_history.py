"""hand, events, changes and --as-of. Expected figures are worked from example/play.csv."""

import csv
import io
import random
from collections import Counter
from decimal import Decimal

import openpyxl
import pytest

from ledger import Ledger, Refused
from tests.ledger.audit import outsider
from tests.ledger.audit.tampering import EVENTS, archive_of, drop_triggers, leaves_in
from tests.model.books import books
from tests.model.floor import deal_floor
from tests.support import EXAMPLE, ON_BOTH, SIGNED, as_json, hand, run_sql, slip

DAY = "2026-03-01"
BALANCES = ("players", "tables", "jackpots")


def words(text):
    return " ".join(text.split())


def test_a_hand_is_told_with_its_source_ruling_postings_and_finding(example, cli):
    told = cli("hand", "dy1", "03", "--day", DAY).out
    assert max(map(len, told.splitlines())) <= 80
    for part in (
        "Recorded by Ana",
        "From play.csv, line 96",
        "21:06:10 P5 is dealt 6 4 2",
        "The dealer has 10-high; lower wins.",
        "P1 8 7 2 8-high wins: ante pays 1:1, bet comes back 20.00 30.00",
        "open: wrong-payout, P1",
        "pot-cleared tray:DY1 -> pot:DY1 45.00",
        "player:P1 +14.00",
    ):
        assert part in words(told)


@ON_BOTH
def test_a_story_holds_what_happened_later_up_to_the_moment_asked(everything, cli):
    story = everything.hand("DY1", 3, DAY)
    assert [each.act for each in story.chapters] == ["booked", "resolution", "reversed", "rebooked"]
    assert [each.findings[0].status for each in story.chapters] == [
        *("open", "resolved", "withdrawn", "open")
    ]
    reversal, rebooking = story.chapters[2:]
    assert (story.status, story.play, reversal.approved_by) == ("live", rebooking, "Lee")
    assert everything.hand("DY1", 3, DAY, as_of=rebooking.position).status == "reversed"
    assert everything.hand("DY1", 3, DAY, as_of=reversal.recorded_at).status == "reversed"
    assert everything.hand("CD1", 4, DAY).status == "void"
    assert "the award to P5 changed by -3.00" in words(cli("hand", "DY1", 4, "--day", DAY).out)
    with pytest.raises(Refused, match="had not been booked by position 131"):
        everything.hand("DY1", 3, DAY, as_of=140)
    assert "there is no hand/dy1/2026-03-01/9" in cli("hand", "DY1", 9, "--day", DAY).err


def test_a_story_as_rows(example, cli):
    rows = cli("hand", "CD1", 1, "--day", DAY, "--format", "json").json
    assert Counter(row["part"] for row in rows) == {
        "booking": 1,
        "step": 22,
        "ruling": 1,
        "verdict": 3,
        "posting": 14,
    }
    verdicts = [row for row in rows if row["part"] == "verdict"]
    assert [(each["worth"], each["paid"]) for each in verdicts] == [
        *(("9", "60.00"), ("8", "0.00"), (None, "0.00"))
    ]
    assert cli("hand", "CD1", 1, "--day", DAY, "--output", "hand.xlsx").code == 0
    assert openpyxl.load_workbook("hand.xlsx").active.max_row == 1 + len(rows)


def test_users_text_stays_text(ledger, cli):
    rows = hand("CD1", 1, f"{DAY} 20:00", "ante =P1 5; ante P2 5; fold P2; end")
    ledger.book([row | {"note": "\x1b[2J;=1+1"} for row in rows])
    for command in (("hand", "CD1", 1, "--day", DAY), ("events",)):
        for form in ("table", "json", "csv"):
            assert "\x1b" not in cli(*command, "--format", form).out
        text = cli(*command, "--format", "csv").out
        assert ",'=P1," in text
        assert ";=" not in text


@ON_BOTH
def test_events_are_the_log_in_every_format(everything, target, cli):
    stored = [outsider.parts(leaf) for leaf in leaves_in(target)]
    due = [(position, entry, topic[:-2]) for position, entry, _, topic, _ in stored]
    rows = cli("events", "--format", "json").json
    assert [(row["position"], row["entry"], row["type"]) for row in rows] == due
    assert (rows[15]["player"], rows[15]["amount"], rows[15]["hand"]) == ("P1", "5.00", "1")
    assert rows[207]["detail"] == "opener=2000.00; closer=1500.00; drop=500.00; fees=4.00"
    assert len(cli("events", "--format", "jsonl").out.splitlines()) == len(due)
    cells = list(csv.DictReader(io.StringIO(cli("events", "--format", "csv").out)))
    assert cells[15] == {name: "" if each is None else str(each) for name, each in rows[15].items()}
    assert cli("events", "--output", "log.xlsx").code == 0
    sheet = list(openpyxl.load_workbook("log.xlsx").active.values)
    assert [(row[0], row[11], row[1]) for row in sheet[1:]] == due
    table = cli("events").out
    assert "16 AntePlaced 20:00:00 P1 5.00" in words(table)
    assert max(map(len, table.splitlines())) <= 80


@ON_BOTH
def test_event_filters_agree_with_the_play_log(example, cli):
    logged = list(csv.DictReader((EXAMPLE / "play.csv").read_text().splitlines()))

    def antes(**columns):
        rows = (row for row in logged if row["action"] == "ante")
        return [row["time"][11:] for row in rows if columns.items() <= row.items()]

    def listed(**filters):
        return [row["time"][11:19] for row in example.events(types="AntePlaced", **filters)]

    assert listed() == antes()
    assert listed(table="dy1") == antes(table="DY1")
    assert listed(player=" p2") == antes(player="P2")
    assert listed(hand="01", player="P1") == antes(hand="1", player="P1")
    assert listed(first="2026-03-02", player="P2") == ["19:00:02", "19:03:02"]
    assert listed(as_of=50) == listed(as_of=50, table="CD1") == antes(table="CD1", hand="1")
    unknown = cli("events", "--player", "nobody", "--format", "json")
    assert (unknown.code, unknown.out, "has no player nobody" in unknown.err) == (2, "", True)
    assert "did you mean AntePlaced?" in cli("events", "--type", "AntePlace").err


@ON_BOTH
def test_events_of_late_entries_and_unrated_players(everything):
    for day in (DAY, "2026-03-02"):
        late = [row for row in everything.events(day=day) if row["entry"] == "buy-in/b9"]
        assert [row["type"] for row in late][:2] == ["EntryBooked", "ChipsBought"]
    pooled = list(everything.events(player="anon"))
    assert pooled == list(everything.events(player="ANON:1"))
    assert {"AntePlaced", "HandRuled", "FindingRaised"} <= {row["type"] for row in pooled}


def test_a_filter_reads_only_its_bookings_and_a_listing_is_one_snapshot(example, target, cli):
    listing = example.events()
    next(listing)
    example.book([slip(f"{DAY} 23:00", "fill", "1", "DY1")])
    assert len(list(listing)) == 211
    drop_triggers(target)
    run_sql(target, f"DELETE FROM {EVENTS} WHERE notification_id = 16")
    assert cli("events", "--table", "DY1").code == cli("hand", "DY1", 1, "--day", DAY).code == 0
    assert cli("events").code == cli("events", "--table", "CD1").code == 3


@ON_BOTH
def test_changes_names_each_figure_and_the_bookings_behind_it(example, cli):
    example.reverse_hand("DY1", 1, DAY, **SIGNED)  # at 213; hand 4's award is restated at 223

    def changes(*options):
        rows = cli("changes", "--since", 212, *options, "--format", "json").json
        return {
            (each["report"], each["subject"], each["figure"]): (
                each["before"],
                each["after"],
                each["positions"],
            )
            for each in rows
        }

    found = changes("--day", DAY)
    assert found["players", "P5", "won"] == ("601.00", "598.00", "223")
    assert found["players", "P5", "net"] == ("494.00", "502.00", "213 223")
    assert found["tables", "DY1", "hands"] == (4, 3, "213")
    assert found["jackpots", "DY1", "paid"] == ("261.00", "258.00", "223")
    assert {key[1] for key in found} == {"P1", "P5", "DY1"}
    assert changes("--day", "2026-03-02") == {
        ("tables", "DY1", "tray"): ("5392.00", "5417.00", "213")
    }
    assert changes("--until", 220) == {}
    assert cli("changes", "--since", 212, "--until", 6).code == 2


def test_every_change_is_put_down_to_a_booking(everything):
    for since, day in ((0, None), (100, "2026-03-02"), (212, DAY), (212, None)):
        report = everything.changes(since, day=day)
        assert report
        assert [row for row in report if not row["bookings"]] == []
    [resolved] = everything.changes(212, 214)
    assert (resolved["before"], resolved["after"]) == ("open", "resolved")
    assert resolved["entries"] == "hand/dy1/2026-03-01/3"


def test_a_player_new_to_the_period_keeps_the_balance_that_they_had(example):
    example.book([slip("2026-03-02 20:00", "buy-in", "10", "DY1", "P5")])
    [row] = (each for each in example.changes(212, day="2026-03-02") if each["figure"] == "balance")
    assert (row["before"], row["after"]) == (Decimal(294), Decimal(304))


def test_a_moment_between_a_reversal_and_its_restatement_gets_a_notice(example, cli):
    example.reverse_hand("DY1", 1, DAY, **SIGNED)  # at 213; hand 4's award is restated at 223
    noticed = [n for n in range(210, 225) if cli("balances", "jackpots", "--as-of", n).err]
    assert noticed == [222, 223]
    assert "next whole at 224" in cli("balances", "jackpots", "--as-of", 222).err
    assert example.balances("jackpots", day=DAY, as_of="now").rows[0]["paid"] == Decimal(258)
    assert cli("changes", "--since", 222).err.count("next whole at 224") == 1
    early = cli("balances", "players", "--as-of", "2020-01-01")
    assert "nothing had been recorded by 2020-01-01" in early.err


def all_reports(ledger, **scope):
    reports = [ledger.balances(of, **scope) for of in BALANCES]
    reports += [ledger.findings(**scope), ledger.entries(**scope), ledger.days(**scope)]
    return [as_json(report) for report in reports]


@ON_BOTH
def test_as_of_equals_a_ledger_that_stopped_there(target, tmp_path):
    """Files arrive out of order, with reversals and a close between them."""
    rng, floor = random.Random(7), deal_floor(7, 30, style="mixed", mistakes=0.2)
    (tmp_path / "house.toml").write_text(floor.house_toml)
    shuffled, day = rng.sample(floor.entries, len(floor.entries)), floor.days[0]
    with Ledger(target, by="Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        seen = {}
        for part in range(3):
            (tmp_path / "play.csv").write_text(floor.csv_text(shuffled[part::3]))
            ledger.import_files(tmp_path / "play.csv")
            seen[ledger.position] = all_reports(ledger)
            undone = rng.choice([entry for entry in shuffled[part::3] if entry.hand])
            ledger.reverse_hand(undone.table, undone.hand, undone.day, **SIGNED)
            ledger.close_day(day, accept_variances=True, **SIGNED)
        for position, reports in seen.items():
            assert all_reports(ledger, as_of=position) == reports
        modelled = books(floor, shuffled[::3]).players()
        first = as_json(ledger.balances("players", as_of=min(seen)))
        assert {each["player"]: each["net"] for each in first} == {
            each["player"]: each["net"] for each in modelled
        }

        leaves = leaves_in(target)
        starts = [each[0] for each in map(outsider.parts, leaves) if each[3] in outsider.HEADINGS]
        for asked in rng.sample(range(30, len(leaves)), 2):
            whole = max(start - 1 for start in starts if start - 1 <= asked)
            with Ledger(tmp_path / f"{asked}.db") as stopped:
                stopped.restore(archive_of(leaves[:whole], tmp_path / "start.gz"))
                assert all_reports(ledger, as_of=asked, day=day) == all_reports(stopped, day=day)
                assert list(ledger.events(as_of=asked)) == list(stopped.events())
