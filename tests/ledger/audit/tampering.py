"""What an administrator could do to a ledger, with no help from the product."""

import gzip
from hashlib import sha256

import pytest

from ledger import Damaged
from tests.ledger.audit import outsider
from tests.support import rows_of_each, run_sql

EVENTS = "pitledger_events"


def damage(ledger, **options):
    """What verify says of a ledger that it must find damaged."""
    with pytest.raises(Damaged) as caught:
        ledger.verify(**options)
    return str(caught.value)


def is_postgres(target):
    return target.startswith("postgresql://")


def drop_triggers(target):
    if is_postgres(target):
        run_sql(target, "DROP FUNCTION refuse_change CASCADE")
    else:
        names = run_sql(target, "SELECT name FROM sqlite_master WHERE type = 'trigger'")
        rows_of_each(target, [f"DROP TRIGGER {name}" for (name,) in names])


def drop_table(target, table):
    run_sql(target, f"DROP TABLE {table}" + " CASCADE" * is_postgres(target))


def blob(target, content):
    return f"'\\x{content.hex()}'::bytea" if is_postgres(target) else f"x'{content.hex()}'"


def leaves_in(target):
    return outsider.leaves_of_rows(run_sql(target, outsider.SELECT_EVENTS))


def edited(leaves, position, old, new):
    assert old in leaves[position - 1]
    return [*leaves[: position - 1], leaves[position - 1].replace(old, new), *leaves[position:]]


def edit_state(target, position, old, new, *, rehash=False):
    leaf = edited(leaves_in(target), position, old, new)[position - 1]
    changes = "state = " + blob(target, leaf.split(b"\t")[4])
    if rehash:
        changes += ", leaf_hash = " + blob(target, outsider.root([leaf]))
    run_sql(target, f"UPDATE {EVENTS} SET {changes} WHERE notification_id = {position}")


def rewrite(target, leaves):
    """Put another log in place, with every hash worked out again."""
    rows = []
    for leaf in leaves:
        position, entry, version, topic, state = leaf.split(b"\t")
        names = f"{int(position)}, '{entry.decode()}', {int(version)}, '{topic.decode()}'"
        digest = sha256(b"\0" + leaf).digest()
        rows.append(f"({names}, {blob(target, state)}, {blob(target, digest)})")
    size = len(leaves)

    def node(height, number):
        return outsider.root(leaves[number << height : (number + 1) << height])

    nodes = [
        f"({height}, {number}, {blob(target, node(height, number))})"
        for height in range(6, size.bit_length())
        for number in range(size >> height)
    ]
    heights = [height for height in reversed(range(size.bit_length())) if size >> height & 1]
    frontier = b"".join(node(height, (size >> height) - 1) for height in heights)
    run_sql(
        target,
        f"DELETE FROM {EVENTS}",
        f"INSERT INTO {EVENTS} VALUES {', '.join(rows)}",
        "DELETE FROM tree_nodes",
        f"INSERT INTO tree_nodes VALUES {', '.join(nodes)}",
        f"UPDATE log_head SET position = {size}, frontier = {blob(target, frontier)}",
    )


def archive_of(leaves, path):
    trailer = f"end {len(leaves)} {outsider.root(leaves).hex()}\n".encode()
    path.write_bytes(gzip.compress(b"\n".join([b"pitledger-archive 1", *leaves, trailer])))
    return path
