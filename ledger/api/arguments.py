"""A caller's arguments, in the one form that the commands take."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from domain.money import parse_cents
from ledger.session import FilePath

if TYPE_CHECKING:
    from ledger.reading import ReadOptions

Ids = str | int | Iterable[str | int]
_SkipOrBook = Literal["skip", "book"] | None


class _OfText(TypedDict, total=False):
    decimal_mark: Literal[".", ","] | None
    date_order: Literal["mdy", "dmy", "ymd"] | None
    encoding: str | None


class RowOptions(_OfText, total=False):
    """How to read hands, slips and counts. docs/files.md explains each option."""

    dates: Literal["gaming", "calendar"] | None
    misread_rows: _SkipOrBook


class SheetOptions(_OfText, total=False):
    """How to read a file that may be a workbook."""

    sheet: str | None
    hidden_rows: _SkipOrBook
    struck_out_rows: _SkipOrBook


class FileOptions(RowOptions, SheetOptions):
    pass


def read_options(given: Mapping[str, Any], allowed: type) -> "ReadOptions":
    from ledger.reading import ReadOptions

    if unknown := given.keys() - allowed.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    return ReadOptions(**given)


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
