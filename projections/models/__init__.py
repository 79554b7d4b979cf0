"""The read models. To add one, write its module and list it here."""

from projections.models import (
    acceptances,
    authors,
    bank,
    days,
    file_lines,
    findings,
    funds,
    house,
    jackpots,
    late_entries,
    left_out,
    markers,
    moves,
    patrons,
    patterns,
    register,
    requests,
    serials,
    signers,
    totals,
)
from projections.store.read_models import ReadModels

READ_MODELS = ReadModels(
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
    left_out.MODEL,
    totals.MODEL,
    markers.MODEL,
    requests.MODEL,
    authors.MODEL,
    patrons.MODEL,
    patterns.MODEL,
    bank.MODEL,
)


stored_tables = READ_MODELS.tables
definitions = READ_MODELS.definitions
layout = READ_MODELS.layout
