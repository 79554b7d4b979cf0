"""The read models. To add one, write its module and list it here."""

from typing import Any
from zlib import crc32

from domain.registry import Registry
from projections.models import (
    acceptances,
    authors,
    days,
    file_lines,
    findings,
    funds,
    house,
    jackpots,
    late_entries,
    markers,
    moves,
    patrons,
    register,
    requests,
    serials,
    signers,
    totals,
)
from projections.store.read_model import StoredTable

READ_MODELS = Registry(
    register.MODEL,
    file_lines.MODEL,
    house.MODEL,
    funds.MODEL,
    findings.MODEL,
    jackpots.MODEL,
    days.MODEL,
    moves.MODEL,
    signers.MODEL,
    serials.MODEL,
    acceptances.MODEL,
    late_entries.MODEL,
    totals.MODEL,
    markers.MODEL,
    requests.MODEL,
    authors.MODEL,
    patrons.MODEL,
)


@READ_MODELS.derived
def stored_tables() -> list[StoredTable[Any]]:
    return [table for model in READ_MODELS.values() for table in model.tables]


def definitions() -> str:
    """The script that creates them all, with one row that says how far into the log they reach."""
    reach = "CREATE TABLE projected (layout BIGINT PRIMARY KEY, position BIGINT NOT NULL);"
    return "\n".join(
        [reach, *(part for table in stored_tables() for part in table.definition()), ""]
    )


@READ_MODELS.derived
def layout() -> int:
    """A number that changes with any read model's version or tables."""
    versions = [(model.name, model.version) for model in READ_MODELS.values()]
    return crc32(f"{versions}{definitions()}".encode())
