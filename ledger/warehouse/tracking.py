"""One property's files, as the eventsourcing library's tracking recorder.

A run adds rows, which wait in a scratch folder until they make a Parquet file. Nobody sees those
files until `insert_tracking` records them, in one step with the position that they reach.
"""

import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from eventsourcing.persistence import Tracking, TrackingRecorder
from msgspec.json import Encoder
from msgspec.structs import replace

from ledger.files.writing import file_error, make_folder, sync_folder, whole_file
from ledger.warehouse.engines import DuckDB
from ledger.warehouse.manifest import Manifest, ParquetFile, digest_of, read_manifest, require_whole
from ledger.warehouse.schema import DATA_SETS, WarehouseRow

# A file with fewer rows than this takes in the next run's, so a month has one small file at most.
FULL_FILE_ROWS = 1_000_000
_SCRATCH = ".scratch"
_as_lines = Encoder().encode_lines


class PropertyRecorder(TrackingRecorder):
    def __init__(self, folder: Path, manifest: Manifest, engine: DuckDB) -> None:
        self.recorded = manifest  # what readers see
        self.draft = manifest  # what they will see next, apart from its files and position
        self._folder, self._engine = folder, engine
        self._files = list(manifest.files)
        self._waiting: Counter[tuple[str, str]] = Counter()  # rows, by data set and month

    def max_tracking_id(self, application_name: str) -> int | None:
        return self.recorded.position if application_name == self.recorded.origin else None

    def insert_tracking(self, tracking: Tracking) -> None:
        for data_set, month in [*self._waiting]:
            self._make_file(data_set, month)
        files = tuple(sorted(self._files, key=lambda file: (file.data_set, file.month)))
        manifest = replace(self.draft, position=tracking.notification_id, files=files)
        manifest.save(self._folder)
        self.recorded = manifest

    def add(self, data_set: str, month: str, rows: Sequence[WarehouseRow]) -> None:
        if rows:
            with self._spool(data_set, month).open("ab") as stream:
                stream.write(_as_lines(rows))
            self._waiting[data_set, month] += len(rows)
            if self._waiting[data_set, month] >= FULL_FILE_ROWS:
                self._make_file(data_set, month)

    def withdraw(self, is_outdated: Callable[[ParquetFile], bool]) -> None:
        self._files = [file for file in self._files if not is_outdated(file)]

    def _spool(self, data_set: str, month: str) -> Path:
        return self._folder / _SCRATCH / f"{data_set}-{month}.json"

    def _make_file(self, data_set: str, month: str) -> None:
        spool, rows = self._spool(data_set, month), self._waiting.pop((data_set, month))
        small = [
            file
            for file in self._files
            if (file.data_set, file.month) == (data_set, month) and file.rows < FULL_FILE_ROWS
        ]
        require_whole(self._folder, small, log_too=True)
        made = spool.with_suffix(".made")
        self._engine.write(data_set, [self._folder / file.path for file in small], spool, made)
        name = "/".join(filter(None, (data_set, month, f"{digest_of(made)}.parquet")))
        file = ParquetFile(name, rows + sum(old.rows for old in small), made.stat().st_size)
        if file not in self.recorded.files:  # if it is, nothing in it has changed
            self._put_in_place(made, self._folder / name)
        self._files = [*(old for old in self._files if old not in small), file]
        spool.unlink()
        made.unlink()

    def _put_in_place(self, made: Path, path: Path) -> None:
        """It is copied, since the engine does not make its files private."""
        make_folder(path.parent)
        with made.open("rb") as source, whole_file(path) as stream:
            shutil.copyfileobj(source, stream)
        for folder in (path.parent.parent, self._folder):
            sync_folder(folder)


@contextmanager
def recording(folder: Path, manifest: Manifest) -> Iterator[PropertyRecorder]:
    """The caller holds the property's lock."""
    require_whole(folder, manifest.files)
    try:
        _sweep(folder)
        try:
            with DuckDB(make_folder(folder / _SCRATCH)) as engine:
                yield PropertyRecorder(folder, manifest, engine)
        finally:
            _sweep(folder)
    except OSError as error:
        raise file_error(error, folder) from error


def _sweep(folder: Path) -> None:
    """Delete the files that were replaced, and whatever an unfinished run left behind."""
    if (folder / _SCRATCH).exists():
        shutil.rmtree(folder / _SCRATCH)
    manifest = read_manifest(folder)  # only the disk knows whether a run that failed was recorded
    listed = {folder / file.path for file in manifest.files} if manifest else set()
    found = [path for name in DATA_SETS for path in (folder / name).rglob("*.parquet")]
    for path in {*found, *folder.rglob(".*.part")} - listed:
        with suppress(OSError):  # on Windows a reader may have it open, so the next run takes it
            path.unlink()
