"""verify finds each kind of damage, and says where. In the example, 15 to 38 are CD1's hand 1."""

import sqlite3
from itertools import compress
from pathlib import Path

import psycopg
import pytest

from ledger import Ledger, Refused
from projections.models import stored_tables
from tests.ledger.audit import outsider
from tests.ledger.audit.history import later_steps
from tests.ledger.audit.tampering import (
    EVENTS,
    damage,
    drop_table,
    drop_triggers,
    edit_state,
    edited,
    is_postgres,
    leaves_in,
    rewrite,
)
from tests.model.floor import deal_floor
from tests.support import EXAMPLE, ON_BOTH, SIGNED, rows_of_each, run_sql

HAND = "(entry hand/cd1/2026-03-01/1)"
AT_15 = "WHERE notification_id = 15"
AT_16 = "WHERE notification_id = 16"
STORED_AS = {table.name: table.stored_as for table in stored_tables()}


@pytest.fixture
def unguarded(example, target):
    drop_triggers(target)
    return example


def copy_of(position, changes):
    return (
        f"INSERT INTO {EVENTS} SELECT {changes}, topic, state, leaf_hash FROM {EVENTS} {position}"
    )


@ON_BOTH
def test_a_sound_ledger_passes_with_the_root_of_a_naive_tree(everything, target, cli):
    ran = cli("verify", "--rerule", "--format", "json")
    leaves = leaves_in(target)
    assert (ran.code, ran.err) == (0, "")
    assert ran.json["root"] == outsider.root(leaves).hex()
    assert (ran.json["verified"], ran.json["position"]) == (True, len(leaves))
    assert (ran.json["hands_reruled"], ran.json["differences"]) == (13, [])


@ON_BOTH
def test_each_tampered_row_exits_3_and_is_located(unguarded, target, cli):
    sound = leaves_in(target)
    move = f"UPDATE {EVENTS} SET notification_id = {{}} WHERE notification_id = {{}}".format
    cases = [
        (f"position 16 {HAND}", f"UPDATE {EVENTS} SET topic = 'BetPlaced/1' {AT_16}"),
        (f"position 16 {HAND}", f"UPDATE {EVENTS} SET originator_version = 99 {AT_16}"),
        (f"position 16 {HAND}", f"UPDATE {EVENTS} SET leaf_hash = state {AT_16}"),
        ("position 16 (entry tip/1)", f"UPDATE {EVENTS} SET originator_id = 'tip/1' {AT_16}"),
        (f"position 16 {HAND}: the event is missing", f"DELETE FROM {EVENTS} {AT_16}"),
        (f"position 16 {HAND}", move(999, 16), move(16, 18), move(18, 999)),
        ("position 213 (entry tip/1)", copy_of(AT_16, "213, 'tip/1', 1")),
        ("position 0 (entry tip/1)", copy_of(AT_16, "0, 'tip/1', 1")),
        ("position 211: it should end at 212", f"DELETE FROM {EVENTS} WHERE notification_id > 210"),
        ("positions 65 to 128", "DELETE FROM tree_nodes WHERE height = 6 AND number = 1"),
        (
            "tree_nodes has 8 rows",
            "INSERT INTO tree_nodes SELECT height, number + 9, hash FROM tree_nodes",
        ),
        ("position 211 (entry count/dy1/2026-03-02)", "UPDATE log_head SET position = 210"),
        ("position 212", "UPDATE log_head SET recorded_at = 'never'"),
    ]
    for where, *statements in cases:
        run_sql(target, *statements)
        ran = cli("verify")
        assert (ran.code, ran.out) == (3, ""), statements
        assert where in ran.err
        rewrite(target, sound)


@ON_BOTH
def test_a_changed_byte_is_located(unguarded, target, cli):
    sound = leaves_in(target)
    for position, rehash, where in (
        (16, False, f"position 16 {HAND}"),
        (16, True, "positions 1 to 64 (entries casino to hand/cd1/2026-03-01/2)"),
        (196, True, "positions 193 to 208"),
    ):
        edit_state(target, position, b'"player":"P', b'"player":"Q', rehash=rehash)
        ran = cli("verify", "--format", "json")
        assert (ran.code, ran.json["verified"]) == (3, False)
        assert where in ran.json["problems"][0]["cause"]
        rewrite(target, sound)


def test_a_value_of_any_type_is_located(unguarded, target):
    sound = leaves_in(target)
    for column in ("originator_id", "originator_version", "topic", "state", "leaf_hash"):
        for value in ("1.5", "''", "x'ff'", "CAST(x'ff' AS TEXT)", "-1"):
            run_sql(target, f"UPDATE {EVENTS} SET {column} = {value} {AT_16}")
            assert "damaged at position 16" in damage(unguarded), (column, value)
            rewrite(target, sound)


@pytest.mark.parametrize(
    ("position", "old", "new", "told"),
    [
        (16, b":500", b":501", f"15 {HAND}: the booking leaves 0.01 in pot:CD1"),
        (16, b":500", b':"5"', f"16 {HAND}: the event cannot be read as AntePlaced/1"),
        (16, b"AntePlaced/1", b"os.system/1", f"16 {HAND}: the event cannot be read"),
        (16, b"/1\t2\t", b"/1\t99\t", f"16 {HAND}: the event is out of place"),
        (15, b'"size":24', b'"size":25', f"15 {HAND}: the booking that starts here is not whole"),
        (211, b'"size":2', b'"size":3', "211: the booking that starts here is not whole"),
        (15, b'"recorded_at":"2', b'"recorded_at":"1', f"15 {HAND}: it was recorded at 1"),
        (8, b":20000", b":" + b"9" * 30, "the events cannot be replayed"),
        (86, b"HandVoided", b"HandEnded", "read model entries differs"),
    ],
)
def test_a_rehashed_log_must_still_make_sense(unguarded, target, position, old, new, told):
    rewrite(target, edited(leaves_in(target), position, old, new))
    assert told in damage(unguarded)


def test_a_stream_cannot_skip_versions(unguarded, target):
    leaves = edited(leaves_in(target), 211, b"\t1\t", b"\t3\t")
    rewrite(target, edited(leaves, 212, b"\t2\t", b"\t4\t"))
    assert "version 3 of its stream, and 1 is due" in damage(unguarded)


@ON_BOTH
def test_every_edited_read_model_is_found_and_rebuild_mends_it(everything, target):
    tables = {"projected": "projected"} | STORED_AS
    filled = [*compress(tables, rows_of_each(target, [f"SELECT * FROM {name}" for name in tables]))]
    assert len(filled) >= 18
    run_sql(target, *(f"DELETE FROM {tables[name]}" for name in filled))
    told = damage(everything)
    assert [table for table in filled if f"read model {table} differs" not in told] == []
    everything.rebuild()
    for statement, where in (
        ("INSERT INTO postings VALUES ('pot:X', '2026-03-01', 16, 1)", "16, account pot:X"),
        (
            "UPDATE player_totals SET won = 1 WHERE player = 'P1'",
            "player P1: won is 1 and should be 25200",
        ),
        (
            "UPDATE bookings SET recorded_by = 'Bo' WHERE position = 15",
            "position 15, entry hand/cd1/2026-03-01/1: recorded_by is 'Bo' and should be 'Ana'",
        ),
    ):
        run_sql(target, statement)
        told = damage(everything)
        assert where in told
        assert "rebuild()" in told
        everything.rebuild()
    assert everything.verify().notices == ()


@ON_BOTH
def test_dropped_tables_are_damage(example, target, cli):
    drop_table(target, "findings_versions")
    assert "the read model findings_versions is gone" in damage(example)
    example.rebuild()
    run_sql(target, "ALTER TABLE counts_versions RENAME COLUMN cents TO dimes")
    assert "the read model counts cannot be read" in damage(example)
    for table in ("tree_nodes", "log_head"):
        drop_table(target, table)
        assert cli("verify").code == 3, table


def test_only_a_checkpoint_exposes_a_full_rewrite(ledger, target, keys, cli):
    ledger.checkpoint(keys[0], "early")
    ledger.import_files([EXAMPLE / "play.csv", EXAMPLE / "counts.csv"])
    ledger.checkpoint(keys[0], "late")
    both = ("verify", "--checkpoint", "late", "--checkpoint", "early", "--key", keys[1])
    assert cli(*both, "--format", "json").json["checkpoints"] == [6, 212]
    drop_triggers(target)
    sound = leaves_in(target)
    for leaves, where in (
        (edited(sound, 8, b":20000", b":10000"), "positions 7 to 212"),
        (sound[:210], "position 211: it ends at 210, and late was signed at 212"),
        (edited(sound, 1, b"Ana", b"Eve"), "another ledger, or was rewritten from its first"),
    ):
        rewrite(target, leaves)
        ledger.rebuild()
        assert cli("verify").code == 0
        ran = cli(*both)
        assert ran.code == 3
        assert where in ran.err


def test_a_checkpoint_needs_its_own_public_key(example, keys, cli):
    assert cli("checkpoint", "--key", keys[0], "--output", "signed").code == 0
    assert cli("keygen", "other").code == 0
    Path("forged").write_text(Path("signed").read_text().replace("\n212\n", "\n210\n"))
    for code, *options in (
        (3, "--checkpoint", "signed", "--key", "other.pub"),
        (3, "--checkpoint", "forged", "--key", keys[1]),
        (2, "--checkpoint", "signed", "--key", keys[0]),
        (2, "--checkpoint", "absent", "--key", keys[1]),
        (2, "--checkpoint", "signed"),
        (2, "--key", keys[1]),
    ):
        assert cli("verify", *options).code == code, options
    assert cli("checkpoint", "--key", keys[0], "--output", keys[0]).code == 2


def test_a_damaged_log_is_neither_signed_nor_archived(unguarded, target, keys, cli):
    edit_state(target, 16, b":500", b":900")
    assert cli("checkpoint", "--key", keys[0], "--output", "out").code == 3
    assert cli("archive", "out").code == 3
    assert not Path("out").exists()


def test_rerule_lists_money_and_findings_but_not_wording(unguarded, target, cli):
    leaves = edited(leaves_in(target), 37, b"The Fury is", b"The Fury slays")
    leaves = edited(leaves, 38, b'"P1"', b'"P2"')
    rewrite(target, edited(leaves, 6, b'"other":0', b'"other":1'))
    unguarded.rebuild()
    assert cli("verify").code == 0
    ran = cli("verify", "--rerule", "--format", "json")
    assert ran.code == 1
    assert [tuple(row.values()) for row in ran.json["differences"]] == [
        (15, "hand/cd1/2026-03-01/1", "player:P1", "-25.50", "34.50"),
        (15, "hand/cd1/2026-03-01/1", "player:P2", "34.50", "-25.50"),
        (132, "hand/dy1/2026-03-01/3", "wrong-payout of P1 (30.00 for 20.00)", "raised", None),
    ]


def test_a_random_floor_booked_out_of_order_verifies_whole_and_bit_by_bit(target, tmp_path):
    floor = deal_floor(4, 90, style="mixed", mistakes=0.2)
    (tmp_path / "house.toml").write_text(floor.house_toml)
    with Ledger(target, by="Ana") as ledger:
        ledger.setup(tmp_path / "house.toml")
        last = ledger.verify()
        for part in (2, 0, 1):
            (tmp_path / "play.csv").write_text(floor.csv_text(floor.entries[part::3]))
            ledger.import_files(tmp_path / "play.csv")
            last = ledger.verify(since=(last.position, last.root))
        whole = ledger.verify(rerule=True)
    assert (whole.root, whole.hands_reruled, len(whole.differences)) == (last.root, 90, 0)


@ON_BOTH
def test_since_checks_what_each_kind_of_booking_adds(example, target, tmp_path):
    last = example.verify()
    for step in [*later_steps(example, tmp_path), lambda: None]:
        added = -last.position
        step()
        last = example.verify(since=(last.position, last.root))
        assert last.events == added + example.position
    assert last.root == outsider.root(leaves_in(target)).hex()


def test_since_finds_new_damage_and_leaves_other_days_unread(unguarded, target):
    before = unguarded.verify()
    since = {"since": (before.position, before.root)}
    unguarded.reverse_hand("DY1", 2, "2026-03-02", **SIGNED)
    sound = leaves_in(target)
    for table, change in (
        ("player_totals", "won = 1 WHERE span = '2026-03-02'"),
        ("player_totals", "won = 1 WHERE span = '2026-03' AND player = 'P4'"),
        ("player_totals", "won = 1 WHERE span = '2026' AND player = 'P4'"),
        ("postings", "cents = 1 WHERE position = 213"),
        ("entries", "status = 'live'"),
    ):
        run_sql(target, f"UPDATE {STORED_AS[table]} SET {change}")
        assert f"read model {table} differs" in damage(unguarded, **since)
        unguarded.rebuild()
    edit_state(target, 16, b":500", b":900")
    assert unguarded.verify(**since).position == len(sound)
    edit_state(target, 214, b":100", b":900")
    assert "position 16" in damage(unguarded, **since)  # for it then reads them all
    edit_state(target, 16, b":900", b":500")
    assert "position 214" in damage(unguarded, **since)
    rewrite(target, edited(sound, 8, b":20000", b":10000"))
    assert "no longer has the root" in damage(unguarded, **since)
    assert "had reached 999" in damage(unguarded, since=(999, before.root))


@ON_BOTH
def test_the_database_refuses_edits_and_verify_notes_when_it_would_not(example, target, cli):
    statements = [
        *(f"DELETE FROM {table}" for table in (EVENTS, "tree_nodes")),
        f"UPDATE {EVENTS} SET topic = 'x' {AT_16}",
        "UPDATE tree_nodes SET number = number + 9",
    ]
    if is_postgres(target):
        statements += [f"TRUNCATE {EVENTS}", "TRUNCATE tree_nodes"]
    else:
        same_place = ("16, 'tip/1', 1", "999, originator_id, originator_version")
        statements += [
            copy_of(AT_15, each).replace("INSERT", "INSERT OR REPLACE") for each in same_place
        ]
    for statement in statements:
        with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
            run_sql(target, statement)
    assert cli("verify").err == ""
    drop_triggers(target)
    ran = cli("verify")
    assert ran.code == 0
    assert "no longer refuses edits" in ran.err


@ON_BOTH
def test_a_newer_format_is_refused(example, target):
    run_sql(target, "UPDATE log_head SET format_version = 4")
    for call in (example.verify, example.rebuild, example.events, example.findings):
        with pytest.raises(Refused, match=r"format 4, newer.*Upgrade"):
            call()


@ON_BOTH
def test_verify_only_reads(example, target):
    example.close()
    if is_postgres(target):
        mark = "&" if "?" in target else "?"
        with Ledger(f"{target}{mark}options=-cdefault_transaction_read_only%3Don") as reader:
            assert reader.verify(rerule=True).position == 212
    else:
        before = Path(target).read_bytes()
        Path(target).chmod(0o400)
        assert example.verify(rerule=True).position == 212
        example.close()
        assert Path(target).read_bytes() == before


def test_rebuild_keeps_an_altered_event_out_of_the_balances(example, target, cli):
    before = cli("balances", "players").out
    drop_triggers(target)
    run_sql(target, "UPDATE pitledger_events SET topic = 'TipGiven/1' WHERE notification_id = 8")
    rebuilt = cli("rebuild")
    assert (rebuilt.code, "position 8" in rebuilt.err) == (3, True)
    assert cli("balances", "players").out == before


def test_it_does_not_vouch_for_figures_that_another_release_stored(example, target, cli):
    assert ", and every stored figure" in cli("verify").out
    run_sql(target, "UPDATE projected SET layout = 1")
    assert not example.verify().every_figure_checked
    assert ", but not every stored figure" in cli("verify").out
