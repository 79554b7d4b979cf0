"""Reports read some figures from an index alone, so SQLite's indexes are held to their tables."""

from domain.problems import Problem
from ledger.audit.read_models import REBUILD
from ledger.log.databases.connection import RESTORE, Connection
from ledger.log.log import EVENTS_TABLE
from ledger.log.searches import index_faults
from projections.models import stored_tables


def index_problems(db: Connection, *, with_read_models: bool) -> list[Problem]:
    remedies = dict.fromkeys((EVENTS_TABLE, "tree_nodes"), RESTORE)
    if with_read_models:
        remedies |= {table.stored_as: REBUILD for table in stored_tables()}
    return [
        Problem(f"an index of {table} does not agree with its rows ({fault})", remedies[table])
        for table, fault in index_faults(db, remedies)
    ]
