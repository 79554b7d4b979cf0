"""A property's manifest: how far its export reached, and which files make up that export.

A Parquet file never changes, and counts only once a manifest lists it. So replacing the manifest
is the one step that takes a reader from one whole run to the next.
"""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Annotated

import msgspec

from domain.calendar import BEGINNING
from domain.ids import id_key
from domain.problems import Damaged, Problem, Refused
from ledger.files.writing import file_error, write_whole
from ledger.warehouse.schema import OF_THE_LOG, SCHEMA_VERSION

_MANIFEST_FILE = "manifest.json"
_PROPERTY_FOLDER = re.compile(r"[a-z0-9-]+-[0-9a-f]{8}")
_START_AFRESH = "Restore this property's folder from a backup, or delete it and export it again."


class ParquetFile(msgspec.Struct, frozen=True):
    # The data set, the month if it is kept by month, and the start of the file's SHA-256.
    path: Annotated[
        str, msgspec.Meta(pattern=r"\A[a-z_]+/([0-9]{4}-[0-9]{2}/)?[0-9a-f]{16}\.parquet\Z")
    ]
    rows: int
    size_bytes: int

    @property
    def data_set(self) -> str:
        return self.path.partition("/")[0]

    @property
    def month(self) -> str:
        """Empty for a data set that is not kept by month."""
        return "".join(self.path.split("/")[1:-1])


class Manifest(msgspec.Struct, frozen=True):
    property: str
    origin: str  # the log's name
    schema: int = SCHEMA_VERSION
    position: int = 0  # the last event exported; 0 until a first run has finished
    root: str = ""  # the log's root at that position
    exported_at: str | None = None  # when the ledger was read, in UTC
    first_open_day: str = BEGINNING
    layout: int = 0  # of the read models that gave the figures
    charts: dict[str, dict[str, str]] = {}  # the house's [accounts], by the day that each starts
    files: tuple[ParquetFile, ...] = ()

    def save(self, folder: Path) -> None:
        write_whole(folder / _MANIFEST_FILE, msgspec.json.format(msgspec.json.encode(self)))


class _Version(msgspec.Struct):
    schema: int


def folder_name(name: str) -> str:
    """Safe on every system. The digest keeps apart names that have the same plain letters."""
    key = id_key(name)
    letters = unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()
    readable = "-".join(re.findall("[a-z0-9]+", letters))[:32] or "property"
    return f"{readable}-{sha256(key.encode()).hexdigest()[:8]}"


def read_manifest(folder: Path) -> Manifest | None:
    try:
        content = (folder / _MANIFEST_FILE).read_bytes()
        if msgspec.json.decode(content, type=_Version).schema > SCHEMA_VERSION:
            cause = "a later release of pitledger wrote this property's files"
            raise Refused(Problem(cause, "Upgrade pitledger.", str(folder)))
        manifest = msgspec.json.decode(content, type=Manifest)
    except FileNotFoundError:
        if any(folder.rglob("*.parquet")):
            raise damage(folder, f"its {_MANIFEST_FILE} is missing") from None
        return None
    except OSError as error:
        raise file_error(error, folder) from error
    except ValueError:
        raise damage(folder, f"its {_MANIFEST_FILE} cannot be read") from None
    if folder.name != folder_name(manifest.property):
        raise damage(folder, f"it holds {manifest.property}, under another property's name")
    return manifest


def manifests_in(warehouse: Path) -> dict[Path, Manifest]:
    """Every property's, by its folder. One that cannot be read is never passed over."""
    try:
        folders = [path for path in warehouse.iterdir() if _PROPERTY_FOLDER.fullmatch(path.name)]
    except OSError as error:
        raise file_error(error, warehouse) from error
    found = {folder: read_manifest(folder) for folder in sorted(folders) if folder.is_dir()}
    return {folder: manifest for folder, manifest in found.items() if manifest}


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()[:16]


def require_whole(folder: Path, files: Iterable[ParquetFile], *, log_too: bool = False) -> None:
    """The log's files are large, so they are held only to their sizes unless `log_too`."""
    for file in files:
        path, is_hashed = folder / file.path, log_too or file.data_set not in OF_THE_LOG
        try:
            is_same = path.stat().st_size == file.size_bytes
            if not is_same or (is_hashed and digest_of(path) != path.stem):
                raise damage(folder, f"{file.path} has changed since it was written")
        except FileNotFoundError:
            raise damage(folder, f"{file.path} is missing") from None
        except OSError as error:
            raise file_error(error, path) from error


def damage(folder: Path, cause: str) -> Damaged:
    return Damaged(
        Problem(f"this property's folder is damaged: {cause}", _START_AFRESH, str(folder))
    )
