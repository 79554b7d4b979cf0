"""Creating a ledger's tables, and bringing those of an earlier release up to date."""

from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar, Protocol

import sql
from projections.models import definitions, layout, stored_tables
from projections.models.totals import PLAYER_BALANCE
from projections.store.database import Database

FORMAT_VERSION = 3
_SCRIPTS = Path(sql.__file__).parent
_AUDIT_VIEWS = ("audit_events", "audit_postings", "audit_balances", "audit_bookings")


class Scriptable(Database, Protocol):
    dialect: ClassVar[str]

    def run_script(self, script: str) -> None: ...

    def table_names(self) -> set[str]: ...

    def view_names(self) -> set[str]: ...


def scripts(pattern: str, dialect: str) -> list[Path]:
    found = sorted(_SCRIPTS.glob(f"{pattern}.sql"))
    return [script for script in found if script.suffixes[:-1] in ([], [f".{dialect}"])]


def migrate(db: Scriptable, stored_version: int) -> None:
    """Run each later format's scripts, and lay the read models out afresh. They are left empty."""
    for version in range(stored_version + 1, FORMAT_VERSION + 1):
        _run(db, scripts(f"format_{version}/*", db.dialect))
    stand_ins = _detach_audit_views(db)
    _drop_read_models(db)
    db.run_script(definitions())
    db.execute("INSERT INTO projected VALUES (?, 0)", layout())
    _run(db, scripts("views.*", db.dialect))
    for table in stand_ins:
        db.execute(f"DROP TABLE {table}")
    _run(db, scripts("grants.*", db.dialect))


def may_migrate(db: Scriptable) -> bool:
    """On PostgreSQL, only the tables' owner may change them."""
    owns = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'log_head'::regclass"
    return db.dialect != "postgresql" or bool(db.value(owns))


def projected(db: Database) -> list[tuple[int, int]]:
    """The stored read models' layout, and the position that they reach: one row, unless damaged."""
    return db.rows("SELECT layout, position FROM projected")


def stored_layout(db: Database) -> int | None:
    return next((stored for stored, _ in projected(db)), None)


def is_current(db: Database, stored_version: int) -> bool:
    """Whether the stored read models are laid out as this release lays them out."""
    return stored_version == FORMAT_VERSION and stored_layout(db) == layout()


def missing_read_models(db: Scriptable) -> list[str]:
    return sorted(_read_model_names() - db.table_names() - db.view_names())


def _read_model_names() -> set[str]:
    return {"projected"}.union(*((table.name, table.stored_as) for table in stored_tables()))


def _run(db: Scriptable, paths: Iterable[Path]) -> None:
    for path in paths:
        db.run_script(path.read_text(encoding="utf-8").replace("{player_balance}", PLAYER_BALANCE))


def _detach_audit_views(db: Scriptable) -> list[str]:
    """Dropping a view on PostgreSQL would lose its grants, and auditors' own views on it."""
    stand_ins = []
    for view in db.view_names().intersection(_AUDIT_VIEWS):
        if db.dialect == "sqlite":
            db.execute(f"DROP VIEW {view}")
        else:
            stand_ins.append(f"{view}_stand_in")
            db.execute(f"CREATE TABLE {view}_stand_in (LIKE {view})")
            db.execute(f"CREATE OR REPLACE VIEW {view} AS SELECT * FROM {view}_stand_in")
    return stand_ins


def _drop_read_models(db: Scriptable) -> None:
    for kind, present in (("VIEW", db.view_names()), ("TABLE", db.table_names())):
        for name in sorted(_read_model_names() & present):
            db.execute(f"DROP {kind} {name}")
