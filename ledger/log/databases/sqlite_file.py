"""A SQLite ledger as a file: making it, and knowing whether it is still the one that was opened."""

import os
import stat
from contextlib import ExitStack, suppress
from pathlib import Path, PurePath

from domain.problems import LedgerError, Problem, Refused
from domain.steps import parameter, words
from ledger.files.access import create, match_access

_ROOM_BYTES = 1_000_000  # a disk with less to spare is full


class LedgerFile:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.name = str(path)
        self.is_new = False  # we made it, and nothing is committed in it yet
        self.creation = ExitStack()  # holds the folder for that long
        self._watched: dict[Path, os.stat_result] = {}
        self._wal: Path | None = None

    @property
    def real(self) -> Path:
        return Path(os.path.realpath(self.path))

    def beside(self, suffix: str) -> Path:
        return Path(f"{self.real}{suffix}")

    def exists(self) -> bool:
        """Whether the file exists. Raises Refused if the path is anything but a readable file."""
        try:
            mode = self.path.stat().st_mode
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError as error:
            raise self._explain(error) from None
        if not stat.S_ISREG(mode):
            kind = "folder" if stat.S_ISDIR(mode) else "device or pipe"
            remedy: str = words("Give ", parameter("target"), " a file, such as pitledger.db.")
            raise Refused(Problem(f"this is a {kind}, not a ledger", remedy, self.name))
        if not os.access(self.path, os.R_OK):
            remedy = "Use the account that owns the file, or ask its owner for a copy."
            raise Refused(Problem("permission denied", remedy, self.name))
        return True

    def is_writable(self) -> bool:
        real = self.real
        return os.access(real, os.W_OK) and os.access(real.parent, os.W_OK)

    def has_room(self) -> bool:
        from shutil import disk_usage

        return disk_usage(self.real.parent).free > _ROOM_BYTES

    def stamp(self) -> tuple[int, ...]:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_size, status.st_mtime_ns
        return ()

    def try_to_create(self) -> bool:
        """Make the file unless it exists. False while another is being made in that folder.

        Creators take turns, so that one who fails can remove a file that no other has opened.
        """
        from ledger.files.writing import sync_folder, try_to_lock_folder

        real = self.real
        try:
            if not try_to_lock_folder(real.parent, self.creation):
                return False
            if not real.exists():
                create(real).close()
                self.is_new = True
                sync_folder(real.parent)
            elif real.is_file() and not real.stat().st_size:
                with suppress(PermissionError):
                    real.chmod(0o600)
        except OSError as error:
            raise self._explain(error) from None
        if not self.is_new:
            self.creation.close()
        return True

    def remove_new(self) -> None:
        self.is_new = False
        for path in [self.beside(suffix) for suffix in ("", "-wal", "-shm", "-journal")]:
            with suppress(OSError):
                path.unlink()

    def watch(self) -> None:
        """Note which file is open.

        SQLite would go on writing to it even after a move or a delete.
        """
        self._watched, self._wal = {self.path: self.path.stat()}, None

    def watch_wal(self) -> None:
        if self._wal is None:
            with suppress(OSError):
                wal = self.beside("-wal")
                self._watched[wal], self._wal = wal.stat(), wal
                for side_file in (wal, self.beside("-shm")):
                    match_access(side_file, self.real)

    def stop_watching(self) -> None:
        self._watched, self._wal = {}, None

    def has_moved(self) -> bool:
        return not all(map(self._is_as_watched, self._watched))

    def wal_bytes(self) -> int:
        return self._wal.stat().st_size if self._wal else 0

    def wal_is_ours(self) -> bool:
        """Whether the write-ahead log still belongs to the file that we opened."""
        if not self.path.exists() or self._is_as_watched(self.path):
            return True
        return self.beside("-wal").stat().st_mtime_ns <= self.path.stat().st_ctime_ns

    def _is_as_watched(self, path: Path) -> bool:
        try:
            return os.path.samestat(path.stat(), self._watched[path])
        except OSError:
            return False

    def _explain(self, error: OSError) -> LedgerError:
        from ledger.files.writing import file_error

        return file_error(error, self.name)


def is_on_share(path: PurePath) -> bool:
    """A Windows share. The real path of a file on a mapped drive is one too."""
    return path.drive.startswith("\\\\")


def file_uri(path: PurePath) -> str:
    """SQLite takes no host in a URI, so a share's server goes in the path."""
    uri = path.as_uri()
    return uri.replace("file://", "file:////", 1) if is_on_share(path) else uri
