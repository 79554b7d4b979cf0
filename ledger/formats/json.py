"""JSON in pure ASCII, so that no terminal acts on it and every encoding can carry it."""

import dataclasses
import json
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from pathlib import PurePath

from ledger.formats.command_line import as_typed
from projections.report import Report


def rows_json(report: Report) -> str:
    names = [column.name for column in report.columns]
    return "".join(json_array({name: row[name] for name in names} for row in report))


def json_lines(rows: Iterable[object]) -> Iterator[str]:
    encode = json.JSONEncoder(default=_simplified, check_circular=False).encode
    return (encode(row) + "\n" for row in rows)


def json_array(rows: Iterable[object]) -> Iterator[str]:
    """An array of flat objects, one a line."""
    lead = "[\n  "
    for line in json_lines(rows):
        yield lead + line[:-1]
        lead = ",\n  "
    yield "[]\n" if lead.startswith("[") else "\n]\n"


def json_text(value: object) -> str:
    """Any summary on one line, with no line end. Decimals, paths and times become strings."""
    return json.dumps(_worded(value))


def _worded(value: object) -> object:
    """As plain JSON values, with every next step worded as a command."""
    if isinstance(value, str):
        return as_typed(value)
    if isinstance(value, dict):
        return {name: _worded(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_worded(item) for item in value]
    if value is None or isinstance(value, int | float):
        return value
    return _worded(_simplified(value))


def _simplified(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value:zf}"
    if isinstance(value, PurePath):
        return str(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Report):
        return list(value)
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    raise TypeError(f"{type(value).__name__} has no JSON form")
