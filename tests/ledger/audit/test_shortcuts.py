"""What verify's quick ways could pass over: rows that it does not store, views and indexes."""

from tests.ledger.audit.tampering import EVENTS, damage, drop_table, drop_triggers
from tests.support import ON_BOTH, run_sql


def behind_index(target, index, statement):
    """Change a table while SQLite has forgotten one of its indexes, as a failing disk might."""
    [row] = run_sql(target, f"SELECT * FROM sqlite_master WHERE name = '{index}'")
    kind, _, table, page, definition = row
    editing = "PRAGMA writable_schema = ON"
    run_sql(target, editing, f"DELETE FROM sqlite_master WHERE name = '{index}'")
    run_sql(target, statement)
    values = f"'{kind}', '{index}', '{table}', {page}, '{definition.replace(chr(39), chr(39) * 2)}'"
    run_sql(target, editing, f"INSERT INTO sqlite_master VALUES ({values})")


@ON_BOTH
def test_any_change_to_a_table_that_is_matched_on_the_way_is_located(example, target):
    first = "position = (SELECT MIN(position) FROM postings)"
    last = "position = (SELECT MAX(position) FROM moves)"
    for statement, told in (
        ("INSERT INTO postings VALUES ('pot:X', '2026-03-01', 999, 1)", "should not be there"),
        ("INSERT INTO postings VALUES ('pot:X', '2026-03-01', 0, 1)", "should not be there"),
        (f"DELETE FROM postings WHERE {first}", "the row is missing"),
        (f"DELETE FROM moves WHERE {last}", "the row is missing"),
        ("UPDATE moves SET position = 9 WHERE position = 15", "read model moves differs"),
        ("UPDATE postings SET cents = -cents WHERE position = 15", "and should be"),
        ("UPDATE file_lines SET line = line + 900 WHERE position = 15", "file_lines differs"),
    ):
        run_sql(target, statement)
        assert told in damage(example), statement
        example.rebuild()
    assert example.verify().every_figure_checked


@ON_BOTH
def test_such_a_table_that_cannot_be_read_is_named(example, target):
    run_sql(target, "ALTER TABLE moves RENAME COLUMN cents TO dimes")
    assert "the read model moves cannot be read" in damage(example)
    drop_table(target, "moves")
    assert "the read model moves is gone" in damage(example)


def test_a_view_in_other_words_is_held_to_its_rows(example, target):
    [(words,)] = run_sql(target, "SELECT sql FROM sqlite_master WHERE name = 'entries'")
    run_sql(target, "DROP VIEW entries", f"{words} AND 1 = 1")
    assert example.verify().every_figure_checked
    run_sql(target, "DROP VIEW entries", f"{words} AND kind <> 'fill'")
    assert "the view entries differs" in damage(example)


def test_a_false_figure_that_only_an_index_holds_is_found(example, target, cli):
    example.close()
    statement = "report", "statement", "--table", "DY1", "--day", "2026-03-02"
    sound = cli(*statement).out
    change = "UPDATE account_totals SET cents = cents + {} WHERE account = 'tray:DY1'".format
    run_sql(target, change(100))
    behind_index(target, "account_totals_by_account_grain_span_cents", change(-100))
    assert cli(*statement).out != sound
    ran = cli("verify")
    assert ran.code == 3
    assert "an index of account_totals does not agree" in ran.err
    assert "pitledger rebuild" in ran.err
    assert (cli("rebuild").code, cli("verify").code) == (0, 0)
    assert cli(*statement).out == sound


def test_a_booking_that_the_logs_index_hides_is_found(example, target):
    example.close()
    drop_triggers(target)
    rename = f"UPDATE {EVENTS} SET originator_id = '{{}}' WHERE notification_id = 15".format
    run_sql(target, rename("hand/cd1/2026-03-01/99"))
    behind_index(target, f"{EVENTS}_headings", rename("hand/cd1/2026-03-01/1"))
    told = damage(example)
    assert f"an index of {EVENTS} does not agree" in told
    assert "restore" in told
