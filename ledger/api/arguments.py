"""A caller's arguments, in the one form that the commands take."""

from collections.abc import Iterable
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from domain.money import parse_cents
from ledger.session import FilePath

if TYPE_CHECKING:
    pass

Ids = str | int | Iterable[str | int]


def optional_path(path: FilePath | None) -> Path | None:
    return None if path is None else Path(path)


def paths_of(paths: FilePath | Iterable[FilePath]) -> list[Path]:
    return [Path(path) for path in ([paths] if isinstance(paths, str | PathLike) else paths)]


def optional_text(value: object) -> str | None:
    return None if value is None else str(value)


def ids_of(given: Ids) -> list[str]:
    return [str(given)] if isinstance(given, str | int) else list(map(str, given))


def finding_filters(
    hand: str | int | None, min_cost: Decimal | str | int | None, **names: str | None
) -> dict[str, Any]:
    cents = None if min_cost is None else parse_cents(min_cost)
    return {**names, "hand": optional_text(hand), "min_cost": cents}
