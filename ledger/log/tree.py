"""The tree as the database stores it. It trusts the stored hashes; verify is what checks them."""

from functools import cache

from domain.problems import Damaged, Problem
from ledger.log.merkle import HASH_BYTES, STORED_HEIGHT, Frontier, Nodes, node_hash, root_at
from projections.store.database import Database

_LEAVES = (
    "SELECT notification_id, leaf_hash FROM pitledger_events"
    " WHERE notification_id > ? AND notification_id <= ?"
)


def stored_nodes(db: Database) -> Nodes:
    """A reader of the tree's nodes, for one transaction. It caches, since proofs share nodes."""

    @cache
    def leaves(block: int) -> dict[int, bytes]:
        return dict(db.rows(_LEAVES, block << STORED_HEIGHT, (block + 1) << STORED_HEIGHT))

    @cache
    def node(height: int, index: int) -> bytes:
        if 0 < height < STORED_HEIGHT:
            return node_hash(node(height - 1, 2 * index), node(height - 1, 2 * index + 1))
        if height:
            statement = "SELECT hash FROM tree_nodes WHERE height = ? AND number = ?"
            found = db.value(statement, height, index)
        else:
            found = leaves(index >> STORED_HEIGHT).get(index + 1)
        if not isinstance(found, bytes) or len(found) != HASH_BYTES:
            cause = f"the log is damaged at {span_of(height, index)}: the stored hash is missing"
            raise Damaged(Problem(cause, "Run verify to find the first damage."))
        return found

    return node


def stored_root(db: Database, size: int) -> bytes:
    """The root that the log had at this position."""
    return root_at(size, stored_nodes(db))


def stored_frontier(db: Database, size: int) -> Frontier:
    nodes = stored_nodes(db)
    return Frontier(size, b"".join(nodes(*peak) for peak in peaks_of(size)))


def peaks_of(size: int) -> list[tuple[int, int]]:
    """The height and index of each perfect subtree of a tree, tallest first."""
    heights = (height for height in reversed(range(size.bit_length())) if size >> height & 1)
    return [(height, (size >> height) - 1) for height in heights]


def span_of(height: int, index: int) -> str:
    """The positions under a node, in words."""
    return positions((index << height) + 1, (index + 1) << height)


def positions(first: int, last: int) -> str:
    return f"position {first}" if first == last else f"positions {first} to {last}"


def origin_of(db: Database) -> str:
    """The log's name in its checkpoints. It follows from the first event, so a move keeps it."""
    return f"pitledger/{stored_root(db, 1).hex()[:32]}"
