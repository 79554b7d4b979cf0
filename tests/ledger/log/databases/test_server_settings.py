"""Nothing that a pooler, another client or an administrator has set may change the books."""

from contextlib import suppress

import psycopg
import pytest

from ledger import Ledger, Refused, Unavailable
from tests.ledger.log.processes import (
    HOUSE,
    PLAY,
    assert_holds_the_example,
    hands_booked,
    wait_until,
)
from tests.support import SIGNED, run_cli, run_sql, slip

AWKWARD_NAME = "Zoë \\x41 O'Hara 赌"
ODD_SETTINGS = {
    "standard_conforming_strings": "off",
    "backslash_quote": "off",
    "bytea_output": "escape",
    "client_encoding": "LATIN1",
    "DateStyle": "German",
    "TimeZone": "'Asia/Kathmandu'",
    "extra_float_digits": "-15",
    "transform_null_equals": "on",
    "array_nulls": "off",
    "quote_all_identifiers": "on",
    "default_transaction_isolation": "serializable",
    "default_transaction_deferrable": "on",
    "enable_indexscan": "off",  # so that rows come in another order wherever they may
    "enable_sort": "off",
}


def set_up(target, schema=None):
    with Ledger(target, schema=schema, by="Ana") as ledger:
        ledger.setup(HOUSE)


def buy_in(number, player="P1"):
    return [slip("2026-03-02 20:00", "buy-in", 10, "CD1", player, f"ref-{number}")]


def test_two_casinos_behind_a_transaction_pooler_keep_their_own_books(cluster):
    direct = cluster.new_database()
    with cluster.pooled(direct) as pooled:
        for schema in ("reno", "tahoe"):
            set_up(pooled, schema)
        with Ledger(pooled, schema="reno") as reno, Ledger(pooled, schema="tahoe") as tahoe:
            for number in range(8):  # the driver would prepare a statement at its sixth use
                reno.book(buy_in(number, "Rene"))
                tahoe.book(buy_in(number, "Tara"))
            assert reno.rebuild() == reno.verify().position
        assert run_sql(pooled, "SELECT name FROM pg_prepared_statements") == []
        left_set = run_sql(pooled, "SELECT name FROM pg_settings WHERE source = 'session'")
        assert left_set == [("application_name",)]  # by the pooler itself
    for schema, player in (("reno", "Rene"), ("tahoe", "Tara")):
        balances = f"SELECT account, cents FROM {schema}.audit_balances WHERE account LIKE 'pl%'"
        assert run_sql(direct, balances) == [(f"player:{player}", 8000)]


@pytest.mark.parametrize("schema", [None, "reno"])
def test_what_another_client_left_in_a_pooled_session_has_no_effect(cluster, schema):
    direct = cluster.new_database()
    for name in (schema, "tahoe"):
        set_up(direct, name)
    with cluster.pooled(direct) as pooled, Ledger(pooled, schema=schema) as ledger:
        assert hands_booked(ledger) == 0
        if schema:
            run_sql(pooled, "CREATE TEMPORARY TABLE log_head AS TABLE tahoe.log_head")
        run_sql(pooled, "SET search_path = tahoe; SET ROLE pg_monitor; SET bytea_output = escape")
        ledger.import_files(PLAY)
    assert_holds_the_example(direct, schema)
    with Ledger(direct, schema="tahoe") as other:
        assert hands_booked(other) == 0


def test_odd_server_settings_change_nothing_that_is_stored_or_read(cluster):
    target = cluster.new_database()
    name = target.rpartition("/")[2]
    for setting, value in ODD_SETTINGS.items():
        cluster.execute(f"ALTER DATABASE {name} SET {setting} = {value}")
    with Ledger(target, schema="a\\b'c", by=AWKWARD_NAME) as ledger:
        ledger.setup(HOUSE)
        ledger.import_files(PLAY)
        assert_holds_the_example(target, "a\\b'c")
        ledger.reverse("buy-in/b1", **SIGNED)
        root, events = ledger.verify().root, list(ledger.events())
    cluster.execute(f"ALTER DATABASE {name} RESET ALL")
    with Ledger(target, schema="a\\b'c") as ledger:
        assert (ledger.verify().root, list(ledger.events())) == (root, events)
    assert AWKWARD_NAME in events[-1].values()


def test_a_row_policy_is_refused_rather_than_left_to_hide_rows(cluster):
    target = cluster.new_database()
    set_up(target)
    cluster.execute("CREATE ROLE blinkered LOGIN IN ROLE pg_read_all_data")
    run_sql(target, "ALTER TABLE casino ENABLE ROW LEVEL SECURITY")
    with (
        Ledger(target.replace("//postgres@", "//blinkered@")) as ledger,
        pytest.raises(Refused, match="row-level security"),
    ):
        ledger.findings()


@pytest.mark.parametrize("code", ["raise_exception", "check_violation", "feature_not_supported"])
def test_an_administrators_trigger_is_not_called_damage(cluster, code):
    target = cluster.new_database()
    set_up(target)
    run_sql(
        target,
        "CREATE FUNCTION frozen() RETURNS trigger LANGUAGE plpgsql AS"
        f" $$ BEGIN RAISE {code} USING MESSAGE = 'frozen for the audit'; END $$;"
        " CREATE TRIGGER frozen BEFORE UPDATE ON log_head EXECUTE FUNCTION frozen()",
    )
    ran = run_cli("--db", target, "import", PLAY)
    assert (ran.code, "frozen for the audit" in ran.err, "backup" in ran.err) == (4, True, False)


def test_a_failure_that_the_caller_swallows_is_never_acknowledged(cluster):
    target = cluster.new_database()
    set_up(target)
    with (
        Ledger(target) as ledger,
        pytest.raises(Unavailable),
        ledger._session.db.writing(),
        suppress(psycopg.DataError),
    ):
        ledger._session.db.execute("SELECT 1 / 0")


def test_a_warehouse_can_subscribe_to_every_table(cluster):
    source, warehouse = cluster.new_database(), cluster.new_database()
    run_sql(source, "CREATE PUBLICATION books FOR ALL TABLES")
    for target in (source, warehouse):
        set_up(target)
    tables = [name for (name,) in run_sql(source, "SELECT tablename FROM pg_publication_tables")]
    without_identity = (
        "SELECT relname FROM pg_class WHERE relkind = 'r' AND relreplident <> 'f'"
        " AND relnamespace = 'public'::regnamespace"
        " AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = pg_class.oid AND indisprimary)"
    )
    assert run_sql(source, without_identity) == []
    run_sql(warehouse, f"SET session_replication_role = replica; TRUNCATE {', '.join(tables)}")
    # Within one server, a subscription that made its own slot would wait for itself.
    run_sql(source, "SELECT pg_create_logical_replication_slot('books', 'pgoutput')")
    run_sql(
        warehouse,
        f"CREATE SUBSCRIPTION books CONNECTION '{source}' PUBLICATION books"
        " WITH (create_slot = false)",
    )
    try:
        wait_until(
            lambda: (
                not run_sql(warehouse, "SELECT 1 FROM pg_subscription_rel WHERE srsubstate <> 'r'")
            )
        )
        with Ledger(source, by="Ana") as ledger:
            ledger.import_files(PLAY)
            ledger.rebuild()
            ledger.reverse("buy-in/b1", **SIGNED)
            due = ledger.verify()
        with Ledger(warehouse) as copy:
            wait_until(lambda: copy.position == due.position)
            assert copy.verify().root == due.root
    finally:
        run_sql(warehouse, "DROP SUBSCRIPTION books")
